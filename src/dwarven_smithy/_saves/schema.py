"""A JSON Schema for what clients send and receive, made from the classes that write it."""

from __future__ import annotations

import copy
import typing
from collections.abc import Container, Mapping
from typing import Annotated, Any, Literal

import attrs

from dwarven_smithy._api import Rules, rules_or_default
from dwarven_smithy._build.rules import widest_rules
from dwarven_smithy._engine import (
    action_classes,
    event_classes,
    memory_classes,
    pending_classes,
)
from dwarven_smithy._records.fields import ADDED_LATER, Seen, Shape, shapes
from dwarven_smithy._saves import layout
from dwarven_smithy._saves.update_layout import (
    BriefUpdate,
    Note,
    SavedSmithyError,
    SavedUpdate,
    Spot,
    Without,
)

Schema = dict[str, Any]

_TYPES = {int: "integer", str: "string", bool: "boolean"}
_TYPES_OF_SORTS = {"bool": "boolean", "int": "integer", "seat": "integer"}
_NOTES_OF_SORTS = {
    "seat": "A seat, from 0.",
    "card": "A card's id.",
    "piece": "A card's id, after `raw ` if it is raw.",
}
_HIDING = "without the fields that the viewer cannot see."
# The name, classes and description of each family of records, by its mark in the layout.
_FAMILIES = {
    "actions": ("Action", action_classes, "What a seat can decide."),
    "events": (
        "Event",
        event_classes,
        "Something that happened. Ignore a type that you do not know.",
    ),
    "pending": ("Pending", pending_classes, f"A decision or a step, {_HIDING}"),
    "memory": ("Memory", memory_classes, f"A plugin's own state, {_HIDING}"),
}
_ANY_PLUGINS_RECORD = {
    "description": "A plugin's record. A schema that is made for its rules has its fields.",
    "type": "object",
    # Without `tsType` it would be any string, and TypeScript could tell no record by its type.
    "properties": {"type": {"type": "string", "pattern": ":", "tsType": "`${string}:${string}`"}},
    "required": ["type"],
}


def json_schema(rules: Rules | None = None) -> dict[str, Any]:
    """A JSON Schema (draft 2020-12) for updates, errors, and saved views, actions and events.

    With `rules` it gives the fields of their plugins' records too. Without, a plugin's record is
    any object whose ``type`` has a colon.
    """
    known = widest_rules() if rules is None else rules_or_default(rules)
    definitions = _Definitions()
    others = [] if rules else [definitions.add("PluginRecord", _ANY_PLUGINS_RECORD)]
    for family, classes, description in _FAMILIES.values():
        members = [
            definitions.record(family, name, record) for name, record in classes(known).items()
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
            definitions.layout(SavedUpdate),
            definitions.layout(BriefUpdate),
            definitions.layout(SavedSmithyError),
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
        formats = [1, layout.FORMAT] if kind == "view" else [layout.MESSAGE_FORMAT]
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
        if attrs.has(hint):
            return self._class(hint, hint.__name__.removeprefix("Saved"))
        if hint is Spot:
            return self._spot()
        if origin is Annotated:
            return self._marked(parts[0], parts[1:])
        if type(None) in parts:
            return _or_null(self.layout(parts[0]))
        if origin is Literal:
            return {"enum": list(parts)}
        if origin is tuple:
            return {"type": "array", "items": self.layout(parts[0])}
        if origin is dict:
            values = True if parts[1] is Any else self.layout(parts[1])
            return {"type": "object", "additionalProperties": values}
        return {"type": _TYPES[hint]}

    def _marked(self, hint: Any, marks: tuple[Any, ...]) -> Schema:
        match marks:
            case (*inner, Note(text)):
                return {**self._marked(hint, tuple(inner)), "description": text}
            case (Without(keys, name),):
                return self._class(hint, name, keys)
            case (mark,) if mark in _FAMILIES:
                return _ref(_FAMILIES[mark][0])
        return self.layout(hint)

    def _spot(self) -> Schema:
        items = [self.layout(hint) for hint in typing.get_type_hints(Spot).values()]
        schema = {"type": "array", "prefixItems": items, "minItems": 3, "maxItems": 3}
        typescript = "[card: string | null, zone: string | null, seat: number | null]"
        return self.add("Spot", {"description": _description(Spot), **schema, "tsType": typescript})

    def _class(self, saved: Any, name: str, without: Container[str] = ()) -> Schema:
        hints = typing.get_type_hints(saved, include_extras=True)
        keys = {key: self.layout(hint) for key, hint in hints.items() if key not in without}
        optional = [f.name for f in attrs.fields(saved) if f.default is not attrs.NOTHING]
        return self.add(name, {"description": _description(saved), **_object(keys, optional)})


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
