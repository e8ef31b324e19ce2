"""Reads recipes as people write them: ``2 iron + ruby``, ``2x Iron, Ruby``, ``Iron (2) & Ruby``."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator
from itertools import islice

from dwarven_smithy._base.words import brief, folded

SEPARATOR = re.compile(r"([+,;&\n\u3001\uff0b\uff0c\uff1b]|(?<=\s)and(?=\s))", re.IGNORECASE)
_COUNT, _NAME, _TIMES = r"(?P<count>\d{1,30})", r"(?P<name>\S.*?)", r"[x\u00d7*]"
_PLAIN = [re.compile(r"(?P<count>(?!0+ )\d{1,3}) +(?P<name>\S.*)")]
_COUNTED = [
    re.compile(form, re.IGNORECASE)
    for form in (
        rf"{_COUNT} ?{_TIMES} {_NAME}",
        rf"{_COUNT} {_NAME}",
        rf"{_NAME} \({_TIMES}?{_COUNT}{_TIMES}?\)",
        rf"{_NAME} {_TIMES} ?{_COUNT}",
        rf"{_NAME} {_COUNT}{_TIMES}",
        rf"{_COUNT} ?{_TIMES}{_NAME}",
        rf"{_NAME}[\u00d7*]{_COUNT}",
    )
]
# Both are far more than a recipe may have, so one that is cut short is still refused.
_MOST_PARTS, _MOST_READ = 50, 200

# The ids of the resources that a name can stand for.
Meanings = Callable[[str], Collection[str]]


class WrittenRecipe(tuple[str, ...]):
    """A recipe that keeps its `text`, to be read again once the resources are known."""

    text: str


def parse_recipe(
    text: str, meanings: Meanings | None = None, titles: Collection[str] = ()
) -> Iterator[str]:
    """One name or id for each card to pay. A `ValueError` says why there is no one reading.

    Only the resources tell a count or a separator from a part of a name, as in ``Salt and
    Silver``. So without their `meanings` and folded `titles`, only ``2 iron + ruby`` is read.
    """
    if meanings:
        parts = [_counted(part, meanings) for part in _parts(text, titles) if part]
    else:
        plain = filter(None, map(str.strip, text.split("+", _MOST_PARTS)))
        parts = [_readings(part, _PLAIN)[0] for part in plain]
    return islice((name for count, name in parts for _ in range(count)), _MOST_READ)


def recipe_text(resources: Iterable[str]) -> str:
    """Write resources as a table does: ``2 iron + ruby``."""
    counts = Counter(resources)
    return " + ".join(f"{n} {card}" if n > 1 else card for card, n in counts.items())


def _parts(text: str, titles: Collection[str]) -> Iterator[str]:
    def is_title(part: str) -> bool:
        return any(name in titles for _, name in _readings(folded(part), _COUNTED))

    pieces, start = SEPARATOR.split(text, _MOST_PARTS), 0
    if len(pieces) > 2 * _MOST_PARTS:
        raise ValueError("it has far more parts than a recipe may have cards")
    while start < len(pieces):
        ends = range(start + 7, start + 1, -2) if titles else ()
        end = next((end for end in ends if is_title("".join(pieces[start:end]))), start + 1)
        yield " ".join("".join(pieces[start:end]).split())
        start = end + 1


def _counted(part: str, meanings: Meanings) -> tuple[int, str]:
    readings = _readings(part, _COUNTED)
    known = {f"'{n} {id}'": (n, name) for n, name in readings for id in islice(meanings(name), 1)}
    if len(known) > 1:
        raise ValueError(f"{brief(part)} could be {' or '.join(known)}; write which")
    count, name = next(iter(known.values()), readings[0])
    if not count:
        raise ValueError(f"it needs 0 of {brief(name)}; leave that out")
    return count, name


def _readings(part: str, forms: Iterable[re.Pattern[str]]) -> list[tuple[int, str]]:
    """Each way to read `part` as a count and a name, the likeliest first."""
    matches = filter(None, (form.fullmatch(part) for form in forms))
    return [*((int(found["count"]), found["name"]) for found in matches), (1, part)]
