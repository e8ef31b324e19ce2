"""Carries a game from one decision to the next: by an action, or as a seat resigns or leaves."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from dwarven_smithy._base.blame import BASE, blame, guarded
from dwarven_smithy._engine.book.registry import BoundEffect
from dwarven_smithy._engine.table import waiting_actions
from dwarven_smithy._engine.table.board import Board, Journal
from dwarven_smithy._engine.table.interceptions import intercepted
from dwarven_smithy._engine.table.refusals import not_an_action, refusal
from dwarven_smithy._engine.table.working_copy import WorkingCopy
from dwarven_smithy._engine.turn import game_end, turn_order
from dwarven_smithy._engine.turn.base_rules import Beginning, NestedPhase
from dwarven_smithy._engine.turn.menus import is_among
from dwarven_smithy._records.actions import Action, Decline, Done, End
from dwarven_smithy._records.events import Left, PhaseBegan, Resigned, TurnEnded
from dwarven_smithy._records.fields import hidden_fields
from dwarven_smithy._records.happenings import WouldBeginPhase
from dwarven_smithy.errors import IllegalActionError

MAX_TRIGGERS_IN_A_ROW = 1_000
MAX_STEPS_IN_A_ROW = 10_000


def advance(work: WorkingCopy) -> Sequence[Action]:
    """Run all that is automatic, until a seat must decide or the game is over.

    Returns the legal actions if it had to list them, and otherwise none.
    """
    author, steps = BASE, work.book.steps
    for _ in range(MAX_STEPS_IN_A_ROW):
        if work.triggered:
            _run_triggers(work)
        if work.seat_rules[0].grants_may_change:
            work.find_seat_rules()
        if work.turn.result is not None:
            work.pending = work.scheduled = work.triggered = ()
            return ()
        if work.scheduled:
            work.pending += work.scheduled[::-1]
            work.scheduled = ()
        if not work.pending:
            _next_phase(work)
            continue
        top: Any = work.pending[-1]
        step = steps.get(type(top))
        if step is None:
            if (work.turn.left or top.at_once is True) and _answer_for_others(work):
                continue
            is_due = work.menu().is_due
            if due := is_due is None or is_due(work, top.seat):
                return () if due is True else due
        plugin = work.book.registry.authors[type(top)]
        author = author if plugin == BASE else plugin
        work.pop()
        if work.journal and hidden_fields(top, work.journal.seat, top.seat):
            work.note_secret()
        if step is not None:
            step(work, top)
        elif top._lapse:
            work.run(plugin, top._lapse)
    phase = work.book.phases[work.phase].name
    fault = f"keeps the {phase} phase going: {MAX_STEPS_IN_A_ROW:,} steps ran with no decision"
    raise blame(author, fault, "endless-phase")


def _answer_for_others(work: WorkingCopy) -> bool:
    """Settle one decision that needs no player: a moot one, or one of a seat that has left."""
    stack = work.pending
    for seat in waiting_actions.waiting_seats(work):
        waiting_actions.bring_forward(work, seat)
        menu, has_left = work.menu(), seat in work.turn.left
        if (has_left and menu.stays) or not (menu.is_due is None or menu.is_due(work, seat)):
            if lapse := work.pop()._lapse:
                work.run(BASE, lapse)
            return True
        if has_left:
            options = menu.options(work, seat)
            passive = next((a for a in options if type(a) in (Decline, Done, End)), options[0])
            work.disclose()
            menu.performers[type(passive)](work, seat, passive)
            return True
        work.pending = stack
    return False


def _run_triggers(work: WorkingCopy) -> None:
    fired = 0
    while work.triggered and work.turn.result is None:
        (bound, event), work.triggered = work.triggered[0], work.triggered[1:]
        seat = event.seat
        if work.is_spent(bound, seat) or not work.applies(bound, seat):
            continue
        # Even a trigger that does not fire tells something about a secret that it looked at.
        if work.journal and event.for_seat(work.journal.seat) is not event:
            work.note_secret()
        if not _counts(work, bound, event):
            continue
        # Bundled abilities cannot set each other off, however many there are.
        if (fired := fired + 1) > MAX_TRIGGERS_IN_A_ROW and not work.book.registry.is_bundled:
            fault = f"is in an endless chain of triggers on {type(event).__name__}"
            raise blame(bound.plugin, fault, "endless-triggers")
        work.spend(bound, seat)
        work.run_effect(bound, seat, bound.effect.react, event)


def _counts(work: WorkingCopy, bound: BoundEffect, event: Any) -> bool:
    """Whether the event passes the trigger's `cards` and `only`."""
    trigger, plugin = bound.effect, bound.plugin
    if trigger.cards:
        card = event.card and guarded(plugin, work.book.find_card, event.card, plugin)
        if not (card and guarded(plugin, trigger.cards, card)):
            return False
    this = bound, event.seat
    return not trigger.only or bool(work.ask(plugin, trigger.only, event, this=this))


def _next_phase(work: WorkingCopy) -> None:
    phases, seat = work.book.phases, work.turn.seat
    if work.phase == len(phases) - 1:
        turn_order.end_turn(work)
        return
    work.phase += 1
    work.taken = 0
    if work.phase == len(phases) - 1:
        work.tell(TurnEnded, seat)
        return
    name = phases[work.phase].name
    if WouldBeginPhase in work.seat_rules[seat].interceptions:
        if (would := intercepted(work, WouldBeginPhase(seat, name))) is None:
            return
        if would.phase != name:
            work.schedule(NestedPhase(seat, would.phase))
            return
    if work.journal or PhaseBegan in work.seat_rules[seat].triggers:
        work.emit(PhaseBegan(seat=seat, phase=name))
    if work.triggered or work.scheduled:
        work.push(Beginning(seat))
    elif begin := phases[work.phase].begin:
        begin(work, seat)


def legal(board: Board) -> tuple[Action, ...]:
    if not (pending := board.pending):
        return ()
    return tuple(board.listed or board.menu().options(board, pending[-1].seat))


def after_action(board: Board, action: Action, journal: Journal | None = None) -> Board:
    if not (pending := board.pending):
        raise game_over(action)
    work, menu = WorkingCopy(board, journal), board.menu()
    perform = menu.performers.get(type(action), menu.refuse)
    # With a journal the action is checked again, as listing it may look at a secret.
    if board.listed and journal is None and is_among(action, board.listed):
        perform = menu.unchecked.get(type(action), perform)
    perform(work, pending[-1].seat, action)
    if menu.stays:
        work.taken += 1
    # After most actions the same decision goes on, and there is nothing to look into.
    if work.pending is not pending or work.triggered or perform not in menu.quiet:
        work.listed = advance(work)
    return work


def refusal_of(board: Board, action: Action) -> IllegalActionError | None:
    try:
        after_action(board, action)
    except IllegalActionError as error:
        return error.with_traceback(None)
    return None


def after_resigning(board: Board, seat: int, journal: Journal) -> Board:
    """A seat resigns for its whole team. By rulings 1, its partners may win."""
    work = WorkingCopy(board, journal)
    journal.events.append(Resigned(seat=seat))
    partners = work.partners(seat) if work.book.registry.rulings > 1 else ()
    game_end.end_game(work, "resigned", (seat, *partners))
    advance(work)
    return work


def after_leaving(board: Board, seat: int, journal: Journal) -> Board:
    """The game without `seat`. It is over once the others are all on one side.

    By rulings 1, the seat's cards stay in force.
    """
    work = WorkingCopy(board, journal)
    journal.events.append(Left(seat=seat))
    work.disclose()
    left = tuple(sorted({*work.turn.left, seat}))
    work.turn = work.turn._replace(left=left, closed=left if work.book.registry.rulings > 1 else ())
    work.find_seat_rules()
    others = [other for other in work.seats if other not in work.turn.left]
    side = {*others[:1], *work.partners(others[0])} if others else set()
    if side.issuperset(others) and seat not in side:
        game_end.end_game(work, game_end.ABANDONED)
    advance(work)
    return work


def with_seat_to_act(board: Board, seat: int) -> Board:
    """The same game with `seat` to act, if it is one of those that may answer now."""
    if seat not in waiting_actions.waiting_seats(board)[1:]:
        return board
    work = WorkingCopy(board)
    waiting_actions.bring_forward(work, seat)
    return work


def game_over(action: object) -> IllegalActionError:
    if not isinstance(action, Action):
        return not_an_action(action)
    return refusal(action, "game-over", "the game is over")
