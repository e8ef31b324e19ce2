"""Lists the legal base actions. This is the hottest code in the engine."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING

from dwarven_smithy._engine.payments import Terms, crafts_of
from dwarven_smithy._engine.shared_actions import (
    DRAW_GUILD,
    DRAW_RESOURCE,
    END,
    MARKET_FREE,
    WORKSHOP_FREE,
)
from dwarven_smithy._records.actions import Action
from dwarven_smithy._records.state import Cards, Player, Secrets
from dwarven_smithy._records.view import Limits

if TYPE_CHECKING:
    from dwarven_smithy._engine.rulebook import Rulebook


def act_actions(
    book: Rulebook,
    player: Player,
    warehouse: Cards,
    limits: Limits,
    prices: Mapping[str, int],
    terms: Terms,
    payments: Callable[[str, Cards], tuple[Cards, ...]] | None = None,
) -> list[Action]:
    """`payments` overrides `terms`. Zones are sorted, so copies of a card are neighbours."""
    hand, workshop, market = player._hand, player._workshop, player._market
    free = MARKET_FREE if len(market) < limits.market else 0
    if len(workshop) + len(player._holdings.crafts) < limits.workshop:
        free += WORKSHOP_FREE
    from_hand, from_market, from_workshop, from_warehouse = book.shared.by_free_places[free]

    refined = tuple(filter(book.is_refined_resource, workshop))
    if payments is None and terms.substitutes.isdisjoint(refined):
        craftable = book.craftable_from[terms, refined]
    else:
        cards = book.craftable.intersection(hand + market + workshop)
        craftable = crafts_of(book, sorted(cards), refined, payments or terms.payments)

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
    elif warehouse:
        coins = player.coins
        for card in dict.fromkeys(warehouse):
            if prices[card] <= coins:
                actions += from_warehouse[card]

    actions.append(END)
    return actions


def draw_actions(secrets: Secrets) -> tuple[Action, ...]:
    if secrets.guild_deck and secrets.resource_deck:
        return DRAW_GUILD, DRAW_RESOURCE
    return (DRAW_GUILD,) if secrets.guild_deck else (DRAW_RESOURCE,)
