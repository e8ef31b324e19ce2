"""Shows what is about to happen to the effects that may step in."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, NamedTuple, TypeVar

import attrs

from dwarven_smithy._base.blame import blame, qualified
from dwarven_smithy._base.words import brief, is_id
from dwarven_smithy._engine.book.registry import BoundEffect
from dwarven_smithy._engine.table.working_copy import WorkingCopy
from dwarven_smithy._records import happenings
from dwarven_smithy._records.actions import Action
from dwarven_smithy._records.happenings import CANCEL, WAIT, Happening, Verdict, WouldAct
from dwarven_smithy._records.zones import HOLD_PIECES, Zone

H = TypeVar("H", bound=Happening)


class Intercepted(NamedTuple):
    """What the interceptions have made of a happening."""

    # The happening in its latest form, and whether it is cancelled or must wait.
    happening: Any
    verdict: Verdict | None
    # The interceptions that have had their say.
    passed: tuple[str, ...]


def intercepted(work: WorkingCopy, would: H) -> H | None:
    """What is to happen once every interception has had its say; `None` if nothing is."""
    found = run_interceptions(work, would, ())
    return None if found.verdict else found.happening


def run_interceptions(work: WorkingCopy, would: Happening, passed: Iterable[str]) -> Intercepted:
    """Show the happening to each interception that is not yet `passed`.

    One that has had its say stays out of what happens in its place, so that no chain is endless.
    """
    outer, done = work.intercepting, [*passed]
    while True:
        seat, sort = would.seat, type(would.action if isinstance(would, WouldAct) else would)
        for bound in work.seat_rules[seat].interceptions.get(sort, ()):
            key = f"{bound.plugin} {bound.mark} {work.owner_of(bound, seat)} {bound.copy}"
            if key not in done and key not in outer and _concerns(work, bound, would):
                break
        else:
            return Intercepted(would, None, tuple(done))
        done.append(key)
        work.intercepting = (*outer, *done)
        work.spend(bound, seat)
        answer = work.run_effect(bound, seat, bound.effect.step_in, would)
        work.intercepting = outer
        answer = CANCEL if work.turn.result else _checked(work, bound.plugin, would, answer)
        if isinstance(answer, Verdict):
            return Intercepted(would, answer, tuple(done))
        would = answer


def author_of_interception(key: str) -> str:
    return key.partition(" ")[0]


def _concerns(work: WorkingCopy, bound: BoundEffect, would: Happening) -> bool:
    seat, only = would.seat, bound.effect.only
    if work.is_spent(bound, seat) or not work.applies(bound, seat):
        return False
    return only is None or bool(work.ask(bound.plugin, only, would, this=(bound, seat)))


def _checked(work: WorkingCopy, plugin: str, would: Any, answer: Any) -> Any:
    name = type(would).__name__
    if answer is WAIT and not isinstance(would, WouldAct):
        raise blame(plugin, f"makes {name} wait, which only an action can; CANCEL it, and ask")
    if answer is None or isinstance(answer, Verdict):
        return would if answer is None else answer
    if type(answer) is not type(would):
        raise blame(plugin, f"answers {name} with {brief(answer)}; give None, CANCEL or a {name}")
    if isinstance(would, happenings.Caused):
        answer = attrs.evolve(answer, by_plugin=would.by_plugin, by_card=would.by_card)
    for field, value in attrs.asdict(answer, recurse=False).items():
        if value != getattr(would, field) and not _may_become(work, would, field, value):
            why = "; coins are whole, and not negative" if field == "coins" else ""
            raise blame(plugin, f"cannot change the {field} of {name} to {brief(value)}{why}")
    if isinstance(answer, happenings.WouldBeginLastRound) and answer.reason != would.reason:
        return attrs.evolve(answer, reason=qualified(plugin, answer.reason))
    return answer


def _may_become(work: WorkingCopy, would: Happening, field: str, value: Any) -> bool:
    is_seat = type(value) is int and value in work.seats
    is_zone = isinstance(value, Zone) and value in work.book.slots
    match would, field:
        case happenings.WouldGain() | happenings.WouldPay() | happenings.WouldDraw(), "seat":
            return is_seat
        case happenings.WouldPay(), "to":
            return is_seat or value is None
        case _, "coins":
            return type(value) is int and value >= 0
        case _, "deck" | "to":
            return is_zone
        case _, "zone":
            return value in HOLD_PIECES
        case _, "cards":
            return type(value) is tuple and all(isinstance(card, str) for card in value)
        case _, "action":
            return isinstance(value, Action)
        case _, "phase":
            return isinstance(value, str) and value in work.book.registry.phase_work
        case _, "reason":
            return isinstance(value, str) and is_id(value)
    return False
