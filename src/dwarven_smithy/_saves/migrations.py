"""Brings the parts that plugins saved up to those plugins' versions of today."""

from __future__ import annotations

import json
import typing
from collections.abc import Callable, Mapping
from functools import cache, partial
from typing import Annotated, Any, NotRequired

from typing_extensions import is_typeddict

from dwarven_smithy._base.blame import blame
from dwarven_smithy._base.hook_manager import HookManager
from dwarven_smithy._base.words import brief
from dwarven_smithy._build.discovery import identity
from dwarven_smithy._build.vocabulary import hooks_of
from dwarven_smithy._records.cards import Piece
from dwarven_smithy._records.fields import shapes
from dwarven_smithy._saves.layout import SavedZone, SavedZoneView
from dwarven_smithy._saves.records import RecordReader

_hints = cache(lambda saved: typing.get_type_hints(saved, include_extras=True))


class Migrations:
    """The migrations that one save needs. It is false if no plugin has a newer version."""

    def __init__(self, saved_versions: Mapping[str, int], plugins: Mapping[str, Any]) -> None:
        self._steps: dict[str, tuple[range, HookManager]] = {}
        # The new id of each card that was renamed, or `None` for one that was dropped.
        self._new_ids: dict[str, str | None] = {}
        for name, saved in saved_versions.items():
            version = identity(plugins[name]).version
            if saved > version:
                newer = f"is at save version {version}, but the save has {brief(saved)}; upgrade it"
                raise blame(name, newer, "newer-plugin")
            if saved < version:
                hooks = hooks_of(plugins[name])
                if not hooks.has("smithy_migrate"):
                    lacks = f"has no smithy_migrate for a save of its version {saved}"
                    raise blame(name, lacks, "no-migration")
                self._steps[name] = (range(saved, version), hooks)

    def __bool__(self) -> bool:
        return bool(self._steps)

    def __contains__(self, name: object) -> bool:
        """Whether a qualified name belongs to a plugin that is newer than the save."""
        return isinstance(name, str) and name.rpartition(":")[0] in self._steps

    def part(self, plugin: str, part: str, saved: dict[str, Any]) -> dict[str, Any]:
        if plugin not in self._steps:
            return saved
        versions, hooks = self._steps[plugin]
        for version in versions:
            arguments = {"version": version, "part": part, "saved": dict(saved)}
            saved = hooks.chain("smithy_migrate", _as_json, arguments)
            if not saved and part != "options":
                break
        return saved

    def cards(self, rows: Any) -> Any:
        """Migrate the rows of the cards, and note their new ids."""
        if not self._steps or not isinstance(rows, list):
            return rows
        migrated = []
        for row in rows:
            id = row.get("id") if isinstance(row, dict) else None
            if isinstance(id, str) and id in self:
                row = self._owned(row, "id", "card")
                if row.get("id") != id:
                    self._new_ids[id] = str(row["id"]) if "id" in row else None
                if not row:
                    continue
            migrated.append(row)
        return [
            {**row, "recipe": _each(row["recipe"], self._card)}
            if isinstance(row, dict) and "recipe" in row
            else row
            for row in migrated
        ]

    def value(self, data: Any, hint: Any, reader: RecordReader) -> Any:
        """Migrate JSON by its type in the layout. What is not of that type is refused later."""
        origin, parts = typing.get_origin(hint), typing.get_args(hint)
        if not self._steps or not isinstance(data, str | list | dict):
            return data
        if origin is Annotated and parts[0] is str:
            return self._name(parts[1], data)
        if origin is Annotated:
            return self.record(data, getattr(reader, parts[1]), reader)
        if origin is list:
            return _each(data, lambda item: self.value(item, parts[0], reader))
        if origin is dict and isinstance(data, dict):
            return {self.value(key, parts[0], reader): data[key] for key in data}
        if origin is NotRequired or type(None) in parts:
            return self.value(data, parts[0], reader)
        if not (is_typeddict(hint) and isinstance(data, dict)):
            return data
        if hint in (SavedZone, SavedZoneView) and data:
            data = self._owned(data, "name", "zone")
            if not data:
                return None  # Its plugin has dropped the zone.
        return {key: self.value(data[key], _hints(hint).get(key), reader) for key in data}

    def record(self, data: Any, classes: Mapping[str, type], reader: RecordReader) -> Any:
        """First its own plugin migrates a record. Its fields are then as its class declares."""
        if not (self._steps and isinstance(data, dict) and data):
            return data
        data = dict(self._owned(data, "type", "record"))
        record = reader.named(classes, str(data.get("type")))
        for name, shape in shapes(record).items() if record else ():
            migrate = partial(self._name, shape.sort)
            if shape.sort == "action":
                migrate = partial(self.record, classes=reader.actions, reader=reader)
            if name in data:
                data[name] = _each(data[name], migrate) if shape.is_tuple else migrate(data[name])
        return data or None

    def _owned(self, saved: dict[str, Any], key: str, part: str) -> dict[str, Any]:
        """Hand `saved` to the plugin whose name qualifies ``saved[key]``."""
        return self.part(str(saved.get(key)).rpartition(":")[0], part, saved)

    def _name(self, sort: str, name: Any) -> Any:
        if not isinstance(name, str):
            return name
        if sort in ("zone", "phase", "counter"):
            rest: dict[str, Any] = {"seat": None, "cards": []} if sort == "zone" else {}
            return str(self._owned({"name": name, **rest}, "name", sort).get("name", name))
        if sort == "effect":
            return " ".join(map(self._mark, name.split(" ")))
        return self._card(name) if sort in ("card", "piece") else name

    def _mark(self, word: str) -> str:
        """A used effect is saved as ``card/number``, and its card may have a new id."""
        card, slash, number = word.partition("/")
        return f"{self._card(card) or card}/{number}" if slash else word

    def _card(self, name: Any) -> Any:
        if not isinstance(name, str) or (piece := Piece(name)).card not in self._new_ids:
            return name
        new_id = self._new_ids[piece.card]
        return f"raw {new_id}" if new_id and piece.raw else new_id


def _each(items: Any, migrate: Callable[[Any], Any]) -> Any:
    """Migrate each item of a list, and leave out those that were dropped."""
    if not isinstance(items, list):
        return items
    return [new for old in items if (new := migrate(old)) is not None or old is None]


def _as_json(plugin: str, saved: object, _: object) -> Any:
    if not isinstance(saved, dict):
        raise blame(plugin, f"must return a dict from smithy_migrate, not {brief(saved)}")
    return json.loads(json.dumps(saved))
