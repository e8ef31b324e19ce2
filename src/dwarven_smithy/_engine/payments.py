"""What a recipe can be paid with, given discounts and stand-ins."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import combinations

from dwarven_smithy._engine.card_index import CardIndex
from dwarven_smithy._engine.shared_actions import shared_crafts
from dwarven_smithy._records.actions import Craft
from dwarven_smithy._records.state import Cards
from dwarven_smithy._support.cache import Cache

# A multiset of resources, with each copy numbered, so that "is it enough" is a subset test.
Stock = frozenset[tuple[str, int]]
# For each card, its actions from the hand, from the market and from the workshop.
Crafts = dict[str, tuple[tuple[Craft, ...], ...]]
StandIns = tuple[tuple[str, str, int | None], ...]


def _stock(resources: Cards) -> Stock:
    """`resources` is sorted."""
    return frozenset([(card, at - resources.index(card)) for at, card in enumerate(resources)])


stocks: Cache[Cards, Stock] = Cache(_stock, 4096)


class RecipeBook:
    """The recipes as they stand for a seat with these discounts and stand-ins."""

    def __init__(self, book: CardIndex, discounts: tuple[str, ...], stand_ins: StandIns) -> None:
        self._book = book
        self._discounts = [book.resources_called(word) for word in discounts]
        self.stand_ins = [
            (book.resources_called(pay), book.resources_called(instead_of), per_craft)
            for pay, instead_of, per_craft in stand_ins
        ]
        self.substitutes = frozenset[str]().union(*(pay for pay, _, _ in self.stand_ins))
        self.recipes: Cache[str, tuple[Cards, ...]] = Cache(self._recipes, 1024)
        self._substituted: Cache[tuple[str, Cards], tuple[Cards, ...]] = Cache(
            self._substitute, 256
        )
        self.kings_items_for: Cache[Cards, Cards] = Cache(self._kings_items_for, 256)

    def payments(self, card: str, refined: Cards) -> tuple[Cards, ...]:
        """The payments for `card` that the `refined` resources cover."""
        if not self.substitutes.isdisjoint(refined):
            return self._substituted[card, refined]
        stock = stocks[refined]
        return tuple([recipe for recipe in self.recipes[card] if stocks[recipe] <= stock])

    def craftable_from(self, refined: Cards) -> Crafts:
        """Every craft that the `refined` resources allow without a stand-in."""
        stock = stocks[refined]
        payments: dict[str, tuple[Cards, ...]] = {}
        for card, recipe, need in self._needs:
            if need <= stock:
                payments[card] = (*payments.get(card, ()), recipe)
        return {entry[0]: shared_crafts[entry] for entry in payments.items()}

    @cached_property
    def _needs(self) -> list[tuple[str, Cards, Stock]]:
        cards = sorted(self._book.craftable)
        return [(card, way, stocks[way]) for card in cards for way in self.recipes[card]]

    def _recipes(self, card: str) -> tuple[Cards, ...]:
        """The smallest recipes that the discounts leave of `card`'s."""
        kind, recipe = self._book.kind_of[card], self._book.card_of[card].recipe
        if kind.completes_to is None:
            return ()
        most = min(len(self._discounts), len(recipe) - 1) if kind.discounted else 0
        for saved in range(most, 0, -1):
            if savings := [s for s in set(combinations(recipe, saved)) if _fit(s, self._discounts)]:
                return tuple(sorted(_less(recipe, saving) for saving in savings))
        return (recipe,)

    def _kings_items_for(self, paid: Cards) -> Cards:
        return tuple(card for card in self._book.kings_items if paid in self.payments(card, paid))

    def _substitute(self, key: tuple[str, Cards]) -> tuple[Cards, ...]:
        card, refined = key
        uses = tuple(len(refined) if n is None else n for _, _, n in self.stand_ins)
        found: set[Cards] = set()
        for recipe in self.recipes[card]:
            # Breadth first with a set, because many orders of paying come to the same payment.
            partial: set[tuple[Cards, tuple[int, ...]]] = {((), uses)}
            for wanted in recipe:
                partial = {
                    (tuple(sorted((*paid, resource))), still_left)
                    for paid, left in partial
                    for resource, still_left in self._ways_to_pay(wanted, left)
                    if paid.count(resource) < refined.count(resource)
                }
            found.update(paid for paid, _ in partial)
        return tuple(sorted(found))

    def _ways_to_pay(
        self, wanted: str, left: tuple[int, ...]
    ) -> Iterator[tuple[str, tuple[int, ...]]]:
        yield wanted, left
        for n, (pay, instead_of, _) in enumerate(self.stand_ins):
            if left[n] and wanted in instead_of:
                for resource in pay - {wanted}:
                    yield resource, (*left[:n], left[n] - 1, *left[n + 1 :])


def crafts_of(
    book: CardIndex,
    cards: Iterable[str],
    refined: Cards,
    payments: Callable[[str, Cards], tuple[Cards, ...]],
) -> Crafts:
    found = {card: payments(card, refined) for card in map(book.id_of.__getitem__, cards)}
    return {card: shared_crafts[card, ways] for card, ways in found.items() if ways}


def _fit(saved: Cards, discounts: Sequence[frozenset[str]]) -> bool:
    """Whether each saved card has a discount of its own.

    A discount covers one resource or a whole kind, so using the narrowest first is never wrong.
    """
    left = sorted(discounts, key=len)
    for card in saved:
        discount = next((discount for discount in left if card in discount), None)
        if discount is None:
            return False
        left.remove(discount)
    return True


def _less(recipe: Cards, saved: Cards) -> Cards:
    return tuple((Counter(recipe) - Counter(saved)).elements())
