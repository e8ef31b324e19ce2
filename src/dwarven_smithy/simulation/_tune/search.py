"""Decides which number of a card to try next, and what the games so far say about it."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Callable, Mapping, Sequence
from math import fsum, inf, isfinite, sqrt
from statistics import fmean
from typing import Literal, NamedTuple

import attrs

from dwarven_smithy.simulation._findings import Estimate
from dwarven_smithy.simulation._output.tables import SELDOM
from dwarven_smithy.simulation._play.tally import Key, SumsByKey
from dwarven_smithy.simulation._statistics import Sums, mean, share, student_t
from dwarven_smithy.simulation._tune.swaps import CardTrial

# A fair card is within so many coins of an average one.
FAIR_COINS = 5
# A number is not sought more finely than to so many coins of worth.
_FINEST_COINS = 1.4
# With fewer, an interval is too unsure for a verdict.
_FEWEST_DEALS = 30
# Stopping at the first clear verdict would stop on luck, and the intervals would miss too often.
_CAUTION = 1.5
# Even so they would miss a little over 5%, as the games so far also choose the number.
_WIDENING = 1.06

Fairness = Literal["fair", "too strong", "too weak", "not known yet"]


@attrs.define
class NumberSearch:
    """The search for one card's number. A card with no ``?`` has just the number `None`.

    A few deals at each of the `rungs` give the shape of its worth against its number. Fresh deals
    then go to the number that looks fairest, and mend that curve. Only they make the card's
    interval, so a lucky rung cannot pass for a fair one.
    """

    card: str
    rungs: Sequence[int] = ()
    sketch: SumsByKey[Key] = attrs.Factory(dict)
    totals: SumsByKey[Key] = attrs.Factory(dict)
    # The number that was last played in earnest.
    number: int | None = None

    def sums(self, figure: str, number: int | None, *, of_sketch: bool = False) -> Sums:
        totals = self.sketch if of_sketch else self.totals
        return Sums(*totals.get((CardTrial(self.card, number), figure), ()))

    def played(self, *, of_sketch: bool = False) -> dict[int, Sums]:
        """The worth at each number that has any deals."""
        numbers = range(self.rungs[0], self.rungs[-1] + 1) if self.rungs else ()
        return {n: s for n in numbers if (s := self.sums("worth", n, of_sketch=of_sketch)).games}

    def tried(self) -> dict[int, Sums]:
        """The same with the sketch's rungs, in the order of the numbers."""
        return dict(sorted((self.played(of_sketch=True) | self.played()).items()))

    def fairest(self, shift: float = 0) -> int | None:
        """The number whose worth looks nearest to nothing, were all worths `shift` coins more."""
        if not (tried := self.tried()):
            return None
        curve = _curve(tried)
        numbers = range(min(tried), max(tried) + 1)
        return min(numbers, key=lambda n: (self._is_seldom_made(n), abs(curve(n) + shift)))

    def _is_seldom_made(self, number: int) -> bool:
        """Between two rungs, that holds if it does at both."""
        if (made := self.sums("made", number)).games:
            return share(made).high < SELDOM
        above = bisect_left(self.rungs, number)
        around = self.rungs[above - (number not in self.rungs) : above + 1]
        return all(share(self.sums("made", n, of_sketch=True)).high < SELDOM for n in around)

    def worth(self) -> Estimate:
        """At `number`."""
        value, _, high = attrs.astuple(self._on_line() or mean(self.sums("worth", self.number)))
        if not isfinite(high):
            return Estimate(value, -inf, inf)
        margin = _WIDENING * (high - value)
        return Estimate(value, value - margin, value + margin)

    def _on_line(self) -> Estimate | None:
        """Where numbers close to `number` were played too, a line through them knows more."""
        number = self.number or 0
        near = {n: s for n, s in self.played().items() if abs(n - number) <= max(1, number / 4)}
        if number not in near or len(near) == 1:
            return None
        deals = sum(sums.games for sums in near.values())
        centre = sum(n * sums.games for n, sums in near.items()) / deals
        spread = sum((n - centre) ** 2 * sums.games for n, sums in near.items())
        value = variance = 0.0
        for n, sums in near.items():
            # Least squares gives each number's mean this part in the line's height at `number`.
            part = sums.games * (1 / deals + (n - centre) * (number - centre) / spread)
            value += part * sums.ratio
            variance += part**2 * sums.variance
        margin = student_t(max(deals - 2, 1)) * sqrt(variance)
        return Estimate(value, value - margin, value + margin)

    def verdict(self, caution: float = 1) -> Fairness:
        """By the worth alone, with its interval `caution` times as wide."""
        worth = self.worth()
        margin = caution * (worth.high - worth.value)
        if self.sums("worth", self.number).games < _FEWEST_DEALS:
            return "not known yet"
        if worth.value - margin > FAIR_COINS:
            return "too strong"
        if worth.value + margin < -FAIR_COINS:
            return "too weak"
        return "fair" if abs(worth.value) + margin <= FAIR_COINS else "not known yet"

    def is_settled(self) -> bool:
        """Whether more deals would hardly change the verdict or the number."""
        if self.fairest() != self.number:
            return False
        if share(self.sums("made", self.number)).high < SELDOM:
            return True
        if (verdict := self.verdict(_CAUTION)) != "fair":
            return verdict != "not known yet"
        margin = self.worth().high - self.worth().value
        return margin <= _FINEST_COINS or self.fairest(-margin) == self.fairest(margin)


class _Point(NamedTuple):
    number: float
    worth: float
    deals: float


def _curve(tried: Mapping[int, Sums]) -> Callable[[int], float]:
    """Straight lines that only rise or only fall. Neighbours that go the other way are averaged."""
    given = [_Point(number, float(sums.ratio), sums.games) for number, sums in tried.items()]
    middle = fmean(tried)
    rises = sum((point.number - middle) * point.worth for point in given) >= 0
    points: list[_Point] = []
    for point in given:
        while points and (point.worth > points[-1].worth) != rises:
            numbers, worths, deals = zip(points.pop(), point, strict=True)
            point = _Point(fmean(numbers, deals), fmean(worths, deals), fsum(deals))
        points.append(point)

    def at(number: float) -> float:
        above = bisect_left(points, number, key=lambda point: point.number)
        low, high = points[max(above - 1, 0)], points[min(above, len(points) - 1)]
        part = (number - low.number) / (high.number - low.number) if low != high else 0
        return low.worth + part * (high.worth - low.worth)

    return at
