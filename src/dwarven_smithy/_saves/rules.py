"""The options, cards and plugins of a save, and plugins' migrations."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Mapping
from typing import Any
from weakref import WeakKeyDictionary

import attrs

from dwarven_smithy._api import Rules
from dwarven_smithy._base.words import brief, is_id
from dwarven_smithy._build.assembly import SavedCards
from dwarven_smithy._build.discovery import find_plugin, identity, with_options
from dwarven_smithy._engine.book.rulebook import registry_of, rulebook_of
from dwarven_smithy._records.cards import COLUMNS, Card
from dwarven_smithy._records.options import OPTION_NAMES, RULINGS
from dwarven_smithy._saves.layout import FIRST_OPTIONS, SavedCard, SavedPlugin, SavedRules
from dwarven_smithy._saves.migrations import Migrations
from dwarven_smithy._saves.strict import at, canonical, fault, require_keys, structure, unstructure
from dwarven_smithy.errors import PluginError, RulesError

_MAX_REMEMBERED = 16

_texts: WeakKeyDictionary[Rules, dict[tuple[bool, int], str]] = WeakKeyDictionary()
_remembered: dict[Hashable, tuple[Rules, Migrations, object]] = {}


def saved_rules(rules: Rules) -> SavedRules:
    options, cards, plugins = rulebook_of(rules).given
    return SavedRules(
        attrs.asdict(options),
        tuple(SavedPlugin(p.name, p.version, dict(p.options)) for p in plugins),
        tuple(map(saved_card, cards)),
        rules.rulings,
    )


def saved_card(card: Card) -> SavedCard:
    cells = {column: getattr(card, column) for column in COLUMNS}
    return SavedCard(**cells, extra=dict(sorted(card.extra.items())))


def rules_text(rules: Rules, *, for_clients: bool = False) -> str:
    texts, key = _texts.setdefault(rules, {}), (for_clients, rules.rulings)
    if key not in texts:
        saved = unstructure(saved_rules(rules))
        for card in saved["cards"] if for_clients else ():
            if card["text"] != (text := rules.cards[card["id"]].text):
                card["generated_text"] = text
        texts[key] = canonical(saved)
    return texts[key]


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
        try:
            return given[name] if name in given else find_plugin(name)
        except PluginError as error:
            error.add_note("Pass a plugin that is not installed in plugins=, or pass rules=.")
            raise
    if name not in registry_of(rules).plugins:
        message = f"it needs plugin {brief(name)}, which these rules lack"
        raise fault(path, message, "missing-plugin", plugin=name)
    return registry_of(rules).plugins[name]


def read_rules(
    data: object, rules: Rules | None, plugins: Iterable[object], rulings: int
) -> tuple[Rules, Migrations]:
    """The game keeps its `rulings`, unless `data` names others, whatever those of `rules` are."""
    data = {"rulings": rulings, **data} if isinstance(data, dict) else data
    text = canonical(data)
    if rules is not None and text in (rules_text(rules), rules_text(rules, for_clients=True)):
        return rules, Migrations({}, {})
    given = offered(plugins) if rules is None else registry_of(rules).plugins
    key = (text, rules is None, *(p if isinstance(p, Hashable) else id(p) for p in given.values()))
    known = _remembered.get(key)
    if known is None:
        if len(_remembered) >= _MAX_REMEMBERED:
            _remembered.clear()
        # `given` is kept too, so that the ids in the key stay its own.
        known = _remembered[key] = (*_built(data, rules, given), given)
    if rules is not None and known[0] != rules and not _differ_only_in_rulings(data, rules):
        message = f"it was saved under other rules ({_difference(known[0], rules)})"
        raise fault("$.rules", message, "other-rules")
    return rules if rules and rules.rulings == known[0].rulings else known[0], known[1]


def _differ_only_in_rulings(data: Any, rules: Rules) -> bool:
    """A sentence of the same words may have been rewritten, to keep the meaning that it had."""
    cards = [{**card, "generated_text": ""} for card in data["cards"]]
    saved = structure({**data, "cards": cards, "rulings": rules.rulings}, SavedRules, "$.rules")
    return bool(saved == saved_rules(rules))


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
        # An option that the plugin has gained since the save has its default.
        fields = attrs.fields(type(plugins[entry.name])) if wanted else ()
        defaults = {f.name: f.default for f in fields if type(f.default) in (bool, int, str)}
        options = {**{key: defaults[key] for key in wanted if key in defaults}, **options}
        require_keys(options, wanted, f"$.rules.plugins[{index}].options")
        frozen = {
            key: tuple(value) if type(value) is list else value for key, value in options.items()
        }
        plugins[entry.name] = with_options(plugins[entry.name], frozen)

    options = data["options"]
    later = [name for name in OPTION_NAMES if isinstance(options, dict) and name in options]
    require_keys(options, dict.fromkeys((*FIRST_OPTIONS, *later)), "$.rules.options")
    if type(rulings := data["rulings"]) is not int or not 1 <= rulings <= RULINGS:
        raise fault(
            "$.rules.rulings", f"expected a number from 1 to {RULINGS}, not {brief(rulings)}"
        )
    rows = migrations.cards(data["cards"])
    saved_cards = structure(rows, tuple[SavedCard, ...], "$.rules.cards")
    with at("$.rules.cards"):
        cards = SavedCards(map(_card, saved_cards), rulings)
        try:
            return Rules(cards=cards, plugins=plugins.values(), **options), migrations
        except RulesError as error:
            raise fault(f"$.rules.options.{error.option}", str(error)) from error


def _card(saved: SavedCard) -> Card:
    return Card(**{column: getattr(saved, column) for column in COLUMNS}, extra=saved.extra)


def _difference(saved: Rules, given: Rules) -> str:
    for name in OPTION_NAMES:
        if getattr(saved, name) != getattr(given, name):
            return f"its {name} is {getattr(saved, name)!r}, not {getattr(given, name)!r}"
    then, now = rulebook_of(saved).given, rulebook_of(given).given
    if then.plugins != now.plugins:
        return f"its plugins are {[(name, options) for name, _, options in then.plugins]}"
    differing = sorted(card.id for card in set(then.cards) ^ set(now.cards))
    return f"the card {differing[0]} differs"
