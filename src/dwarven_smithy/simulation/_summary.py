"""What a designer asks of an add-on, in one screen: how its cards fared, and what they changed."""

from __future__ import annotations

from collections.abc import Mapping
from math import hypot

from dwarven_smithy.simulation._comparison import Comparison
from dwarven_smithy.simulation._findings import Estimate, Figures
from dwarven_smithy.simulation._output.report import as_text
from dwarven_smithy.simulation._output.tables import NUMBER, PERCENT, Cell, FigureTable, Rows
from dwarven_smithy.simulation._simulation import Simulation, featured_tables

_NOTE = (
    "Made: once drawn. Worked: once active. Win shift: the points that drawing it adds to the "
    "chance of winning. * is a clear change. `tune` tells what is fair, and --all shows more."
)


def add_on_summary(run: Simulation, before: Simulation | None = None) -> str:
    """`before` has other deals, played without the add-on."""
    if before is None:
        return as_text(run, lambda: featured_tables(run, str))
    old, new = _rows(before), _rows(run)
    change = {label: (style, _change(old[label][1], e)) for label, (style, e) in new.items()}
    table = _changes(("Without", "With"), old, new, change)
    return _text(run, {"": run}, table)


def comparison_summary(both: Comparison) -> str:
    table = _changes(("First", "Second"), *map(_rows, (both.first, both.second, both.difference)))
    return _text(both, {"first": both.first, "second": both.second}, table)


def _text(
    results: Simulation | Comparison, runs: Mapping[str, Simulation], changes: FigureTable
) -> str:
    added = [table for side, run in runs.items() for table in featured_tables(run, str, side)]
    return as_text(results, lambda: [*(table._replace(note="") for table in added), changes])


def _rows(figures: Figures) -> Rows:
    return {
        "turns a player": (NUMBER, figures.turns),
        "top score": (NUMBER, figures.top_score),
        "first seat wins": (PERCENT, figures.wins_by_seat[0]),
    }


def _changes(sides: tuple[str, str], old: Rows, new: Rows, change: Rows) -> FigureTable:
    rows = []
    for label, (style, estimate) in change.items():
        cells = [Cell(style.cell(side[label][1]).text) for side in (old, new)]
        rows.append((label, [*cells, style.change(estimate)]))
    return FigureTable(("The game", *sides, "Change"), rows, _NOTE)


def _change(old: Estimate, new: Estimate) -> Estimate:
    value, margin = new.value - old.value, hypot(old.high - old.low, new.high - new.low) / 2
    return Estimate(value, value - margin, value + margin)
