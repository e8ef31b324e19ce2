"""What lies on the table, in rows, before it is drawn as text or as HTML."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import NamedTuple

import attrs

from dwarven_smithy._engine import RecordView, Rules, State, View, ZoneView, new_view, rulebook_of
from dwarven_smithy._engine import view as view_of
from dwarven_smithy._formats.narration import describe, reason_text
from dwarven_smithy._language.wording import plain_words
from dwarven_smithy._records.cards import Piece
from dwarven_smithy._records.fields import admits
from dwarven_smithy._records.pending import DecisionRecord
from dwarven_smithy._records.state import Cards, ScoreLine, Stack
from dwarven_smithy._records.words import counted, listed

# The status line already tells these, or they are the engine's own bookkeeping.
_ROUTINE = ("acting", "drawing", "beginning", "completing")


class Slot(NamedTuple):
    """One place on the table. Where `card` is `None`, the viewer sees a `back`."""

    card: str | None
    back: str = ""
    raw: bool = False
    face_down: bool = False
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

    @property
    def title(self) -> str:
        words = plain_words(self.zone) + (" deck" if self.zone in ("guild", "resource") else "")
        return words[:1].upper() + words[1:]

    @property
    def filling(self) -> str:
        return str(self.size) if self.limit is None else f"{self.size}/{self.limit}"


def common_rows(view: View) -> list[Row]:
    """The decks, the discards, the warehouse, and plugins' common zones."""
    last_discard = _open(view.discards[-1:])
    return [
        _zone_row(view.rules, view.guild_deck),
        _zone_row(view.rules, view.resource_deck),
        Row("discards", tuple(last_discard), len(view.discards), is_pile=True),
        _row("warehouse", _open(view.warehouse), view.rules.warehouse_size),
        *(_zone_row(view.rules, zone) for zone in view.zones if zone.seat is None),
    ]


def seat_rows(view: View, seat: int) -> list[Row]:
    """All of a seat's zones, plugins' included, whether or not they hold anything."""
    player = view.players[seat]
    limits = player.limits
    hand = _open(player.hand) + _backs(view.rules, player.hand, player.hand_counts)
    crafts = [(_stacked(stack)._replace(paid=stack.paid), 1) for stack in player.crafts]
    return [
        _row("workshop", crafts + _open(player.workshop), limits.workshop),
        _row("market", _open(player.market), limits.market),
        _row("hand", hand, limits.hand),
        _row("apprentices", _open(player.apprentices), limits.apprentices, is_active=True),
        _row("tools", _open(player.tools), limits.tools, is_active=True),
        _row("kings-items", [(_stacked(stack), 1) for stack in player.kings_items]),
        *(_zone_row(view.rules, zone) for zone in view.zones if zone.seat == seat),
    ]


def _row(
    zone: str, slots: list[tuple[Slot, int]], limit: int | None = None, *, is_active: bool = False
) -> Row:
    return Row(zone, tuple(slots), sum(n for _, n in slots), limit, is_active=is_active)


def _zone_row(rules: Rules, shown: ZoneView) -> Row:
    zone = rulebook_of(rules).inventory.zones[shown.name]
    slots = _open(shown.cards) + _backs(rules, shown.cards, shown.counts)
    row = _row(shown.name, slots, zone.limit, is_active=zone.active)
    return row._replace(is_pile=not admits(zone.seen_by, 0, 0))


def _open(cards: Iterable[str]) -> list[tuple[Slot, int]]:
    return [(Slot(piece.card, raw=piece.raw), 1) for piece in map(Piece, cards)]


def _backs(rules: Rules, known: Cards, counts: Mapping[str, int]) -> list[tuple[Slot, int]]:
    hidden = Counter(counts) - Counter(rulebook_of(rules).backs(known))
    return [(Slot(None, deck), count) for deck, count in hidden.items()]


def _stacked(stack: Stack) -> Slot:
    return Slot(stack.card, "" if stack.card else "kings-item", face_down=bool(stack.could_be))


def status(view: View) -> str:
    """Whose turn it is and how far the game has come, or who won."""
    if result := view.result:
        winners = [view.players[seat].name for seat in result.winners]
        verb = "share the win" if len(winners) > 1 else "wins"
        return f"Game over: {listed(winners or ['nobody'])} {verb} ({reason_text(result.reason)})"
    name = view.players[view.turn_seat].name
    phase = "action" if view.phase == "act" else plain_words(view.phase)
    line = f"Turn {view.turn}: {name}'s {phase} phase"
    if view.turns_left:
        return f"{line} (last round: {counted(view.turns_left, 'more turn')})"
    return line if view.turns_left is None else f"{line} (the last turn)"


def questions(view: View) -> list[str]:
    """The decision at hand, if it is out of the ordinary, and what waits behind it."""
    lines = []
    for depth, record in enumerate(view.pending):
        if record.name not in _ROUTINE and record.seat is not None:
            is_asked = issubclass(
                rulebook_of(view.rules).inventory.pending[record.name], DecisionRecord
            )
            who = f"{view.players[record.seat].name} decides: " if is_asked else ""
            lines.append(f"{'Then: ' if depth else ''}{who}{describe(record, view)}")
    return lines


def notes(view: View, seat: int | None, *, blank: bool = True) -> list[str]:
    """What plugins remember of a seat, or of the whole game, as far as the viewer sees it.

    A record is `blank` while it holds only the zeros and nothings that it began with.
    """
    shown = [kept for kept in view.memory if kept.seat == seat and kept.fields]
    return [describe(kept, view) for kept in shown if blank or not _is_blank(kept, view.rules)]


def _is_blank(kept: RecordView, rules: Rules) -> bool:
    fresh = rulebook_of(rules).inventory.memory[kept.name]()
    return all(not value and value == getattr(fresh, name) for name, value in kept.fields.items())


def score_source(line: ScoreLine, rules: Rules) -> str:
    """Where a part of a score comes from."""
    return rules.cards[line.card].name if line.card else plain_words(line.label)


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
