"""What cards are worth, in coins, read from their numbers and effects and never from their ids."""

from __future__ import annotations

from collections import Counter
from math import copysign, fsum
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

from dwarven_smithy._api import zones
from dwarven_smithy._api.effects import Discount, Modifier, Prohibition, Score, StandIn
from dwarven_smithy._engine.blame import guarded
from dwarven_smithy._engine.perks import Owned

if TYPE_CHECKING:
    from dwarven_smithy._engine.rulebook import Rulebook

# Rough figures of ordinary play. Worths are in margins: what an average item earns over its parts.
_CRAFTS_A_TURN = 0.8
_RESOURCES_SEEN_A_TURN = 4
_MARGINS_A_PLACE: dict[object, float] = {
    zones.DRAWS: 0.25,
    zones.HAND: 0.04,
    zones.WORKSHOP: 0.05,
    zones.MARKET: 0.04,
    zones.APPRENTICES: 0.05,
    zones.TOOLS: 0.08,
}
_MARGINS_OF_OTHER_EFFECT = 0.1
_MARGINS_OF_SCORE = 0.8
_MARGINS_OF_SPARE = 0.1


class Appraisal:
    """The tables for one `Rules`. They hold numbers alone, so that the rules can be freed."""

    def __init__(self, book: Rulebook) -> None:
        cards, copies = book.card_of, book.copies
        self.values = {card: cards[card].value for card in copies}
        self.margins = {
            card: cards[card].value - sum(self.values.get(r, 0) for r in cards[card].recipe)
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
        self._of_discount: dict[str, float] = {}
        for card in copies:
            effects = book.parts.card_effects.get(card, ())
            scores = sum(isinstance(owned.effect, Score) for owned in effects)
            # Unlike `sum`, `fsum` rounds alike on every Python, so the bots choose alike too.
            self.income[card] = fsum(self._income(book, owned) for owned in effects)
            self.legacy[card] = scores * _MARGINS_OF_SCORE * self.margin

    def _income(self, book: Rulebook, owned: Owned) -> float:
        effect = owned.effect
        unknown = _MARGINS_OF_OTHER_EFFECT * self.margin
        match effect:
            case Score():
                return 0
            case Discount(resources):
                return self._saving(book, resources)
            case StandIn(instead_of=resources):
                return min(1.5 * unknown, self._saving(book, resources) / 2)
            case Prohibition(whose="own"):
                return -unknown
            case Modifier(target, add=int(add), whose="own") if target in _MARGINS_A_PLACE:
                # Each further place is used less often than the one before.
                places = copysign(min(abs(add), 4) ** 0.5, add)
                return places * _MARGINS_A_PLACE[target] * self.margin
            case Modifier(zones.VALUE, add=int(add), whose="own"):
                sold = sum(
                    book.copies[card]
                    for card in self.margins
                    if effect.cards is None
                    or guarded(owned.plugin, effect.cards, book.card_of[card])
                )
                return add * _CRAFTS_A_TURN * sold / self._wares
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


_appraisals: WeakKeyDictionary[Rulebook, Appraisal] = WeakKeyDictionary()


def appraisal_of(book: Rulebook) -> Appraisal:
    found = _appraisals.get(book)
    if found is None:
        found = _appraisals[book] = Appraisal(book)
    return found
