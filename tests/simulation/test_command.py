import csv
import io
import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

import dwarven_smithy as ds
from dwarven_smithy._cli import simulate as command
from dwarven_smithy._cli.main import main
from dwarven_smithy.simulation import simulate
from simulation.kit import Crafter, item, tiny

KIT = "simulation.kit"


def write_table(path, axe_value=5):
    path.write_text(
        "id,kind,copies,value,price,recipe\n"
        f"iron,metal,22,1,2,\naxe,item,5,{axe_value},,iron\nring,item,2,9,,2 iron\n"
    )
    return str(path)


@pytest.fixture
def arguments(tmp_path):
    table = write_table(tmp_path / "cards.csv")
    return ["simulate", "--cards", table, "--games", "12", "--seed", "1", "--jobs", "1"]


def test_it_prints_tables_and_no_bar_into_a_pipe(capsys):
    assert main(["simulate", "--games", "2", "--bots", "Greedy, random", "--jobs", "1"]) == 0
    out, err = capsys.readouterr()
    assert err == ""
    assert out.startswith("2 games of 2 players (greedy and random), seed ")
    for heading in ("Card ", "Seat ", "Bot ", "Games ", "Ended by ", "At a glance"):
        assert f"\n\n{heading}" in out


def test_json_holds_the_functions_results(arguments, capsys):
    assert main([*arguments, "--bots", f"{KIT}:Crafter", "--json"]) == 0
    out = capsys.readouterr().out
    run = simulate(12, bots=[Crafter], rules=ds.Rules(cards=ds.load_cards(arguments[2])), seed=1)
    assert out == run.to_json() + "\n"
    data = json.loads(out)
    assert (data["format"], data["type"], data["games"], data["seed"]) == (1, "simulation", 12, 1)
    assert data["cards"]["axe"]["win_shift"]["low"] == run.cards["axe"].win_shift.low
    assert data["rules"]["cards"]["ring"]["recipe"] == ["iron", "iron"]


def test_json_has_null_for_what_is_unknown():
    rules = tiny(item("axe", copies=5), plugins=["open-market"])
    data = json.loads(simulate(1, bots=[Crafter], rules=rules, seed=1).to_json())
    assert (data["turns"]["low"], data["cards"]["iron"]["crafted"]) == (None, None)
    assert data["rules"]["plugins"] == [{"name": "open-market", "version": 1, "options": {}}]


@pytest.mark.slow
def test_it_compares_two_tables_and_writes_a_report(arguments, tmp_path, capsys):
    pytest.importorskip("matplotlib")
    other, report = write_table(tmp_path / "other.csv", axe_value=50), tmp_path / "report.html"
    more = ["--compare", other, "--bots", f"{KIT}:Crafter", "--json"]
    assert main([*arguments, *more, "--report", str(report)]) == 0
    assert json.loads(capsys.readouterr().out)["difference"]["top_score"]["low"] > 0
    assert "Balance comparison" in report.read_text(encoding="utf-8")


@pytest.mark.parametrize("name", ["games.csv", "games.jsonl"])
def test_a_tournament_streams_rows_and_records(name, arguments, tmp_path, capsys):
    rows, records = tmp_path / name, tmp_path / "records"
    more = ["--bots", f"{KIT}:Flaky,{KIT}:Crafter", "--crashes", str(tmp_path), "--json"]
    more += ["--rows", str(rows), "--records", str(records)]
    for _ in range(2):
        assert main(["tournament", *arguments[1:], *more]) == 0
        out, err = capsys.readouterr()
    lines = rows.read_text().splitlines()
    table = list(csv.DictReader(lines) if name.endswith("csv") else map(json.loads, lines))
    assert len(table) == 24
    wins = sum(float(row["win"]) for row in table if row["bot"] == "Flaky")
    assert wins / 12 == json.loads(out)["wins_by_bot"]["Flaky"]["value"]
    assert "Flaky forfeited" in err
    are_over = [ds.Match.load(path).state.is_over for path in sorted(records.iterdir())]
    assert are_over == [row["ending"] != "forfeit" for row in table[::2]]


def test_rows_replace_no_other_file_and_a_refused_run_leaves_them(arguments, tmp_path, capsys):
    other = Path(write_table(tmp_path / "other.csv"))
    assert main([*arguments, "--rows", str(other)]) == 1
    assert other.read_text().startswith("id,kind")
    (rows := tmp_path / "rows.csv").write_text("game,deal,seed\n")
    assert main([*arguments, "--rows", str(rows), "--players", "9"]) == 1
    assert rows.read_text() == "game,deal,seed\n"


def test_crashes_fail_the_command_and_leave_records(arguments, tmp_path, capsys):
    folder = tmp_path / "crashes"
    assert main([*arguments, "--bots", f"{KIT}:Flaky", "--crashes", str(folder)]) == 1
    out, err = capsys.readouterr()
    assert "dropped the hammer" in out
    assert "\x1b" not in out
    assert "Traceback" not in out + err
    record = min(folder.glob("*.txt"))
    assert ds.Match.load(record).revision >= 4
    assert "Traceback" in record.with_suffix(".log").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("more", "message"),
    [
        (["--report", "missing/report.html"], "cannot write missing"),
        (["--report", "."], "it is a folder"),
        (["--report", "cards.csv"], "this command reads it"),
        (["--crashes", "cards.csv"], "cannot write cards.csv"),
        (["--rows", "cards.csv"], "this command reads it"),
        (["--rows", "games.xlsx"], "a .csv or a .jsonl"),
        (["--records", "cards.csv"], "cannot write cards.csv"),
        (["--edition", "99"], "there is no edition 99"),
        (["--compare", "missing.csv"], "cannot read missing.csv"),
        (["--bots", "nowhere:Bot"], "cannot import the bot 'nowhere:Bot'"),
    ],
)
def test_faults_are_found_before_any_game(more, message, arguments, tmp_path, monkeypatch, capsys):
    pytest.importorskip("matplotlib")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(command, "simulate", pytest.fail)
    assert main([*arguments, *more]) == 1
    assert message in capsys.readouterr().err


@pytest.mark.parametrize(
    ("module", "extra", "option"),
    [("matplotlib", "report", "--report"), ("distributed", "dask", "--dask")],
)
def test_a_missing_extra_is_one_line_before_any_game(module, extra, option, monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, module, None)
    monkeypatch.setattr(command, "simulate", pytest.fail)
    assert main(["simulate", option, "unused"]) == 1
    assert capsys.readouterr().err.endswith(f"pip install 'dwarven-smithy[{extra}]'\n")


def test_a_terminal_gets_a_bar_that_is_wiped_at_the_end(arguments, monkeypatch):
    class Terminal(io.StringIO):
        def isatty(self):
            return True

    monkeypatch.setenv("COLUMNS", "80")
    monkeypatch.setattr(sys, "stderr", terminal := Terminal())
    assert main(arguments) == 0
    *_, full, wiped, _ = terminal.getvalue().split("\r")
    assert full.startswith(f"[{'#' * 30}] 12/12 games")
    assert wiped == " " * 79


@pytest.fixture
def stuck(arguments, tmp_path):
    """The command, once both of its workers have played some games and are stuck in another."""
    if os.name != "posix":
        pytest.skip("needs process groups")
    (sleepers := tmp_path / "sleepers").mkdir()
    paths = os.pathsep.join([str(Path(__file__).parents[1]), os.environ.get("PYTHONPATH", "")])
    more = ["--games", "100000", "--jobs", "2", "--bots", f"{KIT}:Sleeper", "--json"]
    with subprocess.Popen(
        [sys.executable, "-m", "dwarven_smithy", *arguments, *more],
        env={**os.environ, "PYTHONPATH": paths, "SLEEPERS": str(sleepers)},
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
        # A shell's background jobs ignore Ctrl-C, and hand that down.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        while len(list(sleepers.iterdir())) < 2 and process.poll() is None:
            time.sleep(0.05)
        yield process
        if process.returncode is None:
            os.killpg(process.pid, signal.SIGKILL)


# The workers share the command's pipes, so `communicate` returns only once all of them are gone.


@pytest.mark.slow
def test_ctrl_c_keeps_the_results_so_far_and_ends_the_workers(stuck):
    os.killpg(stuck.pid, signal.SIGINT)
    out, err = stuck.communicate(timeout=120)
    assert (stuck.returncode, err) == (130, "")
    assert json.loads(out)["interrupted"]
    assert json.loads(out)["games"] > 0


@pytest.mark.slow
def test_workers_do_not_outlive_a_command_that_is_killed(stuck):
    stuck.kill()
    assert stuck.communicate(timeout=120)[0] == ""


@pytest.fixture
def add_on(tmp_path):
    def write(name, pike):
        rows = f"pike,item,2,{pike},iron\nclub,item,2,5,iron\nfolly,item,2,1,7 iron"
        (tmp_path / name).write_text(f"id,kind,copies,value,recipe\n{rows}")
        return str(tmp_path / name)

    return write


def test_an_add_on_is_told_in_one_screen_and_the_rest_on_request(arguments, add_on, capsys):
    assert main([*arguments, "--add", add_on("new.csv", 500)]) == 0
    lines = capsys.readouterr().out.splitlines()
    assert len(lines) <= 24
    rows = {line.split("  ")[0]: line for line in lines}
    assert rows["folly"].endswith("never made")
    assert rows["top score"].endswith("*")
    assert main([*arguments, "--add", add_on("new.csv", 500), "--all"]) == 0
    assert "At a glance" in capsys.readouterr().out


def test_compare_takes_an_add_on_in_place_of_the_first(arguments, add_on, tmp_path, capsys):
    def values(second):
        more = ["--add", add_on("new.csv", 6), "--compare", second, "--json"]
        assert main([*arguments, *more]) == 0
        cards = json.loads(capsys.readouterr().out)["second"]["rules"]["cards"]
        return cards["axe"]["value"], cards["pike"]["value"]

    assert values(add_on("dearer.csv", 9)) == (5, 9)
    assert values(write_table(tmp_path / "whole.csv", axe_value=8)) == (8, 6)
