"""Plays a sampled game on, quickly, as `GreedyBot` would in every seat."""

from __future__ import annotations

from random import Random

from dwarven_smithy._api import State, apply, frozen, legal_actions, view
from dwarven_smithy._engine.table.board import board_of
from dwarven_smithy._engine.table.working_copy import WorkingCopy
from dwarven_smithy._engine.turn.action_phase import Acting
from dwarven_smithy._engine.turn.base_rules import Drawing
from dwarven_smithy._engine.turn.craft_stacks import Dismissing, Keeping
from dwarven_smithy._records.actions import Action
from dwarven_smithy._records.zones import BASE_DECKS
from dwarven_smithy.bots._detours import find_detours
from dwarven_smithy.bots._last_turn import is_worth_a_search
from dwarven_smithy.bots._planner.guess import next_seed
from dwarven_smithy.bots._planner.outlook import Outlook, turns_to_come
from dwarven_smithy.bots._planner.policy import pick_deck, pick_helper
from dwarven_smithy.bots._planner.style import Style
from dwarven_smithy.bots._playing_out import decision_of, follow, passive_or_any
from dwarven_smithy.bots._touches import touches_of
from dwarven_smithy.bots._turn_taker import BASE_MOVES, TurnTaker
from dwarven_smithy.bots._variations import Variations

# This many tries on the engine take about as long as a turn of the base game.
_TRIES_A_TURN = 3
# How many moves a rollout may search, if it begins in a small last turn.
_MOVES = 2_000


class Rollouts:
    """The `seat` plays in `style`, and the others in the plain one.

    A turn with an offer, a question or a detour is played by a bot, from a view. All others go
    straight by the planner, which is twice as fast.
    """

    def __init__(self, seat: int | None, style: Style) -> None:
        self._seat, self._style = seat, style
        self._variations, self._random = Variations(), Random(0)
        self._bots: dict[int, TurnTaker] = {}
        self._first_turn, self._turns = 0, 0.0
        # Each answer that has been given to a completed tool or apprentice.
        self.helper_answers: set[Action] = set()

    @property
    def work(self) -> float:
        """What all rollouts so far have cost, in turns. It is the same on any machine."""
        return self._turns + self._variations.tries / _TRIES_A_TURN

    def play_on(self, state: State, last_turn: int, random: Random) -> State:
        """Play to the end, or to the seat's first action phase from turn number `last_turn` on.

        With no seat, it stops at anybody's.

        The others take their cards from the bottom of the decks. That is as fair a guess at an
        unknown order as any, and keeps the seat's own cards the same whatever they do, so that two
        rollouts of one sample differ by the seat's choice and by little else.
        """
        self._random, self._bots, thinking = random, {}, None
        self._first_turn = turn = board_of(state).turn.number
        while (actor := state.to_act) is not None:
            board, decision = board_of(state), decision_of(state)
            turn, is_own = board.turn.number, self._seat in (actor, None)
            # A plugin's turn order may keep the seat waiting, so it is waited for only a round.
            if decision is Acting and turn >= last_turn + (0 if is_own else len(board.names)):
                break
            if decision is Acting and thinking != turn:
                outlook = Outlook(state, actor, self._style_of(actor, turn))
                if _takes_thought(state, outlook):
                    thinking = turn
                elif (after := follow(self._variations.best_plan(outlook), state)) is not state:
                    state = after
                else:
                    state = apply(state, passive_or_any(legal_actions(state), random))
            elif decision is Drawing and not board.menu().offers:
                state = self._draw_all(state if is_own else _with_decks_turned(state), actor)
                state = state if is_own else _with_decks_turned(state)
            elif decision is Keeping or decision is Dismissing:
                outlook = Outlook(state, actor, self._style_of(actor, turn))
                self.helper_answers.add(answer := pick_helper(outlook, legal_actions(state)))
                state = apply(state, answer)
            else:
                state = apply(state, self.choice(state))
        self._turns += 1 + turn - self._first_turn
        return state

    def choice(self, state: State) -> Action:
        """What the bot of the seat to act chooses."""
        seat = state.to_act or 0
        if seat not in self._bots:
            self._bots[seat] = TurnTaker(self._style, next_seed(self._random), self._variations)
        bot, seen = self._bots[seat], view(state, seat)
        bot.style = self._style_of(seat, seen.turn)
        return bot.choose(seen, seen.actions)

    def _style_of(self, seat: int, turn: int) -> Style:
        style = self._style if seat == self._seat else self._style.plain()
        # A full search in each rollout would leave no time for samples.
        is_searched = seat == self._seat and turn == self._first_turn
        return style._replace(
            last_turn_moves=min(style.last_turn_moves, _MOVES) if is_searched else 0
        )

    def _draw_all(self, state: State, seat: int) -> State:
        turns, rules = turns_to_come(state, seat), board_of(state).rules
        style = self._style if seat == self._seat else self._style.plain()
        while state.to_act == seat and decision_of(state) is Drawing:
            hand, workshop, market, apprentices, tools = board_of(state).base_zones(seat)
            action = pick_deck(rules, style, hand + workshop + market, tools + apprentices, turns)
            actions = legal_actions(state)
            state = apply(state, action if action in actions else actions[0])
        return state


def _takes_thought(state: State, outlook: Outlook) -> bool:
    if outlook.rules.menus[Acting].offers and not BASE_MOVES.issuperset(
        map(type, legal_actions(state))
    ):
        return True
    if outlook.style.last_turn_moves and is_worth_a_search(outlook, ()):
        return True
    return bool(touches_of(outlook).moves) and any(find_detours(state, outlook, set()))


def _with_decks_turned(state: State) -> State:
    if board_of(state).glimpses:
        return state
    work = WorkingCopy(board_of(state))
    for deck in BASE_DECKS:
        work.store(deck, None, work.cards(deck)[::-1])
    return frozen(work)
