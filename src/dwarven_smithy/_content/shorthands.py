"""Bundled words that mean just what a sentence does, and so are that sentence."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Literal

import attrs

from dwarven_smithy._sentences.conditions import Per, Thing
from dwarven_smithy._sentences.deeds import Clause, Gain
from dwarven_smithy._sentences.forms import Reaction, Sentence
from dwarven_smithy._sentences.phrases import ANY_CARD, Noun
from dwarven_smithy._sentences.standing import AtTheEnd, Costs, Draws, Holds, SellsFor
from dwarven_smithy._sentences.whens import TurnBegins
from dwarven_smithy.plugin import Ability, Card, Effect, Worth

# How many of each a seat has, on average, as a game between bots ends.
_USUAL_AT_THE_END = {"apprentices": 1.3, "tools": 0.3, "kings-items": 2.4}


class Shorthand(Ability):
    __slots__ = ()

    @property
    def sentence(self) -> Sentence:
        raise NotImplementedError

    def effects_on(self, card: Card) -> Iterable[Effect]:
        return self.sentence.effects_on(card)


class _Padded(Shorthand):
    """Adds an empty second effect. Saves name a card's effects by number, and expect two here."""

    __slots__ = ()

    def effects_on(self, card: Card) -> Iterable[Effect]:
        return *super().effects_on(card), Worth()


def _for_each(kind: str, coins: int) -> tuple[Clause]:
    return (Clause(Gain(coins), per=Per(1, Thing(Noun("kind", kind)))),)


@attrs.frozen
class Limit(Shorthand):
    says = "Your {what} limit is {extra} higher."
    what: Literal["hand", "workshop", "market", "draw"]
    extra: int

    @property
    def sentence(self) -> Sentence:
        return Draws(self.extra) if self.what == "draw" else Holds(self.what, self.extra)


@attrs.frozen
class Bonus(Shorthand):
    says = "Each {type} item sells for {coins} more."
    type: str
    coins: int

    @property
    def sentence(self) -> Sentence:
        return SellsFor(Noun("type", self.type), self.coins)


@attrs.frozen
class Polish(Shorthand):
    says = "Your items sell for {coins} more. King's items do not count."
    coins: int

    @property
    def sentence(self) -> Sentence:
        return SellsFor(Noun("kind", "item"), self.coins)


@attrs.frozen
class Haggle(Shorthand):
    says = "Warehouse cards cost you {coins} less, but never less than their value."
    coins: int

    @property
    def sentence(self) -> Sentence:
        return Costs(ANY_CARD, "you", self.coins, "less")


@attrs.frozen
class Stipend(_Padded):
    says = "As your turn begins, gain {coins}."
    coins: int

    @property
    def sentence(self) -> Sentence:
        return Reaction(when=TurnBegins(), clauses=(Clause(Gain(self.coins)),))

    @property
    def like(self) -> Worth:
        return Worth(per_turn=self.coins)


@attrs.frozen
class RoyalFavour(Shorthand):
    says = "At the end, score {coins} for each of your completed King's items."
    coins: int

    @property
    def sentence(self) -> Sentence:
        return AtTheEnd(_for_each("kings-item", self.coins), label="royal-favour")

    @property
    def like(self) -> Worth:
        return Worth(self.coins * _USUAL_AT_THE_END["kings-items"])


@attrs.frozen
class Tribute(_Padded):
    says = "This King's item scores {coins} more for each of your {what}."
    what: Literal["apprentices", "tools", "kings-items"]
    coins: int

    @property
    def sentence(self) -> Sentence:
        gain = _for_each(self.what.removesuffix("s"), self.coins)
        return AtTheEnd(gain, on_kings_item=True, label="tribute")

    @property
    def like(self) -> Worth:
        return Worth(self.coins * _USUAL_AT_THE_END[self.what])


SHORTHANDS = (Limit, Bonus, Polish, Haggle, Stipend, RoyalFavour, Tribute)
