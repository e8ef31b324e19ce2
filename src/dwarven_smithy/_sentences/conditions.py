"""What a sentence can count, and what it can ask with "if"."""

from __future__ import annotations

from typing import Literal

import attrs

from dwarven_smithy._engine.extend.position import Position
from dwarven_smithy._records import zones
from dwarven_smithy._sentences.phrases import Condition, Noun, Phrase

PLACES = {"hand": zones.HAND, "workshop": zones.WORKSHOP, "market": zones.MARKET}
# The kinds that have a place of their own, whose size is public.
KEPT = {"apprentice": zones.APPRENTICES, "tool": zones.TOOLS, "kings-item": zones.KINGS_ITEMS}


@attrs.frozen
class Thing(Phrase):
    says = "{card} {where}"
    also = ("{card}",)
    card: Noun
    where: Literal["in your workshop", "in your market", "in your hand", "you have"] = "you have"

    def count(self, position: Position, owner: int) -> int:
        if self.where == "in your hand":
            return position.size(zones.HAND, owner)
        if self.where != "you have":
            cards = position.cards(PLACES[self.where.removeprefix("in your ")], owner)
        elif self.card.sort == "kind" and self.card.word in KEPT:
            return position.size(KEPT[self.card.word], owner)
        else:
            cards = tuple(copy.card for copy in position.copies(owner))
        return sum(self.card(position.card(card)) for card in cards)


@attrs.frozen
class HasCoins(Condition):
    says = "you have {count} or {bound} coins"
    also = ("you have {count} coins or {bound}", "you have at least {count} coins")
    count: int
    bound: Literal["more", "fewer"] = "more"

    def holds(self, position: Position, owner: int) -> bool:
        coins = position.coins(owner)
        return coins >= self.count if self.bound == "more" else coins <= self.count


@attrs.frozen
class Has(Condition):
    says = "you have {count} or {bound} {thing:counted}"
    also = ("you have at least {count} {thing}",)
    count: int
    thing: Thing
    bound: Literal["more", "fewer"] = "more"

    def holds(self, position: Position, owner: int) -> bool:
        found = self.thing.count(position, owner)
        return found >= self.count if self.bound == "more" else found <= self.count


@attrs.frozen
class HasNone(Condition):
    says = "you have no {thing:plural}"
    thing: Thing

    def holds(self, position: Position, owner: int) -> bool:
        return not self.thing.count(position, owner)


@attrs.frozen
class Ranks(Condition):
    says = "you have the {rank} coins"
    rank: Literal["most", "fewest"]

    def holds(self, position: Position, owner: int) -> bool:
        purses = [position.coins(seat) for seat in (owner, *position.others(owner))]
        return purses[0] == (max if self.rank == "most" else min)(purses)


CONDITIONS = (HasCoins, Has, HasNone, Ranks)
