"""One seat's time for a turn."""

import asyncio
import time
from collections.abc import Callable


class Clock:
    """It runs through all the decisions that the seat has within one turn, and is never rewound."""

    def __init__(self, seconds: int, on_time_out: Callable[[], object]) -> None:
        self._seconds, self._on_time_out = seconds, on_time_out
        # The latest turn in which it has run, and how much of that turn's time is used.
        self._turn, self._used = -1, 0.0
        self._changed_at = time.monotonic()
        self._alarm: asyncio.TimerHandle | None = None
        # The same for the turn before, which an undo may return to.
        self._earlier = -1, 0.0

    @property
    def seconds_left(self) -> float | None:
        """`None` while it stands."""
        if self._alarm is None:
            return None
        return max(0, self._seconds - self._used - (time.monotonic() - self._changed_at))

    def is_out(self, turn: int) -> bool:
        return turn == self._turn and self._used >= self._seconds

    def run(self, turn: int) -> None:
        if self._alarm and turn == self._turn:
            return
        self.stop()
        if turn != self._turn:
            now = self._turn, self._used
            self._turn, self._used = self._earlier if turn == self._earlier[0] else (turn, 0)
            self._earlier = now
        self._changed_at = time.monotonic()
        loop = asyncio.get_running_loop()
        self._alarm = loop.call_later(self._seconds - self._used, self._ring)

    def stop(self) -> None:
        if self._alarm:
            self._alarm.cancel()
            self._used += time.monotonic() - self._changed_at
            self._alarm, self._changed_at = None, time.monotonic()

    def charge_for_the_pause(self) -> None:
        """Whoever takes back the move that stopped the clock has been thinking all along."""
        if self._alarm is None:
            self._used += time.monotonic() - self._changed_at
            self._changed_at = time.monotonic()

    def _ring(self) -> None:
        self.stop()
        self._used = self._seconds
        self._on_time_out()
