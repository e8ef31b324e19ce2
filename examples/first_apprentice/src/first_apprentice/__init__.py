"""One new apprentice: the Sweeper, who finds coins in what you throw away."""

from collections.abc import Iterable
from pathlib import Path

import attrs

from dwarven_smithy.events import Discarded
from dwarven_smithy.plugin import Ability, Card, Effect, Game, Position, Trigger, hookimpl

name = "first-apprentice"
catalogues = Path(__file__).parent / "catalogues"


@attrs.frozen
class Sweep(Ability):
    says = "Once a turn, gain {coins} when you discard a card from your market."
    coins: int

    def effects(self) -> Iterable[Effect]:
        yield Trigger(Discarded, self.reward, only=self.is_from_market, once_per_turn=True)

    def is_from_market(self, position: Position, event: Discarded) -> bool:
        return event.source == "market"

    def reward(self, game: Game, owner: int, event: Discarded) -> None:
        game.gain(owner, self.coins)


@hookimpl
def smithy_abilities() -> Iterable[type[Ability]]:
    yield Sweep


@hookimpl
def smithy_cards() -> Iterable[Card]:
    yield Card(name="Sweeper", kind="apprentice", copies=2, recipe="copper", ability="sweep 2")
