"""Takes or leaves what plugins and abilities offer, reward and ask, in one turn."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from random import Random
from typing import get_args

from dwarven_smithy._api import View
from dwarven_smithy._engine.knowledge.views import turn_of
from dwarven_smithy._records.actions import Action, Place
from dwarven_smithy._records.fields import shapes
from dwarven_smithy.bots._judge import Assessments, Judge
from dwarven_smithy.bots._lookahead import Forecast, Line, best_of, forecasts
from dwarven_smithy.bots._planner.guess import Guess, next_seed
from dwarven_smithy.bots._planner.style import Style
from dwarven_smithy.bots._playing_out import passive_of, passive_or_any
from dwarven_smithy.bots._variations import Variations

# So that an endless supply of small gains cannot hold the game up.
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
        # Answers that are thought out already, by how many questions the turn will then have had.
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
        # One of a kind may make another worth while, but hardly one that was a plain loss.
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
    """The offer, but for whether a card goes `to` the market or the workshop: moving it is free."""
    fields = {name: getattr(offer, name) for name in shapes(type(offer))}
    if fields.get("to") in get_args(Place):
        del fields["to"]
    return type(offer), *fields.items()
