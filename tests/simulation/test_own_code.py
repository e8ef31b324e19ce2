"""The user's own plugin files and bots, in every command and in other processes."""

import json
import multiprocessing
import os
import pickle
import subprocess
import sys

import pytest

import dwarven_smithy as ds
from dwarven_smithy._cli.bots import bot_kinds
from dwarven_smithy._cli.main import main
from dwarven_smithy.bots import GreedyBot, RandomBot, SearchBot
from simulation.kit import HOUSE_RULES, MY_BOTS


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", [*sys.path])
    (tmp_path / "ideas").mkdir()
    # Its name must not hide Python's own module.
    (tmp_path / "ideas" / "random.py").write_text(HOUSE_RULES, encoding="utf-8-sig")
    (tmp_path / "my_bots.py").write_text(MY_BOTS)
    yield tmp_path
    sys.modules.pop("my_bots", None)


def play(monkeypatch, *arguments, typed=("end",)):
    pytest.importorskip("rich")
    lines = iter([*typed, *["draw resource"] * 4, "quit"])
    monkeypatch.setattr("builtins.input", lambda prompt="": next(lines))
    return main(["play", "game.json", *arguments])


@pytest.mark.slow
@pytest.mark.skipif(
    "forkserver" not in multiprocessing.get_all_start_methods(), reason="needs a fork server"
)
def test_fresh_processes_get_a_plugin_file_and_a_bot_and_later_ones_can_be_interrupted(
    folder, capsys
):
    arguments = ["tournament", "--bots", "my_bots:Last:skip=2,my_bots:Last", "--games", "12"]
    arguments += ["--plugin", "ideas/random.py:wage=2", "--seed", "1", "--json"]
    (folder / "ideas" / "run.py").write_text(
        "import multiprocessing, signal, sys\n"
        "from dwarven_smithy._cli.main import main\n"
        "if __name__ == '__main__':\n"
        "    multiprocessing.set_start_method('forkserver')\n"
        "    main(sys.argv[1:])\n"
        "    with multiprocessing.Pool(1) as pool:\n"
        "        assert not pool.apply(signal.pthread_sigmask, (signal.SIG_BLOCK, []))\n"
    )
    command = [sys.executable, "-P", "ideas/run.py", *arguments, "--jobs", "2"]
    out = subprocess.check_output(command, text=True, timeout=120)
    assert main([*arguments, "--jobs", "1"]) == 0
    assert out == capsys.readouterr().out
    data = json.loads(out)
    assert (data["players"], data["games"], data["bots"]) == (3, 12, ["Last(skip=2)", "Last"])
    assert data["rules"]["plugins"] == [{"name": "house", "version": 1, "options": {"wage": 2}}]
    assert set(data["forfeits"].values()) == {0}


@pytest.mark.slow
def test_a_demo_and_the_cards_take_a_plugin_file_and_its_player_count(capsys):
    assert main(["demo", "--plugin", "ideas/random.py", "--seed", "1"]) == 0
    assert "Dvalin" in capsys.readouterr().out
    assert main(["cards", "--plugin", "ideas/random.py"]) == 0
    assert "enough for 3 players" in capsys.readouterr().out


def test_a_save_holds_no_path_and_opens_again_with_the_file(folder, monkeypatch, capsys):
    plugin = ["--plugin", "ideas/random.py"]
    assert play(monkeypatch, *plugin, "--seed", "1") == 0
    assert "play game.json --plugin ideas/random.py" in capsys.readouterr().out
    assert "random.py" not in (folder / "game.json").read_text()
    assert main(["replay", "game.json"]) == 1
    assert "--plugin FILE.py" in capsys.readouterr().err
    assert main(["replay", "game.json", *plugin]) == 0
    assert play(monkeypatch, *plugin) == 0


def test_play_seats_any_bot_but_a_save_never_imports_one(monkeypatch, capsys):
    bots = ["--bots", "my_bots:Last:skip=1,search:iterations=2"]
    assert play(monkeypatch, *bots, "--seed", "1") == 0
    assert f"play game.json {' '.join(bots)}" in capsys.readouterr().out
    assert ds.Match.load("game.json").view(None).turn == 4
    del sys.modules["my_bots"]
    assert play(monkeypatch) == 1
    assert f"give {' '.join(bots)}" in capsys.readouterr().err
    assert "my_bots" not in sys.modules
    assert play(monkeypatch, *bots) == 0
    assert ds.Match.load("game.json").view(None).turn == 7


@pytest.mark.parametrize(
    ("source", "message"),
    [
        (None, "cannot read broken.py"),
        ("name = 'x'\n1 / 0\n", "broken.py, line 2: ZeroDivisionError"),
        ("def (:\n", "SyntaxError"),
        ("raise SystemExit(3)\n", "SystemExit"),
        ("x = 1\n", "broken.py holds no plugin"),
        (HOUSE_RULES + "class Two:\n    smithy_cards = 1\n", "the plugins House and Two"),
    ],
    ids=["missing", "raises", "syntax", "exits", "none", "two"],
)
def test_a_bad_plugin_file_is_one_line(source, message, folder, capsys):
    if source is not None:
        (folder / "broken.py").write_text(source)
    assert main(["demo", "--plugin", "broken.py"]) == 1
    assert message in capsys.readouterr().err


def test_a_file_may_declare_hooks_beside_its_class(folder, capsys):
    spec = "@plugin.hookspec\ndef smithy_house_rent(position):\n    pass\n"
    (folder / "host.py").write_text(HOUSE_RULES + spec)
    assert main(["cards", "--plugin", "host.py"]) == 0
    assert "enough for 3 players" in capsys.readouterr().out


def test_a_faulty_bot_ends_play_with_one_line_and_a_saved_game(folder, monkeypatch, capsys):
    (folder / "my_bots.py").write_text(MY_BOTS.replace("actions[-1]", "1 / 0"))
    assert play(monkeypatch, "--bots", "my_bots:Last", "--seed", "1") == 1
    assert "the bot 'my_bots:Last' failed: ZeroDivisionError" in capsys.readouterr().err
    assert ds.Match.load("game.json").state.to_act == 1


def test_a_file_may_be_the_plugin_itself(folder, capsys):
    (folder / "solo.py").write_text(
        "from dwarven_smithy.plugin import hookimpl\nname = 'solo'\n"
        "@hookimpl\ndef smithy_player_counts():\n    return [1]\n"
    )
    assert main(["simulate", "--plugin", "solo.py", "--games", "2", "--jobs", "2"]) == 0
    assert capsys.readouterr().out.startswith("2 games of 1 player ")


@pytest.mark.parametrize(
    ("text", "kinds"),
    [
        ("Greedy, random", ["greedy", "random"]),
        ("search:iterations=5,greedy", ["search:iterations=5", "greedy"]),
        ("a.b:C:x=1, y=[1,2],m:D", ["a.b:C:x=1,y=[1,2]", "m:D"]),
        ('m:C:path="a,b",random', ['m:C:path="a,b"', "random"]),
    ],
)
def test_commas_part_both_bots_and_their_options(text, kinds):
    assert bot_kinds(text) == kinds


@pytest.mark.parametrize(
    ("bots", "message"),
    [
        ("my_bots:Last:skips=1", "did you mean 'skip'"),
        ("my_bots:Last:seed=1", "no option 'seed'"),
        ("my_bots:Lost", "cannot import the bot 'my_bots:Lost'"),
        ("my_bots.py:Last", "without the folder or '.py'"),
        ("search:iterations=many", "iterations"),
        ("fractions:Fraction", "is called with seed="),
    ],
)
def test_a_bad_bot_is_refused_before_any_game(bots, message, capsys):
    assert main(["simulate", "--bots", bots]) == 1
    assert message in capsys.readouterr().err


def choices(bot):
    view = ds.view(ds.new_game(2, seed=1), 0)
    return [view.actions.index(bot.choose(view, view.actions)) for _ in range(40)]


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_an_unseeded_bot_does_not_repeat_itself_after_a_fork():
    bot, context = RandomBot(), multiprocessing.get_context("fork")
    answers = context.SimpleQueue()
    child = context.Process(target=lambda: answers.put(choices(bot)))
    child.start()
    assert choices(bot) != answers.get()
    child.join()


def test_copies_of_a_bot_play_alike_only_if_it_has_a_seed():
    for seed in (None, 1):
        parcel = pickle.dumps(RandomBot(seed))
        assert (choices(pickle.loads(parcel)) == choices(pickle.loads(parcel))) == (seed == 1)
    for bot in (GreedyBot(), SearchBot(iterations=2)):
        assert type(pickle.loads(pickle.dumps(bot))) is type(bot)


WITH_AN_EVENT = """
import attrs
from dwarven_smithy.plugin import *

@attrs.frozen(kw_only=True)
class {0}(Event):
    pass

@hookimpl
def smithy_events():
    yield {0}
"""
QUAKE = f"""{WITH_AN_EVENT.format("Shook")}
name = "quake"

@hookimpl
def smithy_phases():
    yield Phase("shake", lambda game, seat: game.emit(Shook(seat=seat)), after="start")

@hookimpl
def smithy_triggers():
    from cover import Covered
    yield Trigger(Covered, lambda game, seat, event: game.gain(seat, 1000))
"""
COVER = f"""{WITH_AN_EVENT.format("Covered")}
from quake import Shook
name = "cover"

@hookimpl
def smithy_triggers():
    yield Trigger(Shook, lambda game, seat, event: game.emit(Covered(seat=seat)))
"""


@pytest.mark.parametrize(
    ("order", "method"), [(1, None), (-1, None), pytest.param(1, "spawn", marks=pytest.mark.slow)]
)
def test_plugin_files_import_each_others_events(folder, capsys, monkeypatch, order, method):
    monkeypatch.setattr(multiprocessing, "get_start_method", lambda: method)
    (folder / "quake.py").write_text(QUAKE)
    (folder / "ideas" / "cover.py").write_text(COVER)
    plugins = [f"--plugin={file}" for file in ["quake.py", "ideas/cover.py"][::order]]
    flags = ["--games=2", "--bots=random", "--json", f"--jobs={2 if method else 1}"]
    assert main(["simulate", *plugins, *flags]) == 0
    assert min(map(int, json.loads(capsys.readouterr().out)["score_counts"])) > 1000
