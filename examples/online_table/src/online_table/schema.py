"""The database's tables, and the steps that bring an older file up to date."""

import sqlite3
from collections import defaultdict

from online_table.seating import AWAY, Note

APPLICATION_ID = int.from_bytes(b"DwSm")
FORMAT = 2

# A new file goes through every step too, so that it is just like one that was upgraded.
_FORMAT_1 = f"""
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
PRAGMA application_id = {APPLICATION_ID}
"""
# Format 1 may lack this table. Whoever has made a move in such a file has come.
_NOTES = """
CREATE TABLE notes (
    table_id TEXT NOT NULL REFERENCES tables,
    revision INTEGER NOT NULL,
    seat INTEGER NOT NULL,
    kind TEXT NOT NULL
);
CREATE INDEX notes_by_table ON notes (table_id);
INSERT INTO notes
    SELECT DISTINCT table_id, 0, json_extract(row, '$.move.seat'), 'came' FROM revisions
    WHERE json_valid(row) AND json_type(row, '$.move.seat') = 'integer'
"""
# The notes alone now tell who is away. SQLite can drop a column only since 3.35.
_FORMAT_2 = """
ALTER TABLE seats RENAME TO old_seats;
CREATE TABLE seats (
    table_id TEXT NOT NULL REFERENCES tables,
    seat INTEGER NOT NULL,
    key TEXT,
    bot TEXT,
    PRIMARY KEY (table_id, seat)
);
INSERT INTO seats SELECT table_id, seat, key, bot FROM old_seats;
DROP TABLE old_seats;
ALTER TABLE tables ADD origin TEXT REFERENCES tables;
ALTER TABLE tables ADD origin_revision INTEGER;
ALTER TABLE revisions ADD is_continued INTEGER NOT NULL DEFAULT 0;
ALTER TABLE revisions ADD stand_in_for INTEGER;
CREATE TABLE clocks (
    table_id TEXT NOT NULL REFERENCES tables,
    seat INTEGER NOT NULL,
    turn INTEGER NOT NULL,
    used REAL NOT NULL,
    since REAL NOT NULL,
    is_running INTEGER NOT NULL,
    PRIMARY KEY (table_id, seat, turn)
);
CREATE TABLE uptime (seconds REAL NOT NULL);
INSERT INTO uptime VALUES (0);
PRAGMA user_version = 2
"""


def check_format(database: sqlite3.Connection) -> None:
    """A file that is not ours is left alone."""
    if not database.execute("SELECT 1 FROM sqlite_master").fetchone():
        return
    if database.execute("PRAGMA application_id").fetchone() != (APPLICATION_ID,):
        raise sqlite3.DatabaseError("it is another program's database")
    if _format(database) > FORMAT:
        raise sqlite3.DatabaseError("a later release wrote it; upgrade smithy-online")


def upgrade(database: sqlite3.Connection) -> None:
    """All of it happens, or none."""
    if _format(database) == FORMAT:
        return
    with database:
        database.execute("BEGIN IMMEDIATE")
        names = {name for (name,) in database.execute("SELECT name FROM sqlite_master")}
        for table, script in (("tables", _FORMAT_1), ("notes", _NOTES)):
            if table not in names:
                _run(database, script)
        _note_untold_absences(database)
        _run(database, _FORMAT_2)
        _mark_stand_ins_moves(database)


def _format(database: sqlite3.Connection) -> int:
    return int(database.execute("PRAGMA user_version").fetchone()[0])


def _run(database: sqlite3.Connection, script: str) -> None:
    # `executescript` would commit first.
    for statement in script.split(";"):
        database.execute(statement)


def _notes_by_seat(database: sqlite3.Connection) -> defaultdict[tuple[str, int], list[Note]]:
    notes = defaultdict(list)
    for id, *note in database.execute("SELECT * FROM notes ORDER BY revision, rowid"):
        notes[id, note[1]].append(Note(*note))
    return notes


def _note_untold_absences(database: sqlite3.Connection) -> None:
    """In format 1 a seat could be away with no note, as from the start of a rematch."""
    notes = _notes_by_seat(database)
    latest = "SELECT max(revision) FROM revisions WHERE table_id = ?"
    for id, seat, is_away in database.execute("SELECT table_id, seat, is_away FROM seats"):
        own = notes[id, seat]
        came_late = [note.kind for note in own[:2]] == ["came", "back"] and own[0].revision > 0
        if came_late or (is_away and not own):
            revision = 0
        elif is_away and own[-1].kind not in AWAY:
            revision = database.execute(latest, [id]).fetchone()[0] or 0
        else:
            continue
        database.execute("INSERT INTO notes VALUES (?, ?, ?, 'handed-over')", [id, revision, seat])


def _mark_stand_ins_moves(database: sqlite3.Connection) -> None:
    """A bot played while a seat was away, and to the end of a turn whose time ran out."""
    acts = """
        SELECT revision, json_extract(row, '$.move.seat'), instr(row, '"turn-began"')
        FROM revisions WHERE table_id = ?
        AND json_valid(row) AND json_extract(row, '$.move.kind') = 'act' ORDER BY revision
    """
    mark = "UPDATE revisions SET stand_in_for = ? WHERE table_id = ? AND revision = ?"
    for (id, seat), notes in _notes_by_seat(database).items():
        if not any(note.kind in AWAY for note in notes):
            continue
        is_away = is_late = False
        for revision, mover, ends_the_turn in database.execute(acts, [id]).fetchall():
            while notes and notes[0].revision < revision:
                kind = notes.pop(0).kind
                is_away = kind in AWAY or (is_away and kind == "came")
                is_late = is_late or kind == "timed-out"
            if mover == seat and (is_away or is_late):
                database.execute(mark, [seat, id, revision])
            if ends_the_turn:
                is_late = False
