"""Auctions: after acting, a player may offer a hand card, and the others bid out of turn.

All that is still to happen is a record on the stack, so a game can be saved between two bids.
"""

from collections.abc import Iterable
from functools import cache, lru_cache
from random import Random
from typing import Annotated, Self

import attrs

from dwarven_smithy.actions import Decline
from dwarven_smithy.plugin import (
    HAND,
    MAX_PLAYERS,
    Action,
    Between,
    CardId,
    Decision,
    Event,
    Game,
    Memory,
    Position,
    Refusal,
    Seat,
    Seen,
    Step,
    UpTo,
    Zone,
)

MAX_BID = 20
LOT = Zone("lot", seen_by=Seen.EVERYONE)

Coins = Annotated[int, Between(0, MAX_BID)]
Queue = Annotated[tuple[Seat, ...], UpTo(MAX_PLAYERS)]


@attrs.frozen
class Auction(Action):
    notation = "auction {card}"
    says = "{seat} puts {card} up for auction"
    seen_by = Seen.EVERYONE
    card: CardId


@attrs.frozen
class Bid(Action):
    notation = "bid {coins}"
    says = "{seat} bids {coins:coin}"
    seen_by = Seen.EVERYONE
    coins: Coins


@attrs.frozen
class Seal(Action):
    """A secret bid. Sealing 0 is no bid, and looks the same to the others."""

    notation = "seal {coins}"
    says = "{seat} seals a bid of {coins:coin}"
    seen_by = Seen.OWNER
    coins: Coins


@attrs.frozen(kw_only=True)
class BidOpened(Event):
    seen_by = Seen.EVERYONE
    says = "{seat}'s envelope holds {coins:coin}"
    coins: int


@attrs.frozen(kw_only=True)
class LotSold(Event):
    seen_by = Seen.EVERYONE
    says = "{seat} sells {card} to {buyer} for {coins:coin}"
    card: CardId
    buyer: Seat
    coins: int


@attrs.frozen
class HighBid(Memory):
    seen_by = Seen.EVERYONE
    says = "{bidder:Nobody} has the high bid, of {coins:coin}"
    bidder: Seat | None = None
    coins: Coins = 0


# Making an action checks its fields, so those that are listed at every step are made once.
_auction, _bid, _seal = lru_cache(maxsize=1024)(Auction), cache(Bid), cache(Seal)
_DECLINE = Decline()


def _bids(position: Position, seat: int, to_beat: int | None = None) -> range:
    """From the lot's reserve, or just over the high bid, up to what the seat can pay."""
    lot = position.card(position.cards(LOT)[0])
    reserve = min(max(lot.price, lot.value // 2), MAX_BID)
    to_beat = position.recall(HighBid).coins if to_beat is None else to_beat
    return range(max(reserve, to_beat + 1), min(position.coins(seat), MAX_BID) + 1)


def _explain_bids(position: Position, seat: int) -> str:
    bids = _bids(position, seat)
    if not bids:
        return Refusal("no-bid", "you can make no bid")
    return Refusal("bad-bid", "you can bid from {low} to {high}", low=bids[0], high=bids[-1])


def _explain_seals(position: Position, seat: int) -> str:
    if not (bids := _bids(position, seat)):
        return Refusal("no-bid", "you can make no bid; seal 0 to stay out")
    return Refusal(
        "bad-bid",
        "you can bid from {low} to {high}; seal 0 to stay out",
        low=bids[0],
        high=bids[-1],
    )


def begin(game: Game, seat: int, *, sealed: bool) -> None:
    game.ask(Offering(seat, sealed))


def begin_at_once(game: Game, seat: int) -> None:
    game.ask(OfferingToAll(seat, True))


@attrs.frozen
class Offering(Decision):
    seen_by = Seen.EVERYONE
    answers = (Auction, Decline)
    prompt = "Auction a card from your hand?"
    declining = "No auction"
    sealed: bool

    def is_moot(self, position: Position) -> bool:
        return not (position.size(HAND, self.seat) and position.others(self.seat))

    def options(self, position: Position) -> Iterable[Action]:
        return *map(_auction, dict.fromkeys(position.cards(HAND, self.seat))), _DECLINE

    def why_not(self, position: Position, action: Action) -> str:
        return Refusal("not-in-hand", "you can auction only a card in your hand")

    def resolve(self, game: Game, action: Action) -> None:
        if isinstance(action, Auction):
            game.move(action.card, HAND, LOT, self.seat)
            self.ask_for_bids(game, action.card, game.others(self.seat))
            game.then(Hammer(self.seat, action.card))

    def ask_for_bids(self, game: Game, card: str, rivals: tuple[int, ...]) -> None:
        bidding = SealedBidding if self.sealed else OpenBidding
        game.ask(bidding(rivals[0], card, rivals[1:]))


@attrs.frozen
class OfferingToAll(Offering):
    def ask_for_bids(self, game: Game, card: str, rivals: tuple[int, ...]) -> None:
        for rival in rivals:
            game.ask(BiddingAtOnce(rival, card))


@attrs.frozen
class OpenBidding(Decision):
    """A seat that bids goes to the back of the queue, and one that declines leaves it."""

    seen_by = Seen.EVERYONE
    answers = (Bid, Decline)
    prompt = "Bid for {card}?"
    declining = "Do not bid"
    card: CardId
    waiting: Queue

    def options(self, position: Position) -> Iterable[Action]:
        return *map(_bid, _bids(position, self.seat)), _DECLINE

    def why_not(self, position: Position, action: Action) -> str:
        return _explain_bids(position, self.seat)

    def resolve(self, game: Game, action: Action) -> None:
        queue = self.waiting
        if isinstance(action, Bid):
            game.remember(HighBid(self.seat, action.coins))
            queue += (self.seat,)
        if queue and queue[0] != game.recall(HighBid).bidder:
            game.ask(OpenBidding(queue[0], self.card, queue[1:]))


@attrs.frozen
class SealedBidding(Decision):
    """Each seat bids once. Its envelope waits on the stack behind the seats still to bid."""

    seen_by = Seen.EVERYONE
    answers = (Seal,)
    prompt = "Seal a bid for {card}, or 0 for no bid"
    card: CardId
    waiting: Queue

    def options(self, position: Position) -> Iterable[Action]:
        return map(_seal, (0, *_bids(position, self.seat)))

    def why_not(self, position: Position, action: Action) -> str:
        return _explain_seals(position, self.seat)

    def resolve(self, game: Game, action: Action) -> None:
        assert isinstance(action, Seal)
        if self.waiting:
            game.ask(SealedBidding(self.waiting[0], self.card, self.waiting[1:]))
        game.then(Envelope(self.seat, action.coins))


@attrs.frozen
class BiddingAtOnce(Decision):
    """The engine keeps each answer sealed, and then resolves them all, clockwise."""

    seen_by = Seen.EVERYONE
    at_once = True
    answers = (Seal,)
    prompt = "Seal a bid for {card}, or 0 for no bid"
    card: CardId

    def options(self, position: Position) -> Iterable[Action]:
        return map(_seal, (0, *_bids(position, self.seat, to_beat=0)))

    def why_not(self, position: Position, action: Action) -> str:
        return _explain_seals(position, self.seat)

    def resolve(self, game: Game, action: Action) -> None:
        assert isinstance(action, Seal)
        game.emit(BidOpened(seat=self.seat, coins=action.coins))
        if action.coins > game.recall(HighBid).coins:
            game.remember(HighBid(self.seat, action.coins))


@attrs.frozen
class Envelope(Step):
    """A sealed bid, which only its bidder sees until the step runs."""

    seen_by = Seen.OWNER
    coins: Coins

    def run(self, game: Game) -> None:
        game.disclose()
        game.emit(BidOpened(seat=self.seat, coins=self.coins))
        # The last envelope is opened first, so a tie goes to the seat that sealed earlier.
        if self.coins and self.coins >= game.recall(HighBid).coins:
            game.remember(HighBid(self.seat, self.coins))

    def resample(self, position: Position, hidden: tuple[str, ...], random: Random) -> Self:
        """Guess only bids that the seat could have made."""
        return attrs.evolve(self, coins=random.choice((0, *_bids(position, self.seat))))


@attrs.frozen
class Hammer(Step):
    """The lot goes to the high bidder, or else back to the seller, even into a full hand."""

    seen_by = Seen.EVERYONE
    card: CardId

    def run(self, game: Game) -> None:
        high = game.recall(HighBid)
        if high.bidder is None:
            game.move(self.card, LOT, HAND, self.seat, over_limit=True)
            return
        game.emit(LotSold(seat=self.seat, card=self.card, buyer=high.bidder, coins=high.coins))
        game.pay(high.bidder, high.coins, to=self.seat)
        game.move(self.card, LOT, HAND, high.bidder, over_limit=True)
        game.remember(HighBid())
