"""Plays a sampled game on, quickly, with the planner in every seat."""

from __future__ import annotations

from collections.abc import Sequence
from random import Random

from dwarven_smithy._engine.chance import below
from dwarven_smithy._engine.draft import Draft
from dwarven_smithy._engine.play import apply, legal_actions
from dwarven_smithy._engine.shared_actions import END
from dwarven_smithy._engine.turn import Acting, Dismissing, Drawing, Keeping
from dwarven_smithy._records.actions import Action, Decline
from dwarven_smithy._records.state import State
from dwarven_smithy.bots._bench import Step
from dwarven_smithy.bots._outlook import Outlook, turns_to_come
from dwarven_smithy.bots._planning import plan_turn
from dwarven_smithy.bots._policy import pick_deck, pick_helper
from dwarven_smithy.bots._style import PLAIN, Style
from dwarven_smithy.errors import IllegalActionError

# After so many actions in a phase, a surprise no longer leads to a new plan.
_MOST_ACTIONS = 40


def offhand(state: State, random: Random) -> Action:
    """An answer that takes no thought: the passive one, or else any."""
    actions = legal_actions(state)
    for action in reversed(actions):
        if type(action) is Decline or action is END:
            return action
    return actions[below(len(actions), random)]


def follow(state: State, steps: Sequence[Step], random: Random) -> State:
    """Carry out a plan until the game surprises it. It takes at least one action."""
    start, seat = state, state.to_act or 0
    on_course = state._taken < _MOST_ACTIONS
    for action, expects in steps:
        while state._pending and type(state._pending[-1]) not in (Acting, Drawing):
            state = apply(state, offhand(state, random))
        if state.to_act != seat or type(state._pending[-1]) is not Acting:
            break
        player = state.players[seat]
        found = player._hand, player._workshop, player._market
        if on_course and state is not start and found != expects:
            break
        try:
            state = apply(state, action)
        except IllegalActionError:
            on_course = False
    return apply(state, offhand(state, random)) if state is start else state


def play_on(state: State, seat: int, style: Style, last_turn: int, random: Random) -> State:
    """Play to the end, or to the action phase of the seat's first turn from `last_turn` on.

    The seat plays in `style`, and the others as `GreedyBot` would. They take their cards from the
    bottom of the decks. That is as fair a guess at an unknown order as any, and keeps the seat's
    own cards the same whatever they do, so that two rollouts of one sample differ by the seat's
    choice and by little else.
    """
    while (actor := state.to_act) is not None:
        decision, taste = type(state._pending[-1]), style if actor == seat else PLAIN
        if decision is Acting:
            # A plugin's turn order may keep the seat waiting.
            if state._turn.number >= last_turn + (actor != seat) * len(state.players):
                break
            state = follow(state, plan_turn(Outlook(state, actor, taste)), random)
        elif decision is Drawing:
            if actor == seat:
                state = _draw_all(state, actor, taste)
            else:
                state = _with_decks_turned(_draw_all(_with_decks_turned(state), actor, taste))
        elif decision is Keeping or decision is Dismissing:
            state = apply(state, pick_helper(Outlook(state, actor, taste), legal_actions(state)))
        else:
            state = apply(state, offhand(state, random))
    return state


def _with_decks_turned(state: State) -> State:
    if state._secrets.glimpses:
        return state
    draft, secrets = Draft(state), state._secrets
    draft._secrets = secrets._replace(
        guild_deck=secrets.guild_deck[::-1], resource_deck=secrets.resource_deck[::-1]
    )
    return draft._freeze()


def _draw_all(state: State, seat: int, style: Style) -> State:
    turns, book = turns_to_come(state, seat), state.rules._book
    while state.to_act == seat and type(state._pending[-1]) is Drawing:
        player, actions = state.players[seat], legal_actions(state)
        held, holdings = player._hand + player._workshop + player._market, player._holdings
        action = pick_deck(book, style, held, holdings.tools + holdings.apprentices, turns)
        state = apply(state, action if action in actions else actions[0])
    return state
