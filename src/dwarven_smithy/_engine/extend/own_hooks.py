"""Calls the hooks that plugins declare for each other."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from inspect import isfunction, isgenerator
from typing import Any

from dwarven_smithy._base.blame import failure
from dwarven_smithy._base.words import brief, listed
from dwarven_smithy._engine.table.tableau import Tableau
from dwarven_smithy.errors import PluginError, SmithyError


def call_hook(
    tableau: Tableau, spec: object, arguments: Mapping[str, object], *, may_change: bool
) -> tuple[Any, ...]:
    book = tableau.book
    hook = book.inventory.own_hooks.get(spec) if isfunction(spec) else None
    if hook is None:
        name = getattr(spec, "__name__", None) or brief(spec)
        raise SmithyError(f"{name} is no active plugin's own hook; list it in smithy_hooks")
    faces = {"position": book.new_position, "game": book.new_game}
    wanted = [name for name in hook.arguments if name not in faces]
    if arguments.keys() != set(wanted):
        given = listed(arguments) if arguments else "nothing"
        expected = listed(wanted) if wanted else "nothing"
        raise SmithyError(f"{hook.name} is called with {expected}, not with {given}")
    if "game" in hook.arguments and not may_change:
        raise SmithyError(f"only a callback that is given a Game can call {hook.name}")
    results = []
    for plugin, function in hook.implementations:
        values = [faces[n](tableau, plugin) if n in faces else arguments[n] for n in hook.arguments]
        if (result := _result(plugin, function, values)) is not None:
            results.append(result)
    return tuple(results)


def _result(plugin: str, function: Callable[..., Any], values: list[object]) -> object:
    """A generator runs to its end here, so that its failure is not put down to the caller."""
    try:
        result = function(*values)
        return tuple(result) if isgenerator(result) else result
    except PluginError:
        raise
    except Exception as error:
        raise failure(plugin, function, error) from error
