"""Reads an action or event that comes with no rules, only the name of its plugin."""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from functools import lru_cache
from typing import Any

from dwarven_smithy._records.fields import shapes
from dwarven_smithy._rules.discovery import identity, with_options
from dwarven_smithy._rules.rules import Rules, rules_or_default
from dwarven_smithy._saves.records import RecordReader
from dwarven_smithy._saves.rules import found
from dwarven_smithy.errors import SaveError


def read_without_rules(kind: str, body: Any, authors: dict[str, Any], given: dict[str, Any]) -> Any:
    errors = []
    for rules in _likely_rules(authors, given):
        reader = RecordReader(rules._book, any_card=True)
        try:
            return (reader.action if kind == "action" else reader.event)(body, f"$.{kind}")
        except SaveError as error:
            if not error.path.endswith(".type"):
                raise
            errors.append(error)
    raise errors[0]


def _likely_rules(authors: dict[str, Any], given: dict[str, Any]) -> Iterator[Rules]:
    """The plugin as it comes, and then with each other choice, as a record may depend on one."""
    yield _rules_with(authors, given)
    for name, plugin in authors.items():
        for option, current in identity(plugin).options.items():
            shape = shapes(type(plugin))[option]
            if shape.sort in ("bool", "choice") and not shape.is_tuple:
                for value in shape.elements(0, (), ()):
                    if value != current:
                        yield _rules_with({name: with_options(plugin, {option: value})}, given)


def _rules_with(authors: dict[str, Any], given: dict[str, Any]) -> Rules:
    plugins, waiting = dict(authors), list(authors.values())
    for plugin in waiting:
        for name in getattr(plugin, "requires", ()):
            if name not in plugins:
                waiting.append(plugins.setdefault(name, found(name, given, None, "$.plugins")))
    if all(isinstance(plugin, Hashable) for plugin in waiting):
        return _remembered_rules(*waiting) if waiting else rules_or_default(None)
    return Rules(plugins=waiting)


@lru_cache(maxsize=8)
def _remembered_rules(*plugins: object) -> Rules:
    return Rules(plugins=plugins)
