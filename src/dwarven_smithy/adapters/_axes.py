"""The fixed orders that action numbers and observations are laid out in."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, TypeVar

from dwarven_smithy._api import Rules
from dwarven_smithy._engine.book.registry import BoundEffect
from dwarven_smithy._engine.book.rulebook import rulebook_of
from dwarven_smithy._engine.table.waiting_actions import SealedAnswer, WaitingAction
from dwarven_smithy._engine.turn.base_rules import PLUGIN_STEPS
from dwarven_smithy._records.actions import BASE_ACTIONS, Action
from dwarven_smithy._records.fields import Shape
from dwarven_smithy._sentences.forms import Sentence
from dwarven_smithy.plugin import Counters, Grant, Intercept, Offer, Picking, WouldAct

T = TypeVar("T")


class Axes:
    """Every order is by name, so that none depends on how cards or plugins were listed."""

    def __init__(self, rules: Rules, players: int) -> None:
        self.rules = rules
        self.book = book = rulebook_of(rules)
        self.registry = registry = book.registry
        self.players = players
        self.cards = tuple(sorted(book.copies))
        self.pieces = tuple(sorted(book.pieces.values()))
        self.resources = tuple(sorted(book.resources))
        self.kings_items = tuple(sorted(book.kings_items))
        self.decks = tuple(sorted({"guild", "resource", *book.deck_of.values()}))
        self.cards_in_all = sum(book.copies.values())
        self.effects = self._effects(self.cards)
        if self.effects_of(Grant):  # It may name a card that is not in play.
            self.effects = self._effects(sorted(registry.card_effects))
        # An action that only the other variant's cards offer needs no numbers.
        possible: set[type] = {*BASE_ACTIONS, *(offer.action for offer in self.effects_of(Offer))}
        for record in registry.pending.values():
            possible.update(getattr(record, "answers", ()))
        self.actions = [kind for _, kind in by_name(registry.actions) if kind in possible]
        self.records = [
            (name, kind) for name, kind in by_name(registry.pending) if self._shows(kind)
        ]

    @property
    def may_change_rules(self) -> bool:
        """Whether play may leave the usual course of a turn, as any plugin or sentence can."""
        if self.rules.plugins or any(map(self.effects_of, (Counters, Grant, Intercept))):
            return True
        abilities = self.registry.card_abilities
        return any(isinstance(a, Sentence) for card in self.cards for a in abilities.get(card, ()))

    def effects_of(self, kind: type[T]) -> list[T]:
        return [bound.effect for bound in self.effects if isinstance(bound.effect, kind)]

    def values(self, shape: Shape) -> Sequence[Any]:
        """What one element of a field can be. Seats count clockwise from the agent's own."""
        if shape.sort == "phase":
            return sorted(self.registry.phase_work)
        if shape.sort == "int" and shape.choices is None:  # The engine's own count of actions.
            return range(max(self.rules.action_limit, self.rules.draw_limit) + 1)
        values: Sequence[Any] = shape.elements(self.players, self.cards, self.pieces)
        return values

    def relative(self, shape: Shape, value: Any, seat: int) -> Any:
        """A field's value as `seat` counts seats. ``-seat`` turns it back."""
        if shape.sort != "seat" or value is None:
            return value
        if shape.is_tuple:
            return tuple((other - seat) % self.players for other in value)
        return (value - seat) % self.players

    def held(self, record: type, shape: Shape) -> tuple[type, ...]:
        """The kinds of action that a field can hold."""
        if issubclass(record, Picking) and shape.name == "picked":
            return record.answers
        if issubclass(record, WaitingAction) and record is not SealedAnswer:
            return self._intercepted()
        return (shape.action,)

    def _intercepted(self) -> tuple[type, ...]:
        kinds = [intercept.happening for intercept in self.effects_of(Intercept)]
        return (Action,) if WouldAct in kinds else tuple(k for k in kinds if issubclass(k, Action))

    def _effects(self, cards: Sequence[str]) -> list[BoundEffect]:
        of_cards = [bound for card in cards for bound in self.registry.card_effects.get(card, ())]
        return [*self.registry.standing_effects, *of_cards]

    def _shows(self, record: type) -> bool:
        """Whether an observation has cells for this kind of pending record.

        The first edition's decisions have them under any rules. One that a later release adds to
        the base game must have none unless the rules can ask it, or trained agents would break.
        """
        if record not in PLUGIN_STEPS:
            return True
        if record is SealedAnswer:
            return any(getattr(k, "at_once", False) for k in self.registry.pending.values())
        if issubclass(record, WaitingAction):
            return bool(self._intercepted())
        return self.may_change_rules


def by_name(declared: Mapping[str, T]) -> list[tuple[str, T]]:
    """The base game's first, and then the plugins'."""
    return sorted(declared.items(), key=lambda item: (":" in item[0], item[0]))


def size(values: Sequence[Any]) -> int:
    """As `len`, which overflows on a vast range."""
    return values.stop - values.start if isinstance(values, range) else len(values)


def label(shape: Shape, value: Any) -> str:
    """A value as the notation writes it, but a seat as ``+1``."""
    if value is None or value == ():
        return "none"
    if isinstance(value, tuple):
        return " ".join(label(shape, element) for element in value)
    if isinstance(value, bool):
        return "yes" if value else "no"
    return f"+{value}" if shape.sort == "seat" else str(value)
