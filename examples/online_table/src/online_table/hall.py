"""All the tables: opening new ones, and finding one by its link."""

import asyncio
import logging
import secrets
import time
import unicodedata
from collections import deque
from collections.abc import AsyncIterator, Coroutine, Sequence
from contextlib import asynccontextmanager, suppress
from typing import Any
from weakref import WeakValueDictionary

import dwarven_smithy as ds
from online_table.limits import RefusedError
from online_table.messages import Order
from online_table.store import Booking, Seat, Store
from online_table.table import Services, Table
from online_table.workers import HELPER, Workers

# 128 bits.
_KEY_BYTES = 16
_WARM_TABLES = 250
# A round of the event loop that is this short had no move in it.
_LULL_SECONDS = 0.0003
_MOST_ROUNDS_GIVEN = 8
_log = logging.getLogger(__name__)


def link(booking: Booking, seat: int | None) -> str | None:
    """The path that admits to a seat, or to the spectators' bench. A bot's seat has none."""
    key = booking.spectators_key if seat is None else booking.seats[seat].key
    return key and f"/table/{booking.id}/{key}"


def finished(table: Table) -> ds.Match:
    if not table.match.state.is_over:
        raise RefusedError("not-over", "the game is not over yet", status=409)
    return table.match


def _new_key() -> str:
    return secrets.token_urlsafe(_KEY_BYTES)


def _check_distinct(names: Sequence[str]) -> None:
    """Names that look alike could send a secret link to the wrong person."""
    seen = set()
    for name in names:
        letters = unicodedata.normalize("NFKC", name).casefold()
        look = "".join(c for c in letters if unicodedata.category(c)[0] not in "CZ")
        if look in seen:
            raise RefusedError("same-name", f"two seats are called {name!r}", name=name)
        seen.add(look)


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
        try:
            yield
        finally:
            for task in self._tasks:
                task.cancel()
            await asyncio.gather(*self._tasks, return_exceptions=True)
            self.workers.close()

    async def open(self, order: Order, rules: ds.Rules) -> Booking:
        names = [guest.name for guest in order.seats]
        _check_distinct(names)
        seats = [Seat(None if guest.bot else _new_key(), guest.bot) for guest in order.seats]
        return await self._book(ds.Match(names, rules=rules), seats, order.turn_seconds)

    async def rematch(self, table: Table, asker: int) -> None:
        """The same rules for those who are there, and the next seat begins. A table has one."""
        async with table.lock:
            booking, view = table.booking, finished(table).view(None)
            if booking.rematch is not None:
                return
            seats = dict(enumerate(Seat(seat.key, seat.bot) for seat in booking.seats))
            for number, seat in list(seats.items()):
                has_gone = not table.is_here(number) or number in view.left
                if seat.bot or number == asker or not has_gone:
                    continue
                if len(seats) - 1 in view.rules.player_counts:
                    del seats[number]
                elif not table.is_here(number):
                    seats[number] = Seat(None, HELPER)
                else:  # One who gave up a game of two, and is still looking on.
                    seat.is_away = True
            first = sum(number <= view.first_player for number in seats) % len(seats)
            names = [view.players[number].name for number in seats]
            match = ds.Match(names, rules=view.rules, first_player=first)
            again = await self._book(match, [*seats.values()], booking.turn_seconds, booking)
            booking.rematch = again.id
            table.stir()

    async def branch(self, table: Table, seat: int, revision: int) -> Booking:
        """A new table at which `seat` plays on from `revision`, and bots play all the others."""
        match = await asyncio.to_thread(finished(table).branch, revision)
        if match.state.is_over or seat in match.view(None).left:
            raise RefusedError("nothing-to-play", "there is nothing to play from that point")
        seats = [Seat(None, other.bot or HELPER) for other in table.booking.seats]
        seats[seat] = Seat(_new_key(), None)
        return await self._book(match, seats, None)

    def rematch_link(self, booking: Booking, seat: int | None) -> str | None:
        """One who has no seat at the rematch may watch it."""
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
        raise RefusedError("no-such-table", "this link leads to no table", status=404)

    async def give_way(self) -> None:
        """Those who only hear of a move wait for a lull, one at a time, so that movers go first."""
        async with self._onlookers:
            for _ in range(_MOST_ROUNDS_GIVEN):
                began = time.perf_counter()
                await asyncio.sleep(0)
                if time.perf_counter() - began < _LULL_SECONDS:
                    return

    async def _book(
        self,
        match: ds.Match,
        seats: list[Seat],
        turn_seconds: int | None,
        rematch_of: Booking | None = None,
    ) -> Booking:
        booking = Booking(secrets.token_hex(6), _new_key(), seats, turn_seconds)
        rows = await asyncio.to_thread(match.rows)
        async with self._opening:
            if len(self.store.in_play()) >= self._max_tables:
                message = f"the server is full: it has {self._max_tables} games in play"
                raise RefusedError("too-many-tables", message, status=503, limit=self._max_tables)
            await self.store.add(booking, *rows, rematch_of=rematch_of.id if rematch_of else None)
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
        table.stir()
        return table

    async def _resume(self) -> None:
        """Bots and clocks go on after a restart, even if nobody is looking."""
        for id in self.store.in_play():
            booking = self.store.booking(id)
            if booking and (booking.turn_seconds or any(seat.bot for seat in booking.seats)):
                with suppress(RefusedError):
                    await self._table(booking)

    def _start(self, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        return task
