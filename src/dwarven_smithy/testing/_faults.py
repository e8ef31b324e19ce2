"""What `check_plugin` finds."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import attrs

from dwarven_smithy._records.actions import Action
from dwarven_smithy.errors import PluginError

USE_THE_GAME = "take chance from game.roll(), game.pick() or game.shuffle()"


class CheckError(PluginError, AssertionError):
    """`check_plugin` found a fault. Its message ends with code that reproduces it."""

    code = "failed-check"
    setup: Mapping[str, Any]
    """The keywords of `new_game` that deal the game, all but ``rules``."""
    moves: tuple[str, ...]
    """The actions that lead to the fault, in notation."""


class CheckWarning(UserWarning):
    """`check_plugin` found no fault, but has something to say: see `CheckReport`."""


@attrs.frozen(kw_only=True)
class CheckReport:
    """What `check_plugin` did. ``str(report)`` tells it."""

    games: int
    """How many games were played to the end."""
    steps: int
    """How many actions were checked."""
    unexercised: tuple[str, ...]
    """The plugins' cards, abilities, actions and decisions that never came into play, such as
    ``"card my-plugin:scribe"``."""
    notes: tuple[str, ...]
    """Doubts that are no failure, and checks that could not be made."""

    def __str__(self) -> str:
        lines = [f"No fault in {self.steps:,} steps of {self.games:,} games."]
        if self.unexercised:
            lines.append(f"Never exercised: {', '.join(self.unexercised)}.")
        return "\n".join((*lines, *self.notes))


class FaultError(Exception):
    """A broken promise, worded to follow a plugin's name. `move` is one that was only tried."""

    def __init__(self, code: str, fault: str, move: Action | None = None) -> None:
        super().__init__(fault)
        self.code, self.move = code, move


def difference(one: Any, other: Any, path: str) -> str:
    """Where two unequal records first differ, and how."""
    for step, mine, theirs in _pairs(one, other):
        if mine != theirs:
            return difference(mine, theirs, path + step)
    return f"{path} is {_shown(one)} in one and {_shown(other)} in the other"


def _pairs(one: Any, other: Any) -> list[tuple[str, Any, Any]]:
    if type(one) is not type(other):
        return []
    if attrs.has(type(one)) or hasattr(one, "_fields"):
        names = getattr(one, "_fields", None) or [field.name for field in attrs.fields(type(one))]
        return [
            (f".{name.lstrip('_')}", getattr(one, name), getattr(other, name)) for name in names
        ]
    if isinstance(one, Mapping) and one.keys() == other.keys():
        return [(f"[{key!r}]", one[key], other[key]) for key in one]
    if isinstance(one, tuple) and len(one) == len(other) and not _is_plain(one):
        return [(f"[{_label(one, at)}]", one[at], other[at]) for at in range(len(one))]
    if isinstance(one, tuple) and not _is_plain(one + other):
        extra = [item for item in one if item not in other]
        missing = [item for item in other if item not in one]
        if extra or missing:
            return [("[...]", next(iter(extra), None), next(iter(missing), None))]
    return []


def _label(items: tuple[Any, ...], at: int) -> object:
    """Plugins' records and zones are easier to find by name."""
    name = str(getattr(items[at], "name", ""))
    return name if ":" in name else at


def _is_plain(items: tuple[Any, ...]) -> bool:
    return all(isinstance(item, str | int) for item in items)


def _shown(value: object) -> str:
    text = "nothing" if value is None else repr(value)
    return text if len(text) <= 300 else f"{text[:300]}..."
