"""The options, cards and plugins of a save, and plugins' migrations."""

from __future__ import annotations

import json
from collections.abc import Hashable, Iterable, Mapping
from typing import Any
from weakref import WeakKeyDictionary

import attrs

from dwarven_smithy._engine.blame import blame, guarded
from dwarven_smithy._engine.options import OPTION_NAMES
from dwarven_smithy._records.cards import COLUMNS, Card
from dwarven_smithy._records.words import brief, is_id
from dwarven_smithy._rules.assembly import SavedCards
from dwarven_smithy._rules.discovery import find_plugin, identity, with_options
from dwarven_smithy._rules.hook_calls import Hooks
from dwarven_smithy._rules.rules import Rules
from dwarven_smithy._saves.layout import SavedCard, SavedPlugin, SavedRules
from dwarven_smithy._saves.strict import at, fault, require_keys, structure, unstructure
from dwarven_smithy.errors import RulesError

_MAX_REMEMBERED = 16

_texts: WeakKeyDictionary[Rules, str] = WeakKeyDictionary()
_remembered: dict[Hashable, tuple[Rules, Migrations, object]] = {}


def canonical(data: object) -> str:
    return json.dumps(data, sort_keys=True, separators=(",", ":"))


def saved_rules(rules: Rules) -> SavedRules:
    options, cards, plugins = rules._key
    return SavedRules(
        attrs.asdict(options),
        tuple(SavedPlugin(p.name, p.version, dict(p.options)) for p in plugins),
        tuple(map(saved_card, cards)),
    )


def saved_card(card: Card) -> SavedCard:
    cells = {column: getattr(card, column) for column in COLUMNS}
    return SavedCard(**cells, extra=dict(sorted(card.extra.items())))


def rules_text(rules: Rules) -> str:
    text = _texts.get(rules)
    if text is None:
        text = _texts[rules] = canonical(unstructure(saved_rules(rules)))
    return text


class Migrations:
    """Brings the parts that plugins saved up to those plugins' versions of today."""

    def __init__(self, saved_versions: Mapping[str, int], plugins: Mapping[str, Any]) -> None:
        self._steps: dict[str, tuple[range, Any]] = {}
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

    def __contains__(self, name: str) -> bool:
        """Whether a qualified name belongs to a plugin that has moved on."""
        return name.rpartition(":")[0] in self._steps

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

    def everything(self, data: Any, key: str = "") -> Any:
        """Migrate each card, zone and record in some JSON. A list loses those that are dropped."""
        if not self._steps or not isinstance(data, list | dict):
            return data
        if isinstance(data, list):
            migrated = (self.everything(item, key) for item in data)
            return [new for old, new in zip(data, migrated, strict=True) if new or not old]
        part, tag = {"cards": ("card", "id"), "zones": ("zone", "name")}.get(
            key, ("record", "type")
        )
        name = data.get(tag)
        if isinstance(name, str) and name in self:
            return self.part(name.rpartition(":")[0], part, data) or None
        return {inner: self.everything(value, inner) for inner, value in data.items()}


def offered(plugins: Iterable[object]) -> dict[str, Any]:
    """The caller's plugins by name. Names alone add nothing, as those are found anyway."""
    if isinstance(plugins, str) or not isinstance(plugins, Iterable):
        raise RulesError(f"plugins must be a list, not {brief(plugins)}", option="plugins")
    objects = [with_options(plugin, {}) for plugin in plugins if not isinstance(plugin, str)]
    return {identity(plugin).name: plugin for plugin in objects}


def found(name: str, given: Mapping[str, Any], rules: Rules | None, path: str) -> Any:
    """The plugin that a save names. With `rules`, nothing is imported."""
    if not is_id(name):
        raise fault(path, f"{brief(name)} is no plugin's name")
    if rules is None:
        return given[name] if name in given else find_plugin(name)
    if name not in rules._book.parts.plugins:
        message = f"it needs plugin {brief(name)}, which these rules lack"
        raise fault(path, message, "missing-plugin", plugin=name)
    return rules._book.parts.plugins[name]


def read_rules(
    data: object, rules: Rules | None, plugins: Iterable[object]
) -> tuple[Rules, Migrations]:
    text = canonical(data)
    if rules is not None and text == rules_text(rules):
        return rules, Migrations({}, {})
    given = offered(plugins) if rules is None else rules._book.parts.plugins
    key = (text, rules is None, *(p if isinstance(p, Hashable) else id(p) for p in given.values()))
    known = _remembered.get(key)
    if known is None:
        if len(_remembered) >= _MAX_REMEMBERED:
            _remembered.clear()
        # `given` is kept too, so that the ids in the key stay its own.
        known = _remembered[key] = (*_built(data, rules, given), given)
    if rules is not None and known[0] != rules:
        message = f"it was saved under other rules ({_difference(known[0], rules)})"
        raise fault("$.rules", message, "other-rules")
    return rules or known[0], known[1]


def _built(data: Any, rules: Rules | None, given: Mapping[str, Any]) -> tuple[Rules, Migrations]:
    require_keys(data, attrs.fields_dict(SavedRules), "$.rules")
    entries = structure(data["plugins"], tuple[SavedPlugin, ...], "$.rules.plugins")
    plugins: dict[str, Any] = {}
    for index, entry in enumerate(entries):
        path = f"$.rules.plugins[{index}]"
        if entry.version < 1 or entry.name in plugins:
            raise fault(path, "each plugin is listed once, with a version from 1")
        plugins[entry.name] = found(entry.name, given, rules, f"{path}.name")
    migrations = Migrations({entry.name: entry.version for entry in entries}, plugins)

    for index, entry in enumerate(entries):
        options = migrations.part(entry.name, "options", entry.options)
        wanted = identity(plugins[entry.name]).options
        require_keys(options, wanted, f"$.rules.plugins[{index}].options")
        frozen = {
            key: tuple(value) if type(value) is list else value for key, value in options.items()
        }
        plugins[entry.name] = with_options(plugins[entry.name], frozen)

    options = require_keys(data["options"], OPTION_NAMES, "$.rules.options")
    rows = migrations.everything(data["cards"], "cards")
    saved_cards = structure(rows, tuple[SavedCard, ...], "$.rules.cards")
    with at("$.rules.cards"):
        cards = SavedCards(Card(**attrs.asdict(card, recurse=False)) for card in saved_cards)
        try:
            return Rules(cards=cards, plugins=plugins.values(), **options), migrations
        except RulesError as error:
            raise fault(f"$.rules.options.{error.option}", str(error)) from error


def _difference(saved: Rules, given: Rules) -> str:
    for name in OPTION_NAMES:
        if getattr(saved, name) != getattr(given, name):
            return f"its {name} is {getattr(saved, name)!r}, not {getattr(given, name)!r}"
    if saved._key[2] != given._key[2]:
        return f"its plugins are {[(name, options) for name, _, options in saved._key[2]]}"
    differing = sorted(card.id for card in set(saved._key[1]) ^ set(given._key[1]))
    return f"the card {differing[0]} differs"
