"""A user's program, which must run and pass ``mypy --strict`` against an installed package."""

from typing import assert_type

import dwarven_smithy as ds
from dwarven_smithy.actions import Craft
from dwarven_smithy.bots import Bot, GreedyBot
from dwarven_smithy.events import Sold

bot: Bot = GreedyBot(seed=1)
match = ds.Match(["Ann", "Bo"], seed=1, rules=ds.Rules(variant="starter", hand_limit=7))
crafted: list[str] = []
while (seat := match.state.to_act) is not None:
    view = match.view(seat)
    text = ds.dumps(bot.choose(view, view.actions))
    action = assert_type(ds.loads(text, expect=ds.Action, rules=view.rules), ds.Action)
    if isinstance(action, Craft):
        crafted.append(view.rules.cards[action.card].name)
    match = match.act(seat, action, match.revision)

anything: object = ds.loads(ds.dumps(match.state))
assert isinstance(anything, ds.State)
assert_type(ds.result(anything).winners, tuple[int, ...])
assert_type(anything.players[0].coins, int)
assert_type(anything.rules.hand_limit, int)
assert crafted
assert sum(event.coins for event in match.log(0) if isinstance(event, Sold)) > 0
