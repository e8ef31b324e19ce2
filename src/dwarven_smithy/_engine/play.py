"""The front door of play."""

from __future__ import annotations

from dwarven_smithy._engine import ending, waiting
from dwarven_smithy._engine.flow import advance
from dwarven_smithy._engine.refusals import not_an_action, refusal
from dwarven_smithy._engine.state import State, frozen, tableau_of
from dwarven_smithy._engine.tableau import Journal
from dwarven_smithy._engine.working_copy import WorkingCopy
from dwarven_smithy._records.actions import Action
from dwarven_smithy._records.events import Event, Left, Resigned
from dwarven_smithy._records.state import Result
from dwarven_smithy.errors import IllegalActionError, SmithyError


def legal_actions(state: State) -> tuple[Action, ...]:
    """The distinct actions of ``state.to_act``, in a stable order; none when the game is over."""
    tableau = state._tableau if type(state) is State else tableau_of(state)
    if (seat := state.to_act) is None:
        return ()
    return tuple(tableau.menu().options(tableau, seat))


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
    if (found := tableau_of(state).turn.result) is None:
        message = f"the game is not over: seat {state.to_act} is to act"
        raise SmithyError(message, "game-not-over")
    return found


def journaled(state: State, action: Action, journal: Journal | None) -> State:
    tableau = state._tableau if type(state) is State else tableau_of(state)
    work, seat = WorkingCopy(tableau, journal), state.to_act
    if seat is None:
        raise game_over(action)
    menu, pending = tableau.menu(), tableau.pending
    perform = menu.performers.get(type(action), menu.refuse)
    perform(work, seat, action)
    if menu.stays:
        work.taken += 1
    # After most actions the same decision goes on, and there is nothing to look into.
    if work.pending is not pending or work.triggered or perform not in menu.quiet:
        advance(work)
    return frozen(work)


def resigned(state: State, seat: int, journal: Journal) -> State:
    work = WorkingCopy(tableau_of(state), journal)
    journal.events.append(Resigned(seat=seat))
    ending.end_game(work, "resigned", resigned=seat)
    advance(work)
    return frozen(work)


def left(state: State, seat: int, journal: Journal) -> State:
    """The game without `seat`. It is over once the others are all on one side."""
    work = WorkingCopy(tableau_of(state), journal)
    journal.events.append(Left(seat=seat))
    work.disclose()
    work.turn = work.turn._replace(left=tuple(sorted({*work.turn.left, seat})))
    others = [other for other in work.seats if other not in work.turn.left]
    side = {*others[:1], *work.partners(others[0])} if others else set()
    if side.issuperset(others) and seat not in side:
        ending.end_game(work, ending.ABANDONED)
    advance(work)
    return frozen(work)


def turned_to(state: State, seat: int) -> State:
    """The same game with `seat` to act, if it is one of those `waiting`."""
    if seat == state.to_act or seat not in state.waiting:
        return state
    work = WorkingCopy(tableau_of(state))
    waiting.bring_forward(work, seat)
    return frozen(work)


def game_over(action: object) -> IllegalActionError:
    if not isinstance(action, Action):
        return not_an_action(action)
    return refusal(action, "game-over", "the game is over")
