"""What outlives `kill -9`, and what an earlier release stored."""

import shutil
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

import pytest

pytest.importorskip("online_table")

FIXTURES = Path(__file__).with_name("fixtures")


def ask(server, query, *values):
    with closing(sqlite3.connect(server.database)) as database:
        return database.execute(query, values).fetchall()


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def test_confirmed_moves_are_kept_and_bots_and_clocks_go_on_with_nobody_looking(own_server):
    def rows(link):
        return ask(server, "SELECT row FROM revisions WHERE table_id = ?", link.split("/")[2])

    server = own_server("--bot-pause", 0.3).start()
    link = server.open_table(None, None)["seats"][0]
    of_bots = server.open_table("greedy", "random")["spectators"]
    timed = server.open_table(None, None, turn_seconds=2)["seats"][0]
    watcher = server.visit(of_bots)
    watcher.until(lambda: watcher.update["revision"] > 0)
    for player in map(server.visit, (timed, link)):
        assert player.ask("act", **player.move()) == {"type": "done"}
    server.kill()

    before = {each: len(rows(each)) for each in (of_bots, timed)}
    server.start()
    assert server.visit(link).update["view"] == player.update["view"]
    wait_until(lambda: all(len(rows(each)) > count for each, count in before.items()))
    server.kill()
    assert server.start().visit(timed).news["seats"][0]["is_away"]


@pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")
def test_the_workers_of_a_killed_server_end_too(own_server):
    def is_running(pid):
        try:
            return "State:\tZ" not in Path(f"/proc/{pid}/status").read_text()
        except OSError:
            return False

    server = own_server().start()
    server.visit(server.open_table(None, None)["seats"][0]).ask("hint")
    workers = server.workers()
    assert workers
    server.kill()
    wait_until(lambda: not any(map(is_running, workers)))


def test_a_database_of_format_1_opens_whole(own_server):
    server = own_server("--bot-pause", 600)
    shutil.copy(FIXTURES / "format-1.sqlite", server.database)
    server.start()

    finished = server.visit("/table/47f41f0a3b5b/n3L1wupQsWpgE4zV-QpI6g")
    result = finished.update["view"]["result"]
    assert (finished.update["revision"], result["scores"]) == (89, [44, 47, 37])
    assert finished.news["rematch"] == "/table/520b6bd16346/ZeX0vjp3WYaAUanQqo_ZiA"

    player = server.visit(finished.news["rematch"])
    assert (player.update["revision"], player.news["turn_seconds"]) == (20, 3600)
    names = [each["name"] for each in player.update["view"]["players"]]
    assert names == ["Dagna", "Žofie", "Brokk"]
    seats = [(seat["bot"], seat["is_away"]) for seat in player.news["seats"]]
    assert seats == [(None, False), (None, True), ("greedy", False)]
    assert player.ask("undo", revision=20) == {"type": "done"}
    assert player.ask("act", **player.move()) == {"type": "done"}


def test_a_database_with_notes_opens_whole_and_its_bots_moves_are_marked(own_server):
    def stand_in_moves(client):
        return {int(revision): seat for revision, seat in client.news["stand_in_moves"].items()}

    server = own_server("--bot-pause", 600)
    shutil.copy(FIXTURES / "format-1-with-notes.sqlite", server.database)
    server.start()

    # They were back at once, but the bot finished that turn.
    late = server.visit("/table/aecb5202083f/oMagBzPbGbK5slKatnORkw")
    assert [note["kind"] for note in late.news["notes"]] == ["timed-out", "back"]
    assert stand_in_moves(late) == dict.fromkeys(range(2, 12), 0)

    # The other seat was away from the start, which had no note.
    rematch = server.visit(late.news["rematch"])
    assert rematch.news["notes"] == [{"revision": 0, "seat": 1, "kind": "handed-over"}]
    assert stand_in_moves(rematch) == dict.fromkeys(range(1, 11), 1)

    # The seat was handed over, taken back for one move, and handed over again.
    stayer = server.visit("/table/003731af1e4e/w6If-HjPYMkfNHnlb-s00A")
    assert stand_in_moves(stayer) == dict.fromkeys({*range(1, 21)} - {11, 12}, 0)
    assert [seat["is_away"] for seat in stayer.news["seats"]] == [True, False]
    assert stayer.ask("act", **stayer.move()) == {"type": "done"}

    # This rematch seated two of three.
    keys = ["IKUqjNIuAy2NpwKi0-7euw", "P7bqVqZfSopNxiixfgzW2A", "R-13WZrfp_vZp502IsZT8g"]
    links = [server.visit(f"/table/dc1277e55258/{key}").news["rematch"] for key in keys]
    assert [server.visit(link).update["seat"] for link in links] == [None, 0, 1]


def test_a_database_of_format_2_opens_whole(own_server):
    server = own_server()
    shutil.copy(FIXTURES / "format-2.sqlite", server.database)
    player = server.start().visit("/table/f751cbb87a81/yki8-TvL9FYmrQs0-wjjBg")
    assert player.news["stand_in_moves"] == {str(revision): 1 for revision in range(1, 11)}
    assert [seat["is_away"] for seat in player.news["seats"]] == [False, True]
    assert 500 < player.news["seats"][0]["seconds_left"] < 597
    # The last two moves came in one request.
    assert player.ask("undo", revision=12) == {"type": "done"}
    assert player.update["revision"] == 14
    assert ask(server, "SELECT origin, origin_revision FROM tables WHERE origin NOT NULL") == [
        ("f3acd8f01e56", 0)
    ]


def test_a_damaged_game_is_named_in_the_log_and_harms_no_other(own_server):
    server = own_server().start()
    damaged, whole = (server.open_table(None, "greedy")["seats"][0] for _ in range(2))
    server.kill()
    id = damaged.split("/")[2]
    with closing(sqlite3.connect(server.database)) as database, database:
        database.execute("UPDATE revisions SET row = '{}' WHERE table_id = ?", [id])
    assert server.start().visit(damaged).first["code"] == "cannot-open"
    assert server.visit(whole).update["actions"]
    assert id in server.log.read_text()


@pytest.mark.parametrize(
    ("script", "words"),
    [
        (None, "not a database"),
        ("CREATE TABLE recipes (name)", "another program's"),
        ("PRAGMA user_version = 3", "later release"),
    ],
)
def test_a_file_that_cannot_be_used_is_left_as_it_is(tmp_path, script, words):
    path = tmp_path / "file"
    if script is None:
        path.write_text("Shopping list\n" * 100)
    else:
        if "user_version" in script:
            shutil.copy(FIXTURES / "format-1.sqlite", path)
        with closing(sqlite3.connect(path)) as database:
            database.execute(script)
    before = path.read_bytes()
    command = [sys.executable, "-m", "online_table", "--port", "0", "--database", path]
    ended = subprocess.run(command, capture_output=True, text=True, timeout=60)
    assert (ended.returncode, len(ended.stderr.splitlines())) == (1, 1)
    assert words in ended.stderr
    assert path.read_bytes() == before
