"""Tries out the actions that only a plugin or an ability understands."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from math import fsum, inf
from operator import attrgetter, itemgetter
from random import Random
from typing import Any

from dwarven_smithy._base.chance import shuffled
from dwarven_smithy._records.actions import Action
from dwarven_smithy._records.fields import shapes
from dwarven_smithy.bots._forecasts import ROUNDING, Forecast, Forecaster, Line
from dwarven_smithy.bots._judging import Judge
from dwarven_smithy.bots._planner.guess import Guess
from dwarven_smithy.bots._planner.outlook import turns_to_come
from dwarven_smithy.bots._planner.style import Style
from dwarven_smithy.bots._rollouts import is_passive, passive_of
from dwarven_smithy.errors import SmithyError

_MOST_OPTIONS = 24
# Of the options that lead to further questions, how many are followed up, and how far.
_MOST_EXTENDED = 3
_LONGEST_LINE = 14
_MOST_LINES = 150

_promise = attrgetter("promise")


def forecasts(
    guesses: Sequence[Guess], actions: Sequence[Action], style: Style, random: Random
) -> dict[Action, Forecast]:
    """What should come of each action, for those that are tried and that a sample can play.

    The passive one is first, and the order of the rest is by chance, so that a question which
    repeats is not answered alike for ever.
    """
    options = shuffled(actions, random)
    options.sort(key=is_passive, reverse=True)
    lookahead = _Lookahead(guesses, style, random.random())
    found = {forecast.line[0]: forecast for forecast in lookahead.survey((), options)}
    unfinished = [forecast for forecast in found.values() if forecast.follow_ups]
    for forecast in sorted(unfinished, key=_promise, reverse=True)[:_MOST_EXTENDED]:
        found[forecast.line[0]] = lookahead.extended(forecast)
    return found


def best_of(found: Mapping[Action, Forecast], least: float = -inf) -> Forecast | None:
    """The first forecast with the greatest gain, unless that is below `least`."""
    most = max([least, *(forecast.gain - ROUNDING for forecast in found.values())])
    return next((forecast for forecast in found.values() if forecast.gain >= most), None)


class _Lookahead:
    def __init__(self, guesses: Sequence[Guess], style: Style, luck: float) -> None:
        view, seat = guesses[0].view, guesses[0].view.seat or 0
        judge = Judge(style, view.turn, turns_to_come(view, seat))
        self._guesses, self._lines = guesses, 0
        self._forecaster = Forecaster(judge, seat, luck, minds_secrets=len(guesses) > 1)

    def survey(self, line: Line, actions: Iterable[Action]) -> list[Forecast]:
        """Forecasts for `line` with each action after it. Numbers rise only while that helps."""
        found: list[Forecast] = []
        for ladder in _ladders(actions)[:_MOST_OPTIONS]:
            # Passing, if it is possible, is tried first, and is the rung below every ladder.
            passes = found and is_passive(found[0].line[-1])
            below, falls = found[0].promise if passes else -inf, 0
            for action in ladder[:_MOST_OPTIONS]:
                if forecast := self._forecast((*line, action)):
                    found.append(forecast)
                    falls = falls + 1 if forecast.promise < below - ROUNDING else 0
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
            steps, least = self.survey(tip.line, again), tip.promise + ROUNDING
            others = [a for a in tip.follow_ups if a not in again and not is_passive(a)]
            if not steps or steps[0].promise < least:
                steps += self.survey(tip.line, others)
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


def _ladders(actions: Iterable[Action]) -> list[list[Action]]:
    """Groups the actions that differ only in their numbers, such as bids, with the least first."""
    ladders: dict[object, list[tuple[list[int], Action]]] = {}
    for action in actions:
        rest, numbers = list[object](), list[Any]()
        for name, shape in shapes(type(action)).items():
            value = getattr(action, name)
            (numbers if shape.sort == "int" and type(value) is int else rest).append(value)
        ladders.setdefault((type(action), *rest), []).append((numbers, action))
    return [[a for _, a in sorted(rungs, key=itemgetter(0))] for rungs in ladders.values()]
