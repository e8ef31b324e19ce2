"""The results of `tune`, and what its report shows."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

import attrs

from dwarven_smithy.simulation._findings import Estimate, RunFacts
from dwarven_smithy.simulation._loops import Loop
from dwarven_smithy.simulation._output import plots
from dwarven_smithy.simulation._output.plots import BLUE, names_of
from dwarven_smithy.simulation._output.report import Block, Reported, grid
from dwarven_smithy.simulation._output.tables import (
    COINS,
    PERCENT,
    Cell,
    FigureTable,
    headline,
    rules_line,
)
from dwarven_smithy.simulation._tune.search import FAIR_COINS, Fairness

_NOTE = (
    "Worth: the coins of final lead that drawing the card brings, beyond an average guild card. "
    f"It is fair if its whole interval is within {FAIR_COINS} coins. Made: how often it was "
    "crafted once drawn. Worked: how often its ability was then used."
)
_PLOT_NOTE = "In the plots, the green band is fair, and a ring marks the chosen number."


@attrs.frozen(kw_only=True)
class TunedCard:
    """What `tune` found out about one added card."""

    number: int | None
    """The number that came nearest to fair, which the rest is about; `None` if it has no ``?``."""
    worth: Estimate
    """The coins of final lead that drawing it brings, beyond drawing an average guild card."""
    verdict: Fairness
    """``fair``, ``too strong``, ``too weak`` or ``not known yet``."""
    reason: str
    """Why it is not fair, or what else to know of it. It may be empty."""
    made: Estimate
    """The share of draws after which it was crafted."""
    worked: Estimate | None
    """The share of completed copies whose ability was used; `None` if it needs no use."""
    worth_by_number: Mapping[int, Estimate]
    """At each number that was tried, some on few deals."""


@attrs.frozen(kw_only=True, repr=False)
class Tuning(RunFacts, Reported):
    """The results of `tune`. ``str()`` gives them as a table."""

    numbers: Mapping[str, int | None]
    """By the id of each card with a ``?``, its fair number, or `None` if none is fair. Where a
    finished run leaves the verdict ``not known yet``, it is the best guess if that looks fair."""
    cards: Mapping[str, TunedCard]
    """The sheet's guild cards, by id."""
    loops: tuple[Loop, ...]
    """The loops that the game has with these cards and numbers."""

    def __repr__(self) -> str:
        return f"<Tuning {dict(self.numbers)}, seed {self.seed}>"

    def _head(self) -> list[str]:
        return ["Fair numbers", headline(self, self.games), f"Rules: {rules_line(self.rules)}."]

    def _warnings(self) -> Iterator[str]:
        for id, card in self.cards.items():
            if card.reason:
                yield f"{id}: {card.reason}."

    def _tables(self) -> list[FigureTable]:
        return [self._verdicts({id: id for id in self.cards})]

    def _verdicts(self, names: Mapping[str, str]) -> FigureTable:
        rows = []
        for id, card in self.cards.items():
            number = "" if card.number is None else str(card.number)
            number = f"({number})" if number and self.numbers[id] is None else number
            shares = [PERCENT.bare(figure) for figure in (card.made, card.worked)]
            rows.append(
                (names[id], [Cell(number), COINS.cell(card.worth), *shares, Cell(card.verdict)])
            )
        is_unfair = None in self.numbers.values()
        note = _NOTE + (" A number in brackets is only the nearest to fair." if is_unfair else "")
        return FigureTable(("Card", "?", "Worth", "Made", "Worked", "Verdict"), rows, note)

    def _blocks(self) -> Iterator[Block]:
        names, axis = names_of(self.rules.cards), "coins beyond an average card"
        dots = [plots.Dot(names[id], card.worth, BLUE) for id, card in self.cards.items()]
        worths = plots.intervals("Worth", axis, dots, line=0, scale=1, band=FAIR_COINS)
        curves = [
            plots.curve(names[id], axis, card.worth_by_number, card.number, FAIR_COINS)
            for id, card in self.cards.items()
            if card.worth_by_number
        ]
        table = self._verdicts(names)
        yield table._replace(note=f"{table.note} {_PLOT_NOTE}")
        yield grid(*([plot] for plot in (worths, *curves)))
