"""Lists the legal base actions. This is the hottest code in the engine."""

from __future__ import annotations

from dwarven_smithy._engine.book.payments import crafts_of
from dwarven_smithy._engine.book.shared_actions import END, MARKET_FREE, WORKSHOP_FREE
from dwarven_smithy._engine.table.tableau import Tableau
from dwarven_smithy._records.actions import Action
from dwarven_smithy._records.zones import MARKET, PRICE, WAREHOUSE, WORKSHOP


def act_actions(tableau: Tableau, seat: int) -> list[Action]:
    """Zones are sorted, so copies of a card are neighbours."""
    book, rules = tableau.book, tableau.seat_rules[seat]
    hand, workshop, market = tableau.zones[book.seat_slices[seat]]
    if limits := rules.limits:
        market_size, workshop_size = limits.market, limits.workshop
    else:
        market_size, workshop_size = tableau.limit(MARKET, seat), tableau.limit(WORKSHOP, seat)
    recipes = rules.recipe_book or tableau.recipe_book(seat)
    free = MARKET_FREE if len(market) < market_size else 0
    if len(workshop) + len(tableau.crafts[seat]) < workshop_size:
        free += WORKSHOP_FREE
    from_hand, from_market, from_workshop, from_warehouse = book.shared.by_free_places[free]

    refined = tuple(filter(book.is_refined_resource, workshop))
    craftable = None if book.has_payment_hooks else book.all_crafts[recipes, refined]
    if craftable is None:
        in_sight = frozenset(book.craftable.intersection(hand + market + workshop))
        if book.has_payment_hooks:
            cards = sorted(map(book.id_of.__getitem__, in_sight))
            craftable = crafts_of({card: tableau.payments(seat, card, refined) for card in cards})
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
        swaps, others = book.shared.swaps, dict.fromkeys(workshop)
        for card in dict.fromkeys(market):
            # A card has no swap with its own kind, and `filter` drops that `None`.
            actions += filter(None, map(swaps[card].__getitem__, others))
    elif warehouse := tableau.cards(WAREHOUSE):
        coins, prices = tableau.coins[seat], book.prices
        if PRICE in rules.modifiers:
            prices = {}
            for card in warehouse:
                prices[card] = tableau.modified(PRICE, seat, book.prices[card], book.card_of[card])
        for card in dict.fromkeys(warehouse):
            if prices[card] <= coins:
                actions += from_warehouse[card]

    actions.append(END)
    return actions
