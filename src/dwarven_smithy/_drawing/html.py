"""Draws a view as HTML, for a notebook and for each step of a replay."""

from __future__ import annotations

from functools import cache
from typing import TypeAlias

from dwarven_smithy._drawing import layout
from dwarven_smithy._drawing.faces import card_back, card_face
from dwarven_smithy._drawing.layout import Row, Slot
from dwarven_smithy._drawing.page import asset, data_table, escape, seat_colour
from dwarven_smithy._drawing.text import is_worth_drawing
from dwarven_smithy._engine import Rules, View

# HTML in nested pieces, so that a replay can store each card, row and seat once.
Markup: TypeAlias = "str | tuple[Markup, ...]"

# More alike backs than this are drawn as one, with their number.
_MOST_BACKS = 8


def notebook_html(view: View) -> str:
    """One element with its own styles, all of which are tied to the ``ds`` classes."""
    table = joined(TableArtist(view.rules).table(view))
    return f'<div class="ds ds-dark ds-notebook"><style>{asset("shared.css")}</style>{table}</div>'


def joined(markup: Markup) -> str:
    return markup if isinstance(markup, str) else "".join(map(joined, markup))


class TableArtist:
    """Draws views under one set of rules, and remembers the rows that it has drawn."""

    def __init__(self, rules: Rules) -> None:
        self._rules = rules
        self._row = cache(self._draw_row)
        self._slot = cache(self._draw_slot)

    def table(self, view: View) -> Markup:
        notes = [*layout.questions(view), *layout.notes(view, None)]
        common = tuple(map(self._row, layout.common_rows(view)))
        return (
            f'<p class="ds-status">{escape(layout.status(view))}</p>',
            _scores(view) if view.is_over else "",
            ('<section class="ds-common"><div class="ds-rows">', common, "</div>"),
            (_notes(notes), '</section><div class="ds-seats">'),
            *(self._seat(view, seat) for seat in range(len(view.players))),
            "</div>",
        )

    def _seat(self, view: View, seat: int) -> Markup:
        player, is_to_act = view.players[seat], seat == view.to_act
        marks = [f"seat {seat}", *["you"] * (seat == view.seat), *["to act"] * is_to_act]
        heading = (
            f'<section class="ds-seat{" ds-to-act" * is_to_act}" '
            f'style="--ds-seat:{seat_colour(seat)}"><div class="ds-who">'
            f'<bdi class="ds-player">{escape(player.name)}</bdi>'
            f'<span class="ds-muted">{" · ".join(marks)}</span><b class="ds-coin" title="coins">'
        )
        return (
            (heading, str(player.coins), '</b></div><div class="ds-rows">'),
            *map(self._row, filter(is_worth_drawing, layout.seat_rows(view, seat))),
            f"</div>{_notes(layout.notes(view, seat))}</section>",
        )

    def _draw_row(self, row: Row) -> Markup:
        slots: list[Markup] = []
        for slot, count in row.slots:
            if row.is_pile or count <= _MOST_BACKS:
                slots += [self._slot(slot)] * (1 if row.is_pile else count)
            else:
                slots.append((self._slot(slot), f'<span class="ds-muted">× {count}</span>'))
        free = 0 if row.is_pile or row.is_active else (row.limit or 0) - row.size
        slots += ['<span class="ds-card ds-free"></span>'] * max(not slots, min(free, _MOST_BACKS))
        return (
            f'<div class="ds-row{" ds-pile" * row.is_pile}"><div class="ds-label">'
            f'{escape(row.title)} <span class="ds-muted">',
            row.filling,
            '</span></div><div class="ds-cards">',
            *slots,
            "</div></div>",
        )

    def _draw_slot(self, slot: Slot) -> Markup:
        if slot.card is None:
            return card_back(slot.back, self._rules, paid=slot.paid)
        return card_face(self._rules.cards[slot.card], self._rules, raw=slot.raw, paid=slot.paid)


def _notes(sentences: list[str]) -> str:
    return "".join(f'<p class="ds-note">{escape(sentence)}</p>' for sentence in sentences)


def _scores(view: View) -> str:
    result = view.result
    assert result is not None
    rows = [
        (
            view.players[seat].name + " ★" * (seat in result.winners),
            result.scores[seat],
            ", ".join(
                f"{layout.score_source(line, view.rules)} {line.coins}"
                for line in result.breakdown[seat]
            ),
        )
        for seat in layout.ranking(view)
    ]
    table = data_table(("Player", "Score", "From"), rows, numeric={1})
    return f'<div class="ds-scores">{table}</div>'
