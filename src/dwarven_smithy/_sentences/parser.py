"""Finds every reading of a sentence, or says which word is at fault and what could stand there.

It tries each rule from the top down, and remembers what it found at each word. So no reading is
lost in silence, and the time grows only with the square of the length.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping
from itertools import islice
from math import inf
from typing import Any, NamedTuple

import attrs

from dwarven_smithy._base.words import brief, listed, nearest
from dwarven_smithy._records.cards import MAX_ARGUMENT, Card
from dwarven_smithy._sentences.grammar import Grammar, Rule, Terminal
from dwarven_smithy._sentences.words import DASH, Nouns, are_alike, inflected, quoted, words_of

MAX_WORDS = 100

# An error lists this many choices in full. Of more, it gives only the first words.
_MOST_CHOICES = 16
# An error with no more choices than this tries each one, and leaves out those that are refused.
_MOST_TRIED = 12
# A slip is compared with this many names at most, so that a huge table's errors stay quick.
_MOST_NAMES = 500
# Two readings are enough to refuse a sentence, but the rulings may rule out some others.
_MOST_READINGS = 6
_A_NUMBER, _A_NOUN = "a number", "the name of a card, kind or type"
_QUOTE_MARKS = "'\""


class SentenceError(ValueError):
    """`at` is how many words were read, and `unknown` a word that may name an absent card."""

    def __init__(self, message: str, at: int, unknown: str = "") -> None:
        super().__init__(message)
        self.at, self.unknown = at, unknown


class Fault(NamedTuple):
    # How many words were read before it was found.
    at: int
    message: str


class NamedCard(NamedTuple):
    """Where a text names a single card, as offsets into the text."""

    start: int
    end: int
    id: str


class Parse(NamedTuple):
    """One reading of the words up to `end`."""

    end: int
    values: tuple[Any, ...] = ()
    rank: int = 0
    fault: Fault | None = None
    named: tuple[NamedCard, ...] = ()


@attrs.define
class _Furthest:
    """The furthest word that any reading came to, and what would have been read there."""

    at: int = 0
    usual: set[str] = attrs.Factory(set)
    unusual: set[str] = attrs.Factory(set)
    fault: str = ""


class Parser:
    def __init__(self, text: str, grammar: Grammar, nouns: Nouns, author: str) -> None:
        self._text, self._grammar, self._nouns, self._author = text, grammar, nouns, author
        self._words = words_of(text, grammar.is_old)
        self._found: dict[tuple[Terminal | str, int, bool], list[Parse]] = {}
        # It starts past the end, so that nothing is noted. That is slow, and only `error` needs it.
        self._furthest = _Furthest(len(self._words) + 1)
        self._stems = [*(word.stem for word in self._words), ""]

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
        is_noted = at >= self._furthest.at
        if (
            not is_noted
            and isinstance(symbol, Terminal)
            and self._stems[at] not in symbol.first_stems
        ):
            return []
        if (found := self._found.get((symbol, at, is_usual))) is None:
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
            self._found[symbol, at, is_usual] = found
        return found

    def _by_rule(self, rule: Rule, at: int, is_usual: bool) -> list[Parse]:
        parses = [Parse(at, rank=rule.rank)]
        for before, symbol in zip(("", *rule.symbols), rule.symbols, strict=False):
            further = []
            for end, values, rank, fault, named in parses:
                # An error suggests how to go on with any part that the writer has begun.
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
        for way in terminal.ways:
            same = 0
            while same < min(len(way), len(words)) and are_alike(way[same], words[same], loosely):
                same += 1
            if same == len(way):
                yield Parse(at + same)
            elif (same or way is usual) and at + same >= self._furthest.at:
                # Only the usual words are suggested, though a synonym may come before them.
                if (rest := way[same:]) == usual[-len(rest) :]:
                    self._expect(at + same, repr(terminal.english[rest[0].start :]), is_usual)
                elif at + same > self._furthest.at or not self._furthest.usual:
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
                card = NamedCard(words[0].start, words[length - 1].end, nouns[0].word)
                yield Parse(
                    at + length, (nouns[0],), named=(card,) if nouns[0].sort == "id" else ()
                )
        elif name in ("NUMBER", "COUNT"):
            self._expect(at, _A_NUMBER, is_usual)
            if words and any(letter.isnumeric() for letter in words[0].stem):
                yield from self._number(words[0].stem, at, may_be_0=name == "NUMBER")
        elif name == "COMMA":
            if at and words and "," in self._text[self._words[at - 1].end : words[0].start]:
                yield Parse(at)
        elif name == "ENDING":
            yield Parse(at, (bool(words) and words[0].plain.endswith("s"),))
        elif name == "SINGULAR":  # "Discard gems" could mean all of them.
            if is_old or not (words and re.search("[^su]s$", words[0].plain)):
                yield Parse(at)
        # This is NOT_EACH_TURN, as "2 times each turn" does not give charges.
        elif is_old or [word.stem for word in words[:2]] != ["each", "turn"]:
            yield Parse(at)

    def _number(self, text: str, at: int, *, may_be_0: bool) -> Iterator[Parse]:
        digits = re.sub(r",(?=\d{3}$)", "", text) if self._grammar.is_old else text
        digits = digits.replace("1,000", "1000")
        fault = f"a number is a whole one from 0 to {MAX_ARGUMENT:,}, with no sign"
        if at and self._words[at - 1].stem == "gain" and re.match(DASH, text):
            fault += "; a loss is written with 'lose'"
        if not (digits.isdecimal() and len(digits) < 10 and int(digits) <= MAX_ARGUMENT):
            self._expect(at, fault=fault)
        elif int(digits) or may_be_0:
            yield Parse(at + 1, (int(digits),))
        else:
            fault = "0 is for coins only; write 1 or more, or in a condition 'you have no'"
            yield Parse(at + 1, (0,), fault=Fault(at + 1, fault))

    def _expect(self, at: int, choice: str = "", is_usual: bool = True, fault: str = "") -> None:
        if at > self._furthest.at:
            self._furthest = _Furthest(at)
        if at == (furthest := self._furthest).at:
            if choice:
                (furthest.usual if is_usual else furthest.unusual).add(choice)
            furthest.fault = furthest.fault or fault

    def error(
        self, is_refused: Callable[[str], bool], is_mend: Callable[[str, int], bool]
    ) -> SentenceError:
        """Why there is no reading. The two functions judge the texts that it might suggest."""
        self._found, self._furthest = {}, _Furthest()
        self.parses()
        furthest, words, text = self._furthest, self._words, self._text
        at, choices = furthest.at, furthest.usual | furthest.unusual
        if at == len(words):
            advice = self._advice(f"{text} ", "", is_refused)
            return SentenceError(f"the sentence stops too soon: {advice}", at)
        before, after = text[: words[at].start], text[words[at].end :]
        typed = text[words[at].start : words[at].end]
        advice = self._advice(before, after, is_refused)
        if not (why := furthest.fault or self._misplaced(at)):
            why, near = advice, self._slip_for(typed, choices)
            if near and is_mend(before + near + after, at):
                why = f"did you mean {brief(near)}? {advice[0].upper()}{advice[1:]}"
        unknown = typed if _A_NOUN in choices else ""
        return SentenceError(f"cannot read the word {brief(typed)}: {why}", at, unknown)

    def _advice(self, before: str, after: str, is_refused: Callable[[str], bool]) -> str:
        """What could stand between `before` and `after`."""
        at, usual, unusual, _ = attrs.astuple(self._furthest, recurse=False)
        if re.search("rival|player|opponent", before):
            usual = usual | {c for c in unusual if c.replace("their", "your") in usual}
        choices = sorted(
            usual or unusual, key=lambda c: (c[0] in _QUOTE_MARKS, c.strip(_QUOTE_MARKS))
        )
        if len(choices) <= _MOST_TRIED:
            tried = {c: before + c.strip(_QUOTE_MARKS) for c in choices}
            sound = [c for c in tried if not any(map(is_refused, {tried[c], tried[c] + after}))]
            choices = sound or choices
        shown = listed(_shortened(choices) if len(choices) > _MOST_CHOICES else choices, "or")
        if not at:
            return f"a sentence begins with {shown}"
        last_words = self._text[self._words[max(at - 4, 0)].start : self._words[at - 1].end]
        return f"after {quoted(last_words)} comes {shown}"

    def _slip_for(self, typed: str, choices: set[str]) -> str | None:
        """The word that `typed` is a slip for: it may have one wrong letter, or one in five."""
        known = [_first_word(choice) for choice in choices if choice[0] in _QUOTE_MARKS]
        if _A_NOUN in choices:
            known += [names[0].lower() for names in islice(self._nouns.names.values(), _MOST_NAMES)]
        return nearest(typed, known, {3: 0.66, 4: 0.75}.get(len(typed), 0.8))

    def _misplaced(self, at: int) -> str:
        """If the word belongs to a sound part that cannot stand there: the reason why not."""
        parses = (
            parse for start in range(at + 1) for parse in self._read("misplaced", start, False)
        )
        return next((parse.values[0] for parse in parses if parse.end > at and not parse.fault), "")

    def as_printed(self, parse: Parse, cards: Mapping[str, Card]) -> str:
        """A card's ability is kept in lower case, so the capitals are put back."""
        text = self._text.replace("\u2019", "'")
        for start, end, id in reversed(parse.named):
            text = text[:start] + inflected(cards[id].name, text[start:end]) + text[end:]
        text = re.sub(r"\bking'?s[ -]item", "King's item", text).replace(". if ", ". If ")
        return f"{text[0].upper()}{text[1:]}."


def _first_word(choice: str) -> str:
    return choice.strip(_QUOTE_MARKS).split()[0]


def _shortened(choices: list[str]) -> list[str]:
    """The choices that begin with the same word become one, such as 'draw ...'."""
    groups: dict[str, list[str]] = {}
    for choice in choices:
        word = _first_word(choice) if choice[0] in _QUOTE_MARKS else choice
        groups.setdefault(word, []).append(choice)
    return [group[0] if len(group) == 1 else f"'{word} ...'" for word, group in groups.items()]


def _built(rule: Rule, parse: Parse) -> Parse:
    if parse.fault:
        return parse._replace(values=(None,))
    try:
        return parse._replace(values=(rule.build(*parse.values),))
    except (ValueError, TypeError) as error:  # Also a plugin's own validators.
        return parse._replace(values=(None,), fault=Fault(parse.end, str(error)))


def _best(parses: list[Parse]) -> list[Parse]:
    """For each end, the few best readings that differ: sound ones, then those with late faults."""
    if len(parses) < 2:
        return parses
    by_end: dict[int, list[Parse]] = {}
    for parse in sorted(parses, key=lambda p: (-p.fault.at if p.fault else -inf, -p.rank)):
        kept = by_end.setdefault(parse.end, [])
        if len(kept) < _MOST_READINGS and all(parse.values != other.values for other in kept):
            kept.append(parse)
    return [parse for end in sorted(by_end, reverse=True) for parse in by_end[end]]
