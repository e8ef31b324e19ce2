"""The strongest opponent: it tries its best few ideas on many guesses at the hidden cards."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from dwarven_smithy._api import View
from dwarven_smithy._base.words import brief
from dwarven_smithy._records.actions import Action
from dwarven_smithy.bots._candidates import candidates
from dwarven_smithy.bots._planner.guess import next_seed
from dwarven_smithy.bots._planner.outlook import Outlook
from dwarven_smithy.bots._styles import CROWD, PLAIN, searching_style
from dwarven_smithy.bots._trials import Budget, Trial, checked_seconds
from dwarven_smithy.bots._turn_taker import TurnTaker
from dwarven_smithy.errors import SmithyError

_DEFAULT_ITERATIONS = 2_000
_HEAD_START = 0.1


class _Effort(NamedTuple):
    """A decision's share of the turn's budget, and how many rounds its rollouts last."""

    share: float
    rounds: int


_PLAN = _Effort(0.9, 4)
_HELPER = _Effort(0.15, 4)
# Which deck is better hides behind the luck of the cards, until a draw can end the game.
_DRAW = _Effort(0.1, 2)
# In a crowd, longer rollouts leave the budget too few samples to tell plans apart.
_ROUNDS_IN_A_CROWD = 2
_TURNS_OF_SEARCHED_DRAWS = 3
# Only the last ones, as their order hardly matters.
_DRAWS_SEARCHED = 2


class SearchBot(TurnTaker):
    """Compares a few plans for each turn by playing on from many results of `sample_state`.

    Give one budget at most. It is for a whole turn, and most of it goes on the first action.

    :param seed: With the same seed and `iterations` it makes the same choices.
    :param iterations: How many turns of made-up games it plays through for each turn of its own.
        The default, 2,000, takes about a second.
    :param seconds: How long it thinks in each turn. Its choices then depend on the machine.
    """

    def __init__(
        self,
        seed: int | None = None,
        *,
        iterations: int | None = None,
        seconds: float | None = None,
    ) -> None:
        _check_iterations(iterations, seconds)
        self._budget = Budget(iterations or _DEFAULT_ITERATIONS, checked_seconds(seconds))
        super().__init__(PLAIN, seed)

    def _begin(self, view: View | None) -> None:
        super()._begin(view)
        self._has_searched = False
        if view is not None:
            self.style = searching_style(len(view.players))

    def _plan(self, view: View, seat: int, actions: Sequence[Action], outlook: Outlook) -> None:
        if not self._has_searched and outlook.turns:
            found = candidates(view, next_seed(self._random), outlook.style)
            if found := [each for each in found if each.line[0] in actions]:
                self._has_searched = True
                chosen = found[self._best(view, [each.line for each in found], _PLAN)]
                self._turns_to_come, self._line = outlook.turns, chosen.steps[::-1]
                self.style, self._steps = chosen.style, []
                return
        super()._plan(view, seat, actions, outlook)

    def _draw(self, view: View, seat: int, actions: Sequence[Action]) -> Action:
        usual, player = super()._draw(view, seat, actions), view.players[seat]
        draws = min(player.limits.draws - view.taken, player.limits.hand - len(player.hand))
        is_late = 0 < (self._turns_to_come or 0) <= _TURNS_OF_SEARCHED_DRAWS
        if not (is_late and 0 < draws <= _DRAWS_SEARCHED):
            return usual
        return self._best_of(view, usual, actions, _DRAW)

    def _pick_helper(self, view: View, seat: int, actions: Sequence[Action]) -> Action:
        usual = super()._pick_helper(view, seat, actions)
        return self._best_of(view, usual, actions, _HELPER)

    def _best_of(
        self, view: View, usual: Action, actions: Sequence[Action], effort: _Effort
    ) -> Action:
        options = sorted(actions, key=lambda action: action != usual)
        return options[self._best(view, [(action,) for action in options], effort)]

    def _best(self, view: View, lines: Sequence[tuple[Action, ...]], effort: _Effort) -> int:
        rounds = (
            effort.rounds if len(view.players) < CROWD else min(effort.rounds, _ROUNDS_IN_A_CROWD)
        )
        trial = Trial(
            view,
            self._restrictions.narrowed(searching_style(len(view.players))),
            rounds,
            self._random,
        )
        return trial.best(lines, self._budget.share(effort.share), _HEAD_START)[0]


def _check_iterations(iterations: object, seconds: object) -> None:
    if iterations is not None and seconds is not None:
        raise SmithyError("give iterations or seconds, not both", "bad-budget")
    if iterations is not None and (type(iterations) is not int or not 0 < iterations <= 10**12):
        message = f"iterations must be a whole number from 1 to 10**12, not {brief(iterations)}"
        raise SmithyError(message, "bad-budget")
