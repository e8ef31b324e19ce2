"""Draws a view as plain text."""

from __future__ import annotations

from collections import Counter

from dwarven_smithy._engine.knowledge.advice import adviser_of
from dwarven_smithy._engine.knowledge.views import BareView
from dwarven_smithy._language.catalogues import Language
from dwarven_smithy._language.narration import Narrator
from dwarven_smithy._render import layout
from dwarven_smithy._render.cells import WIDTH, clip, columns, glued, pad, width, wrap
from dwarven_smithy._render.layout import Slot, ZoneRow

# The column of the zones' names is at least this wide, and grows for a name up to the second width.
_LEAST_LABEL, _LONGEST_TITLE = 18, 30
# A plugin's zone may have a name of any length.
_LONGEST_LABEL = 40


def table_text(view: BareView, language: Language = "en") -> str:
    """All that the view shows, in 80 columns and with no control characters."""
    words = Narrator(view, language)
    lines = wrap(words.describe(view))
    for sentence in layout.questions(view, words):
        lines += wrap(sentence, indent="  ")
    lines += common_lines(view, words)
    for seat in range(len(view.players)):
        lines += ["", *seat_lines(view, seat, words)]
    if view.is_over:
        lines += ["", *score_lines(view, words)]
    return "\n".join(lines)


def common_lines(
    view: BareView, words: Narrator, cells: int = WIDTH, *, explains: bool = False
) -> list[str]:
    """The decks, the discards, the warehouse with the viewer's prices, and plugins' zones."""
    lines = []
    for row in layout.common_rows(view):
        if row.zone == "warehouse":
            prices = [adviser_of(view).quote(card).price for card in view.warehouse]
            offers = (
                glued(words.text("{card:card} for {price}", card=card, price=price))
                for card, price in zip(view.warehouse, prices, strict=True)
            )
            lines += wrap(", ".join(offers) or "-", cells, lead=_row_label(row, words))
        else:
            is_open = row.size > 0 and not row.is_pile and all(slot.card for slot, _ in row.slots)
            lines += _row_lines(row, words, cells, explains=explains and is_open)
    return lines + _notes(view, None, words, cells)


def seat_lines(
    view: BareView, seat: int, words: Narrator, cells: int = WIDTH, *, explains: bool = False
) -> list[str]:
    """With `explains`, each active card has a line to say what it does."""
    lines = wrap(_seat_title(view, seat, words), cells)
    for row in layout.seat_rows(view, seat):
        lines += _row_lines(row, words, cells, explains=explains and row.is_active)
    return lines + _notes(view, seat, words, cells)


def _notes(view: BareView, seat: int | None, words: Narrator, cells: int) -> list[str]:
    notes = layout.notes(view, seat, words)
    return [line for sentence in notes for line in wrap(sentence, cells, lead="  ")]


def _seat_title(view: BareView, seat: int, words: Narrator) -> str:
    name = words.seat(seat) + (f" ({words.text('you')})" if seat == view.seat else "")
    who = ", ".join(
        (name, words.text("seat {seat}", seat=seat), *layout.seat_marks(view, seat, words))
    )
    coins = view.players[seat].coins
    return words.plural("{who}: {count} coin", "{who}: {count} coins", coins, who=who)


def _label_width(words: Narrator) -> int:
    """Room for the game's own zones, whose names are longer in some languages."""
    titles = (f"{words.zone('warehouse')} 0/0", words.zone("kings-items"), words.zone("guild"))
    return max(_LEAST_LABEL, *(min(width(title), _LONGEST_TITLE) + 3 for title in titles))


def _row_label(row: ZoneRow, words: Narrator) -> str:
    label = row.title(words) if row.is_pile else f"{row.title(words)} {row.filling}"
    return f"  {pad(clip(label, _LONGEST_LABEL), _label_width(words) - 3)} "


def _row_lines(row: ZoneRow, words: Narrator, cells: int, *, explains: bool) -> list[str]:
    """With `explains`, each card has a line to say what it does."""
    label, margin = _row_label(row, words), " " * _label_width(words)
    if not explains:
        return wrap(_row_text(row, words), cells, lead=label, indent=margin)
    lines: list[str] = []
    for slot, _ in row.slots:
        if slot.card:
            text = f"{_slot_text(slot, words)}: {words.card_text(words.rules.cards[slot.card])}"
            lines += wrap(text, cells, lead=margin if lines else label, indent=f"{margin}  ")
    return lines


def _row_text(row: ZoneRow, words: Narrator) -> str:
    if row.is_pile:
        size = words.plural("{count} card", "{count} cards", row.size)
        # Their order matters, so alike cards are not counted together.
        top = ", ".join(glued(_slot_text(slot, words)) for slot, _ in row.slots if slot.card)
        return words.text("{size}; on top: {cards}", size=size, cards=top) if top else size
    counts: Counter[Slot] = Counter()
    for slot, count in row.slots:
        counts[slot] += count
    names = [_slot_text(slot, words, count) for slot, count in counts.items()]
    return ", ".join(map(glued, names)) or "-"


def _slot_text(slot: Slot, words: Narrator, count: int = 1) -> str:
    if slot.card is not None:
        name = words.card(f"raw {slot.card}" if slot.raw else slot.card)
        name = words.text("{card} (face down)", card=name) if slot.could_be else name
        name = words.copies(name, count)
    elif slot.could_be:
        name = words.plural("{count} secret King's item", "{count} secret King's items", count)
        name += f" ({layout.guesses(slot, words)})"
    else:
        name = words.backs(slot.back, count)
    if slot.paid:
        name = words.text("{card} on {paid}", card=name, paid=words.recipe(slot.paid))
    if remarks := layout.remarks(slot, words):
        name += f" ({', '.join(remarks)})"
    return name if slot.paid is None else f"[{name}]"


def score_lines(view: BareView, words: Narrator, cells: int = WIDTH) -> list[str]:
    """The score table of a finished game, winners first."""
    standings = layout.standings(view, words)
    rows = [[words.text("Player"), words.text("Score"), ""]]
    for name, score, has_won, _ in standings:
        rows.append([clip(name, cells // 3), str(score), words.text("wins") if has_won else ""])
    heading, *starts = columns(rows, right={1})
    lead = max(map(width, starts)) + 2
    lines = [pad(heading, lead) + words.text("From")]
    for standing, start in zip(standings, starts, strict=True):
        lines += wrap(", ".join(map(glued, standing.parts)), cells, lead=pad(start, lead))
    return lines
