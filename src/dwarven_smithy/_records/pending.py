"""The data side of the records in a state: what is still to happen, and what plugins remember."""

from __future__ import annotations

from typing import ClassVar

import attrs

from dwarven_smithy._records.actions import Action
from dwarven_smithy._records.fields import Seat, Seen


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
