"""The strongest opponent: it tries its best few ideas on many guesses at the hidden cards."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from functools import partial
from random import Random
from time import perf_counter
from typing import NamedTuple

from dwarven_smithy._api import State, View, apply, legal_actions, sample_state
from dwarven_smithy._base.words import brief
from dwarven_smithy._engine import tableau_of
from dwarven_smithy._records.actions import Action
from dwarven_smithy.bots._candidates import candidates
from dwarven_smithy.bots._judging import Judge, by_side, final_scores
from dwarven_smithy.bots._planner.appraisal import appraisal_of
from dwarven_smithy.bots._planner.bench import PlannedAction
from dwarven_smithy.bots._planner.guess import next_seed
from dwarven_smithy.bots._planner.outlook import Outlook, turns_to_come
from dwarven_smithy.bots._planner.planning import plan_turn
from dwarven_smithy.bots._planner.style import SHREWD, SOBER, Style
from dwarven_smithy.bots._rollouts import follow, play_on
from dwarven_smithy.bots._turn_taker import TurnTaker, unusual_payments
from dwarven_smithy.errors import SmithyError

_DEFAULT_ITERATIONS = 2_000
# With at most so many turns to come, every rollout tries to reach the end of the game.
_END_IS_NEAR = 8
_ROUNDS_NEAR_THE_END = 7
# In margins of an average item: a lead that is fairly safe, and a King's item's say in the end.
_SAFE_LEAD = 5
_KINGS_ITEM = 0.25
# Most unusual choices are worse than the usual one, so a lucky sample must not decide.
_HEAD_START = 0.15
# So many samples in a row that a plugin cannot play on end the search.
_MOST_FAILURES = 8


class _Effort(NamedTuple):
    """A decision's share of the turn's budget, and how many rounds its rollouts last."""

    share: float
    rounds: int


_PLAN = _Effort(0.8, 4)
_HELPER = _Effort(0.15, 4)
# A draw shows its worth at once. Only the last ones are searched, as their order hardly matters.
_DRAW = _Effort(0.1, 1)
_DRAWS_SEARCHED = 2

Opening = Callable[[State, Random], State]


class SearchBot(TurnTaker):
    """Compares a few plans for each turn by playing on from many results of `sample_state`.

    Give one budget at most. It is for a whole turn, and most of it goes on the first action.

    :param seed: With the same seed and `iterations` it makes the same choices.
    :param iterations: How many turns of made-up games it plays through for each turn of its own.
        The default, 2,000, takes about a second.
    :param seconds: How long it thinks in each turn. Its choices then depend on the machine.
    """

    _style = SHREWD

    def __init__(
        self,
        seed: int | None = None,
        *,
        iterations: int | None = None,
        seconds: float | None = None,
    ) -> None:
        _check_budget(iterations, seconds)
        self._iterations, self._seconds = iterations or _DEFAULT_ITERATIONS, seconds
        super().__init__(seed)

    def _begin(self, turn: tuple[int, int]) -> None:
        super()._begin(turn)
        self._chosen_style: Style | None = None

    def _plan(self, view: View, seat: int, actions: Sequence[Action]) -> list[PlannedAction]:
        guess, payments = self._guess(view), unusual_payments(view, actions)
        style, plans = self._leeway.narrowed(self._chosen_style or self._style), None
        if self._chosen_style is None and turns_to_come(view, seat):
            plans = guess.ask(lambda state: candidates(state, seat, payments, style), None)
        if plans is None:
            return plan_turn(Outlook(guess, seat, style), payments)
        openings = [partial(_following, steps) for _, steps in plans]
        self._chosen_style, steps = plans[self._race(view, seat, openings, _PLAN)]
        return steps

    def _draw(self, view: View, seat: int, actions: Sequence[Action]) -> Action:
        usual, player = super()._draw(view, seat, actions), view.players[seat]
        draws = min(player.limits.draws - view.taken, player.limits.hand - len(player.hand))
        if not 0 < draws <= _DRAWS_SEARCHED or not self._turns_to_come:
            return usual
        return self._best_of(view, seat, usual, actions, _DRAW)

    def _pick_helper(self, view: View, seat: int, actions: Sequence[Action]) -> Action:
        usual = super()._pick_helper(view, seat, actions)
        return self._best_of(view, seat, usual, actions, _HELPER)

    def _best_of(
        self, view: View, seat: int, usual: Action, actions: Sequence[Action], effort: _Effort
    ) -> Action:
        options = sorted(actions, key=lambda action: action != usual)
        return options[self._race(view, seat, [partial(_taking, a) for a in options], effort)]

    def _race(self, view: View, seat: int, openings: Sequence[Opening], effort: _Effort) -> int:
        """The number of the best opening; of equals, the first.

        All meet the same samples, so luck cancels out. The worst drop out as the budget is spent.
        """
        running = list(range(len(openings)))
        totals = [_HEAD_START * (number == 0 and len(openings) > 2) for number in running]
        turns, style = turns_to_come(view, seat), self._leeway.narrowed(self._style)
        rounds = _ROUNDS_NEAR_THE_END if turns <= _END_IS_NEAR else effort.rounds
        last_turn = view.turn + rounds * len(view.players)
        began, iterations, spent, failures = perf_counter(), 0, 0.0, 0

        def play_out(opening: Opening, sample: State, luck: float) -> tuple[float, int]:
            random = Random(luck)
            state = play_on(opening(sample, random), seat, style, last_turn, random)
            # One guess at the game's length serves all, so that none gains by changing it.
            return _safety(state, seat, max(2, turns - rounds)), tableau_of(state).turn.number

        while spent < 1 and len(running) > 1 and failures < _MOST_FAILURES:
            seed, luck = next_seed(self._random), self._random.random()
            try:
                sample = sample_state(view, seed)
                outcomes = [play_out(openings[number], sample, luck) for number in running]
            except SmithyError:
                # A sample counts for all the openings or for none.
                failures += 1
                continue
            failures = 0
            for number, (safety, turn) in zip(running, outcomes, strict=True):
                totals[number] += safety
                iterations += max(1, turn - view.turn)
            if self._seconds is None:
                spent = iterations / (effort.share * self._iterations)
            else:
                spent = (perf_counter() - began) / (effort.share * self._seconds)
            running.sort(key=lambda number: (-totals[number], number))
            del running[max(2, math.ceil(len(openings) ** (1 - min(1, spent)))) :]
        return running[0]


def _following(steps: Sequence[PlannedAction], state: State, random: Random) -> State:
    return follow(state, steps, random)


def _taking(action: Action, state: State, random: Random) -> State:
    # What a plugin allows may depend on cards that the sample only guesses at.
    return apply(state, action) if action in legal_actions(state) else state


def _safety(state: State, seat: int, turns: float) -> float:
    """Its side's lead, flattened: a safe win needs no more, and a lost game invites risk."""
    tableau = tableau_of(state)
    result, margin = tableau.turn.result, appraisal_of(tableau.book, SOBER.rates).margin
    judge = Judge(SOBER, tableau.turn.number, turns)

    def measure(owner: int) -> float:
        kings_items = len(tableau.kings_items[owner])
        return judge.prospects(state, owner, turns) + _KINGS_ITEM * margin * kings_items

    own, *scores = final_scores(tableau, seat) if result else by_side(tableau, seat, measure)
    lead = own - max(scores, default=0)
    if result is not None and lead and (lead > 0) != (seat in result.winners):
        lead = -lead  # A plugin has its own idea of who wins.
    return lead / (abs(lead) + _SAFE_LEAD * margin)


def _check_budget(iterations: object, seconds: object) -> None:
    fault = None
    if iterations is not None and seconds is not None:
        fault = "give iterations or seconds, not both"
    elif iterations is not None and (type(iterations) is not int or not 0 < iterations <= 10**12):
        fault = f"iterations must be a whole number from 1 to 10**12, not {brief(iterations)}"
    elif seconds is not None and (
        isinstance(seconds, bool) or not isinstance(seconds, int | float) or not 0 < seconds <= 1e9
    ):
        fault = f"seconds must be a number above 0 and at most 10**9, not {brief(seconds)}"
    if fault:
        raise SmithyError(fault, "bad-budget")
