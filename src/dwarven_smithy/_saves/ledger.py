"""Checks a match of format 1, which has no checksum, by whether its events add up.

Nothing is replayed, so it holds after a rule is corrected. It knows what each event means only
under the bundled plugins, so other matches pass unchecked.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence

from dwarven_smithy._api import State
from dwarven_smithy._engine.book.rulebook import registry_of, rulebook_of
from dwarven_smithy._engine.table.board import board_of
from dwarven_smithy._engine.turn.deal import Setup
from dwarven_smithy._records import actions, events
from dwarven_smithy._records.cards import Piece
from dwarven_smithy._records.fields import values_of
from dwarven_smithy._saves.matches import Entry, History
from dwarven_smithy._saves.strict import fault

# A place, its owner, and a card or "coins".
Account = tuple[str, int | None, str]

# A workshop is left out, as an ability may keep a card there without an event.
_PLACES = ("purse", "hand", "market", "crafts", "warehouse")
_OF_THE_MOVER = (events.Played, events.Moved, events.Swapped, events.Sold, events.Bought)
_PHASES = dict.fromkeys(actions.ACT_ACTIONS, "act") | {actions.Draw: "draw", actions.Sell: None}


def check_ledger(history: History, path: str) -> None:
    if not registry_of(history.rules).is_bundled:
        return
    standing: list[tuple[int, Entry]] = []
    for number, entry in enumerate(history.entries):
        if entry.kind != "undo":
            standing.append((number, entry))
        elif entry.events != (events.Undone(seat=entry.seat, revision=standing.pop()[0] + 1),):
            raise fault(f"{path}.moves[{number}]", "it undoes another move", "impossible-save")
    for number, message in (*_out_of_turn(standing), *_unbalanced(history, standing)):
        raise fault(
            f"{path}.moves[{number}]", f"the match is damaged: {message}", "impossible-save"
        )


def _out_of_turn(moves: Sequence[tuple[int, Entry]]) -> Iterator[tuple[int, str]]:
    turn = phase = None
    for number, (seat, _, action, told, _) in moves:
        if phase and (_PHASES.get(type(action)) or phase) != phase:
            yield number, f"'{action}' is no move of the {phase} phase"
        if action and not told and type(action) is not actions.End:
            yield number, "it has no events"
        for event in told:
            if isinstance(event, (*_OF_THE_MOVER, events.Crafted, events.Drew)):
                named = (
                    {Piece(c).card for c in values_of(action, "card", "piece")} if action else ()
                )
                shown = {Piece(c).card for c in values_of(event, "card", "piece")}
                if event.seat != seat or (named and named != shown):
                    yield number, "one of its events belongs to another move"
            elif isinstance(event, events.PhaseBegan):
                phase = event.phase
            elif isinstance(event, events.TurnBegan):
                if turn and event.turn != turn + 1:
                    yield number, f"turn {event.turn} cannot follow turn {turn}"
                turn = event.turn


def _unbalanced(history: History, moves: Sequence[tuple[int, Entry]]) -> Iterator[tuple[int, str]]:
    """Takes each event back from the saved state, which must lead to the start."""
    held, start = _holdings(history.state), history.start
    for number, entry in reversed(moves):
        for event in reversed(entry.events):
            for account, change in _bookings(event):
                held[account] -= change if account[0] in _PLACES else 0
                if held[account] < 0:
                    yield number, f"the {account[0]} cannot have held what its events say"
    if isinstance(start, Setup):
        rules, sizes = start.rules, Counter[tuple[str, int | None]]()
        for (place, seat, _), count in held.items():
            sizes[place, seat] += count
        for seat in range(len(start.names)):
            sizes["hand", seat] -= rules.starting_resources + rules.starting_guild_cards
            # A plugin's head start was not told.
            sizes["purse", seat] -= sizes["purse", seat] if rules.plugins else rules.starting_coins
        is_whole = not any(sizes.values())
    else:
        is_whole = held == _holdings(start)
    if not is_whole:
        yield 0, "a move is missing, as the moves do not lead from the start to the saved state"


def _holdings(state: State) -> Counter[Account]:
    board, id_of = board_of(state), rulebook_of(state.rules).id_of
    held = Counter[Account]({("purse", s, "coins"): n for s, n in enumerate(board.coins)})
    for (zone, seat), cards in board.every_zone():
        held.update((zone.name, seat, id_of[card]) for card in cards if zone.name in _PLACES)
    for seat, crafts in enumerate(board.crafts):
        held.update(("crafts", seat, stack.card or "") for stack in crafts if stack.paid)
    return held


def _bookings(event: events.Event) -> list[tuple[Account, int]]:
    def moved(card: str | None, source: str, target: str) -> list[tuple[Account, int]]:
        def account(place: str) -> Account:
            return place, None if place == "warehouse" else event.seat, Piece(card or "").card

        return [(account(source), -1), (account(target), 1)]

    purse: Account = ("purse", event.seat, "coins")
    match event:
        case events.Played():
            return moved(event.card, "hand", event.to)
        case events.Moved():
            return moved(event.piece, "workshop" if event.to == "market" else "market", event.to)
        case events.Swapped():
            return moved(event.market, "market", "") + moved(event.workshop, "", "market")
        case events.Discarded():
            return moved(event.card, event.source, "")
        case events.Sold():
            return [*moved(event.card, "market", "warehouse"), (purse, event.coins)]
        case events.Bought():
            return [*moved(event.card, "warehouse", event.to), (purse, -event.coins)]
        case events.Crafted():
            return moved(event.card, event.source, "crafts")
        case events.Completed() if event.paid:
            return moved(event.card, "crafts", "")
        case events.Drew():
            return moved(event.card, "", "hand")
        case events.SoldToBank() | events.CoinsChanged():
            return [(purse, event.coins)]
        case events.CardMoved(card=str(card)):
            source, target = (event.source, event.source_seat), (event.target, event.target_seat)
            return [((*source, card), -1), ((*target, card), 1)]
    return []
