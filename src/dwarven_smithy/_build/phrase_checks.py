"""Refuses a plugin's phrase that no sentence could use, or that could give a secret away."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import attrs

from dwarven_smithy._base.blame import blame
from dwarven_smithy._base.words import brief
from dwarven_smithy._engine.book.inventory import Inventory
from dwarven_smithy._records.fields import Seen, shapes
from dwarven_smithy._records.phrases import placeholders
from dwarven_smithy._sentences.phrases import Condition, Deed, Noun, Phrase, When, slots_of


def check_phrase(plugin: str, phrase: Any, inventory: Inventory, earlier: list[type[Phrase]]) -> None:
    if not (isinstance(phrase, type) and issubclass(phrase, When | Condition | Deed)):
        raise blame(plugin, f"gives {brief(phrase)} where a When, Condition or Deed belongs")
    for fault in _faults(phrase, inventory):
        raise blame(plugin, f"cannot use the class {phrase.__name__}: {fault}", "bad-record-class")
    # The parser is slow to load.
    from lark.exceptions import GrammarError

    from dwarven_smithy._sentences.grammar import grammar_with

    try:
        grammar_with((*earlier, phrase))
    except GrammarError:
        fault = f"has the phrase {phrase.says!r}, which reads like another"
        raise blame(plugin, fault, "name-clash") from None


def _faults(phrase: Any, inventory: Inventory) -> Iterator[str]:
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
            if event not in inventory.events.values():
                yield "its `event` must be a base event, or one that is listed in smithy_events"
            audiences = {event.seen_by, *(shape.seen_by for shape in shapes(event).values())}
            if audiences - {None, Seen.EVERYONE}:
                yield f"{event.__name__} holds a secret, which a sentence would give away"
