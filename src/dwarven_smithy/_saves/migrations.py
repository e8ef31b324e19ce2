"""Brings the parts that plugins saved up to those plugins' versions of today."""

from __future__ import annotations

import json
from collections.abc import Mapping
from typing import Any

from dwarven_smithy._engine.blame import blame, guarded
from dwarven_smithy._records.cards import Piece
from dwarven_smithy._records.words import brief
from dwarven_smithy._rules.discovery import identity
from dwarven_smithy._rules.hook_calls import Hooks

# The keys under which a save names a zone or a phase.
_NAMING_KEYS = {
    "phase": "phase",
    "zone": "zone",
    "source": "zone",
    "target": "zone",
    "deck": "zone",
}


class Migrations:
    def __init__(self, saved_versions: Mapping[str, int], plugins: Mapping[str, Any]) -> None:
        self._steps: dict[str, tuple[range, Any]] = {}
        # The new id of each card that was renamed, or `None` for one that was dropped.
        self._new_ids: dict[str, str | None] = {}
        for name, saved in saved_versions.items():
            version = identity(plugins[name]).version
            if saved > version:
                newer = f"is at save version {version}, but the save has {brief(saved)}; upgrade it"
                raise blame(name, newer, "newer-plugin")
            if saved < version:
                hooks = Hooks({name: plugins[name]}).functions("smithy_migrate")
                if not hooks:
                    lacks = f"has no smithy_migrate for a save of its version {saved}"
                    raise blame(name, lacks, "no-migration")
                self._steps[name] = (range(saved, version), hooks[0].it)

    def __bool__(self) -> bool:
        return bool(self._steps)

    def __contains__(self, name: object) -> bool:
        """Whether a qualified name belongs to a plugin that has moved on."""
        return isinstance(name, str) and name.rpartition(":")[0] in self._steps

    def part(self, plugin: str, part: str, saved: dict[str, Any]) -> dict[str, Any]:
        if plugin not in self._steps:
            return saved
        versions, migrate = self._steps[plugin]
        for version in versions:
            saved = guarded(plugin, migrate, version, part, dict(saved))
            if not isinstance(saved, dict):
                raise blame(plugin, f"must return a dict from smithy_migrate, not {brief(saved)}")
            saved = json.loads(guarded(plugin, json.dumps, saved))
            if not saved and part != "options":
                break
        return saved

    def cards(self, rows: Any) -> Any:
        """Migrate the rows of the cards, and note new ids for `everything`."""
        if not self._steps or not isinstance(rows, list):
            return rows
        migrated = []
        for row in rows:
            id = row.get("id") if isinstance(row, dict) else None
            if isinstance(id, str) and id in self:
                row = self.part(id.rpartition(":")[0], "card", row)
                if row.get("id") != id:
                    self._new_ids[id] = str(row["id"]) if "id" in row else None
                if not row:
                    continue
            migrated.append(row)
        return [
            {**row, "recipe": self.everything(row["recipe"])} if _has_recipe(row) else row
            for row in migrated
        ]

    def everything(self, data: Any, key: str = "") -> Any:
        """Migrate all that plugins own in some JSON. A list loses what was dropped."""
        if not self._steps:
            return data
        if isinstance(data, str):
            return self._name(data, key)
        if isinstance(data, list):
            migrated = (self.everything(item, key) for item in data)
            pairs = zip(data, migrated, strict=True)
            return [new for old, new in pairs if new is not None or old is None]
        if not isinstance(data, dict):
            return data
        part, tag = ("zone", "name") if key == "zones" else ("record", "type")
        if data.get(tag) in self:
            data = self.part(data[tag].rpartition(":")[0], part, data)
            if not data:
                return None
        # A player, a record or a zone may have the same name as a card.
        return {k: v if k in ("name", "type") else self.everything(v, k) for k, v in data.items()}

    def _name(self, name: str, key: str) -> str | None:
        if key in _NAMING_KEYS and name in self:
            saved: dict[str, Any] = {"name": name}
            if key != "phase":
                saved.update(seat=None, cards=[])
            renamed = self.part(name.rpartition(":")[0], _NAMING_KEYS[key], saved)
            return str(renamed.get("name", name))
        piece = Piece(name)
        if piece.card not in self._new_ids:
            return name
        new_id = self._new_ids[piece.card]
        return f"raw {new_id}" if new_id and piece.raw else new_id


def _has_recipe(row: object) -> bool:
    return isinstance(row, dict) and "recipe" in row
