"""What `simulate` and `tournament` share: their options, their workers and their progress bar."""

from __future__ import annotations

import argparse
import contextlib
import logging
import shutil
import sys
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Executor

import dwarven_smithy as ds
from dwarven_smithy._base.extras import require
from dwarven_smithy._base.words import brief
from dwarven_smithy._cli import lab_files
from dwarven_smithy._cli.bots import bot_factories
from dwarven_smithy.simulation._findings import runs_of
from dwarven_smithy.simulation._results import Results
from dwarven_smithy.simulation._run import cores
from dwarven_smithy.simulation._tables import warnings

_DASK_SECONDS = 10


def add_lab_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--games", type=int, default=1000, metavar="N", help="default: 1000")
    add("--seed", type=int, metavar="N", help="default: a new one, which is shown")
    where = parser.add_mutually_exclusive_group()
    where.add_argument("--jobs", type=int, metavar="N", help="processes (default: one a core)")
    where.add_argument("--dask", metavar="ADDRESS", help="play on this Dask scheduler's workers")
    add("--json", action="store_true", help="print JSON in place of tables")
    add("--report", metavar="FILE.html", help="also write a web page with plots")
    add("--rows", metavar="FILE", help="write a row for each seat of each game, as .csv or .jsonl")
    add("--records", metavar="FOLDER", help="write the record of each game here")
    add("--crashes", metavar="FOLDER", help="write the records of crashed games here")


def run_games(play: Callable[..., Results], options: argparse.Namespace) -> int:
    """Call `simulate`, `compare` or `tournament`, deliver its results, and give the exit status."""
    bots = bot_factories(options.bots)
    lab_files.check_outputs(options)
    try:
        with (
            _workers(options) as (executor, jobs),
            lab_files.game_writer(options) as on_game,
            _progress_bar(options.games) as progress,
        ):
            results = play(
                games=options.games,
                players=options.players,
                bots=bots,
                seed=options.seed,
                jobs=jobs,
                executor=executor,
                progress=progress,
                on_game=on_game,
            )
    except ds.SmithyError as error:
        if "results" in error.facts:
            _deliver(error.facts["results"], options)
        raise
    _deliver(results, options)
    runs = runs_of(results).values()
    if any(run.interrupted for run in runs):
        return 130
    return 1 if any(run.crashed for run in runs) else 0


def _deliver(results: Results, options: argparse.Namespace) -> None:
    try:
        print(results.to_json() if options.json else results, flush=True)
        if options.json and any(run.crashes for run in runs_of(results).values()):
            for warning in warnings(results):
                lab_files.say(warning)
    finally:  # The files are wanted even if a pager has closed the pipe.
        lab_files.write_results(results, options)


@contextlib.contextmanager
def _workers(options: argparse.Namespace) -> Iterator[tuple[Executor | None, int]]:
    if options.dask is None:
        yield None, cores() if options.jobs is None else options.jobs
        return
    distributed = require("distributed", "dask", "--dask")
    # Dask logs with tracebacks what we tell in one line.
    for logger in ("distributed", "distributed.client"):
        logging.getLogger(logger).setLevel(logging.CRITICAL)
    try:
        if not options.dask.strip():
            raise ValueError("the address is empty")
        client = distributed.Client(options.dask, timeout=_DASK_SECONDS, set_as_default=False)
    except Exception as error:
        message = f"cannot reach a Dask scheduler at {brief(options.dask)}: {error}"
        raise ds.SmithyError(message, "no-scheduler") from error
    with contextlib.closing(client):
        threads = sum(client.nthreads().values())
        if not threads:
            lab_files.say("The scheduler has no workers yet; waiting for some.")
        # Twice as many, to have work ready for workers that join later.
        yield client.get_executor(pure=False), 2 * max(threads, cores())


@contextlib.contextmanager
def _progress_bar(games: int) -> Iterator[Callable[[int], None] | None]:
    if not sys.stderr.isatty() or games < 1:
        yield None
        return
    began, columns = time.monotonic(), shutil.get_terminal_size().columns - 1

    def show(done: int) -> None:
        done = min(done, games)  # A tournament finishes its last deal.
        words = f" {done:,}/{games:,} games"
        if done:
            left = round((time.monotonic() - began) * (games - done) / done)
            words += f", {left // 60}:{left % 60:02} left"
        width = max(0, min(30, columns - 42))
        line = f"[{'#' * (width * done // games):.<{width}}]{words}"
        print(f"\r{line[:columns]:<{columns}}", end="", file=sys.stderr, flush=True)

    try:
        show(0)
        yield show
    finally:
        print(f"\r{'':<{columns}}\r", end="", file=sys.stderr, flush=True)
