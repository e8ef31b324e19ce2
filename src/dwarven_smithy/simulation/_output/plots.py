"""Plots as inline SVG, in which words stay text."""

from __future__ import annotations

import contextlib
import io
import math
import re
import warnings
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from dwarven_smithy._base.extras import require
from dwarven_smithy._records.cards import Card
from dwarven_smithy._render.cells import clip
from dwarven_smithy._render.faces import card_colour
from dwarven_smithy._render.page import INK, MUTED, RULE, SEAT_COLOURS, seat_colour
from dwarven_smithy.simulation._findings import Estimate, Figures
from dwarven_smithy.simulation._output.tables import ending_label

_STYLE = {
    "svg.fonttype": "none",
    "svg.hashsalt": "dwarven-smithy",  # The same results give the same page.
    "text.parse_math": False,
    "font.size": 9,
    "text.color": INK,
    "axes.labelcolor": MUTED,
    "axes.edgecolor": RULE,
    "axes.axisbelow": True,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.formatter.useoffset": False,
    "grid.color": RULE,
    "grid.linewidth": 0.6,
    "xtick.color": MUTED,
    "ytick.color": MUTED,
    "ytick.labelcolor": INK,
}
# In inches: a plot, a row of it, the margins above and below it, and a letter of a label.
_WIDTH, _ROW, _TOP, _BOTTOM, _LETTER = 5.4, 0.21, 0.3, 0.5, 0.075
_LONGEST_LABEL = 28
_BARS = 40
_BAND = {"color": "#009e73", "alpha": 0.15, "linewidth": 0}
BLUE, _ORANGE = SEAT_COLOURS[5], SEAT_COLOURS[4]
_MOST_CARDS_IN_A_PLOT = 80

# How often each number came up.
Counts = Mapping[int, int]


class SvgPlot(NamedTuple):
    title: str
    svg: str


class Dot(NamedTuple):
    label: str
    estimate: Estimate
    colour: str


def intervals(
    title: str,
    axis: str,
    dots: Sequence[Dot],
    *,
    line: float | None = None,
    scale: int = 100,
    band: float = 0,
) -> SvgPlot | None:
    """Estimates times `scale`, one to a row, with a dashed `line` and a `band` around 0."""
    dots = [dot for dot in dots if not math.isnan(dot.estimate.value)]
    if not dots:
        return None
    labels = [clip(dot.label, _LONGEST_LABEL) for dot in dots]
    margin = 0.2 + _LETTER * max(len(label) * (1 if label.isascii() else 1.5) for label in labels)
    with _styled():
        axes = _axes(title, axis, _ROW * len(dots) + 0.4, min(margin, _WIDTH / 2))
        rows, colours = range(len(dots)), [dot.colour for dot in dots]
        lows, highs = ([scale * getattr(d.estimate, end) for d in dots] for end in ("low", "high"))
        axes.hlines(rows, lows, highs, colors=colours, linewidth=2, alpha=0.6)
        axes.scatter([scale * dot.estimate.value for dot in dots], rows, c=colours, s=22, zorder=3)
        if line is not None:
            axes.axvline(scale * line, color=INK, linewidth=0.8, linestyle="--")
        if band:
            axes.axvspan(-band, band, **_BAND)
        axes.set_yticks(rows, labels)
        axes.set_ylim(len(dots) - 0.3, -0.7)
        axes.tick_params(axis="y", length=0)
        axes.grid(axis="x")
        return _svg(axes.figure, title)


def curve(
    title: str, axis: str, points: Mapping[int, Estimate], chosen: int | None, band: float
) -> SvgPlot:
    """Estimates against whole numbers, seen closely where they cross the `band` around 0."""
    numbers, values = list(points), [point.value for point in points.values()]
    lows, highs = zip(*((point.low, point.high) for point in points.values()), strict=True)
    # Far numbers would flatten the part that matters, but the chosen one keeps its neighbours.
    at = 0 if chosen is None else numbers.index(chosen)
    around = numbers[max(at - 1, 0) : at + 2]
    near = [n for n in numbers if abs(points[n].value) <= 5 * band or n in around]
    ends = [end for n in near for end in (points[n].low, points[n].high) if math.isfinite(end)]
    with _styled():
        axes = _axes(clip(title, 2 * _LONGEST_LABEL), "the number for its ?", 1.9, 0.7)
        axes.axhspan(-band, band, **_BAND)
        axes.axhline(0, color=INK, linewidth=0.8, linestyle="--")
        axes.vlines(numbers, lows, highs, colors=BLUE, linewidth=2, alpha=0.6)
        axes.plot(numbers, values, color=BLUE, linewidth=1, marker="o", markersize=4)
        if chosen is not None:
            axes.scatter(chosen, points[chosen].value, s=110, c="none", edgecolors=INK, zorder=3)
        axes.set_xlim(near[0] - 0.7, near[-1] + 0.7)
        axes.set_ylim(min([-band, *ends]) - 1, max([band, *ends]) + 1)
        axes.locator_params(axis="x", integer=True, min_n_ticks=1)
        axes.set_ylabel(axis)
        axes.grid(axis="y")
        return _svg(axes.figure, title)


def _histogram(
    title: str, axis: str, series: Mapping[str, tuple[Counts, str]], *, per: int = 1
) -> SvgPlot | None:
    """Each of `series` is counts and a colour. The axis shows the counted numbers over `per`."""
    numbers = [number for counts, _ in series.values() for number in counts]
    if not numbers:
        return None
    least, most = min(numbers), max(numbers)
    step = (most - least) // _BARS + 1
    edges = [(start - 0.5) / per for start in range(least, most + step + 1, step)]
    with _styled():
        axes = _axes(title, axis, 1.5, 0.6)
        for place, (label, (counts, colour)) in enumerate(series.items()):
            bars: Counter[int] = Counter()
            for number, count in counts.items():
                bars[(number - least) // step] += count
            shares = [100 * bars[bar] / max(bars.total(), 1) for bar in range(len(edges) - 1)]
            look = {"linewidth": 1.5} if place else {"fill": True, "alpha": 0.6}
            axes.stairs(shares, edges, color=colour, label=label, **look)
        if len(series) > 1:
            axes.legend(frameon=False)
        axes.set_ylabel("%")
        axes.grid(axis="y")
        return _svg(axes.figure, title)


def _matplotlib(module: str) -> Any:
    return require(f"matplotlib.{module}", "report", "the HTML report")


@contextlib.contextmanager
def _styled() -> Iterator[None]:
    with _matplotlib("style").context(["default", _STYLE]), warnings.catch_warnings():
        # The browser draws the letters, so it does not matter which ones matplotlib lacks.
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        yield


def _axes(title: str, axis: str, height: float, margin: float) -> Any:
    whole = height + _TOP + _BOTTOM
    figure = _matplotlib("figure").Figure(figsize=(_WIDTH, whole))
    box = (margin / _WIDTH, _BOTTOM / whole, (_WIDTH - margin - 0.2) / _WIDTH, height / whole)
    axes = figure.add_axes(box)
    axes.set_title(title, loc="left", fontsize=10, fontweight="bold")
    axes.set_xlabel(axis)
    return axes


def _svg(figure: Any, title: str) -> SvgPlot:
    file = io.StringIO()
    metadata = dict.fromkeys(("Creator", "Date", "Format", "Type"))
    figure.savefig(file, format="svg", metadata=metadata, transparent=True)
    svg = file.getvalue()
    prefix = re.sub(r"\W+", "-", title.lower())

    def for_page(tag: re.Match[str]) -> str:
        """Plots share one document, so each needs ids of its own, and none needs a namespace."""
        plain = re.sub(r' xmlns(:xlink)?="[^"]*"', "", tag[0])
        return re.sub(r'( id="|href="#|url\(#)', rf"\g<1>{prefix}-", plain)

    svg = re.sub(r"<[^>]*>", for_page, svg[svg.index("<svg") :])
    return SvgPlot(title, svg)


def histograms(runs: Mapping[str, tuple[Counts, Counts]], players: int) -> list[SvgPlot | None]:
    """Each run has its counts of scores and of turns."""
    sides = list(zip(runs.items(), (BLUE, _ORANGE), strict=False))
    scores, turns = ({side: (run[n], colour) for (side, run), colour in sides} for n in (0, 1))
    return [
        _histogram("Final scores", "coins", scores),
        _histogram("Length of games", "turns a player", turns, per=players),
    ]


def names_of(cards: Mapping[str, Card]) -> dict[str, str]:
    """What to call each card. Two of one name are told apart by their ids."""
    uses = Counter(card.name for card in cards.values())
    return {id: c.name if uses[c.name] == 1 else f"{c.name} ({id})" for id, c in cards.items()}


def share_plots(figures: Figures, axis: str, *, fair: float) -> list[SvgPlot | None]:
    seats = [Dot(f"seat {n}", e, seat_colour(n)) for n, e in enumerate(figures.wins_by_seat)]
    bots = [Dot(bot, wins, BLUE) for bot, wins in figures.wins_by_bot.items()]
    endings = [Dot(ending_label(why), e, BLUE) for why, e in figures.endings.items()]
    return [
        intervals("Wins by seat", axis, seats, line=fair),
        intervals("Wins by bot", axis, bots, line=fair) if len(bots) > 1 else None,
        intervals("What ended the games", axis, endings, line=0),
    ]


def card_plots(
    figures: Figures,
    cards: Mapping[str, Card],
    crafted_axis: str,
    shift_axis: str = "points added to the chance of winning",
) -> list[SvgPlot | None]:
    names = names_of(cards)

    def plot(title: str, axis: str, estimates: Mapping[str, Estimate]) -> SvgPlot | None:
        dots = [Dot(names[id], e, _plot_colour(cards[id])) for id, e in estimates.items()]
        dots = [dot for dot in dots if not math.isnan(dot.estimate.value)]
        dots.sort(key=lambda dot: -dot.estimate.value)
        if len(dots) > _MOST_CARDS_IN_A_PLOT:
            half = _MOST_CARDS_IN_A_PLOT // 2
            title, dots = f"{title}: top and bottom {half}", dots[:half] + dots[-half:]
        return intervals(title, axis, dots, line=0)

    shifts = {id: card.win_shift for id, card in figures.cards.items()}
    crafted = {id: card.crafted for id, card in figures.cards.items() if card.crafted}
    return [plot("Win shift", shift_axis, shifts), plot("Crafted", crafted_axis, crafted)]


def _plot_colour(card: Card) -> str:
    """The colour of its face, where matplotlib can read that."""
    colour = card_colour(card)
    return colour if colour.startswith("#") else MUTED
