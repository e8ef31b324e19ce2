"""Decides which number of a card to try next, and what the games so far say about it."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Callable, Sequence
from math import sqrt
from statistics import fmean
from typing import Literal

import attrs

from dwarven_smithy.simulation._findings import Estimate
from dwarven_smithy.simulation._output.tables import SELDOM
from dwarven_smithy.simulation._play.observations import Key
from dwarven_smithy.simulation._play.tally import Totals
from dwarven_smithy.simulation._statistics import Sums, mean, share, student_t
from dwarven_smithy.simulation._tune.swaps import Trial

# A fair card is within so many coins of an average one.
FAIR_COINS = 5
# A number is not sought more finely than to so many coins of worth.
_FINEST_COINS = 1.2
# With fewer, an interval is too unsure for a verdict.
_FEWEST_DEALS = 30

Verdict = Literal["fair", "too strong", "too weak", "not known yet"]


@attrs.define
class Search:
    """The search for one card's number. A card with no ``?`` has just the number `None`.

    A few deals at each of the `rungs` give the shape of its worth against its number. Fresh deals
    then go to the number that looks fairest, and move that curve up or down. Only they make the
    card's interval, so a lucky rung cannot pass for a fair one.
    """

    card: str
    rungs: Sequence[int] = ()
    sketch: Totals[Key] = attrs.Factory(dict)
    totals: Totals[Key] = attrs.Factory(dict)
    # The number that was last played in earnest.
    number: int | None = None

    def sums(self, figure: str, number: int | None, *, of_sketch: bool = False) -> Sums:
        totals = self.sketch if of_sketch else self.totals
        return Sums(*totals.get((Trial(self.card, number), figure), ()))

    def played(self, *, of_sketch: bool = False) -> dict[int, Sums]:
        """The worth at each number that has any deals."""
        numbers = range(self.rungs[0], self.rungs[-1] + 1) if self.rungs else ()
        return {n: s for n in numbers if (s := self.sums("worth", n, of_sketch=of_sketch)).games}

    def fairest(self, shift: float = 0) -> int | None:
        """The number whose worth looks nearest to nothing, were all worths `shift` coins more."""
        sketch, played = self.played(of_sketch=True), self.played()
        if not sketch:
            return None
        curve = _curve({n: float(sums.ratio) for n, sums in sketch.items()})
        if played:
            misses = [sums.ratio - curve(n) for n, sums in played.items()]
            # The curve's shape is rough, so the numbers nearest to the last one count most.
            weights = [s.games / (1 + abs(n - (self.number or 0))) for n, s in played.items()]
            shift += fmean(misses, weights)
        numbers = range(min(sketch), max(sketch) + 1)
        return min(numbers, key=lambda n: (self._is_seldom_made(n), abs(curve(n) + shift)))

    def _is_seldom_made(self, number: int) -> bool:
        """Between two rungs, that holds if it does at both."""
        if (made := self.sums("made", number)).games:
            return share(made).high < SELDOM
        above = bisect_left(self.rungs, number)
        around = self.rungs[above - (number not in self.rungs) : above + 1]
        return all(share(self.sums("made", n, of_sketch=True)).high < SELDOM for n in around)

    def worth(self) -> Estimate:
        """At `number`. Where numbers close to it were played too, it is read off a line."""
        if (number := self.number) is None:
            return mean(self.sums("worth", None))
        near = {n: s for n, s in self.played().items() if abs(n - number) <= max(1, number / 4)}
        if number not in near or len(near) == 1:
            return mean(self.sums("worth", number))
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

    def verdict(self) -> Verdict:
        """By the worth alone."""
        worth = self.worth()
        if self.sums("worth", self.number).games < _FEWEST_DEALS:
            return "not known yet"
        if worth.low > FAIR_COINS:
            return "too strong"
        if worth.high < -FAIR_COINS:
            return "too weak"
        return "fair" if max(-worth.low, worth.high) <= FAIR_COINS else "not known yet"

    def is_settled(self) -> bool:
        """Whether more deals would hardly change the verdict or the number."""
        if self.fairest() != self.number:
            return False
        if share(self.sums("made", self.number)).high < SELDOM:
            return True
        if (verdict := self.verdict()) != "fair":
            return verdict != "not known yet"
        margin = self.worth().high - self.worth().value
        return margin <= _FINEST_COINS or self.fairest(-margin) == self.fairest(margin)


def _curve(worths: dict[int, float]) -> Callable[[int], float]:
    """Straight lines through the rungs. Sorting their worths takes out the dips that luck made."""
    rungs, heights = list(worths), list(worths.values())
    half = len(heights) // 2
    heights.sort(reverse=sum(heights[:half]) > sum(heights[len(heights) - half :]))

    def at(number: int) -> float:
        if rungs[above := bisect_left(rungs, number)] == number:
            return heights[above]
        part = (number - rungs[above - 1]) / (rungs[above] - rungs[above - 1])
        return heights[above - 1] + part * (heights[above] - heights[above - 1])

    return at
