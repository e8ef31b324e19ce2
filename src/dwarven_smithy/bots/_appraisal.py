"""What cards are worth, in coins, read from their numbers and effects and never from their ids."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from math import copysign, fsum
from weakref import WeakKeyDictionary

from dwarven_smithy._engine import BoundEffect, Rulebook
from dwarven_smithy._records import zones
from dwarven_smithy._support.blame import guarded
from dwarven_smithy.bots._style import Rates
from dwarven_smithy.plugin import Discount, Modifier, Prohibition, Score, StandIn, Trigger

# Rough figures of ordinary play. Worths are in margins: what an average item earns over its parts.
_CRAFTS_A_TURN = 0.8
_RESOURCES_SEEN_A_TURN = 4
_MARGINS_OF_OTHER_EFFECT = 0.1
_MARGINS_OF_SPARE = 0.1


class Appraisal:
    """The tables for one `Rules` at given rates: numbers alone, so that the rules can be freed."""

    def __init__(self, book: Rulebook, rates: Rates) -> None:
        cards, copies = book.card_of, book.copies
        self.values = {card: cards[card].value for card in copies}
        self._costs = {card: self.value_of(cards[card].recipe) for card in copies}
        self.margins = {
            card: self.values[card] - self._costs[card]
            for card in copies
            if card in book.craftable and book.kind_of[card].discounted
        }
        self._wares = sum(copies[card] for card in self.margins) or 1
        self.margin = max(1.0, sum(m * copies[c] for c, m in self.margins.items()) / self._wares)

        supply = sum(copies[resource] for resource in book.resources) or 1
        demand: Counter[str] = Counter()
        for card in book.craftable:
            for resource in cards[card].recipe:
                demand[resource] += copies[card]
        all_demand = demand.total() or 1
        self.mean_resource = sum(self.values[r] * copies[r] for r in book.resources) / supply
        # The chance that a resource does not turn up in one turn.
        self.absence = {
            r: (1 - copies[r] / supply) ** _RESOURCES_SEEN_A_TURN for r in book.resources
        }
        # What a spare resource is worth beyond its sale, since a recipe may yet call for it.
        self.promise = {
            r: _MARGINS_OF_SPARE * self.margin * min(2, demand[r] / all_demand * supply / copies[r])
            for r in book.resources
        }

        # What an active card earns each turn, and what it adds once, at the end.
        self.income: dict[str, float] = {}
        self.legacy: dict[str, float] = {}
        # How many discounts it gives.
        self.discounts: dict[str, int] = {}
        self._of_discount: dict[str, float] = {}
        for card in copies:
            effects = book.inventory.card_effects.get(card, ())
            scores = sum(isinstance(bound.effect, Score) for bound in effects)
            self.discounts[card] = sum(isinstance(bound.effect, Discount) for bound in effects)
            # Unlike `sum`, `fsum` rounds alike on every Python, so the bots choose alike too.
            self.income[card] = fsum(self._income(book, rates, bound) for bound in effects)
            self.legacy[card] = scores * rates.score * self.margin

    def value_of(self, resources: Iterable[str]) -> int:
        return sum([self.values.get(resource, 0) for resource in resources])

    def earnings(self, card: str, turns: float) -> float:
        """What the card's abilities earn in so many turns, and at the end."""
        return self.income[card] * turns + self.legacy[card]

    def repays(self, card: str, turns: float) -> bool:
        """Whether the card's abilities earn more in so many turns than its recipe is worth."""
        return self.earnings(card, turns) > self._costs[card]

    def _income(self, book: Rulebook, rates: Rates, bound: BoundEffect) -> float:
        effect = bound.effect
        unknown = _MARGINS_OF_OTHER_EFFECT * self.margin
        a_place: dict[object, float] = {
            zones.DRAWS: rates.draws,
            zones.HAND: rates.hand,
            zones.WORKSHOP: rates.workshop,
            zones.MARKET: rates.market,
            zones.APPRENTICES: rates.apprentices,
            zones.TOOLS: rates.tools,
        }
        match effect:
            case Score():
                return 0
            case Discount(resources):
                return rates.discount * self._saving(book, resources)
            case StandIn(instead_of=resources):
                return min(rates.stand_in * self.margin, self._saving(book, resources) / 2)
            case Trigger():
                return rates.trigger * self.margin
            case Prohibition(whose="own"):
                return -unknown
            case Modifier(target, add=int(add), whose="own") if target in a_place:
                # Each further place is used less often than the one before.
                places = copysign(min(abs(add), 4) ** 0.5, add)
                return places * a_place[target] * self.margin
            case Modifier(zones.VALUE, add=int(add), whose="own"):
                sold = sum(
                    book.copies[card]
                    for card in self.margins
                    if effect.cards is None
                    or guarded(bound.plugin, effect.cards, book.card_of[card])
                )
                return rates.bonus * add * _CRAFTS_A_TURN * sold / self._wares
            case Modifier(zones.PRICE, add=int(add), whose="own"):
                return -add * 0.5
        return unknown

    def _saving(self, book: Rulebook, word: str) -> float:
        """What it is worth each turn to need one such resource fewer in every recipe."""
        if word not in self._of_discount:
            called, saved = book.resources_called(word), 0.0
            for card in self.margins:
                recipe = book.card_of[card].recipe
                if len(recipe) > 1 and (hits := called.intersection(recipe)):
                    saved += book.copies[card] * max(
                        self.values[r] + self.promise[r] + self.absence[r] * self.margin / 3
                        for r in hits
                    )
            self._of_discount[word] = _CRAFTS_A_TURN * saved / self._wares
        return self._of_discount[word]


_appraisals: WeakKeyDictionary[Rulebook, dict[Rates, Appraisal]] = WeakKeyDictionary()


def appraisal_of(book: Rulebook, rates: Rates) -> Appraisal:
    try:
        return _appraisals[book][rates]
    except KeyError:
        pass
    found = _appraisals.setdefault(book, {})[rates] = Appraisal(book, rates)
    return found
