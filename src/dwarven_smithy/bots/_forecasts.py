"""What comes of a seat's actions in one sample, once the questions that they raise are answered."""

from __future__ import annotations

from collections.abc import Sequence
from random import Random
from typing import NamedTuple

from dwarven_smithy._api import State, journaled, legal_actions
from dwarven_smithy._base.chance import below
from dwarven_smithy._engine import BASE_PENDING, Acting, Drawing, Journal, tableau_of
from dwarven_smithy._records.actions import Action
from dwarven_smithy.bots._judging import Judge
from dwarven_smithy.bots._rollouts import is_passive, passive_of

ROUNDING = 1e-9
_MOST_FOLLOW_UPS = 24
_MOST_REPLIES = 3
# How likely a rival is to agree to what seems to profit it, and to what profits only the two
# together. Its hand may hold reasons either way.
_CHANCE_OF_A_FAIR_DEAL = 0.5
_CHANCE_OF_A_HARD_BARGAIN = 0.002
# Above 1, so that each coin which makes up for a rival's loss raises a line's promise.
_COST_OF_AMENDS = 1.2

# An action, and the seat's answers to its own questions straight after it.
Line = tuple[Action, ...]


class Forecast(NamedTuple):
    line: Line
    # What the seat can expect to add to its standing.
    gain: float
    # What it would add if a rival who has to agree were first won over.
    promise: float
    # The answers to the seat's next question, if that comes straight after the line.
    follow_ups: Sequence[Action]
    is_certain: bool


class Forecaster:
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
        replies = legal_actions(state) if _is_plugins_question(state) else ()
        if (passive := passive_of(replies)) is None or other is None:
            standing = judge.standing(course.settled(state), seat)
            return standing, standing
        quiet = course.settled(course.apply(state, passive))
        standing = judge.standing(quiet, seat)
        # The first of each class stands for the rest, such as the lowest bid for all bids.
        firsts = {type(reply): reply for reply in reversed(replies) if not is_passive(reply)}
        reactions, calm = [], judge.rough_standing(quiet, other) if firsts else 0
        for reply in [*firsts.values()][-_MOST_REPLIES:]:
            after = course.apply(state, reply)
            if after.to_act == other and _question(after) is _question(state):
                continue  # It has only begun to think of something else.
            after = course.settled(after)
            if abs(own := judge.standing(after, seat) - standing) > ROUNDING:
                theirs = judge.rough_standing(after, other) - calm
                if own > 0 and own + theirs > ROUNDING:
                    # A glance overrates a card that the other has no use for.
                    closely = judge.standing(after, other) - judge.standing(quiet, other)
                    theirs = min(theirs, closely)
                reactions.append((theirs, own))
        if not reactions:
            return standing, standing
        theirs, own = max(reactions)
        if other in tableau_of(state).partners(seat):
            standing += max(0, *(own for _, own in reactions))
        elif own > 0:
            chance = _CHANCE_OF_A_FAIR_DEAL if theirs > ROUNDING else _CHANCE_OF_A_HARD_BARGAIN
            expected = chance * own if own + theirs > ROUNDING else 0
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
            if state.is_over or _question(state) in (Acting, Drawing):
                break
            actions = legal_actions(state)
            is_own = state.to_act == self._seat and _is_plugins_question(state)
            if is_own and len(actions) > 1 and passive_of(actions) is None:
                break
            state = self._answered(state, actions)
        return state

    def _answered(self, state: State, actions: Sequence[Action]) -> State:
        if (action := passive_of(actions)) is None:
            self._random = self._random or Random(self._luck)
            action = actions[below(len(actions), self._random)]
        return self.apply(state, action)


def _question(state: State) -> type:
    return type(tableau_of(state).pending[-1])


def _is_plugins_question(state: State) -> bool:
    return not state.is_over and _question(state) not in BASE_PENDING


def _own_answers(state: State, seat: int) -> Sequence[Action]:
    return legal_actions(state) if state.to_act == seat and _is_plugins_question(state) else ()
