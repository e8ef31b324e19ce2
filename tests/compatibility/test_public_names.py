"""Every public name is a promise. `public_names.txt` lists them, and is only ever added to.

To add what is new: python tests/compatibility/test_public_names.py
"""

import argparse
import importlib
import inspect
import pkgutil
import typing
from pathlib import Path

import dwarven_smithy
from dwarven_smithy._cli.main import _COMMANDS
from dwarven_smithy._engine.extend import hooks
from dwarven_smithy._records.options import OPTION_NAMES

LISTED = Path(__file__).with_name("public_names.txt")


def arguments(name, function):
    parameters = inspect.signature(function).parameters.values()
    for position, parameter in enumerate(p for p in parameters if p.name != "self"):
        stars = {parameter.VAR_POSITIONAL: "*", parameter.VAR_KEYWORD: "**"}.get(parameter.kind, "")
        is_positional = parameter.kind in (
            parameter.POSITIONAL_ONLY,
            parameter.POSITIONAL_OR_KEYWORD,
        )
        place = f" at {position}" if is_positional else ""
        optional = "" if parameter.default is parameter.empty else " optional"
        yield f"{name}({stars}{parameter.name}{place}{optional})"


def members(name, cls):
    ours = [base for base in cls.__mro__ if base.__module__.startswith("dwarven_smithy")]
    declared = {key for base in ours for key in (*vars(base), *inspect.get_annotations(base))}
    for key in sorted(key for key in declared if not key.startswith("_")):
        yield f"{name}.{key}"
        if inspect.isfunction(member := getattr(cls, key, None)):
            yield from arguments(f"{name}.{key}", member)
    is_made_by_engine = any(base.__name__ == "EngineMade" for base in ours)
    if inspect.isfunction(cls.__init__) and not is_made_by_engine:
        yield from arguments(name, cls.__init__)


def public_modules():
    """Those that can be imported here, and the names of those whose extra is missing."""
    modules, missing = [dwarven_smithy], []
    for module in modules:
        for found in pkgutil.iter_modules(getattr(module, "__path__", ()), f"{module.__name__}."):
            if "._" not in found.name:
                try:
                    modules.append(importlib.import_module(found.name))
                except ImportError:
                    missing.append(found.name)
    return modules, tuple(missing)


def public_names():
    for module in public_modules()[0]:
        yield module.__name__
        for key in module.__all__:
            name, thing = f"{module.__name__}.{key}", getattr(module, key)
            yield name
            is_at_home = module is dwarven_smithy or key not in dwarven_smithy.__all__
            if inspect.isclass(thing) and is_at_home:
                yield from members(name, thing)
            elif inspect.isfunction(thing):
                yield from arguments(name, thing)
    yield from (f"option {option}" for option in OPTION_NAMES)
    for key, hook in vars(hooks).items():
        if key.startswith("smithy_"):
            yield from (f"hook {key}", *arguments(f"hook {key}", hook))
    for command in _COMMANDS:
        parser = argparse.ArgumentParser(add_help=False)
        importlib.import_module(f"dwarven_smithy._cli.{command}").add_arguments(parser)
        for action in parser._actions:
            yield from (f"command {command} {f}" for f in action.option_strings or [action.dest])


def listed():
    return set(LISTED.read_text().splitlines())


def test_no_public_name_or_argument_has_gone():
    # An enum's constructor is Python's own, and 3.14 gives it no signature of its own.
    unavailable = (*public_modules()[1], "dwarven_smithy.plugin.Seen(")
    assert {
        name for name in listed() - set(public_names()) if not name.startswith(unavailable)
    } == set()


def test_nothing_has_become_public_by_accident():
    assert set(public_names()) - listed() == set()


def test_the_annotations_of_every_public_class_can_be_read():
    things = [getattr(module, key) for module in public_modules()[0] for key in module.__all__]
    # The annotations of Gymnasium's own `Env` cannot be read, and so nor can a subclass's.
    classes = [cls for cls in things if inspect.isclass(cls) and not hasattr(cls, "np_random")]
    hints = {cls: typing.get_type_hints(cls) for cls in classes}
    assert hints[dwarven_smithy.View]["to_act"] == int | None


def test_every_public_name_is_in_the_manual():
    reference = Path(__file__).parents[2] / "docs" / "reference"
    text = (reference / "api.md").read_text() + (reference / "plugin-api.md").read_text()
    words = set(text.replace("`", " ").replace("()", " ").split())
    for module in public_modules()[0]:
        if f"automodule:: {module.__name__}\n" not in text:
            assert set(module.__all__) - set(dwarven_smithy.errors.__all__) - words == set()


if __name__ == "__main__":
    LISTED.write_text("\n".join(sorted(listed() | set(public_names()))) + "\n")
