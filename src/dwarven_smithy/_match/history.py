"""The revisions of a match, as a linked list that later matches share with earlier ones."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from dwarven_smithy._records.actions import Action
from dwarven_smithy._records.events import Event, TurnBegan
from dwarven_smithy._records.state import State


class Move(NamedTuple):
    seat: int
    kind: Literal["act", "undo", "resign"]
    action: Action | None
    events: tuple[Event, ...]
    # Whether it let somebody learn something, so that it cannot be undone.
    revealing: bool


class Revision:
    """It changes only when a loaded match replays its past, which fills in each `state`."""

    __slots__ = ("_jump", "_standing", "awaits_replay", "move", "number", "previous", "state")

    def __init__(self, previous: Revision | None, move: Move | None, state: State | None) -> None:
        self.previous, self.move, self.state = previous, move, state
        self.awaits_replay = False
        self.number: int = previous.number + 1 if previous else 0
        # Jumps of doubling length reach any earlier revision in logarithmic time.
        self._jump: Revision | None = previous
        if previous and (near := previous._jump) and (far := near._jump):
            is_even = previous.number - near.number == near.number - far.number
            self._jump = far if is_even else previous
        self._standing: Revision | None = None
        if move and move.kind == "undo" and previous and (before := previous.standing.previous):
            self._standing = before.standing

    @property
    def standing(self) -> Revision:
        """The latest revision that has not been undone, and is no undo itself."""
        return self._standing or self

    def at(self, number: int) -> Revision:
        revision = self
        while revision.number > number:
            jump = revision._jump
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


def check_moves(moves: Sequence[Move], first_turn: int, state: State) -> Iterator[tuple[int, str]]:
    """The faults of a history that no correction of a rule could explain."""
    standing: list[Move] = []
    for index, move in enumerate(moves):
        if move.kind == "act":
            standing.append(move)
        elif move.kind == "resign":
            if index != len(moves) - 1 or not state.is_over:
                yield index, "resigning ends the match"
        elif (
            not standing
            or (undone := standing.pop()).revealing
            or not undone.seat == moves[index - 1].seat == move.seat
        ):
            yield index, "there is no action of that seat to undo"
    turns = [e.turn for move in standing for e in move.events if isinstance(e, TurnBegan)]
    # A plugin's set-up may end in any turn, but the base game's ends in the first.
    last = turns[-1] if turns else first_turn
    if last != state._turn.number and (turns or not state.rules.plugins):
        yield len(moves), f"the moves end in turn {last}, not in {state._turn.number}"
