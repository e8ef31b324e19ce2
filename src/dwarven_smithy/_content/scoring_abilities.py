"""Abilities that add to the final score."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Literal

import attrs

from dwarven_smithy.plugin import (
    APPRENTICES,
    KINGS_ITEMS,
    TOOLS,
    Ability,
    Effect,
    Position,
    Score,
    Worth,
)

# What a tribute counts, and how many of those a player tends to end with.
_COUNTED = {
    "apprentices": (APPRENTICES, 1.2),
    "tools": (TOOLS, 0.8),
    "kings-items": (KINGS_ITEMS, 3),
}


@attrs.frozen
class RoyalFavour(Ability):
    says = "At the end, score {coins} for each of your completed King's items."
    coins: int

    def effects(self) -> Iterable[Effect]:
        yield Score("royal-favour", self._favour)

    def _favour(self, position: Position, owner: int) -> int:
        return self.coins * position.size(KINGS_ITEMS, owner)


@attrs.frozen
class Curate(Ability):
    says = "At the end, score the value of your kept tools."

    def effects(self) -> Iterable[Effect]:
        yield Score("curate", self._collection)

    def _collection(self, position: Position, owner: int) -> int:
        return sum(position.card(tool).value for tool in position.cards(TOOLS, owner))


@attrs.frozen
class Tribute(Ability):
    says = "This King's item scores {coins} more for each of your {what}."
    what: Literal["apprentices", "tools", "kings-items"]
    coins: int

    def effects(self) -> Iterable[Effect]:
        yield Score("tribute", self._tribute, on_kings_item=True)
        yield Worth(self.coins * _COUNTED[self.what][1])

    def _tribute(self, position: Position, owner: int) -> int:
        return self.coins * position.size(_COUNTED[self.what][0], owner)


@attrs.frozen
class Assortment(Ability):
    says = "This King's item scores {coins} more for each different type among your King's items."
    coins: int

    def effects(self) -> Iterable[Effect]:
        yield Score("assortment", self._assortment, on_kings_item=True)
        yield Worth(2 * self.coins)

    def _assortment(self, position: Position, owner: int) -> int:
        types = {position.card(card).type for card in position.cards(KINGS_ITEMS, owner)}
        return self.coins * len(types)
