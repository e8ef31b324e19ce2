"""What lies on the table, in rows, before it is drawn as text or as HTML."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

import attrs

from dwarven_smithy._engine.book.rulebook import BareRules, registry_of, rulebook_of
from dwarven_smithy._engine.knowledge.advice import adviser_of
from dwarven_smithy._engine.knowledge.views import (
    BareView,
    RecordView,
    ZoneView,
    new_bare_view,
    seen,
    turn_of,
)
from dwarven_smithy._engine.table.board import BareState, board_of
from dwarven_smithy._language.narration import Narrator
from dwarven_smithy._language.wording import Wording, capitalized
from dwarven_smithy._records.cards import Piece
from dwarven_smithy._records.fields import Seen, shapes
from dwarven_smithy._records.pending import DecisionRecord
from dwarven_smithy._records.state import Cards, Stack

# The status line already tells these, or they are the engine's own bookkeeping.
_ROUTINE = (
    "acting",
    "drawing",
    "beginning",
    "completing",
    "passing-turn",
    "nested-phase",
    "outer-phase",
)
# Answers that are given but not yet carried out. The decision below each is no longer asked.
_CHOSEN = ("waiting-action", "waiting-secret", "sealed-answer")


class Slot(NamedTuple):
    """One place on the table. Where `card` is `None`, the viewer sees a `back`."""

    card: str | None
    back: str = ""
    raw: bool = False
    # Of a face-down King's item: all that its payment fitted.
    could_be: Cards = ()
    # The resources under an unfinished craft.
    paid: Cards | None = None
    # The turns that a delayed craft sits out.
    waits: int = 0
    # The name and number of each sort of counter on the card.
    counters: tuple[tuple[str, int], ...] = ()


class ZoneRow(NamedTuple):
    """A zone as it is drawn. Each slot has a count, as a deck may hold thousands of cards."""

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


def common_rows(view: BareView) -> list[ZoneRow]:
    """The decks, the discards, the warehouse, and plugins' common zones."""
    last_discard = _open(view.discards[-1:])
    return [
        _zone_row(view, view.guild_deck),
        _zone_row(view, view.resource_deck),
        ZoneRow("discards", tuple(last_discard), len(view.discards), is_pile=True),
        _row("warehouse", _open(view.warehouse), adviser_of(view).limit("warehouse", None)),
        *(_zone_row(view, zone) for zone in view.zones if zone.seat is None),
    ]


def seat_rows(view: BareView, seat: int) -> list[ZoneRow]:
    """A seat's workshop, market and hand, and those of its other zones that hold anything."""
    player = view.players[seat]
    limits = player.limits
    hand = _open(player.hand) + _backs(view.rules, player.hand, player.hand_counts)
    crafts = [(stacked(stack, is_unfinished=True), 1) for stack in player.crafts]
    kings_items = [stacked(stack) for stack in player.kings_items]
    if view.result:
        kings_items = [slot._replace(could_be=()) if slot.card else slot for slot in kings_items]
    rows = [
        _row("workshop", crafts + _open(player.workshop), limits.workshop),
        _row("market", _open(player.market), limits.market),
        _row("hand", hand, limits.hand),
        _row("apprentices", _open(player.apprentices), limits.apprentices, is_active=True),
        _row("tools", _open(player.tools), limits.tools, is_active=True),
        _row("kings-items", [(slot, 1) for slot in kings_items]),
        *(_zone_row(view, zone) for zone in view.zones if zone.seat == seat),
    ]
    rows = [row for row in rows if row.size or row.zone in ("workshop", "market", "hand")]
    return list(_with_counters(rows, view, seat)) if view.counters else rows


def _with_counters(rows: list[ZoneRow], view: BareView, seat: int) -> Iterator[ZoneRow]:
    """Puts counters on their cards. A seat's active copies are numbered through all its zones."""
    on_copy: defaultdict[tuple[str | None, int], list[tuple[str, int]]] = defaultdict(list)
    for counters in view.counters:
        if counters.seat == seat:
            on_copy[counters.card, counters.copy].append((counters.name, counters.count))
    copies: Counter[str | None] = Counter()
    for row in rows:
        slots = []
        for slot, count in row.slots if row.is_active else ():
            held = tuple(on_copy[slot.card, copies[slot.card]])
            slots.append((slot._replace(counters=held), count))
            copies[slot.card] += 1
        yield row._replace(slots=tuple(slots)) if row.is_active else row


def _row(
    zone: str, slots: list[tuple[Slot, int]], limit: int | None = None, *, is_active: bool = False
) -> ZoneRow:
    return ZoneRow(zone, tuple(slots), sum(n for _, n in slots), limit, is_active=is_active)


def _zone_row(view: BareView, shown: ZoneView) -> ZoneRow:
    zone = registry_of(view.rules).zones[shown.name]
    slots = _open(shown.cards) + _backs(view.rules, shown.cards, shown.counts)
    row = _row(
        shown.name, slots, adviser_of(view).limit(shown.name, shown.seat), is_active=zone.active
    )
    return row._replace(is_pile=zone.seen_by is Seen.NOBODY)


def _open(cards: Iterable[str]) -> list[tuple[Slot, int]]:
    return [(Slot(piece.card, raw=piece.raw), 1) for piece in map(Piece, cards)]


def _backs(rules: BareRules, known: Cards, counts: Mapping[str, int]) -> list[tuple[Slot, int]]:
    hidden = Counter(counts) - Counter(rulebook_of(rules).backs(known))
    return [(Slot(None, deck), count) for deck, count in hidden.items()]


def stacked(stack: Stack, *, is_unfinished: bool = False) -> Slot:
    back, paid = "" if stack.card else "kings-item", stack.paid if is_unfinished else None
    return Slot(stack.card, back, could_be=stack.could_be, paid=paid, waits=stack.waits)


def remarks(slot: Slot, words: Wording) -> list[str]:
    """What is noted on a card: its counters, and how long its craft is delayed."""
    noted = [words.counters(name, count) for name, count in slot.counters]
    if slot.waits:
        noted.append(words.plural("waits {count} turn", "waits {count} turns", slot.waits))
    return noted


def questions(view: BareView, words: Narrator) -> list[str]:
    """The decisions at hand, if they are out of the ordinary, and what waits behind them."""
    lines, records, at_once = [], registry_of(view.rules).pending, len(view.waiting)
    for depth, record in enumerate(view.pending):
        is_answered = depth and view.pending[depth - 1].name in _CHOSEN
        if record.name in _ROUTINE or record.seat is None or is_answered:
            continue
        line = words.describe(record)
        if issubclass(records[record.name], DecisionRecord):
            line = words.text("{seat:seat} decides: {what}", seat=record.seat, what=line)
        is_later = depth >= at_once and record.name not in _CHOSEN
        lines.append(words.text("Then: {what}", what=line) if is_later else line)
    return lines


def chosen(view: BareView, words: Narrator) -> list[str]:
    """The actions that wait for a response, or for the other seats' answers."""
    return [words.describe(record) for record in view.pending if record.name in _CHOSEN]


def notes(view: BareView, seat: int | None, words: Narrator) -> list[str]:
    """What plugins remember of a seat, or of the whole game, as far as the viewer sees it."""
    shown = [kept for kept in view.memory if kept.seat == seat]
    return [words.describe(kept) for kept in shown if not is_blank(kept, view.rules)]


def is_blank(kept: RecordView, rules: BareRules) -> bool:
    """Whether a plugin's memory shows only the zeros and nothings that it began with."""
    fresh = registry_of(rules).memory[kept.name]()
    return all(not value and value == getattr(fresh, name) for name, value in kept.fields.items())


def cards_named(shown: RecordView, rules: BareRules) -> list[str]:
    """The cards in the fields of a decision or of a plugin's memory."""
    record = registry_of(rules).pending.get(shown.name) or registry_of(rules).memory[shown.name]
    named: list[str] = []
    for name, shape in shapes(record).items():
        if shape.sort in ("card", "piece") and (value := shown.fields.get(name)):
            named += value if shape.is_tuple else (value,)
    return named


def seat_marks(view: BareView, seat: int, words: Narrator) -> list[str]:
    """What is said of a seat beside its name."""
    teams = (name for name, seats in view.teams.items() if seat in seats)
    marks = [words.text("team {team}", team=words.team(team)) for team in teams]
    if seat in view.left:
        marks.append(words.text("has left"))
    elif owed := turn_of(view).extra_turns.count(seat):
        marks.append(words.plural("{count} extra turn owed", "{count} extra turns owed", owed))
    if seat in view.waiting:
        marks.append(words.text("to act"))
    return marks


def candidates(slot: Slot, words: Wording) -> list[tuple[int, str]]:
    """What a face-down King's item could be: each card's value and name, the least first."""
    return sorted((words.rules.cards[id].value, words.card(id)) for id in slot.could_be)


def guesses(slot: Slot, words: Wording) -> str:
    """Such as "Orb 17 or Crown 20"."""
    return words.either(f"{name} {value}" for value, name in candidates(slot, words))


class Standing(NamedTuple):
    """A line of the score table."""

    name: str
    score: int
    has_won: bool
    # Where the score comes from.
    parts: list[str]


def standings(view: BareView, words: Narrator) -> list[Standing]:
    """The seats of a finished game and any rival that is no seat, winners first."""
    result = view.result
    assert result is not None
    teams = {seat: words.team(team.name) for team in result.teams for seat in team.seats}
    lines = []
    for seat, score in enumerate(result.scores):
        marks = [teams[seat]] if seat in teams else []
        marks += [words.text("has left")] if seat in view.left else []
        name = words.seat(seat) + (f" ({', '.join(marks)})" if marks else "")
        parts = [f"{words.describe(line)} {line.coins}" for line in result.breakdown[seat]]
        lines.append(Standing(name, score, seat in result.winners, parts))
    rivals = (team for team in result.teams if not team.seats)
    lines += [Standing(words.team(rival.name), rival.score, rival.won, []) for rival in rivals]
    return sorted(lines, key=lambda line: (not line.has_won, -line.score))


def open_view(state: BareState) -> BareView:
    """The table with all that any one seat knows of its own cards. It is for drawing only."""
    board = board_of(state)
    own = {seat: seen(board, seat, new_bare_view) for seat in (None, *board.seats)}
    public = own[None]

    def as_owners_see(field: str) -> tuple[RecordView | ZoneView, ...]:
        # Parts are matched by seat and not by index, since a view lists its own decision first.
        theirs = {
            seat: iter([part for part in getattr(view, field) if part.seat == seat])
            for seat, view in own.items()
        }
        return tuple(next(theirs[part.seat]) for part in getattr(public, field))

    fields = attrs.asdict(public, recurse=False)
    fields["players"] = tuple(own[seat].players[seat] for seat in board.seats)
    fields.update((field, as_owners_see(field)) for field in ("zones", "memory", "pending"))
    return new_bare_view(*fields.values())
