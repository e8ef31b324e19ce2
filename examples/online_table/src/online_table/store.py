"""The SQLite file. A write returns only once it is on the disk."""

import asyncio
import logging
import sqlite3
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, NamedTuple

from filelock import BaseFileLock, FileLock, Timeout

from online_table.limits import IDLE_SECONDS, RefusedError
from online_table.messages import BotKind

APPLICATION_ID = int.from_bytes(b"DwSm")
FORMAT = 1
_SCHEMA = f"""
BEGIN;
CREATE TABLE tables (
    id TEXT PRIMARY KEY,
    spectators_key TEXT NOT NULL,
    turn_seconds INTEGER,
    rematch TEXT REFERENCES tables,
    is_over INTEGER NOT NULL,
    moved_at INTEGER NOT NULL
);
CREATE TABLE seats (
    table_id TEXT NOT NULL REFERENCES tables,
    seat INTEGER NOT NULL,
    key TEXT,
    bot TEXT,
    is_away INTEGER NOT NULL,
    PRIMARY KEY (table_id, seat)
);
CREATE TABLE revisions (
    table_id TEXT NOT NULL REFERENCES tables,
    revision INTEGER NOT NULL,
    row TEXT NOT NULL,
    PRIMARY KEY (table_id, revision)
);
CREATE INDEX unfinished ON tables (moved_at) WHERE NOT is_over;
PRAGMA application_id = {APPLICATION_ID};
PRAGMA user_version = {FORMAT};
COMMIT;
"""
# Format 1 may lack this table. Whoever has made a move in such a file has come.
_NOTES = """
BEGIN;
CREATE TABLE notes (
    table_id TEXT NOT NULL REFERENCES tables,
    revision INTEGER NOT NULL,
    seat INTEGER NOT NULL,
    kind TEXT NOT NULL
);
CREATE INDEX notes_by_table ON notes (table_id);
INSERT INTO notes
    SELECT DISTINCT table_id, 0, json_extract(row, '$.move.seat'), 'came' FROM revisions
    WHERE json_valid(row) AND json_type(row, '$.move.seat') = 'integer';
COMMIT;
"""
# The file holds every link and every hand.
_OWNER_ONLY = 0o600

NoteKind = Literal["came", "timed-out", "handed-over", "back"]
Statement = tuple[str, Sequence[Any]]
_log = logging.getLogger(__name__)


@dataclass
class Seat:
    """A person's seat has a `key`, and a bot's has a `bot`."""

    key: str | None
    bot: BotKind | None
    is_away: bool = False


class Note(NamedTuple):
    """What befell a seat while the game stood at `revision`."""

    revision: int
    seat: int
    kind: NoteKind


@dataclass
class Booking:
    """All of a table but its match."""

    id: str
    spectators_key: str
    seats: list[Seat]
    turn_seconds: int | None
    rematch: str | None = None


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
        _check_format(self._writer)
        self._lock = _locked(path)
        # SQLite gives its new files the mode of the first.
        for file in filter(Path.exists, (Path(f"{path}{end}") for end in ("", "-wal", "-shm"))):
            file.chmod(_OWNER_ONLY)
        _prepare(self._writer)
        self._reader = sqlite3.connect(path, isolation_level=None)
        self._queue: list[tuple[list[Statement], asyncio.Future[None]]] = []
        self._flusher: asyncio.Task[None] | None = None

    def close(self) -> None:
        """After this the one file holds every game, even if another program has it open."""
        self._reader.close()
        self._writer.execute("PRAGMA busy_timeout = 5000")
        self._writer.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        self._writer.close()
        self._lock.release()

    def booking(self, id: str) -> Booking | None:
        query = "SELECT spectators_key, turn_seconds, rematch FROM tables WHERE id = ?"
        if (found := self._reader.execute(query, [id]).fetchone()) is None:
            return None
        spectators_key, turn_seconds, rematch = found
        query = "SELECT key, bot, is_away FROM seats WHERE table_id = ? ORDER BY seat"
        seats = [Seat(key, bot, bool(away)) for key, bot, away in self._reader.execute(query, [id])]
        return Booking(id, spectators_key, seats, turn_seconds, rematch)

    def rows(self, id: str) -> list[str]:
        query = "SELECT row FROM revisions WHERE table_id = ? ORDER BY revision"
        return [row for (row,) in self._reader.execute(query, [id])]

    def notes(self, id: str) -> list[Note]:
        query = "SELECT revision, seat, kind FROM notes WHERE table_id = ? ORDER BY rowid"
        return [Note(*note) for note in self._reader.execute(query, [id])]

    def in_play(self) -> list[str]:
        """The unfinished tables that are not long idle, the liveliest first."""
        query = "SELECT id FROM tables WHERE NOT is_over AND moved_at > ? ORDER BY moved_at DESC"
        return [id for (id,) in self._reader.execute(query, [time.time() - IDLE_SECONDS])]

    async def add(self, booking: Booking, *rows: str, rematch_of: str | None) -> None:
        id = booking.id
        table = [id, booking.spectators_key, booking.turn_seconds, int(time.time())]
        seats = ([id, n, seat.key, seat.bot, seat.is_away] for n, seat in enumerate(booking.seats))
        await self._write(
            ("INSERT INTO tables VALUES (?, ?, ?, NULL, 0, ?)", table),
            *(("INSERT INTO seats VALUES (?, ?, ?, ?, ?)", seat) for seat in seats),
            *_revisions(id, 0, rows),
            ("UPDATE tables SET rematch = ? WHERE id = ?", [id, rematch_of]),
        )

    async def append(self, id: str, revision: int, *rows: str, is_over: bool) -> None:
        """`revision` is that of the first row."""
        progress = [is_over, int(time.time()), id]
        await self._write(
            *_revisions(id, revision, rows),
            ("UPDATE tables SET is_over = ?, moved_at = ? WHERE id = ?", progress),
        )

    async def note(self, id: str, note: Note, *, is_away: bool) -> None:
        query = "UPDATE seats SET is_away = ? WHERE table_id = ? AND seat = ?"
        await self._write(
            ("INSERT INTO notes VALUES (?, ?, ?, ?)", [id, *note]),
            (query, [is_away, id, note.seat]),
        )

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


def _revisions(id: str, first: int, rows: Sequence[str]) -> list[Statement]:
    query = "INSERT INTO revisions VALUES (?, ?, ?)"
    return [(query, [id, revision, row]) for revision, row in enumerate(rows, first)]


def _check_format(database: sqlite3.Connection) -> None:
    """A file that is not ours is left alone."""
    if not database.execute("SELECT 1 FROM sqlite_master").fetchone():
        return
    if database.execute("PRAGMA application_id").fetchone() != (APPLICATION_ID,):
        raise sqlite3.DatabaseError("it is another program's database")
    if database.execute("PRAGMA user_version").fetchone() != (FORMAT,):
        raise sqlite3.DatabaseError("a later release wrote it; upgrade smithy-online")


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
    for table, script in (("tables", _SCHEMA), ("notes", _NOTES)):
        if not database.execute("SELECT 1 FROM sqlite_master WHERE name = ?", [table]).fetchone():
            database.executescript(script)
    database.execute("PRAGMA journal_mode = WAL")
