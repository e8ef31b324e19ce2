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

LABEL = 18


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
            lines += wrap(", ".join(offers) or "-", cells, lead=row_label(row, words))
        else:
            is_open = row.size and not row.is_pile and all(slot.card for slot, _ in row.slots)
            lines += (_explained if explains and is_open else row_lines)(row, words, cells)
    return lines + _notes(view, None, words, cells)


def seat_lines(
    view: BareView, seat: int, words: Narrator, cells: int = WIDTH, *, explains: bool = False
) -> list[str]:
    """With `explains`, each active card has a line to say what it does."""
    lines = wrap(seat_title(view, seat, words), cells)
    for row in filter(is_worth_drawing, layout.seat_rows(view, seat)):
        lines += (_explained if explains and row.is_active else row_lines)(row, words, cells)
    return lines + _notes(view, seat, words, cells)


def _notes(view: BareView, seat: int | None, words: Narrator, cells: int) -> list[str]:
    notes = layout.notes(view, seat, words)
    return [line for sentence in notes for line in wrap(sentence, cells, lead="  ")]


def _explained(row: ZoneRow, words: Narrator, cells: int) -> list[str]:
    """A row with a line for each card, to say what it does."""
    lines: list[str] = []
    margin = " " * label_width(words)
    for slot, _ in row.slots:
        if slot.card:
            text = f"{slot_text(slot, words)}: {words.card_text(words.rules.cards[slot.card])}"
            lead = margin if lines else row_label(row, words)
            lines += wrap(text, cells, lead=lead, indent=f"{margin}  ")
    return lines


def is_worth_drawing(row: ZoneRow) -> bool:
    return bool(row.size) or row.zone in ("workshop", "market", "hand")


def seat_title(view: BareView, seat: int, words: Narrator) -> str:
    name = words.seat(seat) + (f" ({words.text('you')})" if seat == view.seat else "")
    who = ", ".join((name, *layout.seat_marks(view, seat, words)))
    coins = view.players[seat].coins
    return words.plural("{who}: {count} coin", "{who}: {count} coins", coins, who=who)


def label_width(words: Narrator) -> int:
    """Room for the game's own zones, whose names are longer in some languages."""
    titles = (f"{words.zone('warehouse')} 0/0", words.zone("kings-items"), words.zone("guild"))
    return max(LABEL, *(min(width(title), 30) + 3 for title in titles))


def row_label(row: ZoneRow, words: Narrator) -> str:
    label = row.title(words) if row.is_pile else f"{row.title(words)} {row.filling}"
    return f"  {pad(clip(label, 40), label_width(words) - 3)} "


def row_lines(row: ZoneRow, words: Narrator, cells: int = WIDTH) -> list[str]:
    indent = " " * label_width(words)
    return wrap(_row_text(row, words), cells, lead=row_label(row, words), indent=indent)


def _row_text(row: ZoneRow, words: Narrator) -> str:
    if row.is_pile:
        size = words.plural("{count} card", "{count} cards", row.size)
        # Their order matters, so alike cards are not counted together.
        top = ", ".join(glued(slot_text(slot, words)) for slot, _ in row.slots if slot.card)
        return words.text("{size}; on top: {cards}", size=size, cards=top) if top else size
    counts: Counter[Slot] = Counter()
    for slot, count in row.slots:
        counts[slot] += count
    if row.zone == "warehouse":
        names = [slot_text(slot, words) for slot, _ in row.slots]
    else:
        names = [slot_text(slot, words, count) for slot, count in counts.items()]
    return ", ".join(map(glued, names)) or "-"


def slot_text(slot: Slot, words: Narrator, count: int = 1) -> str:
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
