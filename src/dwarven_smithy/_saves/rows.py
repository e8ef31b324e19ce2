"""A match as rows that are only appended: one line of JSON for each revision.

A row holds its move, and what that changed in the saved state. So nothing is replayed to restore
a match, and it comes back with every earlier state even after a rule is corrected.
"""

from __future__ import annotations

import json
import re
import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any, NamedTuple

from dwarven_smithy._api import Rules, State, rules_or_default
from dwarven_smithy._base.words import brief
from dwarven_smithy._records.events import Event
from dwarven_smithy._saves import layout, matches
from dwarven_smithy._saves.ledger import check_ledger
from dwarven_smithy._saves.matches import Entry, History
from dwarven_smithy._saves.migrations import Migrations
from dwarven_smithy._saves.rules import read_rules, rules_text
from dwarven_smithy._saves.states import saved_state
from dwarven_smithy._saves.strict import (
    canonical,
    checksum,
    fault,
    parse_json,
    structure,
    too_deep,
)
from dwarven_smithy._saves.text import (
    check_format,
    checked_text,
    migrated,
    read_body,
    readable,
    writable,
)
from dwarven_smithy.errors import SaveError

_ROW_START = '{"revision":'
# A crash can leave zeros where a file was to go on.
_LINE = re.compile(r"[^\s\0][^\r\n\0]*")
_BEFORE_A_ROW = re.compile(r'(?={"revision":[0-9]{1,9},"(?:move|format)":)')
_TWO_OBJECTS = re.compile(r"\}[ \t]*+[\r\n]\s*+\{")
# A whole state is remembered once the rows since the last one are this many times its size.
_ROWS_FOR_A_SNAPSHOT = 4


def changes(old: Any, new: Any, path: tuple[str | int, ...] = ()) -> Iterator[list[Any]]:
    """Each is ``[path, value]``, or for a part of a list ``[path, start, removed, items]``."""
    if isinstance(old, dict) and isinstance(new, dict) and old.keys() == new.keys():
        for key in old:
            yield from changes(old[key], new[key], (*path, key))
    elif not (isinstance(old, list) and isinstance(new, list)):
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


class RowWriter:
    """Writes the rows that follow the one whose state was `last`, or else the first rows."""

    def __init__(self, rules: Rules, last: State | None) -> None:
        self._rules = rules
        self._last = None if last is None else saved_state(last)
        self._last_check = _check(self._last)
        self._owes_rules = last is None

    def row(
        self, revision: int, made_by: Entry | layout.SavedSetup | None, state: State | None
    ) -> str:
        """`state` is `None` where a corrected rule has put it out of reach."""
        fields: dict[str, Any] = {"revision": revision}
        rules = rules_text(self._rules) if self._owes_rules else ""
        if rules:
            fields["format"] = layout.FORMAT
        if isinstance(made_by, Entry):
            fields["move"] = matches.saved_entry(made_by, self._rules)
        elif made_by:
            fields["setup"] = made_by
        now = None if state is None else saved_state(state)
        if now and self._last:
            fields["changes"] = list(changes(self._last, now))
        elif now:
            fields["state"] = now
        if now:
            fields["check"] = _check(now)
        fields["checksum"] = _row_checksum(fields, rules, self._last_check)
        self._last, self._last_check, self._owes_rules = now, fields.get("check", ""), False
        return readable(fields, rules)


def _check(state: object) -> str:
    return checksum(writable(canonical, state))


def _row_checksum(fields: Mapping[str, Any], rules: str, last_check: str) -> str:
    """Covers the whole row, and the state that its changes start from."""
    own = {key: value for key, value in fields.items() if key not in ("rules", "checksum")}
    return checksum(writable(canonical, own), rules, last_check if "changes" in own else "")


def are_rows(text: str) -> bool:
    """Whether JSON text starts as rows do, or has one object after another, which no save has."""
    return text.startswith(_ROW_START) or bool(_TWO_OBJECTS.search(text))


def read_rows(rows: object, rules: Rules | None, plugins: Iterable[object]) -> History:
    try:
        return _read_rows(rows, rules, plugins)
    except RecursionError:
        raise too_deep() from None


def _read_rows(rows: object, rules: Rules | None, plugins: Iterable[object]) -> History:
    if isinstance(rows, str | bytes):
        rows = [rows]
    if not isinstance(rows, Iterable):
        raise fault("$", f"expected a match's rows, not {brief(rows)}")
    states, setup, entries, saved_rules = _StoredStates(), None, [], None
    opening, rulings, last_check, are_summed = tuple[Event, ...](), 0, "", False
    for number, (text, row) in enumerate(_whole_rows(rows)):
        path, version, own_rules = f"$[{number}]", row.get("format"), row.get("rules")
        if (revision := row["revision"]) != number:
            message = f"expected revision {number}, not {brief(revision)}: a row is missing, "
            raise fault(f"{path}.revision", message + "repeated or out of order")
        if not number:
            rulings = 1 if row.get("old_ruling") else version or 1
            is_old = row.get("checksum") is None
        if own_rules is not None or number == 0:
            check_format(version, f"{path}.format")
            saved_rules, given = own_rules, rules and rules_or_default(rules)
            rules, migrations = read_rules(saved_rules, given, plugins, rulings)
        assert rules is not None
        if number:
            move = migrated(row.get("move"), layout.SavedEntry, rules, migrations, f"{path}.move")
            seats = len(setup.names if setup else states.first.players)
            entries.append(matches.read_entry(move, rules, seats, f"{path}.move"))
        elif (dealt := row.get("setup")) is not None:
            saved = migrated(dealt, layout.SavedSetup, rules, migrations, f"{path}.setup")
            setup, opening = matches.read_setup(saved, rules, f"{path}.setup")
        # Rows of format 1 have no checksum, but those that were appended to them later do.
        are_summed = are_summed or row.get("checksum") is not None or (version or 1) > 1
        rules_json = "" if own_rules is None else canonical(own_rules)
        if are_summed and row.get("checksum") != _row_checksum(row, rules_json, last_check):
            message = "the row is damaged, or is another match's: it is not as it was written"
            raise fault(f"{path}.checksum", message)
        last_check = row.get("check") or ""
        states.add(text, row, rules, migrations)
    if rules is None or saved_rules is None:
        raise fault("$", "it is empty: a match has at least the row of revision 0")
    state = states.required(len(entries))
    # After a migration, changes from today's form of the state would not fit the stored one.
    is_current = canonical(saved_rules) == rules_text(rules)
    is_current = is_current and _check(saved_state(state)) == last_check
    start = setup or states.first
    history = History(start, entries, state, states, is_current, opening)
    matches.checked_history(history, "$")
    if is_old:
        check_ledger(history, "$")
    return history


def _whole_rows(rows: Iterable[object]) -> Iterator[tuple[str, layout.SavedRow]]:
    """Passes over a row that a crash cut short, if it is the last or its move was made anew."""
    torn, count = None, 0
    for text in _texts(rows):
        path = f"$[{count}]"
        try:
            data = parse_json(text)
        except SaveError as error:
            torn = fault(path, str(error).removeprefix("$: "), error.code)
            start = f"{_ROW_START}{count},"
            if not (
                count and error.code == SaveError.code and start.startswith(text[: len(start)])
            ):
                raise torn from None
            continue
        row = structure(data, layout.SavedRow, path)
        if torn and row["revision"] != count:
            raise torn
        if torn:
            _warn_of_torn_row(count)
        torn, count = None, count + 1
        yield text, row
    if torn:
        _warn_of_torn_row(count)


def _texts(rows: Iterable[object]) -> Iterator[str]:
    """Each row's text, also where one was appended to a torn one on the same line."""
    for given in rows:
        for line in _LINE.finditer(checked_text(given)):
            yield from filter(None, _BEFORE_A_ROW.split(line[0]))


def _warn_of_torn_row(revision: int) -> None:
    message = f"the row of revision {revision} was cut short, so that move is lost"
    warnings.warn(message, stacklevel=6)


class _Snapshot(NamedTuple):
    """A whole state as JSON text, with what it takes to read it."""

    revision: int
    text: str
    rules: Rules
    migrations: Migrations


class _StoredStates(Mapping[int, State]):
    """The state at each revision, put together from the rows when it is asked for."""

    def __init__(self) -> None:
        self._rows: list[str] = []
        # By revision, the nearest whole state at or before it, or `None` if its own is not known.
        self._snapshots: list[_Snapshot | None] = []
        self._latest: Any = None
        self._size_since_snapshot = 0

    def add(self, text: str, row: layout.SavedRow, rules: Rules, migrations: Migrations) -> None:
        number, snapshot = len(self._rows), None
        if (made := row.get("changes")) is None:
            self._latest = row.get("state")
        elif number and row.get("rules") is None and (snapshot := self._snapshots[-1]):
            self._latest = changed(self._latest, made, f"$[{number}].changes")
        else:
            raise fault(f"$[{number}].changes", "no state comes before them")
        self._size_since_snapshot += len(text)
        if self._latest is not None and (
            not snapshot or self._size_since_snapshot > _ROWS_FOR_A_SNAPSHOT * len(snapshot.text)
        ):
            snapshot = _Snapshot(number, json.dumps(self._latest), rules, migrations)
            self._size_since_snapshot = 0
        self._rows.append(text)
        self._snapshots.append(snapshot)

    @cached_property
    def first(self) -> State:
        return self.required(0)

    def required(self, number: int) -> State:
        if number not in self:
            raise fault(f"$[{number}].state", "it is missing")
        return self[number]

    def __contains__(self, number: Any) -> bool:
        return 0 <= number < len(self._rows) and self._snapshots[number] is not None

    def __getitem__(self, number: int) -> State:
        if number not in self or not (snapshot := self._snapshots[number]):
            raise KeyError(number)
        first, text, rules, migrations = snapshot
        data, path = json.loads(text), f"$[{number}]"
        for row in self._rows[first + 1 : number + 1]:
            data = changed(data, json.loads(row)["changes"], path)
        if _check(data) != json.loads(self._rows[number]).get("check"):
            message = "the rows do not add up to its state: one was edited, or is another match's"
            raise fault(f"{path}.check", message)
        state: State = read_body("state", data, rules, migrations, f"{path}.state")
        return state

    def __iter__(self) -> Iterator[int]:
        return filter(self.__contains__, range(len(self._rows)))

    def __len__(self) -> int:
        return sum(snapshot is not None for snapshot in self._snapshots)
