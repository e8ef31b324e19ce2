"""Words and tables that the text and the web page both show."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from itertools import combinations
from typing import NamedTuple

import attrs

from dwarven_smithy._api import Rules
from dwarven_smithy._base.words import counted, listed
from dwarven_smithy._engine import rulebook_of
from dwarven_smithy._records.options import Options
from dwarven_smithy.simulation._findings import (
    ComparisonFindings,
    Crash,
    Estimate,
    Figures,
    Findings,
    SimulationFindings,
    TournamentFindings,
    Use,
    runs_of,
)


class Style(NamedTuple):
    """How a figure is written."""

    scale: int = 1
    unit: str = ""
    sign: str = ""
    decimals: int = 1

    def number(self, value: float) -> str:
        return (
            f"{value * self.scale:{self.sign}z.{self.decimals}f}" if math.isfinite(value) else "?"
        )

    def cell(self, estimate: Estimate | None) -> Cell:
        if estimate is None or math.isnan(estimate.value):
            return Cell("-")
        interval = f"({self.number(estimate.low)} to {self.number(estimate.high)})"
        return Cell(self.number(estimate.value) + self.unit, interval)

    def change(self, estimate: Estimate | None) -> Cell:
        cell = Style(self.scale, sign="+").cell(estimate)
        return cell._replace(marked=estimate is not None and _is_clear(estimate))


NUMBER, PERCENT, POINTS = Style(), Style(100, "%"), Style(100, sign="+")
RATING = Style(sign="+", decimals=0)


class Cell(NamedTuple):
    text: str
    interval: str = ""
    # Whether the interval of a shift or a change leaves out zero.
    marked: bool = False


class Table(NamedTuple):
    # The first heading, that of the labels, is also the table's title.
    headings: tuple[str, ...]
    rows: list[tuple[str, list[Cell]]]
    note: str = ""


_SHIFT_NOTE = (
    "Drawn: the share of games in which the card was dealt or drawn. Crafted: the share of those "
    "in which it was crafted. Win shift: the points that drawing a copy, in place of another card "
    "of its deck, adds to the chance of winning."
)
_USE_NOTE = (
    "Available: the share of games in which a player was offered the action, or had the card "
    "active. Used: the share of those in which it was used. Times: how often in one of them. A "
    "card that is seldom used has figures that say more about the bots than about the card. A "
    "dash is an ability that needs no use, or that was never available."
)
_RATING_NOTE = (
    "Ratings are on Elo's scale, around a mean of 0: a bot that leads by 100 finishes ahead in 64% "
    "of games, and one that leads by 400 in 91%. A forfeit is a loss, and has no score."
)
_MARK_NOTE = "* The interval leaves out zero. Chance alone does that to one figure in twenty."


def _is_clear(estimate: Estimate) -> bool:
    return estimate.low > 0 or estimate.high < 0


def simulation_lines(run: SimulationFindings) -> list[str]:
    return [_headline(run, run.games), f"Rules: {_rules_line(run.rules)}."]


def tournament_lines(run: TournamentFindings) -> list[str]:
    return [
        f"{counted(run.games, 'game')} of {run.players} players between {len(run.bots)} bots, on "
        f"{counted(run.deals, 'deal')} in every seating, seed {run.seed}. Intervals are 95%.",
        f"Rules: {_rules_line(run.rules)}.",
    ]


def comparison_lines(comparison: ComparisonFindings) -> list[str]:
    first, second = comparison.first, comparison.second
    deals = (
        "Both had identical deals."
        if comparison.same_decks
        else "The decks differ: the cards that both have lay in the same order, and new cards took "
        "the places of those that are gone."
    )
    return [
        _headline(first, first.games + first.crashed),
        f"First: {_rules_line(first.rules)}.",
        f"Second: {_rules_line(second.rules)}.",
        f"Cards that differ: {_changed_cards(first.rules, second.rules)}.",
        f"{deals} A change is the second less the first, in points where they are percentages.",
    ]


def _changed_cards(first: Rules, second: Rules) -> str:
    in_play = [{rules.cards[id] for id in rulebook_of(rules).copies} for rules in (first, second)]
    ids = sorted({card.id for card in in_play[0] ^ in_play[1]})
    return listed([*ids[:10], f"{len(ids) - 10} more"] if len(ids) > 12 else ids or ["none"])


def _headline(run: SimulationFindings, games: int) -> str:
    return (
        f"{games:,} {'game' if games == 1 else 'games'} of {counted(run.players, 'player')} "
        f"({listed(dict.fromkeys(run.bots))}), seed {run.seed}. Intervals are 95%."
    )


def _rules_line(rules: Rules) -> str:
    options, usual = (
        attrs.asdict(rulebook_of(rules).makeup.options),
        attrs.asdict(Options(variant=rules.variant)),
    )
    changed = [f"{name} {value}" for name, value in options.items() if value != usual[name]]
    plugins = [f"plugin {plugin.name}" for plugin in rulebook_of(rules).makeup.plugins]
    cards = f"{sum(rulebook_of(rules).copies.values()):,} cards"
    return ", ".join([f"{rules.variant} variant", cards, *changed, *plugins])


def warnings(results: Findings) -> Iterator[str]:
    runs = runs_of(results).values()
    if any(run.interrupted for run in runs):
        yield "The run was stopped early. These are the results so far."
    if isinstance(results, TournamentFindings) and (forfeits := +Counter(results.forfeits)):
        culprits = listed(f"{bot} forfeited {counted(n, 'game')}" for bot, n in forfeits.items())
        yield f"By an exception or an illegal choice, {culprits}."
    if crashed := sum(run.crashed for run in runs):
        simulations = [run for run in runs if isinstance(run, SimulationFindings)]
        yield _crash_warning(
            crashed, sum((Counter(r.crashed_by_bot) for r in simulations), Counter())
        )


def _crash_warning(crashed: int, by_bot: Counter[str]) -> str:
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
    return warning


def crashes(results: Findings) -> Iterator[tuple[str, Crash]]:
    """Each reported crash, after a line that says where it happened."""
    for name, run in runs_of(results).items():
        side = f" ({name})" if name else ""
        for crash in run.crashes:
            doing = "before it chose" if crash.action is None else f"on: {crash.action}"
            where = f"at seat {crash.seat} ({crash.bot}), {doing}"
            if crash.seat is None:
                where = f"in the set-up, with seed {crash.seed}"
            yield f"Game {crash.game}{side} crashed {where}", crash


def ending_label(reason: str) -> str:
    return "stalled (a guard)" if reason == "stalled" else reason


def extreme_cards(run: SimulationFindings) -> Iterator[tuple[str, str, Estimate, Style]]:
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


def fair_share(run: SimulationFindings) -> float:
    """One over the player count, unless partners win together or no seat need win."""
    return sum(wins.value for wins in run.wins_by_seat) / run.players


def glance(run: SimulationFindings, name: Callable[[str], str]) -> Table:
    """The extremes, which are what a designer checks first."""
    fair = fair_share(run)
    seat, wins = max(enumerate(run.wins_by_seat), key=lambda s: round(abs(s[1].value - fair), 9))
    rows = [
        *((f"{label}: {name(id)}", style.cell(e)) for label, id, e, style in extreme_cards(run)),
        (f"Least fair seat: {seat} (fair is {fair:.1%})", PERCENT.cell(wins)),
        ("Turns a player", NUMBER.cell(run.turns)),
        ("Guard: stalled", PERCENT.cell(run.endings["stalled"])),
        ("Guard: action limit reached", PERCENT.cell(run.action_limit_reached)),
    ]
    if run.no_winner.value > 0:
        rows.append(("Won by no seat", PERCENT.cell(run.no_winner)))
    if idle := [use for use in _uses(run) if use.used and use.used.value == 0]:
        rows.append(("Actions and abilities never used", Cell(str(len(idle)))))
    return Table(("At a glance", ""), [(label, [cell]) for label, cell in rows])


def player_tables(run: SimulationFindings) -> list[Table]:
    seats = [
        (f"seat {seat}", [PERCENT.cell(wins), NUMBER.cell(run.score_by_seat[seat])])
        for seat, wins in enumerate(run.wins_by_seat)
    ]
    bots = [
        (bot, [PERCENT.cell(wins), NUMBER.cell(run.score_by_bot[bot])])
        for bot, wins in run.wins_by_bot.items()
    ]
    return [Table(("Seat", "Wins", "Score"), seats), Table(("Bot", "Wins", "Score"), bots)]


def game_tables(run: SimulationFindings) -> list[Table]:
    games = [(label, [style.cell(estimate)]) for label, (style, estimate) in _games(run).items()]
    endings = [(ending_label(why), [PERCENT.cell(share)]) for why, share in run.endings.items()]
    return [Table(("Games", "Mean"), games), Table(("Ended by", "Games"), endings)]


def card_table(run: SimulationFindings, name: Callable[[str], str]) -> Table:
    rows = [
        (name(id), [PERCENT.cell(c.drawn), PERCENT.cell(c.crafted), POINTS.change(c.win_shift)])
        for id in _by_shift(run)
        for c in [run.cards[id]]
    ]
    return Table(("Card", "Drawn", "Crafted", "Win shift"), rows, f"{_SHIFT_NOTE} {_MARK_NOTE}")


def _uses(run: SimulationFindings) -> list[Use]:
    return [*run.actions.values(), *run.abilities.values()]


def use_tables(run: SimulationFindings, name: Callable[[str], str], side: str = "") -> list[Table]:
    """Those of the actions and of the abilities, where the rules have any."""
    abilities = {name(id): use for id, use in run.abilities.items()}
    tables = [
        Table(
            (f"{title} ({side})" if side else title, "Available", "Used", "Times"),
            [(label, _use_cells(use)) for label, use in uses.items()],
        )
        for title, uses in (("Action", run.actions), ("Ability of", abilities))
        if uses
    ]
    return [*tables[:-1], *(table._replace(note=_USE_NOTE) for table in tables[-1:])]


def _use_cells(use: Use) -> list[Cell]:
    return [PERCENT.cell(use.available), PERCENT.cell(use.used), NUMBER.cell(use.times)]


def tournament_tables(run: TournamentFindings) -> list[Table]:
    meetings = [
        (f"{bot} against {rival}", [PERCENT.cell(run.head_to_head[bot][rival])])
        for bot, rival in combinations(run.ratings, 2)
    ]
    standings = [
        (
            bot,
            [
                RATING.cell(rating),
                PERCENT.cell(run.wins_by_bot[bot]),
                Cell(NUMBER.cell(run.score_by_bot[bot]).text),
                Cell(str(run.forfeits[bot])),
            ],
        )
        for bot, rating in run.ratings.items()
    ]
    return [
        Table(("Head to head", "Finished ahead"), meetings),
        Table(("Bot", "Rating", "Wins", "Score", "Forfeits"), standings, _RATING_NOTE),
    ]


def _by_shift(figures: Figures) -> list[str]:
    """The cards' ids, the strongest first and those with no data last."""
    shifts = {id: card.win_shift.value for id, card in figures.cards.items()}
    return sorted(shifts, key=lambda id: math.inf if math.isnan(shifts[id]) else -shifts[id])


def comparison_tables(comparison: ComparisonFindings, name: Callable[[str], str]) -> list[Table]:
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
        cards("Win shift", "win_shift", POINTS, f"{_SHIFT_NOTE} {_MARK_NOTE}"),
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
        **({"won by no seat": (PERCENT, figures.no_winner)} if figures.no_winner.value else {}),
    }
