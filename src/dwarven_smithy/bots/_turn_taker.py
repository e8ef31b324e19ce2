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
    turn_of,
)
from dwarven_smithy._records.actions import ACT_ACTIONS, Action, Craft, Dismiss, Draw, Keep, Sell
from dwarven_smithy._records.state import Cards
from dwarven_smithy._support.chance import below
from dwarven_smithy.bots._bench import PlannedAction
from dwarven_smithy.bots._bot import check_question, generator
from dwarven_smithy.bots._forecasts import Forecast
from dwarven_smithy.bots._guess import Guess
from dwarven_smithy.bots._leeway import Leeway
from dwarven_smithy.bots._lookahead import best_of, forecasts
from dwarven_smithy.bots._outlook import Outlook, turns_to_come
from dwarven_smithy.bots._planning import plan_turn
from dwarven_smithy.bots._policy import pick_deck, pick_helper
from dwarven_smithy.bots._rollouts import passive_of
from dwarven_smithy.bots._style import PLAIN

_BASE_ACTIONS = frozenset(ACT_ACTIONS)
_BASE_ANSWERS = frozenset((Draw, Keep, Sell, Dismiss))
# In one turn, so that a plugin's endless supply of small gains cannot hold the game up.
_MOST_OFFERS_TAKEN = 8
_MOST_PLANS = 12
_MOST_REFUSALS = 24
_MOST_QUESTIONS = 40
_LEAST_GAIN = 0.1
_PLAIN_LOSS = -1.0
# A blind draw takes several samples to weigh against what a plugin offers in its place, and their
# mean is still out by about a coin.
_SAMPLES_OF_A_DRAW = 6
_DOUBT = 1.0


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
        self._plans = self._offers_taken = 0
        self._passed_over: set[Action] = set()
        self._turns_to_come: float | None = None
        self._leeway.refused.clear()
        # Answers that are thought out already, by how many questions the turn will then have had.
        self._answers: dict[int, Action] = {}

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
        if decision not in ("drawing", "keeping", "dismissing"):
            return self._answer(view, actions)
        base = [action for action in actions if type(action) in _BASE_ANSWERS]
        usual = None
        if base:
            usual = (self._draw if decision == "drawing" else self._pick_helper)(view, seat, base)
        if usual is None or not _is_given(usual, base):
            return self._answer(view, actions)
        return usual if len(base) == len(actions) else self._or_offer(view, usual, actions)

    def _seed(self) -> int:
        return below(2**53, self._random)

    def _guess(self, view: View) -> Guess:
        return Guess(view, self._seed())

    def _turns_in(self, view: View, seat: int) -> float:
        # The number is not needed, but drawing it keeps every seed's games as they have been.
        self._seed()
        return turns_to_come(view, seat)

    def _act(self, view: View, seat: int, actions: Sequence[Action]) -> Action:
        if view.taken <= self._taken:
            self._begin(self._turn)  # It is asked again, a move was undone, or the game is new.
        self._taken = view.taken
        self._leeway.note(view.actions, actions)
        if view.taken >= view.rules.action_limit - 1 and END in actions:
            return END
        if not _BASE_ACTIONS.issuperset(map(type, actions)) and (
            offer := self._offer(view, seat, actions)
        ):
            return offer

        step = self._next_step(view, seat, actions)
        return step or self._way_out(view, actions)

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

        exits = self._guess(view).ask(exits_in, list[Action]())
        return self._answer(view, exits) if exits else actions[below(len(actions), self._random)]

    def _plan(self, view: View, seat: int, actions: Sequence[Action]) -> list[PlannedAction]:
        outlook = Outlook(self._guess(view), seat, self._leeway.narrowed(self._style))
        self._turns_to_come = outlook.turns
        return plan_turn(outlook, unusual_payments(view, actions))

    def _offer(self, view: View, seat: int, actions: Sequence[Action]) -> Action | None:
        """The best action of an ability or plugin, if it beats leaving things as they are."""
        offers = [a for a in actions if type(a) not in _BASE_ACTIONS and a not in self._passed_over]
        if not offers or self._offers_taken >= _MOST_OFFERS_TAKEN:
            return None
        found = self._forecasts(view, offers, 1)
        if (best := best_of(found, _LEAST_GAIN)) is None:
            self._passed_over.update(offers)
            return None
        # One of a kind may make another worth while, but hardly one that was a plain loss.
        self._passed_over.update(
            [a for a in found if type(a) is type(best.line[0]) and found[a].gain < _PLAIN_LOSS]
        )
        self._offers_taken += 1
        self._steps = []
        return self._embark(best, turn_of(view).plugin_decisions)

    def _or_offer(self, view: View, usual: Action, actions: Sequence[Action]) -> Action:
        """The usual answer to a base decision, unless a plugin offers a better one."""
        offers = [a for a in actions if type(a) not in _BASE_ANSWERS and a not in self._passed_over]
        if not offers or self._offers_taken >= _MOST_OFFERS_TAKEN:
            return usual
        found = self._forecasts(view, [usual, *offers], _SAMPLES_OF_A_DRAW)
        if usual in found and (best := best_of(found, found[usual].gain + _DOUBT)):
            self._offers_taken += 1
            return self._embark(best, turn_of(view).plugin_decisions)
        self._passed_over.update(offers)
        return usual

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
        guesses = [self._guess(view) for _ in range(samples)]
        return forecasts(guesses, actions, self._leeway.narrowed(PLAIN), self._random)

    def _draw(self, view: View, seat: int, actions: Sequence[Action]) -> Action:
        if self._turns_to_come is None:
            self._turns_to_come = self._turns_in(view, seat)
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

    def _answer(self, view: View, actions: Sequence[Action]) -> Action:
        questions = turn_of(view).plugin_decisions
        if questions < _MOST_QUESTIONS:
            if (action := self._answers.pop(questions, None)) and action in actions:
                return action
            if best := best_of(self._forecasts(view, actions, 1 if len(actions) == 2 else 2)):
                return self._embark(best, questions + 1)
        return passive_of(actions) or actions[below(len(actions), self._random)]


def _is_given(action: Action, actions: Sequence[Action]) -> bool:
    # Equality runs Python code, so it is kept for actions of the same class.
    kind = type(action)
    return action in [given for given in actions if type(given) is kind]


def unusual_payments(view: View, actions: Sequence[Action]) -> dict[str, list[Cards]]:
    """The legal payments by card, where a plugin has a say in them."""
    payments: dict[str, list[Cards]] = {}
    if rulebook_of(view.rules).payment_hooks:
        for action in actions:
            if type(action) is Craft:
                payments.setdefault(action.card, []).append(action.paid)
    return payments
