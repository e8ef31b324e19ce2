"""Tries actions on samples, answers the questions that they raise, and judges what comes of it."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from math import fsum, inf
from operator import attrgetter, itemgetter
from random import Random
from typing import Any, NamedTuple

from dwarven_smithy._api import State, journaled, legal_actions
from dwarven_smithy._base.chance import below, shuffled
from dwarven_smithy._engine.table.board import Journal, board_of
from dwarven_smithy._engine.turn.action_phase import Acting
from dwarven_smithy._engine.turn.base_rules import Drawing
from dwarven_smithy._records.actions import Action
from dwarven_smithy._records.fields import shapes
from dwarven_smithy.bots._judge import Judge
from dwarven_smithy.bots._planner.guess import Guess
from dwarven_smithy.bots._playing_out import (
    decision_of,
    first_of_each_class,
    is_passive,
    is_question,
    passive_of,
)
from dwarven_smithy.errors import SmithyError

_ROUNDING = 1e-9
_MOST_OPTIONS = 24
# Of the options that lead to further questions, how many are followed up, and how far.
_MOST_EXTENDED = 3
_LONGEST_LINE = 14
_MOST_LINES = 150
_MOST_FOLLOW_UPS = 24
_MOST_REPLIES = 3
# How likely a rival is to agree to a deal that seems to profit it.
_CHANCE_OF_A_FAIR_DEAL = 0.5
# The same for a deal that seems to harm it. It is above 0, as its hand may hold reasons to agree.
_CHANCE_OF_A_HARD_BARGAIN = 0.002
# Paying a rival for its loss must make a deal look better, so the loss counts above the pay.
_COST_OF_AMENDS = 1.2

# Actions that one seat takes in a row.
Line = tuple[Action, ...]

_promise = attrgetter("promise")


class Forecast(NamedTuple):
    line: Line
    # What the seat can expect to add to its standing.
    gain: float
    # What it would add if a rival who has to agree were first won over.
    promise: float
    # The answers to the seat's next question, if that comes straight after the line.
    follow_ups: Sequence[Action]
    is_certain: bool


def forecasts(
    guesses: Sequence[Guess], openings: Sequence[Line], judge: Judge, random: Random
) -> dict[Line, Forecast]:
    """What should come of each opening, for those that are tried and that a sample can play.

    The passive one is first, and the order of the rest is by chance, so that a question which
    repeats is not answered alike for ever.
    """
    options = shuffled(openings, random)
    options.sort(key=lambda opening: is_passive(opening[-1]), reverse=True)
    lookahead = _Lookahead(guesses, judge, random.random())
    found = {forecast.line: forecast for forecast in lookahead.survey(options)}
    unfinished = [forecast for forecast in found.values() if forecast.follow_ups]
    for forecast in sorted(unfinished, key=_promise, reverse=True)[:_MOST_EXTENDED]:
        found[forecast.line] = lookahead.extended(forecast)
    return found


def best_of(found: Mapping[Line, Forecast], least: float = -inf) -> Line | None:
    """The first opening with the greatest gain, unless that is below `least`."""
    most = max([least, *(forecast.gain - _ROUNDING for forecast in found.values())])
    return next((opening for opening, forecast in found.items() if forecast.gain >= most), None)


class _Lookahead:
    def __init__(self, guesses: Sequence[Guess], judge: Judge, luck: float) -> None:
        seat = guesses[0].view.seat or 0
        self._guesses, self._lines = guesses, 0
        self._forecaster = _Forecaster(judge, seat, luck, minds_secrets=len(guesses) > 1)

    def survey(self, lines: Iterable[Line]) -> list[Forecast]:
        """A forecast for each line. Numbers, such as bids, rise only while that helps."""
        found: list[Forecast] = []
        for ladder in _ladders(lines)[:_MOST_OPTIONS]:
            # Passing, if it is possible, is tried first, and is the rung below every ladder.
            passes = found and is_passive(found[0].line[-1])
            below, falls = found[0].promise if passes else -inf, 0
            for line in ladder[:_MOST_OPTIONS]:
                if forecast := self._forecast(line):
                    found.append(forecast)
                    falls = falls + 1 if forecast.promise < below - _ROUNDING else 0
                    below = forecast.promise
                if falls == 2:
                    break
        return found

    def extended(self, start: Forecast) -> Forecast:
        """Answer the seat's own further questions one by one, each in the most promising way."""
        tip, seen = start, [start]
        while tip.follow_ups and len(tip.line) < _LONGEST_LINE and self._lines < _MOST_LINES:
            # More of the same, such as one more coin, is the likeliest step and saves a survey.
            again = [action for action in tip.follow_ups if action == tip.line[-1]]
            steps, least = self.survey((*tip.line, a) for a in again), tip.promise + _ROUNDING
            others = [a for a in tip.follow_ups if a not in again and not is_passive(a)]
            if not steps or steps[0].promise < least:
                steps += self.survey((*tip.line, a) for a in others)
            seen += steps
            step = max(steps, key=_promise, default=None)
            if step is None or (step.promise < least and passive_of(tip.follow_ups)):
                break
            tip = step
        # Of equals the shortest, unless it leaves a question to chance.
        return max(seen, key=lambda found: (round(found.gain, 6), _is_complete(found)))

    def _forecast(self, line: Line) -> Forecast | None:
        """The mean over the guesses. One is enough where no secret or chance has a part."""
        self._lines += 1
        found: list[Forecast] = []
        for number, guess in enumerate(self._guesses):
            for sample in guess.samples():
                with suppress(SmithyError):
                    found.append(self._forecaster.forecast(sample, line, number))
                    break
            if found and found[0].is_certain:
                break
        if len(found) < 2:
            return found[0] if found else None
        gain, promise = (fsum(map(part, found)) for part in (attrgetter("gain"), _promise))
        return found[0]._replace(gain=gain / len(found), promise=promise / len(found))


def _is_complete(forecast: Forecast) -> bool:
    return not forecast.follow_ups or passive_of(forecast.follow_ups) is not None


def _ladders(lines: Iterable[Line]) -> list[list[Line]]:
    """Groups the lines whose last actions differ only in their numbers, with the least first."""
    ladders: dict[object, list[tuple[list[int], Line]]] = {}
    for line in lines:
        action = line[-1]
        rest, numbers = list[object](), list[Any]()
        for name, shape in shapes(type(action)).items():
            value = getattr(action, name)
            (numbers if shape.sort == "int" and type(value) is int else rest).append(value)
        ladders.setdefault((type(action), *rest), []).append((numbers, line))
    return [[a for _, a in sorted(rungs, key=itemgetter(0))] for rungs in ladders.values()]


class _Forecaster:
    def __init__(self, judge: Judge, seat: int, luck: float, *, minds_secrets: bool) -> None:
        self._judge, self._seat, self._luck, self._minds_secrets = judge, seat, luck, minds_secrets
        # By sample: its standing, and where each line led and whether a secret had a part in that.
        self._before: dict[int, float] = {}
        self._reached: dict[tuple[int, Line], tuple[State, bool]] = {}

    def forecast(self, sample: State, line: Line, number: int) -> Forecast:
        """All lines meet the same luck in the guess of this `number`."""
        if id(sample) not in self._before:
            self._before[id(sample)] = self._judge.standing(sample, self._seat)
        state, used_secrets = self._reached.get((id(sample), line[:-1]), (None, False))
        course = _Course(self._seat, self._luck + number, self._minds_secrets)
        for action in line[-1:] if state else line:
            state = course.apply(state or sample, action)
        assert state is not None
        if follow_ups := _own_answers(state, self._seat):
            if not self._minds_secrets:
                # A bot may keep to a longer line only if it rests on no guess.
                self._minds_secrets = True
                return self.forecast(sample, line, number)
            self._reached[id(sample), line] = state, used_secrets or not course.is_certain
        gain, promise = self._outcome(course, course.own_part(state, follow_ups))
        before, is_certain = self._before[id(sample)], course.is_certain and not used_secrets
        return Forecast(line, gain - before, promise - before, follow_ups, is_certain)

    def _outcome(self, course: _Course, state: State) -> tuple[float, float]:
        """The expected and the promised standing. The first other seat to be asked may react."""
        judge, seat, other = self._judge, self._seat, state.to_act
        replies = legal_actions(state) if is_question(state) else ()
        if (passive := passive_of(replies)) is None or other is None:
            standing = judge.standing(course.settled(state), seat)
            return standing, standing
        quiet = course.settled(course.apply(state, passive))
        standing = judge.standing(quiet, seat)
        firsts = first_of_each_class(replies)
        reactions, calm = [], judge.standing(quiet, other, closely=False) if firsts else 0
        for reply in firsts[:_MOST_REPLIES]:
            after = course.apply(state, reply)
            if after.to_act == other and decision_of(after) is decision_of(state):
                continue  # It has only begun to think of something else.
            after = course.settled(after)
            if abs(own := judge.standing(after, seat) - standing) > _ROUNDING:
                theirs = judge.standing(after, other, closely=False) - calm
                if own > 0 and own + theirs > _ROUNDING:
                    # A glance overrates a card that the other has no use for.
                    closely = judge.standing(after, other) - judge.standing(quiet, other)
                    theirs = min(theirs, closely)
                reactions.append((theirs, own))
        if not reactions:
            return standing, standing
        theirs, own = max(reactions)
        if other in board_of(state).partners(seat):
            standing += max(0, *(own for _, own in reactions))
        elif own > 0:
            chance = _CHANCE_OF_A_FAIR_DEAL if theirs > _ROUNDING else _CHANCE_OF_A_HARD_BARGAIN
            expected = chance * own if own + theirs > _ROUNDING else 0
            return standing + expected, standing + own + _COST_OF_AMENDS * min(0, theirs)
        elif theirs > 0:
            standing += own
        return standing, standing


class _Course:
    """Applies actions, and notes whether the outcome might be another in another sample."""

    def __init__(self, seat: int, luck: float, minds_secrets: bool) -> None:
        self._seat, self._luck = seat, luck
        self._journal = Journal(seat) if minds_secrets else None
        self._random: Random | None = None

    @property
    def is_certain(self) -> bool:
        return not (self._random or (self._journal and self._journal.used_secrets))

    def apply(self, state: State, action: Action) -> State:
        return journaled(state, action, self._journal)

    def own_part(self, state: State, follow_ups: Sequence[Action]) -> State:
        """Answer the seat's own questions, until they end or another seat is asked."""
        for _ in range(_MOST_FOLLOW_UPS):
            if not follow_ups:
                break
            state = self._answered(state, follow_ups)
            follow_ups = _own_answers(state, self._seat)
        return state

    def settled(self, state: State) -> State:
        """Answer every question, short of a new choice of the seat's own that cannot be passed."""
        for _ in range(_MOST_FOLLOW_UPS):
            if state.is_over or decision_of(state) in (Acting, Drawing):
                break
            actions = legal_actions(state)
            is_own = state.to_act == self._seat and is_question(state)
            if is_own and len(actions) > 1 and passive_of(actions) is None:
                break
            state = self._answered(state, actions)
        return state

    def _answered(self, state: State, actions: Sequence[Action]) -> State:
        if (action := passive_of(actions)) is None:
            self._random = self._random or Random(self._luck)
            action = actions[below(len(actions), self._random)]
        return self.apply(state, action)


def _own_answers(state: State, seat: int) -> Sequence[Action]:
    return legal_actions(state) if state.to_act == seat and is_question(state) else ()
