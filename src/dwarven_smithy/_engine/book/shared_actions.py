"""One object for each base action, so that listing the legal ones builds none."""

from __future__ import annotations

from dwarven_smithy._base.cache import Cache
from dwarven_smithy._engine.book.card_index import CardIndex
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
from dwarven_smithy._records.zones import RESOURCE_DECK

END = End()
DRAW_GUILD = Draw("guild")
DRAW_RESOURCE = Draw("resource")

# Which zones have a free place, as an index into `FREE_PLACES`.
MARKET_FREE, WORKSHOP_FREE = 1, 2
FREE_PLACES: tuple[tuple[Place, ...], ...] = (
    (),
    ("market",),
    ("workshop",),
    ("market", "workshop"),
)

ByCard = dict[str, tuple[Action, ...]]

# The engine's own arguments need no checks.
_play = quick_constructor(Play)
_move = quick_constructor(Move)
_swap = quick_constructor(Swap)
_discard = quick_constructor(Discard)
_sell = quick_constructor(Sell)
_buy = quick_constructor(Buy)
_craft = quick_constructor(Craft)


def action_tables(
    book: CardIndex, places: tuple[Place, ...]
) -> tuple[ByCard, ByCard, ByCard, ByCard]:
    """For the hand, market, workshop and warehouse: the actions that start from each card."""
    pieces = book.pieces.values()
    return (
        {card: tuple(_play(card, to) for to in places) for card in book.copies},
        {piece: _market_actions(book, piece, places) for piece in pieces},
        {piece: (_move(piece, "market"),) if "market" in places else () for piece in pieces},
        {card: tuple(_buy(card, to) for to in places) for card in book.resources},
    )


def _market_actions(book: CardIndex, piece: Piece, places: tuple[Place, ...]) -> tuple[Action, ...]:
    actions: list[Action] = [_move(piece, "workshop")] if "workshop" in places else []
    if book.kind_of[piece].deck is RESOURCE_DECK:
        actions.append(_sell(piece))
    return (*actions, _discard(piece))


def swaps_of(market: str) -> Cache[str, Swap | None]:
    return Cache(lambda workshop: None if market == workshop else _swap(market, workshop), 256)


def crafts_with(card: str, payments: tuple[Cards, ...]) -> tuple[tuple[Craft, ...], ...]:
    return tuple(
        tuple(_craft(card, source, paid) for paid in payments)
        for source in ("hand", "market", "workshop")
    )


shared_crafts: Cache[tuple[str, tuple[Cards, ...]], tuple[tuple[Craft, ...], ...]] = Cache(
    lambda key: crafts_with(*key), 2048
)
