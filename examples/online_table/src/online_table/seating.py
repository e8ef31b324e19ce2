"""Who plays each person's seat, and how much time they have. It does no input or output.

1. A seat is its owner's for good. A bot only stands in, from a time-out or a hand-over until the
   owner is back.
2. A seat's clock runs while the game waits for an owner who has come and is not away. No clock
   runs before the first move, unless everyone has come.
3. Time that is used stays used. A bot finishes a turn whose time is up, even if its owner is back.
4. The others may hand over a seat that the game waits for, once its page has been closed for
   `GONE_SECONDS`, or it has kept them waiting for `SILENT_SECONDS` with no clock running.
5. While every person is away, the game waits.
"""

from collections import Counter
from collections.abc import Callable, Collection, Iterable
from typing import Literal, NamedTuple

GONE_SECONDS, SILENT_SECONDS = 5, 120

NoteKind = Literal["came", "timed-out", "handed-over", "back"]
# A seat's state is the kind of its latest note.
SeatState = Literal["invited"] | NoteKind
AWAY = ("timed-out", "handed-over")
# The states from which each note can lead.
_FOLLOWS: dict[NoteKind, tuple[SeatState, ...]] = {
    "came": ("invited",),
    "timed-out": ("came", "back"),
    "handed-over": ("invited", "came", "back"),
    "back": ("timed-out", "handed-over"),
}


class Note(NamedTuple):
    """What befell a seat while the game stood at `revision`."""

    revision: int
    seat: int
    kind: NoteKind


class Progress(NamedTuple):
    """All that the seats need to know of the game."""

    has_begun: bool
    turn: int
    waiting: Collection[int]
    left: Collection[int]


class Clock(NamedTuple):
    """One seat's time for all its decisions in one turn, as it stood at the moment `since`."""

    seat: int
    turn: int
    used: float
    since: float
    is_running: bool


class Seating:
    def __init__(
        self,
        people: Iterable[int],
        turn_seconds: int | None,
        progress: Progress,
        notes: Iterable[Note],
        clocks: Iterable[Clock],
        now: Callable[[], float],
    ) -> None:
        self._turn_seconds, self._now = turn_seconds, now
        self._states: dict[int, SeatState] = dict.fromkeys(people, "invited")
        self._states.update((note.seat, note.kind) for note in notes if note.seat in self._states)
        self._pages: Counter[int] = Counter()
        self._closed_at = dict.fromkeys(self._states, now())
        self.clocks = {(clock.seat, clock.turn): clock for clock in clocks}
        # The keys of the clocks that have changed and are yet to be stored.
        self.unstored: set[tuple[int, int]] = set()
        self._progress, self._moved_at = progress, now()
        self._start_and_stop_clocks()

    def follow(self, progress: Progress, undone_by: int | None = None) -> None:
        """The game has moved."""
        for seat in self._progress.waiting if self._turn_seconds else ():
            # An undo must also be charged for a move that was made before any clock ran.
            if seat in self._states and (seat, self._progress.turn) not in self.clocks:
                self._set(seat, self._progress.turn, 0, is_running=False)
        self._progress, self._moved_at = progress, self._now()
        # Whoever takes back the move that stopped their clock has been thinking all along.
        if undone_by is not None and (clock := self.clocks.get((undone_by, progress.turn))):
            self._set(undone_by, progress.turn, self._used_with_pause(clock), is_running=False)
        self._start_and_stop_clocks()

    def note(self, seat: int, kind: NoteKind) -> None:
        self._states[seat] = kind
        self._start_and_stop_clocks()

    def open_page(self, seat: int) -> None:
        self._pages[seat] += 1

    def close_page(self, seat: int) -> None:
        self._pages[seat] -= 1
        self._closed_at[seat] = self._now()

    def can_note(self, seat: int, kind: NoteKind) -> bool:
        if self._states.get(seat) not in _FOLLOWS[kind]:
            return False
        if kind == "timed-out":
            return self.seconds_left(seat) == 0
        return kind != "handed-over" or self.seconds_to_hand_over(seat) == 0

    def greeting(self, seat: int) -> NoteKind:
        """The note to try for a page that opens. It may only be dialling again, so a time-out
        stands, and so does the hand-over of a seat whose other page is open."""
        return "back" if self._states[seat] == "handed-over" and not self.is_here(seat) else "came"

    def is_here(self, seat: int) -> bool:
        return self._pages[seat] > 0

    def is_away(self, seat: int) -> bool:
        return self._states.get(seat) in AWAY

    def is_out_of_time(self, seat: int) -> bool:
        clock = self.clocks.get((seat, self._progress.turn))
        return bool(clock and seat in self._progress.waiting and self._left(self._used(clock)) == 0)

    def has_time_to_undo(self, seat: int, turn: int) -> bool:
        """Whether the seat would have any time in the `turn` that an undo returns to."""
        clock = self.clocks.get((seat, turn))
        return clock is None or self._left(self._used_with_pause(clock)) > 0

    def is_bots_move(self, seat: int) -> bool:
        is_bots = seat not in self._states or self.is_away(seat) or self.is_out_of_time(seat)
        is_watched = not self._people() or not all(map(self.is_away, self._people()))
        return seat in self._progress.waiting and is_bots and is_watched

    def seconds_left(self, seat: int) -> float | None:
        """`None` while the seat's clock stands."""
        clock = self.clocks.get((seat, self._progress.turn))
        return self._left(self._used(clock)) if clock and clock.is_running else None

    def seconds_to_hand_over(self, seat: int) -> float | None:
        """`None` unless the others may have a bot play this seat, now or in a while."""
        is_persons = seat in self._states and not self.is_away(seat)
        if not is_persons or seat not in self._progress.waiting or self.is_out_of_time(seat):
            return None
        moments = []
        if not self.is_here(seat):
            moments.append(self._closed_at[seat] + GONE_SECONDS)
        if self.seconds_left(seat) is None:
            moments.append(self._moved_at + SILENT_SECONDS)
        return max(0, min(moments) - self._now()) if moments else None

    def _people(self) -> list[int]:
        return [seat for seat in self._states if seat not in self._progress.left]

    def _start_and_stop_clocks(self) -> None:
        if not self._turn_seconds:
            return
        has_begun, turn, waiting, _ = self._progress
        # Nobody loses time while the links are still being handed out.
        is_timed = has_begun or "invited" not in self._states.values()
        playing = (seat for seat in waiting if self._states.get(seat) in ("came", "back"))
        due = {(seat, turn) for seat in playing if is_timed}
        for key, clock in list(self.clocks.items()):
            if clock.is_running and key not in due:
                self._set(*key, self._used(clock), is_running=False)
        for key in due:
            if key not in self.clocks:
                self._set(*key, 0, is_running=True)
            elif not (clock := self.clocks[key]).is_running and self._left(clock.used) > 0:
                self._set(*key, clock.used, is_running=True)

    def _set(self, seat: int, turn: int, used: float, *, is_running: bool) -> None:
        self.clocks[seat, turn] = Clock(seat, turn, used, self._now(), is_running)
        self.unstored.add((seat, turn))

    def _used(self, clock: Clock) -> float:
        return self._used_with_pause(clock) if clock.is_running else clock.used

    def _used_with_pause(self, clock: Clock) -> float:
        return clock.used + self._now() - clock.since

    def _left(self, used: float) -> float:
        return max(0, (self._turn_seconds or 0) - used)
