import runpy
from pathlib import Path

import pytest

import dwarven_smithy as ds

EXAMPLE = runpy.run_path(str(Path(__file__).parents[2] / "examples" / "server.py"))
END = ds.dumps(ds.parse_action("end"))


@pytest.fixture
def server(tmp_path):
    return EXAMPLE["Server"](tmp_path / "matches.sqlite")


def test_a_match_survives_a_restart_and_each_seat_gets_its_own_view(server, tmp_path):
    match_id = server.create(["Robert'); DROP TABLE matches;--", "Bo"])
    assert server.act(match_id, 0, 0, END)["revision"] == 1
    reply = EXAMPLE["Server"](tmp_path / "matches.sqlite").look(match_id, 1)
    players = reply["view"]["view"]["players"]
    assert (reply["revision"], len(players[0]["hand"]), len(players[1]["hand"])) == (1, 0, 6)
    assert players[0]["name"] == "Robert'); DROP TABLE matches;--"


@pytest.mark.parametrize(
    ("seat", "revision", "text", "code"),
    [
        (1, 0, END, "wrong-seat"),
        (0, 5, END, "stale-revision"),
        (0, 0, "{", "bad-save"),
        (0, 0, ds.dumps(ds.new_game(2, seed=0)), "unexpected-type"),
        (0, 0, ds.dumps(ds.parse_action("draw guild")), "wrong-decision"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_request_gets_a_code_and_changes_nothing(server, seat, revision, text, code):
    match_id = server.create(["Ann", "Bo"])
    assert server.act(match_id, seat, revision, text)["error"] == code
    assert server.look(match_id, 0)["revision"] == 0


def test_of_two_requests_that_race_one_is_refused(server, monkeypatch):
    match_id = server.create(["Ann", "Bo"])
    before = server._load(match_id)
    server.act(match_id, 0, 0, END)
    monkeypatch.setattr(server, "_load", lambda _: before)
    assert server.act(match_id, 0, 0, END)["error"] == "stale-revision"


def test_the_example_plays_to_the_end(capsys):
    EXAMPLE["main"]()
    assert "Scores: [" in capsys.readouterr().out
