"""What an action costs or pays, found by trying it on states that fit the view."""

from __future__ import annotations

from collections.abc import Iterable

from dwarven_smithy._engine.book.rulebook import Rulebook
from dwarven_smithy._engine.book.seat_rules import SeatRules
from dwarven_smithy._engine.table.tableau import Journal, Tableau
from dwarven_smithy._engine.table.waiting_actions import WaitingSecret
from dwarven_smithy._engine.turn.play import after_action
from dwarven_smithy._records import actions, events, happenings
from dwarven_smithy._records.actions import Action
from dwarven_smithy._records.fields import hidden_fields
from dwarven_smithy._records.quotes import Outcome
from dwarven_smithy.errors import SmithyError

FREE = Outcome()

_TURNS_END = (events.TurnEnded, events.PhaseBegan, happenings.WouldBeginPhase)
# All that each base action can set off in its own turn.
_SETS_OFF: dict[type, tuple[type, ...]] = {
    actions.Play: (events.Played,),
    actions.Move: (events.Moved,),
    actions.Swap: (events.Swapped,),
    actions.Craft: (events.Crafted,),
    actions.Discard: (events.Discarded, happenings.WouldDiscard),
    actions.Buy: (events.Bought, happenings.WouldPay),
    actions.Sell: (events.Sold, events.Discarded, happenings.WouldGain, happenings.WouldDiscard),
    actions.End: _TURNS_END,
    actions.Draw: (events.Drew, events.LastRoundBegan, happenings.WouldDraw, *_TURNS_END),
}


def plain_classes(book: Rulebook, rules: SeatRules) -> set[type]:
    """The base actions that no effect touches, whose coins are those of the card's quote."""
    if book.inventory.is_bundled:
        # No bundled word or sentence changes the mover's coins by intercepting, or at a phase.
        touched = {*rules.triggers} - {events.PhaseBegan}
    else:
        # A plugin may have phases of its own.
        touched = {*rules.triggers, *rules.interceptions, *book.inventory.replacements, *_TURNS_END}
    return {action for action, sorts in _SETS_OFF.items() if touched.isdisjoint((action, *sorts))}


def tried_outcome(samples: Iterable[Tableau], seat: int, action: Action) -> Outcome:
    """One sample settles it, unless a secret bore on what happened."""
    found: list[Outcome] = []
    for sample in samples:
        try:
            after = after_action(sample, action, journal := Journal(seat))
        except SmithyError:
            continue
        found.append(_outcome(sample, after, journal))
        if not journal.used_secrets:
            return found[-1]
        is_rolled = after.chance != sample.chance and not any(map(_is_new_turn, journal.events))
        if is_rolled or found[-1].coins != found[0].coins:
            # A sealed bid is no chance, but a rival's choice.
            is_sealed = any(
                isinstance(record, WaitingSecret) or hidden_fields(record, seat, record.seat)
                for record in sample.pending
            )
            least = min(outcome.coins for outcome in found)
            return Outcome(least, "rival" if is_sealed else "chance", found[0].sources)
    return found[0] if found else Outcome(0, "chance")


def _is_new_turn(event: events.Event) -> bool:
    return isinstance(event, events.RoundBegan | events.TurnBegan)


def _outcome(before: Tableau, after: Tableau, journal: Journal) -> Outcome:
    seat, coins = before.pending[-1].seat, 0
    sources: list[tuple[str, str, int | None]] = []
    team = before.team_of(seat)
    purse = team.seats if team and team.shared_purse else (seat,)
    for event in journal.events:
        if _is_new_turn(event):
            return Outcome(coins, None, tuple(sources))
        if isinstance(event, events.Sold | events.SoldToBank | events.CoinsChanged | events.Bought):
            change = -event.coins if isinstance(event, events.Bought) else event.coins
            coins += change * (event.seat in purse)
        elif isinstance(event, events.CardMoved) and event.card:
            sources.append((event.card, event.source, event.source_seat))
    # A rival answers, and it is not just that the turn goes back to whoever's it is.
    asked = after.pending[-1] if after.pending else None
    is_open = asked and asked.seat != seat and len(after.pending) >= len(before.pending)
    return Outcome(coins, "rival" if is_open else None, tuple(sources))
