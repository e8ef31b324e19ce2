"""Finds what a word on a card stands for: a kind, an ability, a type or another card."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cached_property, lru_cache, partial
from typing import NamedTuple

import attrs

from dwarven_smithy._base.words import brief, folded, listed, nearest, short_name, slug, suggest
from dwarven_smithy._engine.extend.effects import Ability
from dwarven_smithy._records.cards import MAX_NAME, Card, author_of
from dwarven_smithy._records.recipes import SEPARATOR, parse_recipe
from dwarven_smithy._records.zones import RESOURCE_DECK, Kind
from dwarven_smithy._sentences.phrases import Phrase
from dwarven_smithy._sentences.words import Nouns

# Seeking a near name compares the word with every name, letter by letter. A budget for all such
# comparisons keeps thousands of faults among thousands of names from taking quadratic time.
_HINT_BUDGET = 5_000_000


class Terms(NamedTuple):
    """What the base game and the plugins declare, as far as cards depend on it."""

    kinds: Mapping[str, Kind]
    abilities: Mapping[str, type[Ability]]
    plugins: Collection[str]
    phrases: tuple[type[Phrase], ...] = ()
    adds_active_zones: bool = False
    has_old_sentences: bool = False
    # Only a table needs the rest. It may be read without naming its plugins.
    cards: Sequence[Card] = ()
    is_complete: bool = True
    may_ease_recipes: bool = False


class UnclearError(Exception):
    """Words that mean nothing, or more than one thing."""

    def __init__(self, message: str, *, unknown: str = "", words_read: int = 0) -> None:
        super().__init__(message)
        self.unknown, self.words_read = unknown, words_read
        # The ability whose arguments these words are, if they are.
        self.ability = ""


class Names:
    """Looks up short and qualified names, and the `titles` that people read on cards."""

    def __init__(
        self, noun: str, names: Iterable[str], titles: Mapping[str, str] | None = None
    ) -> None:
        self._noun = noun
        self._names = dict.fromkeys(names)
        self._titles = titles or {}
        self._qualified: dict[str, list[str]] = {}
        for name in self._names:
            if ":" in name:
                self._qualified.setdefault(short_name(name), []).append(name)
        self._letters = sum(map(len, self._names))
        # Twice a title's length leaves room for any other spacing and punctuation of it.
        longest = max(map(len, (*self._titles, *self._titles.values())), default=0)
        self._longest = min(2 * longest + 20, 2 * MAX_NAME)
        self._budget = _HINT_BUDGET
        self._hints: dict[str, str] = {}

    def __contains__(self, name: object) -> bool:
        return name in self._names

    def meaning(self, word: str, author: str, *, plugins_first: bool = False) -> str:
        """The author's own comes first, then the base game's, then the one plugin that has it."""
        found = self.by_name(word, author, plugins_first=plugins_first)
        found = found or self.by_title(word, author)
        if not found:
            raise UnclearError(f"{brief(word)} is no {self._noun}{self.hint(word)}", unknown=word)
        if len(found) > 1:
            choices = listed(map(brief, found[:5]), "or")
            raise UnclearError(f"{brief(word)} could be {choices}; write which")
        return found[0]

    def candidates(self, word: str, author: str) -> Sequence[str]:
        return self.by_name(word, author) or self.by_title(word, author)

    def by_name(self, word: str, author: str, *, plugins_first: bool = False) -> Sequence[str]:
        if f"{author}:{word}" in self._names:
            return [f"{author}:{word}"]
        others = self._qualified.get(word, [])
        return [word] if word in self._names and not (plugins_first and others) else others

    def by_title(self, text: str, author: str) -> Sequence[str]:
        """Accents and punctuation count only where they tell two cards apart."""
        if self._titles and len(text) <= self._longest:
            for index, key in zip(self._indexes, _spellings(text), strict=True):
                for owner in (author, "", None):
                    if key and (owner, key) in index:
                        return index[owner, key]
        return ()

    @cached_property
    def _indexes(self) -> list[dict[tuple[str | None, str], list[str]]]:
        indexes = []
        for spelling in (folded, slug):
            index: dict[tuple[str | None, str], list[str]] = {}
            for name, title in self._titles.items():
                for key in {spelling(name), spelling(short_name(name)), spelling(title)}:
                    for owner in (name.rpartition(":")[0], None):
                        index.setdefault((owner, key), []).append(name)
            indexes.append(index)
        return indexes

    def hint(self, word: str) -> str:
        """The end of a message about an unknown `word`."""
        if word not in self._hints:
            self._hints[word] = suggest(word, self._names) if self._afford(word) else ""
        return self._hints[word]

    def slip_for(self, word: str) -> str | None:
        """The name that `word` is almost surely a slip for, rather than a word of its own."""
        return slip_for(word, self._names) if self._afford(word) else None

    def _afford(self, word: str) -> bool:
        cost = self._letters * min(len(word) + 1, 100)
        if cost > self._budget:
            return False
        self._budget -= cost
        return True


@lru_cache(maxsize=256)  # One word is looked up several times in a row.
def _spellings(text: str) -> tuple[str, str]:
    return folded(text), slug(text)


class Index:
    """All the names that the words on these cards can mean."""

    def __init__(self, cards: Sequence[Card], terms: Terms) -> None:
        self.terms = terms
        self.kinds, self.abilities = Names("kind", terms.kinds), Names("ability", terms.abilities)
        self.resource_kinds = [name for name, k in terms.kinds.items() if k.deck is RESOURCE_DECK]
        self.by_id: dict[str, Card] = {}
        for card in cards:
            self.by_id.setdefault(card.id, self.with_kind(card))
        titles = {id: card.name[:MAX_NAME] for id, card in self.by_id.items()}
        self.cards = Names("card", titles, titles)
        # A card of an unknown kind may be a resource, so no recipe is blamed for naming it.
        others = terms.kinds.keys() - self.resource_kinds
        resources = {id: titles[id] for id, card in self.by_id.items() if card.kind not in others}
        self.resources = Names("resource", resources, resources)
        words = [*resources, *self.resource_kinds, *(self.by_id[id].kind for id in resources)]
        self.resource_words = Names("resource or kind of resource", words, resources)
        self._split_titles = set(map(folded, filter(SEPARATOR.search, resources.values())))
        types = {card.type: card.type.replace("-", "") for card in cards if card.type}
        self.types = Names("type", types, types)

    @cached_property
    def nouns(self) -> Nouns:
        return Nouns(self.by_id.values(), self.terms.kinds)

    @cached_property
    def abbreviations(self) -> set[str]:
        """The words in cards' names that have a full stop, as in "St. Anvil"."""
        words = (word for card in self.by_id.values() for word in card.name.lower().split()[:-1])
        return {word for word in words if word.endswith(".")}

    def with_kind(self, card: Card) -> Card:
        """The card with its kind qualified, if that is clear."""
        found = self.kinds.by_name(card.kind, author_of(card))
        is_other = len(found) == 1 and found[0] != card.kind
        return attrs.evolve(card, kind=found[0]) if is_other else card

    def is_crafted(self, card: Card) -> bool:
        return card.kind in self.terms.kinds and bool(self.terms.kinds[card.kind].completes_to)

    def recipe_words(self, text: str, author: str) -> list[str]:
        meanings = partial(self.resources.candidates, author=author)
        return list(parse_recipe(text, meanings, self._split_titles))

    def recipe_ids(self, text: str) -> list[str]:
        """The sorted resources of a recipe, or none if `text` is not wholly one."""
        try:
            found = [self.resources.candidates(word, "") for word in self.recipe_words(text, "")]
        except ValueError:
            return []
        return sorted(ids[0] for ids in found) if all(found) else []


def slip_for(word: str, names: Iterable[str]) -> str | None:
    """The name that differs from `word` by about a letter, or by the order of its letters."""
    names, letters = list(names), sorted(word)
    jumbled = (name for name in names if len(name) == len(word) and sorted(name) == letters)
    return nearest(word, names, 0.8) or next(jumbled, None)
