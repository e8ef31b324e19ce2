"""Splits a sentence into words, and knows their synonyms and plurals, and the names of cards."""

from __future__ import annotations

import re
import textwrap
import typing
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from os.path import commonprefix
from typing import NamedTuple

from dwarven_smithy._base.words import brief, is_id, short_name, slug
from dwarven_smithy._records.cards import Card
from dwarven_smithy._records.zones import GUILD_DECK, RESOURCE_DECK, Kind
from dwarven_smithy._sentences.conditions import Subject
from dwarven_smithy._sentences.phrases import ANY_CARD, Noun

_NUMBERS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_DIGITS = {word: str(number) for number, word in enumerate(_NUMBERS)} | {"a": "1", "an": "1"}
SUBJECTS: tuple[str, ...] = typing.get_args(Subject)
ORDINALS = ("second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth")
# What people write for the words on the left, wherever those stand.
SYNONYMS = {
    "when": ("whenever", "each time"),
    "a rival": ("an opponent", "another player", "any rival"),
    "each rival": ("each opponent", "every rival", "each other player", "all rivals"),
    "your rivals": ("rivals", "your opponents", "other players"),
    "any player": ("a player", "anyone"),
    "that rival": ("they", "them", "that player"),
    "gain": ("get", "earn", "receive"),
    "take": ("steal",),
    "begin to craft": ("craft", "start crafting", "begin crafting", "start to craft"),
    "complete": ("finish", "train"),
    "the discards": ("the discard pile",),
    "resources": ("resource cards",),
    "more": ("extra", "additional"),
    "fewer": ("less",),
    "fewest": ("least",),
    "for each": ("for every", "per"),
    "and": ("and then", "then"),
    "at the end": ("at the end of the game",),
    "at the start": ("at the beginning",),
    "into": ("to",),
    "a turn": ("each turn", "per turn"),
    "a round": ("each round", "per round"),
}
# These came with rulings 3.
NEW_SYNONYMS = {
    "when": ("after", "every time"),
    "each rival": ("every opponent", "all opponents", "all other players", "your rivals"),
    "each player": ("every player", "all players", "everyone"),
    "that rival": ("that opponent",),
    "richest rival": ("richest opponent",),
    "poorest rival": ("poorest opponent",),
    "the next player": ("the player to your left", "the player on your left"),
    "they have": ("that rival has", "that player has"),
    "give": ("pay",),
    "and": ("but",),
    "a game": ("each game", "per game"),
    "in": ("on",),
    "all rivals": ("your rivals", "rivals", "your opponents", "other players"),
    "play or buy": ("buy or play",),
    "buy or sell": ("sell or buy",),
    "sell or discard": ("discard or sell",),
    "at most": ("up to", "to a maximum of"),
    "an extra turn": ("an additional turn",),
    "second time": ("other time", "2nd time"),
    "third time": ("3rd time",),
    **{f"{word} time": (f"{n}th time",) for n, word in enumerate(ORDINALS[2:], 4)},
}
DASH = r"[-\u2010-\u2014\u2212]"
_LETTERS = r"[^\s,.:_()+\u2010-\u2014-]+"
# A sign or a fraction stays with its number, so that it is refused and not dropped.
_WORD = re.compile(
    rf"(?:{DASH}\s*|\.|(?<!\S),|(?<!\w))\d+(?:[.,/]\d+)*(?!\w)(?:\+|{DASH})?|\+(?!\d)|{_LETTERS}"
)
_LOOSE_WORD = re.compile(rf"(?<!\w)[-\u2212]?\d+(?:[.,/]\d+)*(?!\w)|{_LETTERS}")
_QUOTES = "\"'!\u201c\u201d"
_UNSPOKEN = str.maketrans("", "", _QUOTES + "`\u2018\u2019")


class Word(NamedTuple):
    # Without case, accents and apostrophes.
    plain: str
    # Singular and plural share it. So do a few unrelated words, which `are_alike` tells apart.
    stem: str
    start: int
    end: int


Words = tuple[Word, ...]


@lru_cache(maxsize=4096)
def words_of(text: str, loosely: bool = False) -> Words:
    """`loosely` drops most signs, as was done before rulings 3."""
    words = []
    for found in (_LOOSE_WORD if loosely else _WORD).finditer(text):
        typed, letters = found[0], found[0].translate(_UNSPOKEN).lower()
        has_signs = not is_id(letters) or any(letter.isnumeric() for letter in letters)
        if typed[-1].isdecimal():
            plain = typed
        else:
            plain = letters if has_signs and not loosely else slug(typed.replace("\u2018", ""))
        if typed.strip(_QUOTES):
            words.append(Word(plain, _DIGITS.get(plain) or _stem(plain), *found.span()))
    return tuple(words)


def stems_of(text: str) -> tuple[str, ...]:
    return tuple(word.stem for word in words_of(text))


def quoted(text: str) -> str:
    """For an error: the text, or as many of its first words as fit."""
    return brief(textwrap.shorten(text, 70, placeholder=" ...", break_on_hyphens=False))


def subject_in(english: str) -> str:
    """The subject that a plugin's deed begins with, if any."""
    for subject in SUBJECTS:
        for words in (subject, *SYNONYMS.get(subject, ()), *NEW_SYNONYMS.get(subject, ())):
            if english.lower().startswith(f"{words} "):
                return subject
    return ""


def _stem(word: str) -> str:
    if len(word) < 3:
        return word
    return re.sub("(ff|v)$", "f", re.sub("men$", "man", word).rstrip("es")).replace("y", "i")


def plural_of(word: str) -> str:
    """It also gives a verb its ending, as in "each rival loses"."""
    if re.search("[^aeiou]y$", word):
        return f"{word[:-1]}ies"
    return f"{word}es" if re.search("(s|x|z|ch|sh)$", word) else f"{word}s"


def _is_plural(plural: str, word: str) -> bool:
    irregular = re.sub("man$", "men", re.sub("f[fe]?$", "ves", word))
    return plural in (plural_of(word), irregular, f"{word}es" if word[-1:] in "oy" else "") or (
        plural == f"{word}s" and not word.endswith("s")
    )


def are_alike(one: Word, other: Word, loosely: bool = False) -> bool:
    """Whether they are one word, in the singular or the plural."""
    return one.stem == other.stem and (
        loosely
        or one.plain == other.plain
        or one.stem.isdecimal()
        or _is_plural(one.plain, other.plain)
        or _is_plural(other.plain, one.plain)
    )


def inflected(name: str, typed: str) -> str:
    """The name, with the endings that were typed: Ruby and ``rubies`` give Rubies."""
    if stems_of(name) != stems_of(typed):
        return name
    for own, word in reversed([*zip(words_of(name), words_of(typed), strict=True)]):
        if own.plain != word.plain:
            wanted = typed[word.start : word.end]
            same = len(commonprefix([name[own.start : own.end].lower(), wanted]))  # noqa: RUF071
            name = name[: own.start + same] + wanted[same:] + name[own.end :]
    return name


class _KnownNoun(NamedTuple):
    words: Words
    noun: Noun
    # General words go before kinds, kinds before types, and those before single cards.
    rank: int
    author: str


class Nouns:
    """Every way to name some of these cards."""

    def __init__(self, cards: Iterable[Card], kinds: Mapping[str, Kind]) -> None:
        self._entries: dict[tuple[str, ...], list[_KnownNoun]] = {}
        # Each noun's names, the usual one first.
        self.names: dict[Noun, tuple[str, ...]] = {}
        self._add(ANY_CARD, 0, "card")
        for deck, names in (
            (RESOURCE_DECK, ("resource", "resource card", "warehouse card")),
            (GUILD_DECK, ("guild card",)),
        ):
            of_deck = frozenset(name for name, kind in kinds.items() if kind.deck is deck)
            self._add(Noun("general", names[0], of_deck), 0, *names)
        for kind in kinds:
            usual = short_name(kind).replace("kings-item", "King's item")
            self._add(Noun("kind", kind), 1, usual, kind, f"{kind} card")
        cards = list(cards)
        for type in dict.fromkeys(card.type for card in cards if card.type):
            self._add(Noun("type", type), 2, type, f"{type} item")
        for card in cards:
            self._add(Noun("id", card.id), 3, card.name, card.id, short_name(card.id))
        self._lengths = sorted(set(map(len, self._entries)), reverse=True)

    def _add(self, noun: Noun, rank: int, *names: str) -> None:
        self.names[noun] = names
        # A name's own signs may be typed or left out.
        spellings = (words_of(name, loosely) for name in names for loosely in (False, True))
        for words in filter(None, dict.fromkeys(spellings)):
            entry = _KnownNoun(words, noun, rank, noun.word.rpartition(":")[0])
            self._entries.setdefault(tuple(word.stem for word in words), []).append(entry)

    def at_start(
        self, words: Sequence[Word], author: str, loosely: bool = False
    ) -> Iterator[tuple[int, list[Noun]]]:
        """Each name that `words` begin with, longest first: its length, and what it can mean."""
        for length in (n for n in self._lengths if n <= len(words)):
            near = self._entries.get(tuple(word.stem for word in words[:length]), ())
            if entries := [e for e in near if loosely or all(map(are_alike, e.words, words))]:
                best = max(_fit(entry, words, author) for entry in entries)
                found = [entry.noun for entry in entries if _fit(entry, words, author) == best]
                yield length, list(dict.fromkeys(found))

    def name(self, noun: Noun, author: str, *, plural: bool) -> str:
        """The most usual name that reads back as this noun, and as no other."""
        for name in self.names[noun]:
            head, of, rest = name.partition(" of ")
            for text in (plural_of(head) + of + rest, name) if plural else (name,):
                words = words_of(text)
                if next(self.at_start(words, author), None) == (len(words), [noun]):
                    return text
        return noun.word


def _fit(entry: _KnownNoun, words: Sequence[Word], author: str) -> tuple[object, ...]:
    """Higher is better. The longer name wins, so ``capes`` means the card Cape, and not Cap."""
    own, typed = (" ".join(w.plain for w in ws[: len(entry.words)]) for ws in (entry.words, words))
    shared = len(own) if typed.startswith(own) else 0
    return shared, -entry.rank, entry.author == author, not entry.author
