"""The SQLite file. A write returns only once it is on the disk."""

import asyncio
import logging
import sqlite3
import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from filelock import BaseFileLock, FileLock, Timeout

from online_table.limits import IDLE_SECONDS, RefusedError
from online_table.messages import BotKind
from online_table.schema import check_format, upgrade
from online_table.seating import Clock, Note

# While a clock runs, the uptime is stored this often.
BEAT_SECONDS = 1
# The file holds every link and every hand.
_OWNER_ONLY = 0o600
_ADD_ROW = "INSERT INTO revisions VALUES (?, ?, ?, ?, ?)"
_ADD_NOTE = "INSERT INTO notes VALUES (?, ?, ?, ?)"

Statement = tuple[str, Sequence[Any]]
_log = logging.getLogger(__name__)


@dataclass
class Seat:
    """A person's seat has a `key`, and a bot's has a `bot`."""

    key: str | None
    bot: BotKind | None


@dataclass
class Booking:
    """All of a table but its match."""

    id: str
    spectators_key: str
    seats: list[Seat]
    turn_seconds: int | None
    rematch: str | None = None
    # The finished table, and its revision, that this one plays on from.
    origin: tuple[str, int] | None = None


class Store:
    def __init__(self, path: Path) -> None:
        if str(path) == ":memory:":
            raise sqlite3.DatabaseError("games must outlast the server; name a file")
        path = path.resolve()
        if not path.exists():
            path.touch(_OWNER_ONLY)
        # Statements run on the event loop, so they must not wait long for another program's lock.
        self._writer = sqlite3.connect(
            path, timeout=0.05, isolation_level=None, check_same_thread=False
        )
        check_format(self._writer)
        self._lock = _locked(path)
        # SQLite gives its new files the mode of the first.
        for file in filter(Path.exists, (Path(f"{path}{end}") for end in ("", "-wal", "-shm"))):
            file.chmod(_OWNER_ONLY)
        _prepare(self._writer)
        self._reader = sqlite3.connect(path, isolation_level=None)
        # The writer reads this, as SQLite refuses the checkpoint in `close` to a connection that
        # has not read the tables since it changed them.
        (seconds,) = self._writer.execute("SELECT seconds FROM uptime").fetchone()
        self._uptime_offset: float = seconds - time.monotonic()
        self._queue: list[tuple[list[Statement], asyncio.Future[None]]] = []
        self._flusher: asyncio.Task[None] | None = None

    def close(self) -> None:
        """After this the one file holds every game, even if another program has it open."""
        self._reader.close()
        self._writer.execute("PRAGMA busy_timeout = 5000")
        self._writer.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        self._writer.close()
        self._lock.release()

    def uptime(self) -> float:
        """The seconds for which servers have run on this file. Clocks go by it, so they stand
        while no server runs, and go on from there."""
        return time.monotonic() + self._uptime_offset

    def booking(self, id: str) -> Booking | None:
        columns = "spectators_key, turn_seconds, rematch, origin, origin_revision"
        found = self._reader.execute(f"SELECT {columns} FROM tables WHERE id = ?", [id]).fetchone()
        if found is None:
            return None
        spectators_key, turn_seconds, rematch, origin, revision = found
        query = "SELECT key, bot FROM seats WHERE table_id = ? ORDER BY seat"
        seats = [Seat(*seat) for seat in self._reader.execute(query, [id])]
        branched_at = (origin, revision) if origin else None
        return Booking(id, spectators_key, seats, turn_seconds, rematch, branched_at)

    def rows(self, id: str) -> list[str]:
        query = "SELECT row FROM revisions WHERE table_id = ? ORDER BY revision"
        return [row for (row,) in self._reader.execute(query, [id])]

    def notes(self, id: str) -> list[Note]:
        query = "SELECT revision, seat, kind FROM notes WHERE table_id = ? ORDER BY revision, rowid"
        return [Note(*note) for note in self._reader.execute(query, [id])]

    def clocks(self, id: str) -> list[Clock]:
        query = "SELECT seat, turn, used, since, is_running FROM clocks WHERE table_id = ?"
        return [Clock(*clock) for clock in self._reader.execute(query, [id])]

    def continued(self, id: str) -> set[int]:
        query = "SELECT revision FROM revisions WHERE table_id = ? AND is_continued"
        return {revision for (revision,) in self._reader.execute(query, [id])}

    def stand_in_moves(self, id: str) -> dict[int, int]:
        query = "SELECT revision, stand_in_for FROM revisions WHERE table_id = ?"
        return dict(self._reader.execute(f"{query} AND stand_in_for NOT NULL", [id]))

    def in_play(self) -> list[str]:
        """The unfinished tables that are not long idle, the liveliest first."""
        query = "SELECT id FROM tables WHERE NOT is_over AND moved_at > ? ORDER BY moved_at DESC"
        return [id for (id,) in self._reader.execute(query, [time.time() - IDLE_SECONDS])]

    async def add(
        self, booking: Booking, *rows: str, rematch_of: str | None, notes: Sequence[Note] = ()
    ) -> None:
        id, origin = booking.id, booking.origin or (None, None)
        table = [id, booking.spectators_key, booking.turn_seconds, int(time.time()), *origin]
        seats = ([id, n, seat.key, seat.bot] for n, seat in enumerate(booking.seats))
        await self._write(
            ("INSERT INTO tables VALUES (?, ?, ?, NULL, 0, ?, ?, ?)", table),
            *(("INSERT INTO seats VALUES (?, ?, ?, ?)", seat) for seat in seats),
            *((_ADD_ROW, [id, n, row, False, None]) for n, row in enumerate(rows)),
            *((_ADD_NOTE, [id, *note]) for note in notes),
            ("UPDATE tables SET rematch = ? WHERE id = ?", [id, rematch_of]),
        )

    async def append(
        self, id: str, revision: int, *rows: str, is_over: bool, stand_in_for: int | None = None
    ) -> None:
        """The rows of one request. `revision` is that of the first."""
        numbered, progress = enumerate(rows, revision), [is_over, int(time.time()), id]
        await self._write(
            *((_ADD_ROW, [id, n, row, n > revision, stand_in_for]) for n, row in numbered),
            ("UPDATE tables SET is_over = ?, moved_at = ? WHERE id = ?", progress),
        )

    async def note(self, id: str, note: Note) -> None:
        await self._write((_ADD_NOTE, [id, *note]))

    async def set_clocks(self, id: str, clocks: Iterable[Clock]) -> None:
        query = "REPLACE INTO clocks VALUES (?, ?, ?, ?, ?, ?)"
        await self._write(*((query, [id, *clock]) for clock in clocks), self._beat())

    async def beat(self) -> None:
        await self._write(self._beat())

    def _beat(self) -> Statement:
        # A server that is killed may have run until just before its next beat.
        return "UPDATE uptime SET seconds = ?", [self.uptime() + BEAT_SECONDS]

    async def _write(self, *statements: Statement) -> None:
        done = asyncio.get_running_loop().create_future()
        self._queue.append((list(statements), done))
        if self._flusher is None or self._flusher.done():
            self._flusher = asyncio.create_task(self._flush())
        await done

    async def _flush(self) -> None:
        """The writes that arrive during one commit share the next."""
        while batch := self._queue:
            self._queue = []
            is_stored = await self._commit([each for statements, _ in batch for each in statements])
            for statements, done in batch:
                # One table's bad write must not fail the others, so each is tried again alone.
                succeeded = is_stored or (len(batch) > 1 and await self._commit(statements))
                if done.cancelled():
                    continue
                if succeeded:
                    done.set_result(None)
                else:
                    message = "the server could not store this, so nothing has changed"
                    done.set_exception(RefusedError("not-stored", message, status=503))

    async def _commit(self, statements: list[Statement]) -> bool:
        try:
            self._writer.execute("BEGIN IMMEDIATE")
            for statement in statements:
                self._writer.execute(*statement)
            # Only this waits for the disk. A thread would queue for the GIL after each statement.
            await asyncio.to_thread(self._writer.commit)
        except sqlite3.Error as error:
            _log.error("A write to the database failed: %s", error)
            self._writer.rollback()
            return False
        return True


def _locked(path: Path) -> BaseFileLock:
    """Two servers would each play the same bots and time out each other's players."""
    lock = FileLock(f"{path}.lock", mode=_OWNER_ONLY, thread_local=False)
    try:
        lock.acquire(blocking=False)
    except Timeout:
        raise sqlite3.OperationalError("another smithy-online is using it") from None
    return lock


def _prepare(database: sqlite3.Connection) -> None:
    # On macOS, a plain sync leaves the data in the drive's cache.
    for setting in ("synchronous = FULL", "fullfsync = ON", "checkpoint_fullfsync = ON"):
        database.execute(f"PRAGMA {setting}")
    upgrade(database)
    database.execute("PRAGMA journal_mode = WAL")
