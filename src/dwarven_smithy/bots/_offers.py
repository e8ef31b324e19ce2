"""Takes or leaves what plugins and abilities offer and ask, in one turn."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from random import Random
from typing import get_args

from dwarven_smithy._api import View
from dwarven_smithy._base.chance import below
from dwarven_smithy._engine import turn_of
from dwarven_smithy._records.actions import Action, Place
from dwarven_smithy._records.fields import shapes
from dwarven_smithy.bots._forecasts import Forecast
from dwarven_smithy.bots._lookahead import best_of, forecasts
from dwarven_smithy.bots._planner.guess import Guess, next_seed
from dwarven_smithy.bots._planner.leeway import Leeway
from dwarven_smithy.bots._planner.style import PLAIN
from dwarven_smithy.bots._rollouts import passive_of

# So that a plugin's endless supply of small gains cannot hold the game up.
_MOST_OFFERS_TAKEN = 8
_MOST_QUESTIONS = 40
_LEAST_GAIN = 0.1
_PLAIN_LOSS = -1.0
# A blind draw takes several samples to weigh against what a plugin offers in its place, and their
# mean is still out by about a coin.
_SAMPLES_OF_A_DRAW = 6
_DOUBT = 1.0


class OfferTaker:
    def __init__(self, random: Random, leeway: Leeway) -> None:
        self._random, self._leeway = random, leeway
        self._taken = 0
        self._passed_over: set[object] = set()
        # Answers that are thought out already, by how many questions the turn will then have had.
        self._answers: dict[int, Action] = {}

    def best(self, view: View, offers: Sequence[Action]) -> Action | None:
        """The best offer, if it beats leaving things as they are."""
        if not (offers := self._new(offers)):
            return None
        found = self._forecasts(view, offers, 1)
        if (best := best_of(found, _LEAST_GAIN)) is None:
            self._passed_over.update(map(_gist, offers))
            return None
        # One of a kind may make another worth while, but hardly one that was a plain loss.
        for offer, forecast in found.items():
            if type(offer) is type(best.line[0]) and forecast.gain < _PLAIN_LOSS:
                self._passed_over.add(_gist(offer))
        return self._take(view, best)

    def instead_of(self, view: View, usual: Action, offers: Sequence[Action]) -> Action | None:
        """The best offer, if it beats the usual answer to a base decision."""
        if not (offers := offers and self._new(offers)):
            return None
        found = self._forecasts(view, [usual, *offers], _SAMPLES_OF_A_DRAW)
        if usual in found and (best := best_of(found, found[usual].gain + _DOUBT)):
            return self._take(view, best)
        self._passed_over.update(map(_gist, offers))
        return None

    def answer(self, view: View, actions: Sequence[Action]) -> Action:
        """The best of `actions`, or where no sample can tell, the passive one or else any."""
        questions = turn_of(view).plugin_decisions
        if questions < _MOST_QUESTIONS:
            if (action := self._answers.pop(questions, None)) and action in actions:
                return action
            if best := best_of(self._forecasts(view, actions, 1 if len(actions) == 2 else 2)):
                return self._embark(best, questions + 1)
        return passive_of(actions) or actions[below(len(actions), self._random)]

    def _new(self, offers: Sequence[Action]) -> list[Action]:
        if self._taken >= _MOST_OFFERS_TAKEN:
            return []
        by_gist = {_gist(offer): offer for offer in offers}
        return [offer for gist, offer in by_gist.items() if gist not in self._passed_over]

    def _take(self, view: View, best: Forecast) -> Action:
        self._taken += 1
        return self._embark(best, turn_of(view).plugin_decisions)

    def _embark(self, best: Forecast, questions: int) -> Action:
        """The first action of a line, after which the turn will have had so many `questions`."""
        first, *rest = best.line
        if passive := passive_of(best.follow_ups):
            rest.append(passive)
        self._answers = dict(enumerate(rest, questions)) if best.is_certain else {}
        return first

    def _forecasts(
        self, view: View, actions: Sequence[Action], samples: int
    ) -> dict[Action, Forecast]:
        guesses = [Guess(view, next_seed(self._random)) for _ in range(samples)]
        return forecasts(guesses, actions, self._leeway.narrowed(PLAIN), self._random)


@lru_cache(maxsize=4096)
def _gist(offer: Action) -> object:
    """The offer, but for whether a card goes `to` the market or the workshop: moving it is free."""
    fields = {name: getattr(offer, name) for name in shapes(type(offer))}
    if fields.get("to") in get_args(Place):
        del fields["to"]
    return type(offer), *fields.items()
