"""What `simulate`, `tune` and `tournament` share: their options, workers and progress bar."""

from __future__ import annotations

import argparse
import contextlib
import logging
from collections.abc import Callable, Iterator
from concurrent.futures import Executor
from typing import Any, TypeVar

import dwarven_smithy as ds
from dwarven_smithy._base.extras import require
from dwarven_smithy._base.words import brief
from dwarven_smithy._cli import lab_files
from dwarven_smithy._cli.bots import bot_factories
from dwarven_smithy._cli.progress import progress_bar
from dwarven_smithy.simulation._loops import find_loops
from dwarven_smithy.simulation._output.report import Reported, runs_of, warnings
from dwarven_smithy.simulation._play.batches import cores

R = TypeVar("R", bound=Reported)

_DASK_SECONDS = 10


def add_run_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--seed", type=int, metavar="N", help="default: a new one, which is shown")
    where = parser.add_mutually_exclusive_group()
    where.add_argument("--jobs", type=int, metavar="N", help="processes (default: one a core)")
    where.add_argument("--dask", metavar="ADDRESS", help="play on this Dask scheduler's workers")
    add("--json", action="store_true", help="print JSON in place of tables")
    add("--report", metavar="FILE.html", help="also write a web page with plots")
    parser.set_defaults(rows=None, records=None, crashes=None)


def add_lab_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--games", type=int, default=1000, metavar="N", help="default: 1000")
    add_run_arguments(parser)
    add("--rows", metavar="FILE", help="write a row for each seat of each game, as .csv or .jsonl")
    add("--records", metavar="FOLDER", help="write the record of each game here")
    add("--crashes", metavar="FOLDER", help="write the records of crashed games here")


def run_games(
    play: Callable[..., Reported],
    options: argparse.Namespace,
    text: Callable[[Any], str] = str,
    more_games: int = 0,
) -> int:
    """Call `simulate`, `compare` or `tournament`, deliver its results, and give the exit status."""
    bots, games = bot_factories(options.bots), options.games + more_games

    def play_games(progress: Callable[[int, int], None], **settings: object) -> Reported:
        progress(0, games)
        with lab_files.game_writer(options) as on_game:
            return play(
                games=options.games,
                bots=bots,
                # A tournament finishes its last deal.
                progress=lambda done: progress(min(done, games), games),
                on_game=on_game,
                **settings,
            )

    return exit_status(delivered(play_games, options, "{:,}/{:,} games".format, text))


def delivered(
    play: Callable[..., R],
    options: argparse.Namespace,
    count: Callable[[int, int], str],
    text: Callable[[R], str] = str,
) -> R:
    """Play with the workers and a bar, and print and write the results, partial ones too."""
    lab_files.check_outputs(options)
    try:
        with _workers(options) as (executor, jobs), progress_bar(count) as progress:
            results = play(
                players=options.players,
                seed=options.seed,
                jobs=jobs,
                executor=executor,
                progress=progress,
            )
    except ds.SmithyError as error:
        if "results" in error.facts:
            _deliver(error.facts["results"], options, str)
        raise
    _deliver(results, options, text)
    return results


def exit_status(results: Reported) -> int:
    runs = runs_of(results).values()
    if any(run.interrupted for run in runs):
        return 130
    return 1 if any(run.crashed for run in runs) else 0


def _deliver(results: R, options: argparse.Namespace, text: Callable[[R], str]) -> None:
    try:
        print(results.to_json() if options.json else text(results), flush=True)
        if options.json:
            runs = runs_of(results).values()
            if any(run.crashes or find_loops(run.rules).found for run in runs):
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
