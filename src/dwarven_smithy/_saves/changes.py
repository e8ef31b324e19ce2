"""What turns one piece of JSON into another.

A change is ``[path, value]``, or for a part of a list ``[path, start, removed, items]``.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from dwarven_smithy._base.words import brief
from dwarven_smithy._saves.strict import fault


def changes(old: Any, new: Any, path: tuple[str | int, ...] = ()) -> Iterator[list[Any]]:
    if isinstance(old, dict) and isinstance(new, dict) and old.keys() == new.keys():
        for key in old:
            yield from changes(old[key], new[key], (*path, key))
    elif not (isinstance(old, list | tuple) and isinstance(new, list | tuple)):
        if type(old) is not type(new) or old != new:
            yield [path, new]
    elif len(old) == len(new) and old and isinstance(old[0], dict):
        for index, pair in enumerate(zip(old, new, strict=True)):
            yield from changes(*pair, (*path, index))
    elif old != new:
        start = _shared(old, new)
        end = _shared(old[start:][::-1], new[start:][::-1])
        yield [path, start, len(old) - start - end, new[start : len(new) - end]]


def _shared(one: Sequence[Any], other: Sequence[Any]) -> int:
    """How many items they begin with alike."""
    shorter = min(len(one), len(other))
    if one[:shorter] == other[:shorter]:
        return shorter
    return next(index for index in range(shorter) if one[index] != other[index])


def changed(data: Any, made: Iterable[Any], path: str) -> Any:
    """`data` with the changes made, which happens in place."""
    root = [data]
    for index, change in enumerate(made):
        try:
            keys, *rest = change
            holder: Any = root
            last = 0
            for key in keys:
                holder, last = holder[last], key
            if isinstance(holder, dict) and last not in holder:
                raise KeyError(last)
            if len(rest) == 1:
                holder[last] = rest[0]
            else:
                start, removed, items = rest
                # From Python 3.12, a dict would take the slice for a key.
                list.__setitem__(holder[last], slice(start, start + removed), items)
        except (LookupError, TypeError, ValueError):
            raise fault(f"{path}[{index}]", f"{brief(change)} does not fit the state") from None
    return root[0]
