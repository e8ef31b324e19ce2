"""The effects that bear on one seat, sorted once for each combination of active cards."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from math import floor
from typing import TYPE_CHECKING, Any, NamedTuple

from dwarven_smithy._api import zones
from dwarven_smithy._api.effects import (
    STAGES,
    Discount,
    Modifier,
    Offer,
    Prohibition,
    Score,
    StandIn,
    Trigger,
)
from dwarven_smithy._records.state import Influences
from dwarven_smithy._records.view import Limits

if TYPE_CHECKING:
    from dwarven_smithy._engine.payments import Terms
    from dwarven_smithy._engine.rulebook import Rulebook

LIMITED = {
    "hand": zones.HAND,
    "workshop": zones.WORKSHOP,
    "market": zones.MARKET,
    "apprentices": zones.APPRENTICES,
    "tools": zones.TOOLS,
    "draws": zones.DRAWS,
}


class Owned(NamedTuple):
    """An effect, and where it comes from."""

    effect: Any
    plugin: str
    # Names it in saves, for once-a-turn effects.
    mark: str
    card: str | None = None
    # How many seats clockwise its owner sits, and which of the owner's copies it is.
    offset: int = 0
    copy: int = 0


class Perks:
    """`limits` and `terms` are `None` where they depend on the position."""

    __slots__ = (
        *("limits", "modifiers", "offers", "plain", "prohibitions", "restricted"),
        *("scores", "term_effects", "terms", "triggers"),
    )

    def __init__(self, book: Rulebook, influences: Influences) -> None:
        self.modifiers: dict[object, list[Owned]] = {}
        self.triggers: dict[type, list[Owned]] = {}
        self.offers: list[Owned] = []
        self.prohibitions: list[Owned] = []
        self.scores: list[Owned] = []
        self.term_effects: list[Owned] = []
        for owned in _in_order(book, influences):
            match owned.effect:
                case Modifier(target):
                    self.modifiers.setdefault(target, []).append(owned)
                case Trigger(event):
                    self.triggers.setdefault(event, []).append(owned)
                case Offer():
                    self.offers.append(owned)
                case Prohibition():
                    self.prohibitions.append(owned)
                case Score():
                    self.scores.append(owned)
                case Discount() | StandIn():
                    self.term_effects.append(owned)

        self.limits = self._fixed_limits(book)
        self.terms: Terms | None = None
        if not any(owned.effect.when for owned in self.term_effects):
            self.terms = terms_of(book, self.term_effects)
        self.restricted = bool(self.prohibitions or book.parts.replacements)
        # Whether the base actions can be listed without calling any plugin's code.
        self.plain = bool(
            self.limits
            and self.terms
            and not (self.restricted or self.offers or book.payment_hooks)
            and zones.PRICE not in self.modifiers
        )

    def _fixed_limits(self, book: Rulebook) -> Limits | None:
        numbers = {}
        for name, target in LIMITED.items():
            numbers[name] = book.base_limits[target] or 0
            if modifiers := self.modifiers.get(target):
                if not all(_is_constant(owned.effect) for owned in modifiers):
                    return None
                numbers[name] = staged(numbers[name], modifiers, lambda _, amount: amount)
        return Limits(**numbers)


def _in_order(book: Rulebook, influences: Influences) -> list[Owned]:
    found = list(book.parts.standing_effects)
    for position, (offset, card) in enumerate(influences):
        copy = position - influences.index((offset, card))
        found += [
            owned._replace(offset=offset, copy=copy) if offset or copy else owned
            for owned in book.parts.card_effects[card]
            if owned.effect.whose != ("own" if offset else "others")
        ]
    return sorted(found, key=lambda o: (-o.effect.priority, o.offset, o.plugin, o.card or ""))


def _is_constant(modifier: Modifier) -> bool:
    parts = (modifier.when, modifier.cards, *(getattr(modifier, stage) for stage in STAGES))
    return not any(map(callable, parts))


def terms_of(book: Rulebook, effects: Iterable[Owned]) -> Terms:
    discounts, stand_ins = [], []
    for effect, *_ in effects:
        if isinstance(effect, Discount):
            discounts.append(effect.resources)
        else:
            stand_ins.append((effect.pay, effect.instead_of, effect.per_craft))
    return book.terms[tuple(sorted(discounts)), tuple(stand_ins)]


def staged(number: Any, modifiers: Sequence[Owned], ask: Callable[[Owned, Any], Any]) -> int:
    """Run `modifiers` over `number`, stage by stage. `ask` turns an amount into a number."""
    for stage in STAGES:
        for owned in modifiers:
            amount = getattr(owned.effect, stage)
            if amount is None or (amount := ask(owned, amount)) is None:
                continue
            if stage == "set":
                number = amount
                break
            if stage == "add":
                number += amount
            elif stage == "multiply":
                from fractions import Fraction  # Rarely needed, and slow to import.

                # Exact, so that the order of the factors cannot change the rounding.
                number *= Fraction(amount).limit_denominator(10_000)
            else:
                number = (max if stage == "at_least" else min)(number, amount)
    return max(0, floor(number))
