"""The results of `compare`, what its report shows, and the one screen on an add-on."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from math import hypot

import attrs

from dwarven_smithy._api import Rules
from dwarven_smithy._base.words import listed
from dwarven_smithy._engine.book.rulebook import rulebook_of
from dwarven_smithy.simulation._findings import Estimate, Figures
from dwarven_smithy.simulation._output.plots import card_plots, histograms, names_of, share_plots
from dwarven_smithy.simulation._output.report import Block, Reported, as_text, crash_warning, grid
from dwarven_smithy.simulation._output.tables import (
    MARK_NOTE,
    NUMBER,
    PERCENT,
    POINTS,
    SHIFT_NOTE,
    FigureTable,
    LabelledFigures,
    NumberStyle,
    ending_label,
    game_rows,
    headline,
    rules_line,
    use_tables,
)
from dwarven_smithy.simulation._simulation import Simulation, featured_tables

_SUMMARY_NOTE = (
    "Made: once drawn. Worked: once active. Win shift: the points that drawing it adds to the "
    "chance of winning. * is a clear change. `tune` tells what is fair, and --all shows more."
)


@attrs.frozen(kw_only=True, repr=False)
class Comparison(Reported):
    """The results of `compare`. ``str()`` gives them as tables."""

    first: Simulation
    """The games under the first rules."""
    second: Simulation
    """The same deals under the second."""
    difference: Figures
    """The second less the first, with paired intervals. It has the cards that both have."""
    same_decks: bool
    """Whether both rules' decks hold the same ids and copies, so that deals were identical."""

    def __repr__(self) -> str:
        return f"<Comparison on {self.first.games} deals, seed {self.first.seed}>"

    def _runs(self) -> Mapping[str, Simulation]:
        return {"first": self.first, "second": self.second}

    def _head(self) -> list[str]:
        first, second = self.first, self.second
        deals = (
            "Both had identical deals."
            if self.same_decks
            else "The decks differ: the cards that both have lay in the same order, and new "
            "cards took the places of those that are gone."
        )
        return [
            "Balance comparison",
            headline(first, first.games + first.crashed),
            f"First: {rules_line(first.rules)}.",
            f"Second: {rules_line(second.rules)}.",
            f"Cards that differ: {_changed_cards(first.rules, second.rules)}.",
            f"{deals} A change is the second less the first, in points where they are percentages.",
        ]

    def _warnings(self) -> Iterator[str]:
        by_bot = Counter(self.first.crashed_by_bot) + Counter(self.second.crashed_by_bot)
        return crash_warning(self.first.crashed + self.second.crashed, by_bot)

    def _uses(self, name: Callable[[str], str]) -> list[FigureTable]:
        sides = self._runs().items()
        return [
            t for side, run in sides for t in use_tables(run.actions, run.abilities, name, side)
        ]

    def _tables(self) -> list[FigureTable]:
        wins, scores, games, endings, *cards = _changes(self, str)
        # A comparison fits 80 columns if only the change keeps its interval.
        changes = [table.narrowed(2) for table in (*cards, wins, scores, games, endings)]
        return [*(table.narrowed() for table in self._uses(str)), *changes]

    def _blocks(self) -> Iterator[Block]:
        cards = {**self.first.rules.cards, **self.second.rules.cards}
        name, change = names_of(cards).__getitem__, "change in points"
        wins, scores, games, endings, *by_card = _changes(self, name)
        by_seat, by_bot, by_ending = share_plots(self.difference, change, fair=0)
        counts = {side: (run.score_counts, run.turn_counts) for side, run in self._runs().items()}
        lengths = [*histograms(counts, self.first.players), by_ending]
        for side, run in self._runs().items():
            yield from featured_tables(run, name, side)
        yield from ("Who wins", grid([by_seat], [by_bot]), wins, scores)
        yield from ("How games go", grid(*([plot] for plot in lengths)), games, endings)
        yield "Cards"
        yield grid(*([plot] for plot in card_plots(self.difference, cards, change, change)))
        yield from reversed(by_card)
        if uses := self._uses(name):
            yield "What the bots used"
            yield from uses


def add_on_summary(run: Simulation, without: Simulation | None) -> str:
    """How the added cards fared, and what they changed. `without` them, other deals were played."""
    if without is None:
        return as_text(run, featured_tables(run, str))
    old, new = _key_figures(without), _key_figures(run)
    change = {label: (style, _unpaired(old[label][1], e)) for label, (style, e) in new.items()}
    return _summary(
        run, {"": run}, _change_table(("The game", "Without", "With"), old, new, change)
    )


def comparison_summary(both: Comparison) -> str:
    figures = map(_key_figures, (both.first, both.second, both.difference))
    changes = _change_table(("The game", "First", "Second"), *figures)
    return _summary(both, {"first": both.first, "second": both.second}, changes)


def _summary(results: Reported, runs: Mapping[str, Simulation], changes: FigureTable) -> str:
    added = [table for side, run in runs.items() for table in featured_tables(run, str, side)]
    last = changes.narrowed(2)._replace(note=_SUMMARY_NOTE)
    return as_text(results, [*(table._replace(note="") for table in added), last])


def _key_figures(figures: Figures) -> LabelledFigures:
    return {
        "turns a player": (NUMBER, figures.turns),
        "top score": (NUMBER, figures.top_score),
        "first seat wins": (PERCENT, figures.wins_by_seat[0]),
    }


def _unpaired(old: Estimate, new: Estimate) -> Estimate:
    """The change between two figures that come from different deals."""
    value, margin = new.value - old.value, hypot(old.high - old.low, new.high - new.low) / 2
    return Estimate(value, value - margin, value + margin)


def _change_table(
    headings: tuple[str, ...], old: LabelledFigures, new: LabelledFigures, change: LabelledFigures
) -> FigureTable:
    rows = []
    for label, (style, _) in (old | new).items():
        a, b, c = (side[label][1] if label in side else None for side in (old, new, change))
        rows.append((label, [style.cell(a), style.cell(b), style.change(c)]))
    return FigureTable((*headings, "Change"), rows)


def _changes(comparison: Comparison, name: Callable[[str], str]) -> list[FigureTable]:
    sides = (comparison.first, comparison.second, comparison.difference)

    def table(title: str, rows_of: Callable[[Figures], LabelledFigures]) -> FigureTable:
        return _change_table((title, "First", "Second"), *map(rows_of, sides))

    def cards(title: str, figure: str, style: NumberStyle, note: str = "") -> FigureTable:
        def rows_of(side: Figures) -> LabelledFigures:
            estimates = {id: getattr(card, figure) for id, card in side.cards.items()}
            return {name(id): (style, e) for id, e in estimates.items() if e}

        return table(title, rows_of)._replace(note=note)

    return [
        table("Wins", lambda side: _players(PERCENT, side.wins_by_seat, side.wins_by_bot)),
        table("Score", lambda side: _players(NUMBER, side.score_by_seat, side.score_by_bot)),
        table("Games", game_rows),
        table("Ended by", lambda s: {ending_label(r): (PERCENT, e) for r, e in s.endings.items()}),
        cards("Drawn", "drawn", PERCENT),
        cards("Crafted", "crafted", PERCENT),
        cards("Win shift", "win_shift", POINTS, f"{SHIFT_NOTE} {MARK_NOTE}"),
    ]


def _players(
    style: NumberStyle, seats: tuple[Estimate, ...], bots: Mapping[str, Estimate]
) -> LabelledFigures:
    rows = {f"seat {seat}": (style, estimate) for seat, estimate in enumerate(seats)}
    return rows | {f"bot {bot}": (style, estimate) for bot, estimate in bots.items()}


def _changed_cards(first: Rules, second: Rules) -> str:
    in_play = [{rules.cards[id] for id in rulebook_of(rules).copies} for rules in (first, second)]
    ids = sorted({card.id for card in in_play[0] ^ in_play[1]})
    return listed([*ids[:10], f"{len(ids) - 10} more"] if len(ids) > 12 else ids or ["none"])
