"""Registers plugins with pluggy, and turns their hooks into plain calls."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import wraps
from typing import Any

import pluggy

from dwarven_smithy._engine import hooks
from dwarven_smithy._records.words import brief, suggest
from dwarven_smithy._support.blame import BASE, blame, guarded

HOOK_NAMES = tuple(name for name in vars(hooks) if name.startswith("smithy_"))


class Hooks:
    """The hooks of some plugins: each after those that it requires, and otherwise by name."""

    def __init__(self, plugins: Mapping[str, object]) -> None:
        self._manager = pluggy.PluginManager(hooks.PROJECT)
        self._manager.add_hookspecs(hooks)
        self._order = _in_order(plugins)
        for name, plugin in plugins.items():
            guarded(name, self._check_spelling, name, plugin)
            try:
                self._manager.register(plugin, name)
            except pluggy.PluginValidationError as error:
                raise blame(name, f"has a hook with the wrong arguments: {error}") from error

    def _check_spelling(self, name: str, plugin: object) -> None:
        """pluggy is silent about an undecorated hook, and late about a misspelt one."""
        for attribute in dir(plugin):
            marks = self._manager.parse_hookimpl_opts(plugin, attribute)
            if marks is None and not attribute.startswith("smithy_"):
                continue
            hook = (marks and marks.get("specname")) or attribute
            if hook not in HOOK_NAMES and not (marks and marks.get("optionalhook")):
                fault = f"has {hook}, which is no hook{suggest(hook, HOOK_NAMES)}"
                raise blame(name, fault, "unknown-hook")
            if marks is None:
                raise blame(name, f"must decorate {hook} with @hookimpl", "undecorated-hook")
            if any(map(marks.get, ("wrapper", "hookwrapper", "tryfirst", "trylast"))):
                raise blame(name, f"cannot wrap or reorder {hook}; give its effects a priority")
            # pluggy's releases differ on what an argument with a default receives.
            parameters = inspect.signature(getattr(plugin, attribute)).parameters.values()
            if any(parameter.default is not parameter.empty for parameter in parameters):
                raise blame(name, f"cannot give an argument of {hook} a default")

    def functions(self, hook: str) -> list[tuple[str, Callable[..., Any]]]:
        """Each implementation, as a function of all the hook's arguments in order."""
        caller = getattr(self._manager.hook, hook)
        found = sorted(caller.get_hookimpls(), key=lambda impl: self._order.index(impl.plugin_name))
        return [(impl.plugin_name, _plain(impl, caller.spec.argnames)) for impl in found]

    def declared(self, hook: str, expected: Any = object) -> Iterator[tuple[str, Any]]:
        """Each thing that a declaring hook gives, with its plugin's name."""
        for plugin, function in self.functions(hook):
            things = guarded(plugin, function)
            if isinstance(things, str) or not isinstance(things, Iterable):
                raise blame(plugin, f"must return or yield a list from {hook}, not {brief(things)}")
            for thing in guarded(plugin, wraps(function)(lambda given: list(given)), things):
                if not isinstance(thing, expected):
                    wanted = getattr(expected, "__name__", "effects of its kind")
                    raise blame(plugin, f"gives {brief(thing)} from {hook}, which takes {wanted}")
                yield plugin, thing


def _in_order(plugins: Mapping[str, object]) -> list[str]:
    waiting, order = sorted(plugins, key=lambda name: (name != BASE, name)), []
    while waiting:
        ready = (n for n in waiting if set(getattr(plugins[n], "requires", ())).isdisjoint(waiting))
        # Plugins that require each other are never ready, and so go by name.
        order.append(next(ready, waiting[0]))
        waiting.remove(order[-1])
    return order


def _plain(implementation: pluggy.HookImpl, names: tuple[str, ...]) -> Callable[..., Any]:
    function = implementation.function
    if tuple(implementation.argnames) == tuple(names):
        return function
    places = [names.index(name) for name in implementation.argnames]
    return wraps(function)(lambda *arguments: function(*[arguments[at] for at in places]))
