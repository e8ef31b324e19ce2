"""Results as plain text for a terminal."""

from __future__ import annotations

from dwarven_smithy._render.cells import columns, wrap
from dwarven_smithy.simulation import _tables
from dwarven_smithy.simulation._findings import (
    ComparisonFindings,
    Findings,
    TournamentFindings,
    runs_of,
)
from dwarven_smithy.simulation._tables import Cell, Table


def to_text(results: object) -> str:
    assert isinstance(results, Findings)
    # What matters most comes last, where it stays on the screen.
    if isinstance(results, TournamentFindings):
        head, tables = _tables.tournament_lines(results), _tables.tournament_tables(results)
    elif isinstance(results, ComparisonFindings):
        head = _tables.comparison_lines(results)
        wins, scores, games, endings, *cards = _tables.comparison_tables(results, str)
        tables = [
            *(_bare(t) for t in _tables.use_tables(results.first, str, "first")),
            *(_bare(t) for t in _tables.use_tables(results.second, str, "second")),
            *(_narrowed(table) for table in (*cards, wins, scores, games, endings)),
        ]
    else:
        head = _tables.simulation_lines(results)
        tables = [
            _tables.card_table(results, str),
            *map(_bare, _tables.use_tables(results, str)),
            *_tables.player_tables(results),
            *_tables.game_tables(results),
            _tables.glance(results, str),
        ]
    blocks = [[line for words in head for line in wrap(words)]]
    if any(run.games for run in runs_of(results).values()):
        blocks += map(_lines, tables)
    for line, crash in _tables.crashes(results):
        blocks.append(wrap(line) + wrap(crash.error, lead="  "))
    blocks += map(wrap, _tables.warnings(results))
    return "\n\n".join("\n".join(lines) for lines in blocks if lines)


def _bare(table: Table) -> Table:
    """Long labels leave no room for intervals."""
    rows = [(label, [Cell(cell.text) for cell in cells]) for label, cells in table.rows]
    return table._replace(rows=rows)


def _narrowed(table: Table) -> Table:
    """A comparison fits 80 columns if only the change keeps its interval."""
    rows = [(label, [Cell(a.text), Cell(b.text), change]) for label, (a, b, change) in table.rows]
    return table._replace(rows=rows)


def _lines(table: Table) -> list[str]:
    rows = [[label] for label, _ in table.rows]
    for cells in zip(*(cells for _, cells in table.rows), strict=True):
        digits = max(len(cell.text) for cell in cells)
        for row, cell in zip(rows, cells, strict=True):
            row.append(f"{cell.text:>{digits}} {cell.interval}{'*' * cell.marked}".rstrip())
    return columns([table.headings, *rows]) + (wrap(table.note) if table.note else [])
