"""Turns the engine's records into the layout's JSON, and checks JSON against the layout.

The check coerces nothing and allows no unknown key, and each of its errors has the fault's path.
"""

from __future__ import annotations

import json
import typing
import zlib
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import cache, partial
from typing import Any, NamedTuple, TypeVar, cast

import attrs
import cattrs
from cattrs.gen.typeddicts import make_dict_structure_fn
from typing_extensions import is_typeddict

from dwarven_smithy._base.words import brief, printable, suggest
from dwarven_smithy.errors import PluginError, SaveError, SmithyError

T = TypeVar("T")

# Each value costs far more as an object than as text: `{},` is 3 bytes, and becomes 72.
MAX_VALUES = 8_000_000

_EMPTY: tuple[object, ...] = (0, "", [])
_NOUNS = {
    int: "a whole number",
    str: "text",
    bool: "true or false",
    list: "a list",
    dict: "an object",
}


def fault(path: str, message: str, code: str = SaveError.code, **facts: object) -> SaveError:
    path = printable(path)
    return SaveError(f"{path}: {message}", code, path=path, **facts)


@contextmanager
def at(path: str) -> Iterator[None]:
    """Give a path to the errors of code that knows none."""
    try:
        yield
    except (SaveError, PluginError):
        raise
    except SmithyError as error:
        raise fault(path, str(error)) from error


def saved_as(cls: type[T], record: object, /, **given: object) -> T:
    """The JSON of the layout's class `cls`. Keys that are not `given` are fields of `record`."""
    data = {}
    for name, write, left_out in _keys(cls):  # type: ignore[arg-type]
        value = given[name] if name in given else write(getattr(record, name))
        if value not in left_out:
            data[name] = value
    return cast(T, data)


class _JsonKey(NamedTuple):
    name: str
    write: Callable[[Any], object]
    # The values for which the key is not written.
    left_out: tuple[object, ...]


@cache
def _keys(cls: Any) -> list[_JsonKey]:
    keys = []
    for name, hint in typing.get_type_hints(cls).items():
        # Where null says "none", 0 is a value like any other, such as a seat.
        empty = (None,) if type(None) in typing.get_args(hint) else _EMPTY
        keys.append(_JsonKey(name, _writer(hint), empty if name in cls.__optional_keys__ else ()))
    return keys


def _writer(hint: Any) -> Callable[[Any], object]:
    origin, parts = typing.get_origin(hint), typing.get_args(hint)
    if is_typeddict(hint):
        return partial(saved_as, hint)
    if origin is dict:
        return lambda items: dict(sorted(items.items()))
    if origin is list:
        write = _writer(parts[0])
        return lambda items: [*map(write, items)]
    if type(None) in parts:
        write = _writer(parts[0])
        return lambda value: None if value is None else write(value)
    # Some texts, such as a `Piece`, are of a subclass.
    return str.__str__ if hint is str else lambda value: value


def read_as(cls: Callable[..., T], saved: Mapping[str, object], /, **given: object) -> T:
    """The engine's record `cls`. Fields that are not `given` are the keys of `saved`."""
    fields = {key: tuple(value) if type(value) is list else value for key, value in saved.items()}
    return cls(**fields | given)


def _exactly(kind: type, then: Callable[[Any, Any], Any] | None = None) -> Callable[..., Any]:
    def structure(value: object, hint: object) -> Any:
        if type(value) is not kind:
            raise TypeError(f"expected {_NOUNS[kind]}, not {brief(value)}")
        return then(value, hint) if then else value

    return structure


def _list_hook(hint: Any, converter: cattrs.BaseConverter) -> Callable[..., Any]:
    """cattrs' own hook gathers every fault of a list, which can take gigabytes."""
    item_type = typing.get_args(hint)[0]
    item = converter.get_structure_hook(item_type)

    def structure(items: list[object], _: object) -> list[object]:
        read: list[object] = []
        try:
            for data in items:
                read.append(item(data, item_type))
        except (cattrs.BaseValidationError, TypeError, SaveError) as error:
            raise _first_fault(error, f"[{len(read)}]") from None
        return read

    return _exactly(list, structure)


def _class_hook(cls: Any, converter: cattrs.BaseConverter) -> Callable[..., Any]:
    return _exactly(dict, make_dict_structure_fn(cls, converter))


def _dict_hook(hint: Any, converter: cattrs.BaseConverter) -> Callable[..., Any]:
    value_type = typing.get_args(hint)[1]
    if value_type is Any:
        return _exactly(dict)
    value = converter.get_structure_hook(value_type)
    return _exactly(dict, lambda items, _: {key: value(items[key], value_type) for key in items})


def _is_a(container: object) -> Callable[[Any], bool]:
    return lambda hint: typing.get_origin(hint) is container


_converter = cattrs.Converter(forbid_extra_keys=True)
for _kind in (int, str, bool):
    _converter.register_structure_hook(_kind, _exactly(_kind))
_converter.register_structure_hook_factory(_is_a(list), _list_hook)
_converter.register_structure_hook_factory(_is_a(dict), _dict_hook)
_converter.register_structure_hook_factory(is_typeddict, _class_hook)


def structure(data: object, cls: Any, path: str) -> Any:
    """`data`, if it has the type `cls` of the layout."""
    return within(path, _converter.structure, data, cls)


def within(path: str, hook: Callable[..., Any], *arguments: object) -> Any:
    """Call a structure hook, whose faults have paths that start where `path` ends."""
    try:
        return hook(*arguments)
    except (cattrs.BaseValidationError, TypeError, SaveError) as error:
        raise _first_fault(error, path) from None


def _first_fault(error: BaseException, path: str) -> SaveError:
    if isinstance(error, cattrs.BaseValidationError):
        inner = error.exceptions[0]
        # A misspelt key is both unknown and missing, and the first says more.
        inner = next((e for e in error.exceptions if hasattr(e, "extra_fields")), inner)
        for note in getattr(inner, "__notes__", ()):
            if isinstance(note, cattrs.AttributeValidationNote):
                path += f".{note.name}"
        return _first_fault(inner, path)
    if isinstance(error, cattrs.ForbiddenExtraKeysError):
        known = attrs.fields_dict(error.cl) if attrs.has(error.cl) else error.cl.__annotations__
        return unknown_key(path, min(error.extra_fields), known)
    if isinstance(error, SaveError):
        facts = {**error.facts, "path": path + error.path}
        return SaveError(f"{path}{error}", error.code, **facts)
    if isinstance(error, KeyError):
        return fault(path, "it is missing")
    return fault(path, printable(str(error))[:200])


def unknown_key(path: str, key: str, known: typing.Iterable[str]) -> SaveError:
    return fault(f"{path}.{key[:80]}", f"the key {brief(key)} is unknown{suggest(key, known)}")


def require_keys(data: object, keys: typing.Collection[str], path: str) -> dict[str, Any]:
    """`data`, if it is an object with just these keys."""
    if not isinstance(data, dict):
        raise fault(path, f"expected an object, not {brief(data)}")
    for key in data:
        if key not in keys:
            raise unknown_key(path, key, keys)
    for key in keys:
        if key not in data:
            raise fault(f"{path}.{key}", "it is missing")
    return data


def has_too_many_values(text: str) -> bool:
    return len(text) > MAX_VALUES and sum(map(text.count, ",[{")) > MAX_VALUES


def parse_json(text: str) -> Any:
    if has_too_many_values(text):
        raise fault("$", f"it holds more than {MAX_VALUES:,} values", "too-large")
    if not text or text.isspace():
        raise fault("$", "it is empty, as if its writing was cut short")
    try:
        return json.loads(text, object_pairs_hook=_without_repeats)
    except json.JSONDecodeError as error:
        where = f"line {error.lineno}, column {error.colno}"
        raise fault("$", f"it is cut short or is not JSON: {error.msg} ({where})") from None
    except ValueError:
        raise fault("$", "it holds a number of thousands of digits") from None
    except RecursionError:
        raise too_deep() from None
    except MemoryError:
        raise fault("$", "there is not enough memory to read it", "too-large") from None


def canonical(data: object) -> str:
    return json.dumps(data, sort_keys=True, separators=(",", ":"))


def checksum(*texts: str) -> str:
    """A CRC-32, which finds damage. It is no signature, as anyone can work it out anew."""
    total = 0
    for text in texts:
        total = zlib.crc32(text.encode(), total)
    return f"{total:08x}"


def too_deep() -> SaveError:
    return fault("$", "it is nested far too deeply", "too-large")


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    data = dict(pairs)
    if len(data) < len(pairs):
        seen: set[str] = set()
        for key, _ in pairs:
            if key in seen:
                raise fault("$", f"an object has the key {brief(key)} twice")
            seen.add(key)
    return data
