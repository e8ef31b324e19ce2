"""Compares ways to play by playing on from many guesses at what a view hides."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from random import Random
from time import perf_counter
from typing import NamedTuple, TypeVar

from dwarven_smithy._api import State, View, sample_state, turned_to
from dwarven_smithy._base.words import brief
from dwarven_smithy._engine import implements, tableau_of
from dwarven_smithy.bots._judging import final_scores
from dwarven_smithy.bots._odds import win_chances
from dwarven_smithy.bots._planner.appraisal import appraisal_of
from dwarven_smithy.bots._planner.guess import next_seed
from dwarven_smithy.bots._planner.outlook import turns_to_come
from dwarven_smithy.bots._planner.style import SOBER, Style
from dwarven_smithy.bots._rollouts import play_on
from dwarven_smithy.errors import SmithyError

_WHOLE_GAME = 1_000
# So many samples in a row that a plugin cannot play on end a trial.
_MOST_FAILURES = 8
# Chances are drawn together by this much, so that a game which seems decided is still played well.
_CAUTION = 1.5

T = TypeVar("T")
# What a seat does first in a sample. The rest is left to the planner.
Opening = Callable[[State, Random], State]


class Budget(NamedTuple):
    """How many turns of made-up games to play, unless there is a time to keep to."""

    turns: float
    seconds: float | None = None

    def share(self, part: float) -> Budget:
        return Budget(self.turns * part, self.seconds and self.seconds * part)


def checked_seconds(seconds: object) -> float | None:
    if seconds is None:
        return None
    if isinstance(seconds, bool) or not isinstance(seconds, int | float) or not 0 < seconds <= 1e9:
        message = f"seconds must be a number above 0 and at most 10**9, not {brief(seconds)}"
        raise SmithyError(message, "bad-budget")
    return seconds


def has_own_victory(view: View) -> bool:
    """Whether a plugin decides who wins, so that only the end of a game can tell."""
    return implements(view.rules, "smithy_winners") or not all(view.teams.values())


class Trial:
    """Rollouts of so many `rounds`, in which the viewer plays in `style`."""

    def __init__(self, view: View, style: Style, rounds: int, random: Random) -> None:
        self._view, self._style, self._random = view, style, random
        self.seat = view.turn_seat if view.seat is None else view.seat
        # The real end says more than any guess, and is worth going twice as far for.
        if turns_to_come(view, self.seat) <= 2 * rounds:
            rounds *= 2
        if has_own_victory(view):
            rounds = _WHOLE_GAME
        self._last_turn = view.turn + rounds * (len(view.players) - len(view.left))
        # How much of the budget is gone.
        self.spent = 0.0

    def outcomes(
        self,
        openings: Sequence[Opening],
        judge: Callable[[State], T],
        budget: Budget,
        least: int = 1,
    ) -> Iterator[list[T]]:
        """What `judge` says of where each opening leads, in at `least` so many samples.

        All meet the same samples, so luck cancels out. `openings` may change between two samples.
        """
        began, turns, failures, self.spent = perf_counter(), 0, 0, 0.0
        while (self.spent < 1 or least > 0) and failures < _MOST_FAILURES:
            seed, luck = next_seed(self._random), self._random.random()
            try:
                sample = turned_to(sample_state(self._view, seed), self.seat)
                ends = [self._played_out(opening, sample, Random(luck)) for opening in openings]
                judged = list(map(judge, ends))
            except SmithyError:
                # A sample counts for all the openings or for none.
                failures += 1
                continue
            failures, least = 0, least - 1
            turns += sum(1 + tableau_of(end).turn.number - self._view.turn for end in ends)
            if budget.seconds is None:
                self.spent = turns / budget.turns
            else:
                self.spent = (perf_counter() - began) / budget.seconds
            yield judged

    def best(
        self, openings: Sequence[Opening], budget: Budget, *, keep: int = 1, head_start: float = 0
    ) -> list[int]:
        """The numbers of the best few; of equals, the first. The worst drop out as it goes."""
        numbers, running = list(range(len(openings))), list(openings)
        totals = [head_start * (number == 0) for number in numbers]
        judge = partial(_merit, seat=self.seat)
        for merits in self.outcomes(running, judge, budget) if len(openings) > keep else ():
            for number, merit in zip(numbers, merits, strict=True):
                totals[number] += merit
            numbers.sort(key=lambda number: (-totals[number], number))
            del numbers[max(keep + 1, math.ceil(len(openings) ** (1 - min(1, self.spent)))) :]
            running[:] = [openings[number] for number in numbers]
        return numbers[:keep]

    def _played_out(self, opening: Opening, sample: State, random: Random) -> State:
        return play_on(opening(sample, random), self.seat, self._style, self._last_turn, random)


def _merit(state: State, seat: int) -> float:
    """The side's chance to win, smoothed: a wide win says more of a plan than a narrow one."""
    tableau = tableau_of(state)
    if (result := tableau.turn.result) is None:
        chances = win_chances(state, caution=_CAUTION)
        return sum(chances[member] for member in (seat, *tableau.partners(seat)))
    own, *scores = final_scores(tableau, seat)
    lead = own - max(scores, default=0)
    if lead and (lead > 0) != (seat in result.winners):
        lead = -lead  # A plugin has its own idea of who wins.
    return (1 + lead / (abs(lead) + 2 * appraisal_of(tableau.book, SOBER.rates).margin)) / 2
