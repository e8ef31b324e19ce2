"""Abilities that live off what the other players do."""

from __future__ import annotations

from collections.abc import Iterable

import attrs

from dwarven_smithy.events import Crafted
from dwarven_smithy.plugin import TOOLS, Ability, Effect, Game, Grant, Position, Trigger, Worth


@attrs.frozen
class Gossip(Ability):
    says = "When another player begins to craft a King's item, gain {coins}."
    coins: int

    def effects(self) -> Iterable[Effect]:
        yield Trigger(
            Crafted, self._collect, whose="others", cards=lambda card: card.kind == "kings-item"
        )
        yield Worth(per_turn=0.55 * self.coins)

    def _collect(self, game: Game, owner: int, event: Crafted) -> None:
        game.gain(owner, self.coins)


@attrs.frozen
class BorrowTools(Ability):
    says = "You also have the abilities of the next player's tools."

    def effects(self) -> Iterable[Effect]:
        yield Grant(self._neighbours_tools)
        yield Worth(per_turn=1.5)

    def _neighbours_tools(self, position: Position, owner: int) -> Iterable[str]:
        return [tool for seat in position.others(owner)[:1] for tool in position.cards(TOOLS, seat)]
