"""The files that a run of many games writes: rows, records, crashes and the report."""

from __future__ import annotations

import argparse
import contextlib
import csv
import json
import os
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TextIO

import dwarven_smithy as ds
from dwarven_smithy._base.extras import require
from dwarven_smithy._base.files import FileKind, check_target, write_atomically
from dwarven_smithy._base.words import printable
from dwarven_smithy.simulation import PlayedGame
from dwarven_smithy.simulation._output.report import Reported, runs_of


def say(words: str) -> None:
    print(printable(words), file=sys.stderr)


def check_outputs(options: argparse.Namespace) -> None:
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
def game_writer(options: argparse.Namespace) -> Iterator[Callable[[PlayedGame], None] | None]:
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


def write_results(results: Reported, options: argparse.Namespace) -> None:
    _write_crashes(results, options.crashes)
    if options.report is not None:
        write_atomically(options.report, results.to_html())
        say(f"Wrote {options.report}")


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
