"""Says an ability's sentence in another language, and lists the messages that this takes."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import product
from typing import Any, cast

from dwarven_smithy._base.words import short_name
from dwarven_smithy._records.phrases import PLACEHOLDER
from dwarven_smithy._records.zones import BASE_KINDS
from dwarven_smithy._sentences.deeds import COSTS, VERBS, Clause, LookAndKeep, Pay, Verb
from dwarven_smithy._sentences.phrases import (
    CHOICE_FORMS,
    Noun,
    Phrase,
    in_form,
    slots_of,
    spellings,
)
from dwarven_smithy._sentences.speaker import ANOTHER_ACTS, FRAMES, Speaker, third_person
from dwarven_smithy._sentences.whens import TurnBegins, TurnEnds
from dwarven_smithy._sentences.words import SUBJECTS

# A noun is always an object, so these are all the forms that a language must give it.
_NOUN_FORMS = {
    "a": "a {}",
    "each": "each {}",
    "plural": "any number of {}",
    "counted": "{{count}} of {}",
}
# A name that has no such forms follows one of these nouns, which is declined in its place.
_UNDECLINED = {
    "id": "card {name}",
    "type": "item of the type {name}",
    "kind": "card of the kind {name}",
}
_USUAL_NOUNS = ("card", "resource", "guild card", "coin", "weapon", "armour", "shield", "mundane")


class UntranslatedError(Exception):
    """A part has no translation, so the whole is said in English."""


def _noun_word(name: str) -> str:
    return short_name(name).replace("-", " ").replace("kings", "King's")


def _as_own(place: str) -> str:
    """Some languages have a word for the subject's own place, whoever the subject is."""
    return re.sub("^(your|their) ", "one's own ", re.sub("^(you|they) have", "one has", place))


def _choice_message(form: str, value: str) -> str:
    is_holding = form == "in" and value.endswith((" have", " has"))
    return f"that {value}" if is_holding else in_form(form, value)


def _of_another(template: str) -> str:
    return f"(another) {third_person(template)}"


class Translator(Speaker):
    def __init__(self, words: Any) -> None:
        """`words` is a `Wording`."""
        super().__init__()
        self._words = words

    def template(self, english: str, values: dict[str, Any], context: str) -> str:
        if not (template := self._find(english, values, context)):
            raise UntranslatedError
        return template

    def _find(self, english: str, values: dict[str, Any], context: str = "") -> str:
        told = [values[name] for name, form in PLACEHOLDER.findall(english) if not form]
        count = next((number for number in told if type(number) is int), None)
        return str(self._words.find(english, context, count=None if context else count))

    def filled(self, template: str, values: dict[str, Any]) -> str:
        """`choice` has put each choice in its form, so the placeholder must not do so again."""
        bare = PLACEHOLDER.sub(lambda p: f"{{{p[1]}}}" if p[2] in CHOICE_FORMS else p[0], template)
        return str(self._words.filled(bare, values))

    def action(self, terms: str, condition: str, **values: str) -> str:
        return f"{condition} {self.say(f'as an action, {terms}', **values)}".strip()

    def verb(self, clause: Clause, voice: str) -> str:
        if voice == "cost":
            return self.phrase(clause.deed, context="cost")
        if clause.subject == "you":
            return self.phrase(clause.deed)
        if isinstance(clause.deed, Verb):
            return self.phrase(clause.deed, edit=_of_another)
        return self.say("does this: {deed}", deed=self.phrase(clause.deed))

    def has_ending(self, clause: Clause, voice: str) -> bool:
        return clause.subject != "you"

    def choice(self, form: str, value: str) -> str:
        if form not in ("have", "lack", "subject", "at"):
            own = ("your ", "you ") if self.subject == "you" else ("their ", "they ")
            value = _as_own(value) if value.startswith(own) else value
        return value and self.template(_choice_message(form, value), {}, "sentence")

    def nouns(self, noun: Noun, form: str, count: int, different: bool) -> str:
        first, *others = noun.singles
        said = [self._noun(first, form, count, count)]
        said += [self._noun(other, form, count, "").strip() for other in others]
        text = self.joined(said, "or")
        return self.worth(noun, self.say("different {card}", card=text) if different else text)

    def _noun(self, noun: Noun, form: str, count: int, shown: int | str) -> str:
        """The `count` picks the plural, and is `shown` only before the first noun of a list."""
        words, shape = self._words, _NOUN_FORMS.get(form, _NOUN_FORMS["a"])
        english = shape.format(_noun_word(noun.word))
        # A designer's word with braces must not be taken for a template.
        has_forms = (
            noun.sort != "id" and "{" not in noun.word and self._find(english, {"count": count})
        )
        if noun.sort != "general" and not has_forms:
            english = shape.format(_UNDECLINED[noun.sort])
        name = words.card(noun.word) if noun.sort == "id" else words.name(noun.word)
        template = self.template(english, {"count": count, "name": name}, "")
        return self.filled(template, {"count": shown, "name": name})


def messages_of(phrase: type[Phrase]) -> Iterator[tuple[str, str]]:
    """The context and the English of each message that a phrase is said with."""
    slots = slots_of(cast(Any, phrase))
    for wording in () if phrase is LookAndKeep else (phrase.says, *phrase.said_as):
        for english, _ in spellings(phrase, wording, is_message=True):
            if phrase in COSTS:
                yield "cost", english
            if phrase is not Pay:
                yield "", english
            if phrase in VERBS:
                yield "", _of_another(english)
        for name, form in PLACEHOLDER.findall(wording):
            for value in filter(None, slots[name]) if form in CHOICE_FORMS else ():
                for said in (value,) if form in ("have", "lack", "at") else (value, _as_own(value)):
                    yield "sentence", _choice_message(form, said)


def common_messages() -> Iterator[tuple[str, str]]:
    """Those of the frame, the subjects and the nouns."""
    yield from (("", frame) for frame in FRAMES)
    yield from ((ANOTHER_ACTS, when.says) for when in (TurnBegins, TurnEnds))
    yield from (("sentence", subject) for subject in SUBJECTS)
    nouns = (*_USUAL_NOUNS, *(_noun_word(kind.name) for kind in BASE_KINDS), *_UNDECLINED.values())
    yield from (("", form.format(noun)) for noun, form in product(nouns, _NOUN_FORMS.values()))
