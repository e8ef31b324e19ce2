"""The records that plugins keep in a state: pending decisions and steps, and their own memory."""

from __future__ import annotations

from collections.abc import Iterable
from random import Random
from typing import Any, ClassVar, Self

import attrs

from dwarven_smithy._engine.extend.game import Game
from dwarven_smithy._engine.extend.position import Position
from dwarven_smithy._records.actions import Action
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
        return True


def resampled(
    position: Position, record: Any, owner: int | None, hidden: tuple[str, ...], random: Random
) -> Any:
    """What the record's author makes of its `hidden` fields."""
    if isinstance(record, Memory):
        return record.resample(position, owner, hidden, random)
    return record.resample(position, hidden, random)
