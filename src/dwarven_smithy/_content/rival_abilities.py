"""Abilities that live off what the other players do."""

from __future__ import annotations

from collections.abc import Iterable

import attrs

from dwarven_smithy.events import Crafted
from dwarven_smithy.plugin import (
    APPRENTICES,
    TOOLS,
    Ability,
    Effect,
    Game,
    Grant,
    Position,
    Trigger,
    Worth,
)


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
class Imitate(Ability):
    says = "You also have the abilities of the next player's apprentices and tools, but no charges."

    def effects(self) -> Iterable[Effect]:
        yield Grant(self._neighbours_cards)
        yield Worth(per_turn=2)

    def _neighbours_cards(self, position: Position, owner: int) -> Iterable[str]:
        for seat in position.others(owner)[:1]:
            yield from position.cards(APPRENTICES, seat)
            yield from position.cards(TOOLS, seat)
