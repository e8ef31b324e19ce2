"""Checks plugins' hooks against their specs, and turns them into plain calls."""

from __future__ import annotations

import warnings
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import wraps
from inspect import Parameter, isfunction
from typing import Any

from dwarven_smithy._engine.extend import hooks
from dwarven_smithy._engine.book.inventory import OwnHook
from dwarven_smithy._base.words import brief, listed, suggest
from dwarven_smithy._build.hook_marks import PREFIX, Candidate, candidates, spec_marks
from dwarven_smithy._base.blame import BASE, blame, guarded
from dwarven_smithy._base.signatures import signature_of

HOOK_NAMES = tuple(name for name in vars(hooks) if name.startswith(PREFIX))

_ARGUMENTS = {hook: tuple(signature_of(getattr(hooks, hook)).parameters) for hook in HOOK_NAMES}
_CATCH_ALLS = (Parameter.VAR_POSITIONAL, Parameter.VAR_KEYWORD)


class Hooks:
    """The hooks of some plugins: each after those that it requires, and otherwise by name."""

    def __init__(self, plugins: Mapping[str, object]) -> None:
        self._plugins, self._arguments = plugins, dict(_ARGUMENTS)
        self._functions: dict[str, list[tuple[str, Callable[..., Any]]]] = defaultdict(list)
        found = [
            (name, candidate)
            for name in _in_order(plugins)
            for candidate in guarded(name, candidates, plugins[name])
        ]
        # The built-in hooks come first, as one of them says which others there are.
        for name, candidate in found:
            if candidate.hook in _ARGUMENTS:
                self._add(name, candidate)
        specs = [(self._declare(name, spec), spec) for name, spec in self.declared("smithy_hooks")]
        for name, candidate in found:
            if candidate.hook not in _ARGUMENTS:
                self._add(name, candidate)
        self.own = {
            spec: OwnHook(hook, self._arguments[hook], self.functions(hook)) for hook, spec in specs
        }

    def functions(self, hook: str) -> list[tuple[str, Callable[..., Any]]]:
        """Each implementation, as its plugin and a function of all the hook's arguments."""
        return list(self._functions[hook])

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

    def _declare(self, plugin: str, spec: Any) -> str:
        """Add a plugin's own hook, and give its name."""
        if not isfunction(spec) or (marks := spec_marks(spec)) is None:
            fault = f"gives {brief(spec)} from smithy_hooks, which takes functions"
            raise blame(plugin, f"{fault} marked with @hookspec")
        hook, parameters = spec.__name__, signature_of(spec).parameters
        if not hook.startswith(prefix := _prefix_of(plugin)):
            raise blame(plugin, f"declares the hook {hook}, whose name must begin with {prefix}")
        if hook in self._arguments:
            raise blame(
                plugin, f"declares the hook {hook}, which is declared already", "name-clash"
            )
        if any(marks.values()):
            raise blame(plugin, f"must mark {hook} with a plain @hookspec, which takes no options")
        if any(parameter.kind in _CATCH_ALLS for parameter in parameters.values()):
            raise blame(plugin, f"must name each argument of {hook}")
        if "position" in parameters and "game" in parameters:
            raise blame(plugin, f"may give {hook} a position or a game, but not both")
        _check_no_defaults(plugin, hook, parameters.values())
        self._arguments[hook] = tuple(name for name in parameters if name != "self")
        return hook

    def _add(self, plugin: str, candidate: Candidate) -> None:
        hook, function, marks = candidate
        if hook not in self._arguments:
            self._report_unknown(plugin, hook, is_optional=bool(marks and marks["optionalhook"]))
            return
        if marks is None:
            raise blame(plugin, f"must decorate {hook} with @hookimpl", "undecorated-hook")
        if any(map(marks.get, ("wrapper", "hookwrapper", "tryfirst", "trylast"))):
            raise blame(plugin, f"cannot wrap or reorder {hook}; give its effects a priority")
        if not callable(function):
            raise blame(plugin, f"must make {hook} a function or a method")
        self._functions[hook].append(
            (plugin, _plain(plugin, hook, function, self._arguments[hook]))
        )

    def _report_unknown(self, plugin: str, hook: str, *, is_optional: bool) -> None:
        near = suggest(hook, self._arguments)
        has_host = any(hook.startswith(_prefix_of(name)) for name in self._plugins)
        if is_optional:
            # Another release of the plugin that it extends may have the hook.
            if has_host:
                message = f"plugin {plugin!r} has {hook}, which is no hook and is left out{near}"
                warnings.warn(message, stacklevel=2)
            return
        fault = f"has {hook}, which is no hook{near}"
        if not has_host and "_" in hook.removeprefix(PREFIX):
            fault += (
                f"{' If' if near.endswith('?') else '. If'} it is another plugin's, name that "
                "plugin in `requires`, or use @hookimpl(optionalhook=True)"
            )
        raise blame(plugin, fault, "unknown-hook")


def _prefix_of(plugin: str) -> str:
    """A plugin's own hooks begin so, which keeps them clear of all others."""
    return f"{PREFIX}{plugin.replace('-', '_')}_"


def _in_order(plugins: Mapping[str, object]) -> list[str]:
    waiting, order = sorted(plugins, key=lambda name: (name != BASE, name)), []
    while waiting:
        ready = (n for n in waiting if set(getattr(plugins[n], "requires", ())).isdisjoint(waiting))
        # Plugins that require each other are never ready, and so go by name.
        order.append(next(ready, waiting[0]))
        waiting.remove(order[-1])
    return order


def _check_no_defaults(plugin: str, hook: str, parameters: Iterable[Parameter]) -> None:
    # Every argument is always given, so a default could only mislead.
    if any(parameter.default is not parameter.empty for parameter in parameters):
        raise blame(plugin, f"cannot give an argument of {hook} a default")


def _plain(
    plugin: str, hook: str, function: Callable[..., Any], names: tuple[str, ...]
) -> Callable[..., Any]:
    """`function`, which takes any of the arguments `names`, as one that takes them all in order."""
    parameters = guarded(plugin, signature_of, function).parameters.values()
    _check_no_defaults(plugin, hook, parameters)
    taken = [parameter for parameter in parameters if parameter.kind not in _CATCH_ALLS]
    for parameter in taken:
        if parameter.name not in names:
            cure = suggest(parameter.name, names) or f"; it has {listed(names) or 'none'}"
            fault = f"{hook} has no argument {parameter.name!r}{cure}"
            raise blame(plugin, f"has a hook with the wrong arguments: {fault}")
    by_place = [names.index(p.name) for p in taken if p.kind is not p.KEYWORD_ONLY]
    by_name = {p.name: names.index(p.name) for p in taken if p.kind is p.KEYWORD_ONLY}
    if by_place == list(range(len(names))):
        return function

    @wraps(function)
    def call(*given: object) -> Any:
        keywords = {name: given[at] for name, at in by_name.items()}
        return function(*[given[at] for at in by_place], **keywords)

    return call
