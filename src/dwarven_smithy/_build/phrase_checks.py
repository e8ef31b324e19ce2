"""Refuses a plugin's phrase that no sentence could use, or that could give a secret away."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

import attrs

from dwarven_smithy._base.blame import blame
from dwarven_smithy._base.words import brief
from dwarven_smithy._engine.book.registry import Registry
from dwarven_smithy._records.fields import Seen, shapes
from dwarven_smithy._records.phrases import PLACEHOLDER, placeholders
from dwarven_smithy._sentences.deeds import VERBS
from dwarven_smithy._sentences.forms import parts_of
from dwarven_smithy._sentences.phrases import (
    Condition,
    Deed,
    Noun,
    Phrase,
    When,
    slots_of,
    spellings,
)
from dwarven_smithy._sentences.words import Nouns

_PARTS = {When: "when", Condition: "condition"}
_JOINED = re.compile(" (and|or) ")


def check_phrase(plugin: str, phrase: Any, registry: Registry) -> None:
    if not (isinstance(phrase, type) and issubclass(phrase, When | Condition | Deed)):
        raise blame(plugin, f"gives {brief(phrase)} where a When, Condition or Deed belongs")
    for fault in _faults(phrase, registry):
        raise blame(plugin, f"cannot use the class {phrase.__name__}: {fault}", "bad-record-class")


def check_wordings(phrases: tuple[type[Phrase], ...], registry: Registry) -> None:
    """Reads back each plugin's phrase, and each bundled verb with an "and" or "or" to split at."""
    from dwarven_smithy._sentences.grammar import grammar_with, wordings  # Few plugins need them.
    from dwarven_smithy._sentences.parser import Parser

    grammar, nouns = grammar_with(phrases, False), Nouns((), registry.kinds)
    phrase: Any
    for phrase in (*phrases, *VERBS):
        part = next((p for sort, p in _PARTS.items() if issubclass(phrase, sort)), "effects")
        samples = (sample for words, _, _ in wordings(phrase) for sample in _samples(phrase, words))
        for sample in samples if phrase in phrases else filter(_JOINED.search, samples):
            parses = [p for p in Parser(sample, grammar, nouns, "").parses(part) if not p.fault]
            best = [p.values for p in parses if p.rank == parses[0].rank]
            # A plugin's phrase may take the place of a bundled one, but only of the whole.
            if phrase not in phrases and all(len(effects) == 1 for (effects,) in best):
                continue
            found: list[Any] = [
                type(part) for part in parts_of(tuple(best)) if type(part) in phrases
            ]
            for rival in (rival for rival in found if rival is not phrase):
                fault = f"has the phrase {rival.says!r}, which clashes with {phrase.says!r}"
                raise blame(registry.authors[rival], fault, "name-clash")


def _samples(phrase: Any, english: str) -> Iterator[str]:
    def example(found: re.Match[str]) -> str:
        if slots_of(phrase).get(found[1]) is int:
            return "2 coins" if found[2] == "coin" else "2"
        return {"a": "a gem", "one": "a gem"}.get(found[2], "gems")

    return (PLACEHOLDER.sub(example, template) for template, _ in spellings(phrase, english))


def _faults(phrase: Any, registry: Registry) -> Iterator[str]:
    if not attrs.has(phrase):
        yield "it must be decorated with @attrs.frozen"
    fields = attrs.fields_dict(phrase)
    needed = {name for name, field in fields.items() if field.default is attrs.NOTHING}
    for english in (phrase.says, *phrase.also):
        if not (english and needed <= placeholders(english) <= fields.keys()):
            yield "its `says` must be words, with a {field} for each of its fields"
    for name, slot in slots_of(phrase).items():
        if slot not in (int, Noun) and type(slot) is not tuple:
            yield f"its field {name!r} must be an int, a Literal or a Noun"
    for base, method in ((Condition, "holds"), (Deed, "do")):
        if issubclass(phrase, base) and getattr(phrase, method) is getattr(base, method):
            yield f"it needs a method {method}()"
    if issubclass(phrase, When):
        given = getattr(phrase, "event", None)
        for event in given if type(given) is tuple else (given,):
            if event not in registry.events.values():
                yield "its `event` must be a base event, or one that is listed in smithy_events"
            audiences = {event.seen_by, *(shape.seen_by for shape in shapes(event).values())}
            if audiences - {None, Seen.EVERYONE}:
                yield f"{event.__name__} holds a secret, which a sentence would give away"
