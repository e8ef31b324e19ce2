"""Abilities that add to the final score."""

from __future__ import annotations

from collections.abc import Iterable

import attrs

from dwarven_smithy.plugin import KINGS_ITEMS, TOOLS, Ability, Effect, Position, Score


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
