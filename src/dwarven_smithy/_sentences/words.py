"""Splits a sentence into words that are alike wherever the rulings say that they are."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from dwarven_smithy._base.words import short_name, slug
from dwarven_smithy._records.cards import Card
from dwarven_smithy._records.zones import GUILD_DECK, RESOURCE_DECK, Kind
from dwarven_smithy._sentences.phrases import ANY_CARD, Noun

_NUMBERS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_DIGITS = {word: str(number) for number, word in enumerate(_NUMBERS)} | {"a": "1", "an": "1"}
# A sign or a fraction stays with its number, so that it is refused and not dropped.
_WORD = re.compile(r"(?<!\w)[-\u2212]?\d+(?:[.,/]\d+)*(?!\w)|[^\s,.:_()+\u2010-\u2014-]+")


class Word(NamedTuple):
    # Without case, accents and apostrophes.
    plain: str
    # The same for singular and plural.
    stem: str
    start: int
    end: int


def words_of(text: str) -> list[Word]:
    words = []
    for found in _WORD.finditer(text):
        plain = found[0] if found[0][-1].isdecimal() else slug(found[0].replace("\u2018", ""))
        if found[0].strip("\"'!\u201c\u201d"):
            words.append(Word(plain, _DIGITS.get(plain) or _stem(plain), *found.span()))
    return words


def stems_of(text: str) -> tuple[str, ...]:
    return tuple(word.stem for word in words_of(text))


def inflected(name: str, typed: str) -> str:
    """The name, with the endings that were typed: Ruby and ``rubies`` give Rubies."""
    if stems_of(name) != stems_of(typed):
        return name
    for own, word in reversed([*zip(words_of(name), words_of(typed), strict=True)]):
        if own.plain != word.plain:
            wanted = typed[word.start : word.end]
            letters = zip(name[own.start : own.end].lower(), wanted, strict=False)
            same = [*(one == other for one, other in letters), False].index(False)
            name = name[: own.start + same] + wanted[same:] + name[own.end :]
    return name


def _stem(word: str) -> str:
    if len(word) < 3:
        return word
    return re.sub("(ff|v)$", "f", re.sub("men$", "man", word).rstrip("es")).replace("y", "i")


class _Entry(NamedTuple):
    plain: str
    noun: Noun
    # General words go before kinds, kinds before types, and those before single cards.
    rank: int
    author: str


class Nouns:
    """Every way to name some of these cards."""

    def __init__(self, cards: Iterable[Card], kinds: Mapping[str, Kind]) -> None:
        self._entries: dict[tuple[str, ...], list[_Entry]] = {}
        self.names: list[str] = []
        self._add(ANY_CARD, 0, "card")
        for deck, names in (
            (RESOURCE_DECK, ("resource", "resource card", "warehouse card")),
            (GUILD_DECK, ("guild card",)),
        ):
            of_deck = frozenset(name for name, kind in kinds.items() if kind.deck is deck)
            self._add(Noun("general", names[0], of_deck), 0, *names)
        for kind in kinds:
            self._add(Noun("kind", kind), 1, short_name(kind), kind, f"{kind} card")
        cards = list(cards)
        for type in dict.fromkeys(card.type for card in cards if card.type):
            self._add(Noun("type", type), 2, type, f"{type} item")
        for card in cards:
            self._add(Noun("id", card.id), 3, card.name, card.id, short_name(card.id))
        self._lengths = sorted(set(map(len, self._entries)), reverse=True)

    def _add(self, noun: Noun, rank: int, *names: str) -> None:
        self.names.append(names[0].lower())
        for words in filter(None, map(words_of, dict.fromkeys(names))):
            plain, author = " ".join(w.plain for w in words), noun.word.rpartition(":")[0]
            key = tuple(word.stem for word in words)
            self._entries.setdefault(key, []).append(_Entry(plain, noun, rank, author))

    def at_start(self, words: Sequence[Word], author: str) -> Iterator[tuple[int, list[Noun]]]:
        """Each name that `words` begin with, longest first: its length, and what it can mean."""
        for length in (n for n in self._lengths if n <= len(words)):
            typed = " ".join(word.plain for word in words[:length])
            if entries := self._entries.get(tuple(word.stem for word in words[:length])):
                best = max(_fit(entry, typed, author) for entry in entries)
                found = [entry.noun for entry in entries if _fit(entry, typed, author) == best]
                yield length, list(dict.fromkeys(found))


def _fit(entry: _Entry, typed: str, author: str) -> tuple[object, ...]:
    """The plural ``capes`` is that of the card Cape, and not of Cap."""
    shared = len(entry.plain) if typed.startswith(entry.plain) else 0
    return shared, -entry.rank, entry.author == author, not entry.author
