"""Draws a view as HTML, for a notebook and for each step of a replay."""

from __future__ import annotations

from functools import cache, partial
from typing import TypeAlias

from dwarven_smithy._engine import BareView
from dwarven_smithy._language.narration import Narrator
from dwarven_smithy._render import layout
from dwarven_smithy._render.faces import slot_html
from dwarven_smithy._render.layout import Row
from dwarven_smithy._render.page import asset, data_table, escape, seat_colour
from dwarven_smithy._render.text import is_worth_drawing

# HTML in nested pieces, so that a replay can store each card, row and seat once.
Markup: TypeAlias = "str | tuple[Markup, ...]"

# More alike backs than this are drawn as one, with their number.
_MOST_BACKS = 8


def notebook_html(view: BareView) -> str:
    """One element with its own styles, all of which are tied to the ``ds`` classes."""
    table = joined(TableArtist(Narrator(view)).table(view))
    return f'<div class="ds ds-dark ds-notebook"><style>{asset("shared.css")}</style>{table}</div>'


def joined(markup: Markup) -> str:
    return markup if isinstance(markup, str) else "".join(map(joined, markup))


class TableArtist:
    """Draws views of one game, and remembers the rows that it has drawn."""

    def __init__(self, words: Narrator) -> None:
        self._words = words
        self._row = cache(self._draw_row)
        self._slot = cache(partial(slot_html, words=words))

    def table(self, view: BareView) -> Markup:
        words = self._words
        notes = [*layout.questions(view, words), *layout.notes(view, None, words)]
        common = tuple(map(self._row, layout.common_rows(view)))
        return (
            f'<p class="ds-status">{escape(words.describe(view))}</p>',
            _scores(view, words) if view.is_over else "",
            ('<section class="ds-common"><div class="ds-rows">', common, "</div>"),
            (_notes(notes), '</section><div class="ds-seats">'),
            *(self._seat(view, seat) for seat in range(len(view.players))),
            "</div>",
        )

    def _seat(self, view: BareView, seat: int) -> Markup:
        words, is_to_act = self._words, seat in view.waiting
        marks = layout.seat_marks(view, seat, words)
        if seat == view.seat:
            marks.insert(1, words.text("you"))
        heading = (
            f'<section class="ds-seat{" ds-to-act" * is_to_act}{" ds-left" * (seat in view.left)}" '
            f'style="--ds-seat:{seat_colour(seat)}"><div class="ds-who">'
            f'<bdi class="ds-player">{escape(words.seat(seat))}</bdi>'
            f'<span class="ds-muted">{escape(" · ".join(marks))}</span>'
            f'<b class="ds-coin" title="{escape(words.word("word", "coins"))}">'
        )
        return (
            (heading, str(view.players[seat].coins), '</b></div><div class="ds-rows">'),
            *map(self._row, filter(is_worth_drawing, layout.seat_rows(view, seat))),
            f"</div>{_notes(layout.notes(view, seat, words))}</section>",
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
            f'{escape(row.title(self._words))} <span class="ds-muted">',
            row.filling,
            '</span></div><div class="ds-cards">',
            *slots,
            "</div></div>",
        )


def _notes(sentences: list[str]) -> str:
    return "".join(f'<p class="ds-note">{escape(sentence)}</p>' for sentence in sentences)


def _scores(view: BareView, words: Narrator) -> str:
    rows = [
        (name + " ★" * has_won, score, ", ".join(parts))
        for name, score, has_won, parts in layout.standings(view, words)
    ]
    headings = words.text("Player"), words.text("Score"), words.text("From")
    return f'<div class="ds-scores">{data_table(headings, rows, numeric={1})}</div>'
