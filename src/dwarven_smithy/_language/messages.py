"""Gathers every message that a player can be shown under a set of rules, for translators."""

from __future__ import annotations

import ast
import inspect
import re
from collections.abc import Iterable, Iterator
from functools import cache
from importlib import resources
from importlib.resources.abc import Traversable
from itertools import chain, product
from pathlib import Path
from typing import Any, cast

from dwarven_smithy._base.blame import BASE
from dwarven_smithy._build.rules import widest_rules
from dwarven_smithy._engine.book.rulebook import BareRules, registry_of, rulebook_of
from dwarven_smithy._language.catalogues import Message, files_within
from dwarven_smithy._language.narration import LABELS, fixed_words
from dwarven_smithy._language.translator import common_messages, messages_of
from dwarven_smithy._language.wording import (
    PLACES,
    Wording,
    counting_field,
    english_phase,
    english_zone,
    plain_words,
    plugin_of,
    plugin_title,
)
from dwarven_smithy._records.actions import Action, Done
from dwarven_smithy._records.cards import Card, author_of
from dwarven_smithy._records.fields import shapes
from dwarven_smithy._records.phrases import GeneratedText
from dwarven_smithy._sentences.bookkeeping import COUNTERS, is_sentences_counter
from dwarven_smithy._sentences.phrases import slots_of
from dwarven_smithy._tables.card_tables import terms_of
from dwarven_smithy.plugin import Counters, Score

# Each message with the plugin that it comes from, or with "" for the game and the card table.
Found = Iterator[tuple[str, Message]]

# For each call that takes a message, what its first arguments are.
_REFUSAL: dict[str, tuple[str, ...]] = {"Refusal": ("", "text")}
_OWN_CALLS = {
    "text": ("text",),
    "plural": ("text", "plural"),
    "word": ("context", "text"),
    "marked": ("text", "context"),
    **_REFUSAL,
}


def messages(rules: BareRules, plugin: str | None = None) -> list[Message]:
    """All of them or, with the name of a `plugin`, those that it adds to the game's."""
    found = [*_in_source(rules), *_of_records(rules), *_of_names(rules), *_of_cards(rules)]
    found += _of_sentences(rules)
    firsts: dict[tuple[str, str], tuple[str, Message]] = {}
    for author, message in sorted(found, key=lambda pair: (pair[0] != "", pair[0] != plugin)):
        if message.text:
            firsts.setdefault((message.context, message.text), (author, message))
    return [message for author, message in firsts.values() if plugin in (None, author)]


def untranslated(found: Iterable[Message], words: Wording) -> list[Message]:
    """Those that neither a catalogue nor a card's own columns translate."""
    cards = words.rules.cards.values()
    in_columns = {Message(card.name, "card") for card in cards if words.column(card, "name")}
    in_columns |= {Message(card.text) for card in cards if words.column(card, "text")}
    in_columns |= {Message(card.type, "word") for card in cards if words.column(card, "type")}
    return [
        message
        for message in found
        if message not in in_columns
        and not words.find(message.text, message.context, count=1 if message.plural else None)
    ]


def _in_source(rules: BareRules) -> Found:
    yield from (("", message) for message in _own_messages())
    for plugin in rules.plugins:
        yield plugin.name, Message(str(getattr(plugin, "says", "")))
        yield plugin.name, Message(plugin_title(plugin.name), "plugin")
        for message in _literals(_source_of(plugin), _REFUSAL):
            yield plugin.name, message


@cache
def _own_messages() -> list[Message]:
    return list(_literals(resources.files("dwarven_smithy"), _OWN_CALLS))


def _source_of(plugin: object) -> Path | None:
    """The package that a plugin is written in, or else its one file."""
    module = plugin if inspect.ismodule(plugin) else inspect.getmodule(type(plugin))
    if module is None or not getattr(module, "__file__", None):
        return None
    file = Path(str(module.__file__))
    return file.parent if module.__package__ else file


def _literals(source: Traversable | None, calls: dict[str, tuple[str, ...]]) -> Iterator[Message]:
    # Most files have no such call, and looking is quicker than parsing.
    has_call = re.compile(rf"\b({'|'.join(calls)})\(".encode()).search
    for file in files_within(source, ".py") if source else ():
        code = file.read_bytes()
        nodes = ast.walk(ast.parse(code, file.name)) if has_call(code) else ()
        for call in sorted((n for n in nodes if isinstance(n, ast.Call)), key=lambda n: n.lineno):
            name = getattr(call.func, "attr", None) or getattr(call.func, "id", "")
            literals = {
                part: argument.value
                for part, argument in zip(calls.get(name, ()), call.args, strict=False)
                if part and isinstance(argument, ast.Constant) and isinstance(argument.value, str)
            }
            if "text" in literals and name == "Refusal":
                yield _template(literals["text"], (keyword.arg or "" for keyword in call.keywords))
            elif "text" in literals:
                yield Message(**literals)


def _template(english: str, numbers: Iterable[str]) -> Message:
    """A template that tells a number may need plurals, though its English has one form."""
    return Message(english, plural=english if counting_field(english, numbers) else "")


def _of_records(rules: BareRules) -> Found:
    # Some bundled records are registered only where a card needs them, but are always listed.
    bundled = widest_rules()
    actions: dict[str, type[Action]] = {
        "done": Done,
        **registry_of(bundled).actions,
        **registry_of(rules).actions,
    }
    for name, action in actions.items():
        author = plugin_of(name)
        yield author, Message(LABELS.get(action, action.notation), "action")
        yield from ((author, Message(word, "typed")) for word in fixed_words(action))
        yield from ((author, message) for message in _told(action, action.says))
    for name, record in (
        *registry_of(rules).events.items(),
        *{**registry_of(bundled).pending, **registry_of(rules).pending}.items(),
        *registry_of(rules).memory.items(),
    ):
        english = getattr(record, "prompt", "") or getattr(record, "says", "")
        found = [*_told(record, english), Message(getattr(record, "declining", ""))]
        if not english:
            names = [name, *(field for field in shapes(record) if field != "seat")]
            found += [Message(plain_words(word), "word") for word in names]
        yield from ((plugin_of(name), message) for message in found)


def _told(record: type, english: str) -> Iterator[Message]:
    fields = shapes(record).values()
    yield _template(english, (f.name for f in fields if f.sort == "int" and not f.is_tuple))
    choices = (choice for f in fields if f.sort == "choice" for choice in f.choices or ())
    yield from (Message(choice, "word") for choice in choices if isinstance(choice, str))


def _of_names(rules: BareRules) -> Found:
    registry = registry_of(rules)
    for name in registry.zones:
        zone = english_zone(name)
        for text in (zone, *(place.format(zone=zone) for place in PLACES.values())):
            yield plugin_of(name), Message(text, "zone")
    for phase in rulebook_of(rules).phase_names:
        yield plugin_of(phase), Message(english_phase(phase), "phase")
    for name in (*registry.kinds, *registry.team_names):
        yield plugin_of(name), Message(plain_words(name), "word")
    for bound in registry.end_conditions:
        yield bound.plugin, Message(plain_words(bound.effect.name), "word")
    for bound in registry.standing_effects:
        if isinstance(bound.effect, Score):
            yield bound.plugin, Message(plain_words(bound.effect.label), "word")
    for bound in chain.from_iterable(registry.card_effects.values()):
        # A sentence's counters are among the words of sentences, without their numbers.
        if isinstance(bound.effect, Counters) and not is_sentences_counter(bound.effect.name):
            author = "" if bound.plugin == BASE else bound.plugin
            yield author, Message(plain_words(bound.effect.name), "word")


def _of_sentences(rules: BareRules) -> Found:
    from dwarven_smithy._sentences.grammar import all_phrases  # Few programs need the grammar.

    for phrase in all_phrases(terms_of(rules.plugins).phrases):
        numbers = [name for name, slot in slots_of(cast(Any, phrase)).items() if slot is int]
        for context, english in messages_of(phrase):
            message = Message(english, context) if context else _template(english, numbers)
            yield registry_of(rules).authors.get(phrase, ""), message
    for context, english in common_messages():
        yield "", Message(english, context) if context else _template(english, ["count"])
    yield from (("", Message(name, "word")) for name in COUNTERS)


def _of_cards(rules: BareRules) -> Found:
    for name, ability in terms_of(rules.plugins).abilities.items():
        templates = [ability.says]
        if not plugin_of(name):
            templates = _with_each_choice(ability)
        yield from ((plugin_of(name), m) for says in templates for m in _told(ability, says))
    for card in rules.cards.values():
        yield from ((author_of(card), message) for message in _of_card(card, rules))


def _with_each_choice(ability: Any) -> list[str]:
    """A bundled word's text is translated whole for each of its choices."""
    templates = [ability.says]
    for name, shape in shapes(ability).items():
        if shape.sort == "choice":
            ways = product(templates, shape.choices or ())
            templates = [says.replace(f"{{{name}}}", str(choice)) for says, choice in ways]
    return list(dict.fromkeys(templates))


def _of_card(card: Card, rules: BareRules) -> Iterator[Message]:
    yield Message(card.name, "card")
    yield Message(card.type, "word")
    if not isinstance(card.text, GeneratedText):
        yield Message(card.text)
        return
    yield Message(card.text.own)
    for sentence in card.text.sentences:
        for value in sentence.arguments.values():
            if isinstance(value, str) and value not in rules.cards:
                yield Message(plain_words(value), "word")
