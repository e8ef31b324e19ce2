"""Many tables share a commit, and none suffers for another's."""

import asyncio
import sqlite3
from contextlib import closing

import pytest

store_module = pytest.importorskip("online_table.store")


@pytest.fixture
def store(tmp_path):
    with closing(store_module.Store(tmp_path / "games.sqlite")) as store:
        yield store


def append_at_once(store, ids):
    async def run():
        writes = (store.append(id, 1, f"row of {id}", is_over=False) for id in ids)
        return await asyncio.gather(*writes, return_exceptions=True)

    return [error and error.code for error in asyncio.run(run())]


def test_moves_that_come_together_share_one_commit(store, monkeypatch):
    commits, to_thread = [], asyncio.to_thread
    monkeypatch.setattr(asyncio, "to_thread", lambda job: commits.append(job) or to_thread(job))
    assert append_at_once(store, "abcdefgh") == [None] * 8
    assert len(commits) == 1


def test_a_write_that_fails_spoils_no_other(store):
    assert append_at_once(store, "abac") == [None, None, "not-stored", None]
    assert [store.rows(id) for id in "abc"] == [["row of a"], ["row of b"], ["row of c"]]


def test_a_move_that_cannot_be_stored_is_not_made(server):
    player = server.visit(server.open_table(None, None)["seats"][0])
    with closing(sqlite3.connect(server.database)) as other_program:
        other_program.execute("BEGIN IMMEDIATE")
        assert player.ask("act", **player.move())["code"] == "not-stored"
    assert player.update["revision"] == 0
    assert player.ask("act", **player.move()) == {"type": "done"}
    assert player.update["revision"] == 1
