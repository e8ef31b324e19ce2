"""The few plans of a turn that are worth a search, out of its millions of action sequences."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence

from dwarven_smithy._api import State
from dwarven_smithy._records.actions import Buy, Craft
from dwarven_smithy._records.state import Cards
from dwarven_smithy.bots._planner.bench import PlannedAction
from dwarven_smithy.bots._planner.outlook import Outlook
from dwarven_smithy.bots._planner.planning import plan_turn
from dwarven_smithy.bots._planner.projects import Allotment
from dwarven_smithy.bots._planner.style import SHREWD, Style

_MOST_PLANS = 24
_TEMPERS = (
    *(SHREWD._replace(hoarding=hoarding) for hoarding in (0, 4)),
    *(SHREWD._replace(abilities=abilities) for abilities in (0.3, 2)),
    *(SHREWD._replace(thrift=thrift) for thrift in (-2, -5, 4, 1_000)),
    *(SHREWD._replace(hope=hope) for hope in (0.15, 0.9)),
    *(SHREWD._replace(wait=0.7), SHREWD._replace(patience=0.5), SHREWD._replace(spite=2)),
    *(SHREWD._replace(drawing=0.4), SHREWD._replace(faith=0)),
    # It expects nothing of a trigger, so only a rollout can show that one pays.
    SHREWD._replace(rates=SHREWD.rates._replace(trigger=0.5)),
)
_EAGER = SHREWD._replace(thrift=-2, hope=0.9)


def candidates(
    state: State, seat: int, payments: Mapping[str, Sequence[Cards]], usual: Style = SHREWD
) -> list[tuple[Style, list[PlannedAction]]]:
    """Plans that end differently, each with the style that made it. The usual one is first."""
    found: dict[object, tuple[Style, list[PlannedAction]]] = {}
    for temper in _styles(state, seat, usual):
        style = temper._replace(barred=usual.barred, shunned=usual.shunned)
        steps = plan_turn(Outlook(state, seat, style), payments)
        found.setdefault(_upshot(steps), (style, steps))
        if len(found) == _MOST_PLANS:
            break
    return list(found.values())


def _styles(state: State, seat: int, usual: Style) -> Iterator[Style]:
    """Those that most often make a better plan come first."""
    yield SHREWD
    allotment = Allotment(Outlook(state, seat, usual))
    projects = allotment.projects[:_MOST_PLANS]
    cards = dict.fromkeys(project.card for project in projects)
    for card in cards:
        yield SHREWD._replace(favourite=card, favour=0)
    yield from _TEMPERS
    for project in projects:
        if project.craft_now:
            yield SHREWD._replace(postponed=project.card)
    for card in cards:
        yield SHREWD._replace(favourite=card, favour=2.5)
        yield _EAGER._replace(favourite=card, favour=2.5)
    for resource in list(dict.fromkeys(allotment.ready + allotment.raw))[:_MOST_PLANS]:
        yield SHREWD._replace(favourite=resource, favour=-6)
        yield SHREWD._replace(favourite=resource, favour=8)


def _upshot(steps: Sequence[PlannedAction]) -> object:
    """What a plan comes to, whatever its order, and wherever cards wait that are not refining."""
    hand, workshop, market = steps[-1].expects
    actions = [step.action for step in steps]
    return (
        tuple(sorted(piece.removeprefix("raw ") for piece in hand + workshop + market)),
        tuple(piece for piece in workshop if piece.startswith("raw ")),
        tuple(sorted((action.card, action.paid) for action in actions if type(action) is Craft)),
        tuple(sorted(action.card for action in actions if type(action) is Buy)),
    )
