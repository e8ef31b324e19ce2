"""Writes a view into the parts of a `Layout`. It is never given a state, so it cannot leak one."""

from __future__ import annotations

from array import array
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from dwarven_smithy._engine import PlayerView, RecordView, View, ZoneView, turn_of
from dwarven_smithy._records.fields import shapes
from dwarven_smithy._records.state import Stack
from dwarven_smithy.adapters._layout import LIMITS, Layout, is_number, lift
from dwarven_smithy.adapters._numbering import Numbers


class Observation:
    """After construction, `cells` holds it, not yet clipped to the layout's bounds."""

    def __init__(self, layout: Layout, view: View, chosen: Numbers) -> None:
        self.cells = array("f", bytes(layout.high.itemsize * len(layout.high)))
        self._parts, self._axes = layout.parts, layout.axes
        self._viewer = view.seat or 0
        self._write_turn(view)
        for seat, player in enumerate(view.players):
            self._write_player(self._row(seat), player)
        self._count("discards", 0, view.discards)
        self._list("warehouse", 0, view.warehouse)
        for zone in (view.guild_deck, view.resource_deck, *view.zones):
            self._write_zone(zone)
        self._write_records(view)
        self._list("chosen", 0, chosen)

    def _row(self, seat: int | None) -> int:
        return 0 if seat is None else (seat - self._viewer) % self._axes.players

    def _set(self, name: str, row: int, number: int) -> None:
        self.cells[self._parts[name].rows[row]] = number

    def _set_each(self, name: str, row: int, numbers: Mapping[str, int]) -> None:
        part = self._parts[name]
        for column, number in numbers.items():
            self.cells[part.rows[row] + part.columns[column]] = number

    def _count(self, name: str, row: int, things: Iterable[Any]) -> None:
        if things:
            part, cells = self._parts[name], self.cells
            start, columns = part.rows[row], part.columns
            for thing in things:
                cells[start + columns[thing]] += 1

    def _list(self, name: str, row: int, things: Sequence[Any]) -> None:
        """How many there are of each thing, and the place of its first, counting from 1."""
        if things:
            self._count(name, row, things)
            backwards = zip(reversed(things), range(len(things), 0, -1), strict=True)
            self._set_each(f"{name}.order", row, dict(backwards))

    def _write_turn(self, view: View) -> None:
        turn = turn_of(view)
        if view.to_act is not None:
            self._set("to-act", self._row(view.to_act), 1)
        self._set("turn-seat", self._row(view.turn_seat), 1)
        self._set("first-player", self._row(view.first_player), 1)
        self._count("phase", 0, (view.phase,))
        self._set("taken", 0, view.taken)
        self._set("turn", 0, view.turn)
        self._set("last-round", 0, view.turns_left is not None)
        self._set("turns-left", 0, view.turns_left or 0)
        self._set("idle-turns", 0, turn.idle_turns)
        self._set("drew", 0, turn.drew)
        for owner, mark in turn.used:
            self._count("used", self._row(owner), (mark,))

    def _write_player(self, row: int, player: PlayerView) -> None:
        self._set("coins", row, player.coins)
        self._set_each("limits", row, {name: getattr(player.limits, name) for name in LIMITS})
        self._count("hand", row, player.hand)
        self._set_each("hand.backs", row, player.hand_counts)
        self._count("workshop", row, player.workshop)
        self._count("market", row, player.market)
        self._count("apprentices", row, player.apprentices)
        self._count("tools", row, player.tools)
        for stack in player.crafts:
            self._write_stack("crafts", row, stack)
        for stack in player.kings_items:
            self._write_stack("kings-items", row, stack)

    def _write_stack(self, name: str, row: int, stack: Stack) -> None:
        if stack.card is not None:
            self._count(name, row, (stack.card,))
        self._count(f"{name}.paid", row, stack.paid)
        if stack.could_be:
            self._count(f"{name}.face-down", row, ("",))
            self._count(f"{name}.could-be", row, stack.could_be)

    def _write_zone(self, zone: ZoneView) -> None:
        name, row = f"zone.{zone.name}", self._row(zone.seat)
        self._list(name, row, zone.cards)
        self._set_each(f"{name}.backs", row, zone.counts)

    def _write_records(self, view: View) -> None:
        parts = self._axes.book.inventory
        self._count("decision", 0, [record.name for record in view.pending[:1]])
        for record in view.pending:
            self._count("pending", self._row(record.seat), (record.name,))
        # Of several alike, the one that is next stays.
        for record in {(r.name, r.seat): r for r in reversed(view.pending)}.values():
            self._write_fields("pending", parts.pending[record.name], record)
        for record in view.memory:
            self._write_fields("memory", parts.memory[record.name], record)

    def _write_fields(self, prefix: str, kind: type, record: RecordView) -> None:
        row = self._row(record.seat)
        for field, value in record.fields.items():
            if value is None:
                continue
            name, shape = f"{prefix}.{record.name}.{field}", shapes(kind)[field]
            value = self._axes.relative(shape, value, self._viewer)
            elements = value if shape.is_tuple else (value,)
            if is_number(shape):
                zero = self._axes.values(shape)[0] - lift(shape)
                for at, element in enumerate(elements, self._parts[name].rows[row]):
                    self.cells[at] = element - zero
            elif shape.is_tuple:
                self._list(name, row, elements)
            else:
                self._count(name, row, elements)
