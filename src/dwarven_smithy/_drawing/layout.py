"""What lies on the table, in rows, before it is drawn as text or as HTML."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import NamedTuple

import attrs

from dwarven_smithy._engine import RecordView, Rules, State, View, ZoneView, new_view, rulebook_of
from dwarven_smithy._engine import view as view_of
from dwarven_smithy._formats.narration import Narrator
from dwarven_smithy._language.wording import Wording, capitalized
from dwarven_smithy._records.cards import Piece
from dwarven_smithy._records.fields import Seen
from dwarven_smithy._records.state import Cards, Stack
from dwarven_smithy.plugin import Decision

# The status line already tells these, or they are the engine's own bookkeeping.
_ROUTINE = ("acting", "drawing", "beginning", "completing")


class Slot(NamedTuple):
    """One place on the table. Where `card` is `None`, the viewer sees a `back`."""

    card: str | None
    back: str = ""
    raw: bool = False
    # Of a face-down King's item: all that its payment fitted.
    could_be: Cards = ()
    # The resources under an unfinished craft.
    paid: Cards | None = None


class Row(NamedTuple):
    """A zone. Its slots are counted, as a deck may hold thousands of alike backs."""

    zone: str
    slots: tuple[tuple[Slot, int], ...]
    size: int
    limit: int | None = None
    is_pile: bool = False
    # Whether its cards' abilities are at work.
    is_active: bool = False

    def title(self, words: Wording) -> str:
        return capitalized(words.zone(self.zone))

    @property
    def filling(self) -> str:
        return str(self.size) if self.limit is None else f"{self.size}/{self.limit}"


def common_rows(view: View) -> list[Row]:
    """The decks, the discards, the warehouse, and plugins' common zones."""
    last_discard = _open(view.discards[-1:])
    return [
        _zone_row(view, view.guild_deck),
        _zone_row(view, view.resource_deck),
        Row("discards", tuple(last_discard), len(view.discards), is_pile=True),
        _row("warehouse", _open(view.warehouse), view.limit("warehouse")),
        *(_zone_row(view, zone) for zone in view.zones if zone.seat is None),
    ]


def seat_rows(view: View, seat: int) -> list[Row]:
    """All of a seat's zones, plugins' included, whether or not they hold anything."""
    player = view.players[seat]
    limits = player.limits
    hand = _open(player.hand) + _backs(view.rules, player.hand, player.hand_counts)
    crafts = [(stacked(stack, is_unfinished=True), 1) for stack in player.crafts]
    return [
        _row("workshop", crafts + _open(player.workshop), limits.workshop),
        _row("market", _open(player.market), limits.market),
        _row("hand", hand, limits.hand),
        _row("apprentices", _open(player.apprentices), limits.apprentices, is_active=True),
        _row("tools", _open(player.tools), limits.tools, is_active=True),
        _row("kings-items", [(stacked(stack), 1) for stack in player.kings_items]),
        *(_zone_row(view, zone) for zone in view.zones if zone.seat == seat),
    ]


def _row(
    zone: str, slots: list[tuple[Slot, int]], limit: int | None = None, *, is_active: bool = False
) -> Row:
    return Row(zone, tuple(slots), sum(n for _, n in slots), limit, is_active=is_active)


def _zone_row(view: View, shown: ZoneView) -> Row:
    zone = rulebook_of(view.rules).inventory.zones[shown.name]
    slots = _open(shown.cards) + _backs(view.rules, shown.cards, shown.counts)
    row = _row(shown.name, slots, view.limit(shown.name, shown.seat), is_active=zone.active)
    return row._replace(is_pile=zone.seen_by is Seen.NOBODY)


def _open(cards: Iterable[str]) -> list[tuple[Slot, int]]:
    return [(Slot(piece.card, raw=piece.raw), 1) for piece in map(Piece, cards)]


def _backs(rules: Rules, known: Cards, counts: Mapping[str, int]) -> list[tuple[Slot, int]]:
    hidden = Counter(counts) - Counter(rulebook_of(rules).backs(known))
    return [(Slot(None, deck), count) for deck, count in hidden.items()]


def stacked(stack: Stack, *, is_unfinished: bool = False) -> Slot:
    back, paid = "" if stack.card else "kings-item", stack.paid if is_unfinished else None
    return Slot(stack.card, back, could_be=stack.could_be, paid=paid)


def questions(view: View, words: Narrator) -> list[str]:
    """The decision at hand, if it is out of the ordinary, and what waits behind it."""
    lines = []
    for depth, record in enumerate(view.pending):
        if record.name not in _ROUTINE and record.seat is not None:
            line = words.describe(record)
            if issubclass(rulebook_of(view.rules).inventory.pending[record.name], Decision):
                line = words.text("{seat:seat} decides: {what}", seat=record.seat, what=line)
            lines.append(words.text("Then: {what}", what=line) if depth else line)
    return lines


def notes(view: View, seat: int | None, words: Narrator, *, blank: bool = True) -> list[str]:
    """What plugins remember of a seat, or of the whole game, as far as the viewer sees it.

    A record is `blank` while it holds only the zeros and nothings that it began with.
    """
    shown = [kept for kept in view.memory if kept.seat == seat and kept.fields]
    return [words.describe(kept) for kept in shown if blank or not _is_blank(kept, view.rules)]


def _is_blank(kept: RecordView, rules: Rules) -> bool:
    fresh = rulebook_of(rules).inventory.memory[kept.name]()
    return all(not value and value == getattr(fresh, name) for name, value in kept.fields.items())


def seat_marks(view: View, seat: int, words: Narrator) -> list[str]:
    """What is said of a seat beside its name."""
    marks = [words.text("seat {seat}", seat=seat)]
    if seat == view.to_act:
        marks.append(words.text("to act"))
    return marks


def candidates(slot: Slot, words: Wording) -> list[tuple[int, str]]:
    """What a face-down King's item could be: each card's value and name, the least first."""
    return sorted((words.rules.cards[id].value, words.card(id)) for id in slot.could_be)


def guesses(slot: Slot, words: Wording) -> str:
    """Such as "Orb 17 or Crown 20"."""
    return words.either(f"{name} {value}" for value, name in candidates(slot, words))


def score_parts(view: View, seat: int, words: Narrator) -> list[str]:
    """Where a seat's final score comes from."""
    assert view.result is not None
    return [f"{words.describe(line)} {line.coins}" for line in view.result.breakdown[seat]]


def ranking(view: View) -> list[int]:
    """The seats of a finished game, winners first."""
    result = view.result
    assert result is not None
    return sorted(
        range(len(view.players)), key=lambda s: (s not in result.winners, -result.scores[s])
    )


def open_view(state: State) -> View:
    """The table with all that any one seat knows of its own cards. It is for drawing only."""
    own = {seat: view_of(state, seat) for seat in (None, *range(len(state.players)))}
    public = own[None]

    def as_owners_see(field: str) -> tuple[RecordView | ZoneView, ...]:
        shown = getattr(public, field)
        return tuple(getattr(own[part.seat], field)[at] for at, part in enumerate(shown))

    fields = attrs.asdict(public, recurse=False)
    fields["players"] = tuple(own[seat].players[seat] for seat in range(len(state.players)))
    fields.update((field, as_owners_see(field)) for field in ("zones", "memory", "pending"))
    return new_view(*fields.values())
