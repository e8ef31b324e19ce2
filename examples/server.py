"""A game server's loop: matches live in SQLite, and clients send and receive plain data.

There is no network here. Call `Server` from the handlers of whichever web framework you use, once
you know which seat the client is. Run this file to watch two clients play across a restart:

    python examples/server.py
"""

import random
import sqlite3
import tempfile
import threading
import uuid
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import dwarven_smithy as ds

Reply = Mapping[str, Any]


class Server:
    def __init__(self, database: Path) -> None:
        self._matches: dict[str, ds.Match] = {}
        # Web frameworks call from many threads, which take turns at the one connection.
        self._lock = threading.Lock()
        self._database = sqlite3.connect(database, check_same_thread=False)
        self._database.execute(
            "CREATE TABLE IF NOT EXISTS rows (match, revision, row, PRIMARY KEY (match, revision))"
        )

    def create(self, names: list[str], rules: ds.Rules | None = None) -> str:
        match_id = uuid.uuid4().hex
        match = ds.Match(names, rules=rules)  # No seed, so that nobody can guess the decks.
        with self._lock:
            self._store(match_id, match, since=None)
        return match_id

    def look(self, match_id: str, seat: int | None, since: int | None = None) -> Reply:
        try:
            with self._lock:
                match = self._load(match_id)
            return match.update(seat, since)
        except ds.SmithyError as error:
            return {"error": error.to_data()}

    def act(self, match_id: str, seat: int, revision: int, action: object) -> Reply:
        try:
            with self._lock:
                match = self._load(match_id)
                later = match.act(seat, ds.read_action(action, match.state.rules), revision)
                self._store(match_id, later, since=match.revision)
            return later.update(seat, since=revision)
        except ds.SmithyError as error:
            return {"error": error.to_data()}

    def close(self) -> None:
        with self._lock:
            self._database.close()

    def _store(self, match_id: str, match: ds.Match, since: int | None) -> None:
        (row,) = match.rows(since)
        try:
            with self._database:
                insert = "INSERT INTO rows VALUES (?, ?, ?)"
                self._database.execute(insert, (match_id, match.revision, row))
        except sqlite3.IntegrityError:
            # Another process has stored this revision just now.
            raise ds.SmithyError("another move came first", "stale-revision") from None
        self._matches[match_id] = match

    def _load(self, match_id: str) -> ds.Match:
        select = "SELECT max(revision) FROM rows WHERE match = ?"
        (latest,) = self._database.execute(select, (match_id,)).fetchone()
        if latest is None:
            raise ds.SmithyError("there is no such match", "no-such-match")
        # Another process may have moved since this one last looked.
        if match_id not in self._matches or self._matches[match_id].revision != latest:
            select = "SELECT row FROM rows WHERE match = ? ORDER BY revision"
            rows = [row for (row,) in self._database.execute(select, (match_id,))]
            self._matches[match_id] = ds.Match.from_rows(rows)
        return self._matches[match_id]


def take_a_turn(server: Server, match_id: str, revision: int) -> Reply:
    """A client that knows only plain data makes one decision, and gets its update."""
    seat = server.look(match_id, None, revision)["waiting"][0]
    option = random.choice(server.look(match_id, seat, revision)["actions"])
    return server.act(match_id, seat, revision, option["action"])


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        database = Path(folder) / "matches.sqlite"
        server = Server(database)
        match_id = server.create(["North", "South"], ds.Rules(action_limit=2, stall_rounds=1))
        update = server.look(match_id, None)
        while update["waiting"]:
            update = take_a_turn(server, match_id, update["revision"])
            if update["revision"] == 3:
                print("Restarting at revision 3")
                server.close()
                server = Server(database)
        server.close()
        print("Scores:", update["view"]["result"]["scores"])


if __name__ == "__main__":
    main()
