"""Refuses a plugin's record class if it could not be saved, hidden, sampled or numbered."""

from __future__ import annotations

import inspect
import re
import warnings
from collections.abc import Collection, Iterator, Mapping
from itertools import chain, product
from types import SimpleNamespace
from typing import Any

import attrs

from dwarven_smithy._base.blame import blame, guarded
from dwarven_smithy._base.words import brief, is_id
from dwarven_smithy._engine.extend.effects import Ability
from dwarven_smithy._engine.extend.plugin_records import Decision, Memory, Picking, Step
from dwarven_smithy._records.actions import Action
from dwarven_smithy._records.events import Event
from dwarven_smithy._records.fields import Seen, Shape, UnsavableError, shapes
from dwarven_smithy._records.pending import StateRecord

_WIDEST_RANGE = 2**31 - 1


def check_record(plugin: str, record: Any, base: type | tuple[type, ...]) -> None:
    if not (isinstance(record, type) and issubclass(record, base)):
        wanted = " or ".join(b.__name__ for b in (base if isinstance(base, tuple) else (base,)))
        raise blame(plugin, f"gives {brief(record)} where a subclass of {wanted} belongs")
    for fault in _faults(record):
        raise blame(plugin, f"cannot use the class {record.__name__}: {fault}", "bad-record-class")
    if issubclass(record, Memory):
        guarded(plugin, record)
    # Only a warning, since a plugin may have a field of that name for ends of its own.
    if issubclass(record, Decision) and "at_once" in attrs.fields_dict(record):
        fault = "is a field, so seats do not decide at once; leave out the annotation"
        warnings.warn(f"plugin {plugin!r}: {record.__name__}.at_once {fault}", stacklevel=2)


def _faults(record: Any) -> Iterator[str]:
    if not _is_decorated(record):
        yield "it must be decorated with @attrs.frozen"
    if not _is_frozen(record) or record.__hash__ is None:
        yield "it is mutable; decorate it with @attrs.frozen"
    if record.__eq__ is object.__eq__ and issubclass(record, Action | Event | StateRecord):
        yield "it must be equal by value; leave out eq=False"
    try:
        fields = shapes(record)
    except UnsavableError as error:
        yield f"{error}; use {_types_for(record)}"
    except TypeError as error:
        yield str(error)
    if issubclass(record, Action | Event | StateRecord):
        yield from _secrecy_faults(record, fields)
        yield from _field_faults(record, fields)
    if issubclass(record, Action):
        yield from _notation_faults(record, fields)
    if issubclass(record, Picking):
        yield from _picking_faults(record)
    for base, methods in ((Decision, ("options", "resolve")), (Step, ("run",))):
        for method in methods:
            if issubclass(record, base) and getattr(record, method) is getattr(base, method):
                yield f"it needs a method {method}()"
    for method in ("resolve", "run") if issubclass(record, Decision | Step) else ():
        if inspect.isgeneratorfunction(getattr(record, method, None)):
            yield f"its {method}() would never run; remove its yield"
    if issubclass(record, Decision) and not (isinstance(record.answers, tuple) and record.answers):
        yield "it needs `answers`, a tuple of the classes of the actions that answer it"
    extra = ("seat",) if issubclass(record, Action) else ()
    for attribute in ("says", "prompt"):
        for name in re.findall(r"\{([^:}]*)", str(getattr(record, attribute, ""))):
            if name not in (*fields, *extra):
                yield f"its `{attribute}` names {{{name}}}, which is not one of its fields"


def _types_for(record: type) -> str:
    """What a field of such a record can be, so that the advice is never refused in its turn."""
    if issubclass(record, Ability):
        return "int, str, Literal, CardId or Resources"
    if not issubclass(record, Action | Event | StateRecord):
        return (
            "bool, int (for a fraction, in hundredths), str, Literal, or a tuple[..., ...] of one"
        )
    if issubclass(record, Event):
        return "bool, int, str, Literal, Seat, CardId or Piece, or a tuple[..., ...] of one"
    return "bool, Annotated[int, Between(0, 9)], Literal, Seat, CardId or Piece"


def _picking_faults(record: Any) -> Iterator[str]:
    for method in ("choices", "finish"):
        if getattr(record, method) is getattr(Picking, method):
            yield f"it needs a method {method}()"
    for bound in ("least", "most"):
        if callable(getattr(record, bound)):
            yield f"its `{bound}` must be a number, a field or a property, not a method"
    if type(record.least) is type(record.most) is int and record.least > record.most:
        yield "its `least` is more than its `most`"


def _is_decorated(record: type) -> bool:
    """Whether the class has fields of its own, and not just those of its base."""
    inherited = [attrs.fields(base) for base in record.__mro__[1:] if attrs.has(base)]
    return attrs.has(record) and all(attrs.fields(record) is not other for other in inherited)


def _is_frozen(record: Any) -> bool:
    try:
        record.__setattr__(SimpleNamespace(), "anything", None)
    except Exception as error:
        return isinstance(error, attrs.exceptions.FrozenInstanceError)
    return False


def _field_faults(record: Any, fields: Mapping[str, Shape]) -> Iterator[str]:
    for field in attrs.fields(record):
        shape, name = fields[field.name], field.name
        if name == "type" or name.startswith("_") or field.alias != name or not field.init:
            yield f"its field {name!r} needs a plain public name other than 'type'"
        if name in ("seen_by", "notation", "says", "prompt", "answers", "per_seat"):
            yield f"its {name!r} became a field; leave out the annotation, or use ClassVar"
        if shape.sort == "resources":
            yield f"its field {name!r} cannot be Resources; use CardId"
        if shape.sort == "action":
            if issubclass(record, Action):
                yield f"its field {name!r} cannot be an action, which no notation could hold"
        elif not (shape.is_finite or issubclass(record, Event)):
            yield (
                f"its field {name!r} needs a finite range, such as Annotated[int, Between(0, 9)], "
                "a Literal, or Annotated[tuple[CardId, ...], UpTo(3)]"
            )
        if isinstance(shape.choices, range) and shape.choices[_WIDEST_RANGE:]:
            yield f"its field {name!r} has over {_WIDEST_RANGE:,} values"
        if issubclass(record, Memory) and (field.default is attrs.NOTHING or name == "seat"):
            yield f"its field {name!r} needs a default, and a name other than 'seat'"


def _secrecy_faults(record: Any, fields: Mapping[str, Shape]) -> Iterator[str]:
    if not isinstance(record.seen_by, Seen):
        yield "its `seen_by` must be a member of Seen, set without an annotation"
    for name, shape in fields.items():
        if shape.seen_by is None:
            continue
        if issubclass(record, Action):
            yield f"an action is secret or public as a whole, so {name!r} can have no Seen"
        if issubclass(record, Event) and shape.seen_by is not Seen.EVERYONE and not shape.optional:
            yield f"its secret field {name!r} must allow None, which is what others are told"


def _notation_faults(record: Any, fields: Mapping[str, Shape]) -> Iterator[str]:
    notation = getattr(record, "notation", None)
    if not isinstance(notation, str) or not is_id(notation.split(" ")[0]):
        yield "it needs a `notation` that starts with a lower-case word, such as 'bid {coins}'"
    words = str(notation).split(" ")
    if sorted(word for word in words if not is_id(word)) != sorted(f"{{{n}}}" for n in fields):
        yield "its `notation` must be lower-case words and each {field} once, with single spaces"
    if sum(shape.is_tuple for shape in fields.values()) > 1:
        yield "its notation can hold only one tuple"
    for name, shape in fields.items():
        if shape.optional and shape.is_tuple:
            yield f"its tuple {name!r} cannot be None, which would read like an empty one"
        if shape.sort == "choice":
            words = [choice for choice in shape.choices or () if isinstance(choice, str)]
            if not all(map(is_id, words)) or ("none" in words and shape.optional):
                yield f"the choices of {name!r} must be lower-case words without spaces"


def notations_overlap(one: Any, other: Any, cards: Collection[str]) -> bool:
    """Whether some text could be read as either action."""
    return one.notation.split()[0] == other.notation.split()[0] and any(
        len(first) == len(second)
        and all(not a.isdisjoint(b) for a, b in zip(first, second, strict=True))
        for first, second in product(_spellings(one, cards), _spellings(other, cards))
    )


def _spellings(action: Any, cards: Collection[str]) -> list[list[set[str]]]:
    """The forms of the notation, each as the set of words that every position can hold."""
    parts = []
    for word in action.notation.split():
        shape = shapes(action).get(word.strip("{}")) if word[0] == "{" else None
        parts.append(_forms(shape, cards) if shape else [[{_token(word)}]])
    return [list(chain(*forms)) for forms in product(*parts)]


def _forms(shape: Shape, cards: Collection[str]) -> list[list[set[str]]]:
    if shape.sort in ("card", "piece"):
        words = set(cards)
    elif shape.sort == "choice":
        words = {_token(str(choice)) for choice in shape.choices or ()}
    else:
        words = {"yes", "no"} if shape.sort == "bool" else {"0"}
    forms = [[words], [{"raw"}, words]] if shape.sort == "piece" else [[words]]
    if shape.is_tuple:
        forms = [form * n for form in forms for n in range(1, min(shape.longest or 6, 6) + 1)]
    return [*forms, [{"none"}]] if shape.optional or shape.is_tuple else forms


def _token(word: str) -> str:
    """All numbers count as one word."""
    return "0" if word.lstrip("-").isdecimal() else word
