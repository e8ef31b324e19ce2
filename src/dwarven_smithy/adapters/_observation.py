"""Writes a view into the parts of a `Layout`. It is never given a state, so it cannot leak one."""

from __future__ import annotations

from array import array
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import lru_cache, partial
from itertools import permutations
from operator import attrgetter
from typing import Any

import attrs

from dwarven_smithy._api import View
from dwarven_smithy._engine.knowledge.views import (
    PlayerView,
    RecordView,
    ZoneView,
    phase_number_of,
    turn_of,
)
from dwarven_smithy._records.actions import Action
from dwarven_smithy._records.fields import shapes
from dwarven_smithy._records.state import Stack
from dwarven_smithy.adapters._layout import (
    FACE_DOWN,
    LIMITS,
    OTHER_COUNTERS,
    Columns,
    Layout,
    is_number,
    lowest_cell,
)
from dwarven_smithy.adapters._numbering import Numbers

_limits = attrgetter(*LIMITS)
_limit_cells: Callable[..., Any] = lru_cache(maxsize=256)(partial(array, "f"))

# Most actions change only these fields of the viewer's view, and of `players` only its own entry.
_RESTLESS = ("actions", "players", "warehouse", "discards", "taken")
_steady_fields = attrgetter(*(f.name for f in attrs.fields(View) if f.name not in _RESTLESS))
_player_fields = attrgetter(*attrs.fields_dict(PlayerView))


class Observation:
    """After construction, `cells` holds it, not yet clipped to the layout's bounds."""

    cells: array[float]

    def __init__(self, layout: Layout, view: View, chosen: Numbers) -> None:
        self._layout, self._axes, self._common = layout, layout.axes, layout.rows[0]
        self._viewer = viewer = view.seat or 0
        rivals = view.players[viewer + 1 :] + view.players[:viewer]
        steady = (_steady_fields(view), *map(_player_fields, rivals))
        kept_for, cells = layout.backgrounds[viewer]
        if kept_for != steady:
            self._write_background(view, rivals)
            layout.backgrounds[viewer] = steady, (cells := self.cells)
        self.cells = cells = cells[:]

        common = self._common
        self._write_player(common, view.players[viewer])
        cells[common["taken"][""]] = view.taken
        cells[layout.slices["discards"]] = layout.discard_counts[view.discards]
        if view.warehouse:
            self._list(common, "warehouse", view.warehouse)
        if chosen:
            self._list(common, "chosen", chosen)

    def _write_background(self, view: View, rivals: Sequence[PlayerView]) -> None:
        """All that usually stays the same from one of the viewer's actions to the next."""
        rows, viewer = self._layout.rows, self._viewer
        self.cells = array("f", [0]) * len(self._layout.high)
        self._by_seat = rows[-viewer:] + rows[:-viewer]
        self._write_turn(view)
        for row, player in zip(rows[1:], rivals, strict=True):
            self._write_player(row, player)
        for zone in (view.guild_deck, view.resource_deck, *view.zones):
            self._write_zone(zone)
        self._write_changes(view)
        self._write_records(view)

    def _row(self, seat: int | None) -> Columns:
        return self._common if seat is None else self._by_seat[seat]

    def _set_each(self, part: Mapping[Any, int], numbers: Mapping[str, int]) -> None:
        for column, number in numbers.items():
            self.cells[part[column]] = number

    def _count(self, part: Mapping[Any, int], things: Iterable[Any]) -> None:
        cells = self.cells
        for thing in things:
            cells[part[thing]] += 1.0

    def _list(self, row: Columns, name: str, things: Sequence[Any]) -> None:
        """How many there are of each thing, and the place of its first, counting from 1."""
        cells, counts, order = self.cells, row[name], row[f"{name}.order"]
        for place, thing in enumerate(things, 1):
            if not cells[counts[thing]] and thing in order:
                cells[order[thing]] = place
            cells[counts[thing]] += 1.0

    def _write_turn(self, view: View) -> None:
        cells, common, by_seat, turn = self.cells, self._common, self._by_seat, turn_of(view)
        if view.to_act is not None:
            cells[by_seat[view.to_act]["to-act"][""]] = 1
        cells[by_seat[turn.seat]["turn-seat"][""]] = 1
        cells[by_seat[turn.first_player]["first-player"][""]] = 1
        cells[common["phase"][view.phase]] = 1
        cells[common["turn"][""]] = turn.number
        if turn.turns_left is not None:
            cells[common["last-round"][""]] = 1
            cells[common["turns-left"][""]] = view.turns_left or 0
        cells[common["idle-turns"][""]] = turn.idle_turns
        cells[common["drew"][""]] = turn.drew
        for owner, mark in turn.used + turn.used_in_round:
            cells[by_seat[owner]["used"][mark.partition(" ")[0]]] += 1

    def _write_player(self, row: Columns, player: PlayerView) -> None:
        cells = self.cells
        cells[row["coins"][""]] = player.coins
        first = row["limits"][LIMITS[0]]
        cells[first : first + len(LIMITS)] = _limit_cells(_limits(player.limits))
        self._set_each(row["hand.backs"], player.hand_counts)
        for name, cards in (
            ("hand", player.hand),
            ("workshop", player.workshop),
            ("market", player.market),
            ("apprentices", player.apprentices),
            ("tools", player.tools),
        ):
            if cards:
                part = row[name]
                for card in cards:
                    cells[part[card]] += 1.0
        for stack in player.crafts:
            self._write_stack(row, "crafts", stack)
        for stack in player.kings_items:
            self._write_stack(row, "kings-items", stack)

    def _write_stack(self, row: Columns, name: str, stack: Stack) -> None:
        if stack.card is not None:
            self.cells[row[name][stack.card]] += 1
        self._count(row[f"{name}.paid"], stack.paid)
        if stack.waits and "crafts.waits" in row and name == "crafts":
            self.cells[row["crafts.waits"][stack.card or FACE_DOWN]] += stack.waits
        if stack.could_be:
            self.cells[row[f"{name}.face-down"][""]] += 1
            self._count(row[f"{name}.could-be"], stack.could_be)

    def _write_zone(self, zone: ZoneView) -> None:
        row, name = self._row(zone.seat), f"zone.{zone.name}"
        if zone.cards:
            self._list(row, name, zone.cards)
        self._set_each(row[f"{name}.backs"], zone.counts)

    def _write_changes(self, view: View) -> None:
        cells, common, by_seat, turn = self.cells, self._common, self._by_seat, turn_of(view)
        for seat in turn.left:
            cells[by_seat[seat]["left"][""]] = 1
        for counters in view.counters:
            row = by_seat[counters.seat]
            part = row.get(f"counters.{counters.name}") or row[f"counters.{OTHER_COUNTERS}"]
            cells[part[counters.card]] += counters.count
        if "waiting" not in common:
            return  # These rules can bring about none of the rest.
        if "partners" in common:
            for seats in view.teams.values():
                for seat, partner in permutations(seats, 2):
                    column = f"+{(partner - self._viewer) % len(by_seat)}"
                    cells[by_seat[seat]["partners"][column]] = 1
        if "phase.repeat" in common:
            repeat = self._axes.book.phase_names[: phase_number_of(view)].count(view.phase)
            cells[common["phase.repeat"][""]] = repeat
        for seat in view.waiting:
            cells[by_seat[seat]["waiting"][""]] = 1
        for seat in turn.extra_turns:
            cells[by_seat[seat]["extra-turns"][""]] += 1
        if turn.regular_seat is not None:
            cells[by_seat[turn.regular_seat]["regular-seat"][""]] = 1

    def _write_records(self, view: View) -> None:
        cells, registry = self.cells, self._axes.registry
        if view.pending:
            cells[self._common["decision"][view.pending[0].name]] = 1
        # Of several alike, the one that shows the most stays, and of those the one that is next.
        shown: dict[str, RecordView] = {}
        for record in view.pending:
            if record.name not in self._common["decision"]:
                continue  # It is one of the engine's steps, which these rules have no cells for.
            cells[self._row(record.seat)["pending"][record.name]] += 1
            known = shown.get(record.name)
            if len(record.fields) > (len(known.fields) if known else 0):
                shown[record.name] = record
        for name, record in shown.items():
            cells[self._row(record.seat)[f"pending.{name}.seat"][""]] = 1
            self._write_fields(self._common, "pending", registry.pending[name], record)
        for record in view.memory:
            self._write_fields(
                self._row(record.seat), "memory", registry.memory[record.name], record
            )

    def _write_fields(self, row: Columns, prefix: str, kind: type, record: RecordView) -> None:
        for field, value in record.fields.items():
            name, shape = f"{prefix}.{record.name}.{field}", shapes(kind)[field]
            if value is None or name not in row:
                continue
            value = self._axes.relative(shape, value, self._viewer)
            elements = value if shape.is_tuple else (value,)
            if shape.sort == "action":
                self._list(row, name, [n for n in self._numbers(elements) if n in row[name]])
            elif is_number(shape):
                zero = self._axes.values(shape)[0] - lowest_cell(shape)
                for cell, element in zip(row[name].values(), elements, strict=False):
                    self.cells[cell] = element - zero
            elif shape.is_tuple:
                self._list(row, name, elements)
            else:
                self._count(row[name], elements)

    def _numbers(self, actions: Iterable[Action]) -> list[int]:
        """An action that nothing in these rules offers has none."""
        possible = [action for action in actions if type(action) in self._axes.actions]
        return [
            n for action in possible for n in self._layout.numbering.numbers(action, self._viewer)
        ]
