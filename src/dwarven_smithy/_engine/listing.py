"""Lists the legal base actions. This is the hottest code in the engine."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING

from dwarven_smithy._engine.payments import Terms, stocks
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
    shared, craftable, resources = book.shared, book.craftable, book.prices
    workshop, market = player._workshop, player._market
    free = MARKET_FREE if len(market) < limits.market else 0
    if len(workshop) + len(player._holdings.crafts) < limits.workshop:
        free += WORKSHOP_FREE

    actions: list[Action] = []
    refined = []
    # Each guild card with its source, as an index into `SharedActions.crafts`.
    to_craft = []

    table, previous = shared.from_hand[free], ""
    for card in player._hand:
        if card != previous:
            previous = card
            actions += table[card]
            if card in craftable:
                to_craft.append((card, 0))

    table, previous = shared.from_market[free], ""
    for card in market:
        if card != previous:
            previous = card
            actions += table[card]
            if card in craftable:
                to_craft.append((card, 1))
            if not free:
                swaps = shared.swaps[card]
                actions += [swaps[other] for other in dict.fromkeys(workshop) if other != card]

    table, previous = shared.from_workshop[free], ""
    for card in workshop:
        if card in resources:
            refined.append(card)
        if card != previous:
            previous = card
            actions += table[card]
            if card in craftable:
                to_craft.append((card, 2))

    if free and warehouse:
        table, coins = shared.from_warehouse[free], player.coins
        for card in dict.fromkeys(warehouse):
            if prices[card] <= coins:
                actions += table[card]

    if refined and to_craft:
        if payments is None and not terms.substitutes:
            stock, needs = stocks[tuple(refined)], terms.needs
            for card, source in to_craft:
                for need, crafts in needs[card]:
                    if need <= stock:
                        actions.append(crafts[source])
        else:
            for card, source in to_craft:
                card = book.id_of[card]
                for paid in (payments or terms.payments)(card, tuple(refined)):
                    actions.append(shared.crafts[card, paid][source])

    actions.append(END)
    return actions


def draw_actions(secrets: Secrets) -> tuple[Action, ...]:
    if secrets.guild_deck and secrets.resource_deck:
        return DRAW_GUILD, DRAW_RESOURCE
    return (DRAW_GUILD,) if secrets.guild_deck else (DRAW_RESOURCE,)
