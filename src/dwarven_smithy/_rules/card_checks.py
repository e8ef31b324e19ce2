"""Gives cards' words their meaning (kinds, recipes, abilities), and finds every fault in them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterable, Mapping

import attrs

from dwarven_smithy._api.effects import Ability
from dwarven_smithy._api.zones import RESOURCE_DECK, Kind
from dwarven_smithy._content.editions import first_edition
from dwarven_smithy._engine.blame import BASE
from dwarven_smithy._records import cards as limits
from dwarven_smithy._records.cards import SETS, Card, CardSet
from dwarven_smithy._records.fields import Shape, shapes
from dwarven_smithy._records.words import brief, counted, is_id, listed, short_name, suggest
from dwarven_smithy.errors import CardFault

# The closed list of words that the notation or the abilities need for themselves.
RESERVED_IDS = (
    *("raw", "metal", "gem", "runestone", "to", "from", "with", "for", "none", "end"),
    *("hand", "market", "workshop", "guild", "resource"),
)
FIXED_ABILITIES = ("discount", "limit", "bonus")
_MAX_ARGUMENT = 1_000


class UnclearError(Exception):
    """A word that means nothing, or more than one thing."""


class Names:
    """Looks up short and qualified names."""

    def __init__(self, noun: str, names: Iterable[str]) -> None:
        self._noun = noun
        self._names = dict.fromkeys(names)
        self._qualified: dict[str, list[str]] = {}
        for name in self._names:
            if ":" in name:
                self._qualified.setdefault(short_name(name), []).append(name)

    def meaning(self, word: str, author: str, *, plugins_first: bool = False) -> str:
        """The author's own comes first, then the base game's, then the one plugin that has it."""
        if f"{author}:{word}" in self._names:
            return f"{author}:{word}"
        others = self._qualified.get(word, [])
        if word in self._names and not (plugins_first and others):
            return word
        if len(others) == 1:
            return others[0]
        if others:
            raise UnclearError(f"{word!r} could be {listed(map(repr, others), 'or')}; write which")
        raise UnclearError(f"{brief(word)} is no {self._noun}{suggest(word, self._names)}")


def author_of(card: Card) -> str:
    """The plugin that the card belongs to, or an empty string."""
    return card.id.rpartition(":")[0]


class CardReader:
    """After construction, holds the `cards` with their names qualified, and their `abilities`."""

    def __init__(
        self,
        cards: CardSet,
        kinds: Mapping[str, Kind],
        abilities: Mapping[str, type[Ability]],
        plugins: Collection[str],
        variants: Iterable[str],
    ) -> None:
        self.faults: list[CardFault] = []
        self.abilities: dict[str, list[Ability]] = {}
        self._rows, self._kinds, self._ability_classes = cards._rows, kinds, abilities
        self._plugins = plugins
        self._kind_names, self._ability_names = Names("kind", kinds), Names("ability", abilities)
        self._check_totals(cards)

        with_kinds = [self._with_kind(card) for card in cards.values()]
        resources = [card.id for card in with_kinds if self._is_resource(card)]
        resource_kinds = [name for name, kind in kinds.items() if kind.deck is RESOURCE_DECK]
        self._resources = Names("resource", resources)
        self.resource_words = Names("resource or kind of resource", [*resources, *resource_kinds])
        self._card_names = Names("card", cards)
        self.cards = CardSet(self._read(card) for card in with_kinds)
        for variant in variants:
            self._check_supply(variant)
        self.faults.sort(key=lambda fault: fault.row or 0)

    def _fault(self, card: Card, column: str, message: str) -> None:
        self.faults.append(CardFault(message, self._rows.get(card.id), column, card.id[:80]))

    def _is_resource(self, card: Card) -> bool:
        return card.kind in self._kinds and self._kinds[card.kind].deck is RESOURCE_DECK

    def _check_totals(self, cards: CardSet) -> None:
        if len(cards) > limits.MAX_CARDS:
            raise limits.card_error([CardFault(f"there are over {limits.MAX_CARDS:,} cards")])
        copies = [card.copies for card in cards.values() if card.copies <= limits.MAX_COPIES]
        if sum(copies) > limits.MAX_COPIES_IN_ALL:
            self.faults.append(CardFault(f"there are over {limits.MAX_COPIES_IN_ALL:,} copies"))

    def _with_kind(self, card: Card) -> Card:
        try:
            kind = self._kind_names.meaning(card.kind, author_of(card))
        except UnclearError as error:
            self._fault(card, "kind", str(error))
            return card
        return card if kind == card.kind else attrs.evolve(card, kind=kind)

    def _read(self, card: Card) -> Card:
        self._check_id(card)
        self._check_cells(card)
        self.abilities[card.id] = []
        for text in filter(str.strip, card.ability.split(";")):
            try:
                self.abilities[card.id].append(self._ability(card, *text.lower().split()))
            except UnclearError as error:
                self._fault(card, "ability", str(error))
        recipe = self._recipe(card)
        return card if recipe == card.recipe else attrs.evolve(card, recipe=recipe)

    def _check_id(self, card: Card) -> None:
        plugin, word = author_of(card), short_name(card.id)
        if not is_id(word) or len(word) > limits.MAX_NAME or card.id.startswith(":"):
            self._fault(card, "id", "an id is lower-case words joined by hyphens")
        elif word in RESERVED_IDS or word.removesuffix("x").isdecimal():
            self._fault(card, "id", f"{word!r} clashes with the notation; give it another id")
        elif plugin and plugin not in self._plugins:
            self._fault(card, "id", f"it belongs to plugin {brief(plugin)}, which is not active")

    def _check_cells(self, card: Card) -> None:
        if card.set not in SETS:
            self._fault(card, "set", f"{brief(card.set)} is no set{suggest(card.set, SETS)}")
        coins = limits.MAX_COINS_ON_CARD
        for column, most in (("copies", limits.MAX_COPIES), ("value", coins), ("price", coins)):
            if not 0 <= getattr(card, column) <= most:
                number = brief(getattr(card, column))
                self._fault(card, column, f"must be from 0 to {most:,}, not {number}")
        texts = {"ability": card.ability, "text": card.text, **card.extra}
        for column, text in {"name": card.name, "type": card.type, **texts}.items():
            most = limits.MAX_TEXT if column in texts else limits.MAX_NAME
            if len(text) > most:
                self._fault(card, column[:80], f"is longer than {most:,} characters")
        if self._is_resource(card) and card.price < card.value:
            self._fault(
                card,
                "price",
                f"the price ({brief(card.price)}) is below the value ({brief(card.value)}), "
                "so buying and selling would make endless coins",
            )

    def _recipe(self, card: Card) -> tuple[str, ...]:
        kind = self._kinds.get(card.kind)
        if len(card.recipe) > limits.MAX_RECIPE:
            self._fault(card, "recipe", f"a recipe has at most {limits.MAX_RECIPE} cards")
            return ()
        if kind and kind.completes_to is None and card.recipe:
            self._fault(card, "recipe", f"a {kind.name} is not crafted, so it has no recipe")
        if kind and kind.completes_to is not None and not card.recipe:
            self._fault(card, "recipe", "it needs a recipe of at least one resource")
        meanings = {}
        for word in dict.fromkeys(card.recipe):
            try:
                meanings[word] = self._resources.meaning(word, author_of(card))
            except UnclearError as error:
                is_kind = word in self._kinds
                self._fault(
                    card,
                    "recipe",
                    f"name a resource, not the kind {word!r}" if is_kind else str(error),
                )
        return tuple(sorted(meanings[word] for word in card.recipe if word in meanings))

    def _check_supply(self, variant: str) -> None:
        in_play = {id: card for id, card in self.cards.items() if card.set in ("core", variant)}
        for card in in_play.values():
            for resource, needed in Counter(card.recipe if card.copies else ()).items():
                supply = in_play[resource].copies if resource in in_play else 0
                if needed > supply:
                    self._fault(
                        card,
                        "recipe",
                        f"it can never be paid: it needs {needed} {resource}, and the {variant} "
                        f"variant has {brief(supply)}",
                    )

    def _ability(self, card: Card, word: str, *arguments: str) -> Ability:
        name = self._ability_name(card, word)
        cls = self._ability_classes[name]
        fields = attrs.fields(cls)  # type: ignore[arg-type]
        required = sum(field.default is attrs.NOTHING for field in fields)
        if not required <= len(arguments) <= len(fields):
            usage = " ".join((word, *(field.name.upper() for field in fields)))
            raise UnclearError(f"{word} takes {counted(len(fields), 'argument')}: {usage}")
        values = {
            field.alias: self._argument(card, shapes(cls)[field.name], argument)
            for field, argument in zip(fields, arguments, strict=False)
        }
        try:
            return cls(**values)
        except (ValueError, TypeError) as error:  # The author's own validators.
            raise UnclearError(f"{word}: {error}") from error

    def _ability_name(self, card: Card, word: str) -> str:
        bundled = word.removeprefix(f"{BASE}:")
        if bundled in self._ability_classes and ":" not in bundled:
            # A plugin may take a bundled word, but the bundled cards keep their meaning.
            original = first_edition().get(card.id)
            if bundled != word or (original and original.ability == card.ability):
                return bundled
        return self._ability_names.meaning(word, author_of(card), plugins_first=True)

    def _argument(self, card: Card, shape: Shape, word: str) -> object:
        if shape.sort in ("card", "resources"):
            names = self._card_names if shape.sort == "card" else self.resource_words
            return names.meaning(word, author_of(card))
        if shape.sort == "choice":
            choices = {str(choice): choice for choice in shape.choices or ()}
            if word not in choices:
                raise UnclearError(f"{brief(word)} is no {shape.name}{suggest(word, choices)}")
            return choices[word]
        if shape.sort != "int":
            return word
        allowed = shape.choices or range(_MAX_ARGUMENT + 1)
        digits = word.removeprefix("-")
        if not (digits.isdecimal() and len(digits) < 10 and int(word) in allowed):
            raise UnclearError(
                f"{shape.name} must be a whole number from {allowed[0]} to {allowed[-1]:,}, "
                f"not {brief(word)}"
            )
        return int(word)
