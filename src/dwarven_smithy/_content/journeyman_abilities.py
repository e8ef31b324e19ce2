"""Abilities with charges. The card leaves with its last charge, which frees its place."""

from __future__ import annotations

from collections.abc import Iterable
from functools import lru_cache

import attrs

from dwarven_smithy._sentences.bookkeeping import CHARGES, spend_a_charge
from dwarven_smithy.events import PhaseBegan, SoldToBank
from dwarven_smithy.plugin import (
    DISCARDS,
    WORKSHOP,
    Ability,
    Action,
    CardId,
    Counters,
    Effect,
    Game,
    Intercept,
    Offer,
    Position,
    Refusal,
    Seen,
    Trigger,
    Worth,
    WouldPay,
)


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
