"""Gives every action that the rules declare one number, or a few that spell it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import product
from math import prod
from typing import Any, NamedTuple

from dwarven_smithy._base.cache import Cache
from dwarven_smithy._base.words import brief
from dwarven_smithy._engine.table.refusals import not_an_action
from dwarven_smithy._records.actions import Action, Craft
from dwarven_smithy._records.fields import Shape, shapes
from dwarven_smithy._records.state import Cards
from dwarven_smithy.adapters._axes import Axes, label, size
from dwarven_smithy.errors import IllegalActionError
from dwarven_smithy.plugin import Discount

# A kind of action with more forms than this is spelt. Changing it would renumber some games.
_MOST_OF_ONE_KIND = 1_000

Numbers = tuple[int, ...]

# A range of more values than this is spelt as digits of this base, the highest first.
_BASE = 100
_REMEMBERED = 16_384


Values = tuple[Any, ...]


class _Whole(NamedTuple):
    """A choice that is a complete action."""

    kind: type[Any]
    values: Values


class _Letter(NamedTuple):
    """A choice that gives one field's value, or one element or digit of it."""

    kind: type[Any]
    field: str
    # What the digit is worth; 0 where the value is not spelt in digits.
    weight: int
    # `None` ends a tuple, or leaves an optional field empty.
    value: Any


class Numbering:
    """The whole actions come first, and the letters after them."""

    def __init__(self, axes: Axes) -> None:
        self._axes = axes
        wholes: list[_Whole] = []
        letters: list[_Letter] = []
        self.longest = 1
        for kind in axes.actions:
            listed, is_all = _listed_whole(axes, kind)
            wholes += [_Whole(kind, values) for values in listed]
            if not is_all:
                letters += self._alphabet(kind)
                self.longest = max(self.longest, sum(map(self._length, shapes(kind).values())))
        self._choices: list[_Whole | _Letter] = [*wholes, *letters]
        self._number_of = {choice: number for number, choice in enumerate(self._choices)}
        self.size = len(self._choices)
        self.letters = range(len(wholes), self.size)
        self._naming_seats = {
            kind for kind in axes.actions if any(s.sort == "seat" for s in shapes(kind).values())
        }
        self._known: Cache[tuple[Action, int], Numbers] = Cache(self._numbers, _REMEMBERED)
        self._spellings: Cache[tuple[type, str, Any], Numbers] = Cache(self._spelling, _REMEMBERED)
        # The engine lists the same objects again and again, and an id is far quicker than a hash.
        # Each entry keeps its action alive, so that no other can have that id.
        self._by_id: list[dict[int, tuple[Action, Numbers]]] = [{} for _ in range(axes.players)]

    def numbers(self, action: Action, seat: int) -> Numbers:
        if not isinstance(action, Action):
            raise not_an_action(action)
        return self._known[action, seat if type(action) in self._naming_seats else 0]

    def following(
        self, actions: Iterable[Action], seat: int, chosen: Numbers
    ) -> dict[int, Action | None]:
        """Each number that leads on from `chosen`, with the action that it completes, if any."""
        by_id, at = self._by_id[seat], len(chosen)
        if len(by_id) > _REMEMBERED:
            by_id.clear()
        found: dict[int, Action | None] = {}
        for action in actions:
            try:
                numbers = by_id[id(action)][1]
            except KeyError:
                _, numbers = by_id[id(action)] = action, self.numbers(action, seat)
            if not at:
                found[numbers[0]] = action if len(numbers) == 1 else None
            elif len(numbers) > at and numbers[:at] == chosen:
                found[numbers[at]] = action if len(numbers) == at + 1 else None
        return found

    def action(self, numbers: Numbers, seat: int) -> Action | None:
        """`None` if more numbers must follow."""
        choices = [self._choices[number] for number in numbers]
        if not choices:
            return None
        first = choices[0]
        fields = shapes(first.kind).values()
        rest = iter(choices)
        if isinstance(first, _Whole):
            values: Sequence[Any] = first.values
            next(rest)
        else:
            try:
                values = [self._read(first.kind, shape, rest) for shape in fields]
            except StopIteration:
                return None
        if (surplus := next(rest, None)) is not None:
            raise self._misspelt(surplus)
        action: Action = first.kind(
            **{
                shape.name: self._axes.relative(shape, value, -seat)
                for shape, value in zip(fields, values, strict=True)
            }
        )
        self._check(action)
        return action

    @cached_property
    def elements(self) -> list[int]:
        """The letters of tuples, whose order matters."""
        return [letter for letter in self.letters if self._shape(letter).is_tuple]

    def of_kinds(self, kinds: tuple[type, ...]) -> list[int]:
        return [n for n, choice in enumerate(self._choices) if issubclass(choice.kind, kinds)]

    def is_last(self, number: int) -> bool:
        """Whether a letter always completes its action."""
        letter, shape = self._letter(number), self._shape(number)
        is_fields_last = letter.value is None or (not shape.is_tuple and letter.weight <= 1)
        return is_fields_last and letter.field == list(shapes(letter.kind))[-1]

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(map(self.name, range(self.size)))

    def name(self, number: int) -> str:
        choice = self._choices[number]
        fields = shapes(choice.kind)
        if isinstance(choice, _Whole):
            words = map(label, fields.values(), choice.values)
            return str(choice.kind.notation.format_map(dict(zip(fields, words, strict=True))))
        shape = fields[choice.field]
        field = f"{self._axes.registry.names[choice.kind]}.{choice.field}"
        if choice.weight:
            return f"{field} += {choice.value} * {choice.weight}"
        if shape.is_tuple and choice.value is None:
            return f"{field} ends"
        return f"{field} = {label(shape, choice.value)}"

    def _letter(self, number: int) -> _Letter:
        letter = self._choices[number]
        assert isinstance(letter, _Letter)
        return letter

    def _shape(self, number: int) -> Shape:
        letter = self._letter(number)
        return shapes(letter.kind)[letter.field]

    def _weights(self, shape: Shape) -> list[int]:
        """What each digit of a wide range is worth; empty for any other field."""
        count, weights = size(self._axes.values(shape)), [1]
        while shape.sort == "int" and weights[0] * _BASE < count:
            weights.insert(0, weights[0] * _BASE)
        return weights if len(weights) > 1 else []

    def _length(self, shape: Shape) -> int:
        """The most letters that a field takes."""
        each = len(self._weights(shape)) or 1
        return each * (shape.longest or self._axes.cards_in_all) + 1 if shape.is_tuple else each

    def _alphabet(self, kind: type) -> Iterator[_Letter]:
        for name, shape in shapes(kind).items():
            values, weights = self._axes.values(shape), self._weights(shape)
            for weight in weights:
                digits = min(_BASE, (size(values) - 1) // weight + 1)
                yield from (_Letter(kind, name, weight, digit) for digit in range(digits))
            if not weights:
                yield from (_Letter(kind, name, 0, value) for value in values)
            if shape.is_tuple or shape.optional:
                yield _Letter(kind, name, 0, None)

    def _numbers(self, key: tuple[Action, int]) -> Numbers:
        action, seat = key
        self._check(action)
        kind, fields = type(action), shapes(type(action)).values()
        values = tuple([self._axes.relative(s, getattr(action, s.name), seat) for s in fields])
        if (number := self._number_of.get(_Whole(kind, values))) is not None:
            return (number,)
        numbers: Numbers = ()
        for shape, value in zip(fields, values, strict=True):
            numbers += self._spellings[kind, shape.name, value]
        return numbers

    def _spelling(self, key: tuple[type, str, Any]) -> Numbers:
        kind, field, value = key
        letters = self._spell(kind, shapes(kind)[field], value)
        return tuple(self._number_of[letter] for letter in letters)

    def _spell(self, kind: type, shape: Shape, value: Any) -> Iterator[_Letter]:
        weights = self._weights(shape)
        for element in (*value, None) if shape.is_tuple else (value,):
            if element is None or not weights:
                yield _Letter(kind, shape.name, 0, element)
                continue
            above_lowest = element - self._axes.values(shape)[0]
            for weight in weights:
                yield _Letter(kind, shape.name, weight, above_lowest // weight % _BASE)

    def _read(self, kind: type, shape: Shape, choices: Iterator[_Whole | _Letter]) -> Any:
        """The inverse of `_spell`. Raises `StopIteration` if the choices run out."""
        if not shape.is_tuple:
            return self._read_element(kind, shape, choices)
        elements = []
        while (element := self._read_element(kind, shape, choices)) is not None:
            elements.append(element)
        return tuple(elements)

    def _read_element(self, kind: type, shape: Shape, choices: Iterator[_Whole | _Letter]) -> Any:
        above_lowest = 0
        for place, weight in enumerate(self._weights(shape) or [0]):
            letter = next(choices)
            if not isinstance(letter, _Letter) or letter[:2] != (kind, shape.name):
                raise self._misspelt(letter)
            if place == 0 and letter.weight == 0:
                return letter.value
            if letter.weight != weight:
                raise self._misspelt(letter)
            above_lowest += letter.value * weight
        return self._axes.values(shape)[0] + above_lowest

    def _check(self, action: Action) -> None:
        if type(action) not in self._axes.actions:
            message = f"these rules have no action {brief(action)}"
            raise IllegalActionError(message, "unknown-action", action=action)
        if misfit := self._axes.book.misfit(action, self._axes.players):
            message = f"{brief(str(action))} has no number: {misfit}"
            raise IllegalActionError(message, "unknown-action", action=action)

    def _misspelt(self, choice: _Whole | _Letter) -> IllegalActionError:
        number = self._number_of[choice]
        message = f"the numbers spell no action: {number} ({self.name(number)}) is out of place"
        return IllegalActionError(message, "bad-action-number", number=number)


def _listed_whole(axes: Axes, kind: type) -> tuple[list[Values], bool]:
    """The field values of each action that is one choice, and whether that is all of its kind."""
    if kind is Craft:
        return _crafts(axes), False
    fields = shapes(kind).values()
    if prod(_count(axes, shape) for shape in fields) > _MOST_OF_ONE_KIND:
        return [], False
    return list(product(*(_all_values(axes, shape) for shape in fields))), True


def _count(axes: Axes, shape: Shape) -> int:
    """How many values a field has. It stops counting past the limit."""
    elements: int = size(axes.values(shape))
    if not shape.is_tuple:
        return elements + 1 if shape.optional else elements
    count = 1
    for _ in range(shape.longest or 0):
        count = count * elements + 1
        if count > _MOST_OF_ONE_KIND:
            break
    return count


def _all_values(axes: Axes, shape: Shape) -> Iterator[Any]:
    if shape.is_tuple:
        for length in range((shape.longest or 0) + 1):
            yield from product(axes.values(shape), repeat=length)
        return
    yield from axes.values(shape)
    if shape.optional:
        yield None


def _crafts(axes: Axes) -> list[Values]:
    """With every payment that the effects could allow, or else with the printed recipes."""
    book, sources = axes.book, axes.values(shapes(Craft)["source"])
    cards = [card for card in axes.cards if card in book.craftable]
    most = _MOST_OF_ONE_KIND // len(sources)
    payments = _possible_payments(axes, cards, most) or {
        card: [book.card_of[card].recipe] for card in cards
    }
    return [(card, source, paid) for card in cards for source in sources for paid in payments[card]]


def _possible_payments(axes: Axes, cards: Sequence[str], most: int) -> dict[str, list[Cards]]:
    """Each card's payments if every discount could be used at once. Empty if above `most`.

    It leaves out the stand-ins, which make the most payments and are the least used.
    """
    book = axes.book
    saved: set[str] = set()
    for bound in axes.effects:
        if isinstance(bound.effect, Discount):
            saved |= book.resources_called(bound.effect.resources)

    found = {}
    for card in cards:
        payments: set[Cards] = {()}
        for wanted in book.card_of[card].recipe:
            longer = {tuple(sorted((*paid, wanted))) for paid in payments}
            is_saved = wanted in saved and book.kind_of[card].discounted
            payments = longer | payments if is_saved else longer
            if len(payments - {()}) > most:
                return {}
        found[card] = sorted(payments - {()})
        most -= len(found[card])
    return found
