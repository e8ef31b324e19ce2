"""Against a real Dask cluster of processes, on this machine alone."""

import json
import os
import signal
import socket
import subprocess
import sys
from pathlib import Path

import pytest

from dwarven_smithy._cli import lab as command
from dwarven_smithy._cli.main import main
from dwarven_smithy.simulation import simulate
from dwarven_smithy.simulation._play import batches
from dwarven_smithy.simulation._tune import rounds
from simulation.kit import HOUSE_RULES, MY_BOTS, Crafter, Flaky, tiny

distributed = pytest.importorskip("distributed")


@pytest.fixture(scope="module")
def client():
    with (
        pytest.MonkeyPatch.context() as patch,
        distributed.LocalCluster(
            n_workers=0,
            threads_per_worker=1,
            host="127.0.0.1",
            dashboard_address=None,
            # Even with no dashboard, the scheduler serves status pages. Keep those local too.
            scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
        ) as cluster,
        distributed.Client(cluster, set_as_default=False) as client,
    ):
        patch.syspath_prepend(Path(__file__).parents[1])
        cluster.scale(2)
        client.wait_for_workers(2, timeout=120)
        yield client


@pytest.mark.slow
def test_the_command_gives_the_same_json_on_a_cluster(client, capsys):
    arguments = ["simulate", "--games", "4", "--bots", "random", "--seed", "1", "--json"]
    assert main([*arguments, "--dask", client.scheduler.address]) == 0
    on_cluster = capsys.readouterr().out
    assert main([*arguments, "--jobs", "1"]) == 0
    assert on_cluster == capsys.readouterr().out
    assert json.loads(on_cluster)["games"] == 4


@pytest.mark.slow
def test_tune_gives_the_same_answers_on_a_cluster(client, tmp_path, monkeypatch, capsys):
    for name, number in (("_PILOT_DEALS", 1), ("_ROUND_DEALS", 2), ("_MOST_ROUNDS", 1)):
        monkeypatch.setattr(rounds, name, number)
    (path := tmp_path / "new.csv").write_text("name,kind,value,recipe\nPike,item,?,iron")
    arguments = ["tune", str(path), "--seed", "1", "--json"]
    assert main([*arguments, "--dask", client.scheduler.address]) == 0
    on_cluster = capsys.readouterr().out
    assert main([*arguments, "--jobs", "1"]) == 0
    assert on_cluster == capsys.readouterr().out
    assert json.loads(on_cluster)["games"] == 17


SCRIPT = """
import sys

from distributed import Client

import dwarven_smithy as ds
from dwarven_smithy.simulation import simulate, tournament

run = {"bots": {"main": Last, "lambda": lambda seed: Last(seed, 3)}, "seed": 1}
run["rules"] = ds.Rules(plugins=[House(wage=3)])
with Client(sys.argv[1]) as client:
    for play in (simulate, tournament):
        there = play(2, executor=client.get_executor(pure=False), **run)
        assert there == play(2, **run) and not there.crashes
"""


@pytest.mark.slow
def test_workers_get_what_they_cannot_import(client, tmp_path, capsys):
    # These workers never ran the script, just as those that `dask worker` starts.
    (script := tmp_path / "script.py").write_text(HOUSE_RULES + MY_BOTS + SCRIPT)
    subprocess.run([sys.executable, script, client.scheduler.address], check=True, timeout=120)

    (house := tmp_path / "house.py").write_text(HOUSE_RULES)
    arguments = ["simulate", "--games", "2", "--bots", "random", "--plugin", str(house)]
    assert main([*arguments, "--dask", client.scheduler.address]) == 0
    assert "house:work" in capsys.readouterr().out


@pytest.mark.slow
def test_a_worker_stopped_midway_changes_no_result(client, monkeypatch):
    monkeypatch.setattr(batches, "_BATCH_SECONDS", 0.01)
    run = {"bots": [Flaky, Crafter], "rules": tiny(), "seed": 1}
    address, pid = client.run(os.getpid).popitem()
    stopped_at = []

    def stop_a_worker(done):
        if done >= 30 and not stopped_at:
            os.kill(pid, signal.SIGTERM if os.name == "nt" else signal.SIGKILL)
            stopped_at.append(done)

    executor = client.get_executor(pure=False)
    on_cluster = simulate(200, executor=executor, jobs=2, progress=stop_a_worker, **run)
    assert stopped_at[0] < 150
    assert address not in client.nthreads()
    assert on_cluster == simulate(200, **run)


def test_a_scheduler_that_does_not_answer_is_one_line(monkeypatch, capsys):
    monkeypatch.setattr(command, "_DASK_SECONDS", 0.2)
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))  # It holds the port, and never listens.
        assert main(["simulate", "--dask", f"tcp://127.0.0.1:{ours.getsockname()[1]}"]) == 1
    assert capsys.readouterr().err.startswith("dwarven-smithy: cannot reach a Dask scheduler")
