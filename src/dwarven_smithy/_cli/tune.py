"""`dwarven-smithy tune`: finds what added cards are worth, and the fair number for each ``?``."""

from __future__ import annotations

import argparse
import os
import re
from functools import partial
from pathlib import Path

from dwarven_smithy._base.files import write_atomically
from dwarven_smithy._base.words import counted, listed
from dwarven_smithy._cli.arguments import add_rules_arguments, rules_from
from dwarven_smithy._cli.lab import add_run_arguments, check_file, check_unused, delivered, say
from dwarven_smithy._tables.open_sheet import OpenSheet
from dwarven_smithy.simulation import Tuning, tune

_PLURAL_OF_ONE = re.compile(r"\b1 (more |guild )?\w+s\b(?<!less)")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("file", metavar="FILE", help="a sheet of new or changed cards, with ? for open numbers")
    add("--out", metavar="FILE", help="write the sheet with the fair numbers in it")
    add("--force", action="store_true", help="let --out replace another file than the sheet")
    add("--players", type=int, metavar="N", help="default: 2, if the rules allow that")
    add_rules_arguments(parser)
    add_run_arguments(parser)


def run(options: argparse.Namespace) -> int:
    rules = rules_from(options)
    sheet = OpenSheet(options.file, options.encoding)
    if options.out is not None:
        _check_out(sheet, options)
    play = partial(tune, options.file, rules=rules, encoding=options.encoding)
    count = "{:,} of at most {:,} games".format
    return delivered(play, options, count, write=partial(_write_out, options))


def _write_out(options: argparse.Namespace, results: Tuning) -> None:
    if options.out is None:
        return
    numbers = {id: number for id, number in results.numbers.items() if number is not None}
    # It is read again, so that what the designer has saved in the meantime is kept.
    sheet = OpenSheet(options.file, options.encoding)
    write_atomically(options.out, sheet.contents(numbers, options.out))
    left = [id for id in results.numbers if id not in numbers]
    rest = f" The '?' is still in {listed(left)}." if left else ""
    # A sentence is printed as it was typed, and only the "?" may change.
    if ones := [id for id in numbers if _PLURAL_OF_ONE.search(results.rules.cards[id].ability)]:
        rest += f" Check the plural after the 1 in {listed(ones)}."
    say(f"Wrote {options.out}, with {counted(len(numbers), 'number')} in it.{rest}")


def _check_out(sheet: OpenSheet, options: argparse.Namespace) -> None:
    """Fail now, and not after the games."""
    out = options.out
    check_file(Path(out), "card table", [options.cards, *options.add])
    sheet.contents(dict.fromkeys(sheet.columns, 1), out)
    if not (os.path.exists(out) and os.path.samefile(out, sheet.path)):
        check_unused(out, options)
