"""Says an ability's sentence in another language, from its parsed phrases.

Each phrase is a message with its choices written out, so a translator sees whole clauses. A clause
brings its own commas, and those that come together are made one.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from typing import Any, cast

from dwarven_smithy._base.words import short_name
from dwarven_smithy._records.phrases import PLACEHOLDER
from dwarven_smithy._sentences.forms import Doing, Instead, OwnAction, Reaction, Sentence
from dwarven_smithy._sentences.phrases import Noun, Phrase, slots_of
from dwarven_smithy._sentences.standing import AtTheEnd

# A noun is always an object, so these are all the forms that a language must give it.
NOUN_FORMS = {
    "a": "a {}",
    "each": "each {}",
    "plural": "any number of {}",
    "counted": "{{count}} of {}",
}
# Each is for the nouns of its sort that have no forms of their own.
STAND_INS = {
    "id": "card {name}",
    "type": "item of the type {name}",
    "kind": "card of the kind {name}",
}
FRAMES = (
    *("if {condition},", "{deeds} and {last}", "at the end,", "you may {deeds}"),
    *("you may pay {coins:coin} to {deeds}", "as an action, {deeds}"),
    "as an action, pay {coins:coin} to {deeds}",
)


class _UntranslatedError(Exception):
    pass


def translated(sentence: Sentence, words: Any) -> str:
    """Empty unless every part has a translation. `words` is a `Wording`."""
    try:
        text = " ".join(_Translator(words).clauses(sentence))
    except _UntranslatedError:
        return ""
    text = re.sub(r"(\s*,)+", ",", text).strip(", ")
    return f"{text[:1].upper()}{text[1:]}."


def noun_word(noun: Noun) -> str:
    return short_name(noun.word).replace("-", " ").replace("kings", "King's")


class _Translator:
    def __init__(self, words: Any) -> None:
        self._words = words

    def clauses(self, sentence: Sentence) -> Iterator[str]:
        if isinstance(sentence, Doing | Instead) and sentence.limit:
            yield self._phrase(sentence.limit)
        if isinstance(sentence, Reaction):
            yield self._phrase(sentence.when)
        if isinstance(sentence, AtTheEnd):
            yield self._said("at the end,")
        if isinstance(sentence, Doing | AtTheEnd) and sentence.condition:
            yield self._said("if {condition},", condition=self._phrase(sentence.condition))
        if isinstance(sentence, Doing):
            yield self._deeds(sentence)
        else:
            yield self._phrase(sentence.gain if isinstance(sentence, AtTheEnd) else sentence)

    def _deeds(self, sentence: Doing) -> str:
        *others, deeds = map(self._phrase, sentence.deeds)
        if others:
            deeds = self._said("{deeds} and {last}", deeds=", ".join(others), last=deeds)
        terms = "pay {coins:coin} to {deeds}" if sentence.price else "{deeds}"
        if isinstance(sentence, OwnAction):
            return self._said(f"as an action, {terms}", coins=sentence.price, deeds=deeds)
        if isinstance(sentence, Reaction) and sentence.is_optional:
            return self._said(f"you may {terms}", coins=sentence.price, deeds=deeds)
        return deeds

    def _phrase(self, phrase: Phrase, form: str = "", count: int = 1) -> str:
        """`form` and `count` are those that an outer phrase wants its noun in."""
        slots = slots_of(cast(Any, type(phrase)))
        values: dict[str, Any] = {name: getattr(phrase, name) for name in slots}
        choices = {name: values[name] for name in slots if type(slots[name]) is tuple}
        template = self._found(phrase.template(phrase.says, choices), values)
        for name, wanted in PLACEHOLDER.findall(template):
            part, inner = getattr(phrase, name), (wanted or form, values.get("count", count))
            if isinstance(part, Noun):
                values[name] = self._noun(part, *inner)
            elif isinstance(part, Phrase):
                values[name] = self._phrase(part, *inner)
        return str(self._words.filled(template, values))

    def _noun(self, noun: Noun, form: str, count: int) -> str:
        words, shape = self._words, NOUN_FORMS.get(form, NOUN_FORMS["a"])
        own = shape.format(noun_word(noun))
        if noun.sort == "general" or (noun.sort != "id" and self._find(own, {"count": count})):
            return self._said(own, count=count)
        name = words.card(noun.word) if noun.sort == "id" else words.name(noun.word)
        return self._said(shape.format(STAND_INS[noun.sort]), count=count, name=name)

    def _said(self, english: str, **values: object) -> str:
        return str(self._words.filled(self._found(english, values), values))

    def _found(self, english: str, values: Mapping[str, object]) -> str:
        if not (template := self._find(english, values)):
            raise _UntranslatedError
        return template

    def _find(self, english: str, values: Mapping[str, object]) -> str:
        told = [values[name] for name, form in PLACEHOLDER.findall(english) if not form]
        count = next((number for number in told if type(number) is int), None)
        return str(self._words.find(english, count=count))
