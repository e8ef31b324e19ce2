"""The revisions of a match, as a linked list that later matches share with earlier ones."""

from __future__ import annotations

from dwarven_smithy._engine import State
from dwarven_smithy._saves.matches import Entry


class Revision:
    """It changes only when a loaded match replays its past, which fills in each `state`."""

    __slots__ = ("_standing", "awaits_replay", "entry", "jump", "number", "previous", "state")

    def __init__(self, previous: Revision | None, entry: Entry | None, state: State | None) -> None:
        self.previous, self.entry, self.state = previous, entry, state
        self.awaits_replay = False
        self.number: int = previous.number + 1 if previous else 0
        # Jumps of doubling length reach any earlier revision in logarithmic time.
        self.jump: Revision | None = previous
        if previous and (near := previous.jump) and (far := near.jump):
            is_even = previous.number - near.number == near.number - far.number
            self.jump = far if is_even else previous
        self._standing: Revision | None = None
        if entry and entry.kind == "undo" and previous and (before := previous.standing.previous):
            self._standing = before.standing

    @property
    def standing(self) -> Revision:
        """The latest revision that has not been undone, and is no undo itself."""
        return self._standing or self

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
