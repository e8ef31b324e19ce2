"""Whose turn is next, with extra turns, and without the seats that have left."""

from __future__ import annotations

import attrs

from dwarven_smithy._base.blame import blame
from dwarven_smithy._base.words import brief
from dwarven_smithy._engine.table.working_copy import WorkingCopy
from dwarven_smithy._engine.turn import game_end
from dwarven_smithy._records.events import RoundBegan, TurnBegan
from dwarven_smithy._records.fields import Seen
from dwarven_smithy._records.pending import Pending
from dwarven_smithy._records.state import Turn

MAX_EXTRA_TURNS = 100


@attrs.frozen
class PassingTurn(Pending):
    """The start of the next turn, which had to wait for reactions to the end of this one."""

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
        regular_seat = old.last_regular_seat
        seat, owed, turns_left, drift = owed[0], owed[1:], old.turns_left, old.drift + 1
    elif found := _regular_turn(work):
        seat, turns_left, drift = found
    else:
        game_end.end_game(work, old.ending or "")
        return
    work.turn = old._replace(
        number=old.number + 1,
        seat=seat,
        idle_turns=_idle_turns(old),
        drew=False,
        turns_left=turns_left,
        used=(),
        plugin_decisions=0,
        extra_turns=owed,
        regular_seat=regular_seat,
        drift=drift,
    )
    work.phase = work.taken = 0
    if regular_seat is None:
        _count_round(work, old)
    if work.hears(TurnBegan, seat):
        work.emit(TurnBegan(seat=seat, turn=old.number + 1))


def _count_round(work: WorkingCopy, old: Turn) -> None:
    """A round begins with the first player's turn, or with the next seat's that is still in."""
    turn, seats = work.turn, len(work.names)
    before = old.round(seats)
    if old.number and work.book.registry.hooks.has("smithy_next_seat"):
        # With a plugin's order of play, the number of turns no longer tells the round.
        passed = [turn.first_player]
        while passed[-1] in turn.left:
            passed.append(_next_seat(work, passed[-1], ask_plugins=len(passed) <= seats))
        begins = turn.seat == passed.pop() and old.last_regular_seat not in passed
        now = before + 1 if begins else before
        turn = work.turn = turn._replace(round_shift=turn.round_shift + now - turn.round(seats))
    if turn.round(seats) > before:
        if turn.used_in_round:
            work.turn = turn._replace(used_in_round=())
        work.tell(RoundBegan, turn.seat, round=before + 1)


def _regular_turn(work: WorkingCopy) -> tuple[int, int | None, int] | None:
    """The next regular turn's `seat`, `turns_left` and `drift`; `None` if the game is over."""
    turn, skipped = work.turn, 0
    seat, turns_left = turn.last_regular_seat, turn.turns_left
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
    if not (ask_plugins and work.book.registry.hooks.has("smithy_next_seat")):
        return seat

    def checked(plugin: str, named: object, _: object) -> object:
        if type(named) is not int or named not in work.seats:
            raise blame(plugin, f"gives the next turn to {brief(named)}, which is no seat")
        return named

    # Plugins are shown every seat, as a skipped turn still counts towards the last round.
    work.turn = turn._replace(seat=after, closed=())
    named: int = work.ask_chain("smithy_next_seat", checked, seat=seat)
    work.turn = turn
    return named
