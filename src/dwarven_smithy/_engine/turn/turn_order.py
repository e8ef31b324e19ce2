"""Whose turn is next, with extra turns, and without the seats that have left."""

from __future__ import annotations

import attrs

from dwarven_smithy._base.blame import blame
from dwarven_smithy._base.words import brief
from dwarven_smithy._engine.table.working_copy import WorkingCopy
from dwarven_smithy._engine.turn import game_end
from dwarven_smithy._records.events import TurnBegan
from dwarven_smithy._records.fields import Seen
from dwarven_smithy._records.pending import Pending
from dwarven_smithy._records.state import Turn

MAX_EXTRA_TURNS = 100


@attrs.frozen
class PassingTurn(Pending):
    """The start of the next turn, which had to wait for what an interception of the end began."""

    seen_by = Seen.EVERYONE


def end_turn(work: WorkingCopy) -> None:
    turn = work.turn
    # Turn 0 is the set-up, which ends like a turn but counts as none.
    if turn.number and turn.turns_left is None:
        game_end.check_end_triggers(work, _idle_turns(turn))
        if work.triggered or work.scheduled or work.turn.result:
            # Reactions belong to this turn. If the last round has begun, nothing is checked again.
            if work.turn.turns_left is None:
                work.push(PassingTurn(turn.seat))
            return
    pass_turn(work)


def _idle_turns(turn: Turn) -> int:
    return 0 if turn.drew or not turn.number else turn.idle_turns + 1


def pass_turn(work: WorkingCopy, step: PassingTurn | None = None) -> None:
    old, regular_seat = work.turn, None
    owed = old.extra_turns and tuple(seat for seat in old.extra_turns if seat not in old.left)
    if owed and old.number:
        regular_seat = old.seat if old.regular_seat is None else old.regular_seat
        seat, owed, turns_left, drift = owed[0], owed[1:], old.turns_left, old.drift + 1
    elif found := _regular_turn(work):
        seat, turns_left, drift = found
    else:
        game_end.end_game(work, old.ending or "")
        return
    work.turn = Turn(
        *(old.number + 1, seat, old.first_player, _idle_turns(old), False, old.ending, turns_left),
        *((), 0, None, owed, regular_seat, drift, old.left),
    )
    work.phase = work.taken = 0
    if work.hears(TurnBegan, seat):
        work.emit(TurnBegan(seat=seat, turn=old.number + 1))


def _regular_turn(work: WorkingCopy) -> tuple[int, int | None, int] | None:
    """Its seat, `turns_left` and `drift`; `None` if the last round is over."""
    turn, skipped = work.turn, 0
    seat, turns_left = (
        turn.seat if turn.regular_seat is None else turn.regular_seat,
        turn.turns_left,
    )
    while True:
        if turn.number or skipped:
            if turns_left == 0:
                return None
            # A plugin may keep naming a seat that has left.
            seat = _next_seat(work, seat, ask_plugins=skipped < len(work.names))
        turns_left = None if turns_left is None else turns_left - 1
        if seat not in turn.left:
            return seat, turns_left, turn.drift - skipped
        skipped += 1


def _next_seat(work: WorkingCopy, after: int, *, ask_plugins: bool) -> int:
    seat, turn = (after + 1) % len(work.names), work.turn
    for plugin, hook in work.book.inventory.hooks["smithy_next_seat"] if ask_plugins else ():
        work.turn = turn._replace(seat=after)
        seat = work.ask(plugin, hook, seat)
        work.turn = turn
        if type(seat) is not int or seat not in work.seats:
            raise blame(plugin, f"gives the next turn to {brief(seat)}, which is no seat")
    return seat
