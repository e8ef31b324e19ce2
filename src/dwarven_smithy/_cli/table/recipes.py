"""What a player could craft, and what is still missing for it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from itertools import combinations
from typing import NamedTuple

import dwarven_smithy as ds
from dwarven_smithy._drawing.text import resources_text
from dwarven_smithy._engine import tableau_of
from dwarven_smithy._records.state import Cards
from dwarven_smithy.plugin import Position


class Project(NamedTuple):
    card: ds.Card
    # After discounts: of the smallest recipes, the one that is nearest to being paid.
    recipe: Cards
    progress: str


def projects(state: ds.State, seat: int) -> list[Project]:
    """One for each different card with a recipe in the seat's hand, market and workshop."""
    view = ds.view(state, seat)
    player, position = view.players[seat], Position(state)
    held = (*player.hand, *(piece.card for piece in (*player.workshop, *player.market)))
    return [
        _project(state, view, seat, card)
        for card in dict.fromkeys(held)
        if position.recipes(seat, card)
    ]


def _project(state: ds.State, view: ds.View, seat: int, card: str) -> Project:
    player, rules, position = view.players[seat], view.rules, Position(state)

    def resources(cards: Iterable[str]) -> Counter[str]:
        return Counter(filter(position.is_resource, cards))

    def payments(stock: Counter[str]) -> tuple[Cards, ...]:
        return tableau_of(state).payments(seat, card, tuple(sorted(stock.elements())))

    def lack(recipe: Cards, stock: Counter[str]) -> Cards:
        return tuple((Counter(recipe) - stock).elements())

    workshop = resources(piece.card for piece in player.workshop)
    owned = workshop + resources((*player.hand, *(piece.card for piece in player.market)))
    recipe = min(
        position.recipes(seat, card),
        key=lambda recipe: (len(lack(recipe, owned)), len(lack(recipe, workshop))),
    )
    if position.payments(seat, card):
        progress = "READY"
    elif payments(workshop):
        progress = "ready once refined"
    elif ways := payments(owned):
        outside = min((lack(way, workshop) for way in ways), key=len)
        progress = f"put {resources_text(outside, rules)} in workshop"
    elif short := lack(recipe, owned):
        # An ability may let something else stand in for a part of it.
        fewer = (part for n in range(1, len(short)) for part in sorted({*combinations(short, n)}))
        short = next((part for part in fewer if payments(owned + Counter(part))), short)
        on_sale = not lack(short, Counter(view.warehouse))
        progress = f"missing {resources_text(short, rules)}"
        if short == recipe:
            progress = "all missing" if len(short) > 1 else "missing"
        progress += " (on sale)" * on_sale
    else:
        progress = "not allowed now"
    return Project(rules.cards[card], recipe, progress)
