"""The records that plugins keep in a state: pending decisions and steps, and their own memory."""

from __future__ import annotations

from collections.abc import Iterable
from random import Random
from typing import TYPE_CHECKING, ClassVar, Self

import attrs

from dwarven_smithy._records.actions import Action
from dwarven_smithy._records.fields import Seat, Seen

if TYPE_CHECKING:
    from dwarven_smithy._engine.game import Game
    from dwarven_smithy._engine.position import Position


class StateRecord:
    """What every record in a state declares."""

    __slots__ = ()

    seen_by: ClassVar[Seen] = Seen.OWNER
    """Who sees the fields that have no `Seen` of their own. Its kind and seat are public."""


class Memory(StateRecord):
    """The base of a plugin's own state: a frozen attrs record whose fields all have defaults."""

    __slots__ = ()

    per_seat: ClassVar[bool] = False
    """Whether each seat has its own."""

    def resample(
        self, position: Position, seat: int | None, hidden: tuple[str, ...], random: Random
    ) -> Self:
        """Make the `hidden` fields plausible, for `sample_state`. `seat` is whose memory it is.

        They arrive filled at random from their declared ranges. Return a record that differs in
        those fields alone.
        """
        return self

    def _resampled(
        self, position: Position, seat: int | None, hidden: tuple[str, ...], random: Random
    ) -> Self:
        return self.resample(position, seat, hidden, random)


@attrs.frozen
class Pending(StateRecord):
    """Something on the stack of what is still to happen."""

    seat: Seat
    """The seat that decides, or that the step is about."""

    def resample(self, position: Position, hidden: tuple[str, ...], random: Random) -> Self:
        """Make the `hidden` fields plausible, as `Memory.resample` does."""
        return self

    def _resampled(
        self, position: Position, seat: int | None, hidden: tuple[str, ...], random: Random
    ) -> Self:
        return self.resample(position, hidden, random)


@attrs.frozen
class Step(Pending):
    """Work that waits its turn behind decisions, as data, so that a save keeps it."""

    def run(self, game: Game) -> None:
        """Do the work."""
        raise NotImplementedError


@attrs.frozen
class Decision(Pending):
    """A question for `seat`, whether or not the turn is theirs."""

    answers: ClassVar[tuple[type[Action], ...]] = ()
    """The classes of the actions that answer it."""
    prompt: ClassVar[str] = ""
    """The question for people, such as ``"Bid for {card}?"``."""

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
