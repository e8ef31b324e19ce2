"""Carries a game from one decision to the next: triggers, steps, phases and turns."""

from __future__ import annotations

from typing import Any

from dwarven_smithy._engine import ending
from dwarven_smithy._engine.inventory import BoundEffect
from dwarven_smithy._engine.turn import Beginning, begin_phase
from dwarven_smithy._engine.working_copy import WorkingCopy
from dwarven_smithy._records.events import PhaseBegan, TurnBegan, TurnEnded
from dwarven_smithy._records.fields import hidden_fields
from dwarven_smithy._records.state import Turn
from dwarven_smithy._records.words import brief
from dwarven_smithy._support.blame import BASE, blame, guarded

MAX_TRIGGERS_IN_A_ROW = 1_000
MAX_STEPS_IN_A_ROW = 10_000


def advance(work: WorkingCopy) -> None:
    """Run all that is automatic, until a seat must decide or the game is over."""
    author, steps = BASE, work.book.steps
    for _ in range(MAX_STEPS_IN_A_ROW):
        if work.triggered:
            _run_triggers(work)
        if work.turn.result is not None:
            work.pending = work.scheduled = work.triggered = ()
            return
        if work.scheduled:
            work.pending += work.scheduled[::-1]
            work.scheduled = ()
        if not work.pending:
            _next_phase(work)
            continue
        top = work.pending[-1]
        step = steps.get(type(top))
        if step is None and ((is_due := work.menu().is_due) is None or is_due(work, top.seat)):
            return
        plugin = work.book.inventory.authors[type(top)]
        author = author if plugin == BASE else plugin
        work.pop()
        if work.journal and hidden_fields(top, work.journal.seat, top.seat):
            work.note_secret()
        if step is not None:
            step(work, top)
    phase = work.book.phases[work.phase].name
    fault = f"keeps the {phase} phase going: {MAX_STEPS_IN_A_ROW:,} steps ran with no decision"
    raise blame(author, fault, "endless-phase")


def _run_triggers(work: WorkingCopy) -> None:
    fired = 0
    while work.triggered and work.turn.result is None:
        waiting, work.triggered = work.triggered, ()
        for bound, event in waiting:
            seat = event.seat
            if work.turn.result or work.is_spent(bound, seat) or not work.applies(bound, seat):
                continue
            # Even a trigger that does not fire tells something about a secret that it looked at.
            if work.journal and event.for_seat(work.journal.seat) is not event:
                work.note_secret()
            if not _counts(work, bound, event):
                continue
            if (fired := fired + 1) > MAX_TRIGGERS_IN_A_ROW:
                fault = f"is in an endless chain of triggers on {type(event).__name__}"
                raise blame(bound.plugin, fault, "endless-triggers")
            work.spend(bound, seat)
            work.run(bound.plugin, bound.effect.react, work.owner_of(bound, seat), event)


def _counts(work: WorkingCopy, bound: BoundEffect, event: Any) -> bool:
    trigger, plugin = bound.effect, bound.plugin
    if trigger.cards:
        card = event.card and guarded(plugin, work.book.find_card, event.card, plugin)
        if not (card and guarded(plugin, trigger.cards, card)):
            return False
    return not trigger.only or bool(work.ask(plugin, trigger.only, event))


def _next_phase(work: WorkingCopy) -> None:
    phases, seat = work.book.phases, work.turn.seat
    if work.phase == len(phases) - 1:
        _next_turn(work)
        return
    work.phase += 1
    work.taken = 0
    if work.phase == len(phases) - 1:
        work.tell(TurnEnded, seat)
        return
    if work.hears(PhaseBegan, seat):
        work.emit(PhaseBegan(seat=seat, phase=phases[work.phase].name))
    if work.triggered:
        work.push(Beginning(seat))
    else:
        begin_phase(work, seat)


def _next_turn(work: WorkingCopy) -> None:
    turn = work.turn
    idle_turns, seat = 0, turn.seat
    # Turn 0 is the set-up, which ends like a turn but counts as none.
    if turn.number:
        idle_turns = 0 if turn.drew else turn.idle_turns + 1
        if turn.turns_left is None:
            ending.check_end_triggers(work, idle_turns)
            if work.triggered:
                return  # Reactions to the last round belong to this turn; we come back after them.
            turn = work.turn
        if turn.turns_left == 0:
            ending.end_game(work, turn.ending or "")
            return
        seat = _next_seat(work)
    turns_left = None if turn.turns_left is None else turn.turns_left - 1
    work.turn = Turn(
        turn.number + 1, seat, turn.first_player, idle_turns, False, turn.ending, turns_left
    )
    work.phase = work.taken = 0
    if work.hears(TurnBegan, seat):
        work.emit(TurnBegan(seat=seat, turn=turn.number + 1))


def _next_seat(work: WorkingCopy) -> int:
    seat = (work.turn.seat + 1) % len(work.names)
    for plugin, hook in work.book.inventory.hooks["smithy_next_seat"]:
        seat = work.ask(plugin, hook, seat)
        if type(seat) is not int or seat not in work.seats:
            raise blame(plugin, f"gives the next turn to {brief(seat)}, which is no seat")
    return seat
