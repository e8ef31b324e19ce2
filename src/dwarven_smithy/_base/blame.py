"""Calls and inspects plugins' functions, and names the plugin at fault in any error."""

from __future__ import annotations

import inspect
import sys
from collections.abc import Callable
from typing import Any, TypeVar

from dwarven_smithy.errors import PluginError

T = TypeVar("T")

# The plugin that holds the bundled abilities. Its names are not qualified.
BASE = "base"


def blame(plugin: str, fault: str, code: str = "bad-plugin") -> PluginError:
    return PluginError(f"plugin {plugin!r} {fault}", code, plugin=plugin)


def qualified(plugin: str, name: str) -> str:
    return name if plugin == BASE else f"{plugin}:{name}"


def guarded(plugin: str, function: Callable[..., T], *arguments: object) -> T:
    """Call a plugin's code, and put its name on whatever it raises."""
    try:
        return function(*arguments)
    except PluginError:
        raise
    except Exception as error:
        raise failure(plugin, function, error) from error


def failure(plugin: str, function: object, error: Exception) -> PluginError:
    where = getattr(function, "__qualname__", type(function).__name__)
    what = str(error)
    # A `__getattr__` on `Position` could say this, but would slow down every query.
    if isinstance(error, AttributeError) and type(error.obj).__name__ == "Position":
        what = f"this callback has a Position, which cannot {error.name}()"
    return blame(plugin, f"failed in {where}: {type(error).__name__}: {what}", "plugin-failed")


def signature_of(function: Callable[..., Any], *, follow_wrapped: bool = True) -> inspect.Signature:
    """Its annotations are not evaluated, as they may name what only a type checker imports."""
    if sys.version_info >= (3, 14):
        from annotationlib import Format

        return inspect.signature(
            function, follow_wrapped=follow_wrapped, annotation_format=Format.FORWARDREF
        )
    return inspect.signature(function, follow_wrapped=follow_wrapped)
