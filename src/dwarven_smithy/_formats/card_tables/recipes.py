"""Reads recipes as people write them: ``2 iron + ruby``, ``2x Iron, Ruby``, ``Iron (2) & Ruby``."""

from __future__ import annotations

import re
from collections.abc import Mapping

from dwarven_smithy._records.cards import MAX_RECIPE, folded
from dwarven_smithy._records.words import brief
from dwarven_smithy._rules.names import Names, UnclearError

_SEPARATOR = re.compile(r"([+,;&\n\u3001\uff0b\uff0c\uff1b]|(?<=\s)and(?=\s))", re.IGNORECASE)
_MOST_PIECES = 4 * MAX_RECIPE
_COUNT, _NAME, _TIMES = r"(?P<count>\d+)", r"(?P<name>\S.*?)", r"[x\u00d7*]"
_PLAIN = re.compile(r"(?:(?P<count>\d+) )?(?P<name>\S+)")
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


class RecipeReader:
    def __init__(self, resources: Names, titles: Mapping[str, str]) -> None:
        self._resources = resources
        self._split_titles = {
            folded(title) for title in titles.values() if _SEPARATOR.search(title)
        }

    def words(self, recipe: str, author: str) -> list[str]:
        """One name or id for each card to pay. It may be one that no resource has."""
        parts = self._plain_parts(recipe, author) or [
            self._counted(part, author) for part in self._parts(recipe)
        ]
        for count, name in parts:
            if not count:
                raise UnclearError(f"it needs 0 of {brief(name)}; leave that out")
        # One too many is enough for the length to be refused.
        return [name for count, name in parts for _ in range(min(count, MAX_RECIPE + 1))]

    def _plain_parts(self, recipe: str, author: str) -> list[tuple[int, str]]:
        """An exported recipe has ids alone, and means them whatever the cards' names are."""
        parts = []
        for part in recipe.split(" + ", MAX_RECIPE):
            found = _PLAIN.fullmatch(part)
            if not found or not self._resources.by_name(found["name"], author):
                return []
            parts.append((_count(found), found["name"]))
        return parts

    def _parts(self, recipe: str) -> list[str]:
        """Split at the separators, but not inside a name such as ``Salt and Silver``."""
        pieces = _SEPARATOR.split(recipe)
        if len(pieces) > 2 * _MOST_PIECES:
            raise UnclearError(f"a recipe has at most {MAX_RECIPE} cards")
        parts, start = [], 0
        while start < len(pieces):
            ends = range(start + 7, start + 1, -2) if self._split_titles else ()
            whole = (end for end in ends if self._is_title("".join(pieces[start:end])))
            end = next(whole, start + 1)
            parts.append(" ".join("".join(pieces[start:end]).split()))
            start = end + 1
        return [part for part in parts if part]

    def _is_title(self, text: str) -> bool:
        return any(name in self._split_titles for _, name in _readings(folded(text)))

    def _counted(self, part: str, author: str) -> tuple[int, str]:
        readings = _readings(part)
        known = {
            (count, found[0]): (count, name)
            for count, name in readings
            if (found := self._resources.candidates(name, author))
        }
        if len(known) > 1:
            (one, first), (other, second) = list(known)[:2]
            raise UnclearError(
                f"{brief(part)} could be '{one} {first}' or '{other} {second}'; write which"
            )
        return next(iter(known.values()), readings[0])


def _count(found: re.Match[str]) -> int:
    digits = found["count"] or "1"
    return int(digits) if len(digits) < 10 else MAX_RECIPE + 1


def _readings(part: str) -> list[tuple[int, str]]:
    """Each way to read `part` as a count and a name, the likeliest first."""
    matches = (form.fullmatch(part) for form in _COUNTED)
    return [*((_count(found), found["name"]) for found in matches if found), (1, part)]
