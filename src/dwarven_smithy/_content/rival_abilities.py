"""Abilities that live off what the other players do."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

import attrs

from dwarven_smithy.events import Crafted
from dwarven_smithy.plugin import (
    APPRENTICES,
    Ability,
    Effect,
    Game,
    Grant,
    Position,
    Trigger,
    Worth,
)


def _rivals(position: Position, owner: int) -> Sequence[int]:
    """Clockwise, those who still play."""
    others, left = position.others(owner), position.left
    return [seat for seat in others if seat not in left] if left else others


@attrs.frozen
class Gossip(Ability):
    says = "When the player after you begins to craft a King's item, gain {coins}."
    coins: int

    def effects(self) -> Iterable[Effect]:
        yield Trigger(
            Crafted, self._collect, whose="others", cards=lambda card: card.kind == "kings-item"
        )
        yield Worth(per_turn=0.28 * self.coins)

    def _collect(self, game: Game, owner: int, event: Crafted) -> None:
        # One rival alone, so that it earns alike at a table of any size.
        if event.seat in _rivals(game, owner)[:1]:
            game.gain(owner, self.coins)


@attrs.frozen
class Imitate(Ability):
    says = (
        "Find the next player who has an apprentice. You also have their apprentices' abilities, "
        "except those that spend charges."
    )

    def effects(self) -> Iterable[Effect]:
        yield Grant(self._rivals_apprentices)
        yield Worth(per_turn=3)

    def _rivals_apprentices(self, position: Position, owner: int) -> Iterable[str]:
        for seat in _rivals(position, owner):
            if apprentices := position.cards(APPRENTICES, seat):
                return apprentices
        return ()
