"""Figures as tables, which the text and the web page both show."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from typing import NamedTuple

import attrs

from dwarven_smithy._api import Rules
from dwarven_smithy._base.words import counted, listed
from dwarven_smithy._engine.book.rulebook import rulebook_of
from dwarven_smithy._records.options import Options
from dwarven_smithy._render.cells import columns, wrap
from dwarven_smithy.simulation._findings import Estimate, Figures, RunFacts, Use


class NumberStyle(NamedTuple):
    """How a figure is written."""

    scale: int = 1
    unit: str = ""
    sign: str = ""
    decimals: int = 1

    def number(self, value: float) -> str:
        return (
            f"{value * self.scale:{self.sign}z.{self.decimals}f}" if math.isfinite(value) else "?"
        )

    def cell(self, estimate: Estimate | None) -> Cell:
        if estimate is None or math.isnan(estimate.value):
            return Cell("-")
        interval = f"({self.number(estimate.low)} to {self.number(estimate.high)})"
        return Cell(self.number(estimate.value) + self.unit, interval)

    def bare(self, estimate: Estimate | None) -> Cell:
        """Without its interval."""
        return Cell(self.cell(estimate).text)

    def change(self, estimate: Estimate | None) -> Cell:
        cell = NumberStyle(self.scale, sign="+").cell(estimate)
        is_clear = estimate is not None and (estimate.low > 0 or estimate.high < 0)
        return cell._replace(mark="*" if is_clear else "")


NUMBER, PERCENT, POINTS = NumberStyle(), NumberStyle(100, "%"), NumberStyle(100, sign="+")
RATING, COINS = NumberStyle(sign="+", decimals=0), NumberStyle(sign="+")
# A card that is made, or then works, in a smaller share of its chances is pointed out.
SELDOM = 0.2


class Cell(NamedTuple):
    text: str
    interval: str = ""
    # A star, where the interval of a shift or a change leaves out zero.
    mark: str = ""


class FigureTable(NamedTuple):
    # The first heading, that of the labels, is also the table's title.
    headings: tuple[str, ...]
    rows: list[tuple[str, list[Cell]]]
    note: str = ""

    def narrowed(self, columns: int = 3) -> FigureTable:
        """Without the intervals of its first `columns`, so that it fits a terminal."""
        rows = [
            (label, [*(Cell(cell.text) for cell in cells[:columns]), *cells[columns:]])
            for label, cells in self.rows
        ]
        return self._replace(rows=rows)

    def lines(self) -> list[str]:
        rows = [[label] for label, _ in self.rows]
        for cells in zip(*(cells for _, cells in self.rows), strict=True):
            digits = max(len(cell.text) for cell in cells)
            side = "<" if all(cell.text[:1].isalpha() or not cell.text for cell in cells) else ">"
            for row, (text, interval, mark) in zip(rows, cells, strict=True):
                row.append(f"{text:{side}{digits}} {interval}{mark}".rstrip())
        return columns([self.headings, *rows]) + (wrap(self.note) if self.note else [])


SHIFT_NOTE = (
    "Drawn: the share of games in which the card was dealt or drawn. Crafted: the share of those "
    "in which it was crafted. Win shift: the points that drawing a copy, in place of another card "
    "of its deck, adds to the chance of winning."
)
_USE_NOTE = (
    "Available: the share of games in which a player was offered the action, or had the card "
    "active. Used: the share of those in which it was used. Times: how often in one of them. A "
    "card that is seldom used has figures that say more about the bots than about the card. A "
    "dash is an ability that needs no use, or that was never available."
)
MARK_NOTE = "* The interval leaves out zero. Chance alone does that to one figure in twenty."


def headline(run: RunFacts, games: int) -> str:
    return (
        f"{games:,} {'game' if games == 1 else 'games'} of {counted(run.players, 'player')} "
        f"({listed(dict.fromkeys(run.bots))}), seed {run.seed}. Intervals are 95%."
    )


def rules_line(rules: Rules) -> str:
    given = rulebook_of(rules).given
    options, usual = attrs.asdict(given.options), attrs.asdict(Options(variant=rules.variant))
    changed = [f"{name} {value}" for name, value in options.items() if value != usual[name]]
    plugins = [f"plugin {plugin.name}" for plugin in given.plugins]
    cards = f"{sum(rulebook_of(rules).copies.values()):,} cards"
    return ", ".join([f"{rules.variant} variant", cards, *changed, *plugins])


def ending_label(reason: str) -> str:
    return "stalled (a guard)" if reason == "stalled" else reason


def use_tables(
    actions: Mapping[str, Use],
    abilities: Mapping[str, Use],
    name: Callable[[str], str],
    side: str = "",
) -> list[FigureTable]:
    """Those of the actions and of the abilities, where the rules have any."""
    abilities = {name(id): use for id, use in abilities.items()}
    tables = [
        FigureTable(
            (f"{title} ({side})" if side else title, "Available", "Used", "Times"),
            [(label, _use_cells(use)) for label, use in uses.items()],
        )
        for title, uses in (("Action", actions), ("Ability of", abilities))
        if uses
    ]
    return [*tables[:-1], *(table._replace(note=_USE_NOTE) for table in tables[-1:])]


def _use_cells(use: Use) -> list[Cell]:
    return [PERCENT.cell(use.available), PERCENT.cell(use.used), NUMBER.cell(use.times)]


# By its label, each figure of a table and how to write it.
LabelledFigures = dict[str, tuple[NumberStyle, Estimate]]


def game_rows(figures: Figures) -> LabelledFigures:
    return {
        "turns a player": (NUMBER, figures.turns),
        "decisions": (NUMBER, figures.decisions),
        "top score": (NUMBER, figures.top_score),
        "action limit reached": (PERCENT, figures.action_limit_reached),
        **({"won by no seat": (PERCENT, figures.no_winner)} if figures.no_winner.value else {}),
    }
