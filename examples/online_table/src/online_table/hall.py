"""All the tables: opening new ones, and finding one by its link."""

import asyncio
import logging
import re
import secrets
import time
import unicodedata
from collections import deque
from collections.abc import AsyncIterator, Coroutine, Sequence
from contextlib import asynccontextmanager, suppress
from typing import Any
from weakref import WeakValueDictionary

import dwarven_smithy as ds
from online_table.limits import RefusedError, no_such_table
from online_table.messages import NewTable
from online_table.seating import Note
from online_table.store import BEAT_SECONDS, Booking, Seat, Store
from online_table.table import Services, Table
from online_table.workers import STAND_IN, Workers

# A link's key has 128 bits, too many to guess.
_KEY_BYTES = 16
# So many of the tables that were opened last stay in memory, even if nobody is at them.
_WARM_TABLES = 250
# A round of the event loop that is this short had no move in it.
_LULL_SECONDS = 0.0003
_MOST_ROUNDS_GIVEN = 8
# Unicode counts these among letters, signs or marks, but they are drawn as nothing.
_BLANK_LETTERS = re.compile(
    "HANGUL.* FILLER|PATTERN BLANK|VARIATION SELECTOR|GRAPHEME JOINER|NULL NOTEHEAD|VOWEL INHERENT"
)
_log = logging.getLogger(__name__)


def link(booking: Booking, seat: int | None) -> str | None:
    """The secret path of a seat, or for `None` that of the spectators. A bot's seat has none."""
    key = booking.spectators_key if seat is None else booking.seats[seat].key
    return key and f"/table/{booking.id}/{key}"


def finished(table: Table) -> ds.Match:
    if not table.match.state.is_over:
        raise RefusedError("not-over", "the game is not over yet", status=409)
    return table.match


def _new_key() -> str:
    return secrets.token_urlsafe(_KEY_BYTES)


def _new_booking(seats: list[Seat], turn_seconds: int | None) -> Booking:
    return Booking(secrets.token_hex(6), _new_key(), seats, turn_seconds)


def _check_names(names: Sequence[str]) -> None:
    """Names that look alike, or like nothing, could send a secret link to the wrong person."""
    seen = set()
    for number, name in enumerate(names, 1):
        letters = unicodedata.normalize("NFKC", name).casefold()
        look = "".join(filter(_is_visible, letters))
        if all(unicodedata.category(letter)[0] == "M" for letter in look):
            message = f"the name of seat {number} has nothing that can be seen"
            raise RefusedError("blank-name", message, number=number)
        if look in seen:
            raise RefusedError("same-name", f"two seats are called {name!r}", name=name)
        seen.add(look)


def _is_visible(letter: str) -> bool:
    is_space_or_control = unicodedata.category(letter)[0] in "ZC"
    return not (is_space_or_control or _BLANK_LETTERS.search(unicodedata.name(letter, "")))


class Hall:
    def __init__(self, store: Store, *, max_tables: int, bot_pause: float) -> None:
        self.store, self.workers = store, Workers()
        self._onlookers = asyncio.Lock()
        self._max_tables = max_tables
        self._services = Services(store, self.workers, bot_pause, self._start)
        # A table stays in memory while a page, a bot or a clock holds it, or it is among the last.
        self._tables: WeakValueDictionary[str, Table] = WeakValueDictionary()
        self._warm: deque[Table] = deque(maxlen=_WARM_TABLES)
        self._loading: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()
        self._opening = asyncio.Lock()
        self._tasks: set[asyncio.Task[None]] = set()

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        self._start(self._resume())
        self._start(self._keep_time())
        try:
            yield
        finally:
            for task in self._tasks:
                task.cancel()
            await asyncio.gather(*self._tasks, return_exceptions=True)
            self.workers.close()

    async def open(self, order: NewTable, rules: ds.Rules) -> Booking:
        names = [guest.name for guest in order.seats]
        _check_names(names)
        seats = [Seat(None if guest.bot else _new_key(), guest.bot) for guest in order.seats]
        return await self._book(
            _new_booking(seats, order.turn_seconds), ds.Match(names, rules=rules)
        )

    async def rematch(self, table: Table, asker: int) -> None:
        """The same rules and seats, and the next seat begins. A table has one rematch."""
        async with table.lock:
            booking, view = table.booking, finished(table).view(None)
            if booking.rematch is not None:
                return
            # Whoever is not at the table, as when they read their review, gets a stand-in.
            absences = [
                Note(0, number, "handed-over")
                for number, seat in enumerate(booking.seats)
                if not (seat.bot or number == asker or table.seating.is_here(number))
            ]
            names = [player.name for player in view.players]
            first = (view.first_player + 1) % len(names)
            try:
                match = ds.Match(names, rules=view.rules, first_player=first)
            except ds.SmithyError as error:
                # A stored game keeps an ability that an earlier release took, but no new one does.
                _log.error("Table %s can have no rematch: %s", booking.id, error)
                message = "this game's cards cannot start a new one; the server's log says why"
                raise RefusedError("no-rematch", message, status=409) from None
            again = _new_booking(booking.seats, booking.turn_seconds)
            await self._book(again, match, rematch_of=booking.id, notes=absences)
            booking.rematch = again.id
            table.after_change()

    async def branch(self, table: Table, seat: int, revision: int) -> Booking:
        """A new table at which `seat` plays on from `revision`, and bots play all the others."""
        # Past the end there is as little to play as at the end.
        revision = min(revision, finished(table).revision)
        match = await asyncio.to_thread(table.match.branch, revision)
        if match.state.is_over or seat in match.view(None).left:
            raise RefusedError("nothing-to-play", "there is nothing to play from that point")
        seats = [Seat(None, other.bot or STAND_IN) for other in table.booking.seats]
        seats[seat] = Seat(_new_key(), None)
        booking = _new_booking(seats, None)
        booking.origin = table.booking.id, revision
        return await self._book(booking, match)

    def rematch_link(self, booking: Booking, seat: int | None) -> str | None:
        """A rematch that an older release stored may lack a seat, whose owner then watches."""
        if not (booking.rematch and (again := self.store.booking(booking.rematch))):
            return None
        if seat is not None and len(again.seats) < len(booking.seats):
            keys, key = [each.key for each in again.seats], booking.seats[seat].key
            seat = keys.index(key) if key in keys else None
        return link(again, seat) or link(again, None)

    async def admit(self, id: str, key: str) -> tuple[Table, int | None]:
        """The table and the seat of a link. The seat of a spectator is `None`."""
        if booking := self.store.booking(id):
            for seat in (None, *range(len(booking.seats))):
                expected = link(booking, seat) or ""
                if secrets.compare_digest(expected.encode(), f"/table/{id}/{key}".encode()):
                    return await self._table(booking), seat
        raise no_such_table()

    async def give_way(self) -> None:
        """Those who only hear of a move wait for a lull, one at a time, so that movers go first."""
        async with self._onlookers:
            for _ in range(_MOST_ROUNDS_GIVEN):
                began = time.perf_counter()
                await asyncio.sleep(0)
                if time.perf_counter() - began < _LULL_SECONDS:
                    return

    async def table(self, id: str) -> Table:
        """A table whose id the server knows from elsewhere than a link."""
        if booking := self.store.booking(id):
            return await self._table(booking)
        raise no_such_table()

    async def _book(
        self,
        booking: Booking,
        match: ds.Match,
        *,
        rematch_of: str | None = None,
        notes: Sequence[Note] = (),
    ) -> Booking:
        rows = await asyncio.to_thread(match.rows)
        async with self._opening:
            if len(self.store.in_play()) >= self._max_tables:
                message = f"the server is full: it has {self._max_tables} games in play"
                raise RefusedError("too-many-tables", message, status=503, limit=self._max_tables)
            await self.store.add(booking, *rows, rematch_of=rematch_of, notes=notes)
            self._keep(booking, match)
        return booking

    async def _table(self, booking: Booking) -> Table:
        async with self._loading.setdefault(booking.id, asyncio.Lock()):
            if table := self._tables.get(booking.id):
                return table
            try:
                match = await asyncio.to_thread(ds.Match.from_rows, self.store.rows(booking.id))
            except ds.SmithyError as error:
                # The cause may quote the cards, so it is for the server's owner alone.
                _log.error("Table %s cannot be opened: %s", booking.id, error)
                message = "this game cannot be opened; the server's log says why"
                raise RefusedError("cannot-open", message, status=500) from None
            return self._keep(booking, match)

    def _keep(self, booking: Booking, match: ds.Match) -> Table:
        table = self._tables[booking.id] = Table(booking, match, self._services)
        self._warm.append(table)
        table.after_change()
        return table

    async def _resume(self) -> None:
        """Bots and clocks go on after a restart, even if nobody is looking."""
        for id in self.store.in_play():
            booking = self.store.booking(id)
            if booking and (booking.turn_seconds or any(seat.bot for seat in booking.seats)):
                with suppress(RefusedError):
                    await self._table(booking)

    async def _keep_time(self) -> None:
        """Store the uptime while any clock runs, so that a restart gives no time back."""
        while True:
            if any(table.alarm for table in self._tables.values()):
                with suppress(RefusedError):
                    await self.store.beat()
            await asyncio.sleep(BEAT_SECONDS)

    def _start(self, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        return task
