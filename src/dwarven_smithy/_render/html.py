"""Draws a view as HTML, for a notebook and for each step of a replay."""

from __future__ import annotations

from functools import cache, partial
from typing import TypeAlias

from dwarven_smithy._engine.knowledge.views import BareView
from dwarven_smithy._language.narration import Narrator
from dwarven_smithy._render import layout
from dwarven_smithy._render.faces import slot_html
from dwarven_smithy._render.layout import ZoneRow
from dwarven_smithy._render.page import asset, macro

# HTML in nested pieces, so that a replay can store each card, row and seat once.
Markup: TypeAlias = "str | tuple[Markup, ...]"

# More alike backs than this are drawn as one, with their number.
_MOST_BACKS = 8

_part = partial(macro, "_render/table.html")


def notebook_html(view: BareView) -> str:
    """One element with its own styles, all of which are tied to the ``ds`` classes."""
    table = joined(TableArtist(Narrator(view)).table(view))
    styles = asset("_render/shared.css")
    return f'<div class="ds ds-dark ds-notebook"><style>{styles}</style>{table}</div>'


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
            _part("status")(words.describe(view)),
            _scores(view, words) if view.is_over else "",
            ('<section class="ds-common"><div class="ds-rows">', common, "</div>"),
            (_part("notes")(notes), '</section><div class="ds-seats">'),
            *(self._seat(view, seat) for seat in range(len(view.players))),
            "</div>",
        )

    def _seat(self, view: BareView, seat: int) -> Markup:
        words, is_to_act = self._words, seat in view.waiting
        marks = layout.seat_marks(view, seat, words)
        if seat == view.seat:
            marks.insert(0, words.text("you"))
        name, coins = words.seat(seat), words.word("word", "coins")
        heading = _part("seat_start")(seat, name, marks, coins, is_to_act, seat in view.left)
        return (
            (heading, str(view.players[seat].coins), '</b></div><div class="ds-rows">'),
            *map(self._row, layout.seat_rows(view, seat)),
            f"</div>{_part('notes')(layout.notes(view, seat, words))}</section>",
        )

    def _draw_row(self, row: ZoneRow) -> Markup:
        slots: list[Markup] = []
        for slot, count in row.slots:
            if row.is_pile:
                slots.append(self._slot(slot))
            elif count <= _MOST_BACKS:
                slots += [self._slot(slot)] * count
            else:
                slots.append((self._slot(slot), f'<span class="ds-muted">× {count}</span>'))
        free = 0 if row.is_pile or row.is_active else (row.limit or 0) - row.size
        if not slots:
            free = max(free, 1)
        slots += ['<span class="ds-card ds-free"></span>'] * min(free, _MOST_BACKS)
        return (
            _part("row_start")(row.title(self._words), row.is_pile),
            row.filling,
            '</span></div><div class="ds-cards">',
            *slots,
            "</div></div>",
        )


def _scores(view: BareView, words: Narrator) -> str:
    rows = [
        (f"{name} ★" if has_won else name, score, ", ".join(parts))
        for name, score, has_won, parts in layout.standings(view, words)
    ]
    headings = words.text("Player"), words.text("Score"), words.text("From")
    return str(_part("scores")(headings, rows))
