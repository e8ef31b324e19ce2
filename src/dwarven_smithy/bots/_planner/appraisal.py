"""What cards are worth, in coins, read from their numbers and effects and never from their ids."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterable
from math import fsum
from typing import Any
from weakref import WeakKeyDictionary

from dwarven_smithy._base.blame import BASE, guarded
from dwarven_smithy._base.cache import Cache
from dwarven_smithy._engine import BoundEffect, Rulebook
from dwarven_smithy._records import zones
from dwarven_smithy._sentences.forms import Limited
from dwarven_smithy._sentences.standing import AtTheEnd, Costs
from dwarven_smithy.bots._planner.hints import varies
from dwarven_smithy.bots._planner.sentences import Hoard, Reading, SentenceReader, hoards_of
from dwarven_smithy.bots._planner.style import Rates
from dwarven_smithy.plugin import (
    Counters,
    Discount,
    Modifier,
    Prohibition,
    Score,
    StandIn,
    Trigger,
    Worth,
)

# Rough figures of ordinary play. Worths are in margins: what an average item earns over its parts.
_CRAFTS_A_TURN = 0.8
_SALES_A_TURN, _PURCHASES_A_TURN = 1.75, 0.5
_RESOURCES_SEEN_A_TURN = 4
_MARGINS_OF_OTHER_EFFECT = 0.1
_MARGINS_OF_SPARE = 0.1
_MARGINS_OF_CHARGE = 0.25
# A guild card whose chances are not known, and one that has no recipe but must have some use.
_MARGINS_OF_RECIPE = 0.4
_MARGINS_OF_KEEPSAKE = 0.2
# A plain worth fades in the last turns, when there is no time left to make coins of it.
_TURNS_TO_CASH_IN = 2
_MOST_RATES = 64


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

        # What cards sell for, as far as known, under each set of modifiers that read no position.
        self.sales: Cache[tuple[BoundEffect, ...], dict[str, int] | None] = Cache(_if_fixed, 256)

        # What one more turn is worth.
        self.turn = _CRAFTS_A_TURN * self.margin + book.options.draw_limit * self.mean_resource / 2

        # What an active card earns each turn, what it earns in all beside that, and at the end.
        self.income: dict[str, float] = {}
        self.lump: dict[str, float] = {}
        self.legacy: dict[str, float] = {}
        # What any card brings as it completes, beside its value.
        self.on_completion: dict[str, float] = {}
        # How many discounts it gives, and the counters that its lump is taken to be spent with.
        self.discounts: dict[str, int] = {}
        self.charges: dict[str, int] = {}
        # For the few cards that have any.
        self.hoards: dict[str, list[Hoard]] = {}
        # The cards that have to be judged in a position.
        self.varying: set[str] = set()
        self._of_discount: dict[object, float] = {}
        for card in copies:
            self._appraise(book, rates, card)
        if any(isinstance(bound.effect, Worth) for bound in book.inventory.standing_effects):
            self.varying.update(copies)

        # By piece, what a card is worth in a hand, market or workshop, whatever lies beside it.
        self.loose = {piece: self._loose(book, card) for piece, card in book.id_of.items()}

    def _appraise(self, book: Rulebook, rates: Rates, card: str) -> None:
        effects = book.inventory.card_effects.get(card, ())
        self.discounts[card] = sum(isinstance(bound.effect, Discount) for bound in effects)
        self.charges[card] = sum(b.effect.count for b in effects if isinstance(b.effect, Counters))
        readings = [
            self._read(book, rates, card, ability, [b for b in effects if b.ability == number])
            for number, ability in enumerate(book.inventory.card_abilities[card])
        ]
        # Unlike `sum`, `fsum` rounds alike on every Python, so the bots choose alike too.
        totals = Reading(*map(fsum, zip(*readings, strict=True)))
        self.income[card], self.lump[card], self.legacy[card], self.on_completion[card] = totals

    def _read(
        self, book: Rulebook, rates: Rates, card: str, ability: Any, effects: list[BoundEffect]
    ) -> Reading:
        """A bundled word may say which sentence, or which hint, it is `like`."""
        is_bundled = book.inventory.authors.get(type(ability), BASE) == BASE
        sentence = getattr(ability, "like", ability) if is_bundled else None
        if isinstance(sentence, AtTheEnd):
            for hoard in hoards_of(sentence, book):
                self.hoards.setdefault(card, []).append(hoard)
        if isinstance(sentence, Limited | AtTheEnd):
            reading = SentenceReader(book, self.margin, self.turn).read(sentence)
            weighted = {"income": reading.income * rates.sentence}
            return reading._replace(**weighted, legacy=reading.legacy * rates.end_bonus)
        if isinstance(sentence, Worth):
            return Reading(sentence.per_turn * rates.hint, legacy=sentence.coins)
        if isinstance(sentence, Costs) and sentence.whom != "you":
            harm = min(sentence.coins, 3) * _PURCHASES_A_TURN / 2
            return Reading(harm if sentence.change == "more" else -harm)
        hints = [bound for bound in effects if isinstance(bound.effect, Worth)]
        scores = sum(isinstance(bound.effect, Score) for bound in effects)
        incomes = [self._income(book, rates, bound) for bound in effects]
        income = fsum(income for income in incomes if income is not None)
        if any(map(varies, hints)) or (book.kings_item_scores.get(card) and not hints):
            self.varying.add(card)
        # A hint takes the place of all that could only be guessed.
        if hints:
            fixed = [hint.effect for hint in hints if not varies(hint)]
            income += rates.hint * fsum(hint.per_turn for hint in fixed)
            coins = fsum(hint.coins for hint in fixed)
            return Reading(income, legacy=coins) if scores else Reading(income, coins * rates.lump)
        legacy = scores * rates.score * self.margin
        if self.charges[card] and None in incomes:
            lump = min(self.charges[card] * _MARGINS_OF_CHARGE, 2) * self.margin
            return Reading(income, lump, legacy)
        unread = [b for b, income in zip(effects, incomes, strict=True) if income is None]
        return Reading(income + fsum(self._guess(rates, bound) for bound in unread), 0, legacy)

    def _loose(self, book: Rulebook, card: str) -> float:
        if card in book.prices:
            # With its promise counted, buying a rival's spare resource would seem to pay.
            return self.values[card]
        if card in book.craftable:
            return _MARGINS_OF_RECIPE * self.margin
        effects = book.inventory.card_effects.get(card, ())
        if any(isinstance(bound.effect, Worth) for bound in effects):
            return self.lump[card]
        return _MARGINS_OF_KEEPSAKE * self.margin

    def value_of(self, resources: Iterable[str]) -> int:
        return sum([self.values.get(resource, 0) for resource in resources])

    def earnings(self, card: str, turns: float) -> float:
        """What the card's abilities earn in so many turns, and at the end."""
        earnings = self.income[card] * turns + self.legacy[card]
        return earnings + self.fading_lump(card, turns) if self.lump[card] else earnings

    def fading_lump(self, card: str, turns: float) -> float:
        return self.lump[card] * min(1, turns / _TURNS_TO_CASH_IN)

    def repays(self, card: str, turns: float) -> bool:
        """Whether the card's abilities earn more in so many turns than its recipe is worth."""
        earnings = self.earnings(card, turns) + self.on_completion[card]
        return card in self.varying or earnings > self._costs[card]

    def _guess(self, rates: Rates, bound: BoundEffect) -> float:
        """The income of an effect that is only code."""
        match bound.effect:
            case Trigger():
                return rates.trigger * self.margin
            case Prohibition(whose="own"):
                return -_MARGINS_OF_OTHER_EFFECT * self.margin
        return _MARGINS_OF_OTHER_EFFECT * self.margin

    def _income(self, book: Rulebook, rates: Rates, bound: BoundEffect) -> float | None:
        """What an effect earns each turn, if its numbers tell."""
        effect = bound.effect
        a_place: dict[object, float] = {
            zones.DRAWS: rates.draws,
            zones.HAND: rates.hand,
            zones.WORKSHOP: rates.workshop,
            zones.MARKET: rates.market,
            zones.APPRENTICES: rates.apprentices,
            zones.TOOLS: rates.tools,
        }
        match effect:
            case Score() | Counters() | Worth():
                return 0
            case Discount(resources, cards=applies):
                if applies is None:
                    return rates.discount * self._saving(book, resources)
                lowered = [
                    c for c in book.craftable if guarded(bound.plugin, applies, book.card_of[c])
                ]
                return rates.discount * self._saving(book, resources, tuple(sorted(lowered)))
            case StandIn(instead_of=resources):
                return min(rates.stand_in * self.margin, self._saving(book, resources) / 2)
            case Modifier(target, add=int(add), whose="own") if target in a_place:
                # Each further place is used less often than the one before.
                places = min(add, 4) ** 0.5 if add > 0 else max(add, -6)
                return places * a_place[target] * self.margin
            case Modifier(zones.VALUE, add=int(add), whose="own"):
                wares = _CRAFTS_A_TURN * _share(book, bound, self.margins)
                sales = _SALES_A_TURN * _share(book, bound, book.resources)
                # Nothing sells for less than nothing.
                lost = min(-add, self.margin) * wares + min(-add, self.mean_resource) * sales
                return rates.bonus * add * (wares + sales) if add > 0 else -lost
            case Modifier(zones.PRICE, add=int(add), whose="own"):
                return (
                    -max(-3, min(add, 3)) * _PURCHASES_A_TURN * _share(book, bound, book.resources)
                )
        return None

    def _saving(self, book: Rulebook, word: str, cards: Iterable[str] | None = None) -> float:
        """What it is worth each turn to need one such resource fewer in these recipes."""
        if (key := (word, cards)) not in self._of_discount:
            called, saved = book.resources_called(word), 0.0
            for card in self.margins if cards is None else cards:
                recipe = book.card_of[card].recipe
                if len(recipe) > 1 and (hits := called.intersection(recipe)):
                    saved += book.copies[card] * max(
                        self.values[r] + self.promise[r] + self.absence[r] * self.margin / 3
                        for r in hits
                    )
            self._of_discount[key] = _CRAFTS_A_TURN * saved / self._wares
        return self._of_discount[key]


def _share(book: Rulebook, bound: BoundEffect, cards: Collection[str]) -> float:
    """How many of these cards' copies the effect concerns."""
    wanted = bound.effect.cards
    found = (c for c in cards if wanted is None or guarded(bound.plugin, wanted, book.card_of[c]))
    return sum(book.copies[card] for card in found) / (sum(book.copies[c] for c in cards) or 1)


def _if_fixed(modifiers: Iterable[BoundEffect]) -> dict[str, int] | None:
    for effect, *_ in modifiers:
        amounts = effect.set, effect.add, effect.multiply, effect.at_least, effect.at_most
        if effect.when or any(map(callable, amounts)):
            return None
    return {}


_appraisals: WeakKeyDictionary[Rulebook, dict[Rates, Appraisal]] = WeakKeyDictionary()


def appraisal_of(book: Rulebook, rates: Rates) -> Appraisal:
    try:
        return _appraisals[book][rates]
    except KeyError:
        pass
    known = _appraisals.setdefault(book, {})
    if len(known) > _MOST_RATES:
        known.clear()
    found = known[rates] = Appraisal(book, rates)
    return found
