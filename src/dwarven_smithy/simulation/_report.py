"""Results as one self-contained web page."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping

from dwarven_smithy._base.extras import require
from dwarven_smithy._records.cards import Card
from dwarven_smithy._render.faces import card_colour, card_html
from dwarven_smithy._render.page import MUTED, SEAT_COLOURS, escape, page, seat_colour
from dwarven_smithy.simulation import _plots, _tables
from dwarven_smithy.simulation._findings import (
    ComparisonFindings,
    Estimate,
    Figures,
    Findings,
    SimulationFindings,
    TournamentFindings,
    runs_of,
)
from dwarven_smithy.simulation._plots import Dot
from dwarven_smithy.simulation._tables import Cell, Table

_STYLES = """
.ds h2 { margin-top: 32px; border-bottom: 2px solid var(--ds-rule); }
.ds .ds-grid { display: grid; gap: 12px 28px; align-items: start; margin-bottom: 12px;
  grid-template-columns: repeat(auto-fit, minmax(min(440px, 100%), 1fr)); }
.ds .ds-plot { width: 100%; max-width: 560px; height: auto; }
.ds .ds-plot text { font-family: inherit !important; }
.ds .ds-scroll { overflow-x: auto; }
.ds .ds-scroll .ds-data { width: 100%; }
.ds .ds-data tr td.ds-number { white-space: nowrap; padding-right: 0; }
.ds .ds-data tr td.ds-muted { white-space: nowrap; color: var(--ds-muted); font-size: 13px; }
.ds .ds-data tr th[colspan] { text-align: center; }
.ds .ds-warning { padding: 8px 12px; border-left: 4px solid #d55e00; background: var(--ds-panel); }
.ds .ds-cards { gap: 16px; }
.ds figure { margin: 0; width: 132px; font-size: 13px; }
.ds pre { overflow: auto; max-height: 24em; padding: 8px; background: var(--ds-panel); }
"""
_BLUE, _ORANGE = SEAT_COLOURS[5], SEAT_COLOURS[4]
_MOST_CARDS_IN_A_PLOT = 80


def to_html(results: object) -> str:
    require("matplotlib", "report", "the HTML report")
    assert isinstance(results, Findings)
    if isinstance(results, TournamentFindings):
        title = "Tournament"
        lines, sections = _tables.tournament_lines(results), _tournament(results)
    elif isinstance(results, ComparisonFindings):
        title = "Balance comparison"
        lines, sections = _tables.comparison_lines(results), _comparison(results)
    else:
        title = "Balance report"
        lines, sections = _tables.simulation_lines(results), _simulation(results)
    body = [
        f"<h1>{title}</h1>",
        f"<p>{'<br>'.join(map(escape, lines))}</p>",
        *(f'<p class="ds-warning">{escape(words)}</p>' for words in _tables.warnings(results)),
        *(sections if any(run.games for run in runs_of(results).values()) else ()),
        *_crashes(results),
    ]
    return page(f"{title}: Dwarven Smithy", "\n".join(body), styles=_STYLES)


def _simulation(run: SimulationFindings) -> Iterator[str]:
    name = _names(run.rules.cards).__getitem__
    seats, bots = _tables.player_tables(run)
    games, endings = _tables.game_tables(run)
    by_seat, by_bot, by_ending = _share_plots(run, "%", fair=_tables.fair_share(run))
    yield _grid(_table(_tables.glance(run, name)), _extremes(run))
    yield "<h2>Who wins</h2>"
    if by_bot:
        yield _grid(by_seat + _table(seats), by_bot + _table(bots))
    else:
        yield _grid(by_seat, _table(seats) + _table(bots))
    yield "<h2>How games go</h2>"
    yield _grid(*_histograms({"": run}))
    yield _grid(by_ending, _table(endings) + _table(games))
    yield "<h2>Cards</h2>"
    yield _grid(*_card_plots(run, run.rules.cards, "% of the games in which it was drawn"))
    yield _table(_tables.card_table(run, name))
    yield from _uses(_tables.use_tables(run, name))


def _uses(tables: list[Table]) -> Iterator[str]:
    if tables:
        yield "<h2>What the bots used</h2>"
        yield f'<p class="ds-muted">{escape(tables[-1].note)}</p>'
        yield from (_table(table._replace(note="")) for table in tables)


def _tournament(run: TournamentFindings) -> Iterator[str]:
    meetings, standings = _tables.tournament_tables(run)
    ratings = [Dot(bot, rating, _BLUE) for bot, rating in run.ratings.items()]
    wins = [Dot(bot, share, _BLUE) for bot, share in run.wins_by_bot.items()]
    yield _table(standings)
    yield _grid(
        _plots.intervals("Ratings", "Elo points", ratings, line=0, scale=1),
        _plots.intervals("Wins", "%", wins),
    )
    yield _grid(_table(meetings))


def _comparison(comparison: ComparisonFindings) -> Iterator[str]:
    first, second, change = comparison.first, comparison.second, comparison.difference
    cards = {**first.rules.cards, **second.rules.cards}
    name = _names(cards).__getitem__
    wins, scores, games, endings, *by_card = map(
        _table, _tables.comparison_tables(comparison, name)
    )
    by_seat, by_bot, by_ending = _share_plots(change, "change in points", fair=0)
    yield "<h2>Who wins</h2>"
    yield _grid(by_seat, by_bot) + wins + scores
    yield "<h2>How games go</h2>"
    yield _grid(*_histograms({"first": first, "second": second}), by_ending) + games + endings
    yield "<h2>Cards</h2>"
    yield _grid(*_card_plots(change, cards, "change in points"))
    yield from reversed(by_card)
    yield from _uses(
        [*_tables.use_tables(first, name, "first"), *_tables.use_tables(second, name, "second")]
    )


def _names(cards: Mapping[str, Card]) -> dict[str, str]:
    uses = Counter(card.name for card in cards.values())
    return {id: c.name if uses[c.name] == 1 else f"{c.name} ({id})" for id, c in cards.items()}


def _share_plots(figures: Figures, axis: str, *, fair: float) -> list[str]:
    seats = [Dot(f"seat {n}", e, seat_colour(n)) for n, e in enumerate(figures.wins_by_seat)]
    bots = [Dot(bot, wins, _BLUE) for bot, wins in figures.wins_by_bot.items()]
    endings = [Dot(_tables.ending_label(why), e, _BLUE) for why, e in figures.endings.items()]
    return [
        _plots.intervals("Wins by seat", axis, seats, line=fair),
        _plots.intervals("Wins by bot", axis, bots, line=fair) if len(bots) > 1 else "",
        _plots.intervals("What ended the games", axis, endings, line=0),
    ]


def _histograms(runs: Mapping[str, SimulationFindings]) -> list[str]:
    sides = list(zip(runs.items(), (_BLUE, _ORANGE), strict=False))
    scores = {side: (run.score_counts, colour) for (side, run), colour in sides}
    turns = {side: (run.turn_counts, colour) for (side, run), colour in sides}
    players = next(iter(runs.values())).players
    return [
        _plots.histogram("Final scores", "coins", scores),
        _plots.histogram("Length of games", "turns a player", turns, per=players),
    ]


def _card_plots(figures: Figures, cards: Mapping[str, Card], crafted_axis: str) -> list[str]:
    names, is_change = _names(cards), not isinstance(figures, SimulationFindings)

    def plot(title: str, axis: str, estimates: Mapping[str, Estimate]) -> str:
        dots = [Dot(names[id], e, _plot_colour(cards[id])) for id, e in estimates.items()]
        dots = [dot for dot in dots if not math.isnan(dot.estimate.value)]
        dots.sort(key=lambda dot: -dot.estimate.value)
        if len(dots) > _MOST_CARDS_IN_A_PLOT:
            half = _MOST_CARDS_IN_A_PLOT // 2
            title, dots = f"{title}: top and bottom {half}", dots[:half] + dots[-half:]
        return _plots.intervals(title, axis, dots, line=0)

    shifts = {id: card.win_shift for id, card in figures.cards.items()}
    crafted = {id: card.crafted for id, card in figures.cards.items() if card.crafted}
    shift_axis = "change in points" if is_change else "points added to the chance of winning"
    return [plot("Win shift", shift_axis, shifts), plot("Crafted", crafted_axis, crafted)]


def _plot_colour(card: Card) -> str:
    """The colour of its face, where matplotlib can read that."""
    colour = card_colour(card)
    return colour if colour.startswith("#") else MUTED


def _extremes(run: SimulationFindings) -> str:
    faces = []
    for label, id, estimate, style in _tables.extreme_cards(run):
        caption = f"{label}:<br><b>{style.cell(estimate).text}</b>"
        face = card_html(id, run.rules, full=True)
        faces.append(f"<figure>{face}<figcaption>{caption}</figcaption></figure>")
    return f'<div class="ds-cards">{"".join(faces)}</div>'


def _crashes(results: Findings) -> Iterator[str]:
    if crashes := list(_tables.crashes(results)):
        yield "<h2>Crashes</h2><p>Save a record to a file, and <code>dwarven-smithy replay</code>"
        yield "tells the game up to the failure.</p>"
    for line, crash in crashes:
        yield f"<details><summary>{escape(line)}</summary>"
        for text in filter(None, (crash.traceback, crash.record)):
            yield "<pre>" + "\n".join(map(escape, text.split("\n"))) + "</pre>"
        yield "</details>"


def _grid(*parts: str) -> str:
    return f'<div class="ds-grid">{"".join(f"<div>{part}</div>" for part in parts if part)}</div>'


def _table(table: Table) -> str:
    title, *headings = map(escape, table.headings)
    head = f"<th>{title}</th>" + "".join(f'<th colspan="2">{text}</th>' for text in headings)
    rows = "".join(
        f"<tr><td>{escape(label)}</td>{_cells(cells)}</tr>" for label, cells in table.rows
    )
    note = f'<p class="ds-muted">{escape(table.note)}</p>' if table.note else ""
    return (
        f'{note}<div class="ds-scroll"><table class="ds-data"><thead><tr>{head}</tr></thead>'
        f"<tbody>{rows}</tbody></table></div>"
    )


def _cells(cells: Iterable[Cell]) -> str:
    return "".join(
        f'<td class="ds-number">{f"<b>{cell.text}</b>" if cell.marked else cell.text}</td>'
        f'<td class="ds-muted">{cell.interval}{"*" * cell.marked}</td>'
        for cell in cells
    )
