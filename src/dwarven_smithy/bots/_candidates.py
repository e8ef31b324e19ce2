"""The few plans of a turn that are worth a search, out of its millions of action sequences."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence

from dwarven_smithy._records.actions import Buy, Craft
from dwarven_smithy._records.state import Cards, State
from dwarven_smithy.bots._bench import Step
from dwarven_smithy.bots._outlook import Outlook, Style
from dwarven_smithy.bots._planning import plan_turn
from dwarven_smithy.bots._projects import Allotment

_MOST_PLANS = 24
_TEMPERS = (
    *(Style(hoarding=0), Style(hoarding=3), Style(wait=0.7), Style(wait=8)),
    *(Style(patience=0.5), Style(patience=1), Style(abilities=0.3), Style(abilities=2.5)),
    *(Style(thrift=-2), Style(thrift=-5), Style(thrift=3), Style(thrift=1_000)),
)


def candidates(
    state: State, seat: int, payments: Mapping[str, Sequence[Cards]]
) -> list[tuple[Style, list[Step]]]:
    """Plans that end differently, each with the style that made it. The usual one is first."""
    found: dict[object, tuple[Style, list[Step]]] = {}
    for style in _styles(state, seat):
        steps = plan_turn(Outlook(state, seat, style), payments)
        found.setdefault(_upshot(steps), (style, steps))
        if len(found) == _MOST_PLANS:
            break
    return list(found.values())


def _styles(state: State, seat: int) -> Iterator[Style]:
    usual = Style()
    yield usual
    yield from _TEMPERS
    allotment = Allotment(Outlook(state, seat, usual))
    projects = allotment.projects[:_MOST_PLANS]
    for project in projects:
        if project.craft_now:
            yield Style(postponed=project.card)
    for temper in (usual, Style(hoarding=3), Style(thrift=-2, wait=8)):
        for card in dict.fromkeys(project.card for project in projects):
            yield temper._replace(favourite=card, favour=0)
            yield temper._replace(favourite=card, favour=2.5)
        for resource in list(dict.fromkeys(allotment.ready + allotment.raw))[:_MOST_PLANS]:
            yield temper._replace(favourite=resource, favour=0)
            yield temper._replace(favourite=resource, favour=6)


def _upshot(steps: Sequence[Step]) -> object:
    """What a plan comes to, whatever its order, and wherever cards wait that are not refining."""
    hand, workshop, market = steps[-1].expects
    actions = [step.action for step in steps]
    return (
        tuple(sorted(piece.removeprefix("raw ") for piece in hand + workshop + market)),
        tuple(piece for piece in workshop if piece.startswith("raw ")),
        tuple(sorted((action.card, action.paid) for action in actions if type(action) is Craft)),
        tuple(sorted(action.card for action in actions if type(action) is Buy)),
    )
