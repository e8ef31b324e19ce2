"""The four bundled opponents."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from dwarven_smithy._api import View
from dwarven_smithy._base.chance import below
from dwarven_smithy._base.words import brief
from dwarven_smithy._records.actions import Action
from dwarven_smithy.bots._bot import check_question, generator
from dwarven_smithy.bots._candidates import candidates
from dwarven_smithy.bots._planner.guess import next_seed
from dwarven_smithy.bots._planner.outlook import Outlook
from dwarven_smithy.bots._planner.style import Style
from dwarven_smithy.bots._styles import CROWD, PLAIN, searching_style
from dwarven_smithy.bots._trials import Budget, Trial, checked_seconds
from dwarven_smithy.bots._turn_taker import TurnTaker
from dwarven_smithy.errors import SmithyError

_BEGINNERS = Style(hope=0, thrift=1_000, abilities=0, hoarding=0.5)


class RandomBot:
    """Picks any legal action, each as likely as the next.

    :param seed: The same seed gives the same choices. `None` gives one that cannot be guessed.
    """

    def __init__(self, seed: int | None = None) -> None:
        self._random = generator(seed)

    def choose(self, view: View, actions: Sequence[Action]) -> Action:
        """One of `actions`."""
        check_question(view, actions)
        return actions[below(len(actions), self._random)]


class EasyBot(TurnTaker):
    """Plays as a beginner does: it crafts what it holds, and sells what it has no room for.

    It never buys for a recipe, does not save up for one, and sees no worth in an apprentice.

    :param seed: The same seed gives the same choices. `None` gives one that cannot be guessed.
    """

    def __init__(self, seed: int | None = None) -> None:
        super().__init__(_BEGINNERS, seed)


class GreedyBot(TurnTaker):
    """Shares its resources among its most profitable recipes, and plans the turn to suit.

    It knows no card by name, so it plays any card table. Where an ability or a plugin has a say,
    it tries the alternatives on a `sample_state`. It plays for its team.

    :param seed: The same seed gives the same choices. `None` gives one that cannot be guessed.
    """

    def __init__(self, seed: int | None = None) -> None:
        super().__init__(PLAIN, seed)


_DEFAULT_ITERATIONS = 2_000
_HEAD_START = 0.1


class _Effort(NamedTuple):
    """A decision's share of the turn's budget, and how many rounds its rollouts last."""

    share: float
    rounds: int


_PLAN = _Effort(0.9, 4)
_HELPER = _Effort(0.15, 4)
# Draws are searched only late in a game. Before that, luck hides which deck is better.
_DRAW = _Effort(0.1, 2)
# In a crowd, longer rollouts leave the budget too few samples to tell plans apart.
_ROUNDS_IN_A_CROWD = 2
_TURNS_OF_SEARCHED_DRAWS = 3
# Only a turn's last draws are searched, since their order hardly matters.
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
        # The chosen plan's style ends with the plan, as it did in the rollouts.
        self.style = searching_style(len(view.players))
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
