"""A JSON Schema for what clients send and receive, made from the classes that write it."""

from __future__ import annotations

import typing
from collections.abc import Mapping
from typing import Any

import attrs

from dwarven_smithy._engine import Rules, rulebook_of, rules_or_default
from dwarven_smithy._records.fields import Seen, Shape, shapes
from dwarven_smithy._saves import layout

Schema = dict[str, Any]

_TYPES = {int: "integer", str: "string", bool: "boolean"}
_RECORDS = {"actions": "Action", "events": "Event", "pending": "Pending", "memory": "Memory"}
_OTHER_PLUGINS = {
    "type": "object",
    "properties": {"type": {"type": "string", "pattern": ":"}},
    "required": ["type"],
}


def json_schema(rules: Rules | None = None) -> dict[str, Any]:
    """A JSON Schema (draft 2020-12) for what `dumps` writes for views, actions and events.

    With `rules` it gives the fields of their plugins' records too. Without, a plugin's record is
    any object whose ``type`` has a colon.
    """
    parts = rulebook_of(rules_or_default(rules)).inventory
    others = [] if rules else [_OTHER_PLUGINS]
    definitions: Schema = {
        "Action": _any_of([_record(name, shapes(c)) for name, c in parts.actions.items()] + others),
        "Event": _any_of([_record(name, shapes(c)) for name, c in parts.events.items()] + others),
        "Pending": _any_of([_shown(name, cls) for name, cls in parts.pending.items()] + others),
        "Memory": _any_of([_shown(name, cls) for name, cls in parts.memory.items()] + others),
    }
    view, saved_rules = (_layout(cls, definitions) for cls in (layout.SavedView, layout.SavedRules))
    versions = {"plugins": {"type": "object", "additionalProperties": {"type": "integer"}}}
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": f"Dwarven Smithy views, actions and events, format {layout.FORMAT}",
        "oneOf": [
            _envelope("view", {"view": view, "rules": saved_rules}),
            _envelope("action", {"action": _ref("Action"), **versions}),
            _envelope("event", {"event": _ref("Event"), **versions}),
        ],
        "$defs": definitions,
    }


def _ref(name: str) -> Schema:
    return {"$ref": f"#/$defs/{name}"}


def _any_of(schemas: list[Any]) -> Any:
    return {"anyOf": schemas} if schemas else False


def _or_null(schema: Schema) -> Schema:
    return {"anyOf": [schema, {"type": "null"}]}


def _object(properties: Schema, optional: typing.Container[str] = ()) -> Schema:
    return {
        "type": "object",
        "properties": properties,
        "required": [name for name in properties if name not in optional],
        "additionalProperties": False,
    }


def _envelope(kind: str, body: Schema) -> Schema:
    return _object(
        {"format": {"const": layout.FORMAT}, "type": {"const": kind}, **body}, ["plugins"]
    )


def _layout(hint: Any, definitions: Schema) -> Schema:
    origin, parts = typing.get_origin(hint), typing.get_args(hint)
    if attrs.has(hint):
        name = hint.__name__.removeprefix("Saved")
        fields = typing.get_type_hints(hint, include_extras=True)
        optional = [f.name for f in attrs.fields(hint) if f.default is not attrs.NOTHING]
        definitions[name] = _object({k: _layout(fields[k], definitions) for k in fields}, optional)
        return _ref(name)
    if origin is typing.Annotated:
        return _ref(_RECORDS[parts[1]]) if parts[1] in _RECORDS else _layout(parts[0], definitions)
    if type(None) in parts:
        return _or_null(_layout(parts[0], definitions))
    if origin is tuple:
        return {"type": "array", "items": _layout(parts[0], definitions)}
    if origin is dict:
        values = True if parts[1] is Any else _layout(parts[1], definitions)
        return {"type": "object", "additionalProperties": values}
    return {"type": _TYPES[hint]}


def _field(shape: Shape) -> Schema:
    schema: Schema
    if isinstance(shape.choices, range):
        schema = {"type": "integer", "minimum": shape.choices[0], "maximum": shape.choices[-1]}
    elif shape.sort == "action":
        schema = _ref("Action")
    elif shape.choices:
        schema = {"enum": list(shape.choices)}
    else:
        schema = {
            "type": {"bool": "boolean", "int": "integer", "seat": "integer"}.get(
                shape.sort, "string"
            )
        }
    if shape.is_tuple:
        schema = {"type": "array", "items": schema}
        if shape.longest:
            schema["maxItems"] = shape.longest
    return _or_null(schema) if shape.optional else schema


def _record(name: str, fields: Mapping[str, Shape], optional: typing.Container[str] = ()) -> Schema:
    return _object({"type": {"const": name}, **{n: _field(s) for n, s in fields.items()}}, optional)


def _shown(name: str, record: Any) -> Schema:
    """A record in a view, which leaves out the fields that its seat does not see."""
    fields = {"seat": Shape("seat", "seat", optional=True), **shapes(record)}
    secret = [n for n, s in fields.items() if (s.seen_by or record.seen_by) is not Seen.EVERYONE]
    return _record(name, fields, set(secret) - {"seat"})
