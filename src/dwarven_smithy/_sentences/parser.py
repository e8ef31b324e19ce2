"""Finds every reading of a sentence, or says which word is at fault and what could stand there.

It tries each rule from the top down, and remembers what it found at each word. So no reading is
lost in silence, and the time grows only with the square of the length.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping
from typing import Any, NamedTuple

from dwarven_smithy._base.words import brief, listed, nearest
from dwarven_smithy._records.cards import MAX_ARGUMENT, Card
from dwarven_smithy._sentences.grammar import Grammar, Rule, Terminal
from dwarven_smithy._sentences.words import Nouns, are_alike, inflected, words_of

MAX_WORDS = 100

_MOST_CHOICES = 16
# If an error has no more words than this to suggest, it tries each of them first.
_MOST_TRIED = 12
# Two readings are enough to refuse a sentence, but the rulings may rule out some others.
_MOST_READINGS = 6
_A_NUMBER, _A_NOUN = "a number", "a card, kind or type"


class SentenceError(ValueError):
    """`at` is how many words were read, and `unknown` a word that may name an absent card."""

    def __init__(self, message: str, at: int, unknown: str = "") -> None:
        super().__init__(message)
        self.at, self.unknown = at, unknown


class Parse(NamedTuple):
    """One reading of the words up to `end`."""

    end: int
    values: tuple[Any, ...] = ()
    rank: int = 0
    # What is wrong with it, and after how many words that was found.
    fault: tuple[int, str] | None = None
    # Where it names a single card: the first and the last word, and the card.
    named: tuple[tuple[int, int, str], ...] = ()


class Parser:
    def __init__(self, text: str, grammar: Grammar, nouns: Nouns, author: str) -> None:
        self._text, self._grammar, self._nouns, self._author = text, grammar, nouns, author
        self._words = words_of(text, grammar.is_old)
        self._found: dict[tuple[object, int, bool], list[Parse]] = {}
        # At the furthest word: the usual words that could stand there, and then the others.
        self._furthest, self._expected, self._fault = 0, (set[str](), set[str]()), ""

    def parses(self, symbol: str = "start") -> list[Parse]:
        """Each reading of the whole text, the best first."""
        # An old game's sentence may have grown a little as it was put in the engine's words.
        if len(self._words) > MAX_WORDS * (2 if self._grammar.is_old else 1):
            raise SentenceError(f"a sentence has at most {MAX_WORDS} words", len(self._words))
        found = self._read(symbol, 0, True)
        for parse in found:
            self._expect(parse.end, "a full stop", not parse.fault)
        return [parse for parse in found if parse.end == len(self._words)]

    def _read(self, symbol: Terminal | str, at: int, is_usual: bool) -> list[Parse]:
        key = symbol.english if isinstance(symbol, Terminal) else (symbol,), at, is_usual
        if (found := self._found.get(key)) is None:
            if isinstance(symbol, Terminal):
                found = [*self._fixed_words(symbol, at, is_usual)]
            elif symbol.isupper():
                found = [*self._token(symbol, at, is_usual)]
            else:
                found = []
                for (start, is_own), rules in self._grammar.by_start.get(symbol, {}).items():
                    if self._read(start, at, is_usual and is_own):
                        found += [p for rule in rules for p in self._by_rule(rule, at, is_usual)]
                found = _best(found)
            self._found[key] = found
        return found

    def _by_rule(self, rule: Rule, at: int, is_usual: bool) -> list[Parse]:
        parses = [Parse(at, rank=rule.rank)]
        for before, symbol in zip(("", *rule.symbols), rule.symbols, strict=False):
            further = []
            for end, values, rank, fault, named in parses:
                # Within a part that has begun, its own usual words are the usual ones again.
                has_begun = end > at and before != "COMMA"
                is_suggested = (has_begun and isinstance(symbol, str)) or (
                    rule.is_usual and (is_usual or has_begun)
                )
                further += [
                    Parse(
                        p.end, values + p.values, rank + p.rank, fault or p.fault, named + p.named
                    )
                    for p in self._read(symbol, end, is_suggested)
                ]
            if not (parses := further):
                return []
        return [_built(rule, parse) for parse in parses]

    def _fixed_words(self, terminal: Terminal, at: int, is_usual: bool) -> Iterator[Parse]:
        usual, words, loosely = terminal.ways[0], self._words[at:], self._grammar.is_old
        if at < self._furthest and not (words and words[0].stem in terminal.first_stems):
            return
        for way in terminal.ways:
            same = 0
            while same < min(len(way), len(words)) and are_alike(way[same], words[same], loosely):
                same += 1
            if same == len(way):
                yield Parse(at + same)
            elif (same or way is usual) and at + same >= self._furthest:
                # Only the usual words are suggested, though a synonym may come before them.
                if (rest := way[same:]) == usual[-len(rest) :]:
                    self._expect(at + same, repr(terminal.english[rest[0].start :]), is_usual)
                elif not any(self._expected) or at + same > self._furthest:
                    self._expect(at + same, repr(" ".join(word.plain for word in rest)), False)

    def _token(self, name: str, at: int, is_usual: bool) -> Iterator[Parse]:
        words, is_old = self._words[at:], self._grammar.is_old
        if name == "NOUN":
            self._expect(at, _A_NOUN, is_usual)
            for length, nouns in self._nouns.at_start(words, self._author, is_old):
                if len(nouns) > 1:
                    choices = listed((brief(noun.word) for noun in nouns[:5]), "or")
                    self._expect(at, fault=f"it could be {choices}; write which")
                    continue
                named = ((at, at + length - 1, nouns[0].word),) if nouns[0].sort == "id" else ()
                yield Parse(at + length, (nouns[0],), named=named)
        elif name in ("NUMBER", "COUNT"):
            self._expect(at, _A_NUMBER, is_usual)
            if words and any(letter.isnumeric() for letter in words[0].stem):
                yield from self._number(words[0].stem, at, may_be_0=name == "NUMBER")
        elif name == "COMMA":
            if at and words and "," in self._text[self._words[at - 1].end : words[0].start]:
                yield Parse(at)
        elif name == "SINGULAR":  # "Discard gems" could mean all of them.
            if is_old or not (words and re.search("[^su]s$", words[0].plain)):
                yield Parse(at)
        elif is_old or [word.stem for word in words[:2]] != ["each", "turn"]:
            yield Parse(at)  # NOT_EACH_TURN, as "2 times each turn" are no charges.

    def _number(self, text: str, at: int, *, may_be_0: bool) -> Iterator[Parse]:
        digits = re.sub(r",(?=\d{3}$)", "", text) if self._grammar.is_old else text
        digits = digits.replace("1,000", "1000")
        fault = f"a number is a whole one from 0 to {MAX_ARGUMENT:,}, with no sign"
        if at and self._words[at - 1].stem == "gain" and re.fullmatch(r"[^\w.,]+\d+", text):
            fault += "; a loss is written with 'lose'"
        if not (digits.isdecimal() and len(digits) < 10 and int(digits) <= MAX_ARGUMENT):
            self._expect(at, fault=fault)
        elif int(digits) or may_be_0:
            yield Parse(at + 1, (int(digits),))
        else:
            fault = "0 is for coins only; write 1 or more, or in a condition 'you have no'"
            yield Parse(at + 1, (0,), fault=(at + 1, fault))

    def _expect(self, at: int, expected: str = "", is_usual: bool = True, fault: str = "") -> None:
        if at > self._furthest:
            self._furthest, self._expected, self._fault = at, (set(), set()), ""
        if at == self._furthest:
            self._expected[0 if is_usual else 1].update([expected] if expected else [])
            self._fault = self._fault or fault

    def error(self, is_refused: Callable[[str], bool]) -> tuple[SentenceError, str, str]:
        """Why there is no reading. Also a word that may have been meant, and the text with it."""
        at, words, text = self._furthest, self._words, self._text
        expected = sorted(
            self._expected[0] or self._expected[1], key=lambda c: (c[0] in "'\"", c[1:])
        )
        if len(expected) <= _MOST_TRIED:
            start = text[: words[at].start] if at < len(words) else f"{text} "
            rests = {"", text[words[at].end :] if at < len(words) else ""}
            tried = {c: [start + c.strip("'\"") + rest for rest in rests] for c in expected}
            expected = [c for c in tried if not any(map(is_refused, tried[c]))] or expected
        shown = _shortened(expected) if len(expected) > _MOST_CHOICES else expected
        advice = f"a sentence begins with {listed(shown, 'or')}"
        if at:
            before = brief(text[words[max(at - 4, 0)].start : words[at - 1].end])
            advice = f"after {before} comes {listed(shown, 'or')}"
        if at == len(words):
            return SentenceError(f"the sentence stops too soon: {advice}", at), "", ""
        word, every = words[at], self._expected[0] | self._expected[1]
        typed = text[word.start : word.end]
        choices = [choice.strip("'\"").split()[0] for choice in every if choice[0] in "'\""]
        if _A_NOUN in every:
            choices += [names[0].lower() for names in [*self._nouns.names.values()][:500]]
        near = "" if self._fault else nearest(typed, choices, 0.66) or ""
        message = f"cannot read the word {brief(typed)}: {self._fault or advice}"
        error = SentenceError(message, at, typed if _A_NOUN in every else "")
        return error, near, text[: word.start] + near + text[word.end :]

    def as_printed(self, parse: Parse, cards: Mapping[str, Card]) -> str:
        """A card's ability is kept in lower case, so the capitals are put back."""
        text = self._text.replace("\u2019", "'")
        for first, last, id in reversed(parse.named):
            start, end = self._words[first].start, self._words[last].end
            text = text[:start] + inflected(cards[id].name, text[start:end]) + text[end:]
        text = re.sub(r"\bking'?s[ -]item", "King's item", text).replace(". if ", ". If ")
        return f"{text[0].upper()}{text[1:]}."


def _shortened(choices: list[str]) -> list[str]:
    """Those that begin with the same word become one."""
    groups: dict[str, list[str]] = {}
    for choice in choices:
        is_words = choice[0] in "'\""
        groups.setdefault(choice.strip("'\"").split()[0] if is_words else choice, []).append(choice)
    return [group[0] if len(group) == 1 else f"'{word} ...'" for word, group in groups.items()]


def _built(rule: Rule, parse: Parse) -> Parse:
    if parse.fault:
        return parse._replace(values=(None,))
    try:
        return parse._replace(values=(rule.build(*parse.values),))
    except (ValueError, TypeError) as error:  # Also a plugin's own validators.
        return parse._replace(values=(None,), fault=(parse.end, str(error)))


def _best(parses: list[Parse]) -> list[Parse]:
    """For each end, the few best that differ. One whose fault came later has read more."""
    if len(parses) < 2:
        return parses
    by_end: dict[int, list[Parse]] = {}
    for parse in sorted(
        parses, key=lambda p: (-p.fault[0] if p.fault else -2 * MAX_WORDS, -p.rank)
    ):
        kept = by_end.setdefault(parse.end, [])
        if len(kept) < _MOST_READINGS and all(parse.values != other.values for other in kept):
            kept.append(parse)
    return [parse for end in sorted(by_end, reverse=True) for parse in by_end[end]]
