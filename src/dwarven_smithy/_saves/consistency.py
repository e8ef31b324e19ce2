"""Refuses a state that no game could be in. Paths are those of its save.

Limits are not checked, since a zone may be over a limit that has dropped.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator

from dwarven_smithy._api import zones
from dwarven_smithy._api.pending import Decision
from dwarven_smithy._engine import turn as base
from dwarven_smithy._engine.ending import richest
from dwarven_smithy._engine.position import Position
from dwarven_smithy._records.fields import Seen
from dwarven_smithy._records.state import Cards, Stack, State
from dwarven_smithy._records.words import brief
from dwarven_smithy._saves.strict import fault

Faults = Iterator[tuple[str, str]]

_ENDINGS = ("guild-deck", "resource-deck", "kings-items", "stalled")


def check_state(state: State, path: str = "$.state") -> None:
    for check in (_numbers, _cards, _stacks, _result, _pending, _glimpses, _base_rules):
        for where, message in check(state):
            raise fault(f"{path}.{where}" if where else path, message, "impossible-save")


def _numbers(state: State) -> Faults:
    turn, seats = state._turn, range(len(state.players))
    named = {"seat": turn.seat, "first_player": turn.first_player}
    for key, seat in (*named.items(), *(("used", seat) for seat, _ in turn.used)):
        if seat not in seats:
            yield f"turn.{key}", f"there is no seat {brief(seat)}"
    counts = {
        "turn.number": turn.number,
        "turn.taken": state._taken,
        "turn.idle_turns": turn.idle_turns,
        "turn.turns_left": turn.turns_left or 0,
        "turn.plugin_decisions": turn.plugin_decisions,
        **{f"players[{seat}].coins": player.coins for seat, player in enumerate(state.players)},
    }
    for where, count in counts.items():
        if not 0 <= count < 2**53:
            yield where, f"{brief(count)} is negative, or far too large"
    if (turn.ending is None) != (turn.turns_left is None) or (turn.turns_left or 0) > 2 * len(
        seats
    ):
        yield "turn.turns_left", "it does not fit `ending` and the number of players"
    if not re.fullmatch("[0-9a-f]{32}", state._secrets.chance):
        yield "chance", "expected 32 hexadecimal digits"


def _places(state: State) -> Iterator[tuple[str, zones.Zone | None, Cards]]:
    book, position = state.rules._book, Position(state)
    for seat, player in enumerate(state.players):
        for zone in zones.BASE_ZONES:
            if zone.per_seat and zone is not zones.KINGS_ITEMS:
                yield f"players[{seat}].{zone.name}", zone, position.cards(zone, seat)
        holdings = player._holdings
        for index, stack in enumerate(holdings.crafts):
            yield f"players[{seat}].crafts[{index}]", None, (stack.card or "", *stack.paid)
        finished = tuple(stack.card or "" for stack in holdings.kings_items)
        yield f"players[{seat}].kings_items", zones.KINGS_ITEMS, finished
    yield "warehouse", zones.WAREHOUSE, state._warehouse
    yield "discards", zones.DISCARDS, state._discards
    extra = zip(book.extra_zones, state._secrets.zones, strict=True)
    flat = [(zone, cards) for zone, by_seat in extra for cards in by_seat]
    for index, (zone, cards) in enumerate(flat):
        yield f"zones[{index}].cards", zone, cards
    yield "guild_deck", zones.GUILD_DECK, state._secrets.guild_deck
    yield "resource_deck", zones.RESOURCE_DECK, state._secrets.resource_deck


def _cards(state: State) -> Faults:
    book, places = state.rules._book, list(_places(state))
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


def _stacks(state: State) -> Faults:
    for seat, player in enumerate(state.players):
        for key in ("crafts", "kings_items"):
            for index, stack in enumerate(getattr(player._holdings, key)):
                if message := _stack_fault(state, stack):
                    yield f"players[{seat}].{key}[{index}]", message


def _stack_fault(state: State, stack: Stack) -> str | None:
    book = state.rules._book
    if stack.card not in book.craftable:
        return f"{stack.card} cannot be crafted"
    if not all(card in book.prices for card in stack.paid):
        return "only resources can be paid"
    if len(set(stack.could_be)) < len(stack.could_be):
        return "`could_be` names a card twice"
    if stack.could_be and not {stack.card} <= set(stack.could_be) <= set(book.kings_items):
        return "`could_be` must be King's items, and hold the card itself"
    return None


def _result(state: State) -> Faults:
    result, seats = state._turn.result, range(len(state.players))
    if (result is None) != bool(state._pending):
        yield "pending", "a game has either a pending decision or a result"
    if result is None:
        return
    sums = tuple(sum(line.coins for line in lines) for lines in result.breakdown)
    if len(sums) != len(seats) or sums != result.scores:
        yield "result.scores", "they must be the sums of the breakdown, one for each seat"
    if list(result.winners) != [seat for seat in seats if seat in result.winners]:
        yield "result.winners", "they must be seats, in order"
    for lines in result.breakdown:
        if any(line.card not in state.rules.cards for line in lines if line.card is not None):
            yield "result.breakdown", "it names a card that the game lacks"


_PHASES = {
    base.Acting: "act",
    base.Drawing: "draw",
    base.Completing: "complete",
    base.Keeping: "complete",
    base.Dismissing: "complete",
}


def _pending(state: State) -> Faults:
    book, turn, stack = state.rules._book, state._turn, state._pending[::-1]
    kinds, phase = Counter(map(type, stack)), book.phases[state._phase].name
    holdings, secrets = state.players[turn.seat]._holdings, state._secrets
    for index, record in enumerate(stack):
        where, kind = f"pending[{index}]", type(record)
        if misfit := book.misfit(record, len(state.players)):
            yield where, misfit
        if index == 0 and not isinstance(record, Decision):
            yield where, "the first must be a decision"
        if kind not in base.BASE_PENDING:
            continue
        if record.seat != turn.seat or _PHASES.get(kind, phase) != phase or kinds[kind] > 1:
            yield where, f"it does not fit the {phase} phase of seat {turn.seat}"
        if kind in (base.Acting, base.Drawing, base.Beginning) and index != len(stack) - 1:
            yield where, "nothing can wait behind a phase"
        if isinstance(record, base.Keeping) and (
            holdings.crafts[:1] != (Stack(card=record.tool, paid=()),)
            or book.kind_of[record.tool] is not zones.TOOL
            or base.Completing in map(type, stack[:index])
        ):
            yield where, "the new tool must be the first of the crafts, with nothing under it"
        if index == 0 and kind is base.Dismissing and not holdings.apprentices:
            yield where, "there is no apprentice to dismiss"
        if index == 0 and kind is base.Drawing and not secrets.guild_deck + secrets.resource_deck:
            yield where, "there is no card to draw"


def _glimpses(state: State) -> Faults:
    known, seats = state._secrets.glimpses, (None, *range(len(state.players)))
    if len({glimpse[:3] for glimpse in known}) < len(known):
        yield "glimpses", "a viewer has two glimpses of one zone"
    for viewer, name, owner, cards in known:
        zone = state.rules._book.parts.zones.get(name)
        if (
            zone is zones.KINGS_ITEMS
            or zone is None
            or not (viewer in seats and owner in seats and zone.per_seat == (owner is not None))
            or zone.seen_by._admits(viewer, owner)
        ):
            yield "glimpses", f"seat {brief(viewer)} cannot have a glimpse of {brief(name)}"
            return
        held = Position(state).cards(zone, owner)
        if zone.seen_by is Seen.NOBODY:
            is_true = held[: len(cards)] == cards
        else:
            is_true = Counter(cards) <= Counter(held) and list(cards) == sorted(cards)
        if not (cards and is_true):
            yield "glimpses", f"the {zone.name} does not hold what was seen there"


def _base_rules(state: State) -> Faults:
    """What is certain only where no plugin can have changed it."""
    book, turn, result = state.rules._book, state._turn, state._turn.result
    if book.parts.plugins.keys() - {"open-market"}:
        return
    if turn.number < 1:
        yield "turn.number", "turns count from 1"
    if turn.ending not in (None, *_ENDINGS):
        yield "turn.ending", f"{brief(turn.ending)} is no way for a game to end"
    for _, mark in turn.used:
        if mark.rpartition("/")[0] not in book.parts.card_effects:
            yield "turn.used", f"{brief(mark)} is no card's effect"
    for seat, player in enumerate(state.players):
        for key in ("crafts", "kings_items"):
            for index, stack in enumerate(getattr(player._holdings, key)):
                if len(stack.paid) > len(book.card_of[stack.card].recipe):
                    yield f"players[{seat}].{key}[{index}].paid", "it is more than the recipe"
    if result is None:
        return
    if result.reason not in ("resigned", turn.ending):
        yield "result.reason", f"{brief(result.reason)} is not what ended the game"
    for seat, lines in enumerate(result.breakdown):
        if [line.coins for line in lines[:1]] != [state.players[seat].coins]:
            yield f"result.breakdown[{seat}]", "it does not start with the seat's coins"
    seats = range(len(state.players))
    left_out = seats if result.reason == "resigned" else (None,)
    if all(result.winners != richest(result.scores, seat) for seat in left_out):
        yield "result.winners", "they are not those with the highest score"
