"""Plays a sampled game on, quickly, with the planner in every seat."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from random import Random

from dwarven_smithy._api import State, apply, frozen, legal_actions
from dwarven_smithy._base.chance import below
from dwarven_smithy._engine import (
    Acting,
    Dismissing,
    Drawing,
    Keeping,
    WorkingCopy,
    tableau_of,
)
from dwarven_smithy._records.actions import Action, Decline, Done, End
from dwarven_smithy._records.zones import BASE_DECKS
from dwarven_smithy.bots._planner.bench import PlannedAction
from dwarven_smithy.bots._planner.outlook import Outlook, turns_to_come
from dwarven_smithy.bots._planner.planning import plan_turn
from dwarven_smithy.bots._planner.policy import pick_deck, pick_helper
from dwarven_smithy.bots._planner.style import PLAIN, Style
from dwarven_smithy.errors import IllegalActionError

# After so many actions in a phase, a surprise no longer leads to a new plan.
_MOST_ACTIONS = 40


def is_passive(action: Action) -> bool:
    return type(action) in (Decline, Done, End)


def passive_of(actions: Sequence[Action]) -> Action | None:
    return next(filter(is_passive, reversed(actions)), None)


def offhand(state: State, random: Random) -> Action:
    """An answer that takes no thought: the passive one, or else any."""
    actions = legal_actions(state)
    return passive_of(actions) or actions[below(len(actions), random)]


def take(actions: Sequence[Action], state: State, random: Random) -> State:
    """Take those that are legal. What is allowed may depend on cards that a sample guesses at."""
    seat = state.to_act
    for action in actions:
        if state.to_act == seat:
            with suppress(IllegalActionError):
                state = apply(state, action)
    return state


def follow(steps: Sequence[PlannedAction], state: State, random: Random) -> State:
    """Carry out a plan until the game surprises it. It takes at least one action."""
    start, seat = state, state.to_act or 0
    on_course = tableau_of(state).taken < _MOST_ACTIONS
    for action, expects in steps:
        while tableau_of(state).pending and type(tableau_of(state).pending[-1]) not in (
            Acting,
            Drawing,
        ):
            state = apply(state, offhand(state, random))
        if state.to_act != seat or type(tableau_of(state).pending[-1]) is not Acting:
            break
        found = tuple(tableau_of(state).base_zones(seat)[:3])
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
        decision, taste = type(tableau_of(state).pending[-1]), style if actor == seat else PLAIN
        if decision is Acting:
            # A plugin's turn order may keep the seat waiting.
            if tableau_of(state).turn.number >= last_turn + (actor != seat) * len(
                tableau_of(state).names
            ):
                break
            state = follow(plan_turn(Outlook(state, actor, taste)), state, random)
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
    if tableau_of(state).glimpses:
        return state
    work = WorkingCopy(tableau_of(state))
    for deck in BASE_DECKS:
        work.store(deck, None, work.cards(deck)[::-1])
    return frozen(work)


def _draw_all(state: State, seat: int, style: Style) -> State:
    turns, book = turns_to_come(state, seat), tableau_of(state).book
    while state.to_act == seat and type(tableau_of(state).pending[-1]) is Drawing:
        hand, workshop, market, apprentices, tools = tableau_of(state).base_zones(seat)
        action = pick_deck(book, style, hand + workshop + market, tools + apprentices, turns)
        actions = legal_actions(state)
        state = apply(state, action if action in actions else actions[0])
    return state
