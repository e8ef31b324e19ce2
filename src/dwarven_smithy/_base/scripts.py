"""Python files that the command line names by their path.

No other process could import one by name, so each travels to the workers as its source.
"""

from __future__ import annotations

import importlib.util
import os
import sys
from collections.abc import Sequence
from hashlib import sha256
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple


class SourceFile(NamedTuple):
    path: str
    source: bytes
    # What the other files import it as, unless that name is taken.
    alias: str | None


def source_file(path: str, source: bytes) -> SourceFile:
    """A file called ``random.py`` must hide no other module."""
    name = Path(path).stem
    if name in sys.modules or not name.isidentifier():
        is_free = type(sys.modules.get(name)) is Script
    else:
        found = getattr(importlib.util.find_spec(name), "origin", None)
        is_free = found is None or os.path.realpath(found) == os.path.realpath(path)
    return SourceFile(path, source, name if is_free else None)


class Script(ModuleType):
    """It runs when it is first used, so that scripts can import each other in any order."""

    def __init__(self, name: str, file: SourceFile, files: Sequence[SourceFile]) -> None:
        super().__init__(name)
        self.__file__: str = file.path
        self.__source, self.__files, self.__has_begun = file.source, files, False

    def __getattr__(self, name: str) -> Any:
        if self.__has_begun:
            raise AttributeError(f"module {Path(self.__file__).stem!r} has no attribute {name!r}")
        return getattr(self.__run__(), name)

    def __reduce__(self) -> tuple[Any, ...]:
        return imported_script, (self.__file__, self.__files)

    def __run__(self) -> Script:
        if not self.__has_begun:
            self.__has_begun = True
            exec(compile(self.__source, self.__file__, "exec", dont_inherit=True), vars(self))
        return self


def imported_script(path: str, files: Sequence[SourceFile]) -> ModuleType:
    """The module of `path`, which is one of the `files`. It runs once in each process."""
    scripts: dict[str, Any] = {}
    for file in files:
        # A script may hold another's classes, so a change in any of them makes them all anew.
        digest = sha256(ascii((file.path, files)).encode()).hexdigest()[:12]
        name = f"{Path(file.path).stem.replace('.', '_')}_{digest}"
        script = sys.modules.pop(name, None) or Script(name, file, files)
        scripts[file.path] = sys.modules[name] = script
        if file.alias:
            sys.modules[file.alias] = scripts[file.path]
    try:
        return scripts[path].__run__()  # type: ignore[no-any-return]
    except BaseException:
        for name, module in sys.modules.copy().items():
            if module in scripts.values():
                del sys.modules[name]
        raise


def imported_scripts() -> list[Script]:
    """The latest come last, so that a worker ends with the same aliases as this process."""
    modules = sys.modules.copy().items()
    return [
        module for name, module in modules if type(module) is Script and name == module.__name__
    ]
