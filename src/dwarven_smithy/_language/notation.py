"""Reads the notation that `str(action)` writes."""

from __future__ import annotations

import unicodedata
from collections.abc import Iterator, Sequence
from typing import Any

from dwarven_smithy._base.words import brief, listed, short_name, suggest
from dwarven_smithy._build.rules import rules_or_default, widest_rules
from dwarven_smithy._engine.book.card_index import CardIndex
from dwarven_smithy._engine.book.rulebook import BareRules, registry_of, rulebook_of
from dwarven_smithy._records.actions import LONE_NONE, Action
from dwarven_smithy._records.fields import Shape, shapes
from dwarven_smithy._records.options import MAX_PLAYERS
from dwarven_smithy.errors import NotationError, UnknownCardError

MAX_NOTATION = 2**16
_MAX_DIGITS = 400


def parse_action(text: str, rules: BareRules | None = None) -> Action:
    """The action that `text` stands for, whether or not it is legal anywhere.

    Letter case and extra spaces are forgiven, and a plugin's card may go by its short name.
    Without `rules`, every bundled card and action is known.

    :raises NotationError: for text that is no action under these rules.
    """
    rules = widest_rules() if rules is None else rules_or_default(rules)
    if not isinstance(text, str) or len(text) > MAX_NOTATION:
        raise NotationError(f"an action is a short text, not {brief(text)}", text=brief(text))
    words = unicodedata.normalize("NFC", text.lower()).split()
    verbs: dict[str, list[type[Action]]] = {}
    for action in registry_of(rules).actions.values():
        verbs.setdefault(action.notation.split()[0], []).append(action)
    if not words or words[0] not in verbs:
        verb = words[0] if words else ""
        help = suggest(verb, verbs) or f"; an action starts with {listed(verbs, 'or')}"
        raise NotationError(f"{brief(verb)} is no action{help}", text=text)

    reader = _NotationReader(rulebook_of(rules), words)
    readings = [found for action in verbs[words[0]] for found in reader.readings(action)]
    if readings:
        # A card's short name may be another action's word, and what is written exactly comes first.
        return next((a for a in readings if Action.__str__(a).split() == words), readings[0])
    usage = listed((repr(_usage(action)) for action in verbs[words[0]]), "or")
    raise NotationError(
        f"cannot read {brief(' '.join(words))}: {reader.fault} (the form is {usage})",
        reader.code,
        text=text,
    )


def _usage(action: type[Action]) -> str:
    return action.notation.format_map({n: _placeholder(s) for n, s in shapes(action).items()})


def _placeholder(shape: Shape) -> str:
    if shape.sort == "choice":
        word = "|".join(map(str, shape.choices or ()))
    else:
        words = {"card": "CARD", "piece": "[raw] CARD", "seat": "SEAT", "bool": "yes|no"}
        word = words.get(shape.sort, "NUMBER")
    return f"{word} ..." if shape.is_tuple else word


class _NotationReader:
    """Matches words against a notation, and remembers the fault that came furthest."""

    def __init__(self, book: CardIndex, words: Sequence[str]) -> None:
        self._book, self._words = book, words
        self._furthest = -1
        self.fault, self.code = "", NotationError.code

    def _fail(self, at: int, fault: str, code: str = NotationError.code) -> None:
        if at > self._furthest:
            self._furthest, self.fault, self.code = at, fault, code

    def readings(self, action: type[Action]) -> Iterator[Action]:
        for fields in self._matches(action, action.notation.split(), 0):
            try:
                yield action(**fields)
            except Exception as error:  # The author's own validators.
                self._fail(len(self._words) + 1, f"{action.__name__} refuses it: {brief(error)}")

    def _matches(self, action: type[Action], parts: list[str], at: int) -> Iterator[dict[str, Any]]:
        word = self._words[at] if at < len(self._words) else None
        if not parts:
            if word is None:
                yield {}
            self._fail(at, f"{brief(word)} is too much")
        elif word is None:
            self._fail(at, "it stops too soon")
        elif parts[0][0] != "{":
            if word == parts[0]:
                yield from self._matches(action, parts[1:], at + 1)
            self._fail(at, f"expected {parts[0]!r}, not {brief(word)}")
        else:
            shape = shapes(action)[parts[0][1:-1]]
            for value, after in self._values(shape, at, len(parts) - 1):
                for fields in self._matches(action, parts[1:], after):
                    yield {shape.name: value, **fields}

    def _values(self, shape: Shape, at: int, parts_left: int) -> Iterator[tuple[object, int]]:
        """Each way to read a field at `at`, with the position after it."""
        if self._words[at] == "none" and (shape.optional or shape.is_tuple):
            yield () if shape.is_tuple else None, at + 1
        elif self._words[at] == LONE_NONE and shape.is_tuple and "none" in (shape.choices or ()):
            yield ("none",), at + 1
        found: list[tuple[object, int]] = []
        while at < len(self._words) and (read := self._element(shape, at)):
            if not shape.is_tuple:
                yield read
                return
            found.append(read)
            at = read[1]
        # The rest of the notation takes at most two words a part, so a shorter tuple cannot fit.
        for length in range(len(found), max(len(found) - 2 * parts_left - 1, 0), -1):
            yield tuple(element for element, _ in found[:length]), found[length - 1][1]

    def _element(self, shape: Shape, at: int) -> tuple[object, int] | None:
        word = self._words[at]
        if shape.sort == "piece" and word == "raw" and at + 1 < len(self._words):
            return (f"raw {card}", at + 2) if (card := self._card(at + 1)) else None
        if shape.sort in ("card", "piece"):
            return (card, at + 1) if (card := self._card(at)) else None
        if shape.sort in ("choice", "bool"):
            choices = {str(c): c for c in shape.choices or ()} or {"yes": True, "no": False}
            if word in choices:
                return choices[word], at + 1
            self._fail(at, f"{brief(word)} does not fit here{suggest(word, choices)}")
            return None
        digits = word.removeprefix("-")
        allowed = shape.choices or range(MAX_PLAYERS)
        if digits.isdecimal() and len(digits) < _MAX_DIGITS and int(word) in allowed:
            return int(word), at + 1
        self._fail(at, f"expected {shape._replace(is_tuple=False)}, not {brief(word)}")
        return None

    def _card(self, at: int) -> str | None:
        word = self._words[at]
        try:
            return self._book.find_card(word).id
        except UnknownCardError as error:
            alike = [repr(id) for id in self._book.all_cards if short_name(id) == word]
            fault = f"{word!r} could be {listed(alike, 'or')}" if alike else str(error)
            self._fail(at, fault, "unknown-card")
            return None
