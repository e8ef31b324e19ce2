"""Clocks, stand-ins and rematches: no table is stuck, and no trick wins time."""

import time

import pytest

pytest.importorskip("online_table")

DONE = {"type": "done"}
END = {"type": "end"}


def seconds_left(client, seat):
    client.ask("ping")
    return client.news["seats"][seat]["seconds_left"]


def test_ending_and_undoing_wins_no_time(server):
    first, _ = map(server.visit, server.open_table(None, None, turn_seconds=600)["seats"])
    time.sleep(0.3)
    assert first.ask("act", revision=0, action=END) == DONE
    time.sleep(0.3)
    assert first.ask("undo", revision=1) == DONE
    assert seconds_left(first, 0) <= 600 - 0.6


def test_one_who_is_back_after_a_time_out_has_the_next_turn_and_not_this_one(own_server):
    server = own_server("--bot-pause", 600).start()
    idle, _ = map(server.visit, server.open_table(None, None, turn_seconds=1)["seats"])
    idle.until(lambda: idle.news["seats"][0]["is_away"])
    assert idle.news["notes"] == [{"revision": 0, "seat": 0, "kind": "timed-out"}]
    assert idle.ask("back") == DONE
    own = idle.news["seats"][0]
    assert (own["is_away"], own["is_out_of_time"], own["seconds_left"]) == (False, True, None)
    assert idle.ask("act", **idle.move())["code"] == "out-of-time"


def test_a_bot_plays_for_one_whose_time_has_run_out(server):
    _, other = map(server.visit, server.open_table(None, None, turn_seconds=1)["seats"])
    other.until(lambda: other.update["actions"])
    assert other.news["seats"][0]["is_away"]


def test_no_clock_runs_for_a_friend_who_has_not_come_even_after_a_restart(own_server):
    server = own_server().start()
    links = server.open_table(None, None, turn_seconds=600)["seats"]
    assert server.visit(links[0]).ask("act", revision=0, action=END) == DONE
    server.kill()
    host = server.start().visit(links[0])
    assert (host.update["waiting"], seconds_left(host, 1)) == ([1], None)
    assert seconds_left(server.visit(links[1]), 1) > 500


def test_a_game_waits_while_every_person_is_away(server):
    alone = server.visit(server.open_table(None, "greedy", turn_seconds=1)["seats"][0])
    alone.until(lambda: alone.news["seats"][0]["is_away"])
    time.sleep(1)
    assert (alone.ask("ping"), alone.update["revision"]) == (DONE, 0)
    assert alone.ask("back") == DONE
    alone.until(lambda: alone.update["view"]["turn"]["number"] == 3)


def test_an_absent_players_seat_goes_to_a_bot_and_is_theirs_again_on_return(server):
    links = server.open_table(None, None)["seats"]
    stayer = server.visit(links[1])
    assert stayer.ask("hand-over", seat=9)["code"] == "not-absent"
    assert stayer.ask("hand-over", seat=0) == DONE
    stayer.until(lambda: stayer.update["actions"])
    owner = server.visit(links[0])
    assert not owner.news["seats"][0]["is_away"]
    assert owner.ask("hand-over", seat=1)["code"] == "not-absent"


def test_a_rematch_keeps_every_seat_and_the_absent_get_a_stand_in(server):
    links = server.open_table(None, None, None)["seats"]
    asker, reader, onlooker = map(server.visit, links)
    for player in (asker, reader):
        assert player.ask("leave") == DONE
    reader.socket.close()
    asker.until(lambda: not asker.news["seats"][1]["is_here"])
    assert asker.ask("rematch") == DONE
    again = server.visit(asker.news["rematch"])
    assert [seat["is_away"] for seat in again.news["seats"]] == [False, True, False]
    again.until(lambda: again.update["waiting"] == [2])

    reader = server.visit(server.visit(links[1]).news["rematch"])
    assert (reader.update["seat"], reader.news["seats"][1]["is_away"]) == (1, False)
    moves = range(1, reader.update["revision"] + 1)
    assert reader.news["stand_in_moves"] == {str(revision): 1 for revision in moves}
    onlooker.until(lambda: onlooker.news["rematch"])
    assert server.visit(onlooker.news["rematch"]).update["seat"] == 2


def test_a_first_player_who_came_and_went_is_on_the_clock_and_can_be_handed_over(server):
    links = server.open_table(None, None, turn_seconds=86_400)["seats"]
    server.visit(links[0]).socket.close()
    friend = server.visit(links[1])
    friend.until(lambda: not friend.news["seats"][0]["is_here"])
    assert seconds_left(friend, 0) > 86_000
    assert friend.ask("hand-over", seat=0) == DONE
    friend.until(lambda: friend.update["actions"])


def test_time_that_was_used_stays_used_after_a_kill(own_server):
    server = own_server().start()
    link = server.open_table(None, "greedy", turn_seconds=600)["seats"][0]
    server.visit(link)
    time.sleep(1.5)
    server.kill()
    assert 500 < seconds_left(server.start().visit(link), 0) <= 600 - 1.5


def test_bots_and_hints_that_always_fail_do_not_stop_their_table(own_server, tmp_path, monkeypatch):
    broken = (
        "from dwarven_smithy import analysis, bots\n"
        "bots.EasyBot.choose = bots.GreedyBot.choose = analysis.plans = None"
    )
    (tmp_path / "sitecustomize.py").write_text(broken)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    monkeypatch.setenv("HINT_WAIT", "60")
    server = own_server().start()
    person = server.visit(server.open_table("easy", None)["seats"][1])
    person.until(lambda: person.update["actions"])
    assert "the bot 'easy' failed" in server.log.read_text()
    assert person.ask("hint")["code"] == "hint-failed"
