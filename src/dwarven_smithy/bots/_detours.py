"""Finds the base moves that set an ability off, so that a bot can weigh them as it does offers.

A detour is a few moves with one card, such as playing it to the market and discarding it.
"""

from __future__ import annotations

from collections.abc import Callable, Container, Iterator
from functools import partial
from typing import NamedTuple

from dwarven_smithy._api import State, journaled
from dwarven_smithy._engine.table.board import Journal, board_of
from dwarven_smithy._records.actions import Action, Buy, Discard, Move, Play, Sell
from dwarven_smithy.bots._planner.moves import MoveWriter, PlannedAction
from dwarven_smithy.bots._planner.outlook import Outlook
from dwarven_smithy.bots._touches import touches_of
from dwarven_smithy.errors import IllegalActionError

# A move that costs less than this many margins is made all the same.
_BEARABLE_TOLL = 0.25


class Detours(NamedTuple):
    # An ability may reward these.
    promising: list[list[PlannedAction]]
    # The moves on which an ability takes more than they are good for.
    costly: list[Action]


def find_detours(state: State, outlook: Outlook, idle: set[Action]) -> Detours:
    """Try the detours. `idle` holds the moves that are known to set nothing off, and gains more."""
    found, seat, book = Detours([], []), outlook.seat, outlook.book
    bearable = _BEARABLE_TOLL * outlook.appraisal.margin * outlook.chance_of(1)
    purses = board_of(state).coins
    for steps in _all_detours(outlook, touches_of(outlook).moves, idle):
        after, journal, last = state, Journal(seat), steps[-1].action
        try:
            for action, _ in steps:
                after = journaled(after, action, journal)
        except IllegalActionError:
            continue
        if not (journal.used or type(last) in book.registry.replacements):
            idle.add(last)
            continue
        board = board_of(after)
        printed = [_printed_coins(outlook, step.action) for step in steps]
        extra = board.coins[seat] - purses[seat] - sum(printed)
        side = (seat, *board.partners(seat))
        if extra < -max(printed[-1], bearable):
            found.costly.append(last)
        is_a_rivals = journal.used and all(owner not in side for _, owner in journal.used)
        if extra > 0 or not is_a_rivals:
            found.promising.append(steps)
        else:
            idle.add(last)
    return found


def _printed_coins(outlook: Outlook, action: Action) -> int:
    if type(action) is Sell:
        return outlook.sale(action.piece.card)
    return -outlook.prices[action.card] if type(action) is Buy else 0


def _all_detours(
    outlook: Outlook, moves: Container[type[Action]], idle: Container[Action]
) -> Iterator[list[PlannedAction]]:
    for write in _writings(outlook, moves):
        writer = MoveWriter(outlook)
        if write(writer) and writer.steps and writer.steps[-1].action not in idle:
            yield writer.steps


def _writings(
    outlook: Outlook, moves: Container[type[Action]]
) -> Iterator[Callable[[MoveWriter], bool]]:
    book, player = outlook.book, outlook.player
    hand = map(book.arriving.__getitem__, player.hand)
    held = dict.fromkeys((*player.market, *player.workshop, *hand))
    on_sale = {book.arriving[card]: card for card in outlook.warehouse}
    for way in (way for way in (Sell, Discard) if way in moves):
        for piece in held:
            if way is Discard or book.id_of[piece] in book.prices:
                yield partial(MoveWriter.part_with, piece=piece, way=way)
        for piece, card in on_sale.items():
            if piece not in held:
                yield partial(_buy_and_part_with, card=card, piece=piece, way=way)
    for card in on_sale.values() if Buy in moves else ():
        yield partial(MoveWriter.buy, card=card, staying=[])
    for to, across in (("market", player.workshop), ("workshop", player.market)):
        for card in dict.fromkeys(player.hand) if Play in moves else ():
            yield partial(MoveWriter.enter, card=card, to=to, staying=[])
        for piece in dict.fromkeys(across) if Move in moves else ():
            yield partial(MoveWriter.shift, piece=piece, to=to, staying=[])


def _buy_and_part_with(writer: MoveWriter, card: str, piece: str, way: type[Action]) -> bool:
    return writer.buy(card, [], "market") and writer.part_with(piece, way)
