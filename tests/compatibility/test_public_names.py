"""What users' tools rely on in the public classes."""

import contextlib
import importlib
import inspect
import pkgutil
import subprocess
import sys
import typing

import dwarven_smithy


def public_modules():
    """Those whose extra is installed."""
    modules = [dwarven_smithy]
    for module in modules:
        for found in pkgutil.iter_modules(getattr(module, "__path__", ()), f"{module.__name__}."):
            if "._" not in found.name:
                with contextlib.suppress(ImportError):
                    modules.append(importlib.import_module(found.name))
    return modules


def test_the_annotations_of_every_public_class_can_be_read():
    things = [getattr(module, key) for module in public_modules() for key in module.__all__]
    # The annotations of Gymnasium's own `Env` cannot be read, and so nor can a subclass's.
    classes = [cls for cls in things if inspect.isclass(cls) and not hasattr(cls, "np_random")]
    hints = {cls: typing.get_type_hints(cls) for cls in classes}
    assert hints[dwarven_smithy.View]["to_act"] == int | None


def test_a_submodule_is_there_on_first_use():
    code = "import dwarven_smithy as ds; print(ds.events.Acted.__name__, ds.text.page.__name__)"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert done.stdout == "Acted page\n"
