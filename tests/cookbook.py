"""The plugins of the manual's cookbook, as a module. `RECIPES` has each by its name."""

import re
from pathlib import Path

_PAGE = Path(__file__).parents[1] / "docs" / "reference" / "cookbook.md"

for _block in re.findall(r"^```python\n(.*?)^```", _PAGE.read_text("utf-8"), re.DOTALL | re.M):
    if "assert " not in _block:
        exec(compile(_block, str(_PAGE), "exec"), globals())

RECIPES = {
    thing.name: thing
    for thing in [*globals().values()]
    if isinstance(thing, type) and any(name.startswith("smithy_") for name in vars(thing))
}


def with_needs(*names):
    """The plugins of these names, and those that they require."""
    needed = [need for name in names for need in getattr(RECIPES[name], "requires", ())]
    return [RECIPES[name] for name in dict.fromkeys([*names, *needed])]
