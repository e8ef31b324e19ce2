"""Writes any results out, from the lines, tables and plots that they give."""

from __future__ import annotations

import json
import math
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain
from typing import Any, NamedTuple, TypeAlias

import attrs

from dwarven_smithy import __version__
from dwarven_smithy._api import Rules
from dwarven_smithy._base.extras import require
from dwarven_smithy._base.words import counted, listed
from dwarven_smithy._engine.book.rulebook import rulebook_of
from dwarven_smithy._render.cells import wrap
from dwarven_smithy._render.page import render
from dwarven_smithy.simulation._findings import Crash, RunFacts
from dwarven_smithy.simulation._loops import find_loops
from dwarven_smithy.simulation._output.plots import SvgPlot
from dwarven_smithy.simulation._output.tables import FigureTable

JSON_FORMAT = 1


class Face(NamedTuple):
    """A card's picture, with a caption such as "Highest win shift" and that figure."""

    html: str
    label: str
    figure: str


class Grid(NamedTuple):
    columns: Sequence[Sequence[FigureTable | SvgPlot | Face]]


# Text is a heading.
Block: TypeAlias = str | FigureTable | Grid


def grid(*columns: Sequence[FigureTable | SvgPlot | Face | None]) -> Grid:
    """Side by side where there is room, without the plots that had no data."""
    return Grid([kept for column in columns if (kept := [part for part in column if part])])


class Reported(ABC):
    """The base of all results. A subclass says what to show, and this writes it out."""

    __slots__ = ()

    def to_json(self) -> str:
        """All the results as JSON text."""
        head = {"format": JSON_FORMAT, "type": type(self).__name__.lower(), "release": __version__}
        return json.dumps(head | _fields(self), indent=2, allow_nan=False)

    def to_html(self) -> str:
        """A self-contained web page with plots. It needs the ``report`` extra."""
        require("matplotlib", "report", "the HTML report")
        heading, *lines = _signed_head(self)
        return render(
            "simulation/_output/report.html",
            title=f"{heading}: Dwarven Smithy",
            language="en",
            styles="simulation/_output/report.css",
            script=None,
            heading=heading,
            lines=lines,
            warnings=list(warnings(self)),
            blocks=list(self._blocks()) if _has_games(self) else [],
            crashes=list(_crashes(self)),
        )

    def __str__(self) -> str:
        return as_text(self, self._tables() if _has_games(self) else [])

    def _runs(self) -> Mapping[str, RunFacts]:
        """The two sides of a comparison by their names, or else the one run with no name."""
        assert isinstance(self, RunFacts)
        return {"": self}

    @abstractmethod
    def _head(self) -> list[str]:
        """The page's title, and then what was played."""

    @abstractmethod
    def _warnings(self) -> Iterator[str]:
        """Such as about crashes and forfeits."""

    @abstractmethod
    def _tables(self) -> list[FigureTable]:
        """For a terminal. The summary comes last, where it stays on the screen."""

    @abstractmethod
    def _blocks(self) -> Iterator[Block]:
        """For the page."""


def as_text(results: Reported, tables: Sequence[FigureTable]) -> str:
    blocks = [[line for words in _signed_head(results)[1:] for line in wrap(words)]]
    if _has_games(results):
        blocks += (table.lines() for table in tables)
    blocks += (wrap(line) + wrap(crash.error, lead="  ") for line, crash in _crashes(results))
    blocks += map(wrap, warnings(results))
    return "\n\n".join("\n".join(lines) for lines in blocks if lines)


def runs_of(results: Reported) -> Mapping[str, RunFacts]:
    return results._runs()


def _signed_head(results: Reported) -> list[str]:
    """Bots and rulings change between releases, so the same seed may give other figures."""
    *lines, last = results._head()
    return [*lines, f"{last} Played by release {__version__}."]


def _has_games(results: Reported) -> bool:
    return any(run.games for run in runs_of(results).values())


def warnings(results: Reported) -> Iterator[str]:
    if any(run.interrupted for run in runs_of(results).values()):
        yield "The run was stopped early. These are the results so far."
    yield from results._warnings()
    loops = {side: [*find_loops(run.rules).lines()] for side, run in runs_of(results).items()}
    for line in dict.fromkeys(chain(*loops.values())):
        sides = [side for side in loops if line in loops[side]]
        yield line if len(sides) == len(loops) else f"{sides[0].title()}: {line}"


def crash_warning(crashed: int, by_bot: Counter[str]) -> Iterator[str]:
    if not crashed:
        return
    faults = [f"{count} by the bot {bot}" for bot, count in by_bot.items()]
    if others := crashed - by_bot.total():
        faults.append(f"{others} by a plugin or the engine")
    warning = (
        f"Warning: {counted(crashed, 'game')} crashed, {listed(faults)}. The figures leave those "
        "games out, so the crashes may have bent them."
    )
    if by_bot:
        warning += (
            " A bot that crashes when it is behind looks stronger than it is; a tournament counts"
            " such games as lost."
        )
    yield warning


def _crashes(results: Reported) -> Iterator[tuple[str, Crash]]:
    """Each reported crash, after a line that says where it happened."""
    for name, run in runs_of(results).items():
        side = f" ({name})" if name else ""
        for crash in run.crashes:
            doing = "before it chose" if crash.action is None else f"on: {crash.action}"
            where = f"at seat {crash.seat} ({crash.bot}), {doing}"
            if crash.seat is None:
                where = f"in the set-up, with seed {crash.seed}"
            yield f"Game {crash.game}{side} crashed {where}", crash


def _fields(record: Any) -> dict[str, object]:
    names = attrs.fields_dict(type(record))
    return {name: _plain(getattr(record, name)) for name in names}


def _plain(value: object) -> object:
    if isinstance(value, Rules):
        options, _, plugins = rulebook_of(value).given
        return {
            **_fields(options),
            "plugins": [_plain(plugin._asdict()) for plugin in plugins],
            "cards": {id: _fields(value.cards[id]) for id in rulebook_of(value).copies},
        }
    if attrs.has(type(value)):
        return _fields(value)
    if isinstance(value, Mapping):
        return {str(key): _plain(item) for key, item in value.items()}
    if isinstance(value, tuple):
        return [_plain(item) for item in value]
    if isinstance(value, float) and not math.isfinite(value):
        return None
    return value
