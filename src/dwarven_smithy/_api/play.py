"""The functions that users play by."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from dwarven_smithy._api.state import State, frozen
from dwarven_smithy._build.rules import Rules, rules_for_a_new_game
from dwarven_smithy._engine.table.board import Journal, board_of
from dwarven_smithy._engine.turn import play as engine
from dwarven_smithy._engine.turn.deal import Setup, at_first_decision, checked_setup
from dwarven_smithy._engine.turn.play import after_action, legal
from dwarven_smithy._records.actions import Action
from dwarven_smithy._records.events import Event
from dwarven_smithy._records.state import Result
from dwarven_smithy.errors import IllegalActionError, SmithyError


def new_game(
    players: int | Sequence[str],
    *,
    seed: int | None = None,
    rules: Rules | None = None,
    first_player: int = 0,
    guild_deck: Iterable[str] = (),
    resource_deck: Iterable[str] = (),
) -> State:
    """Deal a game, and return the state at its first decision.

    :param players: A count, or the players' names.
    :param seed: The same seed gives the same game in every release. `None` gives one that cannot
        be guessed, which is what a server wants.
    :param guild_deck: Card ids to put on top before the deal, first drawn first.
    :param resource_deck: The same for the resource deck.
    """
    setup = checked_setup(
        rules_for_a_new_game(rules), players, seed, first_player, guild_deck, resource_deck
    )
    return deal(setup)


def legal_actions(state: State) -> tuple[Action, ...]:
    """The distinct actions of ``state.to_act``, in a stable order; none when the game is over."""
    return legal(state._board if type(state) is State else board_of(state))


def apply(state: State, action: Action) -> State:
    """The state at the next decision. `state` itself never changes.

    :raises IllegalActionError: for anything that is not in `legal_actions`.
    """
    board = state._board if type(state) is State else board_of(state)
    return frozen(after_action(board, action))


def step(state: State, action: Action) -> tuple[State, tuple[Event, ...]]:
    """As `apply`, with events for all that happened.

    Like the state, the events hold secrets. `Event.for_seat` gives what one seat is told.
    """
    journal = Journal(getattr(state, "to_act", None))
    return journaled(state, action, journal), tuple(journal.events)


def why_not(state: State, action: Action) -> IllegalActionError | None:
    """The error that `apply` would raise, or `None` if the action is legal."""
    return engine.refusal_of(board_of(state), action)


def result(state: State) -> Result:
    """The scores and winners of a game that is over."""
    if (found := board_of(state).turn.result) is None:
        message = f"the game is not over: seat {state.to_act} is to act"
        raise SmithyError(message, "game-not-over")
    return found


def deal(setup: Setup, journal: Journal | None = None) -> State:
    return frozen(at_first_decision(setup, journal))


def journaled(state: State, action: Action, journal: Journal | None) -> State:
    return frozen(after_action(board_of(state), action, journal))


def turned_to(state: State, seat: int) -> State:
    """The same game with `seat` to act, if it is one of those `waiting`."""
    turned = engine.with_seat_to_act(board := board_of(state), seat)
    return state if turned is board else frozen(turned)
