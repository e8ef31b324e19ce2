"""One action or event, saved by itself. It names its plugins' versions, and holds no rules."""

from __future__ import annotations

import sys
from collections.abc import Hashable, Iterable, Iterator, Mapping
from functools import lru_cache
from typing import Any

from dwarven_smithy._api import Rules
from dwarven_smithy._base.blame import BASE
from dwarven_smithy._base.words import hyphenated
from dwarven_smithy._build.rules import widest_rules
from dwarven_smithy._build.vocabulary import claim, origin
from dwarven_smithy._engine.book.rulebook import registry_of
from dwarven_smithy._records.actions import Action
from dwarven_smithy._records.events import Event
from dwarven_smithy._records.fields import values_of
from dwarven_smithy._saves.migrations import Migrations
from dwarven_smithy._saves.records import RecordReader, origin_of, record_reader, to_json
from dwarven_smithy._saves.rules import found, offered
from dwarven_smithy._saves.strict import (
    fault,
    require_keys,
    structure,
)


def saved_single(kind: str, record: Action | Event) -> dict[str, Any]:
    origins = [origin_of(type(part)) for part in (record, *values_of(record, "action"))]
    versions = {plugin: version for _, plugin, version in sorted(origins) if plugin != BASE}
    return {**({"plugins": versions} if versions else {}), kind: to_json(record)}


def read_single(kind: str, data: Any, rules: Rules | None, plugins: Iterable[object]) -> Any:
    """A client may leave `plugins` out, and is then taken to speak the plugin's current version."""
    require_keys({"plugins": None, **data}, ("format", "type", "plugins", kind), "$")
    versions = structure(data.get("plugins", {}), dict[str, int], "$.plugins")
    if min(versions.values(), default=1) < 1:
        raise fault("$.plugins", "a plugin's version counts from 1")
    given = offered(plugins)
    reader = _reader_of(list(versions), given) if rules is None else record_reader(rules, None)
    active = reader.plugins
    migrations = Migrations({name: versions[name] for name in versions if name in active}, active)
    classes = reader.actions if kind == "action" else reader.events
    return reader.record(classes, migrations.record(data[kind], classes, reader), f"$.{kind}")


def _reader_of(names: list[str], given: Mapping[str, Any]) -> RecordReader:
    plugins: dict[str, object] = {}
    for name in names:
        if name not in plugins:
            plugins[name] = found(name, given, None, "$.plugins")
            names += getattr(plugins[name], "requires", ())
    is_hashable = all(isinstance(plugin, Hashable) for plugin in plugins.values())
    return (_remembered_reader if is_hashable else _PluginReader)(*plugins.values())


class _PluginReader(RecordReader):
    """Knows every record of some plugins, whichever options and cards would bring it into play."""

    def __init__(self, *plugins: object) -> None:
        super().__init__(Rules(plugins=plugins) if plugins else widest_rules(), None, any_card=True)

    def named(self, classes: Mapping[str, type], name: str) -> type | None:
        if name not in classes and classes is self.actions and ":" not in name:
            return registry_of(widest_rules()).actions.get(name)
        if name in classes or not (plugin := self.plugins.get(name.rpartition(":")[0])):
            return classes.get(name)
        records = list(_subclasses(Action if classes is self.actions else Event))
        for record in records:
            if hyphenated(record.__name__) == name.rpartition(":")[2] and _defines(plugin, record):
                claim(record, plugin)
        return next((r for r in reversed(records) if (own := origin(r)) and own.name == name), None)


_remembered_reader = lru_cache(maxsize=8)(_PluginReader)


def _subclasses(base: type[Any]) -> Iterator[type]:
    for record in base.__subclasses__():
        yield from (record, *_subclasses(record))


def _defines(plugin: Any, record: type) -> bool:
    """Whether the class stands at the top of a module in the plugin's own package."""
    package = getattr(plugin, "__module__", None) or plugin.__name__
    is_at_top = getattr(sys.modules.get(record.__module__), record.__name__, None) is record
    return is_at_top and record.__module__.partition(".")[0] == package.partition(".")[0]
