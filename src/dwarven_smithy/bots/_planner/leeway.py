"""Remembers the base actions that a bot was not given, so that it plans without them."""

from __future__ import annotations

from collections.abc import Sequence

from dwarven_smithy._records.actions import Action, Craft
from dwarven_smithy.bots._planner.style import Style


class Leeway:
    """What the caller withholds is taken to stay so, until it is given again.

    What the rules refuse may be allowed in the next turn, so that is soon forgotten.
    """

    def __init__(self) -> None:
        self._withheld: set[Action] = set()
        self._shunned: set[str] = set()
        self.refused: set[Action] = set()

    def note(self, legal: Sequence[Action], given: Sequence[Action]) -> None:
        if not self._withheld and len(given) == len(legal):
            return
        withheld = set(legal).difference(given)
        self._withheld = self._withheld.difference(given) | withheld
        self._shunned.update([action.card for action in withheld if type(action) is Craft])
        self._shunned -= {action.card for action in given if type(action) is Craft}

    def narrowed(self, style: Style) -> Style:
        if not (self._withheld or self.refused):
            return style
        barred = frozenset(self._withheld | self.refused)
        return style._replace(barred=barred, shunned=frozenset(self._shunned))
