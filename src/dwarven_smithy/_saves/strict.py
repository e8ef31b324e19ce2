"""A cattrs converter that coerces nothing and allows no unknown key, and errors with a path."""

from __future__ import annotations

import json
import typing
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import attrs
import cattrs
from cattrs.gen import make_dict_structure_fn

from dwarven_smithy._base.words import brief, printable, suggest
from dwarven_smithy.errors import PluginError, SaveError, SmithyError

# Each value costs far more as an object than as text: `{},` is 3 bytes, and becomes 72.
MAX_VALUES = 8_000_000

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


def _exactly(kind: type, then: Callable[[Any, Any], Any] | None = None) -> Callable[..., Any]:
    def structure(value: object, hint: object) -> Any:
        if type(value) is not kind:
            raise TypeError(f"expected {_NOUNS[kind]}, not {brief(value)}")
        return then(value, hint) if then else value

    return structure


def _tuple_hook(hint: Any, converter: cattrs.BaseConverter) -> Callable[..., Any]:
    """cattrs' own hook gathers every fault of a list, which can take gigabytes."""
    item_type = typing.get_args(hint)[0]
    item = converter.get_structure_hook(item_type)

    def structure(items: list[object], _: object) -> tuple[Any, ...]:
        read: list[object] = []
        try:
            for data in items:
                read.append(item(data, item_type))
        except (cattrs.BaseValidationError, TypeError, SaveError) as error:
            raise _first_fault(error, f"[{len(read)}]") from None
        return tuple(read)

    return _exactly(list, structure)


def _class_hook(cls: Any, converter: cattrs.BaseConverter) -> Callable[..., Any]:
    attrs.resolve_types(cls)
    return _exactly(dict, make_dict_structure_fn(cls, converter))


def _dict_hook(hint: Any, converter: cattrs.BaseConverter) -> Callable[..., Any]:
    value_type = typing.get_args(hint)[1]
    if value_type is Any:
        return _exactly(dict)
    value = converter.get_structure_hook(value_type)
    return _exactly(dict, lambda items, _: {key: value(items[key], value_type) for key in items})


def _is_a(container: object) -> Callable[[Any], bool]:
    return lambda hint: typing.get_origin(hint) is container


_converter = cattrs.Converter(forbid_extra_keys=True, omit_if_default=True)
for _kind in (int, str, bool):
    _converter.register_structure_hook(_kind, _exactly(_kind))
_converter.register_structure_hook_factory(_is_a(tuple), _tuple_hook)
_converter.register_structure_hook_factory(_is_a(dict), _dict_hook)
_converter.register_structure_hook_factory(attrs.has, _class_hook)

unstructure: Callable[[object], Any] = _converter.unstructure


def structure(data: object, cls: Any, path: str) -> Any:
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
        return unknown_key(path, min(error.extra_fields), attrs.fields_dict(error.cl))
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
    """It finds damage. It is no signature, as anyone can work it out anew."""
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
