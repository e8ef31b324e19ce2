"""Refuses cards that could be paid for in more ways than a list of actions can hold.

It bounds the count from above without listing a payment. What a plugin's functions do to a
workshop cannot be foreseen, so listing stops at the same limit.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from math import comb, prod
from typing import Any

from dwarven_smithy._engine.book.payments import MAX_PAYMENTS
from dwarven_smithy._engine.book.registry import BoundEffect
from dwarven_smithy._engine.book.rulebook import Rulebook
from dwarven_smithy._engine.extend.effects import Discount, Modifier, StandIn
from dwarven_smithy._records.cards import MAX_RECIPE, Card, CardSet, CardTable, card_error
from dwarven_smithy._records.zones import WORKSHOP, Zone
from dwarven_smithy.errors import CardFault


def check_payment_limit(book: Rulebook, table: CardSet) -> None:
    places = max(book.options.starting_workshop, book.options.workshop_size + _most(book, _places))
    if comb(places, min(places // 2, MAX_RECIPE)) <= MAX_PAYMENTS:
        return
    bound = _PaymentCount(book, places)
    message = (
        f"stand-ins may let a workshop of {places:,} places pay for it in over {MAX_PAYMENTS:,} "
        "ways; shorten the recipe, or have fewer stand-ins or a smaller workshop"
    )
    cards = [card for card in sorted(book.craftable) if bound.exceeded_by(book.card_of[card])]
    if cards:
        rows = dict(zip(table, table.rows, strict=False)) if isinstance(table, CardTable) else {}
        raise card_error([CardFault(message, rows.get(card), "recipe", card) for card in cards])


def _places(effect: object) -> int:
    if isinstance(effect, Modifier) and effect.target is WORKSHOP and isinstance(effect.add, int):
        return max(effect.add, 0)
    return 0


def _discounts(effect: object) -> int:
    return 1 if isinstance(effect, Discount) else 0


def _stand_ins(effect: object) -> int:
    if not isinstance(effect, StandIn):
        return 0
    return MAX_RECIPE if effect.per_craft is None else effect.per_craft


def _most(book: Rulebook, measure: Callable[[Any], int]) -> int:
    """The most that one seat can have, with the best cards for it in every active zone."""

    def total(effects: Iterable[BoundEffect]) -> int:
        return sum(measure(bound.effect) for bound in effects)

    offered: dict[Zone, list[int]] = defaultdict(list)
    for card, effects in book.registry.card_effects.items():
        zone = book.kind_of[card].completes_to if card in book.copies else None
        if zone and zone.active and (amount := total(effects)):
            offered[zone] += [amount] * book.copies[card]
    return total(book.registry.standing_effects) + sum(
        sum(sorted(amounts, reverse=True)[: book.printed_limits.get(zone)])
        for zone, amounts in offered.items()
    )


def _multisets(sorts: int, size: int) -> int:
    """In how many ways `size` cards can be chosen from so many sorts, with repeats."""
    return comb(sorts + size - 1, size) if size else 1


class _PaymentCount:
    """Bounds the number of a card's payments from above in four ways, and takes the lowest."""

    def __init__(self, book: Rulebook, places: int) -> None:
        self._book, self._places = book, places
        self._discounts, self._stand_ins = _most(book, _discounts), _most(book, _stand_ins)
        # Effects name resources by id or by kind, and both are words here.
        self._saved: set[str] = set()
        self._lowers_any_kind = False
        paying: dict[str, set[str]] = defaultdict(set)
        by_card = [book.registry.card_effects.get(card, ()) for card in book.copies]
        for effects in (book.registry.standing_effects, *by_card):
            for effect, *_ in effects:
                if isinstance(effect, Discount):
                    self._saved.add(effect.resources)
                    self._lowers_any_kind |= effect.cards is not None
                elif isinstance(effect, StandIn):
                    paying[effect.instead_of].add(effect.pay)
        sizes = Counter(word for resource in book.resources for word in self._words(resource))
        self._payers = Counter({word: sum(sizes[w] for w in pay) for word, pay in paying.items()})
        all_words = set[str]().union(*paying.values())
        self._all_payers = sum(not all_words.isdisjoint(self._words(r)) for r in book.resources)

    def _words(self, resource: str) -> set[str]:
        return {resource, self._book.all_cards[resource].kind, "resource"}

    def exceeded_by(self, card: Card) -> bool:
        recipe = Counter(card.recipe)
        payers = {
            wanted: min(self._all_payers, sum(self._payers[w] for w in self._words(wanted)))
            for wanted in recipe
        }
        is_discounted = self._book.kind_of[card.id].discounted or self._lowers_any_kind
        saved = {w for w in recipe if is_discounted and not self._saved.isdisjoint(self._words(w))}
        # Each copy in the recipe is paid as it is printed, by a stand-in, or else is saved.
        card_by_card = prod(
            _multisets(payers[wanted] + (2 if wanted in saved else 1), copies)
            for wanted, copies in recipe.items()
        )
        if card_by_card <= MAX_PAYMENTS:
            return False

        changeable = [wanted for wanted in card.recipe if payers[wanted] or wanted in saved]
        substitutes = min(self._all_payers, sum(payers.values()))
        sorts = min(len(self._book.resources), len(recipe) + substitutes)

        def left_out(count: int) -> int:
            return min(comb(len(changeable), count), _multisets(len(set(changeable)), count))

        most_saved = min(self._discounts, len(card.recipe) - 1, sum(recipe[w] for w in saved))
        for discounts in range(most_saved + 1):
            size = len(card.recipe) - discounts
            by_stand_ins = sum(
                left_out(discounts + used) * _multisets(substitutes, used)
                for used in range(min(self._stand_ins, size) + 1)
            )
            if min(by_stand_ins, comb(self._places, size), _multisets(sorts, size)) > MAX_PAYMENTS:
                return True
        return False
