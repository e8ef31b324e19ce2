"""The weakest opponent."""

from __future__ import annotations

from collections.abc import Sequence

from dwarven_smithy._api import View
from dwarven_smithy._base.chance import below
from dwarven_smithy._records.actions import Action
from dwarven_smithy.bots._bot import check_question, generator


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
