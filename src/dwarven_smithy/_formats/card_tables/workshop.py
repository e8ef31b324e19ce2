"""The most that a table's own cards can do to make a long recipe fit into a workshop."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from dwarven_smithy._api.effects import Ability
from dwarven_smithy._api.zones import Kind
from dwarven_smithy._content.workshop_abilities import Discount, Limit
from dwarven_smithy._engine.options import Options
from dwarven_smithy._records.cards import Card, CardSet

# No resource or kind can have these names.
_PLACES, _ANY_DISCOUNT = "more places", "any discount"


class Workshop:
    """Errs on the generous side, so that what it refuses is surely impossible."""

    def __init__(
        self,
        cards: CardSet,
        abilities: Mapping[str, Sequence[Ability]],
        kinds: Mapping[str, Kind],
        variant: str,
        size: int,
    ) -> None:
        self._cards, self._kinds, self._size = cards, kinds, size
        usual = Options()
        seats = {"apprentice": usual.apprentice_limit, "tool": usual.tool_limit}
        offers: dict[tuple[str, str], list[int]] = defaultdict(list)
        for card in cards.values():
            if card.kind in seats and card.set in ("core", variant):
                for gain, amount in _gains(abilities[card.id]).items():
                    offers[gain, card.kind] += [amount] * min(card.copies, seats[card.kind])
        self._best: Counter[str] = Counter()
        for (gain, kind), amounts in offers.items():
            self._best[gain] += sum(sorted(amounts, reverse=True)[: seats[kind]])

    def can_hold(self, card: Card) -> bool:
        return len(card.recipe) - self._saved(card) <= self._size + self._best[_PLACES]

    def _saved(self, card: Card) -> int:
        if card.kind in self._kinds and not self._kinds[card.kind].discounted:
            return 0
        saved = 0
        left: Counter[str] = Counter()
        for id, needed in Counter(card.recipe).items():
            by_name = min(needed, self._best[id])
            saved += by_name
            if id in self._cards:
                left[self._cards[id].kind] += needed - by_name
        saved += sum(min(needed, self._best[kind]) for kind, needed in left.items())
        return min(saved, self._best[_ANY_DISCOUNT])


def _gains(abilities: Sequence[Ability]) -> Counter[str]:
    gains: Counter[str] = Counter()
    for ability in abilities:
        if isinstance(ability, Limit) and ability.what == "workshop":
            gains[_PLACES] += ability.extra
        elif isinstance(ability, Discount):
            gains.update((ability.resources, _ANY_DISCOUNT))
    return gains
