"""Results as plain text for a terminal."""

from __future__ import annotations

import textwrap
import unicodedata
from collections.abc import Iterator

from dwarven_smithy._records.words import printable
from dwarven_smithy.simulation import _tables
from dwarven_smithy.simulation._results import Comparison, Simulation
from dwarven_smithy.simulation._tables import Table

_INTERVALS = "Brackets hold 95% intervals."


def to_text(results: object) -> str:
    if isinstance(results, Comparison):
        runs = [results.first, results.second]
        head = [
            f"First: {_tables.rules_line(results.first.rules)}",
            f"Second: {_tables.rules_line(results.second.rules)}",
            _tables.deals_note(results),
        ]
        tables = _tables.comparison_tables(results, str)
    else:
        assert isinstance(results, Simulation)
        runs = [results]
        head = [f"Rules: {_tables.rules_line(results.rules)}"]
        tables = [
            _tables.card_table(results, str),
            *_tables.player_tables(results),
            *_tables.game_tables(results),
            _tables.glance(results, str),
        ]
    head = [_tables.headline(runs[0]), *head, _INTERVALS]
    blocks = [[line for words in head for line in textwrap.wrap(words, 80)]]
    if any(run.games for run in runs):
        blocks += [list(_lines(table)) for table in tables]
    for run, side in zip(runs, (" (first)", " (second)") if runs[1:] else ("",), strict=True):
        blocks += [
            [f"{_tables.crash_line(crash)}{side}", *(f"  {e}" for e in crash.error.split("\n"))]
            for crash in run.crashes
        ]
    blocks.append(list(_tables.warnings(*runs)))
    return "\n\n".join("\n".join(map(printable, lines)) for lines in blocks if lines)


def _lines(table: Table) -> Iterator[str]:
    labels = [table.headings[0], *(label for label, _ in table.rows)]
    label_width = max(map(_width, labels))
    columns = [[label + " " * (label_width - _width(label)) for label in labels]]
    for index, heading in enumerate(table.headings[1:]):
        cells = [cells[index] for _, cells in table.rows]
        digits = max((len(cell.text) for cell in cells), default=0)
        texts = [heading, *(f"{c.text:>{digits}} {c.interval}{'*' * c.marked}" for c in cells)]
        width = max(map(len, texts))
        columns.append([text.ljust(width) for text in texts])
    for row in zip(*columns, strict=True):
        yield "  ".join(row).rstrip()
    yield from textwrap.wrap(table.note, 80)


def _width(text: str) -> int:
    letters = (letter for letter in text if not unicodedata.combining(letter))
    return sum(2 if unicodedata.east_asian_width(letter) in "WF" else 1 for letter in letters)
