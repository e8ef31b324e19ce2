"""Plays a seeded match, and prints seat 0's updates and at last its save, one to a line."""

import json

import dwarven_smithy as ds
from dwarven_smithy import drawing, text
from dwarven_smithy.bots import GreedyBot

ability = "Once a turn, when a rival buys a resource, take 1 coin from them."
thief = ds.Card(name="Thief", kind="apprentice", copies=4, recipe="iron", ability=ability)
rules = ds.Rules(cards=[*ds.Rules().cards.values(), thief], plugins=["open-market"])
match, bot = ds.Match(2, seed=1, rules=rules), GreedyBot(1)
# These load the libraries that play alone does not need.
assert "Thief" in drawing.card_html("thief", rules)
assert "Warehouse" in text.page(match.view(0))
since = None
while True:
    if match.revision % 20 == 0 or match.state.is_over:
        print(json.dumps(match.update(0, since, language="cs")))
        since = match.revision
    if (seat := match.state.to_act) is None:
        break
    view = match.view(seat)
    match = match.act(seat, bot.choose(view, view.actions))
assert ds.Match.from_rows(match.rows()) == match
print(ds.dumps(match))
