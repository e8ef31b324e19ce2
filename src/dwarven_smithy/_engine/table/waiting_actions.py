"""Actions that are chosen but not yet done. Each lies on the decision that it answers.

One may wait for other seats to respond, or be sealed until all who decide at once have answered.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Annotated, Any, TypeGuard

import attrs

from dwarven_smithy._engine.table.board import Board
from dwarven_smithy._engine.table.interceptions import author_of_interception
from dwarven_smithy._engine.table.working_copy import WorkingCopy
from dwarven_smithy._records import glimpses
from dwarven_smithy._records.actions import BASE_ACTIONS, Action, Craft, Play
from dwarven_smithy._records.events import Announced, Cancelled
from dwarven_smithy._records.fields import EffectName, Seen
from dwarven_smithy._records.pending import DecisionRecord, Pending
from dwarven_smithy._records.zones import HAND, KINGS_ITEM


@attrs.frozen
class WaitingAction(Pending):
    """An action that waits for responses. `passed` names the interceptions that it is past."""

    seen_by = Seen.EVERYONE
    prompt = "{seat} is about to act: {action}"
    action: Action
    passed: Annotated[tuple[EffectName, ...], Seen.EVERYONE] = ()


@attrs.frozen
class WaitingSecret(WaitingAction):
    """The same, for an action that the others are not told."""

    seen_by = Seen.OWNER
    prompt = "{seat} is about to act: {action:in secret}"


@attrs.frozen
class SealedAnswer(WaitingSecret):
    """An answer that waits until all who decide at once have given theirs."""

    prompt = "{seat} has answered: {action:in secret}"


def _is_open_to_responses(record: Pending | None) -> TypeGuard[WaitingAction]:
    return isinstance(record, WaitingAction) and type(record) is not SealedAnswer


def nearest_waiting(stack: Sequence[Pending]) -> WaitingAction | None:
    return next(filter(_is_open_to_responses, reversed(stack)), None)


def audience(decision: Pending, action: Action) -> Seen:
    """Who is told of an action. A base action declares nothing, so its decision says."""
    if getattr(decision, "_has_secret_answers", False):
        return Seen.OWNER
    return (decision if type(action) in BASE_ACTIONS else action).seen_by


def is_secret(board: Board, decision: Pending, action: Action) -> bool:
    if type(action) is Craft and action.source == "hand":
        return board.book.kind_of[action.card] is KINGS_ITEM
    return audience(decision, action) is not Seen.EVERYONE


def names_a_hand_card(action: Action) -> TypeGuard[Play | Craft]:
    return type(action) is Play or (type(action) is Craft and action.source == "hand")


def suspend(work: WorkingCopy, seat: int, action: Action, passed: tuple[str, ...]) -> None:
    secret = is_secret(work, work.pending[-1], action)
    work.push((WaitingSecret if secret else WaitingAction)(seat, action, passed))
    work.tell(Announced, seat, action=action, secret=secret)
    work.disclose()
    if not secret and names_a_hand_card(action):
        for viewer in (*work.seats, None):
            if not work.sees(viewer, HAND, seat):
                location, cards = (HAND.name, seat), (action.card,)
                work.glimpses = glimpses.shown(
                    work.glimpses, viewer, location, cards, is_pile=False
                )


def resume(work: WorkingCopy, waiting: WaitingAction) -> None:
    if type(waiting) is not WaitingAction:
        work.disclose()
    if _answers_the_top(work, waiting):
        menu = work.seat_rules[waiting.seat].menus[type(work.pending[-1])]
        menu.resume(work, waiting.seat, waiting.action, waiting.passed)


def _answers_the_top(board: Board, waiting: WaitingAction) -> bool:
    """Whether its decision is still there, as a response may have ended that phase."""
    top = board.pending[-1] if board.pending else None
    return isinstance(top, DecisionRecord) and top.seat == waiting.seat


def cancel(work: WorkingCopy, classes: tuple[type, ...], plugin: str) -> Any:
    """Drop the nearest waiting action or step of these classes, and the questions about it."""
    stack = list(work.pending)
    for at, record in reversed(list(enumerate(stack))):
        found = record.action if _is_open_to_responses(record) else record
        if type(record) is WaitingSecret:
            work.disclose()
        if not isinstance(found, classes):
            continue
        below, above = stack[:at], stack[at + 1 :]
        if isinstance(record, WaitingAction):
            plugin = author_of_interception(record.passed[-1]) if record.passed else plugin
            work.tell(Cancelled, record.seat, action=found, secret=type(record) is WaitingSecret)
            if below and not work.seat_rules[record.seat].menus[type(below[-1])].stays:
                below.pop()
        work.pending = (*below, *_without_questions(work, above, plugin))
        return found
    return None


def _without_questions(board: Board, stack: Sequence[Pending], plugin: str) -> list[Pending]:
    """`stack` without the plugin's decisions, except those whose answer is announced."""
    authors, kept = board.book.registry.authors, list(stack)
    for at in reversed(range(len(stack))):
        if isinstance(stack[at], DecisionRecord) and authors[type(stack[at])] == plugin:
            answer = stack[at + 1] if at + 1 < len(stack) else None
            if not _is_open_to_responses(answer):
                del kept[at : at + (2 if type(answer) is SealedAnswer else 1)]
    return kept


def seats_at_once(stack: Iterable[tuple[Any, Any]]) -> tuple[int, ...]:
    """The seats that may answer now, from the class and seat of each pending record, top first."""
    seats: list[int] = []
    first = None
    for sort, seat in stack:
        first = first or sort
        if seats and (sort is not first or seat in seats or sort.at_once is not True):
            break
        seats.append(seat)
    return tuple(seats)


def waiting_seats(board: Board) -> tuple[int, ...]:
    return seats_at_once((type(record), record.seat) for record in reversed(board.pending))


def bring_forward(work: WorkingCopy, seat: int) -> None:
    """Put the decision of one of the `waiting_seats` on top."""
    stack = list(work.pending)
    stack.append(stack.pop(-1 - waiting_seats(work).index(seat)))
    work.pending = tuple(stack)


def seal(work: WorkingCopy, seat: int, action: Action) -> None:
    """Put the answer behind the open questions, in an order that does not tell when it came."""
    at, stack = len(work.pending) - len(waiting_seats(work)), list(work.pending)
    decision, seats = stack.pop(), len(work.names)
    while at >= 2 and type(stack[at - 1]) is SealedAnswer and type(stack[at - 2]) is type(decision):
        if (stack[at - 1].seat - work.turn.seat) % seats >= (seat - work.turn.seat) % seats:
            break
        at -= 2
    work.pending = (*stack[:at], decision, SealedAnswer(seat, action), *stack[at:])
    work.tell(Announced, seat, action=action, secret=True)


def open_answers(work: WorkingCopy, first: SealedAnswer) -> None:
    """Carry out all the sealed answers, before anything that one of them asks for."""
    answer: Any = first
    unanswered: list[Pending] = []
    subject = nearest_waiting(work.pending)
    while answer and _answers_the_top(work, answer) and work.turn.result is None:
        decision = work.pending[-1]
        resume(work, answer)
        if work.pending and work.pending[-1] is decision:
            unanswered.append(work.pop())  # An earlier answer took what this one chose.
        is_next = work.pending and type(work.pending[-1]) is SealedAnswer
        answer = work.pop() if is_next else None
    if subject is None or any(record is subject for record in work.pending):
        work.scheduled = (*unanswered, *work.scheduled)
