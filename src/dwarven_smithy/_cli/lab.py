"""What `simulate`, `tune` and `tournament` share: options, workers, progress and output files."""

from __future__ import annotations

import argparse
import contextlib
import csv
import json
import logging
import os
import shutil
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Executor
from pathlib import Path
from typing import Any, TextIO, TypeVar

import dwarven_smithy as ds
from dwarven_smithy._base.extras import require
from dwarven_smithy._base.files import FileKind, check_target, write_atomically
from dwarven_smithy._base.words import brief, printable
from dwarven_smithy._cli.bots import bot_factories
from dwarven_smithy.simulation import PlayedGame
from dwarven_smithy.simulation._loops import find_loops
from dwarven_smithy.simulation._output.report import Reported, runs_of, warnings
from dwarven_smithy.simulation._play.batches import cores

R = TypeVar("R", bound=Reported)

_DASK_SECONDS = 10  # To wait for the scheduler.
_WIDEST_BAR, _ROOM_FOR_WORDS = 30, 42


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
        with _game_writer(options) as on_game:
            return play(
                games=options.games,
                bots=bots,
                # A tournament finishes its last deal.
                progress=lambda done: progress(min(done, games), games),
                on_game=on_game,
                **settings,
            )

    return delivered(play_games, options, "{:,}/{:,} games".format, text)


def delivered(
    play: Callable[..., R],
    options: argparse.Namespace,
    count: Callable[[int, int], str],
    text: Callable[[R], str] = str,
    write: Callable[[R], None] = lambda results: None,
) -> int:
    """Play with the workers and a bar, print and write the results, and give the exit status.

    That holds for partial results too. `write` is for a file of the command's own.
    """
    _check_outputs(options)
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
            _deliver(error.facts["results"], options, str, write)
        raise
    _deliver(results, options, text, write)
    runs = runs_of(results).values()
    if any(run.interrupted for run in runs):
        return 130
    return 1 if any(run.crashed for run in runs) else 0


def _deliver(
    results: R, options: argparse.Namespace, text: Callable[[R], str], write: Callable[[R], None]
) -> None:
    try:
        print(results.to_json() if options.json else text(results), flush=True)
        if options.json:
            runs = runs_of(results).values()
            if any(run.crashes or find_loops(run.rules).found for run in runs):
                for warning in warnings(results):
                    say(warning)
    finally:  # The files are wanted even if a pager has closed the pipe.
        write(results)
        _write_crashes(results, options.crashes)
        if options.report is not None:
            write_atomically(options.report, results.to_html())
            say(f"Wrote {options.report}")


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
            say("The scheduler has no workers yet; waiting for some.")
        # Twice as many, to have work ready for workers that join later.
        yield client.get_executor(pure=False), 2 * max(threads, cores())


@contextlib.contextmanager
def progress_bar(count: Callable[[int, int], str]) -> Iterator[Callable[[int, int], None]]:
    """Gives what to call with how much is done, and of how much. `count` puts that in words."""
    if not sys.stderr.isatty():
        yield lambda done, total: None
        return
    began, columns = time.monotonic(), shutil.get_terminal_size().columns - 1

    def show(done: int, total: int) -> None:
        words = f" {count(done, total)}"
        if done:
            left = round((time.monotonic() - began) * (total - done) / done)
            words += f", -{left // 60}:{left % 60:02}"
        width = max(0, min(_WIDEST_BAR, columns - _ROOM_FOR_WORDS))
        line = f"[{'#' * (width * done // max(total, 1)):.<{width}}]{words}"
        print(f"\r{line[:columns]:<{columns}}", end="", file=sys.stderr, flush=True)

    try:
        yield show
    finally:
        print(f"\r{'':<{columns}}\r", end="", file=sys.stderr, flush=True)


def say(words: str) -> None:
    print(printable(words), file=sys.stderr)


def _check_outputs(options: argparse.Namespace) -> None:
    """Fail now, and not after an hour of games."""
    tables = [options.cards, *options.add, *map(vars(options).get, ("compare", "file"))]
    if options.report is not None:
        require("matplotlib", "report", "--report")
        check_file(Path(options.report), "web page", tables)
    if options.rows is not None:
        rows = Path(options.rows)
        check_file(rows, "file of rows", tables)
        if rows.suffix.lower() not in (".csv", ".jsonl"):
            raise _unwritable(rows, "rows go into a .csv or a .jsonl file")
        if options.report is not None and Path(options.report).resolve() == rows.resolve():
            raise _unwritable(rows, "the report goes there")
    for name in (options.crashes, options.records):
        if name is not None:
            folder = Path(name)
            _check_folder(folder if os.path.exists(folder) else folder.parent, folder)


def check_file(file: Path, kind: FileKind, tables: list[str | None]) -> None:
    check_target(file, kind, inputs=tables)
    if os.path.isfile(file) or not os.path.exists(file):
        _check_folder(Path(os.path.realpath(file)).parent, file)


def check_unused(file: str, options: argparse.Namespace) -> None:
    if os.path.isfile(file) and os.path.getsize(file) and not options.force:
        message = f"{file} exists already; choose another name, or add --force to replace it"
        raise ds.SmithyError(printable(message), "bad-file", file=file)


def _check_folder(folder: Path, target: Path) -> None:
    with _writing(target):
        tempfile.TemporaryFile(dir=folder).close()
        with contextlib.suppress(FileNotFoundError):
            target.stat()  # Its name may be too long.


@contextlib.contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise _unwritable(path, error.strerror) from error


def _unwritable(path: Path, why: object) -> ds.SmithyError:
    return ds.SmithyError(f"cannot write {path}: {why}", "bad-file", file=str(path))


@contextlib.contextmanager
def _game_writer(options: argparse.Namespace) -> Iterator[Callable[[PlayedGame], None] | None]:
    """What writes each game's rows and record as it comes, if either was asked for."""
    rows = None if options.rows is None else _RowFile(Path(options.rows))

    def write(game: PlayedGame) -> None:
        if rows is not None:
            rows.write(game)
        if options.records is not None:
            _write_record(game, Path(options.records))

    try:
        yield None if rows is None and options.records is None else write
    finally:
        if rows is not None:
            rows.close()


class _RowFile:
    """It opens with the first game, so that a run that is refused leaves an older file whole."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._file: TextIO | None = None

    def write(self, game: PlayedGame) -> None:
        with _writing(self._path):
            is_first = self._file is None
            self._file = self._file or self._path.open("w", encoding="utf-8", newline="")
            if self._path.suffix.lower() == ".jsonl":
                self._file.writelines(f"{json.dumps(row)}\n" for row in game.rows)
            else:
                table = csv.DictWriter(self._file, list(game.rows[0]))
                if is_first:
                    table.writeheader()
                table.writerows(game.rows)
            self._file.flush()  # For whoever reads along, and in case the run is killed.

    def close(self) -> None:
        if self._file is not None:
            with _writing(self._path):
                self._file.close()


def _write_record(game: PlayedGame, folder: Path) -> None:
    try:
        record = game.match().record()
    except ds.SmithyError as error:  # A faulty plugin must not cost the rest of the run.
        say(f"Game {game.number} has no record: {error}")
        return
    first = game.rows[0]
    side = f"-{first['side']}" if "side" in first else ""
    seats = "".join(printable(f"# Seat {row['seat']}: {row['bot']}") + "\n" for row in game.rows)
    with _writing(folder):
        folder.mkdir(exist_ok=True)
    # The deal's seed keeps apart the games of several runs.
    _write(folder / f"game-{game.number:06}{side}-{first['seed']}.txt", "record", seats + record)


def _write(path: Path, kind: FileKind, text: str) -> None:
    check_target(path, kind)
    write_atomically(path, text)


def _write_crashes(results: Reported, folder: str | None) -> None:
    """Without a folder they go to a temporary one, so that no crash is ever without its record."""
    crashes = {
        f"seed-{run.seed}-game-{crash.game}-{side}".removesuffix("-"): crash
        for side, run in runs_of(results).items()
        for crash in run.crashes
    }
    if not crashes:
        return
    with _writing(Path(folder or "the crashes")):
        place = Path(folder or tempfile.mkdtemp(prefix="dwarven-smithy-crashes-"))
        place.mkdir(exist_ok=True)
    for name, crash in crashes.items():
        _write(place / f"{name}.log", "traceback", crash.traceback)
        if crash.record is not None:
            _write(place / f"{name}.txt", "record", crash.record)
    say(f"Records (.txt, for `replay --all-hands`) and tracebacks (.log) are in {place}")
