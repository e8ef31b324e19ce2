"""`dumps` and `loads`: the envelope round each kind of save."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple, TypeVar, overload

from dwarven_smithy._match.match import Match
from dwarven_smithy._records.actions import Action
from dwarven_smithy._records.events import Acted, Event
from dwarven_smithy._records.state import State
from dwarven_smithy._records.view import View
from dwarven_smithy._records.words import brief, suggest
from dwarven_smithy._rules.rules import Rules, rules_or_default
from dwarven_smithy._rules.vocabulary import saved_names
from dwarven_smithy._saves import layout, matches, states, views
from dwarven_smithy._saves.alone import read_without_rules
from dwarven_smithy._saves.layout import FORMAT
from dwarven_smithy._saves.migrations import Migrations
from dwarven_smithy._saves.records import RecordReader, to_json
from dwarven_smithy._saves.rules import found, offered, read_rules, rules_text
from dwarven_smithy._saves.strict import (
    fault,
    parse_json,
    require_keys,
    structure,
    too_deep,
    unstructure,
)
from dwarven_smithy.errors import SaveError, SmithyError

T = TypeVar("T", bound=State | View | Action | Event | Match)

MAX_SAVE = 64 * 2**20
MAX_ACTION = 64 * 2**10


class _Game(NamedTuple):
    """A kind of save that holds its rules."""

    saved_class: type[Any]
    save: Callable[[Any], object]
    read: Callable[[Any, Rules, Migrations, str], Any]


_CLASSES: dict[str, type] = dict(state=State, view=View, match=Match, action=Action, event=Event)
_GAMES = {
    "state": _Game(layout.SavedState, states.saved_state, states.read_state),
    "view": _Game(layout.SavedView, views.saved_view, views.read_view),
    "match": _Game(layout.SavedMatch, matches.saved_match, matches.read_match),
}
_compact = json.JSONEncoder(separators=(",", ":")).encode


def dumps(obj: State | View | Action | Event | Match) -> str:
    """JSON text for a state, view, action, event or match. Equal objects give equal text.

    A state or a match holds every secret. Send a seat only its view and its own events.
    """
    kind = next((kind for kind, cls in _CLASSES.items() if isinstance(obj, cls)), None)
    if kind is None:
        message = f"only a state, view, action, event or match can be saved, not {brief(obj)}"
        raise SaveError(message, "cannot-save")
    if isinstance(obj, Action | Event):
        body = to_json(obj)
        name, version = saved_names[
            type(obj.action if isinstance(obj, Acted) and obj.action else obj)
        ]
        plugin = name.rpartition(":")[0]
        versions = {"plugins": {plugin: version}} if plugin else {}
        return _compact({"format": FORMAT, "type": kind, **versions, kind: body})
    rules = rules_text(obj.state.rules if isinstance(obj, Match) else obj.rules)
    text = _compact(unstructure(_GAMES[kind].save(obj)))
    return f'{{"format":{FORMAT},"type":"{kind}","{kind}":{text},"rules":{rules}}}'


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
    wanted = [kind for kind, cls in _CLASSES.items() if _is_subclass(expect, cls)]
    if expect is not None and not wanted:
        raise SmithyError(
            f"expect must be State, View, Action, Event or Match, not {brief(expect)}"
        )
    if rules is not None:
        rules_or_default(rules)
    data = parse_json(_checked_text(text, MAX_ACTION if wanted == ["action"] else MAX_SAVE))
    kind = _kind(data)
    if wanted and kind not in wanted:
        raise fault("$.type", f"expected {wanted[0]!r}, not {kind!r}", "unexpected-type")
    try:
        read = _read_game if kind in _GAMES else _read_record
        loaded = read(kind, data, rules, plugins)
    except RecursionError:
        raise too_deep() from None
    if expect is not None and not isinstance(loaded, expect):
        message = f"expected {expect.__name__}, not {type(loaded).__name__}"
        raise fault(f"$.{kind}.type", message, "unexpected-type")
    return loaded


def _is_subclass(cls: object, base: type) -> bool:
    return isinstance(cls, type) and issubclass(cls, base)


def _checked_text(text: object, limit: int) -> str:
    if not isinstance(text, str | bytes | bytearray):
        raise fault("$", f"expected JSON text, not {brief(text)}")
    if len(text) > limit:
        raise fault("$", f"it is longer than {limit:,} characters", "too-large")
    if isinstance(text, str):
        return text.removeprefix("\ufeff")
    try:
        return text.decode(json.detect_encoding(text))
    except UnicodeDecodeError as error:
        raise fault("$", f"it is not Unicode text (at byte {error.start})") from None


def _kind(data: object) -> str:
    if not isinstance(data, dict) or "format" not in data:
        raise fault("$", "it is no save: expected an object with a `format`")
    check_format(data["format"], "$.format")
    kind = data.get("type")
    if not isinstance(kind, str) or kind not in _CLASSES:
        raise fault("$.type", f"{brief(kind)} is no kind of save{suggest(kind, _CLASSES)}")
    return kind


def check_format(version: object, path: str) -> None:
    if type(version) is not int or version < 1:
        raise fault(path, f"expected a format version, not {brief(version)}")
    if version > FORMAT:
        message = f"format {brief(version)} is newer than format {FORMAT}; upgrade dwarven-smithy"
        raise fault(path, message, "newer-format")


def _read_game(kind: str, data: Any, rules: Rules | None, plugins: Iterable[object]) -> Any:
    require_keys(data, ("format", "type", kind, "rules"), "$")
    rules, migrations = read_rules(data["rules"], rules, plugins)
    saved = structure(migrations.everything(data[kind]), _GAMES[kind].saved_class, f"$.{kind}")
    return _GAMES[kind].read(saved, rules, migrations, f"$.{kind}")


def _read_record(kind: str, data: Any, rules: Rules | None, plugins: Iterable[object]) -> Any:
    """A client may leave `plugins` out, and is then taken to speak the plugin's current version."""
    require_keys({"plugins": None, **data}, ("format", "type", "plugins", kind), "$")
    versions = structure(data.get("plugins", {}), dict[str, int], "$.plugins")
    if len(versions) > 1 or min(versions.values(), default=1) < 1:
        raise fault("$.plugins", "expected one plugin's name, with a version from 1")
    given = offered(plugins)
    authors = {name: found(name, given, rules, "$.plugins") for name in versions}
    body = Migrations(versions, authors).everything(data[kind])
    if rules is not None:
        reader = RecordReader(rules._book)
        return (reader.action if kind == "action" else reader.event)(body, f"$.{kind}")
    return read_without_rules(kind, body, authors, given)
