"""Abilities that earn coins: by trade, from what rivals do, or in the final score.

No trade makes endless coins, as each works once a turn.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import lru_cache

import attrs

from dwarven_smithy.actions import Choose, Decline
from dwarven_smithy.events import Bought, Crafted, Sold
from dwarven_smithy.plugin import (
    APPRENTICES,
    KINGS_ITEMS,
    MARKET,
    TOOLS,
    WAREHOUSE,
    Ability,
    Action,
    CardId,
    Decision,
    Effect,
    Game,
    Grant,
    Offer,
    Piece,
    Position,
    Refusal,
    Score,
    Seen,
    Trigger,
    Worth,
)


@attrs.frozen
class Exchange(Action):
    """Give a market resource for a warehouse card."""

    notation = "exchange {piece} for {card}"
    says = "{seat} exchanges {piece} for {card}"
    seen_by = Seen.EVERYONE
    piece: Piece
    card: CardId


_exchange = lru_cache(maxsize=1024)(Exchange)


@attrs.frozen
class Barter(Ability):
    says = "Once a turn, exchange a market resource for a warehouse card worth up to {extra} more."
    extra: int

    def effects(self) -> Iterable[Effect]:
        yield Offer(Exchange, self._options, self._exchange, why_not=self._why, once_per_turn=True)

    @property
    def like(self) -> Worth:
        return Worth(per_turn=0.5 + min(self.extra, 4) / 4)

    def _options(self, position: Position, seat: int) -> Iterable[Exchange]:
        stock = [position.card(card) for card in position.cards(WAREHOUSE)]
        market = dict.fromkeys(position.pieces(MARKET, seat)) if stock else ()
        for piece in filter(position.is_resource, market):
            given = position.card(piece)
            for card in stock:
                if card.id != given.id and card.value <= given.value + self.extra:
                    yield _exchange(piece, card.id)

    def _why(self, position: Position, seat: int, action: Exchange) -> str:
        return Refusal(
            "bad-exchange",
            "an exchange gives a resource from your market for a different warehouse card "
            "worth at most {extra} more",
            extra=self.extra,
        )

    def _exchange(self, game: Game, seat: int, action: Exchange) -> None:
        game.move(action.card, WAREHOUSE, MARKET, seat, over_limit=True)
        game.move(action.piece, MARKET, WAREHOUSE, seat, over_limit=True)


@attrs.frozen
class Toll(Ability):
    says = "Once in each other player's turn, gain {coins} when they buy from the warehouse."
    coins: int

    def effects(self) -> Iterable[Effect]:
        yield Trigger(Bought, self._collect, whose="others", once_per_turn=True)

    @property
    def like(self) -> Worth:
        return Worth(per_turn=0.56 * self.coins)

    def _collect(self, game: Game, owner: int, event: Bought) -> None:
        game.gain(owner, self.coins)


@attrs.frozen
class Brokering(Decision):
    seen_by = Seen.EVERYONE
    answers = (Choose, Decline)
    prompt = "Buy {card} at its value, into your market?"
    card: CardId

    def is_moot(self, position: Position) -> bool:
        return not (
            self.card in position.cards(WAREHOUSE)
            and position.has_room(MARKET, self.seat)
            and position.coins(self.seat) >= position.card(self.card).value
        )

    def options(self, position: Position) -> Iterable[Action]:
        return Choose(self.card), Decline()

    def resolve(self, game: Game, action: Action) -> None:
        if isinstance(action, Choose):
            game.pay(self.seat, game.card(self.card).value)
            game.move(self.card, WAREHOUSE, MARKET, self.seat)


@attrs.frozen
class FirstRefusal(Ability):
    says = "You may buy the first resource that each other player sells in a turn, at its value."

    def effects(self) -> Iterable[Effect]:
        yield Trigger(Sold, self._ask, whose="others", once_per_turn=True)

    def _ask(self, game: Game, owner: int, event: Sold) -> None:
        game.ask(Brokering(owner, event.card))


def _rivals(position: Position, owner: int) -> Sequence[int]:
    """Clockwise, those who still play."""
    others, left = position.others(owner), position.left
    return [seat for seat in others if seat not in left] if left else others


@attrs.frozen
class Gossip(Ability):
    says = "When the player after you begins to craft a King's item, gain {coins}."
    coins: int

    def effects(self) -> Iterable[Effect]:
        yield Trigger(
            Crafted, self._collect, whose="others", cards=lambda card: card.kind == "kings-item"
        )
        yield Worth(per_turn=0.28 * self.coins)

    def _collect(self, game: Game, owner: int, event: Crafted) -> None:
        # One rival alone, so that it earns alike at a table of any size.
        if event.seat in _rivals(game, owner)[:1]:
            game.gain(owner, self.coins)


@attrs.frozen
class Imitate(Ability):
    says = (
        "Find the next player who has an apprentice. You also have their apprentices' abilities, "
        "except those that spend charges."
    )

    def effects(self) -> Iterable[Effect]:
        yield Grant(self._rivals_apprentices)
        yield Worth(per_turn=3)

    def _rivals_apprentices(self, position: Position, owner: int) -> Iterable[str]:
        for seat in _rivals(position, owner):
            if apprentices := position.cards(APPRENTICES, seat):
                return apprentices
        return ()


@attrs.frozen
class Curate(Ability):
    says = "At the end, score the value of your kept tools."

    def effects(self) -> Iterable[Effect]:
        yield Score("curate", self._collection)

    def _collection(self, position: Position, owner: int) -> int:
        return sum(position.card(tool).value for tool in position.cards(TOOLS, owner))


@attrs.frozen
class Assortment(Ability):
    says = "This King's item scores {coins} more for each different type among your King's items."
    coins: int

    def effects(self) -> Iterable[Effect]:
        yield Score("assortment", self._assortment, on_kings_item=True)
        yield Worth(2 * self.coins)

    def _assortment(self, position: Position, owner: int) -> int:
        types = {position.card(card).type for card in position.cards(KINGS_ITEMS, owner)}
        return self.coins * len(types)
