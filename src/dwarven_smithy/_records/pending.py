"""The data side of the records in a state: what is still to happen, and what plugins remember."""

from __future__ import annotations

from typing import Any, ClassVar, Self

import attrs

from dwarven_smithy._records.actions import Action
from dwarven_smithy._records.fields import Seat, Seen
from dwarven_smithy._records.state import Copy


class StateRecord:
    """What every record in a state declares."""

    __slots__ = ()

    seen_by: ClassVar[Seen] = Seen.OWNER
    """Who sees the fields that have no `Seen` of their own. Its kind and seat are public."""


class MemoryRecord(StateRecord):
    """Something that a plugin remembers."""

    __slots__ = ()

    per_seat: ClassVar[bool] = False
    """Whether each seat has its own."""


@attrs.frozen
class Pending(StateRecord):
    """Something on the stack of what is still to happen: a decision, or else a step."""

    seat: Seat
    """The seat that decides, or that the step is about."""

    def _losing_copy(self, gone: Copy) -> Self:
        """This record once an active copy has left, which renumbers any copy that it names."""
        return self

    def _losing_track_of(self, card: str) -> Self:
        """This record once another sentence has dealt with the card that set it off."""
        return self


@attrs.frozen
class DecisionRecord(Pending):
    """A decision, of the base game or of a plugin."""

    answers: ClassVar[tuple[type[Action], ...]] = ()
    """The classes of the actions that answer it."""
    prompt: ClassVar[str] = ""
    """The question for people, such as ``"Bid for {card}?"``."""
    declining: ClassVar[str] = ""
    """A label for its `Decline`, such as ``"Do not bid"``."""
    at_once: ClassVar[bool] = False
    """Whether seats that are asked it together answer in any order, unseen by each other."""
    # Whether its answers are secret, though its fields are not.
    _has_secret_answers: ClassVar[bool] = False
    # A method, given a `Game`, that is called in place of an answer if the decision is moot.
    _lapse: ClassVar[Any] = None
