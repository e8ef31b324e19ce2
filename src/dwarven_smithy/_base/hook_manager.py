"""pluggy's manager, with what these hooks need beyond pytest's.

Each plugin is handed a `Position` or `Game` of its own, an error names the plugin at fault, and
some hooks form a chain. So pluggy is given a small function, a relay, in place of each
implementation. A relay's one argument is the `_Call` that is under way.
"""

from __future__ import annotations

import os
import sys
from collections.abc import Callable, Generator, Iterable, Mapping
from functools import partial
from inspect import isfunction, isgenerator
from types import ModuleType
from typing import Any, NamedTuple

import pluggy

from dwarven_smithy._base import hook_checks
from dwarven_smithy._base.blame import BASE, blame, failure, guarded, signature_of
from dwarven_smithy._base.hook_checks import PREFIX, PROJECT, PossibleHook, candidates
from dwarven_smithy._base.words import brief, listed
from dwarven_smithy.errors import PluginError, SmithyError

# Checks one plugin's answer in a chain, given the plugin, its answer and the one before.
Accept = Callable[[str, Any, Any], Any]
# By the argument's name, makes a plugin's own `Position` or `Game`.
Makers = Mapping[str, Callable[[str], object]]

_mark = pluggy.HookimplMarker(PROJECT)


class _Call(NamedTuple):
    arguments: dict[str, Any]
    makers: Makers
    # Each is given a plugin and its result, checks it, and returns what pluggy is to pass on. The
    # first is for a plain implementation, and the second for a wrapper.
    take: Callable[[str, Any], Any]
    take_wrapped: Callable[[str, Any], Any]
    # What the innermost wrapper is shown, made from the list of results.
    shown: Callable[[list[Any]], Any] = list

    def __repr__(self) -> str:
        return "<call>"  # A trace lists the arguments themselves.


class _Declared(list[Any]):
    """What one implementation of a declaring hook gave."""

    def __init__(self, plugin: str, things: Iterable[Any]) -> None:
        super().__init__(things)
        self.plugin = plugin


class HookManager(pluggy.PluginManager):
    """Calls the base game's hooks first, then each plugin after those it requires, then by name."""

    def __init__(self, plugins: Mapping[str, object], specs: ModuleType) -> None:
        super().__init__(PROJECT)
        self._plugins, self._own = plugins, dict[object, str]()
        self._found = {name: guarded(name, candidates, plugins[name]) for name in _ordered(plugins)}
        self._implemented = {c.hook for found in self._found.values() for c in found}
        # By hook, the first plugin that wraps it.
        self._wrappers = {
            c.hook: name
            for name, found in reversed(self._found.items())
            for c in found
            if c.is_wrapper
        }
        self._arguments: dict[str, tuple[str, ...]] = {}
        if os.environ.get("DWARVEN_SMITHY_DEBUG"):
            self.trace.root.setwriter(sys.stderr.write)
            self.enable_tracing()
        self._add_specs(
            {name: spec for name, spec in vars(specs).items() if name.startswith(PREFIX)}
        )
        # pluggy calls the last one first.
        for name, found in reversed(self._found.items()):
            self._register(name, [_relay(name, c) for c in reversed(found) if c.marks is not None])
        self._register("(innermost)", [_innermost(hook) for hook in self._wrappers])

    def add_own_hooks(self) -> None:
        """Add the hooks that plugins declare for each other, and refuse any that is unknown."""
        for plugin, spec in self.declared("smithy_hooks"):
            self._own[spec] = hook_checks.checked_spec(plugin, spec, self._arguments)
            self._add_specs({self._own[spec]: spec})
        for plugin, found in self._found.items():
            for candidate in found:
                hook_checks.check_known(plugin, candidate, self._arguments, self._plugins)

    def has(self, hook: str) -> bool:
        return hook in self._implemented

    def implementations(self, hook: str) -> list[tuple[str, PossibleHook]]:
        return [(name, c) for name, found in self._found.items() for c in found if c.hook == hook]

    def declared(self, hook: str, expected: Any = object, **arguments: object) -> list[Any]:
        """Each thing that a declaring hook gives, after the name of its plugin."""
        authors: dict[object, str] = {}

        def take(plugin: str, things: Any) -> _Declared:
            if isinstance(things, str) or not isinstance(things, Iterable):
                raise blame(plugin, f"must return or yield a list from {hook}, not {brief(things)}")
            declared = _Declared(plugin, things)
            for thing in declared:
                authors.setdefault(_identity(thing), plugin)
            return declared

        def take_wrapped(plugin: str, lists: Any) -> list[_Declared]:
            """What a wrapper hands on keeps its author, and what it adds is its own."""
            taken = []
            for things in take(plugin, lists):
                if isinstance(things, _Declared):
                    taken.append(things)
                else:
                    new = take(plugin, things)
                    taken += [_Declared(authors[_identity(thing)], [thing]) for thing in new]
            return taken

        lists = self._run(hook, _Call(arguments, {}, take, take_wrapped))
        found = [(things.plugin, thing) for things in lists for thing in things]
        for plugin, thing in found:
            if not isinstance(thing, expected):
                wanted = getattr(expected, "__name__", "effects of its kind")
                raise blame(plugin, f"gives {brief(thing)} from {hook}, which takes {wanted}")
        return found

    def chain(
        self,
        hook: str,
        accept: Accept,
        arguments: dict[str, Any],
        makers: Makers | None = None,
        shown: Callable[[Any], Any] = lambda answer: answer,
    ) -> Any:
        """The last of the `arguments`, once each plugin in turn has answered in its place.

        A wrapper is `shown` the final answer, and may give another.
        """
        *_, last = arguments

        def take(plugin: str, answer: Any) -> Any:
            arguments[last] = accept(plugin, answer, arguments[last])
            return shown(arguments[last])

        self._run(
            hook, _Call(arguments, makers or {}, take, take, lambda _: shown(arguments[last]))
        )
        return arguments[last]

    def results(self, hook: str, arguments: Mapping[str, Any], makers: Makers) -> tuple[Any, ...]:
        """Each result but `None`."""
        call = _Call(dict(arguments), makers, _finished, lambda _, results: list(results or ()))
        return tuple(self._run(hook, call))

    def call_own(
        self, spec: object, arguments: Mapping[str, Any], makers: Makers
    ) -> tuple[Any, ...]:
        hook = self._own.get(spec) if isfunction(spec) else None
        if hook is None:
            name = getattr(spec, "__name__", None) or brief(spec)
            raise SmithyError(f"{name} is no active plugin's own hook; list it in smithy_hooks")
        wanted = [name for name in self._arguments[hook] if name not in ("position", "game")]
        if arguments.keys() != set(wanted):
            raise SmithyError(f"{hook} is called with {listed(wanted)}, not {listed(arguments)}")
        if "game" in self._arguments[hook] and "game" not in makers:
            raise SmithyError(f"only a callback that is given a Game can call {hook}")
        return self.results(hook, arguments, makers)

    def _run(self, hook: str, call: _Call) -> Any:
        if hook not in self._implemented:
            return []
        # All but `smithy_call` are only for whoever traces the call.
        makers = {n: make(BASE) for n, make in call.makers.items() if n in self._arguments[hook]}
        run = partial(getattr(self.hook, hook), **makers, **call.arguments, smithy_call=call)
        if (wrapper := self._wrappers.get(hook)) is None:
            return run()
        # An old-style wrapper's result, and any wrapper's breach of protocol, show only here.
        return guarded(wrapper, lambda: call.take_wrapped(wrapper, run()))

    def _add_specs(self, specs: Mapping[str, Callable[..., Any]]) -> None:
        for hook, spec in specs.items():
            self._arguments[hook] = tuple(n for n in signature_of(spec).parameters if n != "self")
            for plugin, candidate in self.implementations(hook):
                hook_checks.check_implementation(plugin, candidate, self._arguments[hook])

    def _register(self, name: str, relays: list[object]) -> None:
        module = ModuleType(name)
        vars(module).update({f"relay_{number:04}": relay for number, relay in enumerate(relays)})
        self.register(module, name)


def _relay(plugin: str, candidate: PossibleHook) -> object:
    hook, function, marks = candidate
    assert marks is not None
    by_place, by_name = hook_checks.parameters_of(plugin, candidate)

    def start(call: _Call) -> Any:
        given = call.arguments | {name: make(plugin) for name, make in call.makers.items()}
        return function(*[given[name] for name in by_place], **{n: given[n] for n in by_name})

    def plain(smithy_call: _Call) -> Any:
        try:
            return smithy_call.take(plugin, start(smithy_call))
        except PluginError:
            raise
        except Exception as error:
            raise failure(plugin, function, error) from error

    def wrapper(smithy_call: _Call) -> Generator[None, Any, Any]:
        try:
            result = yield from start(smithy_call)
            return smithy_call.take_wrapped(plugin, result) if marks["wrapper"] else None
        except PluginError:
            raise
        except Exception as error:
            raise failure(plugin, function, error) from error

    return _mark(**{**marks, "specname": hook})(wrapper if candidate.is_wrapper else plain)


def _innermost(hook: str) -> object:
    """Turns the list of results into what the hook's wrappers are sent."""

    @_mark(specname=hook, wrapper=True, trylast=True)
    def show(smithy_call: _Call) -> Generator[None, Any, Any]:
        return smithy_call.shown((yield))

    return show


def _finished(plugin: str, result: object) -> object:
    """A generator runs to its end here, so that its failure is not put down to the caller."""
    return tuple(result) if isgenerator(result) else result


def _identity(thing: object) -> object:
    """A card that a wrapper gives anew is still the same card."""
    return name if isinstance(name := getattr(thing, "id", None), str) else id(thing)


def _ordered(plugins: Mapping[str, object]) -> list[str]:
    waiting, order = sorted(plugins, key=lambda name: (name != BASE, name)), []
    while waiting:
        ready = (n for n in waiting if set(getattr(plugins[n], "requires", ())).isdisjoint(waiting))
        # Plugins that require each other are never ready, and so go by name.
        order.append(next(ready, waiting[0]))
        waiting.remove(order[-1])
    return order
