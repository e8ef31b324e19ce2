"""Playing over the socket."""

import json
import sqlite3
import sys
from contextlib import closing, suppress

import pytest

import dwarven_smithy as ds
from dwarven_smithy.testing import arrange

limits = pytest.importorskip("online_table.limits")
ConnectionClosed = pytest.importorskip("websockets.exceptions").ConnectionClosed

DONE = {"type": "done"}


def stored_match(server, link):
    query = "SELECT row FROM revisions WHERE table_id = ? ORDER BY revision"
    with closing(sqlite3.connect(server.database)) as database:
        return ds.Match.from_rows(row for (row,) in database.execute(query, [link.split("/")[2]]))


def without_faces(update):
    for player in update["view"]["players"]:
        for stack in player["crafts"] + player["kings_items"]:
            del stack["face"]
    for counters in update["view"].get("counters", ()):
        counters.pop("face", None)
    return update


def test_a_client_is_sent_its_own_update_and_nobody_elses_link(server):
    links = server.open_table(None, None)
    paths = {0: links["seats"][0], 1: links["seats"][1], None: links["spectators"]}
    clients = {seat: server.visit(path) for seat, path in paths.items()}
    for revision in range(1, 21):
        mover = clients[clients[None].update["waiting"][0]]
        assert mover.take_hint() == DONE
        match = stored_match(server, paths[None])
        for seat, client in clients.items():
            while client.update["revision"] < revision:
                client.hear()
            assert without_faces(client.update) == match.update(seat, revision - 1, brief=True)

    for seat, client in clients.items():
        heard = json.dumps(client.heard)
        assert not [path for path in links["seats"] if path != paths[seat] and path[-22:] in heard]
        told = json.dumps(
            [message["update"]["view"] for message in client.heard if "update" in message]
        )
        drawn = {key for message in client.heard for key in message.get("faces", ())}
        assert all(f'"{card}"' in told for card in drawn & match.state.rules.cards.keys())


def test_only_the_whole_link_admits(server):
    link, other = (server.open_table(None, None)["seats"][0] for _ in range(2))
    for wrong in (
        link[:-1],
        link + "x",
        link[:-22] + other[-22:],
        "/table/none/None",
        link + "%C5%99",
    ):
        first = server.visit(wrong).first
        assert (first["type"], first["code"]) == ("turned-away", "no-such-table")


def test_a_move_that_is_sent_twice_or_from_two_tabs_is_made_once(server):
    link = server.open_table(None, None)["seats"][0]
    tab, other_tab = server.visit(link), server.visit(link)
    move = tab.move()
    for sender in (tab, other_tab, tab):
        sender.send("act", **move)
    answers = [sender.answer().get("code", "done") for sender in (tab, other_tab, tab)]
    assert sorted(answers) == ["done", "stale-revision", "stale-revision"]
    assert tab.update["revision"] == other_tab.update["revision"] == 1


def test_a_page_that_comes_back_is_told_what_it_missed(server):
    links = server.open_table(None, None)
    player = server.visit(links["seats"][0])
    assert player.ask("act", **player.move()) == DONE
    assert player.ask("undo", revision=1) == DONE
    update = server.visit(links["seats"][1], "since=1&language=cs").update
    assert [entry["event"]["type"] for entry in update["events"]] == ["undone"]
    assert (update["language"], "rules" in update) == ("cs", False)
    assert "rules" in server.visit(links["seats"][1], "since=99").update


def test_nobody_else_can_move_for_a_seat(server):
    links = server.open_table(None, None)
    move = server.visit(links["seats"][0]).move()
    assert server.visit(links["spectators"]).ask("act", **move)["code"] == "spectator"
    english, czech = (
        server.visit(links["seats"][1], f"language={tag}").ask("act", **move)
        for tag in ("en", "cs")
    )
    assert english["code"] == czech["code"] == "wrong-seat"
    assert english["message"] != czech["message"]


@pytest.mark.parametrize(
    "text",
    [
        "",
        "[]",
        b"\xff",
        '{"type": "cheat"}',
        '{"type": "undo", "revision": "0"}',
        '{"type": "leave", "seat": 1}',
        '{"type": "act", "revision": 0, "action": {"type": "sing"}}',
        '{"type": "act", "revision": 0, "action": {"type": "\\ud800"}}',
        '{"type": "act", "revision": 1' + "0" * 40 + ', "action": {"type": "end"}}',
        '{"type": "act", "revision": 0, "action": {"type": ' + "[" * 900 + "]" * 900 + "}}",
        '{"type": "act", "revision": 0, "action": {"type": ' + "[" * 4000 + "]" * 4000 + "}}",
    ],
    ids=lambda text: ascii(text[:60]),
)
def test_a_bad_message_is_refused_and_play_goes_on(server, text):
    player = server.visit(server.open_table(None, None)["seats"][0])
    player.socket.send(text)
    assert player.answer()["type"] == "refused"
    assert player.ask("act", **player.move()) == DONE


def test_a_huge_message_or_a_flood_ends_that_connection_alone(server):
    links = server.open_table(None, None)
    player, loud, hasty = map(server.visit, (*links["seats"], links["spectators"]))
    loud.socket.send("x" * (limits.MAX_MESSAGE_BYTES + 1))
    with pytest.raises(ConnectionClosed, match="message too big"):
        loud.answer()
    with suppress(ConnectionClosed):
        for _ in range(1_000):
            hasty.send("ping")
    hasty.until(lambda: hasty.heard[-1]["type"] == "turned-away")
    assert hasty.heard[-1]["code"] == "too-fast"
    assert player.ask("act", **player.move()) == DONE


def test_a_seat_can_be_open_in_only_so_many_pages(server):
    link = server.open_table(None, None)["seats"][0]
    *admitted, last = (server.visit(link).first for _ in range(limits.MAX_TABS + 1))
    assert {message["type"] for message in admitted} == {"news"}
    assert last["code"] == "too-many-pages"


def test_the_others_play_on_when_one_leaves(server):
    leaver, stayer, _ = map(server.visit, server.open_table(None, None, None)["seats"])
    assert leaver.ask("leave") == DONE
    stayer.until(lambda: stayer.update["actions"])
    assert stayer.update["view"]["turn"]["left"] == [0]


def test_a_finished_game_has_a_replay_and_one_rematch(server):
    links = server.open_table(None, None, turn_seconds=600)
    first, second = map(server.visit, links["seats"])
    assert first.ask("rematch")["code"] == "not-over"
    assert server.request(links["seats"][0] + "/replay")[0] == 409
    assert first.ask("leave") == DONE

    status, page = server.request(links["seats"][1] + "/replay?language=cs")
    assert (status, '<html lang="cs"' in page) == (200, True)
    for player in (first, second):
        player.send("rematch")
    assert [player.answer() for player in (first, second)] == [DONE, DONE]
    again = [server.visit(player.news["rematch"]) for player in (first, second)]
    assert len({player.news["spectators_link"] for player in again}) == 1
    assert [player.update["seat"] for player in again] == [0, 1]
    assert (again[0].update["waiting"], again[0].news["turn_seconds"]) == ([1], 600)


@pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")
def test_other_tables_go_on_however_long_a_bot_thinks(own_server):
    server = own_server("--bot-pause", 0.1).start()
    watcher = server.visit(server.open_table("search", "search")["spectators"])
    watcher.until(lambda: watcher.update["revision"] > 0)
    with server.workers_stopped():
        player = server.visit(server.open_table("greedy", None)["seats"][1])
        player.until(lambda: player.update["actions"])
        assert player.take_hint() == DONE


def test_several_actions_go_as_one_request_for_as_long_as_they_are_legal(server):
    player = server.visit(server.store(arrange(hand="gold, iron"))[0])
    sale = next(move for move in player.update["shortcuts"] if move["to"] == "warehouse")
    again = [*sale["then"], *sale["then"], {"type": "end"}]
    assert player.ask("act", revision=0, action=sale["action"], then=again) == DONE
    assert (player.update["revision"], player.update["view"]["warehouse"]) == (2, ["gold"])


def test_the_reasons_come_when_they_are_asked_for(server):
    player = server.visit(server.store(arrange(hand="iron-axe"))[0])
    why = player.ask("why")
    assert "reasons" not in player.update
    assert why["reasons"][why["unavailable"][0]["reason"]]["code"] == "missing-resources"
    assert why["why_no_undo"] == "There is nothing to undo."


def test_a_hint_keeps_to_its_plan_while_the_player_follows_it(server):
    player = server.visit(server.open_table(None, None)["seats"][0])
    _, *rest = player.hint()["rest"]
    assert (player.take_hint(), player.ask("hint")) == (DONE, DONE)
    assert player.news["hint"]["rest"] == rest
    assert player.news["hint"]["why"]


def test_a_player_reviews_a_finished_game_and_plays_on_from_a_turn(server):
    links = server.open_table(None, None)
    link, player = links["seats"][0], server.visit(links["seats"][0])
    assert player.ask("act", **player.move()) == DONE
    assert server.request(link + "/branch", {"revision": 0})[0] == 409
    assert player.ask("leave") == DONE
    status, page = server.request(link + "/review")
    assert (status, f'href="{link}#from-0"' in page) == (200, True)
    assert server.request(links["spectators"] + "/review")[0] == 403
    assert server.request(link + "/branch", {"revision": 2})[1]["code"] == "nothing-to-play"

    again = server.visit(server.request(link + "/branch", {"revision": 1})[1]["link"])
    assert (again.update["revision"], again.update["can_undo"]) == (1, True)
    assert [seat["bot"] for seat in again.news["seats"]] == [None, "greedy"]
