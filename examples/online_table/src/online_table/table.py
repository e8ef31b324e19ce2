"""One game in play: its match, who listens, and the bots and clocks that keep it moving."""

import asyncio
import logging
import time
from collections import defaultdict
from collections.abc import Callable, Coroutine, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any, NamedTuple

import dwarven_smithy as ds
from online_table.bot_player import BotPlayer
from online_table.clock import Clock
from online_table.limits import (
    GONE_SECONDS,
    MAX_SPECTATORS,
    MAX_TABS,
    SILENT_SECONDS,
    Allowance,
    RefusedError,
    message_allowance,
)
from online_table.store import Booking, Note, NoteKind, Store
from online_table.workers import HELPER, Workers

_LONGEST_RETRY_SECONDS = 300
_log = logging.getLogger(__name__)

Step = Callable[[ds.Match], ds.Match]


class Services(NamedTuple):
    """What all tables share."""

    store: Store
    workers: Workers
    bot_pause: float
    # Runs a coroutine to its end, whatever becomes of the one who asked for it.
    start: Callable[[Coroutine[Any, Any, None]], asyncio.Task[None]]


class Table:
    def __init__(self, booking: Booking, match: ds.Match, services: Services) -> None:
        self.booking, self._services = booking, services
        self._take(match)
        self.notes = services.store.notes(booking.id)
        self.lock = asyncio.Lock()
        self.allowances: dict[int | None, Allowance] = defaultdict(message_allowance)
        self._listeners: dict[int | None, set[asyncio.Event]] = defaultdict(set)
        self._has_come = {note.seat for note in self.notes if note.kind == "came"}
        self._seen_at = dict.fromkeys(range(len(booking.seats)), time.monotonic())
        self._clocks = {
            seat: Clock(booking.turn_seconds, partial(self._time_out, seat))
            for seat in self._seen_at
            if booking.turn_seconds
        }
        self._thinking: set[int] = set()
        self._is_timed = False

    def _take(self, match: ds.Match) -> None:
        # Always as it is on the disk, so no client is shown a move that could be lost.
        self.match = match
        self._public, self._moved_at = match.view(None), time.monotonic()
        self._waiting = match.state.waiting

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
            if seat is not None:
                self._seen_at[seat] = time.monotonic()
            self.stir()

    def is_here(self, seat: int) -> bool:
        return bool(self._listeners[seat])

    def company(self) -> list[dict[str, Any]]:
        """What everyone may know of each seat."""
        return [
            {
                "bot": seat.bot,
                "is_here": self.is_here(number),
                "is_away": seat.is_away,
                "is_out_of_time": self._is_out_of_time(number),
                "seconds_left": (clock := self._clocks.get(number)) and clock.seconds_left,
                "seconds_to_hand_over": self._seconds_to_hand_over(number),
            }
            for number, seat in enumerate(self.booking.seats)
        ]

    async def greet(self, seat: int) -> None:
        """A page has opened the link. It may only be dialling again, so a time-out stands."""
        kinds = [note.kind for note in self.notes if note.seat == seat and note.kind != "came"]
        # At a rematch, a seat can be away from the start.
        is_returning = not self.is_here(seat) and kinds[-1:] == ["handed-over"]
        is_returning |= seat not in self._has_come
        with suppress(RefusedError):
            if seat not in self._has_come:
                self._has_come.add(seat)
                await self._note(seat, "came")
            if is_returning:
                await self.come_back(seat)

    async def move(self, seat: int, step: Step, *, is_undo: bool = False) -> None:
        """A move by the seat's owner, who is thereby back."""

        def timely(match: ds.Match) -> ds.Match:
            if self._is_out_of_time(seat):
                raise RefusedError("out-of-time", "your time for this turn has run out")
            later = step(match)
            if is_undo and seat in self._clocks:
                self._clocks[seat].charge_for_the_pause()
            return later

        await self.come_back(seat)
        await asyncio.shield(self._services.start(self._advance(timely)))

    async def leave(self, seat: int) -> None:
        await asyncio.shield(self._services.start(self._advance(lambda match: match.leave(seat))))

    async def come_back(self, seat: int) -> None:
        if self.booking.seats[seat].is_away:
            await self._note(seat, "back")

    async def hand_over(self, seat: int, asker: int) -> None:
        is_fit = seat < len(self.booking.seats) and asker not in (seat, *self._public.left)
        if not is_fit or self._seconds_to_hand_over(seat) != 0:
            raise RefusedError("not-absent", "that seat cannot be handed to a bot now")
        await self._note(seat, "handed-over")

    def stir(self) -> None:
        """After any change: wake the listeners, and start or stop the bots and the clocks."""
        for listeners in self._listeners.values():
            for changed in listeners:
                changed.set()
        seats, has_begun = self.booking.seats, self.match.revision > 0
        # Nobody loses time while the links are still being handed out.
        is_full = all(s.bot or s.is_away or self.is_here(n) for n, s in enumerate(seats))
        self._is_timed = self._is_timed or has_begun or is_full
        for seat, clock in self._clocks.items():
            is_due = seat in self._waiting and seat in self._has_come and not seats[seat].is_away
            if self._is_timed and is_due and not clock.is_out(self._public.turn):
                clock.run(self._public.turn)
            else:
                clock.stop()
        for seat in self._waiting if has_begun or any(self._listeners.values()) else ():
            if seat not in self._thinking and self._is_bots_move(seat):
                self._thinking.add(seat)
                self._services.start(self._play_for(seat))

    async def _advance(self, step: Step) -> None:
        async with self.lock:
            later, revision = step(self.match), self.match.revision
            if later is self.match:
                return
            await self._services.store.append(
                self.booking.id, revision + 1, *later.rows(revision), is_over=later.state.is_over
            )
            self._take(later)
            self.stir()

    async def _note(self, seat: int, kind: NoteKind) -> None:
        async def write() -> None:
            async with self.lock:
                own, note = self.booking.seats[seat], Note(self.match.revision, seat, kind)
                # The move that the alarm was for may have been on its way to the disk.
                if kind == "timed-out" and not self._is_out_of_time(seat):
                    return
                is_away = own.is_away if kind == "came" else kind != "back"
                await self._services.store.note(self.booking.id, note, is_away=is_away)
                own.is_away = is_away
                self.notes.append(note)
                self.stir()

        await asyncio.shield(self._services.start(write()))

    def _time_out(self, seat: int) -> None:
        self._services.start(self._persist(partial(self._note, seat, "timed-out")))

    def _is_out_of_time(self, seat: int) -> bool:
        clock = self._clocks.get(seat)
        return bool(clock and seat in self._waiting and clock.is_out(self._public.turn))

    def _seconds_to_hand_over(self, number: int) -> float | None:
        """`None` unless the others may have a bot play this seat, now or in a while."""
        seat, now = self.booking.seats[number], time.monotonic()
        is_on_the_clock = self._clocks and number in self._has_come
        if seat.bot or seat.is_away or is_on_the_clock or number not in self._waiting:
            return None
        if self.is_here(number):
            return max(0, self._moved_at + SILENT_SECONDS - now)
        return max(0, self._seen_at[number] + GONE_SECONDS - now)

    def _is_bots_move(self, number: int) -> bool:
        seats = self.booking.seats
        is_bots = seats[number].bot or seats[number].is_away or self._is_out_of_time(number)
        if not (is_bots and number in self._waiting):
            return False
        # Bots do not play a game out behind the backs of all who sit at it.
        people = [s for n, s in enumerate(seats) if not s.bot and n not in self._public.left]
        return not (people and all(person.is_away for person in people))

    async def _play_for(self, seat: int) -> None:
        kind, booking = self.booking.seats[seat].bot or HELPER, self.booking
        player = BotPlayer(kind, self._services.workers, booking.id)
        try:
            while self._is_bots_move(seat):
                await self._persist(partial(self._bots_move, seat, player))
        finally:
            self._thinking.remove(seat)

    async def _bots_move(self, seat: int, player: BotPlayer) -> None:
        if not self._is_bots_move(seat):
            return
        view, revision = self.match.view(seat), self.match.revision
        pause = asyncio.sleep(self._services.bot_pause)
        (*choices, last), _ = await asyncio.gather(player.choices(view), pause)

        def step(match: ds.Match) -> ds.Match:
            if not self._is_bots_move(seat):
                return match
            for action in choices:
                with suppress(ds.PluginError):
                    return match.act(seat, action, revision)
            return match.act(seat, last, revision)

        with suppress(ds.StaleRevisionError):
            await self._advance(step)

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
