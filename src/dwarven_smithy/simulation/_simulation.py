"""The results of `simulate`, and what its report shows."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Callable, Iterator, Mapping

import attrs

from dwarven_smithy._records.frozen import FrozenMap
from dwarven_smithy._render.faces import card_html
from dwarven_smithy.simulation._findings import Estimate, Figures, RunFacts, Use, rank
from dwarven_smithy.simulation._output.plots import card_plots, histograms, names_of, share_plots
from dwarven_smithy.simulation._output.report import Block, Face, Reported, crash_warning, grid
from dwarven_smithy.simulation._output.tables import (
    MARK_NOTE,
    NUMBER,
    PERCENT,
    POINTS,
    SELDOM,
    SHIFT_NOTE,
    Cell,
    FigureTable,
    NumberStyle,
    ending_label,
    game_rows,
    headline,
    rules_line,
    use_tables,
)

_FEATURED_NOTE = (
    "Made: how often it was crafted once drawn. Worked: how often it was then used, and how many "
    "times. Win shift: the points that drawing it adds to the chance of winning."
)


@attrs.frozen(kw_only=True, repr=False)
class Simulation(Figures, RunFacts, Reported):
    """The results of `simulate`. ``str()`` gives them as tables."""

    score_counts: Mapping[int, int]
    """How many players ended on each score."""
    turn_counts: Mapping[int, int]
    """How many games lasted each number of turns, those of all players together."""
    crashed_by_bot: Mapping[str, int] = FrozenMap()
    """How many of the crashes were each bot's fault. The others were a plugin's."""
    actions: Mapping[str, Use] = FrozenMap()
    """The actions that plugins and abilities add, by name. An answer to one of their decisions is
    named ``decision/answer``."""
    abilities: Mapping[str, Use] = FrozenMap()
    """The abilities in play, by the id of their card."""
    featured: tuple[str, ...] = ()
    """The ids of the cards that the report begins with."""

    def __repr__(self) -> str:
        bent = f", bent by {self.crashed} that crashed" if self.crashed else ""
        games = f"{self.games} games for {self.players} players"
        return f"<Simulation of {games}, seed {self.seed}{bent}>"

    def _head(self) -> list[str]:
        return ["Balance report", headline(self, self.games), f"Rules: {rules_line(self.rules)}."]

    def _warnings(self) -> Iterator[str]:
        return crash_warning(self.crashed, Counter(self.crashed_by_bot))

    def _tables(self) -> list[FigureTable]:
        return [
            *featured_tables(self, str),
            _card_table(self, str),
            *(table.narrowed() for table in use_tables(self.actions, self.abilities, str)),
            *_player_tables(self),
            *_game_tables(self),
            _glance(self, str),
        ]

    def _blocks(self) -> Iterator[Block]:
        name = names_of(self.rules.cards).__getitem__
        (seats, bots), (games, endings) = _player_tables(self), _game_tables(self)
        by_seat, by_bot, by_ending = share_plots(self, "%", fair=_fair_share(self))
        faces = [
            Face(card_html(id, self.rules, full=True), label, style.cell(estimate).text)
            for label, id, estimate, style in _extreme_cards(self)
        ]
        yield from featured_tables(self, name)
        yield grid([_glance(self, name)], faces)
        yield "Who wins"
        yield grid([by_seat, seats], [by_bot, bots]) if by_bot else grid([by_seat], [seats, bots])
        yield "How games go"
        counts = {"": (self.score_counts, self.turn_counts)}
        yield grid(*([plot] for plot in histograms(counts, self.players)))
        yield grid([by_ending], [endings, games])
        yield "Cards"
        axis = "% of the games in which it was drawn"
        yield grid(*([plot] for plot in card_plots(self, self.rules.cards, axis)))
        yield _card_table(self, name)
        if uses := use_tables(self.actions, self.abilities, name):
            yield "What the bots used"
            yield from uses


def featured_tables(
    run: Simulation, name: Callable[[str], str], side: str = ""
) -> list[FigureTable]:
    """The table of the added cards, if there are any. `name` says what to call a card's id."""
    rows = []
    for id in filter(run.cards.__contains__, run.featured):
        card, use = run.cards[id], run.abilities.get(id)
        made, (used, times) = card.crafted, (use.used, use.times) if use else (None, None)
        cells = [PERCENT.bare(made), PERCENT.bare(used), NUMBER.bare(times)]
        if use and use.used is None and use.available.value > 0:
            cells[1] = Cell("always")
        remark = ""
        if made and made.value < SELDOM:
            remark = "seldom made" if made.value else "never made"
        elif used and used.value < SELDOM:
            remark = "seldom worked" if used.value else "never worked"
        rows.append((name(id), [*cells, POINTS.change(card.win_shift), Cell(remark)]))
    title = f"Added card ({side})" if side else "Added card"
    headings = title, "Made", "Worked", "Times", "Win shift", ""
    return [FigureTable(headings, rows, f"{_FEATURED_NOTE} {MARK_NOTE}")] if rows else []


def _extreme_cards(run: Simulation) -> Iterator[tuple[str, str, Estimate, NumberStyle]]:
    """A label, and the id and figure of the card that earns it."""
    crafted = {id: card.crafted for id, card in run.cards.items() if card.crafted}
    shifts = {id: card.win_shift for id, card in run.cards.items()}
    for label, estimates, pick, style in (
        ("Highest win shift", shifts, max, POINTS),
        ("Lowest win shift", shifts, min, POINTS),
        ("Least crafted", crafted, min, PERCENT),
    ):
        if known := [(e.value, id) for id, e in estimates.items() if not math.isnan(e.value)]:
            card = pick(known)[1]
            yield label, card, estimates[card], style


def _fair_share(run: Simulation) -> float:
    """One over the player count, unless partners win together or no seat need win."""
    return sum(wins.value for wins in run.wins_by_seat) / run.players


def _glance(run: Simulation, name: Callable[[str], str]) -> FigureTable:
    """The extremes, which are what a designer checks first."""
    fair = _fair_share(run)
    seat, wins = max(enumerate(run.wins_by_seat), key=lambda s: round(abs(s[1].value - fair), 9))
    rows = [
        *((f"{label}: {name(id)}", style.cell(e)) for label, id, e, style in _extreme_cards(run)),
        (f"Least fair seat: {seat} (fair is {fair:.1%})", PERCENT.cell(wins)),
        ("Turns a player", NUMBER.cell(run.turns)),
        ("Guard: stalled", PERCENT.cell(run.endings["stalled"])),
        ("Guard: action limit reached", PERCENT.cell(run.action_limit_reached)),
    ]
    if run.no_winner.value > 0:
        rows.append(("Won by no seat", PERCENT.cell(run.no_winner)))
    uses = *run.actions.values(), *run.abilities.values()
    if idle := [use for use in uses if use.used and use.used.value == 0]:
        rows.append(("Actions and abilities never used", Cell(str(len(idle)))))
    return FigureTable(("At a glance", ""), [(label, [cell]) for label, cell in rows])


def _player_tables(run: Simulation) -> list[FigureTable]:
    seats = [
        (f"seat {seat}", [PERCENT.cell(wins), NUMBER.cell(run.score_by_seat[seat])])
        for seat, wins in enumerate(run.wins_by_seat)
    ]
    bots = [
        (bot, [PERCENT.cell(wins), NUMBER.cell(run.score_by_bot[bot])])
        for bot, wins in run.wins_by_bot.items()
    ]
    return [
        FigureTable(("Seat", "Wins", "Score"), seats),
        FigureTable(("Bot", "Wins", "Score"), bots),
    ]


def _game_tables(run: Simulation) -> list[FigureTable]:
    games = [(label, [style.cell(estimate)]) for label, (style, estimate) in game_rows(run).items()]
    endings = [(ending_label(why), [PERCENT.cell(share)]) for why, share in run.endings.items()]
    return [FigureTable(("Games", "Mean"), games), FigureTable(("Ended by", "Games"), endings)]


def _card_table(run: Simulation, name: Callable[[str], str]) -> FigureTable:
    rows = [
        (name(id), [PERCENT.cell(c.drawn), PERCENT.cell(c.crafted), POINTS.change(c.win_shift)])
        for id, c in sorted(run.cards.items(), key=lambda card: rank(card[1].win_shift))
    ]
    return FigureTable(("Card", "Drawn", "Crafted", "Win shift"), rows, f"{SHIFT_NOTE} {MARK_NOTE}")
