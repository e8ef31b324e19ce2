"""Finds the functions that a plugin has marked as hooks.

pluggy's own search needs this help: its releases differ on which wrapped functions they find, and
all pass over a cached one, or one that lacks its mark, in silence.
"""

from __future__ import annotations

import functools
import inspect
from collections.abc import Mapping
from typing import Any, NamedTuple

PROJECT = "dwarven_smithy"
PREFIX = "smithy_"

_IMPLEMENTATION, _SPEC = f"{PROJECT}_impl", f"{PROJECT}_spec"
_MOST_WRAPPERS = 20


class Candidate(NamedTuple):
    """An attribute of a plugin that is marked as a hook, or named like one."""

    hook: str
    function: Any
    # The keywords of its `hookimpl`; `None` if it has none.
    marks: Mapping[str, Any] | None

    @property
    def is_wrapper(self) -> bool:
        return bool(self.marks and (self.marks["wrapper"] or self.marks["hookwrapper"]))


def candidates(plugin: object) -> list[Candidate]:
    found = []
    for attribute in dir(plugin):
        # The plugin's other properties are not run.
        marks = _marks(inspect.getattr_static(plugin, attribute, None), _IMPLEMENTATION)
        if marks is None and not attribute.startswith(PREFIX):
            continue
        function = getattr(plugin, attribute)
        marks = marks or _marks(function, _IMPLEMENTATION)
        if marks is not None or spec_marks(function) is None:
            found.append(Candidate((marks and marks.get("specname")) or attribute, function, marks))
    return found


def spec_marks(function: object) -> Mapping[str, Any] | None:
    """The keywords of the function's `hookspec`; `None` if it has none."""
    return _marks(function, _SPEC)


def _marks(thing: object, mark: str) -> Mapping[str, Any] | None:
    """The mark may be on the outside, or under any of the wrappers."""
    for _ in range(_MOST_WRAPPERS):
        if isinstance(marks := inspect.getattr_static(thing, mark, None), dict):
            return marks
        if (thing := _wrapped_by(thing)) is None:
            break
    return None


def _wrapped_by(thing: object) -> object:
    if isinstance(thing, property):
        return thing.fget
    if isinstance(thing, functools.partial | functools.partialmethod | functools.cached_property):
        return thing.func
    if inspect.ismethod(thing):
        return thing.__func__
    is_wrapper = inspect.getattr_static(thing, "__wrapped__", None) is not None
    return getattr(thing, "__wrapped__", None) if is_wrapper else None
