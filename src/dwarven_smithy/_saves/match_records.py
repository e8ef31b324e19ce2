"""A match as readable text: lines of ``key: value`` for the set-up, and then ``seat: action``."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import chain, islice
from typing import Any

import attrs

from dwarven_smithy._api import Rules, rules_or_default
from dwarven_smithy._base.words import brief, listed, printable, suggest
from dwarven_smithy._build.assembly import edition_keywords
from dwarven_smithy._content.editions import EDITIONS
from dwarven_smithy._engine.book.rulebook import rulebook_of
from dwarven_smithy._engine.turn.deal import Setup, checked_setup
from dwarven_smithy._language.notation import MAX_NOTATION
from dwarven_smithy._records.actions import Action
from dwarven_smithy._records.cards import MAX_CARDS
from dwarven_smithy._records.options import DEFAULT_EDITION, OPTION_NAMES, Options
from dwarven_smithy._saves import layout
from dwarven_smithy._saves.matches import Entry, History, begun
from dwarven_smithy._saves.rules import read_rules, saved_card, saved_rules
from dwarven_smithy._saves.states import saved_state
from dwarven_smithy._saves.strict import parse_json, structure
from dwarven_smithy._saves.text import MAX_SAVE, check_format, read_body
from dwarven_smithy.errors import RecordError, SaveError, SmithyError

MAX_MOVES = 1_000_000
MAX_PLUGINS = 1_000

_TITLE = "# A match of Dwarven Smithy. This record holds every secret of the game."
_EDITIONS = {edition.name: edition for edition in EDITIONS.values()}
_SETUP = ("players", "seed", "first_player", "guild_deck", "resource_deck")
_OWN = "own"
_ONCE = ("format", "edition", "cards", "start", *_SETUP, *OPTION_NAMES)
# Up to a # that is in no JSON string.
_UNCOMMENTED = re.compile(r'(?:[^"#]++|"(?:[^"\\]++|\\.)*+"?)*+')
_REPEATED = ("plugin", "card")
# Blank lines and comments, and then a line that says something.
_NEXT_LINE = re.compile(r"((?:\s++|#[^\r\n]*+)*+)([^\r\n]*)")
# The look-behind keeps the search linear in a long run of carriage returns.
_EXTRA_RETURNS = re.compile(r"(?<!\r)\r+(?=\r\n)")
_LIMITS = [
    (re.compile(rf"(?i)(?<![^\r\n])[^\S\r\n]*+{key}[^\S\r\n]*+:"), most, what)
    for key, most, what in (
        (r"\d++", MAX_MOVES, "moves"),
        ("card", MAX_CARDS, "cards"),
        ("plugin", MAX_PLUGINS, "plugins"),
    )
]


def write_record(match: History) -> str:
    rules, start = saved_rules(match.rules), match.start
    cards = set(rulebook_of(match.rules).given.cards)
    whole = [number for number, edition in EDITIONS.items() if cards >= {*edition.cards.values()}]
    # A record is written in the format whose number is that of its rulings.
    is_first = match.rules.rulings == 1
    number = 1 if is_first else next(iter(whole), DEFAULT_EDITION)
    header: list[tuple[str, object]] = [("format", match.rules.rulings)]
    header += [] if is_first else [("edition", number)]
    if isinstance(start, Setup):
        values = zip(_SETUP, start[1:], strict=True)
        header += [(key, value) for key, value in values if value != ()]
    usual = _options_of(number)
    header += [(k, v) for k, v in rules["options"].items() if v != usual[k] or isinstance(v, str)]
    header += [("plugin", plugin) for plugin in rules["plugins"]]
    for edition in map(EDITIONS.__getitem__, whole):
        header += [("cards", edition.name)] if is_first else []
        cards -= set(edition.cards.values())
    if not (whole or is_first):
        header.append(("cards", _OWN))
    header += [("card", saved_card(c)) for c in sorted(cards, key=lambda c: c.id)]
    if not isinstance(start, Setup):
        header.append(("start", saved_state(start)))

    lines = [_TITLE, *(f"{key.replace('_', '-')}: {_written(value)}" for key, value in header), ""]
    lines += [f"{entry.seat}: {_move_text(entry)}" for entry in match.entries]
    text = "\n".join(lines) + "\n"
    if len(text.encode()) > MAX_SAVE or len(match.entries) > MAX_MOVES:
        limits = f"a record has at most {MAX_SAVE:,} bytes and {MAX_MOVES:,} moves"
        raise SaveError(f"the match is too large to be read back: {limits}", "too-large")
    return text


def _options_of(edition: int) -> dict[str, Any]:
    return attrs.asdict(Options(**EDITIONS[edition].options))


def _move_text(entry: Entry) -> str:
    if entry.action is None:
        return f"({entry.kind})"
    text = Action.__str__(entry.action)  # A plugin's class may have a `__str__` of its own.
    if len(text) > MAX_NOTATION:
        raise SaveError(f"{brief(text)} is too large to be read back", "too-large")
    return text


def _written(value: object) -> str:
    if isinstance(value, str):
        return value
    text = json.dumps(value, ensure_ascii=False)
    return text if printable(text) == text else json.dumps(value)


def bad_line(number: int, reason: str) -> RecordError:
    return RecordError(f"line {number}: {reason}", line=number)


@contextmanager
def at_line(number: int) -> Iterator[None]:
    try:
        yield
    except RecordError:
        raise
    except SmithyError as error:
        raise bad_line(number, str(error).removeprefix("$: ")) from error


def read_record(
    text: str, rules: Rules | None, plugins: Iterable[object]
) -> tuple[History, Iterator[tuple[int, int, str]]]:
    """The match before its first move, and the number, seat and text of each move's line."""
    if not isinstance(text, str) or len(text) > MAX_SAVE:
        raise RecordError(f"a record is text of at most {MAX_SAVE:,} characters, not {brief(text)}")
    if rules is not None:
        rules_or_default(rules)
    text = text.removeprefix("\ufeff").removesuffix("\x1a")
    if not text or text.isspace():
        raise bad_line(1, "it is empty")
    _check_size(text)
    header, lines = _Header(), _lines(text)
    for number, key, value in lines:
        if _is_seat(key):
            moves = _moves(chain([(number, key, value)], lines))
            return header.start(rules, plugins, number), moves
        header.add(number, key.lower().replace("-", "_").replace(" ", "_"), value)
    return header.start(rules, plugins, _line_ends(text) + 1), iter(())


def _check_size(text: str) -> None:
    """Refuse a record that is past a limit, before any of it is read."""
    for pattern, most, what in _LIMITS:
        if excess := next(islice(pattern.finditer(text), most, None), None):
            line = _line_ends(text[: excess.end()]) + 1
            raise bad_line(line, f"a record has at most {most:,} {what}")


def _lines(text: str) -> Iterator[tuple[int, str, str]]:
    """The number, key and value of each line that says something."""
    number = 1
    for found in _NEXT_LINE.finditer(text):
        if not found[2]:
            return
        number += _line_ends(found[1])
        key, colon, value = map(str.strip, found[2].partition(":"))
        if not colon:
            raise bad_line(number, f"expected 'seat: action' or 'key: value', not {brief(key)}")
        yield number, key, value


def _line_ends(text: str) -> int:
    """A file that was converted twice ends its lines with several returns and one line feed."""
    doubled = sum(map(len, _EXTRA_RETURNS.findall(text))) if "\r\r\n" in text else 0
    return text.count("\n") + text.count("\r") - text.count("\r\n") - doubled


def _is_seat(key: str) -> bool:
    return key.isdecimal() and len(key) < 10


def _moves(lines: Iterable[tuple[int, str, str]]) -> Iterator[tuple[int, int, str]]:
    for number, key, value in lines:
        if not _is_seat(key):
            raise bad_line(number, f"expected a seat's number, not {brief(key)}")
        yield number, int(key), value.partition("#")[0].strip()


class _Header:
    """The lines of a record's set-up, as they are read."""

    def __init__(self) -> None:
        self._values: dict[str, Any] = {key: [] for key in _REPEATED}
        self._lines: dict[str, int] = {}

    def add(self, number: int, key: str, text: str) -> None:
        if key not in (*_ONCE, *_REPEATED):
            near = suggest(key, [name.replace("_", "-") for name in (*_ONCE, *_REPEATED)])
            raise bad_line(number, f"{brief(key)} is no part of a set-up{near}")
        if key in _ONCE and key in self._lines:
            raise bad_line(number, f"{key} was given already, in line {self._lines[key]}")
        with at_line(number):
            text = _UNCOMMENTED.match(text)[0].strip()  # type: ignore[index]
            is_word = re.fullmatch("[A-Za-z][A-Za-z-]*", text)
            value = text.lower() if is_word else parse_json(text)
            if key == "format":
                check_format(value, "$")
            elif key == "edition":
                edition_keywords(value, {})
            elif key == "cards" and value not in (choices := [*_EDITIONS, _OWN]):
                raise SmithyError(f"{brief(value)} is no edition; choose {listed(choices, 'or')}")
            elif key in _REPEATED:
                structure(value, layout.SavedCard if key == "card" else layout.SavedPlugin, "$")
        self._lines.setdefault(key, number)
        if key in _REPEATED:
            self._values[key].append(value)
        else:
            self._values[key] = value

    def start(self, rules: Rules | None, plugins: Iterable[object], number: int) -> History:
        """The match before its first move, which is in line `number`."""
        values = self._values
        needed = ["format"] if values.get("format") == 1 else ["format", "edition"]
        for key in needed if "start" in values else (*needed, "players", "seed"):
            if values.get(key) is None:
                raise bad_line(number, f"the set-up has no line '{key}: ...' before this")
        try:
            return self._match(rules, plugins)
        except SmithyError as error:
            raise bad_line(self._line_of(error) or number, str(error)) from error
        except RecursionError:
            raise bad_line(number, "the set-up is nested far too deeply") from None

    def _match(self, rules: Rules | None, plugins: Iterable[object]) -> History:
        values, cards = self._values, list(self._values["card"])
        # Format 1 has the first edition's options, and also its cards unless it lists any.
        is_old, number = values["format"] == 1, values.get("edition", 1)
        table = values.get("cards", _OWN if is_old and cards else EDITIONS[number].name)
        if table != _OWN:
            cards += map(saved_card, _EDITIONS[table].cards.values())
        options = {key: values.get(key, usual) for key, usual in _options_of(number).items()}
        cards.sort(key=lambda card: card["id"])
        saved = {"options": options, "plugins": values["plugin"], "cards": cards}
        rules, migrations = read_rules(saved, rules, plugins, values["format"])
        setup = {key: values[key] for key in _SETUP if key in values}
        if "start" not in values:
            usual: dict[str, Any] = {"first_player": 0, "guild_deck": (), "resource_deck": ()}
            return begun(checked_setup(rules, **(usual | setup)))
        if setup:
            raise SmithyError("a record has either a start or a deal", option=next(iter(setup)))
        start = read_body("state", values["start"], rules, migrations, "$.start")
        return begun(start)

    def _line_of(self, error: SmithyError) -> int | None:
        """The line that a fault in the set-up most likely comes from."""
        cause = error.__cause__ if isinstance(error.__cause__, SmithyError) else error
        path = str(error.facts.get("path", ""))
        keys = (
            cause.facts.get("option"),
            "plugin" if "plugin" in error.facts or ".plugins" in path else None,
            "start" if path.startswith("$.start") else None,
            "card" if ".cards" in path else None,
            *(("guild_deck", "resource_deck") if "card" in error.facts else ()),
        )
        return next((self._lines[key] for key in keys if key in self._lines), None)
