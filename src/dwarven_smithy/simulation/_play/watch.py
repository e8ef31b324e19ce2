"""Follows a game for the balance figures: the luck of the draws, and what the bots made use of."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

import dwarven_smithy as ds
from dwarven_smithy._base.words import short_name
from dwarven_smithy._engine import (
    BASE_PENDING,
    Acting,
    Journal,
    cards_in_play,
    kings_item_scores,
    names_in,
    tableau_of,
)
from dwarven_smithy._records.actions import BASE_ACTIONS
from dwarven_smithy.events import Completed
from dwarven_smithy.simulation._play.luck import Luck

_BASE_ACTIONS = frozenset(BASE_ACTIONS)


class Watch:
    def __init__(self, state: ds.State) -> None:
        self._rules = state.rules
        self.cards = cards_in_play(state.rules).copies
        self.luck = Luck(state)
        self.action_limit_reached = False
        # Each has a count, if only of 0, once a player had the chance to use it.
        self._actions: Counter[str] = Counter()
        self._abilities: Counter[str] = Counter()
        self._seat_rules: object = None

    def follow(
        self, before: ds.State, actions: Sequence[ds.Action], chosen: ds.Action, journal: Journal
    ) -> None:
        """Take in that `chosen` was picked from `actions`, and what came of it."""
        tableau = tableau_of(before)
        decision = type(tableau.pending[-1])
        if decision is Acting and tableau.taken >= self._rules.action_limit:
            self.action_limit_reached = True
        self.luck.follow(before, journal.events)

        offered = set(map(type, actions))
        for action in offered - _BASE_ACTIONS if decision in BASE_PENDING else offered:
            self._actions[self._name(decision, action)] += type(chosen) is action
        if tableau.seat_rules is not self._seat_rules:
            self._seat_rules = tableau.seat_rules
            for rules in tableau.seat_rules:
                self._abilities.update({card: 0 for _, card, *_ in rules.influences})
        self._abilities.update(bound.card for bound, _ in journal.used if bound.card)
        for event in journal.events:
            # A King's item is never active, but its bonus counts once it is made.
            if type(event) is Completed and event.card in kings_item_scores(self._rules):
                self._abilities.setdefault(str(event.card), 0)

    def uses(self) -> dict[tuple[str, str], int]:
        """How many times each action and each card's ability was used, if it could have been."""
        actions = {("action", name): times for name, times in self._actions.items()}
        return actions | {("ability", card): times for card, times in self._abilities.items()}

    def _name(self, decision: type, action: type) -> str:
        """An answer goes with its question, since `decline` means something else in each."""
        names = names_in(self._rules)
        if decision in BASE_PENDING:
            return names[action]
        return f"{names[decision]}/{short_name(names[action])}"
