"""The bundled ability words that no sentence can say, written as a plugin would write them."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Annotated, Any

import attrs

from dwarven_smithy import plugin as api
from dwarven_smithy._sentences.bookkeeping import CHARGES, spend_a_charge
from dwarven_smithy.actions import Choose, Decline, End
from dwarven_smithy.events import Bought, Completed, Crafted, PhaseBegan, Played, Sold, SoldToBank
from dwarven_smithy.plugin import (
    APPRENTICES,
    CANCEL,
    DISCARDS,
    GUILD_DECK,
    HAND,
    KINGS_ITEMS,
    MARKET,
    RESOURCE_DECK,
    TOOLS,
    WAREHOUSE,
    WORKSHOP,
    Ability,
    Action,
    CardId,
    Counters,
    Decision,
    Effect,
    Game,
    Grant,
    Intercept,
    Offer,
    Piece,
    Position,
    Refusal,
    Resources,
    Score,
    Seen,
    Trigger,
    UpTo,
    Worth,
    WouldAct,
    WouldDiscard,
    WouldDraw,
    WouldPay,
)

# Refining and crafting.


@attrs.frozen
class Discount(Ability):
    says = "Items and King's items need 1 {resources} fewer."
    resources: Resources

    def effects(self) -> Iterable[Effect]:
        yield api.Discount(self.resources)


@attrs.frozen
class StandIn(Ability):
    says = "In each craft, 1 {pay} may stand in for 1 {instead_of}."
    pay: Resources
    instead_of: Resources

    def effects(self) -> Iterable[Effect]:
        yield api.StandIn(self.pay, self.instead_of)


@attrs.frozen
class RefineMarket(Ability):
    says = "The raw cards of your market are refined with your workshop's."

    def effects(self) -> Iterable[Effect]:
        yield Trigger(PhaseBegan, self._refine, only=lambda _, event: event.phase == "refine")

    def _refine(self, game: Game, owner: int, event: PhaseBegan) -> None:
        game.refine(owner, MARKET)


@attrs.frozen
class QuickRefine(Ability):
    says = (
        "The first raw {resources} that you play into your workshop each turn is refined at once."
    )
    resources: Resources

    def effects(self) -> Iterable[Effect]:
        yield Trigger(Played, self._refine, only=self._is_wanted, once_per_turn=True)

    def _is_wanted(self, position: Position, event: Played) -> bool:
        return (
            event.to == "workshop"
            and position.card(event.card).is_a(self.resources)
            and f"raw {event.card}" in position.pieces(WORKSHOP, event.seat)
        )

    def _refine(self, game: Game, owner: int, event: Played) -> None:
        game.refine(owner, card=event.card)


@attrs.frozen
class Salvaging(Decision):
    seen_by = Seen.EVERYONE
    answers = (Choose, Decline)
    prompt = "Take one of {paid} back into your market?"
    paid: Annotated[tuple[CardId, ...], UpTo(12)]

    def is_moot(self, position: Position) -> bool:
        return not (position.has_room(MARKET, self.seat) and self._left(position))

    def options(self, position: Position) -> Iterable[Action]:
        return *map(Choose, self._left(position)), Decline()

    def resolve(self, game: Game, action: Action) -> None:
        if isinstance(action, Choose):
            game.move(action.card, DISCARDS, MARKET, self.seat)

    def _left(self, position: Position) -> list[str]:
        return [card for card in self.paid if card in position.cards(DISCARDS)]


@attrs.frozen
class Salvage(Ability):
    says = "Once a turn, as an item completes, you may take 1 of its resources into your market."

    def effects(self) -> Iterable[Effect]:
        yield Trigger(Completed, self._ask, only=self._is_item, once_per_turn=True)

    def _is_item(self, position: Position, event: Completed) -> bool:
        return event.card is not None and position.card(event.card).kind == "item"

    def _ask(self, game: Game, owner: int, event: Completed) -> None:
        game.ask(Salvaging(owner, tuple(dict.fromkeys(event.paid))[:12]))


@attrs.frozen
class Reclaim(Ability):
    says = (
        "Once a turn, as a craft of yours completes, its cheapest {resources} stays in your "
        "workshop instead of being discarded."
    )
    resources: Resources

    def effects(self) -> Iterable[Effect]:
        yield Intercept(WouldDiscard, lambda *_: CANCEL, only=self._is_wanted, once_per_turn=True)
        yield Worth(per_turn=2)

    def _is_wanted(self, position: Position, would: WouldDiscard) -> bool:
        cards = [card for card in map(position.card, would.used_up) if card.is_a(self.resources)]
        return bool(cards) and min(cards, key=lambda card: card.price).id == would.card


@attrs.frozen
class SecondShift(Ability):
    says = (
        "Once a turn, when you would end your action phase with raw cards in your workshop, "
        "instead refine them, draw a resource if your hand has room, and go on acting."
    )

    def effects(self) -> Iterable[Effect]:
        yield Intercept(End, self._go_on, only=self._has_raw_cards, once_per_turn=True)
        yield Worth(per_turn=4)

    def _has_raw_cards(self, position: Position, would: WouldAct) -> bool:
        return any(piece.raw for piece in position.pieces(WORKSHOP, would.seat))

    def _go_on(self, game: Game, owner: int, would: WouldAct) -> Any:
        game.refine(owner)
        game.draw(owner, RESOURCE_DECK)
        return CANCEL


# Earning coins. No trade makes endless coins, as each works once a turn.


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


# Reaching into the decks.


@attrs.frozen
class Dig(Action):
    """Pay to draw a resource card."""

    notation = "dig"
    says = "{seat} digs for a resource"
    seen_by = Seen.EVERYONE


_DIG = Dig()


@attrs.frozen
class Delve(Ability):
    says = "Once a turn, you may pay {coins} to draw a resource card."
    coins: int

    def effects(self) -> Iterable[Effect]:
        yield Offer(Dig, self._options, self._dig, why_not=self._why_not, once_per_turn=True)

    def _options(self, position: Position, seat: int) -> Iterable[Dig]:
        return () if self._why_not(position, seat, _DIG) else (_DIG,)

    def _why_not(self, position: Position, seat: int, action: Dig) -> str | None:
        if not position.has_room(HAND, seat):
            return Refusal("hand-full", "your hand is full")
        if position.coins(seat) < self.coins:
            return Refusal(
                "not-enough-coins",
                "digging costs {price}; you have {coins}",
                price=self.coins,
                coins=position.coins(seat),
            )
        if not position.size(RESOURCE_DECK):
            return Refusal("deck-empty", "the resource deck is empty")
        return None

    def _dig(self, game: Game, seat: int, action: Dig) -> None:
        game.pay(seat, self.coins)
        game.draw(seat, RESOURCE_DECK)


@attrs.frozen
class Survey(Ability):
    says = "As your draw phase begins, look at the top {cards} of each deck."
    cards: int

    def effects(self) -> Iterable[Effect]:
        yield Trigger(PhaseBegan, self._look, only=lambda _, event: event.phase == "draw")

    @property
    def like(self) -> Worth:
        return Worth(per_turn=min(self.cards, 4) / 3)

    def _look(self, game: Game, owner: int, event: PhaseBegan) -> None:
        for deck in (GUILD_DECK, RESOURCE_DECK):
            game.reveal(deck, to=owner, top=self.cards)


@attrs.frozen
class Prospect(Ability):
    says = (
        "The first resource that you would draw each turn goes to your workshop instead, "
        "even if that is full."
    )

    def effects(self) -> Iterable[Effect]:
        yield Intercept(WouldDraw, self._divert, only=self._is_wanted, once_per_turn=True)
        yield Worth(per_turn=0.5)

    def _is_wanted(self, position: Position, would: WouldDraw) -> bool:
        return would.deck is RESOURCE_DECK and would.to is HAND

    def _divert(self, game: Game, owner: int, would: WouldDraw) -> WouldDraw:
        return attrs.evolve(would, to=WORKSHOP)


# Charges. The card leaves with its last charge, which frees its place.


def _is_charged(position: Position, owner: int) -> bool:
    return position.counters(CHARGES) > 0


@attrs.frozen
class Piecework(Ability):
    says = (
        "Charges: {charges}. When you sell an item to the bank, you must spend one to gain "
        "{coins} more. Discard this card with its last charge."
    )
    charges: int
    coins: int

    def effects(self) -> Iterable[Effect]:
        yield Counters(CHARGES, self.charges)
        yield Trigger(
            SoldToBank, self._collect, cards=lambda card: card.kind == "item", when=_is_charged
        )
        yield Worth(0.8 * self.charges * self.coins)

    def _collect(self, game: Game, owner: int, event: SoldToBank) -> None:
        game.gain(owner, self.coins)
        spend_a_charge(game, game.this_copy)


@attrs.frozen
class Overtime(Ability):
    says = (
        "Charges: {charges}. As your action phase begins, you must spend one to take an extra "
        "turn after this one. Discard this card with its last charge."
    )
    charges: int

    def effects(self) -> Iterable[Effect]:
        yield Counters(CHARGES, self.charges)
        yield Trigger(
            PhaseBegan, self._work_on, only=lambda _, event: event.phase == "act", when=_is_charged
        )
        yield Worth(14 * self.charges)

    def _work_on(self, game: Game, owner: int, event: PhaseBegan) -> None:
        game.extra_turn(owner)
        spend_a_charge(game, game.this_copy)


@attrs.frozen
class Levy(Ability):
    says = (
        "Charges: {charges}. When another player would pay the bank, you must spend one, and they "
        "pay you instead. Discard this card with its last charge."
    )
    charges: int

    def effects(self) -> Iterable[Effect]:
        yield Counters(CHARGES, self.charges)
        yield Intercept(
            WouldPay,
            self._divert,
            whose="others",
            only=lambda _, would: would.to is None,
            when=_is_charged,
        )
        yield Worth(2.5 * self.charges)

    def _divert(self, game: Game, owner: int, would: WouldPay) -> WouldPay:
        spend_a_charge(game, game.this_copy)
        return attrs.evolve(would, to=owner)


@attrs.frozen
class Rummage(Action):
    """Spend a charge to take a resource from the discards."""

    notation = "rummage for {card}"
    says = "{seat} rummages in the discards for {card}"
    seen_by = Seen.EVERYONE
    card: CardId


_rummage = lru_cache(maxsize=1024)(Rummage)


@attrs.frozen
class Scrounge(Ability):
    says = (
        "Charges: {charges}. Once a turn, you may spend one to take a resource from the discards "
        "into a free place of your workshop, refined. Discard this card with its last charge."
    )
    charges: int

    def effects(self) -> Iterable[Effect]:
        yield Counters(CHARGES, self.charges)
        yield Offer(Rummage, self._options, self._take, why_not=self._why_not, once_per_turn=True)
        yield Worth(4 * self.charges)

    def _options(self, position: Position, seat: int) -> Iterable[Rummage]:
        if not (_is_charged(position, seat) and position.has_room(WORKSHOP, seat)):
            return ()
        discards = sorted(set(position.cards(DISCARDS)))
        return [_rummage(card) for card in discards if position.is_resource(card)]

    def _why_not(self, position: Position, seat: int, action: Rummage) -> str:
        if not _is_charged(position, seat):
            return Refusal("no-charges", "no charge is left")
        if not position.has_room(WORKSHOP, seat):
            return Refusal("zone-full", "your {zone:zone} is full", zone="workshop")
        return Refusal(
            "not-discarded", "{card:card} is not among the discarded resources", card=action.card
        )

    def _take(self, game: Game, seat: int, action: Rummage) -> None:
        game.move(action.card, DISCARDS, WORKSHOP, seat, raw=False)
        spend_a_charge(game, game.this_copy)
