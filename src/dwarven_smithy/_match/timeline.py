"""The revisions of a match. It finds the state at any of them, while keeping only a few."""

from __future__ import annotations

from bisect import bisect
from collections.abc import Mapping

from dwarven_smithy._api import State, apply, deal, frozen, turned_to
from dwarven_smithy._engine.table.board import Journal, board_of
from dwarven_smithy._engine.table.working_copy import WorkingCopy
from dwarven_smithy._engine.turn.deal import Setup
from dwarven_smithy._engine.turn.play import after_leaving, after_resigning
from dwarven_smithy._saves.matches import Entry, History
from dwarven_smithy.errors import IllegalActionError, SmithyError

_DEPARTURES = {"resign": after_resigning, "leave": after_leaving}
# One state is kept for each so many moves. A state has decks of its own, so with more cards the
# gap is wider.
_LEAST_SPACING = 32
_CARDS_FOR_EACH_MOVE_OF_SPACING = 16
_RECENT_STATES = 4


class Revision:
    """One move or undo, linked to the one before. Only `state` changes, if it comes to be kept."""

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


def history_changed() -> SmithyError:
    return SmithyError(
        "the earlier states of this match cannot be reached: under today's rules its moves "
        "do not lead to its saved state",
        "history-changed",
    )


class Timeline:
    """The states of a match, shared by all the matches that grow from it once dealt or loaded.

    A state that is not kept is found by replaying moves. Loaded moves may have been made under a
    rule that is now corrected, so they must first be shown to lead to the state that was loaded.
    """

    def __init__(self, history: History) -> None:
        self.start, self.continues_rows = history.start, history.continues_rows
        self.opening = history.opening
        self.loaded = Revision()
        self.loaded.state = self.start if isinstance(self.start, State) else None
        for entry in history.entries:
            self.loaded = Revision(self.loaded, entry)
        self.loaded.standing.state = history.state
        self.stored = history.states
        # A branch has its parent's stored states, of which only the earlier ones are its own.
        self._stored_numbers = [n for n in sorted(history.states) if n < self.loaded.number]
        self._recent: tuple[tuple[Revision, State], ...] = ()
        # Whether the loaded moves replay, by the revision that the replay began at.
        self._proofs: dict[int, bool] = {}
        cards = sum(card.copies for card in history.rules.cards.values())
        self._spacing = max(_LEAST_SPACING, cards // _CARDS_FOR_EACH_MOVE_OF_SPACING)

    def note(self, revision: Revision, state: State) -> None:
        """Keep this among the last few states, as the next question is most often about one."""
        revision = revision.standing
        self._recent = (*self._recent[1 - _RECENT_STATES :], (revision, state))
        if revision.depth % self._spacing == 0:
            revision.state = state

    def reaches(self, revision: Revision) -> bool:
        """Whether `state_of` can give this revision's state."""
        revision = revision.standing
        number = revision.number
        if revision.state or number > self.loaded.number or self._is_stored(number):
            return True
        if self._proofs.get(0):
            return True
        nearest = bisect(self._stored_numbers, number)
        return self.replays_from(self._stored_numbers[nearest - 1] if nearest else 0)

    def _is_stored(self, number: int) -> bool:
        return number < self.loaded.number and number in self.stored

    def state_of(self, revision: Revision) -> State:
        if not self.reaches(revision):
            raise history_changed()
        recent, known, entries = dict(self._recent), revision.standing, []
        while (state := known.state or recent.get(known)) is None:
            if self._is_stored(known.number):
                state = self.stored[known.number]
                break
            entries.append(known.entry)
            known = known.before
        for entry in reversed(entries):
            assert entry is not None
            state = _replayed(state, entry)
        self.note(revision, state)
        return state

    def replays_from(self, number: int) -> bool:
        """Whether the loaded moves after this revision lead to the loaded state."""
        if number not in self._proofs:
            try:
                self._proofs[number] = self._prove(self.loaded.at(number))
            except SmithyError:
                self._proofs[number] = False
        return self._proofs[number]

    def _prove(self, first: Revision) -> bool:
        start = self.stored[first.number] if first.number else self.start
        # The states that an undo could still return to, and last the current one.
        states = [deal(start) if isinstance(start, Setup) else start]
        kept = [(first.standing, states[0])]
        for revision in self.loaded.since(first.number):
            entry = revision.entry
            assert entry is not None
            if entry.kind == "undo":
                states.pop()
                if not states:
                    return False
                continue
            states.append(_replayed(states[-1], entry))
            if entry.revealing:
                del states[:-1]
            if revision.depth % self._spacing == 0:
                kept.append((revision, states[-1]))
        if not self._is_loaded_state(states[-1]):
            return False
        for revision, state in kept:
            revision.state = revision.state or state
        return True

    def _is_loaded_state(self, state: State) -> bool:
        loaded = self.loaded.standing.state
        if state.rules.rulings > 1 or loaded is None:
            return state == loaded
        # Format 1 counted no rounds.
        work = WorkingCopy(board_of(state))
        work.turn = work.turn._replace(round_shift=board_of(loaded).turn.round_shift)
        return frozen(work) == loaded


def departed(state: State, kind: str, seat: int, journal: Journal) -> State:
    """The state after `seat` resigns or leaves."""
    return frozen(_DEPARTURES[kind](board_of(state), seat, journal))


def _replayed(state: State, entry: Entry) -> State:
    if entry.kind in _DEPARTURES:
        return departed(state, entry.kind, entry.seat, Journal(entry.seat))
    if entry.action is None or entry.seat not in state.waiting:
        raise IllegalActionError(f"seat {entry.seat} is not to decide")
    return apply(turned_to(state, entry.seat), entry.action)
