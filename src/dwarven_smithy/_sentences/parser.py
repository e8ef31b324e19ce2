"""Reads one sentence, or says which word is at fault and what could stand there.

Which words are a card's name depends on the table. So the parser is fed one token at a time, and
each that could stand there is tried.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from typing import Any

import attrs
from lark import Token

from dwarven_smithy._base.words import brief, listed, nearest
from dwarven_smithy._records.cards import MAX_ARGUMENT, Card
from dwarven_smithy._sentences.forms import Sentence
from dwarven_smithy._sentences.grammar import Grammar
from dwarven_smithy._sentences.phrases import Noun
from dwarven_smithy._sentences.words import Nouns, inflected, words_of

MAX_WORDS = 100
SECRET = "it would read a secret"

_MOST_CHOICES = 16
_PLACEHOLDERS = {"NUMBER": "a number", "NOUN": "a card, kind or type", "$END": "a full stop"}
_HIDDEN = re.compile(
    r"^(draws?|top|face)\b|\b(rivals?|opponents?|players?|their) hands?\b|\bdecks?\b"
)


class SentenceError(ValueError):
    """`at` is how many words were read, and `unknown` a word that may name an absent card."""

    def __init__(self, message: str, at: int, unknown: str = "") -> None:
        super().__init__(message)
        self.at, self.unknown = at, unknown


class Reading:
    def __init__(self, text: str, grammar: Grammar, nouns: Nouns, author: str) -> None:
        self._text, self._grammar, self._nouns, self._author = text, grammar, nouns, author
        self._words = words_of(text)
        self._furthest, self._expected, self._fault = 0, list[str](), ""
        self._dead_ends: set[object] = set()
        # Where the sentence names a single card: the first and last word, and the card.
        self._named: list[tuple[int, int, str]] = []

    def sentence(self, cards: Mapping[str, Card]) -> Sentence:
        if len(self._words) > MAX_WORDS:
            raise SentenceError(f"a sentence has at most {MAX_WORDS} words", len(self._words))
        if (tree := self._parse(self._grammar.start(), 0)) is None:
            raise self._error()
        try:
            sentence: Sentence = self._grammar.built(tree)
        except (ValueError, TypeError) as error:  # Also a plugin's own validators.
            raise SentenceError(f"{brief(self._text)}: {error}", len(self._words)) from error
        return attrs.evolve(sentence, text=self._as_printed(cards))

    def _parse(self, parser: Any, at: int) -> Any:
        if (place := (at, *parser.parser_state.state_stack)) in self._dead_ends:
            return None
        terminals = parser.accepts()
        if "$END" in terminals and at == len(self._words):
            return parser.feed_token(Token("$END", ""))
        found = [token for name in sorted(terminals) for token in self._tokens(name, at)]
        # Fixed words go before a card that has the same name, and more words before fewer.
        found.sort(key=lambda token: (-token[0], token[1] == "NOUN"))
        for end, terminal, value in found:
            further, token = parser.copy(), Token(terminal, "")
            token.value = value
            further.feed_token(token)
            if (tree := self._parse(further, end)) is not None:
                if isinstance(value, Noun) and value.sort == "id":
                    self._named.append((at, end - 1, value.word))
                return tree
        self._dead_ends.add(place)
        return None

    def _tokens(self, terminal: str, at: int) -> Iterator[tuple[int, str, object]]:
        """Each way in which the terminal stands here: where it ends, and its value."""
        words = self._words[at:]
        if terminal in _PLACEHOLDERS:
            self._expect(at, _PLACEHOLDERS[terminal])
        if terminal == "NOUN":
            for length, nouns in self._nouns.at_start(words, self._author):
                if len(nouns) == 1:
                    yield at + length, terminal, nouns[0]
                else:
                    choices = listed((brief(noun.word) for noun in nouns[:5]), "or")
                    self._expect(at, fault=f"it could be {choices}; write which")
        elif terminal == "NUMBER" and words and words[0].stem[-1:].isdecimal():
            digits = re.sub(r",(?=\d{3}$)", "", words[0].stem)
            if digits.isdecimal() and len(digits) < 10 and int(digits) <= MAX_ARGUMENT:
                yield at + 1, terminal, int(digits)
            else:
                self._expect(at, fault=f"a number is a whole one from 0 to {MAX_ARGUMENT:,}")
        elif terminal not in _PLACEHOLDERS:
            english, ways = self._grammar.terminals[terminal]
            for stems in ways:
                pairs = zip(stems, words, strict=False)
                same = [*(stem == word.stem for stem, word in pairs), False].index(False)
                if same == len(stems):
                    yield at + same, terminal, None
                elif (same or stems is ways[0]) and stems[same:] == ways[0][same - len(stems) :]:
                    # Only the usual words are suggested, though a synonym may come before them.
                    self._expect(at + same, repr(" ".join(english.split()[same - len(stems) :])))

    def _expect(self, at: int, expected: str = "", fault: str = "") -> None:
        if at > self._furthest:
            self._furthest, self._expected, self._fault = at, [], ""
        if at == self._furthest:
            self._expected += [expected] if expected else []
            self._fault = self._fault or fault

    def _error(self) -> SentenceError:
        at, words, text = self._furthest, self._words, self._text
        expected = sorted(set(self._expected), key=lambda choice: (choice[0] == "'", choice))
        if len(expected) > _MOST_CHOICES:
            starts = (re.sub(r"^('\S+) .*", r"\1 ...'", choice) for choice in expected)
            expected = list(dict.fromkeys(starts))
        before = (
            f"after {brief(text[words[max(at - 4, 0)].start : words[at - 1].end])}" if at else ""
        )
        advice = (
            f"{before or 'a sentence'} {'comes' if at else 'begins with'} {listed(expected, 'or')}"
        )
        if at == len(words):
            if any(choice.startswith("'when") for choice in expected):
                advice = "say when it happens, as in 'As your turn begins, ...'"
            return SentenceError(f"the sentence stops too soon: {advice}", at)
        word, could_be_card = (
            text[words[at].start : words[at].end],
            _PLACEHOLDERS["NOUN"] in expected,
        )
        choices = [choice.strip("'").split()[0] for choice in expected if choice[0] == "'"]
        if self._fault:
            advice = self._fault
        elif at and _HIDDEN.search(" ".join(word.plain for word in words[at : at + 4])):
            advice = f"{SECRET}, as hands, decks and face-down cards are hidden; {advice}"
        elif near := nearest(word, choices + self._nouns.names[:500] * could_be_card, 0.66):
            advice = f"did you mean {brief(near)}? {advice[0].upper()}{advice[1:]}"
        unknown = word if could_be_card else ""
        return SentenceError(f"cannot read the word {brief(word)}: {advice}", at, unknown)

    def _as_printed(self, cards: Mapping[str, Card]) -> str:
        """A card's ability is kept in lower case, so the capitals are put back."""
        text = self._text.replace("\u2019", "'")
        for first, last, id in self._named:
            start, end = self._words[first].start, self._words[last].end
            text = text[:start] + inflected(cards[id].name, text[start:end]) + text[end:]
        text = re.sub(r"\bking'?s[ -]item", "King's item", text)
        return f"{text[0].upper()}{text[1:]}."
