"""`dwarven-smithy simulate`: many games between bots, and a report on the balance."""

from __future__ import annotations

import argparse
import contextlib
import logging
import os
import pkgutil
import shutil
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Executor
from pathlib import Path
from typing import Any

import dwarven_smithy as ds
from dwarven_smithy._cli.arguments import add_rules_arguments, rules_from
from dwarven_smithy._formats.extras import require
from dwarven_smithy._formats.files import write_atomically
from dwarven_smithy._records.words import brief, printable
from dwarven_smithy.simulation import Comparison, Simulation, compare, simulate
from dwarven_smithy.simulation._run import cores

_DASK_SECONDS = 10


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--games", type=int, default=1000, metavar="N", help="default: 1000")
    add("--players", type=int, metavar="N", help="default: 2, or one for each bot")
    add(
        "--bots",
        default="greedy",
        metavar="LIST",
        help="greedy, random, search or your own module:Class, joined by commas; "
        "they take turns at the seats (default: greedy)",
    )
    add_rules_arguments(parser)
    add("--compare", metavar="FILE", help="a second card table, to play on the same deals")
    add("--seed", type=int, metavar="N", help="default: a new one, which is shown")
    where = parser.add_mutually_exclusive_group()
    where.add_argument("--jobs", type=int, metavar="N", help="processes (default: one a core)")
    where.add_argument("--dask", metavar="ADDRESS", help="play on this Dask scheduler's workers")
    add("--json", action="store_true", help="print JSON in place of tables")
    add("--report", metavar="FILE.html", help="also write a web page with plots")
    add("--crashes", metavar="FOLDER", help="write the records of crashed games here")


def run(options: argparse.Namespace) -> int:
    rules = rules_from(options)
    other = None
    if options.compare is not None:
        other = rules.replace(cards=ds.load_cards(options.compare, options.encoding))
    bots = [_bot(name.strip()) for name in options.bots.split(",")]
    _check_outputs(options)

    results: Simulation | Comparison
    try:
        with _workers(options) as (executor, jobs), _progress_bar(options.games) as progress:
            how: dict[str, Any] = {"players": options.players, "bots": bots, "seed": options.seed}
            how |= {"jobs": jobs, "executor": executor, "progress": progress}
            if other is None:
                results = simulate(options.games, rules=rules, **how)
            else:
                results = compare(rules, other, options.games, **how)
    except ds.SmithyError as error:
        if "results" in error.facts:
            _deliver(error.facts["results"], options)
        raise
    _deliver(results, options)
    runs = _runs(results).values()
    if any(run.interrupted for run in runs):
        return 130
    return 1 if any(run.crashed for run in runs) else 0


def _bot(name: str) -> Any:
    if ":" not in name:
        return name.lower()
    try:
        return pkgutil.resolve_name(name)
    except Exception as error:
        message = f"cannot import the bot {brief(name)}: {type(error).__name__}: {error}"
        raise ds.RulesError(message, option="bots") from error


def _check_outputs(options: argparse.Namespace) -> None:
    """Fail now, and not after an hour of games."""
    if options.report is not None:
        require("matplotlib", "report", "--report")
        report = Path(options.report)
        if os.path.isdir(report):
            raise _unwritable(report, "it is a folder")
        if os.path.isfile(report) or not os.path.exists(report):
            _check_folder(Path(os.path.realpath(report)).parent, report)
        for table in (options.cards, options.compare):
            if table and os.path.exists(report) and report.samefile(table):
                raise _unwritable(report, "it is the card table")
    if options.crashes is not None:
        folder = Path(options.crashes)
        _check_folder(folder if os.path.exists(folder) else folder.parent, folder)


def _check_folder(folder: Path, target: Path) -> None:
    try:
        tempfile.TemporaryFile(dir=folder).close()
        with contextlib.suppress(FileNotFoundError):
            target.stat()  # Its name may be too long.
    except OSError as error:
        raise _unwritable(target, error.strerror) from error


def _unwritable(path: Path, why: object) -> ds.SmithyError:
    return ds.SmithyError(f"cannot write {path}: {why}", "bad-file", file=str(path))


def _runs(results: Simulation | Comparison) -> dict[str, Simulation]:
    if isinstance(results, Comparison):
        return {"-first": results.first, "-second": results.second}
    return {"": results}


def _deliver(results: Simulation | Comparison, options: argparse.Namespace) -> None:
    try:
        print(results.to_json() if options.json else results, flush=True)
    finally:  # The files are wanted even if a pager has closed the pipe.
        _write_crashes(results, options.crashes)
        if options.report is not None:
            write_atomically(options.report, results.to_html())
            _say(f"Wrote {options.report}")


def _write_crashes(results: Simulation | Comparison, folder: str | None) -> None:
    """Without a folder they go to a temporary one, so that no crash is ever without its record."""
    crashes = {
        f"seed-{run.seed}-game-{crash.game}{side}": crash
        for side, run in _runs(results).items()
        for crash in run.crashes
    }
    if not crashes:
        return
    try:
        place = Path(folder or tempfile.mkdtemp(prefix="dwarven-smithy-crashes-"))
        place.mkdir(exist_ok=True)
    except OSError as error:
        raise _unwritable(Path(folder or "the crashes"), error.strerror) from error
    for name, crash in crashes.items():
        write_atomically(place / f"{name}.log", crash.traceback)
        if crash.record is not None:
            write_atomically(place / f"{name}.txt", crash.record)
    _say(f"Records (.txt, for `dwarven-smithy replay`) and tracebacks (.log) are in {place}")


def _say(words: str) -> None:
    print(printable(words), file=sys.stderr)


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
            _say("The scheduler has no workers yet; waiting for some.")
        # Twice as many, to have work ready for workers that join later.
        yield client.get_executor(pure=False), 2 * max(threads, cores())


@contextlib.contextmanager
def _progress_bar(games: int) -> Iterator[Callable[[int], None] | None]:
    if not sys.stderr.isatty() or games < 1:
        yield None
        return
    began, columns = time.monotonic(), shutil.get_terminal_size().columns - 1

    def show(done: int) -> None:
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
