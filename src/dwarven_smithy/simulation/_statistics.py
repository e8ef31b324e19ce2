"""Estimates and intervals from running sums.

Every figure is a ratio: each game adds an amount and a base, such as a bot's wins and its seats.
Games are independent, though the players of one game are not, so all variances are between games.
Where a deal is played in several seatings, those games together count as one.
The sums are integers, so the order in which games are added changes no digit.
"""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from math import inf, nan, sqrt
from typing import NamedTuple

from dwarven_smithy.simulation._findings import Estimate

# What one game adds to a figure: (amount, base).
Contribution = tuple[int, int]

_Z = 1.959964
_T_FOR_FEW = {1: 12.706205, 2: 4.302653, 3: 3.182446, 4: 2.776445, 5: 2.570582}


class Sums(NamedTuple):
    """Sums over games of an amount `y`, a base `x` and their products."""

    games: int = 0  # Those with a base.
    y: int = 0
    x: int = 0
    yy: int = 0
    yx: int = 0
    xx: int = 0

    @classmethod
    def of(cls, observation: Sequence[int]) -> Sums:
        y, x = observation
        return cls(int(x != 0), y, x, y * y, y * x, x * x)

    @classmethod
    def of_hits(cls, hits: int, games: int) -> Sums:
        """For a figure that is yes or no in each game."""
        return cls(games, y=hits, x=games, yy=hits, yx=hits, xx=games)

    @property
    def ratio(self) -> Fraction:
        return Fraction(self.y, self.x)

    @property
    def variance(self) -> Fraction:
        """Of the ratio, by the delta method."""
        ratio = self.ratio
        return (self.yy - 2 * ratio * self.yx + ratio**2 * self.xx) / self.x**2


class Products(NamedTuple):
    """Sums over deals of the first side's amount or base times the second side's."""

    yy: int = 0
    yx: int = 0
    xy: int = 0
    xx: int = 0

    @classmethod
    def of(cls, first: Sequence[int], second: Sequence[int]) -> Products:
        (y1, x1), (y2, x2) = first, second
        return cls(y1 * y2, y1 * x2, x1 * y2, x1 * x2)


def mean(sums: Sums, bound: float = inf) -> Estimate:
    """Student's interval, for a figure that lies within `bound` of zero."""
    if not sums.games:
        return Estimate(nan, -bound, bound)
    return _around(sums.ratio, sums.variance, sums.games, bound)


def share(sums: Sums) -> Estimate:
    """Wilson's interval, which stays honest near 0 and 1.

    It is taken at the number of coin tosses that would vary as much as these games did. For a
    figure that is yes or no in each game, that is the number of games.
    """
    if not sums.games:
        return Estimate(nan, 0.0, 1.0)
    p, variance = sums.ratio, sums.variance
    tosses = float(p * (1 - p) / variance) if variance else sums.games
    centre = (p + _Z**2 / (2 * tosses)) / (1 + _Z**2 / tosses)
    margin = _Z * sqrt(p * (1 - p) * tosses + _Z**2 / 4) / (tosses + _Z**2)
    value = float(p)
    # Rounding must not take an end past the value, or past 0 or 1.
    low, high = min(centre - margin, value), max(centre + margin, value)
    return Estimate(value, max(low, 0.0), min(high, 1.0))


def difference(first: Sums, second: Sums, products: Products, bound: float = inf) -> Estimate:
    """The second ratio less the first. Luck that both sides shared cancels out."""
    if not (first.games and second.games):
        return Estimate(nan, -bound, bound)
    a, b = first.ratio, second.ratio
    covariance = products.yy - b * products.yx - a * products.xy + a * b * products.xx
    variance = first.variance + second.variance - 2 * covariance / (first.x * second.x)
    return _around(b - a, variance, min(first.games, second.games), bound)


def _around(value: Fraction, variance: Fraction, games: int, bound: float) -> Estimate:
    margin = student_t(games - 1) * sqrt(variance * games / (games - 1)) if games > 1 else inf
    centre = min(max(float(value), -bound), bound)
    return Estimate(centre, max(centre - margin, -bound), min(centre + margin, bound))


def student_t(freedom: int) -> float:
    """The 97.5% point of Student's distribution, by Fisher's series: good to 0.1%."""
    terms = (
        (_Z**3 + _Z) / 4,
        (5 * _Z**5 + 16 * _Z**3 + 3 * _Z) / 96,
        (3 * _Z**7 + 19 * _Z**5 + 17 * _Z**3 - 15 * _Z) / 384,
    )
    series = _Z + (terms[0] + (terms[1] + terms[2] / freedom) / freedom) / freedom
    return _T_FOR_FEW.get(freedom, series)
