"""Finds the hooks of a plugin, and refuses those that are wrong.

pluggy's own search is not enough. Its releases differ on which wrapped functions they find, and
all pass over a cached one, or one that lacks its mark, in silence.
"""

from __future__ import annotations

import functools
import inspect
from collections.abc import Collection, Iterable, Mapping
from inspect import Parameter, isfunction
from typing import Any, NamedTuple
from warnings import warn

from dwarven_smithy._base.blame import blame, guarded, signature_of
from dwarven_smithy._base.words import brief, listed, suggest

PROJECT = "dwarven_smithy"
PREFIX = "smithy_"

_IMPLEMENTATION, _SPEC = f"{PROJECT}_impl", f"{PROJECT}_spec"
_MOST_WRAPPERS = 20

_CATCH_ALLS = (Parameter.VAR_POSITIONAL, Parameter.VAR_KEYWORD)


class PossibleHook(NamedTuple):
    """An attribute of a plugin that is marked as a hook, or named like one."""

    hook: str
    function: Any
    # The keywords of its `hookimpl`; `None` if it has none.
    marks: Mapping[str, Any] | None

    @property
    def is_wrapper(self) -> bool:
        return bool(self.marks and (self.marks["wrapper"] or self.marks["hookwrapper"]))


def candidates(plugin: object) -> list[PossibleHook]:
    found = []
    for attribute in dir(plugin):
        # The plugin's other properties are not run.
        marks = _marks(inspect.getattr_static(plugin, attribute, None), _IMPLEMENTATION)
        if marks is None and not attribute.startswith(PREFIX):
            continue
        function = getattr(plugin, attribute)
        marks = marks or _marks(function, _IMPLEMENTATION)
        if marks is not None or _marks(function, _SPEC) is None:
            found.append(
                PossibleHook((marks and marks.get("specname")) or attribute, function, marks)
            )
    return found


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


def checked_spec(plugin: str, spec: Any, known: Collection[str]) -> str:
    """The name of a plugin's own hook."""
    if not isfunction(spec) or (marks := _marks(spec, _SPEC)) is None:
        fault = f"gives {brief(spec)} from smithy_hooks, which takes functions"
        raise blame(plugin, f"{fault} marked with @hookspec")
    hook, parameters = spec.__name__, signature_of(spec).parameters
    if not hook.startswith(prefix := _prefix_of(plugin)):
        raise blame(plugin, f"declares the hook {hook}, whose name must begin with {prefix}")
    if hook in known:
        raise blame(plugin, f"declares the hook {hook}, which is declared already", "name-clash")
    if any(marks.values()):
        raise blame(plugin, f"must mark {hook} with a plain @hookspec, which takes no options")
    if any(parameter.kind in _CATCH_ALLS for parameter in parameters.values()):
        raise blame(plugin, f"must name each argument of {hook}")
    if "position" in parameters and "game" in parameters:
        raise blame(plugin, f"may give {hook} a position or a game, but not both")
    _check_no_defaults(plugin, hook, parameters.values())
    return hook


def check_known(
    plugin: str, candidate: PossibleHook, known: Collection[str], plugins: Iterable[str]
) -> None:
    hook, _, marks = candidate
    if hook in known:
        return
    near = suggest(hook, known)
    has_host = any(hook.startswith(_prefix_of(name)) for name in plugins)
    if marks and marks["optionalhook"]:
        # Another release of the plugin that it extends may have the hook, so this is no error.
        if has_host:
            warn(
                f"plugin {plugin!r} has {hook}, which is no hook and is left out{near}",
                stacklevel=2,
            )
        return
    fault = f"has {hook}, which is no hook{near}"
    if not has_host and "_" in hook.removeprefix(PREFIX):
        fault += (
            f"{' If' if near.endswith('?') else '. If'} it is another plugin's, name that "
            "plugin in `requires`, or use @hookimpl(optionalhook=True)"
        )
    raise blame(plugin, fault, "unknown-hook")


def check_implementation(plugin: str, candidate: PossibleHook, arguments: Collection[str]) -> None:
    hook, function, marks = candidate
    if marks is None:
        raise blame(plugin, f"must decorate {hook} with @hookimpl", "undecorated-hook")
    if not callable(function):
        raise blame(plugin, f"must make {hook} a function or a method")
    if marks["wrapper"] and marks["hookwrapper"]:
        raise blame(plugin, f"has a bad hook: {hook} cannot be both a wrapper and a hookwrapper")
    if candidate.is_wrapper and not inspect.isgeneratorfunction(inspect.unwrap(function)):
        raise blame(plugin, f"has a bad hook: {hook} is a wrapper, but not a generator function")
    parameters = guarded(plugin, signature_of, function).parameters.values()
    _check_no_defaults(plugin, hook, parameters)
    for name in (p.name for p in parameters if p.kind not in _CATCH_ALLS):
        if name not in arguments:
            cure = suggest(name, arguments) or f"; it has {listed(arguments)}"
            fault = f"{hook} has no argument {name!r}{cure}"
            raise blame(plugin, f"has a hook with the wrong arguments: {fault}")


def parameters_of(plugin: str, candidate: PossibleHook) -> tuple[list[str], list[str]]:
    """The arguments that an implementation takes by place, and by name."""
    if not callable(candidate.function):
        return [], []
    parameters = guarded(plugin, signature_of, candidate.function).parameters.values()
    by_name = [p.name for p in parameters if p.kind is p.KEYWORD_ONLY]
    return [p.name for p in parameters if p.kind not in (*_CATCH_ALLS, p.KEYWORD_ONLY)], by_name


def _prefix_of(plugin: str) -> str:
    """A plugin's own hooks begin so, which keeps them clear of all others."""
    return f"{PREFIX}{plugin.replace('-', '_')}_"


def _check_no_defaults(plugin: str, hook: str, parameters: Iterable[Parameter]) -> None:
    # Every argument is always given, so a default could only mislead.
    if any(parameter.default is not parameter.empty for parameter in parameters):
        raise blame(plugin, f"cannot give an argument of {hook} a default")
