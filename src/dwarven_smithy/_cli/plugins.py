"""What ``--plugin`` names: a bundled or installed plugin, or a Python file."""

from __future__ import annotations

import os
import re
import sys
import traceback
from collections.abc import Sequence
from types import ModuleType

from dwarven_smithy._base.files import read_bytes
from dwarven_smithy._base.scripts import SourceFile, imported_script, source_file
from dwarven_smithy._base.settings import is_setting, settings_from
from dwarven_smithy._base.words import listed
from dwarven_smithy._build.discovery import find_plugin, with_options
from dwarven_smithy.errors import PluginError

_MAX_FILE = 16 * 2**20
_FILE = re.compile(r"(.*?\.py)(?::|$)(.*)", re.IGNORECASE | re.DOTALL)


def names_a_file(text: str) -> bool:
    return _split(text)[0].lower().endswith(".py")


def _split(text: str) -> tuple[str, str]:
    """The name or path, and the options after it."""
    # A path may hold a colon, and an option's value may end as a file does.
    if (file := _FILE.match(text)) and not is_setting(file[1].partition(":")[2]):
        return file[1], file[2]
    name, _, settings = text.partition(":")
    return name, settings


def plugins_from(texts: Sequence[str]) -> list[object]:
    """Each plugin or its name, from ``NAME`` or ``FILE.py``, and then ``:OPTION=VALUE,...``."""
    paths = [_split(text)[0] for text in texts if names_a_file(text)]
    files = [source_file(os.path.abspath(path), read_bytes(path, _MAX_FILE)) for path in paths]
    for source in files:
        if (folder := os.path.dirname(source.path)) not in sys.path:
            sys.path.append(folder)  # For the modules that lie beside a file.
    return [_plugin_from(text, files) for text in texts]


def _plugin_from(text: str, files: Sequence[SourceFile]) -> object:
    name, settings = _split(text)
    if names_a_file(text):
        return with_options(_plugin_in(name, files), settings_from(settings))
    return with_options(find_plugin(name), settings_from(settings)) if settings else name


def _plugin_in(path: str, files: Sequence[SourceFile]) -> object:
    """The file itself if it has a name and hooks, or else the one class in it that has hooks."""
    module = _imported(path, files)
    has_name = isinstance(getattr(module, "name", None), str)
    if has_name and _has_hooks(module):
        return module
    classes = [
        cls
        for cls in vars(module).values()
        if isinstance(cls, type) and cls.__module__ == module.__name__ and _has_hooks(cls)
    ]
    # A base class that the plugin builds on is no plugin of its own.
    classes = [cls for cls in dict.fromkeys(classes) if not cls.__subclasses__()]
    if len(classes) == 1:
        return classes[0]
    if has_name and not classes:
        return module
    fault = "no plugin: neither it nor a class in it has a `name` and `smithy_` hooks"
    if classes:
        fault = f"the plugins {listed(cls.__name__ for cls in classes)}; give each its own file"
    raise PluginError(f"{path} holds {fault}", plugin=path)


def _has_hooks(thing: object) -> bool:
    return any(name.startswith("smithy_") for name in dir(thing))


def _imported(path: str, files: Sequence[SourceFile]) -> ModuleType:
    whole_path = os.path.abspath(path)
    try:
        return imported_script(whole_path, files)
    except (Exception, SystemExit) as error:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [f", line {frame.lineno}" for frame in frames if frame.filename == whole_path]
        where = path + "".join(lines[-1:])
        message = f"cannot import the plugin {where}: {type(error).__name__}: {error}"
        raise PluginError(message, plugin=path) from error
