"""The records that plugins keep in a state: decisions, steps, memory, and ready-made decisions."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from random import Random
from typing import Annotated, Any, ClassVar, Self

import attrs

from dwarven_smithy._engine.extend.game import Game
from dwarven_smithy._engine.extend.position import Position
from dwarven_smithy._engine.turn.action_phase import Acting
from dwarven_smithy._records.actions import ACT_ACTIONS, Action, Decline, Done, End
from dwarven_smithy._records.fields import Seen, UpTo
from dwarven_smithy._records.pending import DecisionRecord, MemoryRecord, Pending


class Memory(MemoryRecord):
    """The base of a plugin's own state: a frozen attrs record whose fields all have defaults."""

    __slots__ = ()

    says: ClassVar[str] = ""
    """How players are told of it, such as ``"{bidder} has bid {coins:coin}"``.

    Drawings and updates leave it out while it holds only the zeros and nothings it began with.
    """

    def resample(
        self, position: Position, seat: int | None, hidden: tuple[str, ...], random: Random
    ) -> Self:
        """Make the `hidden` fields plausible, for `sample_state`. `seat` is whose memory it is.

        They arrive filled at random from their declared ranges. Return a record that differs in
        those fields alone.
        """
        return self


@attrs.frozen
class Step(Pending):
    """Work that waits its turn behind decisions, as data, so that a save keeps it."""

    def run(self, game: Game) -> None:
        """Do the work."""
        raise NotImplementedError

    def resample(self, position: Position, hidden: tuple[str, ...], random: Random) -> Self:
        """Make the `hidden` fields plausible, as `Memory.resample` does."""
        return self


@attrs.frozen
class Decision(DecisionRecord):
    """A question for `seat`, whether or not the turn is theirs."""

    def options(self, position: Position) -> Iterable[Action]:
        """The legal answers, in a stable order. There must be at least one."""
        raise NotImplementedError

    def resolve(self, game: Game, action: Action) -> None:
        """Carry out one of the `options`. The decision has left the stack by then."""
        raise NotImplementedError

    def why_not(self, position: Position, action: Action) -> str | None:
        """Explain an answer that is not among the `options`."""
        return None

    def is_moot(self, position: Position) -> bool:
        """Whether to drop the decision unasked when its time comes."""
        return False

    def resample(self, position: Position, hidden: tuple[str, ...], random: Random) -> Self:
        """Make the `hidden` fields plausible, as `Memory.resample` does."""
        return self

    def _asking_card(self) -> str | None:
        """The card whose ability asks this, and so causes what the answer does."""
        return None

    def _is_answered_by(self, position: Position, action: Action) -> bool:
        """Whether `action` is the seat's last word, and so is sealed where all decide at once."""
        return True


def resampled(
    position: Position, record: Any, owner: int | None, hidden: tuple[str, ...], random: Random
) -> Any:
    """What the record's author makes of its `hidden` fields."""
    if isinstance(record, Memory):
        return record.resample(position, owner, hidden, random)
    return record.resample(position, hidden, random)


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
        board = position._board
        usual = board.seat_rules[self.seat].menus[Acting].unrestricted(board, self.seat)
        return [*(action for action in usual if type(action) in EXTRA_ACTIONS), Decline()]

    def resolve(self, game: Game, action: Action) -> None:
        work = game._board
        if replacement := work.book.registry.replacements.get(type(action)):
            work.run(replacement.plugin, replacement.effect.perform, self.seat, action)
        elif type(action) in EXTRA_ACTIONS:
            game.perform(self.seat, action)
