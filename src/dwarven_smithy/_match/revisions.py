"""The revisions of a match, as a linked list that later matches share with earlier ones."""

from __future__ import annotations

from collections.abc import Mapping

from dwarven_smithy._api import State
from dwarven_smithy._saves.matches import Entry


class Revision:
    """Only `state` ever changes, when a `Timeline` chooses to keep it."""

    __slots__ = ("depth", "entry", "jump", "number", "previous", "returns_to", "state", "undos")

    def __init__(self, previous: Revision | None = None, entry: Entry | None = None) -> None:
        self.previous, self.entry = previous, entry
        self.state: State | None = None
        self.number: int = previous.number + 1 if previous else 0
        # How many moves lead here from the start, leaving out those that were undone.
        self.depth: int = previous.standing.depth + 1 if previous else 0
        # How often each seat has undone a move so far.
        self.undos: Mapping[int, int] = previous.undos if previous else {}
        self.returns_to: Revision | None = None
        if previous and entry and entry.kind == "undo":
            self.returns_to = previous.standing.before
            self.undos = {**self.undos, entry.seat: self.undos.get(entry.seat, 0) + 1}
        # Jumps of doubling length reach any earlier revision in logarithmic time.
        self.jump: Revision | None = previous
        if previous and (near := previous.jump) and (far := near.jump):
            is_even = previous.number - near.number == near.number - far.number
            self.jump = far if is_even else previous

    @property
    def standing(self) -> Revision:
        """The revision that made this one's state: itself, unless it is an undo."""
        return self.returns_to or self

    @property
    def before(self) -> Revision:
        """The revision that made the state in which this one's move was taken."""
        assert self.previous is not None
        return self.previous.standing

    def at(self, number: int) -> Revision:
        revision = self
        while revision.number > number:
            jump = revision.jump
            earlier = jump if jump and jump.number >= number else revision.previous
            assert earlier is not None
            revision = earlier
        return revision

    def since(self, number: int) -> list[Revision]:
        """The revisions after `number`, up to this one, oldest first."""
        revisions = []
        revision: Revision | None = self
        while revision and revision.number > number:
            revisions.append(revision)
            revision = revision.previous
        return revisions[::-1]

    def undo_floor(self) -> Revision:
        """The earliest revision that a seat could get back to by undoing its moves in a row."""
        floor = self.standing
        seat = self.entry and self.entry.seat
        while floor.entry and floor.entry.seat == seat and not floor.entry.revealing:
            floor = floor.before
        return floor
