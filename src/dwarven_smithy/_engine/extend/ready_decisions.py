"""A ready-made decision for picking several things, one at a time."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from random import Random
from typing import Annotated, ClassVar, Self

import attrs

from dwarven_smithy._engine.extend.game import Game
from dwarven_smithy._engine.extend.plugin_records import Decision
from dwarven_smithy._engine.extend.position import Position
from dwarven_smithy._records.actions import Action, Done
from dwarven_smithy._records.fields import UpTo

MAX_PICKS = 100


@attrs.frozen
class Picking(Decision):
    """Asks for one of its `choices` after another, until the seat is `Done` or none is left."""

    least: ClassVar[int] = 0
    """How many must be picked, if there are so many."""
    most: ClassVar[int] = MAX_PICKS
    """How many may be picked; 100 at the most."""

    picked: Annotated[tuple[Action, ...], UpTo(MAX_PICKS)] = attrs.field(default=(), kw_only=True)
    """The choices so far, in order."""

    def __init_subclass__(cls) -> None:
        if cls.answers and Done not in cls.answers:
            cls.answers = (*cls.answers, Done)

    def choices(self, position: Position) -> Iterable[Action]:
        """All that can be picked, each as often as it can be. `picked` is taken off for you."""
        raise NotImplementedError

    def finish(self, game: Game) -> None:
        """Do what was `picked`."""
        raise NotImplementedError

    def options(self, position: Position) -> Iterable[Action]:
        left = self._left(position)
        return [*left, Done()] if len(self.picked) >= self.least or not left else left

    def resolve(self, game: Game, action: Action) -> None:
        further = self._after(action)
        if type(action) is not Done and further._left(game):
            game.ask(further)
        elif self.at_once and not further._still_stands(game):
            game.ask(attrs.evolve(self, picked=()))
        else:
            further.finish(game)

    def resample(self, position: Position, hidden: tuple[str, ...], random: Random) -> Self:
        return attrs.evolve(self, picked=()) if "picked" in hidden else self

    def _after(self, action: Action) -> Self:
        return self if type(action) is Done else attrs.evolve(self, picked=(*self.picked, action))

    def _is_answered_by(self, position: Position, action: Action) -> bool:
        return type(action) is Done or not self._after(action)._left(position)

    def _still_stands(self, position: Position) -> bool:
        """Another seat that picked at the same time may have taken one of the picks."""
        return all(
            pick in attrs.evolve(self, picked=self.picked[:at])._left(position)
            for at, pick in enumerate(self.picked)
        )

    def _left(self, position: Position) -> list[Action]:
        if len(self.picked) >= min(self.most, MAX_PICKS):
            return []
        return list(Counter(self.choices(position)) - Counter(self.picked))
