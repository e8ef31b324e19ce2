"""What an action costs or pays, found by trying it on states that fit the view."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import takewhile
from typing import Literal

from dwarven_smithy._engine.book.rulebook import Rulebook
from dwarven_smithy._engine.book.seat_rules import SeatRules
from dwarven_smithy._engine.table.board import Board, Journal
from dwarven_smithy._engine.table.waiting_actions import WaitingSecret
from dwarven_smithy._engine.turn.base_rules import Drawing
from dwarven_smithy._engine.turn.play import after_action
from dwarven_smithy._records import actions, events, happenings
from dwarven_smithy._records.actions import Action
from dwarven_smithy._records.fields import hidden_fields
from dwarven_smithy._records.quotes import Outcome
from dwarven_smithy._records.zones import PRICE, VALUE
from dwarven_smithy.errors import IllegalActionError, SmithyError

FREE = Outcome()

_TURNS_END = (events.TurnEnded, events.PhaseBegan, happenings.WouldBeginPhase)
# All that each base action can set off in its own turn, and the quantity that prices it.
_SETS_OFF: dict[type, tuple[object, ...]] = {
    actions.Play: (events.Played,),
    actions.Move: (events.Moved,),
    actions.Swap: (events.Swapped,),
    actions.Craft: (events.Crafted,),
    actions.Discard: (events.Discarded, happenings.WouldDiscard),
    actions.Buy: (events.Bought, happenings.WouldPay, PRICE),
    actions.Sell: (
        events.Sold,
        events.Discarded,
        happenings.WouldGain,
        happenings.WouldDiscard,
        VALUE,
    ),
    actions.End: _TURNS_END,
    actions.Draw: (events.Drew, events.LastRoundBegan, happenings.WouldDraw, *_TURNS_END),
}


def plain_classes(book: Rulebook, rules: SeatRules) -> set[type]:
    """The base actions that no effect touches, whose coins are those of the card's quote."""
    if book.registry.is_bundled:
        # No bundled word or sentence changes the mover's coins by intercepting, or at a phase.
        touched: set[object] = {sort for sort in rules.triggers if sort is not events.PhaseBegan}
    else:
        # A plugin may have phases of its own, and its modifiers may look at secrets.
        touched = {*rules.triggers, *rules.interceptions, *book.registry.replacements}
        touched |= {*_TURNS_END, *rules.modifiers}
    return {action for action, sorts in _SETS_OFF.items() if touched.isdisjoint((action, *sorts))}


def tried_outcome(samples: Iterable[Board], steps: Sequence[Action]) -> Outcome | None:
    """The outcome of one seat's actions in a row; `None` unless each is sure to be legal.

    One sample settles it, unless something secret or random bore on it.
    """
    found: list[Outcome] = []
    for sample in samples:
        try:
            outcome = _tried(sample, steps)
        except SmithyError:
            continue
        if outcome is None or not (found or outcome.depends_on):
            return outcome
        found.append(outcome)
    if not found:
        return None
    coins, costs, pays = map(min, zip(*((o.coins, o.costs, o.pays) for o in found), strict=True))
    return Outcome(coins, found[0].depends_on, found[0].moved, costs, pays)


def _tried(board: Board, steps: Sequence[Action]) -> Outcome | None:
    seat, turn = board.pending[-1].seat, board.turn.number
    team = board.team_of(seat)
    purse = team.seats if team and team.shared_purse else (seat,)
    happened: list[events.Event] = []
    doubt = None
    for action in steps:
        is_asked = board.pending and board.pending[-1].seat == seat
        if doubt or not is_asked or board.turn.number != turn:
            return None
        try:
            board, own_events, doubt = _step(board, action)
        except IllegalActionError:
            return None
        happened += own_events
    changes = [_coins_of(event) for event in happened if event.seat in purse]
    moved = tuple(event for event in happened if isinstance(event, events.CardMoved))
    pays = sum(change for change in changes if change > 0)
    return Outcome(sum(changes), doubt, moved, pays - sum(changes), pays)


def _step(
    before: Board, action: Action
) -> tuple[Board, list[events.Event], Literal["chance", "rival"] | None]:
    """The board after the action, the events of this turn, and what they depend on."""
    seat = before.pending[-1].seat
    # Which card a plain draw brings changes no coins, unless an effect then looks at it. A
    # spectator's journal notes such a look, as the hand is a secret to a spectator.
    is_plain_draw = type(action) is actions.Draw and _draws_plainly(before, seat)
    after = after_action(before, action, journal := Journal(None if is_plain_draw else seat))
    looks = journal.secrets_at[1:] if is_plain_draw else journal.secrets_at
    own = list(takewhile(lambda event: not _is_new_turn(event), journal.events))
    asked = after.pending[-1] if after.pending and len(own) == len(journal.events) else None
    # A rival answers, and it is not just that the turn goes back to whoever's it is.
    if asked and asked.seat != seat and len(after.pending) >= len(before.pending):
        return after, own, "rival"
    # A sealed bid is no chance, but a rival's choice.
    if journal.used_secrets and any(
        isinstance(record, WaitingSecret) or hidden_fields(record, seat, record.seat)
        for record in before.pending
    ):
        return after, own, "rival"
    return after, own, "chance" if looks and looks[0] <= len(own) else None


def _draws_plainly(board: Board, seat: int) -> bool:
    changed = {*board.seat_rules[seat].interceptions, *board.book.registry.replacements}
    is_draw_phase = type(board.pending[-1]) is Drawing
    return is_draw_phase and changed.isdisjoint((actions.Draw, happenings.WouldDraw))


def _is_new_turn(event: events.Event) -> bool:
    return isinstance(event, events.RoundBegan | events.TurnBegan)


def _coins_of(event: events.Event) -> int:
    if isinstance(event, events.Sold | events.SoldToBank | events.CoinsChanged):
        return event.coins
    return -event.coins if isinstance(event, events.Bought) else 0
