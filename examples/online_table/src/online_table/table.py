"""One game in play: its match, who listens, and the bots and clocks that keep it moving."""

import asyncio
import logging
import time
from collections import defaultdict
from collections.abc import Callable, Coroutine, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

import dwarven_smithy as ds
from online_table.limits import (
    MAX_SPECTATORS,
    MAX_TABS,
    Allowance,
    RefusedError,
    message_allowance,
)
from online_table.store import Booking, Store
from online_table.workers import HELPER, Workers

_LONGEST_RETRY_SECONDS = 300
_log = logging.getLogger(__name__)


class Services(NamedTuple):
    """What all tables share."""

    store: Store
    workers: Workers
    bot_pause: float
    # Runs a coroutine to its end, whatever becomes of the one who asked for it.
    start: Callable[[Coroutine[Any, Any, None]], asyncio.Task[None]]


class _Clock(NamedTuple):
    turn: int
    deadline: float
    alarm: asyncio.TimerHandle


class Table:
    def __init__(self, booking: Booking, match: ds.Match, services: Services) -> None:
        self.booking = booking
        # Always as it is on the disk, so no client is shown a move that could be lost.
        self.match = match
        self.lock = asyncio.Lock()
        self.allowances: dict[int | None, Allowance] = defaultdict(message_allowance)
        self._services = services
        self._listeners: dict[int | None, set[asyncio.Event]] = defaultdict(set)
        self._clocks: dict[int, _Clock] = {}
        self._thinking: set[int] = set()
        self._minds: dict[int, bytes] = {}
        self._is_timed = False

    @contextmanager
    def listening(self, seat: int | None) -> Iterator[asyncio.Event]:
        """An event that is set whenever the table changes."""
        limit = MAX_SPECTATORS if seat is None else MAX_TABS
        if len(self._listeners[seat]) >= limit:
            message = f"this link is open in {limit} pages already"
            raise RefusedError("too-many-pages", message, limit=limit)
        changed = asyncio.Event()
        self._listeners[seat].add(changed)
        try:
            self.stir()
            yield changed
        finally:
            self._listeners[seat].remove(changed)
            self.stir()

    def company(self) -> list[dict[str, Any]]:
        """What everyone may know of each seat."""
        now = time.monotonic()
        return [
            {
                "bot": seat.bot,
                "is_here": bool(self._listeners[number]),
                "is_away": seat.is_away,
                "seconds_left": (clock := self._clocks.get(number)) and clock.deadline - now,
            }
            for number, seat in enumerate(self.booking.seats)
        ]

    async def move(self, seat: int, step: Callable[[ds.Match], ds.Match]) -> None:
        """A move by the seat's owner, who is thereby back."""
        await self.come_back(seat)
        await asyncio.shield(self._services.start(self._advance(step)))

    async def come_back(self, seat: int) -> None:
        if self.booking.seats[seat].is_away:
            await asyncio.shield(self._services.start(self._set_away(seat, False)))

    def stir(self) -> None:
        """After any change: wake the listeners, and start or stop the bots and the clocks."""
        for listeners in self._listeners.values():
            for changed in listeners:
                changed.set()
        seats, has_begun = self.booking.seats, self.match.revision > 0
        # Nobody loses time while the links are still being handed out.
        is_full = all(seat.bot or self._listeners[number] for number, seat in enumerate(seats))
        self._is_timed = self._is_timed or has_begun or is_full
        for seat in range(len(seats)):
            self._wind_clock(seat)
            is_idle = self._is_bots_move(seat) and seat not in self._thinking
            if is_idle and (has_begun or any(self._listeners.values())):
                self._thinking.add(seat)
                self._services.start(self._play_for(seat))

    async def _advance(self, step: Callable[[ds.Match], ds.Match]) -> None:
        async with self.lock:
            later = step(self.match)
            if later is self.match:
                return
            (row,) = later.rows(since=self.match.revision)
            await self._services.store.append(
                self.booking.id, later.revision, row, is_over=later.state.is_over
            )
            self.match = later
            self.stir()

    async def _set_away(self, seat: int, is_away: bool) -> None:
        async with self.lock:
            # The move that the alarm was for may have been on its way to the disk.
            clock = self._clocks.get(seat)
            if is_away and not (clock and clock.deadline < time.monotonic() + 0.1):
                return
            await self._services.store.set_away(self.booking.id, seat, is_away)
            self.booking.seats[seat].is_away = is_away
            self.stir()

    def _is_bots_move(self, number: int) -> bool:
        seat = self.booking.seats[number]
        return bool(seat.bot or seat.is_away) and number in self.match.state.waiting

    def _wind_clock(self, seat: int) -> None:
        """One clock runs through all the decisions that a person has in a row, within a turn."""
        if (seconds := self.booking.turn_seconds) is None:
            return
        turn = self.match.view(None).turn
        is_waiting = seat in self.match.state.waiting
        runs = self._is_timed and is_waiting and not self._is_bots_move(seat)
        if seat in self._clocks and not (runs and self._clocks[seat].turn == turn):
            self._clocks.pop(seat).alarm.cancel()
        if runs and seat not in self._clocks:
            alarm = asyncio.get_running_loop().call_later(seconds, self._time_out, seat)
            self._clocks[seat] = _Clock(turn, time.monotonic() + seconds, alarm)

    def _time_out(self, seat: int) -> None:
        self._services.start(self._persist(lambda: self._set_away(seat, True)))

    async def _play_for(self, seat: int) -> None:
        try:
            while self._is_bots_move(seat):
                await self._persist(lambda: self._bots_move(seat))
        finally:
            self._thinking.remove(seat)

    async def _bots_move(self, seat: int) -> None:
        if not self._is_bots_move(seat):
            return
        view, revision = self.match.view(seat), self.match.revision
        kind = self.booking.seats[seat].bot or HELPER
        (index, mind), _ = await asyncio.gather(
            self._services.workers.choose(kind, view, self._minds.pop(seat, None)),
            asyncio.sleep(self._services.bot_pause),
        )

        def step(match: ds.Match) -> ds.Match:
            if not self._is_bots_move(seat):
                return match
            return match.act(seat, view.actions[index], revision)

        try:
            await self._advance(step)
        except ds.StaleRevisionError:
            return
        self._minds[seat] = mind

    async def _persist(self, job: Callable[[], Coroutine[Any, Any, None]]) -> None:
        """No person will try again for a bot or a clock, so it does, ever more slowly."""
        delay = 1
        while True:
            try:
                return await job()
            except Exception:
                _log.exception("Table %s tries again in %d s", self.booking.id, delay)
            await asyncio.sleep(delay)
            delay = min(2 * delay, _LONGEST_RETRY_SECONDS)
