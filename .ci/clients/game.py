"""Plays a seeded match, and prints seat 0's updates and at last its save, one to a line."""

import json

import dwarven_smithy as ds
from dwarven_smithy.bots import GreedyBot

match, bot = ds.Match(2, seed=1, rules=ds.Rules(plugins=["open-market"])), GreedyBot(1)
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
