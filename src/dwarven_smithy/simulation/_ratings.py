"""Ratings that best explain who finished ahead of whom: Bradley and Terry's model."""

from __future__ import annotations

from collections.abc import Mapping
from itertools import combinations, product
from math import inf, log, nan, sqrt, tanh

from dwarven_smithy.simulation._findings import Estimate
from dwarven_smithy.simulation._statistics import Products, Sums, student_t

Pair = tuple[int, int]
Matrix = list[list[float]]

# What a meeting of two bots hands out, so that a tie gives each a whole number.
MEETING = 2
# Elo's scale, on which 400 points are odds of ten to one.
_ELO = 400 / log(10)
_MOST_STEPS = 200
_CLOSE_ENOUGH = 1e-10


def ratings(
    bots: int,
    pairs: Mapping[Pair, Sums],
    products: Mapping[tuple[Pair, Pair], Products],
    deals: int,
) -> list[Estimate]:
    """Each bot's rating. Their mean is zero.

    :param pairs: For two bots, the lower number first: its points, out of those of their meetings.
    :param products: Of each two pairs' points on one deal, since its games share their luck.
    """
    # Each bot is given one drawn game, shared among its rivals. Without it, a bot that always
    # wins would have no finite rating.
    imagined = 1 / (bots - 1)
    results = {
        pair: (sums.y / MEETING + imagined / 2, sums.x / MEETING + imagined)
        for pair in combinations(range(bots), 2)
        for sums in [pairs.get(pair, Sums())]
    }
    strengths, response = _fitted(bots, results)

    # The sandwich estimator: how far each deal's surprises, taken together, move each rating.
    chances = {pair: _chance(strengths, pair) for pair in results}
    surprise = [[0.0] * bots for _ in range(bots)]
    for (first, second), sums in products.items():
        p, q = chances[first], chances[second]
        together = sums.yy - q * sums.yx - p * sums.xy + p * q * sums.xx
        _add_between(surprise, first, second, together / MEETING**2)
    for pair, p in chances.items():
        _add_between(surprise, pair, pair, imagined * (p**2 + (1 - p) ** 2) / 2)

    played = {bot for pair, sums in pairs.items() if sums.games for bot in pair}
    estimates = []
    for bot, row in enumerate(response):
        cells = product(range(bots), repeat=2)
        variance = max(sum(row[a] * surprise[a][b] * row[b] for a, b in cells), 0)
        margin = student_t(deals - 1) * sqrt(variance * deals / (deals - 1)) if deals > 1 else inf
        rating = strengths[bot] * _ELO
        known = Estimate(rating, rating - margin * _ELO, rating + margin * _ELO)
        estimates.append(known if bot in played else Estimate(nan, -inf, inf))
    return estimates


def _fitted(bots: int, results: Mapping[Pair, tuple[float, float]]) -> tuple[list[float], Matrix]:
    """The likeliest strengths, by Newton's method, and how they respond to one more win."""
    strengths = [0.0] * bots
    for _ in range(_MOST_STEPS):
        unexplained = [0.0] * bots
        # The ones hold the mean at zero, which the results leave open.
        information = [[1.0] * bots for _ in range(bots)]
        for pair, (won, met) in results.items():
            p = _chance(strengths, pair)
            unexplained[pair[0]] += won - met * p
            unexplained[pair[1]] -= won - met * p
            _add_between(information, pair, pair, met * p * (1 - p))
        response = _inverse(information)
        steps = [sum(a * b for a, b in zip(row, unexplained, strict=True)) for row in response]
        longest = max(map(abs, steps))
        if longest < _CLOSE_ENOUGH:
            break
        # A long step could overshoot, to where the likelihood is flat.
        strengths = [s + step / max(longest, 1) for s, step in zip(strengths, steps, strict=True)]
    return strengths, response


def _chance(strengths: list[float], pair: Pair) -> float:
    """That the first of the pair finishes ahead."""
    return (1 + tanh((strengths[pair[0]] - strengths[pair[1]]) / 2)) / 2


def _add_between(matrix: Matrix, rows: Pair, columns: Pair, amount: float) -> None:
    """What one bot of a pair gains, the other loses."""
    for row, column in product((0, 1), repeat=2):
        matrix[rows[row]][columns[column]] += amount if row == column else -amount


def _inverse(matrix: Matrix) -> Matrix:
    """By Gauss and Jordan. The matrix is positive definite, so no rows need to change places."""
    size = len(matrix)
    rows = [[*row, *(float(at == n) for at in range(size))] for n, row in enumerate(matrix)]
    for n in range(size):
        pivot = [cell / rows[n][n] for cell in rows[n]]
        rows = [[a - row[n] * b for a, b in zip(row, pivot, strict=True)] for row in rows]
        rows[n] = pivot
    return [row[size:] for row in rows]
