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
# Once a fair card's worth is known to so many coins, no more games go to choosing its number.
_FINEST_COINS = 1.8
# With fewer deals, an interval is too unsure for a verdict.
_FEWEST_DEALS = 30
# A search stops only when its verdict would stand with an interval so many times as wide.
# Stopping at the first clear verdict would stop on luck, and the intervals would miss too often.
_CAUTION = 1.5
# Even so they would miss a little over 5%, as the games so far also choose the number.
_WIDENING = 1.06

Fairness = Literal["fair", "too strong", "too weak", "not known yet"]


@attrs.define
class NumberSearch:
    """The search for one card's number. A card with no ``?`` has just the number `None`.

    A pilot run plays a few deals at each of the `pilot_numbers`, which shows roughly how the worth
    goes with the number. Each later round goes to the number that looks fairest so far. Only those
    rounds make the card's interval, so a number that was lucky in the pilot cannot pass for fair.
    """

    card: str
    pilot_numbers: Sequence[int] = ()
    # The sums of the pilot run, and those of the rounds.
    pilot: SumsByKey[Key] = attrs.Factory(dict)
    totals: SumsByKey[Key] = attrs.Factory(dict)
    # The number of the latest round.
    number: int | None = None

    def sums(self, figure: str, number: int | None, *, of_pilot: bool = False) -> Sums:
        totals = self.pilot if of_pilot else self.totals
        return Sums(*totals.get((CardTrial(self.card, number), figure), ()))

    def played(self, *, of_pilot: bool = False) -> dict[int, Sums]:
        """The worth at each number that has any deals."""
        ends = self.pilot_numbers
        numbers = range(ends[0], ends[-1] + 1) if ends else ()
        return {n: s for n in numbers if (s := self.sums("worth", n, of_pilot=of_pilot)).games}

    def tried(self) -> dict[int, Sums]:
        """The same with the pilot's too, in the order of the numbers."""
        return dict(sorted((self.played(of_pilot=True) | self.played()).items()))

    def fairest(self, shift: float = 0) -> int | None:
        """The number whose worth looks nearest to nothing, were all worths `shift` coins more."""
        if not (tried := self.tried()):
            return None
        curve = _curve(tried)
        numbers = range(min(tried), max(tried) + 1)
        return min(numbers, key=lambda n: (self._is_seldom_made(n), abs(curve(n) + shift)))

    def _is_seldom_made(self, number: int) -> bool:
        """A number with no round of its own goes by the pilot's numbers on either side of it."""
        if (made := self.sums("made", number)).games:
            return share(made).high < SELDOM
        above = bisect_left(self.pilot_numbers, number)
        below = above if number in self.pilot_numbers else above - 1
        around = self.pilot_numbers[below : above + 1]
        return all(share(self.sums("made", n, of_pilot=True)).high < SELDOM for n in around)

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
