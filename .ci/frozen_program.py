"""A small program that must run after a default PyInstaller build, with an installed plugin."""

import sys

import dwarven_smithy as ds

assert getattr(sys, "frozen", False)
lathe = ds.Card(name="Lathe", kind="tool", recipe="iron", ability="As your turn ends, gain 1 coin")
rules = ds.Rules(cards=[*ds.Rules().cards.values(), lathe], plugins=["fair-start", "grand-bazaar"])
match, bot = ds.Match(2, seed=1, rules=rules), ds.bots.GreedyBot(seed=1)
while (seat := match.state.to_act) is not None:
    view = match.view(seat)
    match = match.act(seat, bot.choose(view, view.actions))

assert ds.loads(ds.dumps(match)) == match
assert ds.describe("ruby", match.state, language="cs").startswith("Rubín")
assert "Lathe" in ds.drawing.card_html("lathe", rules)
assert "<html" in ds.drawing.replay_page(match, language="cs")
assert ds.json_schema()
assert sum(ds.analysis.chances(match.view(None))) > 0
assert ds.simulation.simulate(2, bots=["easy"], seed=1).games == 2
print("The frozen program's game ends", match.update(0)["view"]["result"]["scores"])
