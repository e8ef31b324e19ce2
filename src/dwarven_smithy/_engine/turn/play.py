"""From one tableau to the next: by an action, or as a seat resigns or leaves."""

from __future__ import annotations

from dwarven_smithy._engine.table import waiting_actions
from dwarven_smithy._engine.table.refusals import not_an_action, refusal
from dwarven_smithy._engine.table.tableau import Journal, Tableau
from dwarven_smithy._engine.table.working_copy import WorkingCopy
from dwarven_smithy._engine.turn import game_end
from dwarven_smithy._engine.turn.flow import advance
from dwarven_smithy._records.actions import Action
from dwarven_smithy._records.events import Left, Resigned
from dwarven_smithy.errors import IllegalActionError


def legal(tableau: Tableau) -> tuple[Action, ...]:
    if not (pending := tableau.pending):
        return ()
    return tuple(tableau.menu().options(tableau, pending[-1].seat))


def after_action(tableau: Tableau, action: Action, journal: Journal | None = None) -> Tableau:
    if not (pending := tableau.pending):
        raise game_over(action)
    work, menu = WorkingCopy(tableau, journal), tableau.menu()
    perform = menu.performers.get(type(action), menu.refuse)
    perform(work, pending[-1].seat, action)
    if menu.stays:
        work.taken += 1
    # After most actions the same decision goes on, and there is nothing to look into.
    if work.pending is not pending or work.triggered or perform not in menu.quiet:
        advance(work)
    return work


def refusal_of(tableau: Tableau, action: Action) -> IllegalActionError | None:
    try:
        after_action(tableau, action)
    except IllegalActionError as error:
        return error.with_traceback(None)
    return None


def after_resigning(tableau: Tableau, seat: int, journal: Journal) -> Tableau:
    """A seat resigns for its whole team. By rulings 1, its partners may win."""
    work = WorkingCopy(tableau, journal)
    journal.events.append(Resigned(seat=seat))
    partners = work.partners(seat) if work.book.inventory.rulings > 1 else ()
    game_end.end_game(work, "resigned", (seat, *partners))
    advance(work)
    return work


def after_leaving(tableau: Tableau, seat: int, journal: Journal) -> Tableau:
    """The game without `seat`. It is over once the others are all on one side.

    By rulings 1, the seat's cards stay in force.
    """
    work = WorkingCopy(tableau, journal)
    journal.events.append(Left(seat=seat))
    work.disclose()
    left = tuple(sorted({*work.turn.left, seat}))
    work.turn = work.turn._replace(
        left=left, closed=left if work.book.inventory.rulings > 1 else ()
    )
    work.find_seat_rules()
    others = [other for other in work.seats if other not in work.turn.left]
    side = {*others[:1], *work.partners(others[0])} if others else set()
    if side.issuperset(others) and seat not in side:
        game_end.end_game(work, game_end.ABANDONED)
    advance(work)
    return work


def with_seat_to_act(tableau: Tableau, seat: int) -> Tableau:
    """The same game with `seat` to act, if it is one of those that may answer now."""
    if seat not in waiting_actions.waiting_seats(tableau)[1:]:
        return tableau
    work = WorkingCopy(tableau)
    waiting_actions.bring_forward(work, seat)
    return work


def game_over(action: object) -> IllegalActionError:
    if not isinstance(action, Action):
        return not_an_action(action)
    return refusal(action, "game-over", "the game is over")
