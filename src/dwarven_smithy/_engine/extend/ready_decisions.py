"""Ready-made decisions: picking several things, and taking one base action."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from random import Random
from typing import Annotated, ClassVar, Self

import attrs

from dwarven_smithy._engine.extend.game import Game
from dwarven_smithy._engine.extend.plugin_records import Decision
from dwarven_smithy._engine.extend.position import Position
from dwarven_smithy._engine.turn.action_phase import Acting
from dwarven_smithy._records.actions import ACT_ACTIONS, Action, Decline, Done, End
from dwarven_smithy._records.fields import Seen, UpTo

MAX_PICKS = 100
EXTRA_ACTIONS = tuple(action for action in ACT_ACTIONS if action is not End)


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


@attrs.frozen
class ExtraAction(Decision):
    """Lets the seat take one base action of the action phase, at any time, or `Decline`.

    Prohibitions, interceptions and replacements hold as in that phase. Override `options` to allow
    fewer actions, and `resolve` to do more.
    """

    seen_by = Seen.EVERYONE
    answers = (*EXTRA_ACTIONS, Decline)

    def options(self, position: Position) -> Iterable[Action]:
        tableau = position._tableau
        usual = tableau.seat_rules[self.seat].menus[Acting].unrestricted(tableau, self.seat)
        return [*(action for action in usual if type(action) in EXTRA_ACTIONS), Decline()]

    def resolve(self, game: Game, action: Action) -> None:
        work = game._tableau
        if replacement := work.book.inventory.replacements.get(type(action)):
            work.run(replacement.plugin, replacement.effect.perform, self.seat, action)
        elif type(action) in EXTRA_ACTIONS:
            game.perform(self.seat, action)
