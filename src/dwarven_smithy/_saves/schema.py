"""A JSON Schema for what clients send and receive, made from the types that declare it."""

from __future__ import annotations

import copy
import typing
from collections.abc import Container, Mapping
from typing import Annotated, Any, Literal, NotRequired

import attrs
from typing_extensions import is_typeddict

from dwarven_smithy._api import Rules, rules_or_default
from dwarven_smithy._build.rules import widest_rules
from dwarven_smithy._engine.book.rulebook import registry_of
from dwarven_smithy._records.fields import ADDED_LATER, Seen, Shape, shapes
from dwarven_smithy._saves import layout
from dwarven_smithy._saves import update_layout as sent

Schema = dict[str, Any]

_TYPES = {int: "integer", str: "string", bool: "boolean"}
_TYPES_OF_SORTS = {"bool": "boolean", "int": "integer", "seat": "integer"}
_NOTES_OF_SORTS = {
    "seat": "A seat, from 0.",
    "card": "A card's id.",
    "piece": "A card's id, after `raw ` if it is raw.",
}
_HIDING = "without the fields that the viewer cannot see."
# The name and description of each family of records, by its name in the registry.
_FAMILIES = {
    "actions": ("Action", "What a seat can decide."),
    "events": ("Event", "Something that happened. Ignore a type that you do not know."),
    "pending": ("Pending", f"A decision or a step, {_HIDING}"),
    "memory": ("Memory", f"A plugin's own state, {_HIDING}"),
}
_ANY_PLUGINS_RECORD = {
    "description": "A plugin's record. A schema that is made for its rules has its fields.",
    "type": "object",
    # Without `tsType` it would be any string, and TypeScript could tell no record by its type.
    "properties": {"type": {"type": "string", "pattern": ":", "tsType": "`${string}:${string}`"}},
    "required": ["type"],
}

_SPOT = {
    "description": "A card that an action concerns, and where it lies: `[card, zone, seat]`. The "
    "card is as the view writes it, or null for the top of a deck. The zone is a key of "
    "`labels.zones`, `crafts`, or null for one out of sight. The seat is null for a common zone.",
    "type": "array",
    "prefixItems": [{"type": [name, "null"]} for name in ("string", "string", "integer")],
    "minItems": 3,
    "maxItems": 3,
    "tsType": "[card: string | null, zone: string | null, seat: number | null]",
}


def json_schema(rules: Rules | None = None) -> dict[str, Any]:
    """A JSON Schema (draft 2020-12) for updates, errors, and saved views, actions and events.

    With `rules` it gives the fields of their plugins' records too. Without, a plugin's record is
    any object whose ``type`` has a colon.
    """
    known = widest_rules() if rules is None else rules_or_default(rules)
    definitions = _Definitions()
    others = [] if rules else [definitions.add("PluginRecord", _ANY_PLUGINS_RECORD)]
    for field, (family, description) in _FAMILIES.items():
        members = [
            definitions.record(family, name, record)
            for name, record in getattr(registry_of(known), field).items()
        ]
        union = {"anyOf": members + others} if members or others else {"not": {}, "tsType": "never"}
        definitions.add(family, {"description": description, **union})
    view, saved_rules = definitions.layout(layout.SavedView), definitions.layout(layout.SavedRules)
    versions = {"plugins": {"type": "object", "additionalProperties": {"type": "integer"}}}
    checksum = {"checksum": _or_null({"type": "string"})}
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "SmithyMessage",
        "description": "What a Dwarven Smithy client sends or receives.",
        "oneOf": [
            definitions.envelope("view", {"view": view, "rules": saved_rules, **checksum}),
            definitions.envelope("action", {"action": _ref("Action"), **versions}),
            definitions.envelope("event", {"event": _ref("Event"), **versions}),
            definitions.layout(sent.Update),
            definitions.layout(sent.BriefUpdate),
            definitions.layout(sent.SentSmithyError),
        ],
        "$defs": copy.deepcopy(definitions.by_name),
    }


class _Definitions:
    """Each method that defines something returns a reference to it."""

    def __init__(self) -> None:
        self.by_name: dict[str, Schema] = {}

    def add(self, name: str, schema: Schema) -> Schema:
        self.by_name[name] = {"title": name, **schema}
        return _ref(name)

    def envelope(self, kind: str, body: Schema) -> Schema:
        formats = [*range(1, layout.FORMAT + 1)] if kind == "view" else [layout.MESSAGE_FORMAT]
        keys = {"format": {"enum": formats}, "type": {"const": kind}, **body}
        described = {"description": f"What `dumps` writes for one {kind}."}
        return self.add(f"Saved{kind.title()}", described | _object(keys, ["plugins", "checksum"]))

    def record(self, family: str, name: str, record: Any) -> Schema:
        fields = dict(shapes(record))
        optional = [field.name for field in attrs.fields(record) if field.metadata == ADDED_LATER]
        if family in ("Pending", "Memory"):
            fields = {"seat": Shape("seat", "seat", optional=True), **fields}
            optional += [
                field
                for field, shape in fields.items()
                if field != "seat" and (shape.seen_by or record.seen_by) is not Seen.EVERYONE
            ]
        keys = {"type": {"const": name}, **{field: _field(fields[field]) for field in fields}}
        title = "".join(map(str.capitalize, name.replace(":", "-").split("-"))) + family
        # Two plugins' names can run together alike, as `a-b:c` and `a:b-c` do.
        while title in self.by_name:
            title += "_"
        description = _description(record) or f"The {family.lower()} `{name}`."
        return self.add(title, {"description": description, **_object(keys, optional)})

    def layout(self, hint: Any) -> Schema:
        origin, parts = typing.get_origin(hint), typing.get_args(hint)
        if is_typeddict(hint):
            return self._class(hint)
        if origin is NotRequired:
            return self.layout(parts[0])
        if origin is Annotated:
            return self._marked(*parts)
        if type(None) in parts:
            return _or_null(self.layout(parts[0]))
        if origin is Literal:
            return {"enum": list(parts)}
        if origin is list:
            return {"type": "array", "items": self.layout(parts[0])}
        if origin is dict:
            values = True if parts[1] is Any else self.layout(parts[1])
            return {"type": "object", "additionalProperties": values}
        return {"type": _TYPES[hint]}

    def _marked(self, hint: Any, mark: Any) -> Schema:
        if isinstance(mark, sent.Note):
            return {**self.layout(hint), "description": mark.text}
        if mark == "spot":
            return self.add("Spot", _SPOT)
        return _ref(_FAMILIES[mark][0]) if mark in _FAMILIES else self.layout(hint)

    def _class(self, declared: Any) -> Schema:
        hints, optional = declared.__annotations__, {*declared.__optional_keys__}
        for key, hint in hints.items():
            if any(isinstance(mark, sent.Note) and mark.is_new for mark in typing.get_args(hint)):
                optional.add(key)
        keys = {key: self.layout(hint) for key, hint in hints.items()}
        schema = {"description": _description(declared), **_object(keys, optional)}
        return self.add(declared.__name__.removeprefix("Sent").removeprefix("Saved"), schema)


def _description(cls: type) -> str:
    return " ".join((cls.__doc__ or "").split())


def _ref(name: str) -> Schema:
    return {"$ref": f"#/$defs/{name}"}


def _or_null(schema: Schema) -> Schema:
    return {"anyOf": [schema, {"type": "null"}]}


def _object(properties: Mapping[str, object], optional: Container[str] = ()) -> Schema:
    return {
        "type": "object",
        "properties": properties,
        "required": [name for name in properties if name not in optional],
        "additionalProperties": False,
    }


def _field(shape: Shape) -> Schema:
    schema: Schema
    if isinstance(shape.choices, range):
        schema = {"type": "integer", "minimum": shape.choices[0], "maximum": shape.choices[-1]}
    elif shape.sort == "action":
        schema = _ref("Action")
    elif shape.choices:
        schema = {"enum": list(shape.choices)}
    else:
        schema = {"type": _TYPES_OF_SORTS.get(shape.sort, "string")}
    if shape.sort in _NOTES_OF_SORTS:
        schema["description"] = _NOTES_OF_SORTS[shape.sort]
    if shape.is_tuple:
        schema = {"type": "array", "items": schema}
        if shape.longest:
            schema["maxItems"] = shape.longest
    return _or_null(schema) if shape.optional else schema
