"""Whole sentences that hold all the time, or count at the end."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Literal

import attrs

from dwarven_smithy._engine.book.seat_rules import Query
from dwarven_smithy._engine.extend import effects as fx
from dwarven_smithy._engine.extend.position import Position
from dwarven_smithy._records import zones
from dwarven_smithy._records.cards import MAX_RECIPE, Card
from dwarven_smithy._sentences.conditions import PLACES, Scene
from dwarven_smithy._sentences.deeds import Clause, Gain
from dwarven_smithy._sentences.forms import Sentence
from dwarven_smithy._sentences.phrases import Condition, Noun


def _signed(number: int, change: str) -> int:
    return number if change == "more" else -number


@attrs.frozen
class SellsFor(Sentence):
    says = "your {cards:plural} sell for {coins} {change}"
    also = ("your {cards} sell for {coins:coin} {change}", "{cards} sell for {coins} {change}")
    cards: Noun
    coins: int
    change: Literal["more", "less"] = "more"

    def effects(self) -> Iterable[fx.Effect]:
        yield fx.Modifier(zones.VALUE, add=_signed(self.coins, self.change), cards=self._is_sold)
        is_bought = any(noun.sort != "type" and noun.word != "item" for noun in self.cards.singles)
        if self.change == "more" and is_bought:
            # Or buying a resource and selling it again would make endless coins.
            yield fx.Modifier(zones.PRICE, at_least=_value_to_the_buyer, cards=self.cards)

    def _is_sold(self, card: Card) -> bool:
        return card.kind not in ("kings-item", "apprentice") and self.cards(card)


@attrs.frozen
class Costs(Sentence):
    says = "warehouse {cards:plural} cost {whom} {coins} {change}"
    also = (
        "{cards} cost {whom} {coins:coin} {change}",
        "{cards} in the warehouse cost {whom} {coins} {change}",
        "{cards} in the warehouse cost {whom} {coins:coin} {change}",
        "{cards} cost {whom} {coins} {change}",
        "warehouse {cards} cost {whom} {coins:coin} {change}",
    )
    # "Warehouse cards" is itself a name for the resources, and nothing else is ever bought there.
    cards: Noun = attrs.field(eq=lambda noun: _in_the_warehouse(noun))
    whom: Literal["you", "your rivals"]
    coins: int
    change: Literal["more", "less"]

    def effects(self) -> Iterable[fx.Effect]:
        yield fx.Modifier(
            zones.PRICE,
            add=_signed(self.coins, self.change) if self.whom == "you" else self._for_a_rival,
            at_least=_value,
            cards=self.cards,
            whose="own" if self.whom == "you" else "others",
        )

    def _for_a_rival(self, position: Position, query: Query) -> int | None:
        is_rival = query.seat in position.rivals(query.owner)
        return _signed(self.coins, self.change) if is_rival else None


def _in_the_warehouse(noun: Noun) -> object:
    is_all = noun.sort == "general" and noun.word != "guild card"
    return (noun.others, noun.worth) if is_all else noun


def _value(position: Position, query: Query) -> int | None:
    return query.card.value if query.card else None


def _value_to_the_buyer(position: Position, query: Query) -> int | None:
    return position.value(query.seat, query.card.id) if query.card else None


@attrs.frozen
class Needs(Sentence):
    says = "your {cards:plural} need {count} {resource:counted} fewer"
    also = (
        "your {cards} need {count} fewer {resource}",
        "your {cards} cost {count} {resource} less",
    )
    cards: Noun
    count: int
    resource: Noun

    def effects(self) -> Iterable[fx.Effect]:
        saved = "resource" if self.resource.sort == "general" else self.resource.word
        return [fx.Discount(saved, cards=self.cards)] * min(self.count, MAX_RECIPE)


@attrs.frozen
class StandsIn(Sentence):
    says = "in each craft, {paid:a} may stand in for {needed:a}"
    also = (
        "{paid:a} may stand in for {needed:a}",
        "you may use {paid:a} in place of {needed:a}",
        "you may use {paid:a} instead of {needed:a}",
    )
    is_new = True
    paid: Noun
    needed: Noun

    def effects(self) -> Iterable[fx.Effect]:
        yield fx.StandIn(self.paid.word, self.needed.word)


@attrs.frozen
class Holds(Sentence):
    says = "your {place} holds {count} {change} cards"
    also = (
        "your {place} has {count} {change} places",
        "your {place} can hold {count} {change} cards",
    )
    place: Literal["hand", "workshop", "market"]
    count: int
    change: Literal["more", "fewer"] = "more"

    def effects(self) -> Iterable[fx.Effect]:
        yield fx.Modifier(PLACES[self.place], add=_signed(self.count, self.change))


@attrs.frozen
class MayHave(Sentence):
    says = "you may have {count} more {what}"
    also = ("you may keep {count} more {what}",)
    count: int
    what: Literal["apprentices", "tools"]

    def effects(self) -> Iterable[fx.Effect]:
        yield fx.Modifier(
            zones.TOOLS if self.what == "tools" else zones.APPRENTICES, add=self.count
        )


@attrs.frozen
class Draws(Sentence):
    says = "you draw {count} {change} cards"
    also = ("you draw {count} {change} cards each turn", "draw {count} {change} cards each turn")
    count: int
    change: Literal["more", "fewer"] = "more"

    def effects(self) -> Iterable[fx.Effect]:
        yield fx.Modifier(zones.DRAWS, add=_signed(self.count, self.change))


@attrs.frozen
class AtTheEnd(Sentence):
    clauses: tuple[Clause, ...]
    condition: Condition | None = None
    on_kings_item: bool = False
    label: str = "ability"

    def effects(self) -> Iterable[fx.Effect]:
        yield fx.Score(self.label, self._coins, on_kings_item=self.on_kings_item)

    def _coins(self, position: Position, owner: int) -> int:
        scene = Scene(owner, is_old=self.is_old)
        if not scene.meets(position, self.condition):
            return 0
        return sum(
            clause.amount(position, scene, owner) * (1 if type(clause.deed) is Gain else -1)
            for clause in self.clauses
        )


STANDING = (SellsFor, Costs, Needs, StandsIn, Holds, MayHave, Draws)
