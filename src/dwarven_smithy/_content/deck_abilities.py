"""Abilities that reach into the decks."""

from __future__ import annotations

from collections.abc import Iterable

import attrs

from dwarven_smithy.events import PhaseBegan
from dwarven_smithy.plugin import (
    GUILD_DECK,
    HAND,
    RESOURCE_DECK,
    WORKSHOP,
    Ability,
    Action,
    Effect,
    Game,
    Intercept,
    Offer,
    Position,
    Refusal,
    Seen,
    Trigger,
    Worth,
    WouldDraw,
)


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
