"""The name under which a record is saved where no rules are at hand, as in ``dumps(action)``."""

from __future__ import annotations

import sys
from typing import NamedTuple

from dwarven_smithy._base.words import hyphenated
from dwarven_smithy._base.blame import BASE, qualified

_ATTRIBUTE = "_smithy_origin"


class Origin(NamedTuple):
    name: str
    plugin: str
    version: int


def origin(record: type) -> Origin | None:
    """Where a class comes from; `None` for a plugin's that nothing has declared yet."""
    if record.__module__.startswith("dwarven_smithy."):
        return _within(sys.modules[record.__module__], record)
    return vars(record).get(_ATTRIBUTE)


def claim(record: type, plugin: object) -> None:
    """A class belongs for good to the first plugin that declares it."""
    if origin(record) is None:
        setattr(record, _ATTRIBUTE, _within(plugin, record))


def _within(plugin: object, record: type) -> Origin:
    name = getattr(plugin, "name", BASE)
    return Origin(qualified(name, hyphenated(record.__name__)), name, getattr(plugin, "version", 1))
