"""The rules of a save: its options, cards and plugins."""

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
from dwarven_smithy._saves.strict import (
    at,
    canonical,
    fault,
    read_as,
    require_keys,
    saved_as,
    structure,
)
from dwarven_smithy.errors import PluginError, RulesError

_MAX_REMEMBERED = 16

_texts: WeakKeyDictionary[Rules, dict[tuple[bool, int], str]] = WeakKeyDictionary()
_remembered: dict[Hashable, tuple[Rules, Migrations, object]] = {}


def saved_rules(rules: Rules) -> SavedRules:
    options, cards, plugins = rulebook_of(rules).given
    return SavedRules(
        options=attrs.asdict(options),
        plugins=[saved_as(SavedPlugin, p, options=dict(p.options)) for p in plugins],
        cards=[*map(saved_card, cards)],
        rulings=rules.rulings,
    )


def saved_card(card: Card) -> SavedCard:
    return saved_as(SavedCard, card, generated_text="")


def rules_text(rules: Rules, *, for_clients: bool = False) -> str:
    texts, key = _texts.setdefault(rules, {}), (for_clients, rules.rulings)
    if key not in texts:
        saved = saved_rules(rules)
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
    """The rules that `data` saved, which must equal `rules` if those are given.

    They have the rulings that `data` names, or else `rulings`, whatever those of `rules` are.
    """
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
    cards = [{key: card[key] for key in card if key != "generated_text"} for card in data["cards"]]
    return canonical({**data, "cards": cards, "rulings": rules.rulings}) == rules_text(rules)


def _built(data: Any, rules: Rules | None, given: Mapping[str, Any]) -> tuple[Rules, Migrations]:
    require_keys(data, SavedRules.__annotations__, "$.rules")
    entries = structure(data["plugins"], list[SavedPlugin], "$.rules.plugins")
    plugins: dict[str, Any] = {}
    for index, entry in enumerate(entries):
        path = f"$.rules.plugins[{index}]"
        if entry["version"] < 1 or entry["name"] in plugins:
            raise fault(path, "each plugin is listed once, with a version from 1")
        plugins[entry["name"]] = found(entry["name"], given, rules, f"{path}.name")
    migrations = Migrations({entry["name"]: entry["version"] for entry in entries}, plugins)
    for index, name in enumerate(plugins):
        options = migrations.part(name, "options", entries[index]["options"])
        plugins[name] = _with_saved(plugins[name], options, f"$.rules.plugins[{index}].options")

    options = data["options"]
    later = [name for name in OPTION_NAMES if isinstance(options, dict) and name in options]
    require_keys(options, dict.fromkeys((*FIRST_OPTIONS, *later)), "$.rules.options")
    if type(rulings := data["rulings"]) is not int or not 1 <= rulings <= RULINGS:
        raise fault(
            "$.rules.rulings", f"expected a number from 1 to {RULINGS}, not {brief(rulings)}"
        )
    rows = migrations.cards(data["cards"])
    saved_cards = structure(rows, list[SavedCard], "$.rules.cards")
    with at("$.rules.cards"):
        cards = SavedCards(map(_card, saved_cards), rulings)
        try:
            return Rules(cards=cards, plugins=plugins.values(), **options), migrations
        except RulesError as error:
            raise fault(f"$.rules.options.{error.option}", str(error)) from error


def _with_saved(plugin: Any, options: dict[str, Any], path: str) -> Any:
    """The plugin with these options. One that it has gained since the save has its default."""
    wanted = identity(plugin).options
    fields = attrs.fields(type(plugin)) if wanted else ()
    defaults = {f.name: f.default for f in fields if type(f.default) in (bool, int, str)}
    options = {**{key: defaults[key] for key in wanted if key in defaults}, **options}
    return with_options(plugin, read_as(dict, require_keys(options, wanted, path)))


def _card(saved: Mapping[str, Any]) -> Card:
    return read_as(Card, {key: saved[key] for key in (*COLUMNS, "extra")})


def _difference(saved: Rules, given: Rules) -> str:
    for name in OPTION_NAMES:
        if getattr(saved, name) != getattr(given, name):
            return f"its {name} is {getattr(saved, name)!r}, not {getattr(given, name)!r}"
    then, now = rulebook_of(saved).given, rulebook_of(given).given
    if then.plugins != now.plugins:
        return f"its plugins are {[(name, options) for name, _, options in then.plugins]}"
    differing = sorted(card.id for card in set(then.cards) ^ set(now.cards))
    return f"the card {differing[0]} differs"
