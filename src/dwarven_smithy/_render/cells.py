"""Fits text to a terminal's columns, where a letter may be two cells wide or none."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence

from dwarven_smithy._base.words import printable

WIDTH = 80
# Joins words that `wrap` should keep on one line. It comes out as a plain space.
GLUE = "\xa0"


def width(text: str) -> int:
    """How many cells `text` takes."""
    if text.isascii():
        return len(text)
    from wcwidth import wcswidth  # Its tables are slow to load.

    return int(wcswidth(printable(text)))


def pad(text: str, cells: int, *, right: bool = False) -> str:
    gap = " " * (cells - width(text))
    return gap + text if right else text + gap


def clip(text: str, cells: int) -> str:
    """`text`, made printable, and cut short with dots if it is wider than `cells`."""
    text = printable(text)
    return text if width(text) <= cells else f"{next(_chopped(text, cells - 3))}..."


def glued(text: str) -> str:
    return text.replace(" ", GLUE)


def _chopped(word: str, cells: int) -> Iterator[str]:
    """An emoji of several letters is only as wide as one, so it is not parted."""
    start = 0
    for end in range(2, len(word) + 1):
        if end - start > 1 and width(word[start:end]) > cells:
            yield word[start : end - 1]
            start = end - 1
    yield word[start:]


def _words(text: str, cells: int) -> Iterator[str]:
    for phrase in filter(None, text.split(" ")):
        if width(phrase) <= cells:
            yield phrase.replace(GLUE, " ")
        else:
            for word in phrase.split(GLUE):
                yield from _chopped(word, cells)


def wrap(text: str, cells: int = WIDTH, *, lead: str = "", indent: str | None = None) -> list[str]:
    """Printable lines of at most `cells`. The first starts with `lead`, and the rest under it."""
    indent = " " * width(lead) if indent is None else indent
    room = max(2, cells - max(width(lead), width(indent)))
    lines: list[str] = []
    for word in _words(printable(text), room):
        if lines and width(lines[-1]) + 1 + width(word) <= cells:
            lines[-1] += f" {word}"
        else:
            lines.append((indent if lines else lead) + word)
    return lines or [lead.rstrip()]


def columns(rows: Sequence[Sequence[str]], *, right: Collection[int] = ()) -> list[str]:
    """Lines in which the cells of `rows` line up. Columns numbered in `right` align that way."""
    rows = [[printable(cell) for cell in row] for row in rows]
    widths = [max(map(width, column)) for column in zip(*rows, strict=True)]
    return [
        "  ".join(pad(cell, widths[n], right=n in right) for n, cell in enumerate(row)).rstrip()
        for row in rows
    ]
