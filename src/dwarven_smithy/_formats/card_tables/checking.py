"""Checks a table's cards as `Rules` will, though perhaps without knowing the plugins."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import cached_property

from dwarven_smithy._api.zones import BASE_KINDS
from dwarven_smithy._content.trade_abilities import Bonus
from dwarven_smithy._formats.card_tables.recipes import RecipeReader
from dwarven_smithy._formats.card_tables.rows import RowReader
from dwarven_smithy._formats.card_tables.workshop import Workshop
from dwarven_smithy._records.cards import COLUMNS, Card, CardSet
from dwarven_smithy._records.words import brief, slug
from dwarven_smithy._rules.card_checks import FIXED_ABILITIES, CardReader, author_of
from dwarven_smithy._rules.names import UnclearError, slip_for
from dwarven_smithy._rules.vocabulary import Vocabulary
from dwarven_smithy.errors import CardFault

_WELL_KNOWN = {"kind": [kind.name for kind in BASE_KINDS], "ability": FIXED_ABILITIES}
_HOOKS_THAT_CAN_EASE_A_RECIPE = ("smithy_modifiers", "smithy_payments", "smithy_replacements")


def variants_of(cards: Mapping[str, Card]) -> list[str]:
    """The variants that have cards of their own; with none, the two are the same."""
    sets = {card.set for card in cards.values() if card.copies and not author_of(card)}
    return [variant for variant in ("starter", "full") if variant in sets] or ["full"]


class TableChecker(CardReader):
    """After construction: the `table`, its `faults`, and `notes` on what is odd but playable.

    Without `plugins`, a word that a plugin may explain is a doubt. Doubts are listed beside
    faults, so that one error tells all, but alone they wait for `Rules`.
    """

    def __init__(
        self, rows: RowReader, plugins: Mapping[str, object] | None, workshop_size: int
    ) -> None:
        self.notes: list[CardFault] = []
        self._doubts: list[CardFault] = []
        self._knows_plugins, self._recipes = plugins is not None, rows.recipes
        self._vocabulary = vocabulary = Vocabulary(plugins or {})

        first_rows: dict[str, int] = {}
        for row, card in rows.cards.items():
            if card.id:
                first_rows.setdefault(card.id, row)
        table = CardSet._from_rows({row: rows.cards[row] for row in first_rows.values()})
        # A table that holds a plugin's cards replaces that plugin's own.
        authors = {author_of(card) for card in table.values()}
        added = [card for card in vocabulary.cards() if author_of(card) not in authors]
        cards, variants = CardSet((*table.values(), *added)), variants_of(table)
        object.__setattr__(cards, "_rows", table._rows)
        super().__init__(
            cards, vocabulary.parts.kinds, vocabulary.abilities, plugins or (), variants
        )
        self._check_bonuses()
        self._check_idle_abilities()
        self._check_lengths(variants, workshop_size)
        for row, card in rows.cards.items():
            if first_rows.get(card.id) != row:
                self._check_left_out(card, row, first_rows.get(card.id))
        self._rows = table._rows
        self.faults = self._with_faults_of_cells(rows.faults)
        self.table = CardSet._from_rows({row: self.cards[id] for id, row in first_rows.items()})

    @cached_property
    def _recipe_reader(self) -> RecipeReader:
        return RecipeReader(self._resources, self._resource_titles)

    def _recipe_words(self, card: Card) -> Sequence[str]:
        if card.id not in self._rows:
            return card.recipe
        return self._recipe_reader.words(self._recipes[self._rows[card.id]], author_of(card))

    def _unclear(self, card: Card, column: str, error: UnclearError) -> None:
        is_named_here = not error.ability and column in _WELL_KNOWN
        if self._knows_plugins:
            self._fault(card, column, str(error))
        elif ":" in error.unknown or (is_named_here and author_of(card)):
            pass  # It says that it is a plugin's.
        elif is_named_here and slip_for(error.unknown, _WELL_KNOWN[column]):
            self._fault(card, column, f"{error} If it is a plugin's, name the plugin")
        elif is_named_here or error.ability not in ("", *FIXED_ABILITIES):
            self._doubts.append(self._at(card, column, str(error)))
        else:
            self._fault(card, column, str(error))

    def _check_id(self, card: Card) -> None:
        if card.id:  # The lack of one has been reported, with its cause.
            super()._check_id(card)

    def _check_left_out(self, card: Card, row: int, first_row: int | None) -> None:
        """A row whose id is missing or taken may have other faults too."""
        self._rows = {card.id: row}
        if first_row:
            self._fault(card, "id", f"duplicate id: row {first_row} has it too; change one of them")
        self._read(self._with_kind(card))

    def _check_bonuses(self) -> None:
        types = {card.type for card in self.cards.values() if card.kind == "item"}
        spellings: dict[str, dict[str, Card]] = {}
        for card in self.cards.values():
            if card.kind == "item":
                spellings.setdefault(_stem(card.type), {}).setdefault(card.type, card)
        bonuses = [
            (self.cards[id], ability.type)
            for id, abilities in self.abilities.items()
            for ability in abilities
            if type(ability) is Bonus and id in self._rows
        ]
        rewarded = {wanted for _, wanted in bonuses}
        for card, wanted in bonuses:
            if wanted not in types:
                note = f"no item has the type {brief(wanted)}, so this bonus does nothing"
                self.notes.append(self._at(card, "ability", note))
                continue
            for spelling, item in spellings.pop(_stem(wanted), {}).items():
                if spelling not in rewarded and item.id in self._rows:
                    fault = (
                        f"{brief(spelling)} misses the bonus for {brief(wanted)}; spell both alike"
                    )
                    self._fault(item, "type", fault)

    def _check_idle_abilities(self) -> None:
        if self._knows_plugins and any(
            zone.active and ":" in name for name, zone in self._vocabulary.parts.zones.items()
        ):
            return
        for card in self.cards.values():
            is_idle = card.kind in _WELL_KNOWN["kind"] and card.kind not in ("apprentice", "tool")
            if is_idle and self.abilities[card.id] and not author_of(card):
                note = "this does nothing: only apprentices' and tools' abilities are ever active"
                self.notes.append(self._at(card, "ability", note))

    def _check_lengths(self, variants: Sequence[str], workshop_size: int) -> None:
        """Only the bundled abilities can be reckoned with, so any others get the benefit."""
        authors, hooks = self._vocabulary.parts.authors, self._vocabulary.hooks
        if (
            any(map(hooks.functions, _HOOKS_THAT_CAN_EASE_A_RECIPE))
            or (not self._knows_plugins and any(map(_names_a_plugin, self.cards.values())))
            or any(authors[type(a)] != "base" for found in self.abilities.values() for a in found)
        ):
            return
        found = self._doubts if self._doubts else self.faults
        workshops = {
            variant: Workshop(self.cards, self.abilities, self._kinds, variant, workshop_size)
            for variant in variants
        }
        for card in self.cards.values():
            for variant, workshop in workshops.items():
                if card.copies and card.set in ("core", variant) and not workshop.can_hold(card):
                    fault = (
                        f"it can never be paid: it needs {len(card.recipe)} cards, but a workshop "
                        f"holds {workshop_size}, and the {variant} variant's limits and discounts "
                        "do not make up the difference"
                    )
                    found.append(self._at(card, "recipe", fault))
                    break

    def _with_faults_of_cells(self, of_cells: Sequence[CardFault]) -> list[CardFault]:
        """What follows from a cell that could not be read is no fault of its own."""
        if not (of_cells or self.faults):
            return []
        unread = {(fault.row, fault.column) for fault in of_cells}
        others = [f for f in (*self.faults, *self._doubts) if (f.row, f.column) not in unread]
        places = {column: place for place, column in enumerate(COLUMNS)}
        return sorted(
            (*of_cells, *others), key=lambda f: (f.row or 0, places.get(f.column or "", -1))
        )


def _names_a_plugin(card: Card) -> bool:
    return ":" in f"{card.id}{card.kind}{card.ability}"


def _stem(type: str) -> str:
    """The same for ``armour``, ``armor`` and ``armours``."""
    return slug(type).replace("-", "").replace("our", "or").removesuffix("s")
