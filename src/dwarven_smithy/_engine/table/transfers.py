"""Moves cards and coins, and keeps track of who knows what about the cards."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from typing import Any

from dwarven_smithy._engine.table import counters
from dwarven_smithy._engine.table.interceptions import intercepted
from dwarven_smithy._engine.table.working_copy import WorkingCopy, inserted, without
from dwarven_smithy._records import events, glimpses
from dwarven_smithy._records.events import CoinsChanged
from dwarven_smithy._records.fields import EVERYONE, NOBODY
from dwarven_smithy._records.happenings import (
    WouldBeginLastRound,
    WouldDiscard,
    WouldDraw,
    WouldGain,
    WouldPay,
    WouldRefine,
)
from dwarven_smithy._records.state import Cards, Copy, Stack
from dwarven_smithy._records.zones import (
    BASE_DECKS,
    DISCARDS,
    HAND,
    HOLD_PIECES,
    KINGS_ITEMS,
    MARKET,
    WAREHOUSE,
    WORKSHOP,
    Location,
    Zone,
)
from dwarven_smithy.errors import SmithyError


def move(
    work: WorkingCopy,
    actor: int,
    leaving: str,
    source: Location,
    target: Location,
    raw: bool | None = None,
    bottom: bool = False,
    copy: Copy | None = None,
) -> None:
    """Move the card or piece `leaving`, with its counters and all that is known of it."""
    book, id = work.book, work.book.id_of[leaving]
    arriving: str = id
    if target[0] in HOLD_PIECES:
        keeps_face = raw is None and source[0] in HOLD_PIECES
        arriving = leaving if keeps_face else (book.refined if raw is False else book.arriving)[id]
    witnesses = _witnesses(work, id, source, target)
    counts = None
    if source[0].active and source[1] is not None:
        copy = copy or work.leaving(source[1], id)
        counts = counters.on(work.counters, copy)
    if source == target and source[0].seen_by is NOBODY:
        knowers = _lift(work, id, source)
    else:
        knowers = work.take(*source, leaving, witnesses, copy)
    knowers += _viewers(work, witnesses)
    work.put(*target, arriving, dict.fromkeys(knowers), bottom=bottom, counts=counts)
    check_emptied(work, source[0])
    if work.hears(events.CardMoved, actor):
        moved = events.CardMoved(
            seat=actor,
            card=id,
            source=book.registry.names[source[0]],
            source_seat=source[1],
            target=book.registry.names[target[0]],
            target_seat=target[1],
            witnesses=witnesses,
        )
        work.emit(moved)


def _lift(work: WorkingCopy, card: str, pile: Location) -> list[int | None]:
    """Take a card that is going back into its pile. That is no draw, and empties no deck."""
    work.note_secret()
    cards = work.cards(*pile)
    work.store(*pile, without(cards, card))
    return work.forget_in_pile(*pile, cards.index(card))


def _witnesses(
    work: WorkingCopy, card: str, source: Location, target: Location
) -> tuple[int, ...] | None:
    """The seats that see which card moves; `None` is everyone."""
    if EVERYONE in (source[0].seen_by, target[0].seen_by):
        return None
    if source[0] is KINGS_ITEMS and source[1] is not None:
        stacks = work.kings_items[source[1]]
        if not next(stack for stack in stacks if stack.card == card).could_be:
            return None
    return tuple(s for s in work.seats if work.sees(s, *source) or work.sees(s, *target))


def _viewers(work: WorkingCopy, witnesses: Iterable[int] | None) -> list[int | None]:
    return [*work.seats, None] if witnesses is None else [*witnesses]


def check_emptied(work: WorkingCopy, zone: Zone) -> None:
    """Begin the last round if a deck is now empty. Call it after the card has arrived."""
    if zone in BASE_DECKS and not work.cards(zone):
        begin_last_round(work, f"{zone.name}-deck")


def begin_last_round(work: WorkingCopy, reason: str) -> None:
    seat, seats = work.turn.seat, len(work.names)
    if work.turn.turns_left is None and WouldBeginLastRound in work.seat_rules[seat].interceptions:
        if (would := intercepted(work, WouldBeginLastRound(seat, reason))) is None:
            return
        reason = would.reason
    if (turn := work.turn).turns_left is None:
        is_equal = work.book.options.last_round == "equal-turns"
        # `drift` corrects the turn's number for extra and skipped turns.
        rest_of_round = (turn.drift - turn.number) % seats if is_equal else 0
        work.turn = turn._replace(ending=reason, turns_left=rest_of_round + seats)
        work.tell(events.LastRoundBegan, seat, reason=reason)


def location_of(zone: Zone, seat: int) -> Location:
    return zone, seat if zone.per_seat else None


def draw(work: WorkingCopy, seat: int, deck: Zone, to: Zone = HAND) -> str | None:
    """Move the first card of `deck`, which has one, to a zone of the seat.

    Returns its id, if that is where it went.
    """
    is_diverted = False
    if WouldDraw in work.seat_rules[seat].interceptions:
        if (would := intercepted(work, WouldDraw(seat, deck, to))) is None:
            return None
        is_diverted = (would.seat, would.to) != (seat, to)
        seat, deck, to = would.seat, would.deck, would.to
        top = work.cards(*location_of(deck, seat))[:1]
        if not (top and work.book.fits(top[0], to)):
            return None
    cards = work.cards(deck, seat if deck.per_seat else None)
    if to is not HAND or deck.per_seat or deck.seen_by is not NOBODY:
        move(work, seat, cards[0], location_of(deck, seat), location_of(to, seat))
        return None if is_diverted else work.book.id_of[cards[0]]
    card: str = cards[0]
    is_known = work.glimpses and any(glimpse.zone == deck.name for glimpse in work.glimpses)
    if is_known or work.journal or deck not in BASE_DECKS:
        work.put(HAND, seat, card, work.take(deck, None, card, (seat,)))
    else:
        # The same, without the general bookkeeping: one decision in seven is a draw.
        zones, slots = work.zones, work.book.slots
        zones[slots[deck][None]] = cards[1:]
        zones[slots[HAND][seat]] = inserted(zones[slots[HAND][seat]], card)
        if not work.turn.drew:
            work.note_draw()
    if len(cards) == 1:
        check_emptied(work, deck)
    if work.journal or events.Drew in work.seat_rules[seat].triggers:
        name = work.book.registry.names[deck]
        partners = tuple(other for other in work.partners(seat) if work.sees(other, HAND, seat))
        work.emit(events.Drew(seat=seat, deck=name, card=card, partners=partners))
    return None if is_diverted else card


def may_discard(
    work: WorkingCopy,
    seat: int,
    leaving: str,
    source: Location,
    copy: Copy | None = None,
    **how: Any,
) -> bool:
    """Whether a card is still to go to the discards, once the interceptions have had their say."""
    if WouldDiscard not in work.seat_rules[seat].interceptions:
        return True
    work.note_secret(*source)
    card = work.book.id_of[leaving]
    would = intercepted(work, WouldDiscard(seat, card, source[0], raw=leaving != card, **how))
    if would is None or leaving not in work.cards(*source):
        return False
    if would.to is DISCARDS or not work.book.fits(leaving, would.to):
        return True
    move(work, seat, leaving, source, location_of(would.to, seat), copy=copy)
    return False


def discard(work: WorkingCopy, seat: int, leaving: str, zone: Zone, used_up: Cards = ()) -> bool:
    """Discard a card of a public zone, for a caller that tells of it. Returns whether it went."""
    owner = seat if zone.per_seat else None
    is_watched = WouldDiscard in work.seat_rules[seat].interceptions
    if is_watched and not may_discard(
        work, seat, leaving, (zone, owner), used_up=used_up, by_action=zone is MARKET
    ):
        return False
    if zone.active:
        work.take(zone, owner, leaving, None)
    else:
        work.store(zone, owner, without(work.cards(zone, owner), leaving))
    work.zones[work.book.slots[DISCARDS][None]] += (work.book.id_of[leaving],)
    return True


def use_up(work: WorkingCopy, seat: int, cards: Cards) -> None:
    """Discard cards of a craft that has completed."""
    if WouldDiscard not in work.seat_rules[seat].interceptions:
        work.store(DISCARDS, None, work.cards(DISCARDS) + cards)
        return
    for card in map(work.book.refined.__getitem__, cards):
        work.put(WORKSHOP, seat, card)
        discard(work, seat, card, WORKSHOP, cards)


def trim_warehouse(work: WorkingCopy, seat: int) -> None:
    stock = work.cards(WAREHOUSE)
    # One card came, so one goes, even if the limit has dropped by more.
    is_over = len(stock) > work.limit(WAREHOUSE, seat)
    if is_over and discard(work, seat, stock[0], WAREHOUSE):
        work.tell(events.Discarded, seat, card=stock[0], source="warehouse")


def refine(work: WorkingCopy, seat: int, zone: Zone = WORKSHOP, card: str | None = None) -> None:
    """Refine all raw cards of the zone, or one raw `card`."""
    book = work.book
    wanted = [book.id_of[piece] for piece in work.cards(zone, seat) if piece not in book.copies]
    if card is not None:
        wanted = [card] if card in wanted else []
    if wanted and WouldRefine in work.seat_rules[seat].interceptions:
        if (would := intercepted(work, WouldRefine(seat, zone, tuple(wanted)))) is None:
            return
        zone, wanted = would.zone, list(would.cards)
    if not wanted:
        return
    pieces, cards = list(work.cards(zone, seat)), []
    for id in wanted:
        if (raw := f"raw {id}") in pieces:
            pieces[pieces.index(raw)] = book.refined[id]
            cards.append(id)
    work.store(zone, seat, tuple(sorted(pieces)))
    if cards:
        work.tell(events.Refined, seat, cards=tuple(cards), zone=zone.name)


def reveal(
    work: WorkingCopy, location: Location, to: int | None, top: int | None, cards: Cards | None
) -> Cards:
    (zone, owner), is_pile = location, location[0].seen_by is NOBODY
    if zone.seen_by is EVERYONE:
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
    work.note_secret(zone, owner)
    witnesses, name = None if to is None else (to,), work.book.registry.names[zone]
    if zone is KINGS_ITEMS and owner is not None:
        stacks = work.kings_items[owner]
        work.store_kings_items(owner, tuple(Stack(card=s.card, paid=s.paid) for s in stacks))
    else:
        for viewer in _viewers(work, witnesses):
            if not work.sees(viewer, zone, owner):
                known = glimpses.shown(work.glimpses, viewer, (name, owner), shown, is_pile=is_pile)
                work.glimpses = known
    actor = next(seat for seat in (to, owner, work.turn.seat) if seat is not None)
    work.tell(events.Revealed, actor, zone=name, owner=owner, cards=shown, witnesses=witnesses)
    return shown


def gain(work: WorkingCopy, seat: int, coins: int, *, tell: bool = True) -> int:
    """Returns what `seat` got. Without `tell`, the caller has an event of its own for that."""
    taker = seat
    if WouldGain in work.seat_rules[seat].interceptions and coins:
        if (would := intercepted(work, WouldGain(seat, coins))) is None:
            return 0
        taker, coins = would.seat, would.coins
    _change(work, taker, coins, tell or taker != seat)
    return coins if taker == seat else 0


def pay(
    work: WorkingCopy,
    seat: int,
    coins: int,
    to: int | None = None,
    *,
    tell: bool = True,
    **cause: str | None,
) -> int:
    """Returns what `seat` paid, as `gain` does."""
    payer = seat
    if WouldPay in work.seat_rules[seat].interceptions and coins:
        if (would := intercepted(work, WouldPay(seat, coins, to, **cause))) is None:
            return 0
        payer, coins, to = would.seat, min(would.coins, work.coins[would.seat]), would.to
    _change(work, payer, -coins, tell or payer != seat)
    if to is not None:
        gain(work, to, coins)
    return coins if payer == seat else 0


def _change(work: WorkingCopy, seat: int, coins: int, tell: bool) -> None:
    if coins:
        work.add_coins(seat, coins)
        if tell and work.hears(CoinsChanged, seat):
            work.emit(CoinsChanged(seat=seat, coins=coins))
