"""A user's program, which must run and pass mypy and pyright against an installed package."""

# pyright: strict, reportUnnecessaryTypeIgnoreComment=true

from typing import assert_type

import dwarven_smithy as ds
from dwarven_smithy.actions import Craft
from dwarven_smithy.events import Sold

bot: ds.bots.Bot = ds.bots.GreedyBot(seed=1)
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
assert "Game over" in ds.text.page(match.view(0))

update = assert_type(match.update(0), ds.Update)
assert_type(match.update(0, brief=True), ds.BriefUpdate)
assert_type(update["view"]["players"][0]["coins"], int)
assert_type([option["label"] for option in update["actions"]], list[str])


def mistakes() -> None:
    """Each must be found: both checkers complain of an ignore that is not needed."""
    update["actoins"]  # type: ignore[typeddict-item]
    update["view"]["players"][0]["cions"]  # type: ignore[typeddict-item]
    match.update(0, brief=True)["reasons"]  # type: ignore[typeddict-item]
    ds.Rules(variant="ful")  # type: ignore[arg-type]
    ds.Rules().replace(last_round="equal")  # type: ignore[arg-type]
    ds.Rules.edition(1, hand_limt=7)  # type: ignore[call-arg]
