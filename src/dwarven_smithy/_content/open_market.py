"""The published game's seventh action: buy a card from another player's market."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Literal
from weakref import WeakKeyDictionary

import attrs

from dwarven_smithy.plugin import (
    MARKET,
    WORKSHOP,
    Action,
    Game,
    Offer,
    Piece,
    Position,
    Refusal,
    Seat,
    Seen,
    Zone,
    hookimpl,
)

name = "open-market"
version = 1
says = (
    "You may also buy a card from another player's market, raw or refined as it is, and pay that "
    "player: a resource's price, or half a guild card's value, rounded up, and at least 3."
)

Destination = Literal["market", "workshop"]

_PLACES: dict[Destination, Zone] = {"market": MARKET, "workshop": WORKSHOP}
# By whether the market has room, and whether the workshop has.
_FREE_PLACES: dict[tuple[bool, bool], tuple[Destination, ...]] = {
    (True, True): ("market", "workshop"),
    (True, False): ("market",),
    (False, True): ("workshop",),
    (False, False): (),
}
_LEAST_GUILD_PRICE = 3


@attrs.frozen
class BuyFromPlayer(Action):
    """Buy a card from another player's market. It stays raw or refined."""

    notation = "buy {piece} from {seller} to {to}"
    says = "{seat} buys {piece} from {seller}"
    seen_by = Seen.EVERYONE
    piece: Piece
    seller: Seat
    to: Destination


# Purchases are listed at every step, so each card's price and actions are kept with their rules.
_stalls: WeakKeyDictionary[object, dict[object, tuple[int, list[BuyFromPlayer]]]] = (
    WeakKeyDictionary()
)


def _price(position: Position, piece: Piece) -> int:
    """A resource costs its price; a guild card half its value, rounded up, and at least 3."""
    card = position.card(piece)
    if position.is_resource(piece):
        return card.price
    return max(_LEAST_GUILD_PRICE, (card.value + 1) // 2)


def _options(position: Position, seat: int) -> Iterable[BuyFromPlayer]:
    free = _FREE_PLACES[position.has_room(MARKET, seat), position.has_room(WORKSHOP, seat)]
    if not free:
        return ()
    coins, stalls = position.coins(seat), _stalls.setdefault(position.rules, {})
    found: list[BuyFromPlayer] = []
    for seller in position.others(seat):
        previous = ""
        for piece in position.pieces(MARKET, seller):
            # A market is sorted, so copies of a card are neighbours.
            if piece != previous:
                previous = piece
                if (stall := stalls.get(key := (piece, seller, free))) is None:
                    purchases = [BuyFromPlayer(piece, seller, to) for to in free]
                    stall = stalls[key] = _price(position, piece), purchases
                if stall[0] <= coins:
                    found += stall[1]
    return found


def _why_not(position: Position, seat: int, action: BuyFromPlayer) -> str:
    if action.seller == seat:
        return Refusal("own-market", "you cannot buy from your own market")
    if action.piece not in position.pieces(MARKET, action.seller):
        return Refusal(
            "not-in-market",
            "the market of {seller:seat} has no {card:card}",
            seller=action.seller,
            card=action.piece,
        )
    if not position.has_room(_PLACES[action.to], seat):
        return Refusal("zone-full", "your {zone:zone} is full", zone=action.to)
    price = _price(position, action.piece)
    return Refusal(
        "not-enough-coins",
        "{card:card} costs {price}; you have {coins}",
        card=action.piece.card,
        price=price,
        coins=position.coins(seat),
    )


def _buy(game: Game, seat: int, action: BuyFromPlayer) -> None:
    game.pay(seat, _price(game, action.piece), to=action.seller)
    game.move(action.piece, MARKET, _PLACES[action.to], action.seller, to_seat=seat)


@hookimpl
def smithy_actions() -> Iterable[Offer[BuyFromPlayer]]:
    yield Offer(BuyFromPlayer, _options, _buy, why_not=_why_not)
