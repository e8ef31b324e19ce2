"""The parts of an observation: their names, places and bounds."""

from __future__ import annotations

from array import array
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, partial
from typing import Any

import attrs

from dwarven_smithy._base.cache import Cache
from dwarven_smithy._records.fields import ADDED_LATER, Seen, Shape, shapes
from dwarven_smithy._records.pending import MemoryRecord
from dwarven_smithy._records.state import Cards
from dwarven_smithy._records.zones import Zone
from dwarven_smithy.adapters._axes import Axes, by_name, label, size
from dwarven_smithy.adapters._numbering import Numbering

# Where the rules set no bound, a number is clipped to this.
_PLENTY = 1_000
_LARGEST = 2**100
LIMITS = ("hand", "workshop", "market", "apprentices", "tools", "draws")
FACE_DOWN = "face down"
OTHER_COUNTERS = "(other)"

# For each part, the cell of each of its columns.
Columns = dict[str, dict[Any, int]]


class Layout:
    """The order of the parts and of their columns must never change, as agents learn it."""

    def __init__(self, axes: Axes, numbering: Numbering) -> None:
        self.axes, self.numbering = axes, numbering
        # One for each seat, the viewer's first. That one also has the parts that are not by seat.
        self.rows: list[Columns] = [{} for _ in range(axes.players)]
        self.slices: dict[str, slice] = {}
        self.high = array("f")
        self._labels: dict[str, tuple[bool, Callable[[Any], str]]] = {}
        self._add_turn()
        self._add_seats()
        self._add_table()
        self._add_changes()
        self._add_records()
        self._add_chosen()
        # The discards are most of the cards in sight, and seldom change.
        self.discard_counts: Cache[Cards, array[float]] = Cache(self._counts, 64)
        # By viewer: what its latest background was written from, and the cells. See `Observation`.
        self.backgrounds: list[tuple[object, array[float]]] = [(None, array("f"))] * axes.players

    @cached_property
    def names(self) -> tuple[str, ...]:
        seats = [f"+{row}" for row in range(self.axes.players)]
        return tuple(
            f"{name}[{', '.join(filter(None, (row, column)))}]" if row or column else name
            for name, (per_seat, labelled) in self._labels.items()
            for row in (seats if per_seat else [""])
            for column in map(labelled, self.rows[0][name])
        )

    def _counts(self, cards: Cards) -> array[float]:
        counts, first = array("f", [0]) * len(self.axes.cards), self.slices["discards"].start
        cell_of = self.rows[0]["discards"]
        for card, count in Counter(cards).items():
            counts[cell_of[card] - first] = count
        return counts

    def _add(
        self,
        name: str,
        columns: Sequence[Any] = ("",),
        high: int | Sequence[int] = 1,
        *,
        per_seat: bool = False,
        names: Callable[[Any], str] = str,
    ) -> None:
        start = len(self.high)
        highs = [high] * len(columns) if isinstance(high, int) else high
        for row in self.rows if per_seat else self.rows[:1]:
            row[name] = {column: cell for cell, column in enumerate(columns, len(self.high))}
            self.high.extend([min(max(most, 1), _LARGEST) for most in highs])
        self._labels[name] = per_seat, names
        self.slices[name] = slice(start, len(self.high))

    def _add_list(self, name: str, columns: Sequence[Any], longest: int, **how: Any) -> None:
        self._add(name, columns, longest, **how)
        self._add(f"{name}.order", columns, longest, **how)

    def _add_cards(self, name: str, cards: Sequence[str], *, per_seat: bool = True) -> None:
        book = self.axes.book
        copies = [book.copies[book.id_of[card]] for card in cards]
        self._add(name, cards, copies, per_seat=per_seat)

    def _add_turn(self) -> None:
        axes, options = self.axes, self.axes.rules
        for name in ("to-act", "turn-seat", "first-player"):
            self._add(name, per_seat=True)
        self._add("phase", list(dict.fromkeys(axes.book.phase_names)))
        self._add("taken", high=max(options.action_limit, options.draw_limit))
        self._add("turn", high=_PLENTY)
        self._add("last-round")
        self._add("turns-left", high=2 * axes.players)
        self._add("idle-turns", high=options.stall_rounds * axes.players)
        self._add("drew")
        limited = [bound for bound in axes.effects if _is_limited(bound.effect)]
        copies = axes.book.copies
        most = {b.mark: copies.get(b.card or "", 1) * (b.effect._times or 1) for b in limited}  # noqa: SLF001
        self._add("used", sorted(most), [most[mark] for mark in sorted(most)], per_seat=True)

    def _add_seats(self) -> None:
        axes, book = self.axes, self.axes.book
        worth = sum(book.card_of[card].value * copies for card, copies in book.copies.items())
        coins = max(_PLENTY, axes.players * axes.rules.starting_coins + 2 * worth)
        self._add("coins", high=coins, per_seat=True)
        self._add("limits", LIMITS, axes.cards_in_all, per_seat=True)
        self._add_cards("hand", axes.cards)
        self._add("hand.backs", axes.decks, axes.cards_in_all, per_seat=True)
        self._add_cards("workshop", axes.pieces)
        self._add_cards("market", axes.pieces)
        self._add_cards("apprentices", axes.cards)
        self._add_cards("tools", axes.cards)
        kings_items = sum(book.copies[card] for card in axes.kings_items)
        for name, cards in (("crafts", axes.cards), ("kings-items", axes.kings_items)):
            self._add_cards(name, cards)
            self._add(f"{name}.paid", axes.resources, axes.cards_in_all, per_seat=True)
            self._add(f"{name}.face-down", high=kings_items, per_seat=True)
            self._add(f"{name}.could-be", axes.kings_items, kings_items, per_seat=True)

    def _add_table(self) -> None:
        axes = self.axes
        self._add_cards("discards", axes.cards, per_seat=False)
        self._add_zone("warehouse", axes.registry.zones["warehouse"])
        for name in ("guild", "resource"):
            self._add_zone(f"zone.{name}", axes.registry.zones[name])
        for name, zone in by_name({axes.registry.names[z]: z for z in axes.book.extra_zones}):
            self._add_zone(f"zone.{name}", zone)

    def _add_zone(self, name: str, zone: Zone) -> None:
        axes = self.axes
        cards = [card for card in axes.cards if axes.book.fits(card, zone)]
        most = sum(axes.book.copies[card] for card in cards)
        self._add_cards(name, cards, per_seat=zone.per_seat)
        self._add(f"{name}.order", cards, most, per_seat=zone.per_seat)
        if name != "warehouse":
            self._add(f"{name}.backs", axes.decks, most, per_seat=zone.per_seat)

    def _add_changes(self) -> None:
        """Departures, teams, extra turns and counters, each only where the rules can have it."""
        axes = self.axes
        self._add("left", per_seat=True)
        if axes.registry.teams.get(axes.players, {}):
            self._add("partners", [f"+{row}" for row in range(axes.players)], per_seat=True)
        if len(set(phases := axes.book.phase_names)) < len(phases):
            self._add("phase.repeat", high=len(phases))
        if axes.may_change_rules:
            self._add("waiting", per_seat=True)
            self._add("extra-turns", high=_PLENTY, per_seat=True)
            self._add("regular-seat", per_seat=True)
            self._add("crafts.waits", (*axes.cards, FACE_DOWN), _PLENTY, per_seat=True)
        starting = axes.registry.starting_counters
        names = sorted({name for card in axes.cards for name in starting.get(card, ())})
        # In play, a plugin can put down counters of a name that no card starts with.
        for name in (*names, OTHER_COUNTERS) if axes.may_change_rules else names:
            self._add(f"counters.{name}", axes.cards, _PLENTY, per_seat=True)

    def _add_records(self) -> None:
        pending = self.axes.records
        self._add("decision", [name for name, _ in pending])
        self._add("pending", [name for name, _ in pending], self.axes.cards_in_all, per_seat=True)
        for name, record in pending:
            if any(_ever_seen(record)):
                self._add(f"pending.{name}.seat", per_seat=True)
            self._add_fields(f"pending.{name}", record, per_seat=False)
        for name, memory in by_name(self.axes.registry.memory):
            self._add_fields(f"memory.{name}", memory, per_seat=memory.per_seat)

    def _add_chosen(self) -> None:
        numbering = self.numbering
        counted = [letter for letter in numbering.letters if not numbering.is_last(letter)]
        ordered = [letter for letter in numbering.elements if not numbering.is_last(letter)]
        self._add("chosen", counted, numbering.longest, names=numbering.name)
        self._add("chosen.order", ordered, numbering.longest, names=numbering.name)

    def _add_fields(self, prefix: str, record: Any, *, per_seat: bool) -> None:
        for shape in _ever_seen(record):
            name, values = f"{prefix}.{shape.name}", self.axes.values(shape)
            if shape.sort == "action":
                self._add_actions(name, shape, self.axes.held(record, shape), per_seat=per_seat)
                continue
            if is_number(shape):
                places = [str(n + 1) for n in range(shape.longest or 0)] or [""]
                self._add(name, places, size(values) - 1 + lowest_cell(shape), per_seat=per_seat)
                continue
            how: dict[str, Any] = {"per_seat": per_seat, "names": partial(label, shape)}
            if shape.is_tuple:
                self._add_list(name, values, shape.longest or 0, **how)
            else:
                self._add(name, values, **how)

    def _add_actions(
        self, name: str, shape: Shape, kinds: tuple[type, ...], *, per_seat: bool
    ) -> None:
        """A field that holds actions shows as the list of their numbers."""
        numbering, actions = self.numbering, shape.longest or (_PLENTY if shape.is_tuple else 1)
        counted = numbering.of_kinds(kinds)
        ordered = counted if shape.is_tuple else sorted({*counted} & {*numbering.elements})
        how: dict[str, Any] = {"per_seat": per_seat, "names": numbering.name}
        self._add(name, counted, actions * numbering.longest, **how)
        self._add(f"{name}.order", ordered, actions * numbering.longest, **how)


def _is_limited(effect: object) -> bool:
    return any(getattr(effect, limit, False) for limit in ("once_per_turn", "once_per_round"))


def _ever_seen(record: Any) -> Iterator[Shape]:
    """The fields of a record that get cells: those that an agent can see, and that have a range.

    A field that the record gained later gets none, as that would move the cells after it.
    """
    later = [field.name for field in attrs.fields(record) if field.metadata == ADDED_LATER]
    has_owner = not issubclass(record, MemoryRecord) or record.per_seat
    for name, shape in shapes(record).items():
        seen_by = shape.seen_by or record.seen_by
        is_seen = seen_by is Seen.EVERYONE or (seen_by is Seen.OWNER and has_owner)
        has_cells = shape.is_finite or shape.sort in ("action", "phase", "int")
        if is_seen and has_cells and name not in ("seat", *later):
            yield shape


def is_number(shape: Shape) -> bool:
    return shape.sort in ("int", "bool")


def lowest_cell(shape: Shape) -> int:
    """The cell of a field's lowest value. Where it may be missing, 0 is kept to say so."""
    return 1 if shape.optional or shape.is_tuple else 0
