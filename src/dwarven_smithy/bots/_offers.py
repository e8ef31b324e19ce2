"""Weighs what plugins and abilities offer and ask, by trying each answer on samples."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from math import fsum, inf
from operator import attrgetter, itemgetter
from random import Random
from typing import Any, NamedTuple, get_args

from dwarven_smithy._api import State, View, journaled, legal_actions
from dwarven_smithy._base.chance import below, shuffled
from dwarven_smithy._engine.knowledge.views import turn_of
from dwarven_smithy._engine.table.board import Journal, board_of
from dwarven_smithy._engine.turn.action_phase import Acting
from dwarven_smithy._engine.turn.base_rules import Drawing
from dwarven_smithy._records.actions import Action, Place
from dwarven_smithy._records.fields import shapes
from dwarven_smithy.bots._judge import Assessments, Judge
from dwarven_smithy.bots._planner.guess import Guess, next_seed
from dwarven_smithy.bots._planner.moves import Line
from dwarven_smithy.bots._planner.style import Style
from dwarven_smithy.bots._playing_out import (
    decision_of,
    first_of_each_class,
    is_passive,
    is_question,
    passive_of,
    passive_or_any,
)
from dwarven_smithy.bots._variations import Variations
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
# The same for a deal that seems to harm it. Its hidden hand may give it a reason to agree.
_CHANCE_OF_A_HARD_BARGAIN = 0.002
# A rival's loss in a deal counts for a little more than the coins that would make up for it, so
# that a bot sees a point in offering more.
_COST_OF_AMENDS = 1.2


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
            # Passing is tried first, if it is possible, and counts as the step below each ladder.
            can_pass = found and is_passive(found[0].line[-1])
            previous, falls = found[0].promise if can_pass else -inf, 0
            for forecast in filter(None, map(self._forecast, ladder[:_MOST_OPTIONS])):
                found.append(forecast)
                falls = falls + 1 if forecast.promise < previous - _ROUNDING else 0
                previous = forecast.promise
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
        # Of lines that gain alike, take the shortest that leaves no question unanswered.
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
    """A ladder is lines that differ only in their last action's numbers, least first."""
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
        """`number` says which guess the sample is of, so that all lines meet the same luck."""
        if id(sample) not in self._before:
            self._before[id(sample)] = self._judge.standing(sample, self._seat)
        state, used_secrets = self._reached.get((id(sample), line[:-1]), (None, False))
        course = _Course(self._seat, self._luck + number, self._minds_secrets)
        for action in line[-1:] if state else line:
            state = course.apply(state or sample, action)
        assert state is not None
        if follow_ups := _own_answers(state, self._seat):
            if not self._minds_secrets:
                # A bot keeps to a longer line only if no secret bore on it, so start watching.
                self._minds_secrets = True
                return self.forecast(sample, line, number)
            self._reached[id(sample), line] = state, used_secrets or not course.is_certain
        gain, promise = self._outcome(course, course.own_part(state, follow_ups))
        before, is_certain = self._before[id(sample)], course.is_certain and not used_secrets
        return Forecast(line, gain - before, promise - before, follow_ups, is_certain)

    def _outcome(self, course: _Course, state: State) -> tuple[float, float]:
        """The standing to expect, and the standing if a rival were won over to a deal.

        The first other seat to be asked gives the reply that is best for it. All others pass.
        """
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
                continue  # This reply settles nothing: the same seat is asked the same again.
            after = course.settled(after)
            if abs(own := judge.standing(after, seat) - standing) > _ROUNDING:
                theirs = judge.standing(after, other, closely=False) - calm
                if own > 0 and own + theirs > _ROUNDING:
                    # The rough judgement overrates a card that the other has no use for.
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
        """Answer all questions, but stop at a choice of the seat's own that it cannot pass."""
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


# These limits keep an endless supply of small gains from holding the game up.
_MOST_OFFERS_TAKEN = 20
_MOST_QUESTIONS = 40
_LEAST_GAIN = 0.1
_PLAIN_LOSS = -1.0
# A blind draw takes several samples to weigh against what a plugin offers in its place, and their
# mean is still out by about a coin.
_SAMPLES_OF_A_DRAW = 6
_DOUBT = 1.0


class OfferTaker:
    """Each method judges positions in the `style` that it is given."""

    def __init__(self, random: Random, variations: Variations) -> None:
        self._random, self._variations = random, variations
        self._taken = 0
        self._assessments: Assessments = {}
        self._passed_over: set[object] = set()
        # Answers that are already worked out, by the number of their question in this turn.
        self._answers: dict[int, Action] = {}

    def is_open_to(self, action: Action) -> bool:
        return self._taken < _MOST_OFFERS_TAKEN and _gist(action) not in self._passed_over

    def best(self, guess: Guess, style: Style, openings: Sequence[Line]) -> Line | None:
        """The best of the offers and detours, if it beats leaving things as they are."""
        if not (openings := self._new(openings)):
            return None
        found = self._forecasts([guess], style, openings)
        if (best := best_of(found, _LEAST_GAIN)) is None:
            self._passed_over.update(_gist(opening[-1]) for opening in openings)
            return None
        # The others are tried again after this one, except those of its class that plainly lose.
        for (*_, last), forecast in found.items():
            if type(last) is type(best[-1]) and forecast.gain < _PLAIN_LOSS:
                self._passed_over.add(_gist(last))
        self._take(guess.view, best, found[best])
        return best

    def instead_of(
        self, view: View, style: Style, usual: Action, offers: Sequence[Action]
    ) -> Action | None:
        """The best offer, if it beats the usual answer to a base decision."""
        if not (openings := self._new([(offer,) for offer in offers])):
            return None
        found = self._forecasts(
            self._guesses(view, _SAMPLES_OF_A_DRAW), style, [(usual,), *openings]
        )
        if (usual,) in found and (best := best_of(found, found[usual,].gain + _DOUBT)):
            self._take(view, best, found[best])
            return best[0]
        self._passed_over.update(map(_gist, offers))
        return None

    def answer(self, view: View, style: Style, actions: Sequence[Action]) -> Action:
        """The best of `actions`, or where no sample can tell, the passive one or else any."""
        questions = turn_of(view).plugin_decisions
        if questions < _MOST_QUESTIONS:
            if (action := self._answers.pop(questions, None)) and action in actions:
                return action
            guesses = self._guesses(view, 1 if len(actions) == 2 else 2)
            found = self._forecasts(guesses, style, [(action,) for action in actions])
            if best := best_of(found):
                self._note_answers(best, found[best], questions + 1)
                return best[0]
        return passive_or_any(actions, self._random)

    def _new(self, openings: Sequence[Line]) -> list[Line]:
        by_gist = {_gist(opening[-1]): opening for opening in openings}
        return [opening for opening in by_gist.values() if self.is_open_to(opening[-1])]

    def _take(self, view: View, opening: Line, forecast: Forecast) -> None:
        self._taken += 1
        if len(opening) == 1:
            self._note_answers(opening, forecast, turn_of(view).plugin_decisions)

    def _note_answers(self, opening: Line, forecast: Forecast, questions: int) -> None:
        """Keep what follows the opening, after which the turn will have had so many `questions`."""
        rest = list(forecast.line[len(opening) :])
        if passive := passive_of(forecast.follow_ups):
            rest.append(passive)
        self._answers = dict(enumerate(rest, questions)) if forecast.is_certain else {}

    def _guesses(self, view: View, count: int) -> list[Guess]:
        return [Guess(view, next_seed(self._random)) for _ in range(count)]

    def _forecasts(
        self, guesses: Sequence[Guess], style: Style, lines: Sequence[Line]
    ) -> dict[Line, Forecast]:
        found = forecasts(
            guesses, lines, Judge(style, guesses[0].view.turn, self._assessments), self._random
        )
        self._variations.tries += len(guesses) + len(found)
        return found


@lru_cache(maxsize=4096)
def _gist(offer: Action) -> object:
    """What tells offers apart. Market and workshop count as one, since moving a card is free."""
    fields = {name: getattr(offer, name) for name in shapes(type(offer))}
    if fields.get("to") in get_args(Place):
        del fields["to"]
    return type(offer), *fields.items()
