"""One object for each base action, so that listing the legal ones builds none."""

from __future__ import annotations

from typing import TYPE_CHECKING

from dwarven_smithy._api.zones import RESOURCE_DECK
from dwarven_smithy._engine.cache import Cache
from dwarven_smithy._records.actions import (
    Action,
    Buy,
    Craft,
    Discard,
    Draw,
    End,
    Move,
    Place,
    Play,
    Sell,
    Swap,
)
from dwarven_smithy._records.cards import Piece
from dwarven_smithy._records.frozen import quick_constructor
from dwarven_smithy._records.state import Cards

if TYPE_CHECKING:
    from dwarven_smithy._engine.rulebook import Rulebook

END = End()
DRAW_GUILD = Draw("guild")
DRAW_RESOURCE = Draw("resource")

# Which zones have a free place, as an index into the tables below.
MARKET_FREE, WORKSHOP_FREE = 1, 2
_FREE_PLACES: tuple[tuple[Place, ...], ...] = (
    (),
    ("market",),
    ("workshop",),
    ("market", "workshop"),
)

Table = dict[str, tuple[Action, ...]]

# The engine's own arguments need no checks.
_play = quick_constructor(Play)
_move = quick_constructor(Move)
_swap = quick_constructor(Swap)
_discard = quick_constructor(Discard)
_sell = quick_constructor(Sell)
_buy = quick_constructor(Buy)
_craft = quick_constructor(Craft)


class SharedActions:
    """For each zone, by free places and then by card: the actions that start from that card."""

    def __init__(self, book: Rulebook) -> None:
        self.from_hand: list[Table] = []
        self.from_market: list[Table] = []
        self.from_workshop: list[Table] = []
        self.from_warehouse: list[Table] = []
        pieces = book.pieces.values()
        for places in _FREE_PLACES:
            self.from_hand.append({c: tuple(_play(c, to) for to in places) for c in book.copies})
            self.from_warehouse.append(
                {c: tuple(_buy(c, to) for to in places) for c in book.resources}
            )
            self.from_workshop.append(
                {p: (_move(p, "market"),) if "market" in places else () for p in pieces}
            )
            self.from_market.append({p: _market_actions(book, p, places) for p in pieces})
        self.swaps: Cache[Piece, Cache[Piece, Swap]] = Cache(_swaps_of, 256)
        self.crafts: Cache[tuple[str, Cards], tuple[Craft, ...]] = Cache(_crafts, 4096)


def _market_actions(book: Rulebook, piece: Piece, places: tuple[Place, ...]) -> tuple[Action, ...]:
    actions: list[Action] = [_move(piece, "workshop")] if "workshop" in places else []
    if book.kind_of[piece].deck is RESOURCE_DECK:
        actions.append(_sell(piece))
    return (*actions, _discard(piece))


def _swaps_of(market: Piece) -> Cache[Piece, Swap]:
    return Cache(lambda workshop: _swap(market, workshop), 256)


def _crafts(key: tuple[str, Cards]) -> tuple[Craft, ...]:
    card, paid = key
    return tuple(_craft(card, source, paid) for source in ("hand", "market", "workshop"))
