"""Abilities that add to the final score."""

from __future__ import annotations

from collections.abc import Iterable

import attrs

from dwarven_smithy.plugin import (
    KINGS_ITEMS,
    TOOLS,
    Ability,
    Effect,
    Position,
    Score,
    Worth,
)


@attrs.frozen
class Curate(Ability):
    says = "At the end, score the value of your kept tools."

    def effects(self) -> Iterable[Effect]:
        yield Score("curate", self._collection)

    def _collection(self, position: Position, owner: int) -> int:
        return sum(position.card(tool).value for tool in position.cards(TOOLS, owner))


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
