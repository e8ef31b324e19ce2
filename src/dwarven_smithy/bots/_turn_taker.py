"""The course of a turn, which the greedy and the searching bot share."""

from __future__ import annotations

from collections.abc import Sequence

from dwarven_smithy._engine import (
    END,
    State,
    View,
    apply,
    legal_actions,
    rulebook_of,
    sample_state,
    turn_of,
)
from dwarven_smithy._records.actions import ACT_ACTIONS, Action, Craft, Decline
from dwarven_smithy._records.state import Cards
from dwarven_smithy._support.chance import below
from dwarven_smithy.bots._bench import PlannedAction
from dwarven_smithy.bots._bot import check_question, generator
from dwarven_smithy.bots._judging import best_outcome, standing
from dwarven_smithy.bots._outlook import Outlook, turns_to_come
from dwarven_smithy.bots._planning import plan_turn
from dwarven_smithy.bots._policy import pick_deck, pick_helper
from dwarven_smithy.bots._style import PLAIN

_BASE_ACTIONS = frozenset(ACT_ACTIONS)
# In one turn, so that a plugin's endless supply of small gains cannot hold the game up.
_MOST_OFFERS_TAKEN = 8
_MOST_PLANS = 12
_MOST_QUESTIONS = 40
_LEAST_GAIN = 0.1


class TurnTaker:
    """Plans a turn, follows the plan, and plans again when the game surprises it."""

    _style = PLAIN

    def __init__(self, seed: int | None = None) -> None:
        self._random = generator(seed)
        self._begin((0, -1))

    def _begin(self, turn: tuple[int, int]) -> None:
        self._turn, self._taken = turn, -1
        # What is left of the plan, last step first.
        self._steps: list[PlannedAction] = []
        self._plans = self._offers_taken = 0
        self._passed_over: set[Action] = set()
        self._turns_to_come: float | None = None

    def choose(self, view: View, actions: Sequence[Action]) -> Action:
        """One of `actions`."""
        seat = check_question(view, actions)
        if len(actions) == 1:
            return actions[0]
        if (view.turn, seat) != self._turn:
            self._begin((view.turn, seat))
        decision = view.pending[0].name
        if decision == "acting":
            return self._act(view, seat, actions)
        if decision == "drawing" and (draw := self._draw(view, seat, actions)) in actions:
            return draw
        if decision in ("keeping", "dismissing"):
            return self._pick_helper(view, seat, actions)
        return self._answer(view, actions)

    def _sample(self, view: View) -> State:
        return sample_state(view, below(2**53, self._random))

    def _act(self, view: View, seat: int, actions: Sequence[Action]) -> Action:
        if view.taken <= self._taken:
            self._begin(self._turn)  # It is asked again, a move was undone, or the game is new.
        self._taken = view.taken
        if view.taken >= view.rules.action_limit - 1 and END in actions:
            return END
        if not _BASE_ACTIONS.issuperset(map(type, actions)) and (
            offer := self._offer(view, seat, actions)
        ):
            return offer

        player, steps = view.players[seat], self._steps
        surprised = not steps or steps[-1].expects != (player.hand, player.workshop, player.market)
        if surprised and self._plans < _MOST_PLANS:
            self._plans += 1
            steps = self._steps = self._plan(view, seat, actions)[::-1]
        while steps:
            action = steps.pop().action
            if action in actions:
                return action
            # A plugin forbids it. A new plan would only want it again, so make do with this one.
            self._plans = _MOST_PLANS
        return END if END in actions else self._way_out(view, actions)

    def _way_out(self, view: View, actions: Sequence[Action]) -> Action:
        """A plugin forbids ``end`` for now. Do the best thing that lifts the ban, or else any."""
        sample = self._sample(view)
        legal = legal_actions(sample)
        exits = [a for a in actions if a in legal and END in legal_actions(apply(sample, a))]
        return self._answer(view, exits) if exits else actions[below(len(actions), self._random)]

    def _plan(self, view: View, seat: int, actions: Sequence[Action]) -> list[PlannedAction]:
        outlook = Outlook(self._sample(view), seat, self._style)
        self._turns_to_come = outlook.turns
        return plan_turn(outlook, unusual_payments(view, actions))

    def _offer(self, view: View, seat: int, actions: Sequence[Action]) -> Action | None:
        """The best action of an ability or plugin, if it beats leaving things as they are."""
        offers = [a for a in actions if type(a) not in _BASE_ACTIONS and a not in self._passed_over]
        if not offers or self._offers_taken >= _MOST_OFFERS_TAKEN:
            return None
        sample = self._sample(view)
        best = best_outcome([sample], offers, self._random)
        if best is None or best[1] < standing(sample, seat) + _LEAST_GAIN:
            self._passed_over.update(offers)
            return None
        self._offers_taken += 1
        self._steps = []
        return best[0]

    def _draw(self, view: View, seat: int, actions: Sequence[Action]) -> Action:
        if self._turns_to_come is None:
            self._turns_to_come = turns_to_come(self._sample(view), seat)
        player = view.players[seat]
        return pick_deck(
            rulebook_of(view.rules),
            self._style,
            player.hand + player.workshop + player.market,
            player.tools + player.apprentices,
            self._turns_to_come,
            view.guild_deck.cards,
            view.resource_deck.cards,
        )

    def _pick_helper(self, view: View, seat: int, actions: Sequence[Action]) -> Action:
        return pick_helper(Outlook(self._sample(view), seat, self._style), actions)

    def _answer(self, view: View, actions: Sequence[Action]) -> Action:
        if turn_of(view).plugin_decisions < _MOST_QUESTIONS:
            samples = [self._sample(view) for _ in range(1 if len(actions) == 2 else 2)]
            if best := best_outcome(samples, actions, self._random):
                return best[0]
        return Decline() if Decline() in actions else actions[below(len(actions), self._random)]


def unusual_payments(view: View, actions: Sequence[Action]) -> dict[str, list[Cards]]:
    """The legal payments by card, where a plugin has a say in them."""
    payments: dict[str, list[Cards]] = {}
    if rulebook_of(view.rules).payment_hooks:
        for action in actions:
            if type(action) is Craft:
                payments.setdefault(action.card, []).append(action.paid)
    return payments
