"""What cards are worth, in coins, read from their numbers and effects and never from their ids."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterable
from math import fsum
from typing import Any
from weakref import WeakKeyDictionary

from dwarven_smithy._base.blame import BASE, guarded
from dwarven_smithy._base.cache import Cache
from dwarven_smithy._engine.book.registry import BoundEffect
from dwarven_smithy._engine.book.rulebook import BareRules, Rulebook, rulebook_of
from dwarven_smithy._engine.extend.effects import worth_of
from dwarven_smithy._engine.table.board import Board
from dwarven_smithy._engine.table.working_copy import WorkingCopy
from dwarven_smithy._engine.turn.game_end import score_lines
from dwarven_smithy._records import zones
from dwarven_smithy._records.zones import KINGS_ITEMS
from dwarven_smithy.bots._planner.style import Earnings, Rates
from dwarven_smithy.plugin import Counters, Discount, Modifier, Score, StandIn, Worth


def varies(hint: BoundEffect) -> bool:
    """Whether a `Worth` needs a position. The others are a part of their cards' appraisal."""
    return hint.card is None or hint.effect.when is not None or callable(hint.effect.coins)


def hinted(board: Board, seat: int, turns: float) -> float:
    """What the seat's hints that vary come to, with so many turns ahead."""
    hints = board.seat_rules[seat].worths
    return fsum([worth_of(board, h, seat, turns) for h in hints if varies(h)]) if hints else 0


def gain_by(board: Board, seat: int, card: str, turns: float) -> float:
    """What one more completed copy would add to the hints, and a King's item in its end bonus."""
    zone = board.book.kind_of[card].completes_to
    if zone is None or not (zone.active or zone is KINGS_ITEMS):
        return 0
    work = WorkingCopy(board)
    work.put(zone, seat, card)
    gain = hinted(work, seat, turns) - hinted(board, seat, turns)
    if zone is KINGS_ITEMS:
        gain += _score(work, seat) - _score(board, seat) - board.book.card_of[card].value
    return gain


def loss_by(board: Board, seat: int, card: str, turns: float) -> float:
    """What the hints would lose with an active card; one that is not active yet counts as new."""
    for zone in board.book.active_zones:
        if card in board.cards(zone, seat):
            work = WorkingCopy(board)
            work.take(zone, seat, card, None)
            return hinted(board, seat, turns) - hinted(work, seat, turns)
    return gain_by(board, seat, card, turns)


def _score(board: Board, seat: int) -> int:
    return sum(line.coins for line in score_lines(board, seat))


# Rough figures of ordinary play. Worths are in margins: what an average item earns over its parts.
_CRAFTS_A_TURN = 0.8
_SALES_A_TURN, _PURCHASES_A_TURN = 1.75, 0.5
_RESOURCES_SEEN_A_TURN = 4
_MARGINS_OF_SPARE = 0.1
# The worth of holding a guild card: one with a recipe, and one without.
_MARGINS_OF_RECIPE = 0.4
_MARGINS_OF_KEEPSAKE = 0.2
_MOST_RATES = 64


class Appraisal:
    """The tables for one `Rules` at given rates: numbers alone, so that the rules can be freed."""

    def __init__(self, book: Rulebook, rates: Rates) -> None:
        cards, copies, self._rates = book.card_of, book.copies, rates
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

        # What cards sell for, under each set of modifiers that do not depend on the position.
        self.sales: Cache[tuple[BoundEffect, ...], dict[str, int] | None] = Cache(_if_fixed, 256)

        # What one more turn is worth.
        self.turn = _CRAFTS_A_TURN * self.margin + book.options.draw_limit * self.mean_resource / 2

        # By card, how many discounts it gives, and how many counters it starts with.
        self.discounts: dict[str, int] = {}
        self.charges: dict[str, int] = {}
        # The cards that have to be judged in a position.
        self.varying: set[str] = set()
        self._earnings: dict[str, Earnings] = {}
        self._of_discount: dict[object, float] = {}
        for card in copies:
            self._appraise(book, card)
        if any(isinstance(bound.effect, Worth) for bound in book.registry.standing_effects):
            self.varying.update(copies)

        # By piece, what a card is worth in a hand, market or workshop, whatever lies beside it.
        self.loose = {piece: self._loose(book, card) for piece, card in book.id_of.items()}

    def _appraise(self, book: Rulebook, card: str) -> None:
        effects = book.registry.card_effects.get(card, ())
        self.discounts[card] = sum(isinstance(bound.effect, Discount) for bound in effects)
        self.charges[card] = sum(b.effect.count for b in effects if isinstance(b.effect, Counters))
        parts = [
            self._read(book, card, ability, [b for b in effects if b.ability == number])
            for number, ability in enumerate(book.registry.card_abilities[card])
        ]
        if all(parts):
            # Unlike `sum`, `fsum` rounds alike on every Python, so the bots choose alike too.
            self._earnings[card] = Earnings(*map(fsum, zip(*filter(None, parts), strict=True)))

    def _read(
        self, book: Rulebook, card: str, ability: Any, effects: list[BoundEffect]
    ) -> Earnings | None:
        """What one ability earns, if its numbers or its hints tell."""
        hints = [bound for bound in effects if isinstance(bound.effect, Worth)]
        fixed = [hint.effect for hint in hints if not varies(hint)]
        # A bundled word's hint is not among its effects, since saves name those by number.
        if book.registry.authors.get(type(ability), BASE) == BASE and hasattr(ability, "like"):
            hints, fixed = [], [ability.like]
        scores = any(isinstance(bound.effect, Score) for bound in effects)
        if len(hints) > len(fixed) or (book.kings_item_scores.get(card) and not fixed):
            self.varying.add(card)
        incomes = [self._income(book, self._rates, bound) for bound in effects]
        if not (hints or fixed) and (scores or None in incomes):
            return None
        coins, each_turn = (fsum(getattr(h, part) for h in fixed) for part in ("coins", "per_turn"))
        hinted = self._weighted(Earnings(each_turn, *((0, coins) if scores else (coins, 0))))
        return hinted._replace(each_turn=hinted.each_turn + fsum(filter(None, incomes)))

    def _weighted(self, found: Earnings) -> Earnings:
        return found._replace(
            each_turn=found.each_turn * self._rates.each_turn,
            lump=found.lump * self._rates.lump,
            at_the_end=found.at_the_end * self._rates.at_the_end,
        )

    def earnings(self, rules: BareRules, card: str) -> Earnings:
        """A card whose numbers do not tell is auditioned, once, when it is first asked about."""
        if (found := self._earnings.get(card)) is None:
            audition = self._rates.audition
            found = self._weighted(audition(rules, card)) if audition else Earnings()
            self._earnings[card] = found
        return found

    def _loose(self, book: Rulebook, card: str) -> float:
        if card in book.prices:
            # Only its sale counts here, or else buying any rival's spare would seem to pay.
            return self.values[card]
        if card in book.craftable:
            return _MARGINS_OF_RECIPE * self.margin
        effects = book.registry.card_effects.get(card, ())
        if any(isinstance(bound.effect, Worth) for bound in effects):
            return self._earnings.get(card, Earnings()).lump
        return _MARGINS_OF_KEEPSAKE * self.margin

    def value_of(self, resources: Iterable[str]) -> int:
        return sum([self.values.get(resource, 0) for resource in resources])

    def repays(self, rules: BareRules, card: str, turns: float) -> bool:
        """Whether the card's abilities earn more in so many turns than its recipe is worth."""
        earnings = self.earnings(rules, card)
        total = earnings.within(turns) + earnings.on_completion
        return card in self.varying or total > self._costs[card]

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


def appraisal_of(rules: BareRules, rates: Rates) -> Appraisal:
    book = rulebook_of(rules)
    try:
        return _appraisals[book][rates]
    except KeyError:
        pass
    known = _appraisals.setdefault(book, {})
    if len(known) > _MOST_RATES:
        known.clear()
    found = known[rates] = Appraisal(book, rates)
    return found
