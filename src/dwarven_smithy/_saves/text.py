"""A save as JSON text: its format, its type and its checksum, round the thing that is saved."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from dwarven_smithy._api import Rules, State, View, rules_or_default
from dwarven_smithy._base.files import decode
from dwarven_smithy._base.words import brief, suggest
from dwarven_smithy._build.rules import widest_rules
from dwarven_smithy._records.actions import Action
from dwarven_smithy._records.events import Event
from dwarven_smithy._saves import layout, matches, states, views
from dwarven_smithy._saves.layout import FORMAT, MESSAGE_FORMAT
from dwarven_smithy._saves.ledger import check_ledger
from dwarven_smithy._saves.matches import History
from dwarven_smithy._saves.migrations import Migrations
from dwarven_smithy._saves.records import record_reader
from dwarven_smithy._saves.rules import read_rules, rules_text
from dwarven_smithy._saves.single_records import read_single, saved_single
from dwarven_smithy._saves.strict import (
    MAX_VALUES,
    canonical,
    checksum,
    fault,
    has_too_many_values,
    parse_json,
    require_keys,
    structure,
    too_deep,
)
from dwarven_smithy.errors import SaveError, SmithyError

MAX_SAVE = 64 * 2**20
MAX_ACTION = 64 * 2**10


class _KindWithRules(NamedTuple):
    """A kind of save that holds its rules."""

    saved_class: type[Any]
    save: Callable[[Any], object]
    read: Callable[[Any, Rules, Migrations, str], Any]


_CLASSES = dict(state=State, view=View, match=History, action=Action, event=Event)
_GAMES = {
    "state": _KindWithRules(layout.SavedState, states.saved_state, states.read_state),
    "view": _KindWithRules(layout.SavedView, views.saved_view, views.read_view),
    "match": _KindWithRules(layout.SavedMatch, matches.saved_match, matches.read_match),
}
_compact = json.JSONEncoder(separators=(",", ":")).encode


def write_save(thing: Any) -> str:
    kind = next((kind for kind, cls in _CLASSES.items() if isinstance(thing, cls)), None)
    if kind is None:
        message = f"only a state, view, action, event or match can be saved, not {brief(thing)}"
        raise SaveError(message, "cannot-save")
    if kind not in _GAMES:
        return readable({"format": MESSAGE_FORMAT, "type": kind, **saved_single(kind, thing)})
    body = _GAMES[kind].save(thing)
    rules = rules_text(thing.rules, for_clients=kind == "view")
    total = checksum(writable(canonical, body), rules)
    return readable({"format": FORMAT, "type": kind, "checksum": total, kind: body}, rules)


def writable(write: Callable[[object], str], data: object) -> str:
    """`write(data)`, with a `SaveError` for a number that Python will not turn into text."""
    try:
        return write(data)
    except ValueError:
        raise SaveError("it holds a number of thousands of digits", "too-large") from None


def readable(data: dict[str, Any], rules: str = "") -> str:
    """JSON text, unless reading would refuse it. `rules` is JSON already, to add as a last key."""
    text = writable(_compact, data)
    text = f'{text[:-1]},"rules":{rules}}}' if rules else text
    if len(text) > MAX_SAVE or has_too_many_values(text):
        message = f"a save has at most {MAX_SAVE:,} characters and {MAX_VALUES:,} values"
        raise SaveError(f"it is too large to be read back: {message}", "too-large")
    return text


def read_save(text: object, expect: Any, rules: Rules | None, plugins: Iterable[object]) -> Any:
    wanted = [kind for kind, cls in _CLASSES.items() if _is_subclass(expect, cls)]
    if expect is not None and not wanted:
        raise SmithyError(
            f"expect must be State, View, Action, Event or Match, not {brief(expect)}"
        )
    if rules is not None:
        rules_or_default(rules)
    data = parse_json(checked_text(text, MAX_ACTION if wanted == ["action"] else MAX_SAVE))
    kind = _kind(data)
    if wanted and kind not in wanted:
        raise fault("$.type", f"expected {wanted[0]!r}, not {kind!r}", "unexpected-type")
    try:
        read = _read_game if kind in _GAMES else read_single
        loaded = read(kind, data, rules, plugins)
    except RecursionError:
        raise too_deep() from None
    if expect is not None and not isinstance(loaded, expect):
        message = f"expected {expect.__name__}, not {type(loaded).__name__}"
        raise fault(f"$.{kind}.type", message, "unexpected-type")
    return loaded


def read_action(data: object, rules: Rules | None = None) -> Action:
    """The action that plain data stands for, such as ``{"type": "draw", "deck": "guild"}``.

    This is the form that `Match.update` gives to clients. It is read as strictly as by `loads`,
    under `rules` or else those of any edition, and nothing is imported.

    :raises SaveError: for anything else, with the path to the fault.
    """
    try:
        text = _compact({"format": MESSAGE_FORMAT, "type": "action", "action": data})
    except (TypeError, ValueError, RecursionError):
        raise fault("$.action", f"expected plain data, not {brief(data)}") from None
    action: Action = read_save(text, Action, rules or widest_rules(), ())
    return action


def _is_subclass(cls: object, base: type) -> bool:
    return isinstance(cls, type) and issubclass(cls, base)


def checked_text(text: object, limit: int = MAX_SAVE) -> str:
    if not isinstance(text, str | bytes | bytearray):
        raise fault("$", f"expected JSON text, not {brief(text)}")
    if len(text) > limit:
        raise fault("$", f"it is longer than {limit:,} characters", "too-large")
    if isinstance(text, str):
        return text.removeprefix("\ufeff")
    try:
        return decode(bytes(text))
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
    is_old = data["format"] == 1
    require_keys(data, ("format", "type", kind, "rules", *(() if is_old else ("checksum",))), "$")
    total = checksum(canonical(data[kind]), canonical(data["rules"]))
    rules, migrations = read_rules(data["rules"], rules, plugins, _rulings(data, data[kind]))
    loaded = read_body(kind, data[kind], rules, migrations, f"$.{kind}")
    # This comes last, as any other fault tells where the damage is.
    if data.get("checksum") not in (None, total):
        cure = "if it was edited on purpose, set the checksum to null"
        raise fault("$.checksum", f"the save is damaged: it is not as it was written; {cure}")
    if is_old and isinstance(loaded, History):
        check_ledger(loaded, "$.match")
    return loaded


def _rulings(data: dict[str, Any], body: Any) -> int:
    """The rulings of a save from before format 3, which does not name them.

    They are its format's number, unless it shows that it kept rulings 1: a match by `old_ruling`,
    and a state or view by a seat that has left and whose cards still work.
    """
    body = body if isinstance(body, dict) else {}
    turn = body["turn"] if isinstance(body.get("turn"), dict) else {}
    keeps_the_first = body.get("old_ruling") or (turn.get("left") and not turn.get("closed"))
    return 1 if keeps_the_first else int(data["format"])


def read_body(kind: str, data: object, rules: Rules, migrations: Migrations, path: str) -> Any:
    """A state, view or match from its JSON, once its rules are known."""
    saved_class, _, read = _GAMES[kind]
    return read(migrated(data, saved_class, rules, migrations, path), rules, migrations, path)


def migrated(data: object, cls: type, rules: Rules, migrations: Migrations, path: str) -> Any:
    """JSON in the terms of today's plugins, checked against the layout's class `cls`."""
    if migrations:
        data = migrations.value(data, cls, record_reader(rules, None))
    return structure(data, cls, path)
