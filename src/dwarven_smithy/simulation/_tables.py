"""Words and tables that the text and the web page both show."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

import attrs

from dwarven_smithy._engine.options import Options
from dwarven_smithy._records.words import counted, listed
from dwarven_smithy._rules.rules import Rules
from dwarven_smithy.simulation._results import Comparison, Crash, Estimate, Figures, Simulation


class Style(NamedTuple):
    """How a figure is written."""

    scale: int = 1
    unit: str = ""
    sign: str = ""

    def number(self, value: float) -> str:
        return f"{value * self.scale:{self.sign}z.1f}" if math.isfinite(value) else "?"

    def cell(self, estimate: Estimate | None) -> Cell:
        if estimate is None or math.isnan(estimate.value):
            return Cell("-")
        interval = f"({self.number(estimate.low)} to {self.number(estimate.high)})"
        return Cell(self.number(estimate.value) + self.unit, interval)

    def change(self, estimate: Estimate | None) -> Cell:
        cell = Style(self.scale, sign="+").cell(estimate)
        return cell._replace(marked=estimate is not None and is_clear(estimate))


NUMBER, PERCENT, POINTS = Style(), Style(100, "%"), Style(100, sign="+")


class Cell(NamedTuple):
    text: str
    interval: str = ""
    # Whether the interval of a shift or a change leaves out zero.
    marked: bool = False

    def __str__(self) -> str:
        return f"{self.text} {self.interval}".strip()


class Table(NamedTuple):
    # The first heading, that of the labels, is also the table's title.
    headings: tuple[str, ...]
    rows: list[tuple[str, list[Cell]]]
    note: str = ""


SHIFT_NOTE = (
    "Drawn: the share of games in which the card was dealt or drawn. Crafted: the share of those "
    "in which it was crafted. Win shift: the points that drawing a copy, in place of another card "
    "of its deck, adds to the chance of winning."
)
MARK_NOTE = "* The interval leaves out zero. Chance alone does that to one figure in twenty."


def is_clear(estimate: Estimate) -> bool:
    return estimate.low > 0 or estimate.high < 0


def headline(run: Simulation) -> str:
    bots = listed(dict.fromkeys(run.bots))
    games = f"{run.games:,} {'game' if run.games == 1 else 'games'}"
    return f"{games} of {counted(run.players, 'player')} ({bots}), seed {run.seed}"


def rules_line(rules: Rules) -> str:
    options, usual = attrs.asdict(rules._key[0]), attrs.asdict(Options())
    changed = [f"{name} {value}" for name, value in options.items() if value != usual[name]]
    changed = [words for words in changed if not words.startswith("variant ")]
    plugins = [f"plugin {plugin.name}" for plugin in rules._key[2]]
    cards = f"{sum(rules._book.copies.values()):,} cards"
    return ", ".join([f"{rules.variant} variant", cards, *changed, *plugins])


def warnings(*runs: Simulation) -> Iterator[str]:
    if runs[0].interrupted:
        yield "The run was stopped early. These are the results so far."
    if crashed := sum(run.crashed for run in runs):
        yield f"{counted(crashed, 'game')} crashed, and the figures leave that play out."


def deals_note(comparison: Comparison) -> str:
    if comparison.same_decks:
        return "Both sides had identical deals. Changes are the second less the first."
    return (
        "The decks differ, so shared cards lay in the same order, and new cards took the places "
        "of those that are gone. Changes are the second less the first."
    )


def crash_line(crash: Crash) -> str:
    if crash.seat is None:
        return f"Game {crash.game} (seed {crash.seed}) crashed in the set-up"
    doing = "before it chose" if crash.action is None else f"on the action: {crash.action}"
    return f"Game {crash.game} crashed at seat {crash.seat} ({crash.bot}), {doing}"


def ending_label(reason: str) -> str:
    return "stalled (a guard)" if reason == "stalled" else reason


def glance(run: Simulation, name: Callable[[str], str]) -> Table:
    """The extremes, which are what a designer checks first."""
    rows = []
    seat, wins = max(enumerate(run.wins_by_seat), key=lambda s: abs(s[1].value - 1 / run.players))
    rows.append((f"Least fair seat: {seat} (fair is {1 / run.players:.1%})", [PERCENT.cell(wins)]))
    crafted = {id: card.crafted for id, card in run.cards.items() if card.crafted}
    shifts = {id: card.win_shift for id, card in run.cards.items()}
    for label, estimates, pick, style in (
        ("Least crafted card", crafted, min, PERCENT),
        ("Highest win shift", shifts, max, POINTS),
        ("Lowest win shift", shifts, min, POINTS),
    ):
        if known := [(e.value, id) for id, e in estimates.items() if not math.isnan(e.value)]:
            card = pick(known)[1]
            rows.append((f"{label}: {name(card)}", [style.cell(estimates[card])]))
    rows.append(("Turns a player", [NUMBER.cell(run.turns)]))
    rows.append(("Games that the stall guard ended", [PERCENT.cell(run.endings["stalled"])]))
    return Table(("At a glance", ""), rows)


def player_tables(run: Simulation) -> list[Table]:
    seats = [
        (f"seat {seat}", [PERCENT.cell(wins), NUMBER.cell(run.score_by_seat[seat])])
        for seat, wins in enumerate(run.wins_by_seat)
    ]
    bots = [
        (bot, [PERCENT.cell(wins), NUMBER.cell(run.score_by_bot[bot])])
        for bot, wins in run.wins_by_bot.items()
    ]
    return [Table(("Seat", "Wins", "Score"), seats), Table(("Bot", "Wins", "Score"), bots)]


def game_tables(run: Simulation) -> list[Table]:
    games = [(label, [style.cell(estimate)]) for label, (style, estimate) in _games(run).items()]
    endings = [(ending_label(why), [PERCENT.cell(share)]) for why, share in run.endings.items()]
    return [Table(("Games", "Mean"), games), Table(("Ended by", "Games"), endings)]


def card_table(run: Simulation, name: Callable[[str], str]) -> Table:
    rows = [
        (name(id), [PERCENT.cell(c.drawn), PERCENT.cell(c.crafted), POINTS.change(c.win_shift)])
        for id in by_shift(run)
        for c in [run.cards[id]]
    ]
    return Table(("Card", "Drawn", "Crafted", "Win shift"), rows, f"{SHIFT_NOTE} {MARK_NOTE}")


def by_shift(figures: Figures) -> list[str]:
    """The cards' ids, the strongest first and those with no data last."""
    shifts = {id: card.win_shift.value for id, card in figures.cards.items()}
    return sorted(shifts, key=lambda id: math.inf if math.isnan(shifts[id]) else -shifts[id])


def comparison_tables(comparison: Comparison, name: Callable[[str], str]) -> list[Table]:
    sides = (comparison.first, comparison.second, comparison.difference)

    def table(title: str, rows_of: Callable[[Figures], _Rows], note: str = "") -> Table:
        first, second, change = map(rows_of, sides)
        rows = []
        for label, (style, _) in (first | second).items():
            a, b, c = (side.get(label, (style, None))[1] for side in (first, second, change))
            rows.append((label, [style.cell(a), style.cell(b), style.change(c)]))
        return Table((title, "First", "Second", "Change"), rows, note)

    def cards(title: str, figure: str, style: Style, note: str = "") -> Table:
        def rows_of(side: Figures) -> _Rows:
            estimates = {id: getattr(card, figure) for id, card in side.cards.items()}
            return {id: (style, estimate) for id, estimate in estimates.items() if estimate}

        by_id = table(title, rows_of, note)
        return by_id._replace(rows=[(name(id), cells) for id, cells in by_id.rows])

    return [
        table("Wins", lambda side: _players(PERCENT, side.wins_by_seat, side.wins_by_bot)),
        table("Score", lambda side: _players(NUMBER, side.score_by_seat, side.score_by_bot)),
        table("Games", _games),
        table("Ended by", lambda s: {ending_label(r): (PERCENT, e) for r, e in s.endings.items()}),
        cards("Drawn", "drawn", PERCENT),
        cards("Crafted", "crafted", PERCENT),
        cards("Win shift", "win_shift", POINTS, f"{SHIFT_NOTE} {MARK_NOTE}"),
    ]


_Rows = dict[str, tuple[Style, Estimate]]


def _players(style: Style, seats: tuple[Estimate, ...], bots: Mapping[str, Estimate]) -> _Rows:
    rows = {f"seat {seat}": (style, estimate) for seat, estimate in enumerate(seats)}
    return rows | {f"bot {bot}": (style, estimate) for bot, estimate in bots.items()}


def _games(figures: Figures) -> _Rows:
    return {
        "turns a player": (NUMBER, figures.turns),
        "decisions": (NUMBER, figures.decisions),
        "top score": (NUMBER, figures.top_score),
        "action limit reached": (PERCENT, figures.action_limit_reached),
    }
