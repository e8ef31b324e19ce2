"""Plays a sampled game on, quickly, with the planner in every seat."""

from __future__ import annotations

from collections.abc import Sequence
from random import Random

from dwarven_smithy._engine.chance import below
from dwarven_smithy._engine.play import apply, legal_actions
from dwarven_smithy._engine.turn import Acting, Dismissing, Drawing, Keeping
from dwarven_smithy._records.actions import Action, Decline
from dwarven_smithy._records.state import State
from dwarven_smithy.bots._bench import Step
from dwarven_smithy.bots._outlook import Outlook, Style, turns_to_come
from dwarven_smithy.bots._planning import plan_turn
from dwarven_smithy.bots._policy import pick_deck, pick_helper
from dwarven_smithy.errors import IllegalActionError

_MOST_ACTIONS = 40


def follow(state: State, steps: Sequence[Step], random: Random) -> State:
    """Carry out a plan, as far as the game goes as it expects, skipping what is forbidden."""
    seat, taken = state.to_act or 0, state._taken
    on_course = taken < _MOST_ACTIONS
    for action, expects in steps:
        while state._pending and type(state._pending[-1]) not in (Acting, Drawing):
            state = apply(state, _offhand(legal_actions(state), random))
        if state.to_act != seat or type(state._pending[-1]) is not Acting:
            return state
        player = state.players[seat]
        if on_course and expects != (player._hand, player._workshop, player._market):
            if state._taken > taken:
                return state
        try:
            state = apply(state, action)
        except IllegalActionError:
            on_course = False
    if (
        state._taken == taken
        and state.to_act == seat
        and type(state._pending[-1]) is Acting
        and not on_course
    ):
        return apply(state, _offhand(legal_actions(state), random))
    return state


def _offhand(actions: Sequence[Action], random: Random) -> Action:
    for action in actions:
        if type(action) is Decline:
            return action
    return actions[below(len(actions), random)]


def play_until(state: State, seat: int, turn: int, style: Style, random: Random) -> State:
    """Play on to the first action phase of `seat` from that turn on, or to the end."""
    while (actor := state.to_act) is not None:
        decision = type(state._pending[-1])
        if decision is Acting:
            if actor == seat and state._turn.number >= turn:
                break
            state = follow(state, plan_turn(Outlook(state, actor, style)), random)
        elif decision is Drawing:
            state = _draw(state, actor, style)
        elif decision is Keeping or decision is Dismissing:
            state = apply(state, pick_helper(Outlook(state, actor, style), legal_actions(state)))
        else:
            state = apply(state, _offhand(legal_actions(state), random))
    return state


def _draw(state: State, seat: int, style: Style) -> State:
    turns, book = turns_to_come(state, seat), state.rules._book
    while state.to_act == seat and type(state._pending[-1]) is Drawing:
        player, actions = state.players[seat], legal_actions(state)
        action = pick_deck(book, style, player._hand + player._workshop + player._market, turns)
        state = apply(state, action if action in actions else actions[0])
    return state
