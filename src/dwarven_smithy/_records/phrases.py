"""English text that remembers what it was made from, so that it can be said in another language."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Any, NamedTuple, Self

from dwarven_smithy._base.words import brief, counted, is_id

# `{name}` or `{name:form}`.
PLACEHOLDER = re.compile(r"\{(\w+)(?::([^{}]*))?\}")

# Cached, as a prohibition may make a refusal for every action that is listed.
_is_code = lru_cache(maxsize=256)(is_id)
_OWN_TO_AN_ERROR = frozenset(("action", "args", "code", "facts", "plugin", "reason", "to_data"))


def placeholders(template: str) -> set[str]:
    """The names that a template asks for."""
    return {found[1] for found in PLACEHOLDER.finditer(template)}


class Refusal(str):
    """Why an action is refused, with a code and facts for programs and for translation.

    It is the English text, so return it wherever a reason goes::

        Refusal("too-dear", "{card:card} costs {price:coin}", card="ruby", price=5)

    :param code: Lower-case words joined by hyphens. It becomes the error's ``reason``, qualified by
        the plugin's name.
    :param template: The text, with a ``{name}`` for each fact that it tells.
    :param facts: Numbers, text, or tuples of them. They join the error's own.
    """

    code: str
    """A stable word for the cause."""
    template: str
    """What a catalogue translates."""
    facts: Mapping[str, Any]
    """The values for the template, by name."""

    def __new__(cls, code: str, template: str, /, **facts: object) -> Self:
        def fill(found: re.Match[str]) -> str:
            name, form = found.groups()
            if name not in facts:
                raise ValueError(f"the refusal {code!r} tells {{{name}}}, but has no such fact")
            return _written(facts[name], form)

        if not isinstance(code, str) or not _is_code(code):
            raise ValueError(f"a refusal starts with a code such as 'too-dear', not {brief(code)}")
        for name in facts:
            if name in _OWN_TO_AN_ERROR or name.startswith("_"):
                raise ValueError(f"a refusal's fact cannot be called {name!r}")
        refusal = super().__new__(cls, PLACEHOLDER.sub(fill, template))
        refusal.code, refusal.template, refusal.facts = code, template, facts
        return refusal

    def __getnewargs_ex__(self) -> tuple[tuple[str, str], Mapping[str, Any]]:
        return (self.code, self.template), self.facts


def _written(fact: object, form: str | None) -> str:
    """A fact as notation has it: with ids and seats' numbers, and no names."""
    if isinstance(fact, tuple):
        return ", ".join(_written(element, form) for element in fact)
    if form == "coin" and isinstance(fact, int):
        return counted(fact, "coin")
    return f"seat {fact}" if form == "seat" else str(fact)


class AbilitySentence(NamedTuple):
    """What one ability of a card says."""

    english: str
    author: str
    template: str
    arguments: Mapping[str, object]
    # The record of an ability that is written as a sentence, which has no template.
    parsed: Any = None


class GeneratedText(str):
    """Text that a card's abilities wrote. It is written anew if the card is used in other rules."""

    sentences: tuple[AbilitySentence, ...] = ()
    # The card's own text, which follows them.
    own = ""

    @classmethod
    def joined(cls, sentences: Iterable[AbilitySentence], own: str = "") -> Self:
        sentences = tuple(sentences)
        text = cls(" ".join([*(sentence.english for sentence in sentences), own]).strip())
        text.sentences, text.own = sentences, own
        return text
