"""The plots that a simulation and a comparison share."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Mapping

from dwarven_smithy._records.cards import Card
from dwarven_smithy._render.faces import card_colour
from dwarven_smithy._render.page import MUTED, SEAT_COLOURS, seat_colour
from dwarven_smithy.simulation._findings import Estimate, Figures
from dwarven_smithy.simulation._output import plots
from dwarven_smithy.simulation._output.plots import Dot, Plot
from dwarven_smithy.simulation._output.tables import ending_label

BLUE, _ORANGE = SEAT_COLOURS[5], SEAT_COLOURS[4]
_MOST_CARDS_IN_A_PLOT = 80

Counts = Mapping[int, int]


def histograms(runs: Mapping[str, tuple[Counts, Counts]], players: int) -> list[Plot | None]:
    """Each run has its counts of scores and of turns."""
    sides = list(zip(runs.items(), (BLUE, _ORANGE), strict=False))
    scores, turns = ({side: (run[n], colour) for (side, run), colour in sides} for n in (0, 1))
    return [
        plots.histogram("Final scores", "coins", scores),
        plots.histogram("Length of games", "turns a player", turns, per=players),
    ]


def names_of(cards: Mapping[str, Card]) -> dict[str, str]:
    uses = Counter(card.name for card in cards.values())
    return {id: c.name if uses[c.name] == 1 else f"{c.name} ({id})" for id, c in cards.items()}


def share_plots(figures: Figures, axis: str, *, fair: float) -> list[Plot | None]:
    seats = [Dot(f"seat {n}", e, seat_colour(n)) for n, e in enumerate(figures.wins_by_seat)]
    bots = [Dot(bot, wins, BLUE) for bot, wins in figures.wins_by_bot.items()]
    endings = [Dot(ending_label(why), e, BLUE) for why, e in figures.endings.items()]
    return [
        plots.intervals("Wins by seat", axis, seats, line=fair),
        plots.intervals("Wins by bot", axis, bots, line=fair) if len(bots) > 1 else None,
        plots.intervals("What ended the games", axis, endings, line=0),
    ]


def card_plots(
    figures: Figures,
    cards: Mapping[str, Card],
    crafted_axis: str,
    shift_axis: str = "points added to the chance of winning",
) -> list[Plot | None]:
    names = names_of(cards)

    def plot(title: str, axis: str, estimates: Mapping[str, Estimate]) -> Plot | None:
        dots = [Dot(names[id], e, _plot_colour(cards[id])) for id, e in estimates.items()]
        dots = [dot for dot in dots if not math.isnan(dot.estimate.value)]
        dots.sort(key=lambda dot: -dot.estimate.value)
        if len(dots) > _MOST_CARDS_IN_A_PLOT:
            half = _MOST_CARDS_IN_A_PLOT // 2
            title, dots = f"{title}: top and bottom {half}", dots[:half] + dots[-half:]
        return plots.intervals(title, axis, dots, line=0)

    shifts = {id: card.win_shift for id, card in figures.cards.items()}
    crafted = {id: card.crafted for id, card in figures.cards.items() if card.crafted}
    return [plot("Win shift", shift_axis, shifts), plot("Crafted", crafted_axis, crafted)]


def _plot_colour(card: Card) -> str:
    """The colour of its face, where matplotlib can read that."""
    colour = card_colour(card)
    return colour if colour.startswith("#") else MUTED
