"""The sorts of phrase that sentences are made of. Plugins add theirs as the bundled ones are added.

A phrase's `says` is at once its rule in the grammar and the message that catalogues translate.
"""

from __future__ import annotations

import re
import typing
from collections.abc import Iterator, Mapping
from functools import cache
from itertools import product
from typing import Any, ClassVar, Literal, NamedTuple

import attrs

from dwarven_smithy._engine.extend.game import Game
from dwarven_smithy._engine.extend.position import Position
from dwarven_smithy._records.cards import Card
from dwarven_smithy._records.events import Event
from dwarven_smithy._records.phrases import PLACEHOLDER

Who = Literal["you", "a rival", "any player"]
# A `Literal` field is a choice of words. Usually each choice makes a message of its own. One with
# such a form, as in `{place:from}`, is translated on its own and put into the phrase.
CHOICE_FORMS = {
    **{word: f"{word} {{}}" for word in ("from", "in", "into", "to", "at")},
    "have": "{} have",
    "lack": "{} have no",
    "all": "{}",
}


class ValueBound(NamedTuple):
    """Such as "worth 3 or less"."""

    coins: int
    side: Literal["less", "more"]

    def admits(self, card: Card) -> bool:
        return card.value <= self.coins if self.side == "less" else card.value >= self.coins


@attrs.frozen
class Noun:
    """The cards that a sentence names, such as "gem". ``noun(card)`` says whether a card is one."""

    sort: Literal["general", "kind", "type", "id"]
    word: str
    # For a general word, such as "guild card": its kinds. `None` is every kind.
    kinds: frozenset[str] | None = None
    # For "gem or metal": the nouns after the first.
    others: tuple[Noun, ...] = ()
    worth: ValueBound | None = None

    def __call__(self, card: Card) -> bool:
        if self.worth and not self.worth.admits(card):
            return False
        if self.others and any(other(card) for other in self.others):
            return True
        if self.sort == "general":
            return self.kinds is None or card.kind in self.kinds
        if self.sort == "type":
            return card.kind == "item" and card.type == self.word
        return self.word == (card.kind if self.sort == "kind" else card.id)

    @property
    def singles(self) -> tuple[Noun, ...]:
        """The nouns of "gem or metal", one by one and without "worth"."""
        return Noun(self.sort, self.word, self.kinds), *self.others

    @property
    def fits_face_down(self) -> bool:
        """Whether every King's item is one, so that a face-down one keeps its secret."""
        return not self.worth and any(
            noun in (ANY_CARD, Noun("kind", "kings-item")) or "kings-item" in (noun.kinds or ())
            for noun in self.singles
        )


ANY_CARD = Noun("general", "card")
# It matches no card. It lets "for every 2 coins you have" be read like a count of cards.
COINS = Noun("general", "coin", frozenset())


class Phrase:
    """A frozen attrs record whose fields are `int`, `Literal` or `Noun`."""

    __slots__ = ()

    says: ClassVar[str] = ""
    """Its words, with a ``{field}`` for each field. ``{coins:coin}`` reads "2 coins", and
    ``{card:a}`` reads "a gem"."""
    also: ClassVar[tuple[str, ...]] = ()
    """Other ways to write it. A field that one leaves out has its default."""
    # Wordings that stand for some values of the fields, as "twice" does for 2. The engine says the
    # `said_as` in place of `says`, and only reads the `read_as`.
    said_as: ClassVar[Mapping[str, Mapping[str, Any]]] = {}
    read_as: ClassVar[Mapping[str, Mapping[str, Any]]] = {}
    # Whether it came with rulings 3. A game that was stored before them is read without it.
    is_new: ClassVar[bool] = False

    @classmethod
    def template(cls, english: str, choices: Mapping[str, Any]) -> str:
        """`english` with the choices written out, so that a translator gets whole clauses."""

        def written(found: re.Match[str]) -> str:
            name, form = found.groups()
            return in_form(form, str(choices[name])) if name in choices else found[0]

        return PLACEHOLDER.sub(written, english)


class When(Phrase):
    """What a reaction waits for, such as "when you sell a gem"."""

    __slots__ = ()

    event: ClassVar[type[Event] | tuple[type[Event], ...]]
    """The class of the event, which must be one that everyone sees whole."""
    who: Who = "you"
    """Whose events count. Make it a field, and the sentence says."""

    def matches(self, position: Position, event: Any) -> bool:
        """Whether this event counts."""
        return True


class Condition(Phrase):
    """What can follow "if", such as "you have the fewest coins"."""

    __slots__ = ()

    def holds(self, position: Position, owner: int) -> bool:
        """Whether it is so now. It must read no secret."""
        raise NotImplementedError


class Deed(Phrase):
    """What a reaction or an action does, such as "gain 2 coins"."""

    __slots__ = ()

    needs_them: ClassVar[bool] = False
    """Whether it concerns "them", and so needs a sentence that waits for a rival."""

    def do(self, game: Game, owner: int, them: int | None) -> None:
        """Do as much of it as can be done. `them` is the rival that the sentence waited for."""
        raise NotImplementedError


@cache
def slots_of(phrase: Any) -> Mapping[str, Any]:
    """What stands for each field that its words name: a class, or a tuple of choices."""
    hints = typing.get_type_hints(phrase)
    named = {name for text in (phrase.says, *phrase.also) for name, _ in PLACEHOLDER.findall(text)}
    slots = {}
    for name in [field.name for field in attrs.fields(phrase) if field.name in named]:
        hint, parts = hints[name], typing.get_args(hints[name])
        is_choice = typing.get_origin(hint) is Literal
        slots[name] = parts if is_choice else parts[0] if type(None) in parts else hint
    return slots


def in_form(form: str | None, choice: str) -> str:
    """Such as "from the warehouse". The place "you have" gets no "in" before it."""
    if form not in CHOICE_FORMS or not choice or choice.endswith((" have", " has")):
        return choice
    return CHOICE_FORMS[form].format(choice)


def spellings(
    phrase: Any, english: str, *, is_message: bool = False
) -> Iterator[tuple[str, dict[str, Any]]]:
    """One of a phrase's wordings for each combination of its choices, with those choices."""
    slots = slots_of(phrase)
    names = [
        name
        for name, form in PLACEHOLDER.findall(english)
        if type(slots.get(name)) is tuple and not (is_message and form in CHOICE_FORMS)
    ]
    for values in product(*(slots[name] for name in names)):
        choices = dict(zip(names, values, strict=True))
        yield phrase.template(english, choices), choices
