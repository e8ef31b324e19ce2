"""A sheet's cards with any numbers in them, and the rules that they are tried under."""

from __future__ import annotations

import warnings
from bisect import bisect_left
from collections.abc import Callable, Mapping, Sequence
from functools import cache, partial

import attrs

from dwarven_smithy._api import Rules
from dwarven_smithy._base.words import short_name, slug
from dwarven_smithy._engine.book.rulebook import registry_of, rulebook_of
from dwarven_smithy._records.cards import Card, CardSet, Expanded, author_of, whole_plugins
from dwarven_smithy._records.zones import GUILD_DECK
from dwarven_smithy._tables.card_tables import terms_of, warn_of
from dwarven_smithy._tables.open_sheet import OpenSheet
from dwarven_smithy.errors import CardTableError, SmithyError
from dwarven_smithy.simulation._loops import Loop, find_loops, repeatable_effects
from dwarven_smithy.simulation._tune.swaps import CardTrial

# By the column of the "?", the numbers that are tried first. The search stays between their ends.
_PILOT_NUMBERS = {"ability": (1, 2, 4, 8, 16, 32), "value": (0, 8, 16, 32, 64)}


class Draft:
    """The designer's sheet, added to the cards of some rules."""

    def __init__(self, sheet: OpenSheet, rules: Rules) -> None:
        self._rules, base = rules, rulebook_of(rules).registry.table
        self._read = partial(
            sheet.cards,
            terms=terms_of(rules.plugins),
            workshop_size=rules.workshop_size,
            add_to=base,
        )
        # While one card is tried, each other "?" has this number.
        self._first = {name: self._first_number(name, sheet) for name in sheet.columns}
        self._cards, notes = self._read(self._first)
        warn_of(notes, sheet.path)
        added = [id for id, card in self._cards.items() if base.get(id) is not card]
        # By id, the column of each card's "?".
        self.open = {id: c for id in added if (c := sheet.columns.get(short_name(id)))}
        # Building these rules warns of a card that can never work. All later ones keep quiet.
        deck = rulebook_of(rules.replace(cards=self._cards)).decks[GUILD_DECK]
        kinds = registry_of(rules).kinds
        self.guild_cards = [id for id in added if kinds[self._cards[id].kind].deck is GUILD_DECK]
        self.in_deck = [id for id in self.guild_cards if id in deck]
        if others := [id for id in self.open if id not in self.guild_cards]:
            raise SmithyError(f"{others[0]} has a '?', but only a guild card can be tuned")
        if not self.in_deck:
            raise SmithyError(f"{sheet.path} adds no guild card to the {rules.variant} variant")
        # One wild card would drown the others' figures, so each is tried without the others.
        self._aside = {
            id: attrs.evolve(self._cards[id], copies=0)
            for id in self.in_deck
            if base.get(id) != self._cards[id] and not self._is_named(self._cards[id], added, base)
        }
        self.usual_rules = self._rules_with(self._aside)
        # Those that were met on the way, for the designer to hear of.
        self.loops: dict[CardTrial, tuple[Loop, ...]] = {}

    def _first_number(self, name: str, sheet: OpenSheet) -> int:
        """A low number that the card's sentence allows, but not 0 or 1 if it allows more."""
        lowest, *others = _PILOT_NUMBERS[sheet.columns[name]]
        return next((n for n in others if self._can_be_read(name, {name: n})), lowest)

    def _can_be_read(self, id: str, numbers: Mapping[str, int]) -> bool:
        try:
            self._read(numbers)
        except CardTableError as error:
            return all(short_name(fault.card or "") != short_name(id) for fault in error.faults)
        return True

    def _is_named(self, card: Card, added: Sequence[str], base: CardSet) -> bool:
        """Whether another added card's ability needs this one, by its name or by a new type."""
        is_new_type = all(card.type != other.type for other in base.values())
        words = [short_name(card.id), slug(card.name), card.type if is_new_type else ""]
        abilities = [slug(self._cards[id].ability) for id in added if id != card.id]
        return any(f"-{word}" in f"-{text}" for word in filter(None, words) for text in abilities)

    def _rules_with(self, changed: Mapping[str, Card]) -> Rules:
        in_part = set(map(author_of, self._cards.values())) - whole_plugins(self._cards)
        with warnings.catch_warnings(action="ignore"):
            return self._rules.replace(cards=Expanded({**self._cards, **changed}, in_part))

    def card(self, trial: CardTrial) -> Card:
        if trial.number is None:
            return self._cards[trial.card]
        cards, _ = self._read({**self._first, short_name(trial.card): trial.number})
        return cards[trial.card]

    def rules_of(self, trial: CardTrial) -> Rules:
        """The usual rules with one more copy of the card, for a player to be given."""
        copies = self.usual_rules.cards[trial.card].copies + 1
        card = attrs.evolve(self.card(trial), copies=copies)
        return self._rules_with({**self._aside, trial.card: card})

    def whole_rules(self, trials: Sequence[CardTrial]) -> Rules:
        """With all the cards, but for those whose ``?`` has no number in the `trials`."""
        cards = {id: attrs.evolve(self._cards[id], copies=0) for id in self.open}
        return self._rules_with(
            cards | {t.card: self.card(t) for t in trials if t.number is not None}
        )

    def why_weak(self, id: str) -> str:
        """Blames the recipe if it costs more than that of any other card of its kind."""
        book, card = rulebook_of(self.usual_rules), self.usual_rules.cards[id]

        def price(card: Card) -> int:
            return sum(book.prices.get(resource, 0) for resource in card.recipe)

        others = [book.card_of[other] for other in book.craftable if other != id]
        usual = [price(other) for other in others if other.kind == card.kind]
        if not usual or price(card) <= max(usual):
            return "it brings too little for its recipe"
        return (
            f"its recipe is too dear: its resources cost {price(card)} coins, and those of "
            f"the other cards of its kind at most {max(usual)}"
        )

    def pilot_numbers(self, id: str) -> list[int]:
        """The usual ones, moved inside the numbers that can be read and that make no loop."""
        if id not in self.open:
            return []
        readable = cache(lambda n: self._can_be_read(id, {**self._first, short_name(id): n}))
        numbers = _within(_PILOT_NUMBERS[self.open[id]], readable)
        if self.open[id] == "value":
            return numbers
        is_sound = cache(lambda n: not self._loops_of(CardTrial(id, n)))
        return _within(numbers, is_sound) or numbers[:1]

    def _loops_of(self, trial: CardTrial) -> tuple[Loop, ...]:
        rules = self.whole_rules([trial])
        # A search takes seconds, and most cards need none.
        found = find_loops(rules).found if repeatable_effects(rules, trial.card) else ()
        self.loops[trial] = tuple(x for x in found if trial.card in (*x.cards, *x.rival_cards))
        return self.loops[trial]


def _within(numbers: Sequence[int], is_allowed: Callable[[int], bool]) -> list[int]:
    """Clamps the `numbers` to the allowed ones, which are taken to have no gap among them."""
    low, high = numbers[0], numbers[-1]
    if (inside := next(filter(is_allowed, numbers), None)) is None:
        return []
    low += bisect_left(range(low, inside), True, key=is_allowed)
    if not is_allowed(high):
        high = inside + bisect_left(range(inside + 1, high), True, key=lambda n: not is_allowed(n))
    return sorted({min(max(number, low), high) for number in numbers})
