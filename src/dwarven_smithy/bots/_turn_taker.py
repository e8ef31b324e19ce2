"""The course of a turn, which the greedy and the searching bot share."""

from __future__ import annotations

from collections.abc import Sequence

from dwarven_smithy._api import State, View, apply, legal_actions
from dwarven_smithy._base.chance import below
from dwarven_smithy._engine import END, implements, rulebook_of
from dwarven_smithy._records.actions import ACT_ACTIONS, Action, Craft, Dismiss, Draw, Keep, Sell
from dwarven_smithy._records.state import Cards
from dwarven_smithy.bots._bot import check_question, generator
from dwarven_smithy.bots._offers import OfferTaker
from dwarven_smithy.bots._planner.bench import PlannedAction
from dwarven_smithy.bots._planner.guess import Guess, next_seed
from dwarven_smithy.bots._planner.leeway import Leeway
from dwarven_smithy.bots._planner.outlook import Outlook, turns_to_come
from dwarven_smithy.bots._planner.planning import plan_turn
from dwarven_smithy.bots._planner.policy import pick_deck, pick_helper
from dwarven_smithy.bots._planner.style import PLAIN, Style

_BASE_ACTIONS = frozenset(ACT_ACTIONS)
_BASE_ANSWERS = frozenset((Draw, Keep, Sell, Dismiss))
# In one turn, so that a plugin which upsets every plan cannot hold the game up.
_MOST_PLANS = 12
_MOST_REFUSALS = 24


class TurnTaker:
    """Plans a turn, follows the plan, and plans again when the game surprises it."""

    _style = PLAIN

    def __init__(self, seed: int | None = None) -> None:
        self._random = generator(seed)
        self._leeway = Leeway()
        self._begin((0, -1))

    def _begin(self, turn: tuple[int, int]) -> None:
        self._turn, self._taken = turn, -1
        # What is left of the plan, last step first.
        self._steps: list[PlannedAction] = []
        self._plans = 0
        self._turns_to_come: float | None = None
        self._leeway.refused.clear()
        self._offers = OfferTaker(self._random, self._leeway)

    def choose(self, view: View, actions: Sequence[Action]) -> Action:
        """One of `actions`."""
        seat = check_question(view, actions)
        if len(actions) == 1:
            return actions[0]
        if (view.turn, seat) != self._turn:
            if view.turn < self._turn[0]:
                self._leeway = Leeway()  # The game is new.
            self._begin((view.turn, seat))
        decision = view.pending[0].name
        if decision == "acting":
            return self._act(view, seat, actions)
        if decision in ("drawing", "keeping", "dismissing"):
            base = [action for action in actions if type(action) in _BASE_ANSWERS]
            pick = self._draw if decision == "drawing" else self._pick_helper
            if base and _is_given(usual := pick(view, seat, base), base):
                offers = [action for action in actions if type(action) not in _BASE_ANSWERS]
                return self._offers.instead_of(view, usual, offers) or usual
        return self._offers.answer(view, actions)

    def _guess(self, view: View) -> Guess:
        return Guess(view, next_seed(self._random))

    def _act(self, view: View, seat: int, actions: Sequence[Action]) -> Action:
        if view.taken <= self._taken:
            self._begin(self._turn)  # It is asked again, a move was undone, or the game is new.
        self._taken = view.taken
        self._leeway.note(view.actions, actions)
        if view.taken >= view.rules.action_limit - 1 and END in actions:
            return END
        if not _BASE_ACTIONS.issuperset(map(type, actions)):
            offers = [action for action in actions if type(action) not in _BASE_ACTIONS]
            if offer := self._offers.best(view, offers):
                self._steps = []
                return offer
        return self._next_step(view, seat, actions) or self._way_out(view, actions)

    def _next_step(self, view: View, seat: int, actions: Sequence[Action]) -> Action | None:
        player, steps, refused = view.players[seat], self._steps, self._leeway.refused
        surprised = not steps or steps[-1].expects != (player.hand, player.workshop, player.market)
        if surprised and self._plans < _MOST_PLANS:
            self._plans += 1
            self._steps = self._plan(view, seat, actions)[::-1]
        while self._steps:
            action = self._steps.pop().action
            if _is_given(action, actions):
                return action
            if action is END or action in refused or len(refused) >= _MOST_REFUSALS:
                self._plans = _MOST_PLANS  # No new plan would help, so make do with this one.
            else:
                refused.add(action)
                self._steps = self._plan(view, seat, actions)[::-1]
        return END if END in actions else None

    def _way_out(self, view: View, actions: Sequence[Action]) -> Action:
        """A plugin forbids ``end`` for now. Do the best thing that lifts the ban, or else any."""

        def exits_in(sample: State) -> list[Action]:
            legal = legal_actions(sample)
            return [a for a in actions if a in legal and END in legal_actions(apply(sample, a))]

        if exits := self._guess(view).ask(exits_in, list[Action]()):
            return self._offers.answer(view, exits)
        return actions[below(len(actions), self._random)]

    def _plan(self, view: View, seat: int, actions: Sequence[Action]) -> list[PlannedAction]:
        outlook = Outlook(self._guess(view), seat, self._leeway.narrowed(self._style))
        self._turns_to_come = outlook.turns
        return plan_turn(outlook, unusual_payments(view, actions))

    def _draw(self, view: View, seat: int, actions: Sequence[Action]) -> Action:
        if self._turns_to_come is None:
            self._turns_to_come = turns_to_come(view, seat)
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
        return pick_helper(Outlook(self._guess(view), seat, self._style), actions)


class Stylist(TurnTaker):
    """Plays in a style that is given to it."""

    def __init__(self, style: Style, seed: int | None = None) -> None:
        self._style = style
        super().__init__(seed)


def _is_given(action: Action, actions: Sequence[Action]) -> bool:
    # Equality runs Python code, so it is kept for actions of the same class.
    kind = type(action)
    return action in [given for given in actions if type(given) is kind]


def unusual_payments(view: View, actions: Sequence[Action]) -> dict[str, list[Cards]]:
    """The legal payments by card, where a plugin has a say in them."""
    payments: dict[str, list[Cards]] = {}
    if implements(view.rules, "smithy_payments"):
        for action in actions:
            if type(action) is Craft:
                payments.setdefault(action.card, []).append(action.paid)
    return payments
