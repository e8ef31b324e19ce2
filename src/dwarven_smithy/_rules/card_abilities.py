"""Turns the words of a card's ``ability`` into abilities with their arguments."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice

import attrs

from dwarven_smithy._api.effects import Ability
from dwarven_smithy._content.editions import first_edition
from dwarven_smithy._engine.blame import BASE
from dwarven_smithy._records.cards import Card, keyword
from dwarven_smithy._records.fields import Shape, shapes
from dwarven_smithy._records.words import brief, counted, suggest
from dwarven_smithy._rules.names import Names, UnclearError

MAX_ARGUMENT = 1_000
_LONGEST_NAME = 8
_NUMBER = re.compile(r"([+-]?\d{1,9})(?:[.,]00?)?")


def author_of(card: Card) -> str:
    """The plugin that the card belongs to, or an empty string."""
    return card.id.rpartition(":")[0]


def usage(word: str, ability: type[Ability]) -> str:
    """How an ability is written: ``limit WHAT EXTRA``."""
    return " ".join((word, *(name.upper() for name in shapes(ability))))


class AbilityReader:
    def __init__(
        self, classes: Mapping[str, type[Ability]], cards: Names, resources: Names, types: Names
    ) -> None:
        self._classes, self._abilities = classes, Names("ability", classes)
        self._types = types
        self._names_by_sort = {"card": cards, "resources": resources}

    def read(self, card: Card, text: str) -> tuple[Ability, str]:
        """The ability, and `text` again with ids in place of names."""
        word, words = self._first_word(card, text.split())
        name = self._ability_name(card, word)
        try:
            ability, arguments = self._build(card, word, name, words)
        except UnclearError as error:
            error.ability = name
            raise
        return ability, " ".join((word, *arguments))

    def _first_word(self, card: Card, words: list[str]) -> tuple[str, list[str]]:
        """People write ``royal favour 2`` for ``royal-favour 2``."""
        for length in range(1, min(len(words), _LONGEST_NAME) + 1):
            word = "-".join(words[:length])
            if self._abilities.by_name(word, author_of(card)):
                return word, words[length:]
        return words[0], words[1:]

    def _ability_name(self, card: Card, word: str) -> str:
        bundled = word.removeprefix(f"{BASE}:")
        if bundled in self._classes and ":" not in bundled:
            # A plugin may take a bundled word, but the bundled cards keep their meaning.
            original = first_edition().get(card.id)
            if bundled != word or (original and original.ability == card.ability):
                return bundled
        return self._abilities.meaning(word, author_of(card), plugins_first=True)

    def _build(
        self, card: Card, word: str, name: str, words: list[str]
    ) -> tuple[Ability, list[str]]:
        cls = self._classes[name]
        fields = attrs.fields(cls)  # type: ignore[arg-type]
        slots = [(shape, self._names_for(name, shape)) for shape in shapes(cls).values()]
        if len(words) > len(fields):
            words = self._grouped(card, [names for _, names in slots], words)
        required = sum(field.default is attrs.NOTHING for field in fields)
        if not required <= len(words) <= len(fields):
            raise UnclearError(
                f"cannot read {brief(' '.join((word, *words)))}: {word} takes "
                f"{counted(len(fields), 'argument')}, as in {usage(word, cls)!r}"
                + self._hint([names for _, names in slots], words)
            )
        values, written = {}, []
        for field, (shape, names), argument in zip(fields, slots, words, strict=False):
            value = values[field.alias] = self._argument(card, shape, names, argument)
            # A short name stays short, so that the text does not depend on the active plugins.
            is_short = names is not None and names.by_name(argument, author_of(card))
            written.append(argument if is_short else str(value))
        try:
            return cls(**values), written
        except (ValueError, TypeError) as error:  # The author's own validators.
            raise UnclearError(f"{word}: {error}") from error

    def _names_for(self, ability: str, shape: Shape) -> Names | None:
        if (ability, shape.name) == ("bonus", "type"):
            return self._types
        return self._names_by_sort.get(shape.sort)

    def _grouped(self, card: Card, slots: Sequence[Names | None], words: list[str]) -> list[str]:
        """Join the words of each name, as in ``stand-in fire rune earth rune``."""
        ways = list(islice(_groupings(slots, words, author_of(card)), 2))
        if len(ways) > 1:
            raise UnclearError(f"{brief(' '.join(words))} can be read in two ways; write the ids")
        return ways[0] if ways else words

    def _hint(self, slots: Sequence[Names | None], words: list[str]) -> str:
        """Too many words are a misspelt name of several words, or two abilities."""
        if len(words) <= len(slots):
            return ""
        if any(word in self._abilities for word in words):
            return "; put ';' between two abilities"
        if slots and slots[0] and not any(slots[1:]):
            return slots[0].hint("-".join(words[: len(words) - len(slots) + 1]))
        return ""

    def _argument(self, card: Card, shape: Shape, names: Names | None, word: str) -> object:
        if names is self._types:
            # A type that no card has is judged apart, since it breaks no game.
            return (self._types.candidates(keyword(word), "") or [keyword(word) or word])[0]
        if names:
            return names.meaning(word, author_of(card))
        if shape.sort == "choice":
            choices = {str(choice).lower(): choice for choice in shape.choices or ()}
            if word not in choices:
                raise UnclearError(f"{brief(word)} does not fit here{suggest(word, choices)}")
            return choices[word]
        if shape.sort != "int":
            return word
        allowed = shape.choices or range(MAX_ARGUMENT + 1)
        number = _NUMBER.fullmatch(word)
        if not number or int(number[1]) not in allowed:
            raise UnclearError(
                f"{shape.name} must be a whole number from {allowed[0]} to {allowed[-1]:,}, "
                f"not {brief(word)}"
            )
        return int(number[1])


def _groupings(
    slots: Sequence[Names | None], words: Sequence[str], author: str
) -> Iterator[list[str]]:
    if not words:
        yield []
    elif slots:
        names = slots[0]
        for length in range(1, min(len(words), _LONGEST_NAME if names else 1) + 1):
            text = " ".join(words[:length])
            if not names or names.candidates(text, author):
                for rest in _groupings(slots[1:], words[length:], author):
                    yield [text, *rest]
