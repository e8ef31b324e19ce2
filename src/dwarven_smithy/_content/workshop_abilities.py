"""Abilities that change refining and crafting."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Annotated, Any

import attrs

from dwarven_smithy import plugin as api
from dwarven_smithy.actions import Choose, Decline, End
from dwarven_smithy.events import Completed, PhaseBegan, Played
from dwarven_smithy.plugin import (
    CANCEL,
    DISCARDS,
    MARKET,
    RESOURCE_DECK,
    WORKSHOP,
    Ability,
    Action,
    CardId,
    Decision,
    Effect,
    Game,
    Intercept,
    Position,
    Resources,
    Seen,
    Trigger,
    UpTo,
    Worth,
    WouldAct,
    WouldDiscard,
)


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
