"""Small helpers for names and messages."""

from __future__ import annotations

import operator
import re
import reprlib
import unicodedata
from collections.abc import Iterable
from typing import Any

_brief = reprlib.Repr()
_brief.maxstring = _brief.maxother = 80
_brief.maxlevel = 2


def brief(value: object) -> str:
    """Quote a user's value for a message: short, and with control characters escaped."""
    try:
        return printable(_brief.repr(value))
    except ValueError:  # Python refuses to write an integer of thousands of digits.
        return "a huge number"


def whole(number: Any) -> int | None:
    """`number` as an `int` if it is one, NumPy's included; otherwise `None`. `True` is not one."""
    try:
        return None if isinstance(number, bool) else int(operator.index(number))
    except TypeError:
        return None


def exact(text: str) -> str:
    """`text` as a plain `str`. For a member of a string enum, `str()` would give its name."""
    return str.__str__(text)


def printable(text: str) -> str:
    """Replace what could steer a terminal or reorder a line: control and direction codes."""
    return _UNPRINTABLE.sub(lambda found: " " if found[0].isspace() else "\ufffd", text)


_UNPRINTABLE = re.compile("[\0-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def nearest(word: object, choices: Iterable[str], cutoff: float = 0.6) -> str | None:
    """The choice that `word` is most likely a slip for."""
    from difflib import get_close_matches  # Only errors need it, and it is slow to import.

    if not isinstance(word, str):
        return None
    spellings = {choice: choice for choice in sorted(choices)}
    spellings = {short_name(choice): choice for choice in spellings} | spellings
    found = get_close_matches(word[:100].lower(), spellings, 1, cutoff)
    return spellings[found[0]] if found else None


def suggest(word: object, choices: Iterable[str]) -> str:
    """The end of a message about an unknown `word`: the nearest choice, or all if they are few."""
    choices = list(choices)
    if near := nearest(word, choices):
        return f"; did you mean {near!r}?"
    return f"; choose {listed(map(repr, choices), 'or')}" if 0 < len(choices) <= 12 else ""


def listed(words: Iterable[str], last: str = "and") -> str:
    """Join words as "a, b and c"."""
    *others, final = list(words) or ["nothing"]
    return f"{', '.join(others)} {last} {final}" if others else final


def counted(number: int, noun: str) -> str:
    """Write "1 coin" or "2 coins"."""
    return f"{number} {noun}" if number == 1 else f"{number} {noun}s"


def short_name(name: str) -> str:
    """`name` without the plugin that qualifies it."""
    return name.rpartition(":")[2]


def hyphenated(class_name: str) -> str:
    """Turn ``BuyFromPlayer`` into ``buy-from-player``."""
    return re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "-", class_name).strip("_").replace("_", "-").lower()


def folded(text: str) -> str:
    """`text` without the differences that people overlook: letter case, spacing, wide letters."""
    return " ".join(unicodedata.normalize("NFKC", text).lower().split())


def slug(name: str) -> str:
    """Make an id from a name. Latin letters lose their accents; other scripts stay as they are."""
    letters = []
    for letter in unicodedata.normalize("NFKC", name).lower():
        plain = unicodedata.normalize("NFD", letter)[0]
        if plain.isascii() and plain.isalnum():
            letters.append(plain)
        elif _is_letter(letter):
            letters.append(letter)
        elif letter not in "'\u2019`":
            letters.append(" ")
    return "-".join("".join(letters).split())


def is_id(text: str) -> bool:
    """Whether `text` is lower-case words, of any script, joined by hyphens."""
    return text == unicodedata.normalize("NFC", text.lower()) and all(
        word and all(map(_is_letter, word)) for word in text.split("-")
    )


def _is_letter(character: str) -> bool:
    return unicodedata.category(character)[0] in "LNM"
