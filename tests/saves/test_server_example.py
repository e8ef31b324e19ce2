import runpy
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest

EXAMPLE = runpy.run_path(str(Path(__file__).parents[2] / "examples" / "server.py"))
END = {"type": "end"}


@pytest.fixture
def server(tmp_path):
    with closing(EXAMPLE["Server"](tmp_path / "matches.sqlite")) as server:
        yield server


@pytest.fixture
def other_server(tmp_path):
    with closing(EXAMPLE["Server"](tmp_path / "matches.sqlite")) as server:
        yield server


def test_a_match_survives_a_restart_and_each_seat_gets_its_own_view(server, other_server):
    match_id = server.create(["Robert'); DROP TABLE rows;--", "Bo"])
    assert server.act(match_id, 0, 0, END)["revision"] == 1
    reply = other_server.look(match_id, 1)
    players = reply["view"]["players"]
    assert (reply["revision"], len(players[0]["hand"]), len(players[1]["hand"])) == (1, 0, 6)
    assert players[0]["name"] == "Robert'); DROP TABLE rows;--"


@pytest.mark.parametrize(
    ("seat", "revision", "action", "code"),
    [
        (1, 0, END, "wrong-seat"),
        (0, 5, END, "stale-revision"),
        (0, 0, "{", "bad-save"),
        (0, 0, {"type": "draw", "deck": "guild"}, "wrong-decision"),
    ],
)
def test_a_bad_request_gets_a_code_and_changes_nothing(server, seat, revision, action, code):
    match_id = server.create(["Ann", "Bo"])
    assert server.act(match_id, seat, revision, action)["error"]["code"] == code
    assert server.look(match_id, 0)["revision"] == 0


def test_of_two_requests_that_race_one_is_refused(server, other_server):
    match_id = server.create(["Ann", "Bo"])
    other_server.act(match_id, 0, 0, END)
    assert server.act(match_id, 0, 0, END)["error"]["code"] == "stale-revision"
    assert server.look(match_id, 0)["revision"] == 1


def test_a_move_in_another_process_is_seen_and_can_be_answered(server, other_server):
    match_id = server.create(["Ann", "Bo"])
    other_server.act(match_id, 0, 0, END)
    assert server.look(match_id, 1)["revision"] == 1
    assert server.act(match_id, 1, 1, END)["revision"] == 2


def test_of_many_threads_that_send_one_move_just_one_makes_it(server):
    with ThreadPoolExecutor(8) as threads:
        ids = list(threads.map(server.create, [["Ann", "Bo"]] * 4))
        replies = list(threads.map(lambda id: server.act(id, 0, 0, END), ids * 8))
    codes = [reply["error"]["code"] for reply in replies if "error" in reply]
    assert codes == ["stale-revision"] * 28
    assert [server.look(id, None)["revision"] for id in ids] == [1] * 4


def test_the_example_plays_to_the_end(capsys):
    EXAMPLE["main"]()
    assert "Scores: [" in capsys.readouterr().out
