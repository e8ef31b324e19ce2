"""Finds the plugins that were asked for, and reads what they say about themselves."""

from __future__ import annotations

import importlib
from collections.abc import Container, Iterable, Mapping
from types import MemberDescriptorType, ModuleType
from typing import Any

import attrs
import pluggy

from dwarven_smithy._base.blame import BASE, blame, guarded
from dwarven_smithy._base.hook_checks import PROJECT
from dwarven_smithy._base.words import brief, is_id, suggest
from dwarven_smithy._build.record_checks import check_record
from dwarven_smithy._engine.book.rulebook import PluginIdentity
from dwarven_smithy._records.fields import shapes
from dwarven_smithy._records.frozen import FrozenMap
from dwarven_smithy.errors import PluginError, RulesError

_BUNDLED = {
    "open-market": "dwarven_smithy._content.open_market",
    "fair-start": "dwarven_smithy._content.fair_start",
}
# Any other bundled name yields to an installed plugin, which may have had it first.
_RESERVED = ("open-market",)


def installed_plugins() -> tuple[str, ...]:
    """The names of the bundled and installed plugins, sorted. None of them is imported."""
    from importlib.metadata import entry_points  # Slow to import, and seldom needed.

    return tuple(sorted({*_BUNDLED, *entry_points(group=PROJECT).names}))


class _Loader(pluggy.PluginManager):
    """Loads an entry point. Its hooks are registered later, once it has been given its options."""

    found: Any = None

    def register(self, plugin: object, name: str | None = None) -> None:
        self.found = plugin


def find_plugin(name: str) -> Any:
    """Import the bundled or installed plugin of this name, and no other."""
    if name in _RESERVED:
        return importlib.import_module(_BUNDLED[name])
    from importlib.metadata import entry_points  # Slow to import, and seldom needed.

    # pluggy would take whichever it met first.
    if len(places := {entry.value for entry in entry_points(group=PROJECT, name=name)}) > 1:
        raise blame(name, f"is installed twice, as {' and '.join(sorted(places))}")
    loader = _Loader(PROJECT)
    guarded(name, loader.load_setuptools_entrypoints, PROJECT, name)
    if not loader.found and name in _BUNDLED:
        return importlib.import_module(_BUNDLED[name])
    if not loader.found:
        near = suggest(name, installed_plugins())
        message = f"plugin {brief(name)} is not installed{near}"
        raise PluginError(message, "missing-plugin", plugin=name)
    plugin = _instance(loader.found)
    if (own_name := identity(plugin).name) != name:
        raise blame(name, f"calls itself {own_name!r}; its entry point must have the same name")
    return plugin


def activated(plugins: Any, *, present: Container[str] = ()) -> dict[str, Any]:
    """The plugins by name, in the order of their names, so that the caller's order is lost.

    `present` names more plugins that will be active beside them.
    """
    if isinstance(plugins, str) or not isinstance(plugins, Iterable):
        example = "" if plugins is None else brief(plugins)
        raise RulesError(
            f"plugins must be a list, such as plugins=[{example}]",
            option="plugins",
        )
    by_name: dict[str, Any] = {}
    for given in plugins:
        plugin = find_plugin(given) if isinstance(given, str) else _instance(given)
        name = identity(plugin).name
        if name in by_name:
            raise blame(name, "is listed twice, or two plugins have this name", "name-clash")
        by_name[name] = plugin
    for name, plugin in by_name.items():
        needs = getattr(plugin, "requires", ())
        if not isinstance(needs, tuple | list) or not all(isinstance(n, str) for n in needs):
            raise blame(name, f"must give `requires` as a tuple of names, not {brief(needs)}")
        for needed in needs:
            if needed not in by_name and needed not in present:
                raise blame(name, f"needs plugin {needed!r}; add it to plugins", "missing-plugin")
    return dict(sorted(by_name.items()))


def _instance(plugin: Any) -> Any:
    return guarded(_label(plugin), plugin) if isinstance(plugin, type) else plugin


def _label(plugin: Any) -> str:
    name = getattr(plugin, "name", None)
    return name if isinstance(name, str) else getattr(plugin, "__name__", type(plugin).__name__)


def identity(plugin: Any) -> PluginIdentity:
    name, version = getattr(plugin, "name", None), getattr(plugin, "version", 1)
    if not isinstance(name, str) or not is_id(name) or name == BASE:
        raise blame(
            _label(plugin),
            f"needs a `name` of lower-case words joined by hyphens, other than {BASE!r}",
        )
    if type(version) is not int or version < 1:
        raise blame(name, f"needs a save `version` that counts up from 1, not {brief(version)}")
    return PluginIdentity(name, version, _options(name, plugin))


def _options(name: str, plugin: Any) -> Mapping[str, Any]:
    declared = ("name", "version", "requires")
    if not attrs.has(type(plugin)):
        own = [] if isinstance(plugin, ModuleType) else _kept_on(plugin)
        if state := [key for key in own if key not in declared and not key.startswith("smithy_")]:
            fault = f"keeps {state[0]!r} on itself; options are fields of an attrs.frozen class"
            raise blame(name, fault)
        return FrozenMap()
    check_record(name, type(plugin), object)
    options = {}
    for option, shape in shapes(type(plugin)).items():
        if option not in declared:
            value = options[option] = getattr(plugin, option)
            if shape.sort in ("seat", "card", "piece", "action"):
                raise blame(name, f"must declare its option {option!r} as int or str")
            if not shape.admits(value, 0, (), ()):
                raise blame(name, f"needs {shape} for its option {option}, not {brief(value)}")
    return FrozenMap(options)


def _kept_on(plugin: object) -> list[str]:
    """The attributes of an instance: in its dict, in slots, or as a named tuple's fields."""
    slots = [
        name
        for cls in type(plugin).__mro__
        for name, member in vars(cls).items()
        if isinstance(member, MemberDescriptorType) and not name.startswith("__")
    ]
    return [*getattr(plugin, "__dict__", ()), *slots, *getattr(plugin, "_fields", ())]


def with_options(plugin: Any, options: Mapping[str, Any]) -> Any:
    """The same plugin with other options."""
    name, _, current = identity(plugin := _instance(plugin))
    for option in options:
        if option not in current:
            raise blame(name, f"has no option {brief(option)}{suggest(option, current)}")
    if not options:
        return plugin
    changed = guarded(name, lambda: attrs.evolve(plugin, **options))
    identity(changed)
    return changed
