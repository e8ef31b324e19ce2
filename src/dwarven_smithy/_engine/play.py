"""The front door of play."""

from __future__ import annotations

from dwarven_smithy._engine import choices, ending, listing
from dwarven_smithy._engine.choices import STANDING
from dwarven_smithy._engine.draft import Journal
from dwarven_smithy._engine.flow import advance
from dwarven_smithy._engine.game import Game
from dwarven_smithy._engine.position import Position, not_a_state
from dwarven_smithy._engine.refusals import not_an_action, refusal
from dwarven_smithy._engine.turn import Acting, Drawing
from dwarven_smithy._records.actions import Action
from dwarven_smithy._records.events import Event, Resigned
from dwarven_smithy._records.state import Result, State
from dwarven_smithy.errors import IllegalActionError, SmithyError


def legal_actions(state: State) -> tuple[Action, ...]:
    """The distinct actions of ``state.to_act``, in a stable order; none when the game is over."""
    if type(state) is not State:
        raise not_a_state(state)
    seat = state.to_act
    if seat is None:
        return ()
    book, player, decision = state.rules._book, state.players[seat], type(state._pending[-1])
    perks = book.perks[player._holdings.influences]
    if decision is Acting:
        limits, terms = perks.limits, perks.terms
        if perks.plain and limits and terms and state._taken < book.action_limit:
            return tuple(
                listing.act_actions(book, player, state._warehouse, limits, book.prices, terms)
            )
    elif decision is Drawing and not perks.restricted:
        return listing.draw_actions(state._secrets)
    return choices.options(Position(state))


def apply(state: State, action: Action) -> State:
    """The state at the next decision. `state` itself never changes.

    :raises IllegalActionError: for anything that is not in `legal_actions`.
    """
    return journaled(state, action, None)


def step(state: State, action: Action) -> tuple[State, tuple[Event, ...]]:
    """As `apply`, with events for all that happened.

    The events hold secrets. Send a seat only what `Event.for_seat` makes of them.
    """
    journal = Journal(getattr(state, "to_act", None))
    return journaled(state, action, journal), tuple(journal.events)


def why_not(state: State, action: Action) -> IllegalActionError | None:
    """The error that `apply` would raise, or `None` if the action is legal."""
    try:
        apply(state, action)
    except IllegalActionError as error:
        return error.with_traceback(None)
    return None


def result(state: State) -> Result:
    """The scores and winners of a game that is over."""
    if type(state) is not State:
        raise not_a_state(state)
    if state._turn.result is None:
        message = f"the game is not over: seat {state.to_act} is to act"
        raise SmithyError(message, "game-not-over")
    return state._turn.result


def journaled(state: State, action: Action, journal: Journal | None) -> State:
    game = Game(state, journal)
    seat = state.to_act
    if seat is None:
        raise game_over(action)
    book, player, pending = game._book, state.players[seat], state._pending
    perks = book.perks[player._holdings.influences]
    decision = type(pending[-1])
    rule = STANDING[decision].get(type(action)) if decision in STANDING else None
    if rule is None or perks.restricted or state._taken >= book.action_limit:
        choices.decide(game, action)
        advance(game)
    else:
        # A base rule checks its own action, so nothing needs to be listed.
        rule(game, seat, player, perks, action)
        game._taken += 1
        if decision is not Acting or game._pending is not pending or game._triggered:
            advance(game)
    return game._freeze()


def resigned(state: State, seat: int, journal: Journal) -> State:
    game = Game(state, journal)
    journal.events.append(Resigned(seat=seat))
    ending.end_game(game, "resigned", resigned=seat)
    advance(game)
    return game._freeze()


def game_over(action: object) -> IllegalActionError:
    if not isinstance(action, Action):
        return not_an_action(action)
    return refusal(action, "game-over", "the game is over")
