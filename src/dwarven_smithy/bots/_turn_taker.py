"""The course of a turn, which all the bots that plan share."""

from __future__ import annotations

from collections.abc import Sequence

from dwarven_smithy._api import State, View, apply, legal_actions
from dwarven_smithy._api import view as view_of
from dwarven_smithy._engine.book.rulebook import registry_of
from dwarven_smithy._engine.book.shared_actions import END
from dwarven_smithy._records.actions import ACT_ACTIONS, Action, Craft, Dismiss, Draw, Keep, Sell
from dwarven_smithy._records.state import Cards
from dwarven_smithy.bots._bot import check_question, generator
from dwarven_smithy.bots._detours import Detours, find_detours
from dwarven_smithy.bots._last_turn import best_line, is_worth_a_search
from dwarven_smithy.bots._offers import OfferTaker
from dwarven_smithy.bots._planner.guess import Guess, next_seed
from dwarven_smithy.bots._planner.moves import PlannedAction
from dwarven_smithy.bots._planner.outlook import Outlook, turns_to_come
from dwarven_smithy.bots._planner.planning import plan_turn
from dwarven_smithy.bots._planner.policy import pick_deck, pick_helper
from dwarven_smithy.bots._planner.style import Style
from dwarven_smithy.bots._playing_out import passive_or_any
from dwarven_smithy.bots._touches import touches_of
from dwarven_smithy.bots._variations import Variations
from dwarven_smithy.plugin import ExtraAction

BASE_MOVES = frozenset(ACT_ACTIONS)
_BASE_ANSWERS = frozenset((Draw, Keep, Sell, Dismiss))
# Limits for one turn, so that a plugin which upsets every plan cannot hold the game up.
_MOST_PLANS = 12
_MOST_REFUSALS = 24
_MOST_SEARCHES = 6
# This many moves of a search take about as long as one try of an offer or a variation.
_MOVES_A_TRY = 25


class _Restrictions:
    """Remembers the actions that a bot may not take, so that it plans without them."""

    def __init__(self) -> None:
        # What the caller withholds is taken to stay so, until it is given again.
        self._withheld: set[Action] = set()
        self._shunned: set[str] = set()
        # What the rules refuse or punish. That may change, so it is forgotten with the turn.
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
        barred = style.barred.union(self._withheld, self.refused)
        return style._replace(barred=barred, shunned=style.shunned.union(self._shunned))


class TurnTaker:
    """Plans a turn, follows the plan, and plans again when the game surprises it.

    Before each plan it takes the offers and detours that pay.
    """

    def __init__(
        self, style: Style, seed: int | None = None, variations: Variations | None = None
    ) -> None:
        self.style, self._random = style, generator(seed)
        self._variations = variations or Variations()
        self._restrictions = _Restrictions()
        self._begin(None)

    def _begin(self, view: View | None) -> None:
        """Start afresh on the turn of this view."""
        self._turn, self._taken = (view.turn, view.seat) if view else (0, None), -1
        # What is left of the plan, last step first. An offer may come between its steps.
        self._steps: list[PlannedAction] = []
        # The same for a line that was tried on the engine, which is followed to the letter.
        self._line: list[PlannedAction] = []
        self._plans, self._had_offers = 0, False
        self._searches_left: int | None = None
        self._turns_to_come: float | None = None
        self._restrictions.refused.clear()
        self._offers = OfferTaker(self._random, self._variations)
        # The moves that set no ability off. It is `None` while none can.
        self._idle_moves: set[Action] | None = None

    def choose(self, view: View, actions: Sequence[Action]) -> Action:
        """One of `actions`."""
        seat = check_question(view, actions)
        if len(actions) == 1 and not self._line:
            return actions[0]
        if (view.turn, seat) != self._turn:
            if view.turn < self._turn[0]:
                self._restrictions = _Restrictions()  # The game is new.
            self._begin(view)
        decision = view.pending[0].name
        if decision == "acting":
            if view.taken <= self._taken:
                self._begin(view)  # It is asked again, a move was undone, or the game is new.
            self._taken = view.taken
            self._restrictions.note(view.actions, actions)
            if view.taken >= view.rules.action_limit - 1 and END in actions:
                return END
        if self._line and (action := self._next_of_line(view, seat, actions)):
            return action
        if len(actions) == 1:
            return actions[0]
        if self._searches_left != 0 and decision != "drawing":
            self._line = self._last_line(view, seat)[::-1]
            if self._line and (action := self._next_of_line(view, seat, actions)):
                return action
        if decision == "acting":
            return self._act(view, seat, actions)
        return self._answer(view, seat, actions)

    def _next_of_line(self, view: View, seat: int, actions: Sequence[Action]) -> Action | None:
        action, expects = self._line.pop()
        if expects == _places_in(view, seat) and _is_given(action, actions):
            return action
        self._line = []
        return None

    def _outlook(self, view: View, seat: int, guess: Guess | None = None) -> Outlook:
        guess = guess or Guess(view, next_seed(self._random))
        return Outlook(guess, seat, self._restrictions.narrowed(self.style))

    def _last_line(self, view: View, seat: int) -> list[PlannedAction]:
        """The best line of a small last turn, or none.

        Its size is judged only at its start, since every last turn is small by its end.
        """
        if self._searches_left is None:
            self._searches_left = 0
            is_last = view.turns_left is not None and view.turn_seat == seat
            if (
                is_last
                and self.style.last_turn_moves
                and is_worth_a_search(self._outlook(view, seat), view.actions)
            ):
                self._searches_left = _MOST_SEARCHES
        if not self._searches_left or turns_to_come(view, seat):
            return []
        self._searches_left -= 1
        self._variations.tries += self.style.last_turn_moves // _MOVES_A_TRY
        self._steps, outlook = [], self._outlook(view, seat)
        twin = TurnTaker(outlook.style._replace(last_turn_moves=0), 0)

        def usual(state: State) -> Action:
            return twin.choose(seen := view_of(state, state.to_act), seen.actions)

        line = outlook.ask(
            lambda state: best_line(state, seat, outlook.style, usual), list[PlannedAction]()
        )
        if not line:
            self._searches_left = 0
        return line

    def _answer(self, view: View, seat: int, actions: Sequence[Action]) -> Action:
        decision = view.pending[0].name
        if decision in ("drawing", "keeping", "dismissing"):
            base = [action for action in actions if type(action) in _BASE_ANSWERS]
            pick = self._draw if decision == "drawing" else self._pick_helper
            if base and _is_given(usual := pick(view, seat, base), base):
                offers = [action for action in actions if type(action) not in _BASE_ANSWERS]
                return (
                    offers and self._offers.instead_of(view, self._judging(), usual, offers)
                ) or usual
        elif issubclass(registry_of(view.rules).pending[decision], ExtraAction):
            # Crafting a turn early is a gain that the judge does not see, so ask the planner.
            planned = [step.action for step in plan_turn(self._outlook(view, seat))]
            crafts = [action for action in planned if type(action) is Craft]
            if action := next((a for a in (*crafts, planned[0]) if _is_given(a, actions)), None):
                return action
        return self._offers.answer(view, self._judging(), actions)

    def _judging(self) -> Style:
        return self._restrictions.narrowed(self.style.plain())

    def _act(self, view: View, seat: int, actions: Sequence[Action]) -> Action:
        steps, offers = self._steps, list[Action]()
        if not BASE_MOVES.issuperset(map(type, actions)):
            self._had_offers = True
            offers = [
                a for a in actions if type(a) not in BASE_MOVES and self._offers.is_open_to(a)
            ]
        is_surprised = not steps or steps[-1].expects != _places_in(view, seat)
        # By the end of a plan, there may be room for a detour that had none before.
        looks_again = self._idle_moves is not None and len(steps) == 1
        if offers or is_surprised or looks_again:
            outlook = self._outlook(view, seat, guess := Guess(view, next_seed(self._random)))
            if line := self._best_departure(guess, outlook, offers, is_surprised or looks_again):
                self._steps, self._line = [], line[:0:-1]
                return line[0].action
            if is_surprised and self._plans < _MOST_PLANS:
                self._plans += 1
                self._plan(view, seat, actions, outlook)
        return self._next_step(view, seat, actions) or self._way_out(view, actions)

    def _best_departure(
        self, guess: Guess, outlook: Outlook, offers: Sequence[Action], with_detours: bool
    ) -> list[PlannedAction] | None:
        """The offer or detour to take before the plan goes on, if any pays."""
        places, barred = _places_in(guess.view, outlook.seat), outlook.style.barred
        lines = [[PlannedAction(offer, places)] for offer in offers if offer not in barred]
        if with_detours and touches_of(outlook).moves:
            idle = self._idle_moves = self._idle_moves or set()
            found = outlook.ask(lambda state: find_detours(state, outlook, idle), Detours([], []))
            lines += found.promising
            self._restrictions.refused.update(found.costly)
            outlook.style = self._restrictions.narrowed(outlook.style)
        if not lines:
            return None
        by_opening = {tuple(step.action for step in line): line for line in lines}
        best = self._offers.best(guess, self._judging(), list(by_opening))
        if self._idle_moves is not None:
            lasts = (opening[-1] for opening in by_opening)
            self._idle_moves.update(last for last in lasts if not self._offers.is_open_to(last))
        return by_opening[best] if best else None

    def _next_step(self, view: View, seat: int, actions: Sequence[Action]) -> Action | None:
        refused = self._restrictions.refused
        if self._line and (action := self._next_of_line(view, seat, actions)):
            return action
        while self._steps:
            action = self._steps.pop().action
            if _is_given(action, actions):
                return action
            if action is END or action in refused or len(refused) >= _MOST_REFUSALS:
                self._plans = _MOST_PLANS  # No new plan would help, so make do with this one.
            else:
                refused.add(action)
                self._plan(view, seat, actions, self._outlook(view, seat))
        return END if END in actions else None

    def _way_out(self, view: View, actions: Sequence[Action]) -> Action:
        """A plugin forbids ``end`` for now. Do the best thing that lifts the ban, or else any."""

        def exits_in(sample: State) -> list[Action]:
            legal = legal_actions(sample)
            return [a for a in actions if a in legal and END in legal_actions(apply(sample, a))]

        if exits := Guess(view, next_seed(self._random)).ask(exits_in, list[Action]()):
            return self._offers.answer(view, self._judging(), exits)
        return passive_or_any(actions, self._random)

    def _plan(self, view: View, seat: int, actions: Sequence[Action], outlook: Outlook) -> None:
        self._turns_to_come = outlook.turns
        payments = unusual_payments(view, actions)
        steps = self._variations.best_plan(outlook, payments, had_offers=self._had_offers)
        self._steps = steps[::-1]

    def _draw(self, view: View, seat: int, actions: Sequence[Action]) -> Action:
        if self._turns_to_come is None:
            self._turns_to_come = turns_to_come(view, seat)
        player = view.players[seat]
        return pick_deck(
            view.rules,
            self.style,
            player.hand + player.workshop + player.market,
            player.tools + player.apprentices,
            self._turns_to_come,
            view.guild_deck.cards,
            view.resource_deck.cards,
        )

    def _pick_helper(self, view: View, seat: int, actions: Sequence[Action]) -> Action:
        return pick_helper(self._outlook(view, seat), actions)


def _places_in(view: View, seat: int) -> tuple[Cards, Cards, Cards]:
    player = view.players[seat]
    return player.hand, player.workshop, player.market


def _is_given(action: Action, actions: Sequence[Action]) -> bool:
    # Comparing actions is slow, so only those of the same class are compared.
    kind = type(action)
    return action in [given for given in actions if type(given) is kind]


def unusual_payments(view: View, actions: Sequence[Action]) -> dict[str, list[Cards]]:
    """The legal payments by card, where a plugin has a say in them."""
    payments: dict[str, list[Cards]] = {}
    if registry_of(view.rules).hooks.has("smithy_payments"):
        for action in actions:
            if type(action) is Craft:
                payments.setdefault(action.card, []).append(action.paid)
    return payments
