"""A match as readable text: lines of ``key: value`` for the set-up, and then ``seat: action``."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

import attrs

from dwarven_smithy._content.editions import first_edition
from dwarven_smithy._engine import Rules, Setup, checked_setup, deal, rulebook_of, rules_or_default
from dwarven_smithy._records.options import OPTION_NAMES, Options
from dwarven_smithy._records.words import brief, printable, suggest
from dwarven_smithy._saves import layout
from dwarven_smithy._saves.matches import History
from dwarven_smithy._saves.rules import read_rules, saved_card, saved_rules
from dwarven_smithy._saves.states import saved_state
from dwarven_smithy._saves.strict import parse_json, structure, unstructure
from dwarven_smithy._saves.text import MAX_SAVE, check_format, read_body
from dwarven_smithy.errors import RecordError, SmithyError

_TITLE = "# A match of Dwarven Smithy. This record holds every secret of the game."
_BUNDLED = "first-edition"
_SETUP = ("players", "seed", "first_player", "guild_deck", "resource_deck")
_ONCE = ("format", "cards", "start", *_SETUP, *OPTION_NAMES)
# Up to a # that is in no JSON string.
_UNCOMMENTED = re.compile(r'(?:[^"#]++|"(?:[^"\\]++|\\.)*+"?)*+')
_REPEATED = ("plugin", "card")


def write_record(match: History) -> str:
    rules, start = saved_rules(match.rules), match.start
    header: list[tuple[str, object]] = [("format", layout.FORMAT)]
    if isinstance(start, Setup):
        values = zip(_SETUP, start[1:], strict=True)
        header += [(key, value) for key, value in values if value != ()]
    usual = attrs.asdict(Options())
    header += [(k, v) for k, v in rules.options.items() if v != usual[k] or isinstance(v, str)]
    header += [("plugin", unstructure(plugin)) for plugin in rules.plugins]
    cards = set(rulebook_of(match.rules).makeup.cards)
    if cards >= set(first_edition().values()):
        header.append(("cards", _BUNDLED))
        cards -= set(first_edition().values())
    header += [("card", unstructure(saved_card(c))) for c in sorted(cards, key=lambda c: c.id)]
    if not isinstance(start, Setup):
        header.append(("start", unstructure(saved_state(start))))

    lines = [_TITLE, *(f"{key.replace('_', '-')}: {_written(value)}" for key, value in header), ""]
    lines += [f"{entry.seat}: {entry.action or f'({entry.kind})'}" for entry in match.entries]
    return "\n".join(lines) + "\n"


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
        raise bad_line(number, re.sub(r"^\$: ", "", str(error))) from error


def read_record(
    text: str, rules: Rules | None, plugins: Iterable[object]
) -> tuple[History, list[tuple[int, int, str]]]:
    """The match before its first move, and the number, seat and text of each move's line."""
    if not isinstance(text, str) or len(text) > MAX_SAVE:
        raise RecordError(f"a record is text of at most {MAX_SAVE:,} characters, not {brief(text)}")
    if rules is not None:
        rules_or_default(rules)
    header, moves = _Header(), []
    lines = re.split(r"\r*\n|\r", text.removeprefix("\ufeff").removesuffix("\x1a"))
    for number, line in enumerate(map(str.strip, lines), 1):
        if not line or line.startswith("#"):
            continue
        key, colon, value = map(str.strip, line.partition(":"))
        if not colon:
            raise bad_line(number, f"expected 'seat: action' or 'key: value', not {brief(line)}")
        if key.isdecimal() and len(key) < 10:
            moves.append((number, int(key), value.partition("#")[0].strip()))
        elif moves:
            raise bad_line(number, f"expected a seat's number, not {brief(key)}")
        else:
            header.add(number, re.sub("[- ]", "_", key.lower()), value)
    return header.start(rules, plugins, moves[0][0] if moves else len(lines)), moves


class _Header:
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
            elif key == "cards" and value != _BUNDLED:
                raise SmithyError(f"{brief(value)} is no edition; the only one is {_BUNDLED}")
            elif key in _REPEATED:
                structure(value, layout.SavedCard if key == "card" else layout.SavedPlugin, "$")
        self._lines.setdefault(key, number)
        self._values[key] = self._values[key] if key in _REPEATED else value
        if key in _REPEATED:
            self._values[key].append(value)

    def start(self, rules: Rules | None, plugins: Iterable[object], number: int) -> History:
        """The match before its first move, which is in line `number`."""
        values = self._values
        for key in ("format",) if "start" in values else ("format", "players", "seed"):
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
        if "cards" in values or not cards:
            cards += [unstructure(saved_card(card)) for card in first_edition().values()]
        options = {key: values.get(key, usual) for key, usual in attrs.asdict(Options()).items()}
        cards.sort(key=lambda card: card["id"])
        saved = json.loads(json.dumps(dict(options=options, plugins=values["plugin"], cards=cards)))
        rules, migrations = read_rules(saved, rules, plugins)
        setup = {key: values[key] for key in _SETUP if key in values}
        if "start" not in values:
            usual: dict[str, Any] = {"first_player": 0, "guild_deck": (), "resource_deck": ()}
            dealt = checked_setup(rules, **(usual | setup))
            return History(dealt, (), deal(dealt))
        if setup:
            raise SmithyError("a record has either a start or a deal", option=next(iter(setup)))
        start = read_body("state", values["start"], rules, migrations, "$.start")
        return History(start, (), start)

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
