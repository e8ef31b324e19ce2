"""Splits a text into terms: the cards, numbers and words of notation that it may stand for."""

from __future__ import annotations

import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

from dwarven_smithy._base.words import folded, short_name, slug
from dwarven_smithy._engine.book.rulebook import registry_of, rulebook_of
from dwarven_smithy._language.narration import fixed_words
from dwarven_smithy._language.wording import Wording, marked

ZONES = ("hand", "market", "workshop", "warehouse")
# English has these beside the word itself. A catalogue gives a language's own.
_OTHER_WAYS = {
    "play": "put place",
    "move": "put place",
    "craft": "train make forge",
    "buy": "purchase",
    "choose": "pick select take",
    "end": "e pass done finish",
    "done": "pass finish",
    "decline": "no n pass skip",
    "yes": "y ok",
    "to": "into in on onto",
    marked("no", "typed"): "",
    marked("raw", "typed"): "",
    marked("refine", "typed"): "",
    marked("refined", "typed"): "",
    marked("turn", "typed"): "",
    marked("phase", "typed"): "",
    marked("1", "typed"): "one",
    marked("2", "typed"): "two",
    marked("3", "typed"): "three",
    marked("4", "typed"): "four",
    # These add nothing to a move.
    marked("please", "typed"): "thanks the a an my of i ill will it and with using card deck coin",
}
_FILLERS = {"please", "with"}
_PREPOSITIONS = {"to", "from", "for"}
# A minus sign counts, and "2x" is a number. Any other run of letters or signs is left to `slug`.
_PARTS = re.compile(r"(?<![\w-])([-\u2212]\d+|\d+(?=x\b))x?|(\S+)")
_CASE_ENDING = re.compile(r"([aeiouy][a-z]{0,2})?")
# How near a typed word is to a known one.
_SHORTENED, _DECLINED, _SAME = range(3)


class Term(NamedTuple):
    """A card's name or another word, with what it may mean. With no meaning, it is unknown."""

    typed: str
    words: frozenset[str] = frozenset()
    cards: frozenset[str] = frozenset()
    preposition: str = ""
    is_raw: bool | None = None

    @property
    def number(self) -> int | None:
        return next((int(word) for word in self.words if word.isdecimal()), None)

    def fits(self, full: Term) -> bool:
        """Whether it may stand for a term of a move that is written in full."""
        return (
            bool(self.words & full.words or self.cards & full.cards)
            and self.preposition in ("", full.preposition)
            and self.is_raw in (None, bool(full.is_raw))
        )


class _Name(NamedTuple):
    words: tuple[str, ...]
    meaning: str
    is_card: bool


class _Fit(NamedTuple):
    """How well a name fits the typed words. The greater of two is the better."""

    words: int
    nearness: int
    is_whole: bool
    is_dealt: bool


@lru_cache(maxsize=4_096)
def spelling(text: str) -> tuple[str, ...]:
    """The words, without letter case, accents and punctuation. An emoji is a word."""
    words: list[str] = []
    for number, other in _PARTS.findall(folded(text)):
        words += [number.replace("\u2212", "-")] if number else slug(other).split("-")
        words += [sign for sign in other if unicodedata.category(sign) == "So"]
    return tuple(filter(None, words))


class KnownTerms:
    """The names of some rules' cards and moves, in the reader's language and in English."""

    def __init__(self, wording: Wording) -> None:
        self._wording, rules = wording, wording.rules
        self._in_play = rulebook_of(rules).copies
        # The names that hold each word, and those that are just these words.
        self._names: defaultdict[str, set[_Name]] = defaultdict(set)
        self._whole_names: defaultdict[tuple[str, ...], set[_Name]] = defaultdict(set)
        self._written: dict[tuple[str, ...], list[Term]] = {}
        classes = registry_of(rules).actions.values()
        self.verbs = {action.notation.split()[0] for action in classes}
        for word in {*_OTHER_WAYS, *ZONES, *(w for each in classes for w in fixed_words(each))}:
            zone = [wording.zone(word)] if word in ZONES else []
            for way in (word, *_OTHER_WAYS.get(word, "").split(), *wording.typed(word), *zone):
                self._learn(way, word)
        self._learn(wording.text("raw {card}", card=""), "raw")
        for card in rules.cards.values():
            for name in (wording.card_name(card), card.name, short_name(card.id), card.id):
                self._learn(name, card.id, is_card=True)

    def _learn(self, text: str, meaning: str, *, is_card: bool = False) -> None:
        name = _Name(spelling(text), meaning, is_card)
        self._whole_names[name.words].add(name)
        for word in name.words:
            self._names[word].add(name)

    def _learn_from_label(self, word: str) -> frozenset[str]:
        """What a label's unknown word means: a known word in another case, or else itself."""
        others = [other for other, near in self._known_as(word).items() if near == _DECLINED]
        names = (name for other in others for name in self._names[other])
        meant = frozenset(name.meaning for name in names if not name.is_card) or frozenset([word])
        for meaning in meant:
            self._learn(word, meaning)
        return meant

    def knows(self, word: str) -> bool:
        return word in self._names

    def cards_called(self, text: str) -> set[str]:
        """The cards whose whole name is `text`."""
        names = self._whole_names.get(spelling(text), ())
        return {name.meaning for name in names if name.is_card and name.words}

    def written(self, text: str) -> list[Term]:
        """The terms of a move's own notation or label. Its other words become known ones."""
        if (words := spelling(text)) not in self._written:
            known_as = [{word: _SAME} for word in words]
            self._written[words] = self._terms(words, known_as, is_written=True)
        return self._written[words]

    def typed(self, text: str) -> list[Term]:
        """The terms of what a person typed, where words may be declined, cut short or left out."""
        words = spelling(text)
        return self._terms(words, [*map(self._known_as, words)], is_written=False)

    def _terms(
        self, words: Sequence[str], known_as: list[dict[str, int]], *, is_written: bool
    ) -> list[Term]:
        terms: list[Term] = []
        at, preposition, is_raw = 0, "", None
        while at < len(words):
            length, names = self._best_names(known_as[at:], is_written)
            typed, at = " ".join(words[at : at + length]), at + length
            cards = frozenset(name.meaning for name in names if name.is_card)
            meant = frozenset(name.meaning for name in names if not name.is_card)
            if typed.removeprefix("-").isdecimal():
                meant = frozenset([str(int(typed))])
            elif is_written and not names:
                meant = self._learn_from_label(typed)
            elif is_written and typed in meant:
                meant = frozenset([typed])
            plain = frozenset() if cards else meant
            if plain and plain <= _FILLERS:
                continue
            if plain and plain <= _PREPOSITIONS and not preposition:
                preposition = min(plain)
            elif plain and plain <= {"raw", "refined"} and self._starts_a_card(known_as[at:]):
                is_raw = "raw" in plain
            elif plain and plain <= {"raw", "refined"} and terms and terms[-1].cards:
                terms[-1] = terms[-1]._replace(is_raw="raw" in plain)
            else:
                terms.append(Term(typed, meant, cards, preposition, is_raw))
                preposition, is_raw = "", None
        # A preposition that leads nowhere is a word to account for too.
        return [*terms, Term(preposition, frozenset([preposition]))] if preposition else terms

    def _starts_a_card(self, known_as: list[dict[str, int]]) -> bool:
        return bool(known_as) and any(name.is_card for name in self._best_names(known_as, False)[1])

    def _best_names(
        self, known_as: list[dict[str, int]], is_written: bool
    ) -> tuple[int, list[_Name]]:
        """The names that take up the most words, and of those the nearest.

        A whole name goes before a part of one, so that "iron" is never the Iron Axe.
        """
        if is_written:
            # A label has only whole names, so the many that share a word need not be tried.
            beginnings = accumulate(map(tuple, known_as))
            names = {name for words in beginnings for name in self._whole_names.get(words, ())}
        else:
            names = {name for word in known_as[0] for name in self._names.get(word, ())}
        fits = {}
        for name in names:
            left, nearness = iter(name.words), []
            for known in known_as:
                if (found := next((word for word in left if word in known), None)) is None:
                    break
                nearness.append((known[found], found))
            is_whole = len(nearness) == len(name.words)
            # In "kroužek do dílny", the preposition is no part of "Kroužek do vousů".
            while nearness and not is_whole and self._is_small(nearness[-1][1]):
                nearness.pop()
            if nearness and (is_whole or not self._is_small(nearness[0][1])):
                near = min(nearness)[0]
                is_dealt = name.meaning in self._in_play
                fits[name] = _Fit(len(nearness), near, is_whole and near > _SHORTENED, is_dealt)
        best = max(((fit.words, fit.nearness) for fit in fits.values()), default=(1, _SHORTENED))
        fits = {name: fit for name, fit in fits.items() if (fit.words, fit.nearness) == best}
        # A word may be a part of a card's name too, as "pick" is.
        best_card = max((fit for name, fit in fits.items() if name.is_card), default=None)
        return best[0], [name for name, fit in fits.items() if not name.is_card or fit == best_card]

    def _is_small(self, word: str) -> bool:
        """Whether it is a filler or a preposition, which cannot name a card by itself."""
        small = _FILLERS | _PREPOSITIONS
        return any(not name.is_card and name.meaning in small for name in self._names[word])

    def _known_as(self, typed: str) -> dict[str, int]:
        """The known words that a typed one may be, with how near it is to each."""
        found = {}
        for word in self._names:
            if word == typed:
                found[word] = _SAME
            elif word[:2] == typed[:2] and self._is_declined(typed, word):
                found[word] = _DECLINED
            elif word.startswith(typed) and typed.isalpha() and not self._is_small(word):
                found[word] = _SHORTENED
        if typed in found:
            return {word: near for word, near in found.items() if near > _SHORTENED}
        return found

    def _is_declined(self, typed: str, word: str) -> bool:
        """A plural, or another case: "sekeru" for "sekera", and "sládka" for "sládek"."""
        if len(word) < 3 or typed in (f"{word}s", f"{word[:-1]}ies"):
            return len(word) >= 3
        stems = {word.rstrip("aeiouy"), re.sub(r"e([kcn])$", r"\1", word)}
        return not self._wording.is_english and any(
            len(stem) >= 3 and typed.startswith(stem) and _CASE_ENDING.fullmatch(typed, len(stem))
            for stem in stems
        )
