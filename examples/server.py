"""A game server's loop: matches live in SQLite, actions arrive as JSON, and seats get their views.

There is no network here. Call `Server` from the handlers of whichever web framework you use, once
you know which seat the client is. Run this file to watch two clients play across a restart:

    python examples/server.py
"""

import json
import random
import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path
from typing import Any

import dwarven_smithy as ds

Reply = dict[str, Any]


class Server:
    def __init__(self, database: Path) -> None:
        self._database = database
        self._run(
            "CREATE TABLE IF NOT EXISTS matches"
            " (id INTEGER PRIMARY KEY, revision INTEGER NOT NULL, save TEXT NOT NULL)"
        )

    def create(self, names: list[str], rules: ds.Rules | None = None) -> int:
        match = ds.Match(names, rules=rules)  # No seed, so that nobody can guess the decks.
        insert = "INSERT INTO matches (revision, save) VALUES (?, ?) RETURNING id"
        return int(self._run(insert, match.revision, ds.dumps(match))[0][0])

    def look(self, match_id: int, seat: int | None, since: int = 0) -> Reply:
        """All that a seat may be sent: its view, and its events since the revision it last saw."""
        try:
            return _update(self._load(match_id), seat, since)
        except ds.SmithyError as error:
            return _refusal(error)

    def act(self, match_id: int, seat: int, revision: int, action_json: str) -> Reply:
        try:
            match = self._load(match_id)
            # With `expect` and `rules`, a client's text can only ever become an action.
            action = ds.loads(action_json, expect=ds.Action, rules=match.state.rules)
            later = match.act(seat, action, revision)
            # Of two requests that race, only one finds the revision unchanged.
            update = "UPDATE matches SET revision=?, save=? WHERE id=? AND revision=? RETURNING id"
            if not self._run(update, later.revision, ds.dumps(later), match_id, match.revision):
                return {"error": "stale-revision", "message": "another move came first"}
            return _update(later, seat, since=match.revision)
        except ds.SmithyError as error:
            return _refusal(error)

    def _load(self, match_id: int) -> ds.Match:
        rows = self._run("SELECT save FROM matches WHERE id=?", match_id)
        if not rows:
            raise ds.SmithyError(f"there is no match {match_id}", "no-such-match")
        return ds.loads(rows[0][0], expect=ds.Match)

    def _run(self, statement: str, *parameters: object) -> list[Any]:
        with closing(sqlite3.connect(self._database)) as connection, connection:
            return connection.execute(statement, parameters).fetchall()


def _update(match: ds.Match, seat: int | None, since: int) -> Reply:
    return {
        "revision": match.revision,
        "view": json.loads(ds.dumps(match.view(seat))),
        "events": [json.loads(ds.dumps(event)) for event in match.log(seat, since)],
    }


def _refusal(error: ds.SmithyError) -> Reply:
    return {"error": error.code, "message": str(error)}


def take_a_turn(server: Server, match_id: int) -> bool:
    """A client that knows only JSON makes one decision. Returns whether the game goes on."""
    seat = server.look(match_id, None)["view"]["view"]["to_act"]
    if seat is None:
        return False
    reply = server.look(match_id, seat)
    action = random.choice(reply["view"]["view"]["actions"])
    message = json.dumps({"format": 1, "type": "action", "action": action})
    return "error" not in server.act(match_id, seat, reply["revision"], message)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        database = Path(folder) / "matches.sqlite"
        server = Server(database)
        match_id = server.create(["North", "South"], ds.Rules(action_limit=2, stall_rounds=1))
        for _ in range(10):
            take_a_turn(server, match_id)
        print("Restarting at revision", server.look(match_id, None)["revision"])

        server = Server(database)
        while take_a_turn(server, match_id):
            pass
        print("Scores:", server.look(match_id, None)["view"]["view"]["result"]["scores"])


if __name__ == "__main__":
    main()
