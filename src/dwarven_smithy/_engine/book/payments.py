"""What a recipe can be paid with, given discounts and stand-ins.

In a large table nothing is worked out for a card until it comes into sight.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from dwarven_smithy._base.blame import guarded
from dwarven_smithy._base.cache import Cache
from dwarven_smithy._base.words import brief
from dwarven_smithy._engine.book.card_index import CardIndex
from dwarven_smithy._engine.book.recipe_network import Matching, Saving, Substitution
from dwarven_smithy._engine.book.shared_actions import crafts_with, shared_crafts
from dwarven_smithy._records.actions import Craft
from dwarven_smithy._records.cards import MAX_RECIPE, Card
from dwarven_smithy._records.state import Cards
from dwarven_smithy.errors import SmithyError

MAX_PAYMENTS = 20_000
# Longer lists of payments are worked out anew, so that the caches stay small.
_MOST_KEPT = 40
_MOST_WORKSHOPS_KEPT = 512
# A table with no more cards to craft, and no longer recipe, is quickest worked out whole.
_FEW_CARDS, _SHORT_RECIPE = 128, 6

Payments = tuple[Cards, ...]
# For each card that can be paid for, its actions from the hand, the market and the workshop.
Crafts = dict[str, tuple[tuple[Craft, ...], ...]]
# Resources with each copy numbered, so that "is it enough" is a subset test.
Numbered = frozenset[tuple[str, int]]
# The arguments of a `Bill`.
BillKey = tuple[str, tuple[Saving, ...], tuple[Substitution, ...]]


class DiscountTerms(NamedTuple):
    """A `Discount` as a value, so that seats with equal ones share their recipes."""

    resources: str
    # Which cards it lowers, and the plugin to blame if that fails.
    cards: Callable[[Card], bool] | None
    plugin: str


class StandInTerms(NamedTuple):
    pay: str
    instead_of: str
    per_craft: int | None


class Bill:
    """One card's recipe, with just those discounts and stand-ins that bear on it."""

    def __init__(
        self,
        book: CardIndex,
        card: str,
        savings: Sequence[Saving],
        substitutions: Sequence[Substitution],
    ) -> None:
        self.card, self.recipe = card, book.all_cards[card].recipe
        self._cards, self._savings, self._substitutions = book.all_cards, savings, substitutions
        # No payment is shorter, though all may be longer.
        self._fewest = max(1, len(self.recipe) - sum(saving.uses for saving in savings))
        self._known: dict[Cards, Payments] = {}

    @cached_property
    def recipes(self) -> Payments:
        """The smallest recipes that the discounts leave."""
        if not self._savings:
            return (self.recipe,)
        return tuple(Matching(self.recipe, self._savings, (), self.recipe).payments(self.recipe))

    @cached_property
    def numbered_recipes(self) -> list[tuple[Cards, Numbered]]:
        return [(recipe, _numbered(recipe)) for recipe in self.recipes]

    def payments(self, refined: Cards) -> Payments:
        """The payments that the sorted `refined` resources cover."""
        found = self._known.get(refined)
        if found is None:
            usable = set(self.recipe).union(
                *[s.pay.intersection(refined) for s in self._substitutions]
            )
            # Workshops that differ only in what is of no use here share one answer.
            useful = tuple([self._cards[held].id for held in refined if held in usable])
            if len(useful) < self._fewest:
                found = ()
            elif (found := self._known.get(useful)) is None:
                found = self._payments(useful)
            if len(self._known) >= _MOST_WORKSHOPS_KEPT:
                self._known.clear()
            if len(found) <= _MOST_KEPT:
                self._known[refined] = self._known[useful] = found
        return found

    def _payments(self, stock: Cards) -> Payments:
        found = tuple(islice(self.matching(stock).payments(stock), MAX_PAYMENTS + 1))
        if len(found) > MAX_PAYMENTS:
            message = f"{self.card} can be paid in over {MAX_PAYMENTS:,} ways from this workshop"
            raise SmithyError(message, "too-many-payments", card=self.card, limit=MAX_PAYMENTS)
        return found

    @cached_property
    def usable(self) -> frozenset[str]:
        """The resources that can be part of a payment."""
        return frozenset(self.recipe).union(*(stand_in.pay for stand_in in self._substitutions))

    def matching(self, resources: Iterable[str]) -> Matching:
        return Matching(self.recipe, self._savings, self._substitutions, resources)

    def nearest(self, *stocks: Iterable[str]) -> tuple[Cards, Cards]:
        """The payment that takes the most from the first stock, then from the next, and so on.

        What none of them has, it takes as the recipe names it. Also gives the discounted recipe
        that it pays.
        """
        # Within a stock, what the recipe names goes before what only stands in for it.
        offered = [
            resource
            for stock in stocks
            for resource in sorted(stock, key=lambda resource: resource not in self.recipe)
        ]
        matching = self.matching(offered)
        taken = matching.take(offered)
        return tuple(sorted((*taken, *matching.unpaid()))), matching.lowered()


class RecipeBook:
    """The recipes as they stand for a seat with these discounts and stand-ins."""

    def __init__(
        self,
        book: CardIndex,
        bills: Cache[BillKey, Bill],
        discounts: Sequence[DiscountTerms],
        stand_ins: Sequence[StandInTerms],
    ) -> None:
        self._book, self._shared_bills = book, bills
        called = book.resources_called
        self._savings = [
            (Saving(called(word), uses), plugin, lowers)
            for (word, lowers, plugin), uses in Counter(discounts).items()
        ]
        merged = Counter[tuple[str, str]]()
        for pay, instead_of, per_craft in stand_ins:
            merged[pay, instead_of] += MAX_RECIPE if per_craft is None else per_craft
        self.stand_ins = [
            Substitution(called(pay), called(instead_of), uses)
            for (pay, instead_of), uses in merged.items()
        ]
        self.substitutes = frozenset[str]().union(*(pay for pay, _, _ in self.stand_ins))
        self.bills: Cache[str, Bill] = Cache(self._bill, 1024)
        self.recipes: Cache[str, Payments] = Cache(self._recipes, 1024)
        self._known: dict[tuple[frozenset[str], Cards], Crafts] = {}
        self.kings_items_for: Cache[Cards, Cards] = Cache(self._kings_items_for, 256)

    def payments(self, card: str, refined: Cards) -> Payments:
        """The payments for `card` that the `refined` resources cover."""
        return self.bills[card].payments(refined)

    def crafts(self, cards: frozenset[str], refined: Cards) -> Crafts:
        """The crafts of `cards` that `refined` allows."""
        found = self._known.get((cards, refined))
        if found is None:
            ids = map(self._book.id_of.__getitem__, cards)
            payments = {card: self.payments(card, refined) for card in ids}
            found = crafts_of(payments)
            if len(self._known) >= _MOST_WORKSHOPS_KEPT:
                self._known.clear()
            if sum(map(len, payments.values())) <= _MOST_KEPT:
                self._known[cards, refined] = found
        return found

    def all_crafts(self, refined: Cards) -> Crafts | None:
        """Every craft that `refined` allows, if that is quicker to find than those in sight."""
        if not (self._all_recipes and self.substitutes.isdisjoint(refined)):
            return None
        stock = _numbered(refined)
        payments: dict[str, Payments] = {}
        for card, recipe, needs in self._all_recipes:
            if needs <= stock:
                payments[card] = (*payments.get(card, ()), recipe)
        return crafts_of(payments)

    @cached_property
    def _all_recipes(self) -> list[tuple[str, Cards, Numbered]]:
        """Empty unless the table is small."""
        cards = self._book.craftable
        if len(cards) > _FEW_CARDS:
            return []
        bills = [self.bills[card] for card in cards]
        if any(len(bill.recipe) > _SHORT_RECIPE for bill in bills):
            return []
        return [(bill.card, *way) for bill in bills for way in bill.numbered_recipes]

    def _bill(self, card: str) -> Bill:
        row = self._book.all_cards[card]
        is_usual = self._book.registry.kinds[row.kind].discounted
        savings = [
            saving
            for saving, plugin, lowers in self._savings
            if (guarded(plugin, lowers, row) if lowers else is_usual)
        ]
        return self._shared_bills[
            row.id,
            tuple([s for s in savings if not s.resources.isdisjoint(row.recipe)]),
            tuple([s for s in self.stand_ins if not s.instead_of.isdisjoint(row.recipe)]),
        ]

    def _recipes(self, card: str) -> Payments:
        return self.bills[card].recipes if card in self._book.craftable else ()

    def _kings_items_for(self, paid: Cards) -> Cards:
        """The King's items that `paid` pays exactly. It avoids listing all their payments."""

        def takes(card: str) -> bool:
            recipe = self._book.card_of[card].recipe
            if not all(resource in recipe or resource in self.substitutes for resource in paid):
                return False
            matching = self.bills[card].matching(paid)
            return matching.size == len(paid) == len(matching.take(paid))

        return tuple(filter(takes, self._book.kings_items))


def crafts_of(payments: Mapping[str, Payments]) -> Crafts:
    return {
        card: shared_crafts[card, ways] if len(ways) <= _MOST_KEPT else crafts_with(card, ways)
        for card, ways in payments.items()
        if ways
    }


def _numbered(resources: Cards) -> Numbered:
    """Two iron become ``("iron", 0)`` and ``("iron", 1)``. `resources` must be sorted."""
    return frozenset([(card, at - resources.index(card)) for at, card in enumerate(resources)])


def checked_payments(book: CardIndex, plugin: str, given: Iterable[Iterable[str]]) -> Payments:
    """What a hook gave, as distinct payments of sorted ids, in order."""
    payments = set()
    for payment in given:
        cards = () if isinstance(payment, str) else payment
        if not (ids := sorted(book.find_card(card, plugin).id for card in cards)):
            raise SmithyError(f"a payment is one or more ids, not {brief(payment)}")
        payments.add(tuple(ids))
    return tuple(sorted(payments))


def beyond(cards: Iterable[str], stock: Iterable[str]) -> Cards:
    """Those of `cards` that `stock` does not cover, sorted."""
    return tuple(sorted((Counter(cards) - Counter(stock)).elements()))
