"""Moves, draws, refines and shows cards, and keeps track of who knows what about them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable

from dwarven_smithy._engine.working_copy import WorkingCopy, inserted, without
from dwarven_smithy._records import events, glimpses
from dwarven_smithy._records.fields import Seen, admits
from dwarven_smithy._records.state import Cards, Stack
from dwarven_smithy._records.zones import (
    BASE_DECKS,
    DISCARDS,
    HAND,
    HOLD_PIECES,
    KINGS_ITEMS,
    WAREHOUSE,
    WORKSHOP,
    Spot,
    Zone,
)
from dwarven_smithy.errors import SmithyError


def move(
    work: WorkingCopy,
    actor: int,
    leaving: str,
    source: Spot,
    target: Spot,
    raw: bool | None = None,
    bottom: bool = False,
) -> None:
    book, id = work.book, work.book.id_of[leaving]
    arriving: str = id
    if target[0] in HOLD_PIECES:
        keeps_face = raw is None and source[0] in HOLD_PIECES
        arriving = leaving if keeps_face else (book.refined if raw is False else book.arriving)[id]
    witnesses = _witnesses(work, id, source, target)
    if source == target and source[0].seen_by is Seen.NOBODY:
        knowers = _lift(work, id, source)
    else:
        knowers = work.take(*source, leaving, witnesses)
    knowers += _viewers(work, witnesses)
    work.put(*target, arriving, dict.fromkeys(knowers), bottom=bottom)
    if work.hears(events.CardMoved, actor):
        moved = events.CardMoved(
            seat=actor,
            card=id,
            source=book.inventory.names[source[0]],
            source_seat=source[1],
            target=book.inventory.names[target[0]],
            target_seat=target[1],
            witnesses=witnesses,
        )
        work.emit(moved)


def _lift(work: WorkingCopy, card: str, pile: Spot) -> list[int | None]:
    """Take a card that is going back into its pile. That is no draw, and empties no deck."""
    work.note_secret()
    cards = work.cards(*pile)
    work.store(*pile, without(cards, card))
    return work.forget_in_pile(*pile, cards.index(card))


def _witnesses(work: WorkingCopy, card: str, source: Spot, target: Spot) -> tuple[int, ...] | None:
    if Seen.EVERYONE in (source[0].seen_by, target[0].seen_by):
        return None
    if source[0] is KINGS_ITEMS and source[1] is not None:
        stacks = work.kings_items[source[1]]
        if not next(stack for stack in stacks if stack.card == card).could_be:
            return None
    owners = {seat for zone, seat in (source, target) if zone.seen_by is Seen.OWNER}
    return tuple(seat for seat in work.seats if seat in owners)


def _viewers(work: WorkingCopy, witnesses: Iterable[int] | None) -> list[int | None]:
    return [*work.seats, None] if witnesses is None else [*witnesses]


def draw_card(work: WorkingCopy, seat: int, deck: Zone) -> None:
    """Move the top card of a common pile, which has one, to the seat's hand."""
    cards = work.cards(deck)
    if work.glimpses or work.journal or deck not in BASE_DECKS:
        work.put(HAND, seat, cards[0], work.take(deck, None, cards[0], (seat,)))
    else:
        # The same, without the general bookkeeping: one decision in seven is a draw.
        work.store(deck, None, cards[1:])
        work.store(HAND, seat, inserted(work.cards(HAND, seat), cards[0]))
        work.note_draw(deck, emptied=len(cards) == 1)
    if work.hears(events.Drew, seat):
        work.emit(events.Drew(seat=seat, deck=work.book.inventory.names[deck], card=cards[0]))


def discard(work: WorkingCopy, cards: Cards) -> None:
    """Put cards that have left their place on the discards."""
    work.store(DISCARDS, None, work.cards(DISCARDS) + cards)


def trim_warehouse(work: WorkingCopy, seat: int) -> None:
    stock = work.cards(WAREHOUSE)
    # One card came, so one goes, even if the limit has dropped by more.
    if len(stock) > work.modified(WAREHOUSE, seat, work.book.options.warehouse_size):
        work.store(WAREHOUSE, None, stock[1:])
        discard(work, stock[:1])
        work.tell(events.Discarded, seat, card=stock[0], source="warehouse")


def refine(work: WorkingCopy, seat: int, zone: Zone = WORKSHOP, card: str | None = None) -> None:
    """Refine all raw cards of the zone, or one raw `card`."""
    book, pieces = work.book, work.cards(zone, seat)
    raw = [piece for piece in pieces if piece not in book.copies]
    if card is not None:
        raw = [piece for piece in raw if book.id_of[piece] == card][:1]
    if not raw:
        return
    after = list(pieces)
    for piece in raw:
        after[after.index(piece)] = book.refined[piece]
    work.store(zone, seat, tuple(sorted(after)))
    if work.hears(events.Refined, seat):
        cards = tuple(book.id_of[piece] for piece in raw)
        work.tell(events.Refined, seat, cards=cards, zone=zone.name)


def reveal(
    work: WorkingCopy, spot: Spot, to: int | None, top: int | None, cards: Cards | None
) -> Cards:
    (zone, owner), is_pile = spot, spot[0].seen_by is Seen.NOBODY
    if zone.seen_by is Seen.EVERYONE:
        raise SmithyError(f"everyone sees the {zone.name} already")
    if (cards if is_pile else top) is not None:
        raise SmithyError("top= is for piles, and cards= is for hands")
    if zone is KINGS_ITEMS and (to, cards) != (None, None):
        raise SmithyError("a seat's King's items can only be turned face up, all for everyone")
    shown: Cards = work.cards(zone, owner)[:top]
    if cards is not None:
        if not Counter(cards) <= Counter(shown):
            raise SmithyError(f"the {zone.name} does not hold all the cards to reveal")
        shown = cards
    if not shown:
        return ()
    work.note_secret(zone.seen_by, owner)
    witnesses, name = None if to is None else (to,), work.book.inventory.names[zone]
    if zone is KINGS_ITEMS and owner is not None:
        stacks = work.kings_items[owner]
        work.store_kings_items(owner, tuple(Stack(card=s.card, paid=s.paid) for s in stacks))
    else:
        for viewer in _viewers(work, witnesses):
            if not admits(zone.seen_by, viewer, owner):
                known = glimpses.shown(work.glimpses, viewer, (name, owner), shown, is_pile=is_pile)
                work.glimpses = known
    actor = next(seat for seat in (to, owner, work.turn.seat) if seat is not None)
    work.tell(events.Revealed, actor, zone=name, owner=owner, cards=shown, witnesses=witnesses)
    return shown
