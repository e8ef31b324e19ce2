"""The opponents that answer at once."""

from __future__ import annotations

from collections.abc import Sequence

from dwarven_smithy._api import View
from dwarven_smithy._base.chance import below
from dwarven_smithy._records.actions import Action
from dwarven_smithy.bots._bot import check_question, generator
from dwarven_smithy.bots._planner.style import Style
from dwarven_smithy.bots._styles import PLAIN
from dwarven_smithy.bots._turn_taker import TurnTaker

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
