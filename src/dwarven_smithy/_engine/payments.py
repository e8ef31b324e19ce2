"""What a recipe can be paid with, given discounts and stand-ins.

Nothing is worked out for a card until it is asked about, so the size of the table costs nothing.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from itertools import islice

from dwarven_smithy._engine.card_index import CardIndex
from dwarven_smithy._engine.matching import Matching, Saving, Substitution
from dwarven_smithy._engine.shared_actions import crafts_with, shared_crafts
from dwarven_smithy._records.actions import Craft
from dwarven_smithy._records.cards import MAX_RECIPE
from dwarven_smithy._records.state import Cards
from dwarven_smithy._records.words import brief
from dwarven_smithy._support.cache import Cache
from dwarven_smithy.errors import SmithyError

MAX_PAYMENTS = 20_000
# Longer lists of payments are worked out anew, so that the caches stay small.
_MOST_KEPT = 40

Payments = tuple[Cards, ...]
StandIns = tuple[tuple[str, str, int | None], ...]
BillKey = tuple[str, tuple[Saving, ...], tuple[Substitution, ...]]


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
        self.fewest = max(1, len(self.recipe) - sum(saving.uses for saving in savings))
        self._known: dict[Cards, Payments] = {}

    @cached_property
    def recipes(self) -> Payments:
        """The smallest recipes that the discounts leave."""
        if not self._savings:
            return (self.recipe,)
        return tuple(Matching(self.recipe, self._savings, (), self.recipe).payments(self.recipe))

    def payments(self, stock: Cards) -> Payments:
        """The payments that the sorted `stock` covers."""
        found = self._known.get(stock)
        if found is None:
            found = self._payments(tuple([self._cards[resource].id for resource in stock]))
            if len(self._known) >= 256:
                self._known.clear()
            if len(found) <= _MOST_KEPT:
                self._known[stock] = found
        return found

    def _payments(self, stock: Cards) -> Payments:
        found = tuple(islice(self.matching(stock).payments(stock), MAX_PAYMENTS + 1))
        if len(found) > MAX_PAYMENTS:
            message = f"{self.card} can be paid in over {MAX_PAYMENTS:,} ways from this workshop"
            raise SmithyError(message, "too-many-payments", card=self.card, limit=MAX_PAYMENTS)
        return found

    def matching(self, resources: Iterable[str]) -> Matching:
        return Matching(self.recipe, self._savings, self._substitutions, resources)

    def nearest(self, *stocks: Iterable[str]) -> tuple[Cards, Cards]:
        """The payment that takes the most from the first stock, then from the next, and so on.

        What none of them has, it takes as the recipe names it. Also gives the discounted recipe
        that it pays.
        """
        # A stand-in is the second choice.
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
        discounts: tuple[str, ...],
        stand_ins: StandIns,
    ) -> None:
        self._book, self._shared_bills = book, bills
        called = book.resources_called
        self._savings = [Saving(called(word), uses) for word, uses in Counter(discounts).items()]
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
        self.kings_items_for: Cache[Cards, Cards] = Cache(self._kings_items_for, 256)

    def payments(self, card: str, refined: Cards) -> Payments:
        """The payments for `card` that the `refined` resources cover."""
        bill, substitutes = self.bills[card], self.substitutes
        recipe = bill.recipe
        useful = [held for held in refined if held in recipe or held in substitutes]
        return bill.payments(tuple(useful)) if recipe and len(useful) >= bill.fewest else ()

    def _bill(self, card: str) -> Bill:
        row = self._book.all_cards[card]
        savings = self._savings if self._book.inventory.kinds[row.kind].discounted else ()
        return self._shared_bills[
            row.id,
            tuple([s for s in savings if not s.resources.isdisjoint(row.recipe)]),
            tuple([s for s in self.stand_ins if not s.instead_of.isdisjoint(row.recipe)]),
        ]

    def _recipes(self, card: str) -> Payments:
        return self.bills[card].recipes if card in self._book.craftable else ()

    def _kings_items_for(self, paid: Cards) -> Cards:
        # A card that `paid` would overpay has other payments here, which are not worth listing.
        def takes(card: str) -> bool:
            recipe = self._book.card_of[card].recipe
            if not all(resource in recipe or resource in self.substitutes for resource in paid):
                return False
            matching = self.bills[card].matching(paid)
            return matching.size == len(paid) == len(matching.take(paid))

        return tuple(filter(takes, self._book.kings_items))


class Crafts(dict[str, tuple[tuple[Craft, ...], ...]]):
    """For each card that is looked up, its crafts from the hand, the market and the workshop."""

    __slots__ = ("_id_of", "_payments", "_refined")

    def __init__(
        self, book: CardIndex, payments: Callable[[str, Cards], Payments], refined: Cards
    ) -> None:
        self._id_of, self._payments, self._refined = book.id_of, payments, refined

    def __missing__(self, piece: str) -> tuple[tuple[Craft, ...], ...]:
        card = self._id_of[piece]
        payments = self._payments(card, self._refined)
        if len(payments) > _MOST_KEPT:
            return crafts_with(card, payments)
        crafts = self[card] = shared_crafts[card, payments] if payments else ((), (), ())
        return crafts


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
