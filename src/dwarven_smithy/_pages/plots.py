"""Where the lines of the replay page's plots run. replay.html draws them."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import count
from typing import NamedTuple

from dwarven_smithy.analysis import TurnReview

LEFT, RIGHT = 34, 292
_TOP, _BOTTOM = 8, 112


class Plot(NamedTuple):
    """Its x is a revision."""

    last: int
    least: float
    most: float
    ticks: Sequence[float]
    # By seat, the corners of its line.
    lines: Sequence[Sequence[tuple[int, float]]]

    def x(self, revision: int) -> float:
        return round(LEFT + (RIGHT - LEFT) * revision / max(1, self.last), 1)

    def y(self, amount: float) -> float:
        share = (amount - self.least) / (self.most - self.least)
        return round(_BOTTOM - (_BOTTOM - _TOP) * share, 1)


def coin_plot(coins: Sequence[Sequence[int]], scores: Sequence[int]) -> Plot:
    """`coins` is by revision and then by seat. It has room for the final `scores`."""
    least, most = min([0, *scores]), max(1, *scores, *map(max, coins))
    gap = next(n * 10**p for p in count() for n in (1, 2, 5) if n * 10**p * 5 >= most - least)
    last, lines = len(coins) - 1, []
    for purse in zip(*coins, strict=True):
        changes = (n for n in range(1, len(purse)) if purse[n] != purse[n - 1])
        steps = [corner for n in changes for corner in ((n, purse[n - 1]), (n, purse[n]))]
        lines.append([(0, purse[0]), *steps, (last, purse[-1])])
    return Plot(last, least, most, range(0, most + 1, gap), lines)


def chance_plot(reviews: Sequence[TurnReview], last: int, final: Sequence[float]) -> Plot:
    """In percent. `final` has the chances at the `last` revision."""
    points = [*((turn.revision, turn.chances) for turn in reviews), (last, final)]
    lines = [[(at, 100 * chances[seat]) for at, chances in points] for seat in range(len(final))]
    return Plot(last, 0, 100, (0, 25, 50, 75, 100), lines)
