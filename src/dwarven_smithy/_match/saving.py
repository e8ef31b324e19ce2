"""`dumps` and `loads`. They are here because `_saves` knows a match only as its `History`."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, TypeVar, overload

from dwarven_smithy._api import Rules, State, View
from dwarven_smithy._match.match import Match, restored
from dwarven_smithy._records.actions import Action
from dwarven_smithy._records.events import Event
from dwarven_smithy._saves.matches import History
from dwarven_smithy._saves.text import read_save, write_save

T = TypeVar("T", bound=State | View | Action | Event | Match)


def dumps(obj: State | View | Action | Event | Match) -> str:
    """JSON text for a state, view, action, event or match. Equal objects give equal text.

    A state or a match holds every secret. Send a seat only its view and its own events.
    """
    return write_save(obj.__getstate__() if isinstance(obj, Match) else obj)


@overload
def loads(
    text: str | bytes,
    *,
    expect: type[T],
    rules: Rules | None = ...,
    plugins: Iterable[object] = ...,
) -> T: ...
@overload
def loads(
    text: str | bytes,
    *,
    expect: None = ...,
    rules: Rules | None = ...,
    plugins: Iterable[object] = ...,
) -> Any: ...
def loads(
    text: str | bytes,
    *,
    expect: type[Any] | None = None,
    rules: Rules | None = None,
    plugins: Iterable[object] = (),
) -> Any:
    """Read what `dumps` wrote, in this release or any earlier one.

    :param expect: The class that the result must have. Anything else is refused before it is read.
    :param rules: The rules that it must have been saved under. Nothing is then imported, so use
        this, and `expect`, for whatever a client sends.
    :param plugins: Plugins that are neither bundled nor installed. The save sets their options.
    :raises SaveError: for a damaged or impossible save, with the path to the fault.
    :raises PluginError: for a plugin that is missing, or is older than the save.
    """
    loaded = read_save(text, History if expect is Match else expect, rules, plugins)
    return restored(loaded) if isinstance(loaded, History) else loaded
