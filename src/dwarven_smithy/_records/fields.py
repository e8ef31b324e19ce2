"""What a record's annotations declare: the values that a field can take, and who sees it.

Saving, hiding, sampling, parsing and numbering all work from these shapes.
"""

from __future__ import annotations

import enum
import types
import typing
from collections.abc import Collection, Mapping
from functools import lru_cache
from typing import Annotated, Any, Literal, NamedTuple, TypeAlias

import attrs

from dwarven_smithy._records.cards import Piece


class Seen(enum.Enum):
    """Who sees a zone, a record or a field."""

    EVERYONE = "everyone"
    """All seats, and spectators."""
    OWNER = "owner"
    """The seat that it belongs to."""
    NOBODY = "nobody"
    """No seat."""


# For the hot paths, as Python 3.11 is slow to find a member of an enum.
EVERYONE, OWNER, NOBODY = Seen


def admits(seen_by: Seen, viewer: int | None, owner: int | None) -> bool:
    """Whether `viewer` sees something of `owner`'s."""
    return seen_by is EVERYONE or (seen_by is OWNER and viewer is not None and viewer == owner)


@attrs.frozen
class Between:
    """The range of a whole number, ends included: ``Annotated[int, Between(0, 20)]``."""

    low: int
    high: int


@attrs.frozen
class UpTo:
    """The greatest length of a tuple: ``Annotated[tuple[CardId, ...], UpTo(3)]``."""

    length: int


class _Meaning(enum.Enum):
    SEAT = "seat"
    CARD = "card"
    RESOURCES = "resources"
    ZONE = "zone"
    PHASE = "phase"
    COUNTER = "counter"
    EFFECT = "effect"

    def __repr__(self) -> str:
        return self.name


Seat: TypeAlias = Annotated[int, _Meaning.SEAT]
CardId: TypeAlias = Annotated[str, _Meaning.CARD]
Resources: TypeAlias = Annotated[str, _Meaning.RESOURCES]
ZoneName: TypeAlias = Annotated[str, _Meaning.ZONE]
PhaseName: TypeAlias = Annotated[str, _Meaning.PHASE]
CounterName: TypeAlias = Annotated[str, _Meaning.COUNTER]
# Words with spaces between them, one of which is an effect's mark, such as `anvil/1`.
EffectName: TypeAlias = Annotated[str, _Meaning.EFFECT]
# Marks a field that stored records may lack. It is left out while it has its default.
ADDED_LATER = {"added_later": True}

Sort = Literal[
    "bool",
    "int",
    "text",
    "choice",
    "seat",
    "card",
    "piece",
    "resources",
    "zone",
    "phase",
    "counter",
    "effect",
    "action",
]
_PLAIN_SORTS: dict[object, Sort] = {bool: "bool", int: "int", str: "text", Piece: "piece"}


class Holdable:
    """The base of `Action`, which is the one record that a field of another can hold."""

    __slots__ = ()


class Shape(NamedTuple):
    """One field of a record. For a tuple, `sort` and `choices` describe each element."""

    name: str
    sort: Sort
    choices: range | tuple[str | int, ...] | None = None
    optional: bool = False
    is_tuple: bool = False
    longest: int | None = None
    seen_by: Seen | None = None
    # For the sort "action": `Action` itself, or the one class that the field takes.
    action: type = Holdable

    @property
    def is_finite(self) -> bool:
        if self.is_tuple and self.longest is None:
            return False
        return self.choices is not None or self.sort in ("bool", "seat", "card", "piece")

    def elements(self, seats: int, cards: Collection[str], pieces: Collection[str]) -> Any:
        """Every value that one element can take, in a fixed order."""
        by_sort = {"bool": (False, True), "seat": range(seats), "card": cards, "piece": pieces}
        return self.choices if self.choices is not None else by_sort.get(self.sort)

    def admits(
        self, value: object, seats: int, cards: Collection[str], pieces: Collection[str]
    ) -> bool:
        if value is None:
            return self.optional
        if not self.is_tuple:
            return self._admits_element(value, seats, cards, pieces)
        if type(value) is not tuple or (self.longest is not None and len(value) > self.longest):
            return False
        return all(self._admits_element(element, seats, cards, pieces) for element in value)

    def _admits_element(
        self, element: Any, seats: int, cards: Collection[str], pieces: Collection[str]
    ) -> bool:
        sort = self.sort
        if sort == "seat":
            return type(element) is int and 0 <= element < seats
        if sort in ("card", "piece"):
            return isinstance(element, str) and element in (cards if sort == "card" else pieces)
        if sort == "action":
            return self.has_type(element) and all(
                shape.admits(getattr(element, name), seats, cards, pieces)
                for name, shape in shapes(type(element)).items()
            )
        return self.has_type(element) and (self.choices is None or element in self.choices)

    def has_type(self, element: object) -> bool:
        """Checked apart from the range, because ``True == 1`` and ``1.0 == 1``."""
        if self.sort == "choice":
            return type(element) in map(type, self.choices or ())
        if self.sort in ("bool", "int", "seat"):
            return type(element) is (bool if self.sort == "bool" else int)
        return isinstance(element, self.action if self.sort == "action" else str)

    def __str__(self) -> str:
        if isinstance(self.choices, range):
            text = f"a whole number from {self.choices.start} to {self.choices.stop - 1}"
        elif self.choices:
            text = " or ".join(map(repr, self.choices))
        else:
            text = _NOUNS[self.sort]
        if self.is_tuple:
            limit = "" if self.longest is None else f" of at most {self.longest}"
            text = f"a tuple{limit}, each {text}"
        return text + (", or None" if self.optional else "")


_NOUNS = {
    "bool": "True or False",
    "int": "a whole number",
    "text": "text",
    "seat": "a seat",
    "card": "a card's id",
    "piece": "a card's id, with or without 'raw'",
    "resources": "a resource's id or kind",
    "zone": "a zone's name",
    "phase": "a phase's name",
    "counter": "a counter's name",
    "effect": "an effect's name",
    "action": "an action",
}

# The shapes are kept on the class itself. Dask sends a class of `__main__` to its workers by value,
# and they could not read its annotations again.
_SHAPES = "_smithy_shapes"


def shapes(record: type) -> Mapping[str, Shape]:
    """The fields of an attrs class. Raises `TypeError` for one that cannot be saved."""
    found: Mapping[str, Shape] | None = record.__dict__.get(_SHAPES)
    if found is None:
        try:
            hints = typing.get_type_hints(record, include_extras=True)
        except NameError as error:
            raise TypeError(f"its annotations need a name at module level: {error}") from error
        found = {
            field.name: _shape(Shape(field.name, "text"), hints.get(field.name))
            for field in attrs.fields(record)
        }
        setattr(record, _SHAPES, found)
    return found


class UnsavableError(TypeError):
    """A field's type that no save can hold. What to use instead depends on the sort of record."""

    def __str__(self) -> str:
        return "its field {!r} cannot be saved as {}".format(*self.args)


def _shape(shape: Shape, hint: Any) -> Shape:
    """Peel `hint` from the outside in, noting in `shape` what each layer declares."""
    origin, parts = typing.get_origin(hint), typing.get_args(hint)
    if origin is Annotated:
        shape = _shape(shape, parts[0])
        for mark in parts[1:]:
            shape = _marked(shape, mark)
        return shape
    if origin in (typing.Union, types.UnionType) and len(parts) == 2 and not shape.is_tuple:
        others = [part for part in parts if part is not type(None)]
        if len(others) == 1:
            return _shape(shape._replace(optional=True), others[0])
    if origin is tuple and parts[1:] == (...,) and not shape.is_tuple:
        return _shape(shape._replace(is_tuple=True), parts[0])
    if origin is Literal and {type(part) for part in parts} in ({str}, {int}):
        return shape._replace(sort="choice", choices=parts)
    if isinstance(hint, type) and hint in _PLAIN_SORTS:
        return shape._replace(sort=_PLAIN_SORTS[hint])
    if isinstance(hint, type) and issubclass(hint, Holdable):
        return shape._replace(sort="action", action=hint)
    raise UnsavableError(shape.name, getattr(hint, "__name__", hint))


def _marked(shape: Shape, mark: object) -> Shape:
    match mark:
        case Seen():
            return shape._replace(seen_by=mark)
        case Between(low, high):
            if shape.sort != "int" or type(low) is not int or type(high) is not int or low > high:
                raise TypeError(f"its field {shape.name!r} cannot have the range {mark}")
            return shape._replace(choices=range(low, high + 1))
        case UpTo(length):
            if not shape.is_tuple or type(length) is not int or length < 1:
                raise TypeError(f"its field {shape.name!r} cannot have the length {mark}")
            return shape._replace(longest=length)
        case _Meaning():
            return shape._replace(sort=mark.value)
    return shape


def values_of(record: object, *sorts: Sort) -> list[Any]:
    """Every element of the record's fields of these sorts."""
    found: list[Any] = []
    for name, shape in shapes(type(record)).items():
        if shape.sort in sorts and (value := getattr(record, name)) is not None:
            found += value if shape.is_tuple else (value,)
    return found


def hidden_fields(record: Any, viewer: int | None, owner: int | None) -> tuple[str, ...]:
    """The fields of `record` that `viewer` does not see."""
    sort: Any = type(record)
    return _hidden_fields(sort, record.seen_by, viewer is not None and viewer == owner)


@lru_cache(maxsize=1024)
def _hidden_fields(record: type, usually: Seen, is_owner: bool) -> tuple[str, ...]:
    seen = (EVERYONE, OWNER) if is_owner else (EVERYONE,)
    fields = shapes(record).values()
    return tuple(f.name for f in fields if f.name != "seat" and (f.seen_by or usually) not in seen)
