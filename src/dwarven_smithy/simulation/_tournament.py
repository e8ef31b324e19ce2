"""The results of `tournament`, and what its report shows."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import combinations

import attrs

from dwarven_smithy._base.words import counted, listed
from dwarven_smithy.simulation._findings import Estimate, RunFacts
from dwarven_smithy.simulation._output import plots
from dwarven_smithy.simulation._output.plots import BLUE, Dot
from dwarven_smithy.simulation._output.report import Block, Reported, crash_warning, grid
from dwarven_smithy.simulation._output.tables import (
    NUMBER,
    PERCENT,
    RATING,
    Cell,
    FigureTable,
    rules_line,
)

_RATING_NOTE = (
    "Ratings are on Elo's scale, around a mean of 0: a bot that leads by 100 finishes ahead in 64% "
    "of games, and one that leads by 400 in 91%. A forfeit is a loss, and has no score."
)


@attrs.frozen(kw_only=True, repr=False)
class Tournament(RunFacts, Reported):
    """The results of `tournament`, by the bots' names and with the strongest first.

    ``str()`` gives them as tables.
    """

    ratings: Mapping[str, Estimate]
    """On Elo's scale, around a mean of 0. A lead of 400 is odds of ten to one."""
    head_to_head: Mapping[str, Mapping[str, Estimate]]
    """``head_to_head[a][b]`` is how often `a` finished ahead of `b`. A tie counts as a half."""
    wins_by_bot: Mapping[str, Estimate]
    """The chance that a seat played by this bot wins."""
    score_by_bot: Mapping[str, Estimate]
    """Mean final scores, in the games that were played to the end."""
    forfeits: Mapping[str, int]
    """How many games each bot lost by an exception or an illegal choice."""
    deals: int
    """How many deals the games were played on."""

    def __repr__(self) -> str:
        return f"<Tournament of {len(self.bots)} bots in {self.games} games, seed {self.seed}>"

    def _head(self) -> list[str]:
        return [
            "Tournament",
            f"{counted(self.games, 'game')} of {self.players} players between {len(self.bots)} "
            f"bots, on {counted(self.deals, 'deal')} in every seating, seed {self.seed}. "
            "Intervals are 95%.",
            f"Rules: {rules_line(self.rules)}.",
        ]

    def _warnings(self) -> Iterator[str]:
        if forfeits := +Counter(self.forfeits):
            lost = listed(f"{bot} forfeited {counted(n, 'game')}" for bot, n in forfeits.items())
            yield f"By an exception or an illegal choice, {lost}."
        yield from crash_warning(self.crashed, Counter())

    def _tables(self) -> list[FigureTable]:
        meetings = [
            (f"{bot} against {rival}", [PERCENT.cell(self.head_to_head[bot][rival])])
            for bot, rival in combinations(self.ratings, 2)
        ]
        standings = [
            (
                bot,
                [
                    RATING.cell(rating),
                    PERCENT.cell(self.wins_by_bot[bot]),
                    NUMBER.bare(self.score_by_bot[bot]),
                    Cell(str(self.forfeits[bot])),
                ],
            )
            for bot, rating in self.ratings.items()
        ]
        return [
            FigureTable(("Head to head", "Finished ahead"), meetings),
            FigureTable(("Bot", "Rating", "Wins", "Score", "Forfeits"), standings, _RATING_NOTE),
        ]

    def _blocks(self) -> Iterator[Block]:
        meetings, standings = self._tables()
        ratings = [Dot(bot, rating, BLUE) for bot, rating in self.ratings.items()]
        wins = [Dot(bot, share, BLUE) for bot, share in self.wins_by_bot.items()]
        yield standings
        yield grid(
            [plots.intervals("Ratings", "Elo points", ratings, line=0, scale=1)],
            [plots.intervals("Wins", "%", wins)],
        )
        yield grid([meetings])
