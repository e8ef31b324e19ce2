"""However `play` ends, its file is whole or absent, and nothing else stays behind."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

import dwarven_smithy as ds
from dwarven_smithy._base.files import remove_drafts
from dwarven_smithy._cli.table.save_file import SaveFile

KILLED_IN_A_SAVE = """
import os, sys
from dwarven_smithy._cli.main import main

saves = iter(range(int(sys.argv[1])))
os.fsync = lambda file: next(saves, None) is None and os._exit(9)
sys.exit(main(["play", "--seed", "1", *sys.argv[2:]]))
"""


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def play(saves, *arguments):
    command = [sys.executable, "-c", KILLED_IN_A_SAVE, str(saves), *arguments]
    return subprocess.run(command, input=b"1\n", capture_output=True, timeout=60).returncode


def test_a_kill_in_the_first_save_leaves_the_name_free():
    assert play(0, "my [1].json") == 9
    assert not Path("my [1].json").exists()
    assert play(9, "my [1].json") == 0
    assert os.listdir() == ["my [1].json"]


def test_the_next_game_clears_up_after_a_later_kill():
    Path(".notes.0123abcd.tmp").touch()
    assert play(1) == 9
    assert (ds.Match.load("smithy-1.json").revision, len(os.listdir())) == (0, 3)
    assert play(9) == 0
    assert sorted(os.listdir()) == [".notes.0123abcd.tmp", "smithy-1.json", "smithy-2.json"]


def test_a_game_begins_in_an_empty_file():
    Path("my.json").touch()
    assert play(9, "my.json") == 0
    assert ds.Match.load("my.json").revision == 1


def test_a_save_outlasts_another_game_clearing_up(monkeypatch):
    chores = [lambda: remove_drafts("my.json")]
    monkeypatch.setattr(os, "fsync", lambda file: chores and chores.pop()())
    SaveFile.create("my.json", match := ds.Match(2, seed=1))
    assert (ds.Match.load("my.json"), os.listdir(), chores) == (match, ["my.json"], [])


@pytest.mark.parametrize("has_links", [True, False])
def test_a_name_that_is_taken_during_the_first_save_is_left_alone(monkeypatch, has_links):
    def refuse(*paths):
        raise PermissionError(1, "Operation not permitted")

    if not has_links:
        monkeypatch.setattr(os, "link", refuse)
    monkeypatch.setattr(os, "fsync", lambda file: Path("smithy-1.json").write_text("theirs"))
    assert SaveFile.numbered(ds.Match(2, seed=1)).path == "smithy-2.json"
    assert Path("smithy-1.json").read_text() == "theirs"
    assert sorted(os.listdir()) == ["smithy-1.json", "smithy-2.json"]
