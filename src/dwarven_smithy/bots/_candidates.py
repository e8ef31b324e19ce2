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


def candidates(
    state: State, seat: int, payments: Mapping[str, Sequence[Cards]], usual: Style
) -> list[tuple[Style, list[PlannedAction]]]:
    """Plans that end differently, each with the style that made it. The usual one is first."""
    found: dict[object, tuple[Style, list[PlannedAction]]] = {}
    for style in _styles(state, seat, usual):
        steps = plan_turn(Outlook(state, seat, style), payments)
        found.setdefault(_upshot(steps), (style, steps))
        if len(found) == _MOST_PLANS:
            break
    return list(found.values())


def _styles(state: State, seat: int, usual: Style) -> Iterator[Style]:
    """Those that most often make a better plan come first."""
    yield usual
    allotment, but = Allotment(Outlook(state, seat, usual)), usual._replace
    projects = allotment.projects[:_MOST_PLANS]
    cards = dict.fromkeys(project.card for project in projects)
    for card in cards:
        yield but(favourite=card, favour=0)
    yield from _tempers(usual)
    for project in projects:
        if project.craft_now:
            yield but(postponed=project.card)
    for card in cards:
        yield but(favourite=card, favour=2.5)
        yield but(favourite=card, favour=2.5, thrift=-2, hope=0.9)
    for resource in list(dict.fromkeys(allotment.ready + allotment.raw))[:_MOST_PLANS]:
        yield but(favourite=resource, favour=-6)
        yield but(favourite=resource, favour=8)


def _tempers(usual: Style) -> Iterator[Style]:
    but = usual._replace
    yield SHREWD._replace(barred=usual.barred, shunned=usual.shunned)
    yield from (but(hoarding=hoarding) for hoarding in (0, 4))
    yield from (but(abilities=abilities) for abilities in (0.3, 2))
    yield from (but(thrift=thrift) for thrift in (-2, -5, 4, 1_000))
    yield from (but(hope=hope) for hope in (0.15, 0.9))
    yield from (but(wait=0.7), but(patience=0.5), but(spite=2), but(drawing=0.4), but(faith=0))
    # It expects little of a trigger, so only a rollout can show that one pays.
    yield but(rates=usual.rates._replace(trigger=0.5))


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
