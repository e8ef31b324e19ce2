"""The action phase: the list of its legal actions, and the rule of each.

The list is the hottest code in the engine. Each rule refuses what is illegal before it acts.
"""

from __future__ import annotations

from typing import Any

import attrs

from dwarven_smithy._base.words import counted
from dwarven_smithy._engine.book.payments import crafts_of
from dwarven_smithy._engine.book.shared_actions import END, MARKET_FREE, WORKSHOP_FREE
from dwarven_smithy._engine.table.board import Board
from dwarven_smithy._engine.table.refusals import absent, full, refusal, unpaid
from dwarven_smithy._engine.table.transfers import discard, gain, pay, trim_warehouse
from dwarven_smithy._engine.table.working_copy import WorkingCopy, inserted, without
from dwarven_smithy._engine.turn.craft_stacks import stack_craft
from dwarven_smithy._engine.turn.menus import ActionRule, DecisionRule, Performer
from dwarven_smithy._records import actions, events, zones
from dwarven_smithy._records.actions import Action
from dwarven_smithy._records.fields import Seen
from dwarven_smithy._records.pending import DecisionRecord
from dwarven_smithy._records.state import Cards, Stack
from dwarven_smithy._records.zones import HAND, MARKET, PRICE, WAREHOUSE, WORKSHOP


def act_actions(board: Board, seat: int) -> list[Action]:
    """The legal actions of the phase, as objects that all games share.

    Zones are sorted, so a card that equals the `previous` one is a copy, and adds no action.
    """
    book, rules = board.book, board.seat_rules[seat]
    hand, workshop, market = board.zones[book.seat_slices[seat]]
    if limits := rules.limits:
        market_size, workshop_size = limits.market, limits.workshop
    else:
        market_size, workshop_size = board.limit(MARKET, seat), board.limit(WORKSHOP, seat)
    recipes = rules.recipe_book or board.recipe_book(seat)
    free = MARKET_FREE if len(market) < market_size else 0
    if len(workshop) + len(board.crafts[seat]) < workshop_size:
        free += WORKSHOP_FREE
    from_hand, from_market, from_workshop, from_warehouse = book.actions_by_free_places[free]

    refined = tuple(filter(book.is_refined_resource, workshop))
    craftable = None if book.has_payment_hooks else book.all_crafts[recipes, refined]
    if craftable is None:
        in_sight = frozenset(book.craftable.intersection(hand + market + workshop))
        if book.has_payment_hooks:
            cards = sorted(map(book.id_of.__getitem__, in_sight))
            craftable = crafts_of({card: board.payments(seat, card, refined) for card in cards})
        else:
            craftable = recipes.crafts(in_sight, refined)

    actions: list[Action] = []
    previous = ""
    for card in hand:
        if card != previous:
            previous = card
            actions += from_hand[card]
            if card in craftable:
                actions += craftable[card][0]

    previous = ""
    for card in market:
        if card != previous:
            previous = card
            actions += from_market[card]
            if card in craftable:
                actions += craftable[card][1]

    previous = ""
    for card in workshop:
        if card != previous:
            previous = card
            actions += from_workshop[card]
            if card in craftable:
                actions += craftable[card][2]

    if not free:
        swaps, others = book.swaps, dict.fromkeys(workshop)
        for card in dict.fromkeys(market):
            # A card has no swap with its own kind, and `filter` drops that `None`.
            actions += filter(None, map(swaps[card].__getitem__, others))
    elif warehouse := board.cards(WAREHOUSE):
        coins, prices = board.coins[seat], book.prices
        if PRICE in rules.modifiers:
            prices = {}
            for card in warehouse:
                prices[card] = board.modified(PRICE, seat, book.prices[card], book.card_of[card])
        for card in dict.fromkeys(warehouse):
            if prices[card] <= coins:
                actions += from_warehouse[card]

    actions.append(END)
    return actions


_ZONES = {"hand": HAND, "market": MARKET, "workshop": WORKSHOP}


@attrs.frozen
class Acting(DecisionRecord):
    """The action phase. It stays on the stack until `end`."""

    seen_by = Seen.EVERYONE
    prompt = "Act, or end the phase"


def _place(work: WorkingCopy, seat: int, action: Any, piece: str) -> None:
    """Put `piece` in a free place of `action.to`, or refuse.

    It comes before the card leaves its old place, as a limit may depend on where the cards lie.
    """
    zone = _ZONES[action.to]
    slot, limit = work.book.slots[zone][seat], work.limit(zone, seat)
    cards = work.zones[slot]
    if len(cards) + (len(work.crafts[seat]) if zone is WORKSHOP else 0) >= limit:
        raise full(action, action.to, limit)
    work.zones[slot] = inserted(cards, piece)


def _play(work: WorkingCopy, seat: int, action: actions.Play) -> None:
    card, source = action.card, work.book.slots[HAND][seat]
    if card not in (hand := work.zones[source]):
        raise absent(work, action, card, "hand", hand)
    _place(work, seat, action, work.book.arriving[card])
    work.zones[source] = without(hand, card)
    if work.glimpses:
        work.forget_in_hand(HAND, seat, card, None, ())
    if work.journal or events.Played in work.seat_rules[seat].triggers:
        work.emit(events.Played(seat=seat, card=card, to=action.to))


def _move(work: WorkingCopy, seat: int, action: actions.Move) -> None:
    piece, zone = action.piece, WORKSHOP if action.to == "market" else MARKET
    source = work.book.slots[zone][seat]
    if piece not in (pieces := work.zones[source]):
        raise absent(work, action, piece, zone.name, pieces)
    _place(work, seat, action, piece)
    work.zones[source] = without(pieces, piece)
    if work.journal or events.Moved in work.seat_rules[seat].triggers:
        work.emit(events.Moved(seat=seat, piece=piece, to=action.to))


def _swap(work: WorkingCopy, seat: int, action: actions.Swap) -> None:
    limits, (_, workshop, market, _, _) = work.limits(seat), work.base_zones(seat)
    if len(market) < limits.market or work.size(WORKSHOP, seat) < limits.workshop:
        message = "a swap needs both your market and your workshop to be full; move a card instead"
        raise refusal(action, "not-both-full", message)
    if action.market not in market:
        raise absent(work, action, action.market, "market", market)
    if action.workshop not in workshop:
        raise absent(work, action, action.workshop, "workshop", workshop)
    if action.market == action.workshop:
        raise refusal(action, "same-card", "the two cards of a swap must differ")
    work.store(WORKSHOP, seat, inserted(without(workshop, action.workshop), action.market))
    work.store(MARKET, seat, inserted(without(market, action.market), action.workshop))
    if work.hears(events.Swapped, seat):
        work.emit(events.Swapped(seat=seat, market=action.market, workshop=action.workshop))


def _discard(work: WorkingCopy, seat: int, action: actions.Discard) -> None:
    if action.piece not in (market := work.cards(MARKET, seat)):
        raise absent(work, action, action.piece, "market", market)
    if discard(work, seat, action.piece, MARKET) and work.hears(events.Discarded, seat):
        work.emit(events.Discarded(seat=seat, card=action.piece.card, source="market"))


def _sell(work: WorkingCopy, seat: int, action: actions.Sell) -> None:
    if action.piece not in (market := work.cards(MARKET, seat)):
        raise absent(work, action, action.piece, "market", market)
    card = work.book.card_of[action.piece]
    if card.id not in work.book.prices:
        message = f"the warehouse takes only resources; {card.id} can be crafted or discarded"
        raise refusal(action, "not-a-resource", message, card=card.id)
    coins = work.modified(zones.VALUE, seat, card.value, card)
    work.store(MARKET, seat, without(market, action.piece))
    work.store(WAREHOUSE, None, (*work.cards(WAREHOUSE), card.id))
    coins = gain(work, seat, coins, tell=False)
    if work.hears(events.Sold, seat):
        work.emit(events.Sold(seat=seat, card=card.id, coins=coins))
    trim_warehouse(work, seat)


def _buy(work: WorkingCopy, seat: int, action: actions.Buy) -> None:
    if action.card not in (stock := work.cards(WAREHOUSE)):
        raise absent(work, action, action.card, "warehouse", stock)
    card, coins = work.book.card_of[action.card], work.coins[seat]
    price = work.modified(zones.PRICE, seat, card.price, card)
    if price > coins:
        message = f"{card.id} costs {counted(price, 'coin')}; you have {coins}"
        raise refusal(action, "not-enough-coins", message, card=card.id, price=price, coins=coins)
    _place(work, seat, action, work.book.arriving[card.id])
    work.store(WAREHOUSE, None, without(stock, card.id))
    price = pay(work, seat, price, tell=False)
    if work.hears(events.Bought, seat):
        work.emit(events.Bought(seat=seat, card=card.id, to=action.to, coins=price))


def _craft(work: WorkingCopy, seat: int, action: actions.Craft) -> None:
    card, source = action.card, _ZONES[action.source]
    held = work.cards(source, seat)
    if card not in held or card not in work.book.copies:
        raise absent(work, action, card, action.source, held)
    refined = work.refined(seat)
    if card not in work.book.craftable or action.paid not in work.payments(seat, card, refined):
        raise unpaid(work, seat, action)
    could_be: Cards = ()
    if source is HAND and work.book.kind_of[card] is zones.KINGS_ITEM:
        could_be = _kings_items_for(work, seat, action.paid, refined)
    work.store(source, seat, without(held, card))
    if source is HAND and work.glimpses:
        work.forget_in_hand(source, seat, card, (seat,) if could_be else None, could_be)
    stack_craft(work, seat, Stack(card=card, paid=action.paid, could_be=could_be), action.source)


def _kings_items_for(work: WorkingCopy, seat: int, paid: Cards, refined: Cards) -> Cards:
    """The King's items that a face-down card could be, by its payment and today's discounts."""
    if not work.book.has_payment_hooks:
        return work.recipe_book(seat).kings_items_for[paid]
    return tuple(k for k in work.book.kings_items if paid in work.payments(seat, k, refined))


def _end(work: WorkingCopy, seat: int, action: actions.End) -> None:
    for at in range(len(work.pending) - 1, -1, -1):
        if type(work.pending[at]) is Acting:
            work.pending = work.pending[:at] + work.pending[at + 1 :]
            return
    raise refusal(action, "wrong-decision", "this is not the action phase")


_PERFORMERS: dict[type[actions.Action], Performer] = {
    actions.Play: _play,
    actions.Move: _move,
    actions.Swap: _swap,
    actions.Discard: _discard,
    actions.Sell: _sell,
    actions.Buy: _buy,
    actions.Craft: _craft,
    actions.End: _end,
}
ACTING = DecisionRule(
    tuple(ActionRule(action, act_actions, rule, rule) for action, rule in _PERFORMERS.items()),
    way_out=actions.End,
    stays=True,
)
