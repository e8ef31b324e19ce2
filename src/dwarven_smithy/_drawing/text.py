"""Draws a view as plain text."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable

from dwarven_smithy._drawing import layout
from dwarven_smithy._drawing.cells import WIDTH, clip, columns, glued, pad, width, wrap
from dwarven_smithy._drawing.layout import Row, Slot
from dwarven_smithy._engine import Rules, View
from dwarven_smithy._language.wording import plain_words
from dwarven_smithy._records.words import counted

LABEL = 18


def table_text(view: View) -> str:
    """All that the view shows, in 80 columns and with no control characters."""
    lines = wrap(layout.status(view))
    for sentence in (*layout.questions(view), *layout.notes(view, None)):
        lines += wrap(sentence, indent="  ")
    for row in layout.common_rows(view):
        lines += row_lines(row, view.rules)
    for seat in range(len(view.players)):
        lines += ["", *wrap(seat_title(view, seat))]
        for row in filter(is_worth_drawing, layout.seat_rows(view, seat)):
            lines += row_lines(row, view.rules)
        for sentence in layout.notes(view, seat):
            lines += wrap(sentence, lead="  ")
    if view.is_over:
        lines += ["", *score_lines(view)]
    return "\n".join(lines)


def is_worth_drawing(row: Row) -> bool:
    return bool(row.size) or row.zone in ("workshop", "market", "hand")


def seat_title(view: View, seat: int) -> str:
    player = view.players[seat]
    you, to_act = " (you)" * (seat == view.seat), ", to act" * (seat == view.to_act)
    return f"{player.name}{you}, seat {seat}{to_act}: {counted(player.coins, 'coin')}"


def row_label(row: Row) -> str:
    label = row.title if row.is_pile else f"{row.title} {row.filling}"
    return f"  {pad(clip(label, 40), LABEL - 3)} "


def row_lines(row: Row, rules: Rules, cells: int = WIDTH) -> list[str]:
    return wrap(row_text(row, rules), cells, lead=row_label(row), indent=" " * LABEL)


def row_text(row: Row, rules: Rules) -> str:
    if row.is_pile:
        # Their order matters, so alike cards are not counted together.
        top = ", ".join(glued(slot_text(slot, rules)) for slot, _ in row.slots if slot.card)
        return counted(row.size, "card") + (f"; on top: {top}" if top else "")
    counts: Counter[Slot] = Counter()
    for slot, count in row.slots:
        counts[slot] += count
    if row.zone == "warehouse":
        names = [slot_text(slot, rules) for slot, _ in row.slots]
    else:
        names = [slot_text(slot, rules, count) for slot, count in counts.items()]
    return ", ".join(map(glued, names)) or "-"


def slot_text(slot: Slot, rules: Rules, count: int = 1) -> str:
    if slot.card is not None:
        name = f"{'raw ' * slot.raw}{rules.cards[slot.card].name}{' (face down)' * slot.face_down}"
        name = f"{count} {name}" if count > 1 else name
    elif slot.face_down:
        name = counted(count, "secret King's item")
    else:
        name = counted(count, f"{plain_words(slot.back)} card")
    if slot.paid is None:
        return name
    return f"[{name} on {resources_text(slot.paid, rules)}]" if slot.paid else f"[{name}]"


def resources_text(resources: Iterable[str], rules: Rules) -> str:
    """Write a recipe or payment with the cards' names: ``2 Iron + Ruby``."""
    counts = Counter(rules.cards[card].name for card in resources)
    return " + ".join(f"{n} {name}" if n > 1 else name for name, n in counts.items())


def score_lines(view: View, cells: int = WIDTH) -> list[str]:
    """The score table of a finished game, winners first."""
    result = view.result
    assert result is not None
    seats = layout.ranking(view)
    rows = [["Player", "Score", ""]] + [
        [
            clip(view.players[s].name, cells // 4),
            str(result.scores[s]),
            "wins" * (s in result.winners),
        ]
        for s in seats
    ]
    heading, *starts = columns(rows, right={1})
    lead = max(map(width, starts)) + 2
    lines = [f"{pad(heading, lead)}From"]
    for seat, start in zip(seats, starts, strict=True):
        parts = [f"{layout.score_source(p, view.rules)} {p.coins}" for p in result.breakdown[seat]]
        lines += wrap(", ".join(map(glued, parts)), cells, lead=pad(start, lead))
    return lines
