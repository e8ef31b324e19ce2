"""Compares ways to play by playing on from many guesses at what a view hides."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from random import Random
from time import perf_counter
from typing import NamedTuple, TypeVar

from dwarven_smithy._api import State, View, apply, sample_state, turned_to
from dwarven_smithy._base.words import brief
from dwarven_smithy._engine.book.rulebook import registry_of
from dwarven_smithy._engine.table.board import board_of
from dwarven_smithy.bots._odds import odds
from dwarven_smithy.bots._planner.appraisal import appraisal_of
from dwarven_smithy.bots._planner.guess import next_seed
from dwarven_smithy.bots._planner.moves import Line
from dwarven_smithy.bots._planner.outlook import turns_to_come
from dwarven_smithy.bots._planner.style import Style
from dwarven_smithy.bots._rollouts import Rollouts
from dwarven_smithy.bots._styles import SOBER
from dwarven_smithy.errors import IllegalActionError, SmithyError

_WHOLE_GAME = 1_000
# A trial ends if a plugin fails on this many samples in a row.
_MOST_FAILURES = 8
# Chances are drawn together by this much, so that one lucky sample does not decide.
_CAUTION = 1.5
# What a margin's lead adds to a line's merit, so that a game which is decided is still played well.
_MERIT_OF_A_MARGIN = 0.02

T = TypeVar("T")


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
    return registry_of(view.rules).hooks.has("smithy_winners") or not all(view.teams.values())


class Trial:
    """Rollouts of so many `rounds`, in which the viewer plays in `style`."""

    def __init__(self, view: View, style: Style, rounds: int, random: Random) -> None:
        self._view, self._random = view, random
        self.seat = view.turn_seat if view.seat is None else view.seat
        self._rollouts = Rollouts(self.seat, style)
        # A real result is surer than a forecast, so play up to twice as far to reach one.
        if turns_to_come(view, self.seat) <= 2 * rounds:
            rounds *= 2
        if has_own_victory(view):
            rounds = _WHOLE_GAME
        self._last_turn = view.turn + rounds * (len(view.players) - len(view.left))
        # How much of the budget is gone.
        self.spent = 0.0

    def outcomes(
        self,
        lines: Sequence[Line],
        judge: Callable[[State, int], T],
        budget: Budget,
        least: int = 1,
    ) -> Iterator[list[T]]:
        """What `judge` says of where each line leads the seat, in at `least` so many samples.

        All meet the same samples, so luck cancels out. `lines` may change between two samples.
        """
        began, work, failures, self.spent = perf_counter(), self._rollouts.work, 0, 0.0
        while (self.spent < 1 or least > 0) and failures < _MOST_FAILURES:
            seed, luck = next_seed(self._random), self._random.random()
            try:
                sample = turned_to(sample_state(self._view, seed), self.seat)
                ends = [self._played_out(line, sample, Random(luck)) for line in lines]
                judged = [judge(end, self.seat) for end in ends]
            except SmithyError:
                # A sample counts for all the lines or for none.
                failures += 1
                continue
            failures, least = 0, least - 1
            if budget.seconds is None:
                self.spent = (self._rollouts.work - work) / budget.turns
            else:
                self.spent = (perf_counter() - began) / budget.seconds
            yield judged

    def best(
        self, lines: Sequence[Line], budget: Budget, head_start: float, *, keep: int = 1
    ) -> list[int]:
        """The indexes of the best `keep` lines. The worst drop out as the budget is spent.

        Most unusual lines are worse than the usual one, so that is first and has a `head_start`.
        """
        numbers, running = list(range(len(lines))), list(lines)
        totals = [0.0] * len(lines)
        if turns_to_come(self._view, self.seat):
            totals[0] = head_start
        for merits in self.outcomes(running, _merit, budget) if len(lines) > keep else ():
            for number, merit in zip(numbers, merits, strict=True):
                totals[number] += merit
            numbers.sort(key=lambda number: (-totals[number], number))
            del numbers[max(keep + 1, math.ceil(len(lines) ** (1 - min(1, self.spent)))) :]
            running[:] = [lines[number] for number in numbers]
        return numbers[:keep]

    def _played_out(self, line: Line, state: State, random: Random) -> State:
        # What is allowed may depend on cards that the sample guesses at.
        for action in line:
            if state.to_act == self.seat:
                with suppress(IllegalActionError):
                    state = apply(state, action)
        return self._rollouts.play_on(state, self._last_turn, random)


def _merit(state: State, seat: int) -> float:
    """The side's chance to win, smoothed: a wide win says more of a plan than a narrow one."""
    board, (chances, lead) = board_of(state), odds(state, seat, caution=_CAUTION)
    margins = lead / appraisal_of(board.rules, SOBER.rates).margin
    chance = sum(chances[member] for member in (seat, *board.partners(seat)))
    if result := board.turn.result:
        if lead and (lead > 0) != (seat in result.winners):
            margins = -margins  # A plugin has its own idea of who wins.
        chance = (1 + margins / (abs(margins) + 2)) / 2
    return chance + _MERIT_OF_A_MARGIN * margins
