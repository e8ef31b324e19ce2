"""One game in play: its match, who listens, and the bots and clocks that keep it moving."""

import asyncio
import logging
from collections import defaultdict
from collections.abc import Callable, Coroutine, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any, NamedTuple

import dwarven_smithy as ds
from online_table.bot_player import BotPlayer
from online_table.hints import Hint
from online_table.limits import (
    MAX_SPECTATORS,
    MAX_TABS,
    Allowance,
    RefusedError,
    message_allowance,
)
from online_table.seating import Note, NoteKind, Progress, Seating
from online_table.store import Booking, Store
from online_table.workers import STAND_IN, Workers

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
    """A game in play. It stores each change, and only then tells its `Seating` and its pages."""

    def __init__(self, booking: Booking, match: ds.Match, services: Services) -> None:
        self.booking, self._services = booking, services
        store, id = services.store, booking.id
        # Always as it is on the disk, so no client is shown a move that could be lost.
        self.match = match
        self.notes = store.notes(id)
        # The revisions that came in one request with the revision before them.
        self.continued = store.continued(id)
        # The revisions that a bot made for a person, each with that seat.
        self.stand_in_moves = store.stand_in_moves(id)
        self.progress = _progress(match)
        people = (number for number, seat in enumerate(booking.seats) if not seat.bot)
        self.seating = Seating(
            people, booking.turn_seconds, self.progress, self.notes, store.clocks(id), store.uptime
        )
        # By seat. They are kept here, so that they outlast a connection.
        self.hints: dict[int, Hint] = {}
        self.lock = asyncio.Lock()
        self.allowances: dict[int | None, Allowance] = defaultdict(message_allowance)
        # It is set while a clock runs.
        self.alarm: asyncio.TimerHandle | None = None
        self._listeners: dict[int | None, set[asyncio.Event]] = defaultdict(set)
        self._thinking: set[int] = set()

    @contextmanager
    def listening(self, seat: int | None) -> Iterator[asyncio.Event]:
        """An event that is set whenever the table changes."""
        limit = MAX_SPECTATORS if seat is None else MAX_TABS
        if len(self._listeners[seat]) >= limit:
            message = f"this link is open in {limit} pages already"
            raise RefusedError("too-many-pages", message, limit=limit)
        changed = asyncio.Event()
        self._listeners[seat].add(changed)
        if seat is not None:
            self.seating.open_page(seat)
        try:
            self.after_change()
            yield changed
        finally:
            self._listeners[seat].remove(changed)
            if seat is not None:
                self.seating.close_page(seat)
            self.after_change()

    def seats_news(self) -> list[dict[str, Any]]:
        """What everyone may know of each seat."""
        seating = self.seating
        return [
            {
                "bot": seat.bot,
                "is_here": seating.is_here(number),
                "is_away": seating.is_away(number),
                "is_out_of_time": seating.is_out_of_time(number),
                "seconds_left": seating.seconds_left(number),
                "seconds_to_hand_over": seating.seconds_to_hand_over(number),
            }
            for number, seat in enumerate(self.booking.seats)
        ]

    async def greet(self, seat: int) -> None:
        """A page has opened the link. It can look on even if nothing can be stored."""
        with suppress(RefusedError):
            await self._note(seat, self.seating.greeting(seat))

    async def move(self, seat: int, step: Step, *, is_undo: bool = False) -> None:
        """A move by the seat's owner, who is thereby back."""

        def timely(match: ds.Match) -> ds.Match:
            if not self.seating.is_out_of_time(seat):
                later = step(match)
                if not is_undo or self.seating.has_time_to_undo(seat, later.view(None).turn):
                    return later
            raise RefusedError("out-of-time", "your time for this turn has run out")

        await self.come_back(seat)
        advance = self._advance(timely, undone_by=seat if is_undo else None)
        await asyncio.shield(self._services.start(advance))

    async def leave(self, seat: int) -> None:
        await asyncio.shield(self._services.start(self._advance(lambda match: match.leave(seat))))

    async def come_back(self, seat: int) -> None:
        await self._note(seat, "back" if self.seating.is_away(seat) else "came")

    async def hand_over(self, seat: int, asker: int) -> None:
        await self.come_back(asker)
        if asker in (seat, *self.progress.left) or not await self._note(seat, "handed-over"):
            raise RefusedError("not-absent", "that seat cannot be handed to a bot now")

    def after_change(self) -> None:
        """Wake the listeners, keep the clocks, and start the bots."""
        for listeners in self._listeners.values():
            for changed in listeners:
                changed.set()
        if self.booking.turn_seconds:
            self._keep_clocks()
        if self.progress.has_begun or any(self._listeners.values()):
            for seat in self.progress.waiting:
                if seat not in self._thinking and self.seating.is_bots_move(seat):
                    self._thinking.add(seat)
                    self._services.start(self._play_for(seat))

    async def _advance(
        self, step: Step, *, undone_by: int | None = None, stand_in_for: int | None = None
    ) -> None:
        async with self.lock:
            later, first = step(self.match), self.match.revision + 1
            if later is self.match:
                return
            rows, is_over = later.rows(first - 1), later.state.is_over
            await self._services.store.append(
                self.booking.id, first, *rows, is_over=is_over, stand_in_for=stand_in_for
            )
            self.continued.update(range(first + 1, later.revision + 1))
            if stand_in_for is not None:
                self.stand_in_moves[first] = stand_in_for
            self.match, self.progress = later, _progress(later)
            self.seating.follow(self.progress, undone_by)
            self.after_change()

    async def _note(self, seat: int, kind: NoteKind) -> bool:
        """Store that `kind` befell the seat, if its state allows that, and say whether it did."""
        is_noted = False

        async def write() -> None:
            nonlocal is_noted
            async with self.lock:
                # A move or another note may have been on its way to the disk.
                if self.seating.can_note(seat, kind):
                    note = Note(self.match.revision, seat, kind)
                    await self._services.store.note(self.booking.id, note)
                    self.notes.append(note)
                    self.seating.note(seat, kind)
                    is_noted = True
                self.after_change()

        if self.seating.can_note(seat, kind):
            await asyncio.shield(self._services.start(write()))
        return is_noted

    def _keep_clocks(self) -> None:
        """Store the clocks that have changed, and set the alarm for the first to run out."""
        if changed := self.seating.unstored:
            self.seating.unstored = set()
            self._services.start(self._keep_trying(partial(self._store_clocks, changed)))
        if self.alarm:
            self.alarm.cancel()
        times = (self.seating.seconds_left(seat) for seat in self.progress.waiting)
        soonest = min((seconds for seconds in times if seconds is not None), default=None)
        loop = asyncio.get_running_loop()
        self.alarm = None if soonest is None else loop.call_later(soonest, self._ring)

    async def _store_clocks(self, keys: set[tuple[int, int]]) -> None:
        # They are read at each try, so that a late write never undoes a newer one.
        clocks = [self.seating.clocks[key] for key in keys]
        await self._services.store.set_clocks(self.booking.id, clocks)

    def _ring(self) -> None:
        late = [seat for seat in self.progress.waiting if self.seating.can_note(seat, "timed-out")]
        for seat in late:
            self._services.start(self._keep_trying(partial(self._note, seat, "timed-out")))
        if not late:  # An alarm can be a moment early.
            self._keep_clocks()

    async def _play_for(self, seat: int) -> None:
        kind, booking = self.booking.seats[seat].bot or STAND_IN, self.booking
        player = BotPlayer(kind, self._services.workers, booking.id)
        try:
            while self.seating.is_bots_move(seat):
                await self._keep_trying(partial(self._bots_move, seat, player))
        finally:
            self._thinking.remove(seat)

    async def _bots_move(self, seat: int, player: BotPlayer) -> None:
        if not self.seating.is_bots_move(seat):
            return
        view, revision = self.match.view(seat), self.match.revision
        pause = asyncio.sleep(self._services.bot_pause)
        (*choices, last), _ = await asyncio.gather(player.choices(view), pause)

        def step(match: ds.Match) -> ds.Match:
            if not self.seating.is_bots_move(seat):
                return match
            for action in choices:
                with suppress(ds.PluginError):
                    return match.act(seat, action, revision)
            return match.act(seat, last, revision)

        with suppress(ds.StaleRevisionError):
            is_persons = not self.booking.seats[seat].bot
            await self._advance(step, stand_in_for=seat if is_persons else None)

    async def _keep_trying(self, job: Callable[[], Coroutine[Any, Any, object]]) -> None:
        """Repeat a bot's or a clock's job until it succeeds, as no person will ask again."""
        delay = 1
        while True:
            try:
                await job()
                return
            except Exception:
                _log.exception("Table %s tries again in %d s", self.booking.id, delay)
            await asyncio.sleep(delay)
            delay = min(2 * delay, _LONGEST_RETRY_SECONDS)


def _progress(match: ds.Match) -> Progress:
    view = match.view(None)
    return Progress(match.revision > 0, view.turn, match.state.waiting, view.left)
