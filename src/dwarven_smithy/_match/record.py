"""A match as readable text: lines of ``key: value`` for the set-up, and then ``seat: action``."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

import attrs

from dwarven_smithy._content.editions import first_edition
from dwarven_smithy._engine.deal import Setup
from dwarven_smithy._engine.options import OPTION_NAMES, Options
from dwarven_smithy._formats.files import FilePath, decode, read_bytes
from dwarven_smithy._formats.notation import parse_action
from dwarven_smithy._match.match import Match
from dwarven_smithy._records.words import brief, printable, suggest
from dwarven_smithy._rules.rules import Rules, rules_or_default
from dwarven_smithy._saves import layout
from dwarven_smithy._saves.rules import read_rules, saved_card, saved_rules
from dwarven_smithy._saves.states import read_state, saved_state
from dwarven_smithy._saves.strict import parse_json, structure, unstructure
from dwarven_smithy._saves.text import MAX_SAVE, check_format, loads
from dwarven_smithy.errors import RecordError, SmithyError

_TITLE = "# A match of Dwarven Smithy. This record holds every secret of the game."
_BUNDLED = "first-edition"
_SETUP = ("players", "seed", "first_player", "guild_deck", "resource_deck")
_ONCE = ("format", "cards", "start", *_SETUP, *OPTION_NAMES)
# Up to a # that is in no JSON string.
_UNCOMMENTED = re.compile(r'(?:[^"#]++|"(?:[^"\\]++|\\.)*+"?)*+')
_REPEATED = ("plugin", "card")


def write_record(match: Match) -> str:
    rules, start = saved_rules(match.state.rules), match._start
    header: list[tuple[str, object]] = [("format", layout.FORMAT)]
    if isinstance(start, Setup):
        values = zip(_SETUP, start[1:], strict=True)
        header += [(key, value) for key, value in values if value != ()]
    usual = attrs.asdict(Options())
    header += [(k, v) for k, v in rules.options.items() if v != usual[k] or isinstance(v, str)]
    header += [("plugin", unstructure(plugin)) for plugin in rules.plugins]
    cards = set(match.state.rules._key[1])
    if cards >= set(first_edition().values()):
        header.append(("cards", _BUNDLED))
        cards -= set(first_edition().values())
    header += [("card", unstructure(saved_card(c))) for c in sorted(cards, key=lambda c: c.id)]
    if not isinstance(start, Setup):
        header.append(("start", unstructure(saved_state(start))))

    lines = [_TITLE, *(f"{key.replace('_', '-')}: {_written(value)}" for key, value in header), ""]
    lines += [f"{move.seat}: {move.action or f'({move.kind})'}" for move in match._moves()]
    return "\n".join(lines) + "\n"


def _written(value: object) -> str:
    if isinstance(value, str):
        return value
    text = json.dumps(value, ensure_ascii=False)
    return text if printable(text) == text else json.dumps(value)


def read_file(path: FilePath, rules: Rules | None, plugins: Iterable[object]) -> Match:
    data = read_bytes(path, MAX_SAVE)
    try:
        text = decode(data)
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise _bad_line(line, "it is not Unicode text; save the file as UTF-8") from None
    if text.lstrip("\ufeff \t\r\n").startswith(("{", "[")):
        return loads(text, expect=Match, rules=rules, plugins=plugins)
    return read_record(text, rules, plugins)


def _bad_line(number: int, reason: str) -> RecordError:
    return RecordError(f"line {number}: {reason}", line=number)


@contextmanager
def _line(number: int) -> Iterator[None]:
    try:
        yield
    except RecordError:
        raise
    except SmithyError as error:
        raise _bad_line(number, re.sub(r"^\$: ", "", str(error))) from error


def read_record(text: str, rules: Rules | None, plugins: Iterable[object]) -> Match:
    if not isinstance(text, str) or len(text) > MAX_SAVE:
        raise RecordError(f"a record is text of at most {MAX_SAVE:,} characters, not {brief(text)}")
    if rules is not None:
        rules_or_default(rules)
    header, match = _Header(), None
    lines = re.split(r"\r*\n|\r", text.removeprefix("\ufeff").removesuffix("\x1a"))
    for number, line in enumerate(map(str.strip, lines), 1):
        if not line or line.startswith("#"):
            continue
        key, colon, value = map(str.strip, line.partition(":"))
        if not colon:
            raise _bad_line(number, f"expected 'seat: action' or 'key: value', not {brief(line)}")
        if key.isdecimal() and len(key) < 10:
            match = match or header.start(rules, plugins, number)
            with _line(number):
                match = _moved(match, int(key), value.partition("#")[0].strip())
        elif match:
            raise _bad_line(number, f"expected a seat's number, not {brief(key)}")
        else:
            header.add(number, re.sub("[- ]", "_", key.lower()), value)
    return match or header.start(rules, plugins, len(lines))


def _moved(match: Match, seat: int, text: str) -> Match:
    if text.lower() == "(undo)":
        return match.undo(seat)
    if text.lower() == "(resign)":
        return match.resign(seat)
    return match.act(seat, parse_action(text, match.state.rules))


class _Header:
    def __init__(self) -> None:
        self._values: dict[str, Any] = {key: [] for key in _REPEATED}
        self._lines: dict[str, int] = {}

    def add(self, number: int, key: str, text: str) -> None:
        if key not in (*_ONCE, *_REPEATED):
            near = suggest(key, [name.replace("_", "-") for name in (*_ONCE, *_REPEATED)])
            raise _bad_line(number, f"{brief(key)} is no part of a set-up{near}")
        if key in _ONCE and key in self._lines:
            raise _bad_line(number, f"{key} was given already, in line {self._lines[key]}")
        with _line(number):
            text = _UNCOMMENTED.match(text)[0].strip()  # type: ignore[index]
            is_word = re.fullmatch("[A-Za-z][A-Za-z-]*", text)
            value = text.lower() if is_word else parse_json(text)
            if key == "format":
                check_format(value, "$")
            elif key == "cards" and value != _BUNDLED:
                raise SmithyError(f"{brief(value)} is no edition; the only one is {_BUNDLED}")
            elif key in _REPEATED:
                structure(value, layout.SavedCard if key == "card" else layout.SavedPlugin, "$")
        self._lines.setdefault(key, number)
        self._values[key] = self._values[key] if key in _REPEATED else value
        if key in _REPEATED:
            self._values[key].append(value)

    def start(self, rules: Rules | None, plugins: Iterable[object], number: int) -> Match:
        """The match before its first move, which is in line `number`."""
        values = self._values
        for key in ("format",) if "start" in values else ("format", "players", "seed"):
            if values.get(key) is None:
                raise _bad_line(number, f"the set-up has no line '{key}: ...' before this")
        try:
            return self._match(rules, plugins)
        except SmithyError as error:
            raise _bad_line(self._line_of(error) or number, str(error)) from error
        except RecursionError:
            raise _bad_line(number, "the set-up is nested far too deeply") from None

    def _match(self, rules: Rules | None, plugins: Iterable[object]) -> Match:
        values, cards = self._values, list(self._values["card"])
        if "cards" in values or not cards:
            cards += [unstructure(saved_card(card)) for card in first_edition().values()]
        options = {key: values.get(key, usual) for key, usual in attrs.asdict(Options()).items()}
        cards.sort(key=lambda card: card["id"])
        saved = json.loads(json.dumps(dict(options=options, plugins=values["plugin"], cards=cards)))
        rules, migrations = read_rules(saved, rules, plugins)
        setup = {key: values[key] for key in _SETUP if key in values}
        if "start" not in values:
            return Match(rules=rules, **setup)
        if setup:
            raise SmithyError("a record has either a start or a deal", option=next(iter(setup)))
        start = structure(migrations.everything(values["start"]), layout.SavedState, "$.start")
        return Match(read_state(start, rules, migrations, "$.start"))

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
