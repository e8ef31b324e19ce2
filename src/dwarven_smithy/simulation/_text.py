"""Results as plain text for a terminal."""

from __future__ import annotations

from dwarven_smithy._drawing.cells import columns, wrap
from dwarven_smithy.simulation import _tables
from dwarven_smithy.simulation._results import Comparison, Simulation
from dwarven_smithy.simulation._tables import Cell, Table


def to_text(results: object) -> str:
    # What matters most comes last, where it stays on the screen.
    if isinstance(results, Comparison):
        runs, head = [results.first, results.second], _tables.comparison_lines(results)
        wins, scores, games, endings, *cards = _tables.comparison_tables(results, str)
        tables = [_narrowed(table) for table in (*cards, wins, scores, games, endings)]
    else:
        assert isinstance(results, Simulation)
        runs, head = [results], _tables.simulation_lines(results)
        tables = [
            _tables.card_table(results, str),
            *_tables.player_tables(results),
            *_tables.game_tables(results),
            _tables.glance(results, str),
        ]
    blocks = [[line for words in head for line in wrap(words)]]
    if any(run.games for run in runs):
        blocks += map(_lines, tables)
    blocks += [wrap(line) + wrap(crash.error, lead="  ") for line, crash in _tables.crashes(runs)]
    blocks.append(list(_tables.warnings(*runs)))
    return "\n\n".join("\n".join(lines) for lines in blocks if lines)


def _narrowed(table: Table) -> Table:
    """A comparison fits 80 columns if only the change keeps its interval."""
    rows = [(label, [Cell(a.text), Cell(b.text), change]) for label, (a, b, change) in table.rows]
    return table._replace(rows=rows)


def _lines(table: Table) -> list[str]:
    rows = [[label] for label, _ in table.rows]
    for cells in zip(*(cells for _, cells in table.rows), strict=True):
        digits = max(len(cell.text) for cell in cells)
        for row, cell in zip(rows, cells, strict=True):
            row.append(f"{cell.text:>{digits}} {cell.interval}{'*' * cell.marked}")
    return columns([table.headings, *rows]) + (wrap(table.note) if table.note else [])
