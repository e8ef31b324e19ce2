"""Refuses a state that no game could be in. Each check yields a path in the save, and the fault.

Limits are not checked, since a zone may be over a limit that has dropped.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator

from dwarven_smithy._api import State
from dwarven_smithy._base.words import brief, is_id
from dwarven_smithy._engine.book.rulebook import registry_of, rulebook_of
from dwarven_smithy._engine.table.board import Board, board_of
from dwarven_smithy._engine.table.counters import MAX_COUNTERS
from dwarven_smithy._engine.table.waiting_actions import WaitingAction
from dwarven_smithy._engine.turn.action_phase import Acting
from dwarven_smithy._engine.turn.base_rules import (
    BASE_PENDING,
    Beginning,
    Drawing,
    NestedPhase,
    OuterPhase,
)
from dwarven_smithy._engine.turn.craft_stacks import Completing, Dismissing, Keeping
from dwarven_smithy._engine.turn.game_end import ABANDONED, richest
from dwarven_smithy._records import zones
from dwarven_smithy._records.fields import Seen
from dwarven_smithy._records.pending import DecisionRecord
from dwarven_smithy._records.state import Cards, Stack
from dwarven_smithy._saves.layout import COUNT_LIMIT
from dwarven_smithy._saves.strict import fault

Faults = Iterator[tuple[str, str]]

_ENDINGS = ("guild-deck", "resource-deck", "kings-items", "stalled")


def check_state(state: State, path: str = "$.state") -> None:
    for check in (_numbers, _cards, _stacks, _result, _pending, _glimpses, _counters, _base_rules):
        for where, message in check(board_of(state)):
            raise fault(f"{path}.{where}" if where else path, message, "impossible-save")


def _numbers(board: Board) -> Faults:
    turn, seats = board.turn, range(len(board.names))
    named = {"seat": turn.seat, "first_player": turn.first_player}
    named["regular_seat"] = turn.regular_seat or 0
    lists = {
        "used": [seat for seat, _ in turn.used],
        "used_in_round": [seat for seat, _ in turn.used_in_round],
        "extra_turns": turn.extra_turns,
        "left": turn.left,
    }
    for key, seat in (*named.items(), *((k, seat) for k in lists for seat in lists[k])):
        if seat not in seats:
            yield f"turn.{key}", f"there is no seat {brief(seat)}"
    for _, name in turn.used + turn.used_in_round:
        if " " in name and not re.fullmatch(r"\S+ [^/ ]+/[0-9]{1,4}", name):
            yield "turn.used", f"{brief(name)} names no copy of a card"
    counts = {
        "turn.number": turn.number,
        "turn.drift": abs(turn.drift),
        "turn.round_shift": abs(turn.round_shift),
        "turn.taken": board.taken,
        "turn.idle_turns": turn.idle_turns,
        "turn.turns_left": turn.turns_left or 0,
        "turn.plugin_decisions": turn.plugin_decisions,
        **{f"players[{seat}].coins": coins for seat, coins in enumerate(board.coins)},
    }
    for where, count in counts.items():
        if not 0 <= count < COUNT_LIMIT:
            yield where, f"{brief(count)} is negative, or far too large"
    is_too_long = (turn.turns_left or 0) > 2 * len(seats)
    if is_too_long or (turn.ending is None) != (turn.turns_left is None):
        yield "turn.turns_left", "it does not fit `ending` and the number of players"
    if list(turn.left) != sorted(set(turn.left)) or (
        len(turn.left) == len(seats) and not turn.result
    ):
        yield "turn.left", "the seats must be in order, and somebody must play on"
    if turn.closed not in ((), turn.left):
        yield "turn.closed", "they must be the seats that have left"
    for seat in seats:
        team = board.team_of(seat)
        if team and team.shared_purse and board.coins[seat] != board.coins[team.seats[0]]:
            yield f"players[{seat}].coins", "partners who share a purse have the same coins"
    if not re.fullmatch("[0-9a-f]{32}", board.chance):
        yield "chance", "expected 32 hexadecimal digits"


def _places(board: Board) -> Iterator[tuple[str, zones.Zone | None, Cards]]:
    extra = [
        (zone, owner)
        for zone in rulebook_of(board.rules).extra_zones
        for owner in board.owners(zone)
    ]
    # Seats come first, as that is where a card too many has most likely been put.
    for (zone, owner), cards in sorted(board.every_zone(), key=lambda z: z[0][1] is None):
        if (zone, owner) in extra:
            where = f"zones[{extra.index((zone, owner))}].cards"
        else:
            where = ("" if owner is None else f"players[{owner}].") + zones.FIELD_NAMES[zone]
        yield where, zone, tuple(board.book.id_of.get(card, card) for card in cards)
    for where, stack in _every_stack(board, "crafts"):
        yield where, None, (stack.card or "", *stack.paid)


def _every_stack(board: Board, *keys: str) -> Iterator[tuple[str, Stack]]:
    for key in keys or ("crafts", "kings_items"):
        for seat, stacks in enumerate(getattr(board, key)):
            for index, stack in enumerate(stacks):
                yield f"players[{seat}].{key}[{index}]", stack


def _cards(board: Board) -> Faults:
    book, places = board.book, list(_places(board))
    counts: Counter[str] = Counter()
    for where, zone, cards in places:
        counts.update(cards)
        for card in dict.fromkeys(cards):
            if card not in book.copies:
                yield where, f"{brief(card or None)} is no card of this game"
            elif zone and not book.fits(card, zone):
                yield where, f"{card} cannot lie there"
    for card, copies in book.copies.items():
        if counts[card] != copies:
            found = [where for where, _, cards in places if card in cards]
            message = f"the game has {copies} {card}, but {counts[card]} are on the table"
            is_extra = counts[card] > copies
            yield found[0] if is_extra else "", f"{message} (in {', '.join(found) or 'no place'})"


def _stacks(board: Board) -> Faults:
    for where, stack in _every_stack(board):
        if message := _stack_fault(board, stack):
            yield where, message


def _stack_fault(board: Board, stack: Stack) -> str | None:
    book = board.book
    if stack.card not in book.craftable:
        return f"{stack.card} cannot be crafted"
    if not all(card in book.prices for card in stack.paid):
        return "only resources can be paid"
    if not 0 <= stack.waits < 2**31:
        return "`waits` is negative, or far too large"
    if len(set(stack.could_be)) < len(stack.could_be):
        return "`could_be` names a card twice"
    if stack.could_be and not {stack.card} <= set(stack.could_be) <= set(book.kings_items):
        return "`could_be` must be King's items, and hold the card itself"
    return None


def _result(board: Board) -> Faults:
    result, seats = board.turn.result, range(len(board.names))
    if (result is None) != bool(board.pending):
        yield "pending", "a game has either a pending decision or a result"
    if result is None:
        return
    sums = tuple(sum(line.coins for line in lines) for lines in result.breakdown)
    if len(sums) != len(seats) or sums != result.scores:
        yield "result.scores", "they must be the sums of the breakdown, one for each seat"
    if list(result.winners) != [seat for seat in seats if seat in result.winners]:
        yield "result.winners", "they must be seats, in order"
    for lines in result.breakdown:
        if any(line.card not in board.rules.cards for line in lines if line.card is not None):
            yield "result.breakdown", "it names a card that the game lacks"


_PHASES = {
    Acting: "act",
    Drawing: "draw",
    Completing: "complete",
    Keeping: "complete",
    Dismissing: "complete",
}


def _pending(board: Board) -> Faults:
    book, turn, stack = board.book, board.turn, board.pending[::-1]
    for index, record in enumerate(stack):
        where, below = f"pending[{index}]", stack[index + 1 : index + 2]
        if misfit := rulebook_of(board.rules).misfit(record, len(board.names)):
            yield where, misfit
        if index == 0 and not isinstance(record, DecisionRecord):
            yield where, "the first must be a decision"
        if index == 0 and record.seat in turn.left:
            yield where, "that seat has left"
        if (
            isinstance(record, NestedPhase)
            and record.phase not in registry_of(board.rules).phase_work
        ):
            yield where, f"{brief(record.phase)} is no phase"
        if isinstance(record, OuterPhase) and not 0 <= record.taken < COUNT_LIMIT:
            yield where, "`taken` is negative, or far too large"
        is_answer = isinstance(record, WaitingAction)
        if is_answer and below and not isinstance(below[0], DecisionRecord | OuterPhase):
            yield where, "a waiting action must lie on its decision"
        if isinstance(record, Keeping) and (
            book.kind_of[record.tool] is not zones.TOOL
            or (index == 0 and Stack(card=record.tool, paid=()) not in board.crafts[record.seat])
        ):
            yield where, "the new tool must be among the crafts, with nothing under it"
        if index == 0 and type(record) is Dismissing and not board.smithy(record.seat).apprentices:
            yield where, "there is no apprentice to dismiss"


def _base_pending(board: Board) -> Faults:
    seat, stack = board.turn.seat, board.pending[::-1]
    kinds, phase = Counter(map(type, stack)), rulebook_of(board.rules).phase_names[board.phase]
    for index, record in enumerate(stack):
        where, kind = f"pending[{index}]", type(record)
        if kind not in BASE_PENDING:
            continue
        if record.seat != seat or _PHASES.get(kind, phase) != phase or kinds[kind] > 1:
            yield where, f"it does not fit the {phase} phase of seat {seat}"
        if kind in (Acting, Drawing, Beginning) and index != len(stack) - 1:
            yield where, "nothing can wait behind a phase"
        if isinstance(record, Keeping) and (
            board.crafts[seat][:1] != (Stack(card=record.tool, paid=()),)
            or Completing in map(type, stack[:index])
        ):
            yield where, "the new tool must be the first of the crafts, with nothing under it"
        if index == 0 and kind is Drawing and not any(map(board.cards, zones.BASE_DECKS)):
            yield where, "there is no card to draw"


def _counters(board: Board) -> Faults:
    copies = {copy for seat in board.seats for copy in board.copies(seat)}
    if len({(c.seat, c.card, c.copy, c.name) for c in board.counters}) < len(board.counters):
        yield "counters", "a copy has two counts of one name"
    for index, found in enumerate(board.counters):
        if (found.seat, found.card, found.copy) not in copies:
            yield f"counters[{index}]", "there is no such copy of an active card"
        if not (0 < found.count <= MAX_COUNTERS and all(map(is_id, found.name.split(":", 1)))):
            yield f"counters[{index}]", "its name or its count is not possible"


def _glimpses(board: Board) -> Faults:
    known, seats = board.glimpses, (None, *range(len(board.names)))
    if len({glimpse[:3] for glimpse in known}) < len(known):
        yield "glimpses", "a viewer has two glimpses of one zone"
    for viewer, name, owner, cards in known:
        zone = registry_of(board.rules).zones.get(name)
        if (
            zone is zones.KINGS_ITEMS
            or zone is None
            or not (viewer in seats and owner in seats and zone.per_seat == (owner is not None))
            or board.sees(viewer, zone, owner)
        ):
            yield "glimpses", f"seat {brief(viewer)} cannot have a glimpse of {brief(name)}"
            return
        held = board.cards(zone, owner)
        if zone.seen_by is Seen.NOBODY:
            is_true = held[: len(cards)] == cards
        else:
            is_true = Counter(cards) <= Counter(held) and list(cards) == sorted(cards)
        if not (cards and is_true):
            yield "glimpses", f"the {zone.name} does not hold what was seen there"


def _base_rules(board: Board) -> Faults:
    """The checks that hold only under the bundled plugins, as another may change these rules."""
    book, turn, result = board.book, board.turn, board.turn.result
    if not registry_of(board.rules).is_bundled:
        return
    yield from _base_pending(board)
    if turn.number < 1:
        yield "turn.number", "turns count from 1"
    if turn.ending not in (None, *_ENDINGS):
        yield "turn.ending", f"{brief(turn.ending)} is no way for a game to end"
    for _, mark in turn.used + turn.used_in_round:
        if mark.partition("/")[0] not in registry_of(board.rules).card_effects:
            yield "turn.used", f"{brief(mark)} is no card's effect"
    for where, stack in _every_stack(board):
        if len(stack.paid) > len(book.card_of[stack.card or ""].recipe):
            yield f"{where}.paid", "it is more than the recipe"
    if result is None:
        return
    if result.reason not in ("resigned", ABANDONED, turn.ending):
        yield "result.reason", f"{brief(result.reason)} is not what ended the game"
    for seat, lines in enumerate(result.breakdown):
        if [line.coins for line in lines[:1]] != [board.coins[seat]]:
            yield f"result.breakdown[{seat}]", "it does not start with the seat's coins"
    seats = [seat for seat in board.seats if seat not in turn.left]
    left_out = seats if result.reason == "resigned" else (None,)
    possible = [richest(result.scores, [s for s in seats if s != out]) for out in left_out]
    if result.winners not in ([tuple(seats)] if result.reason == ABANDONED else possible):
        yield "result.winners", "they are not those with the highest score"
