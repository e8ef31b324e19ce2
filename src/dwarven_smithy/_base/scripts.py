"""Python files that the command line names by their path.

No other process could import one by name, so each travels to the workers as its source.
"""

from __future__ import annotations

import sys
from hashlib import sha256
from pathlib import Path
from types import ModuleType
from typing import Any


class Script(ModuleType):
    def __init__(self, name: str, path: str, source: bytes) -> None:
        super().__init__(name)
        self.__file__, self.__source = path, source

    def __reduce__(self) -> tuple[Any, ...]:
        return imported_script, (self.__file__, self.__source)


def imported_script(path: str, source: bytes) -> ModuleType:
    """The module that `source` makes. It runs once in each process."""
    # A name of its own, so that a file called `random.py` hides no other module.
    digest = sha256(ascii(path).encode() + source).hexdigest()[:12]
    name = f"{Path(path).stem.replace('.', '_')}_{digest}"
    if name not in sys.modules:
        script = sys.modules[name] = Script(name, path, source)
        try:
            exec(compile(source, path, "exec", dont_inherit=True), vars(script))
        except BaseException:
            del sys.modules[name]
            raise
    return sys.modules[name]


def imported_scripts() -> list[Script]:
    return [module for module in sys.modules.copy().values() if type(module) is Script]
