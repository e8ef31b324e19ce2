"""States to and from their saved layout. Saved views share many of the parts."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import attrs

from dwarven_smithy._api import Rules, State, frozen
from dwarven_smithy._base.words import brief, suggest
from dwarven_smithy._engine.book.rulebook import BareRules, registry_of, rulebook_of
from dwarven_smithy._engine.table.board import Smithy, board_of
from dwarven_smithy._engine.table.working_copy import new_board
from dwarven_smithy._engine.turn.deal import checked_names
from dwarven_smithy._records import zones
from dwarven_smithy._records.glimpses import in_order
from dwarven_smithy._records.state import (
    CardCounters,
    Cards,
    Glimpse,
    Result,
    ScoreLine,
    Stack,
    TeamScore,
    Turn,
)
from dwarven_smithy._records.zones import (
    FIELD_NAMES,
    HOLD_PIECES,
    KINGS_ITEMS,
    Location,
    Zone,
    is_sorted,
)
from dwarven_smithy._saves import layout
from dwarven_smithy._saves.consistency import check_state
from dwarven_smithy._saves.migrations import Migrations
from dwarven_smithy._saves.records import record_reader, to_json
from dwarven_smithy._saves.strict import at, fault
from dwarven_smithy.errors import SaveError

_USES = ("used", "used_in_round")


def _as(target: type[Any], record: Any, **changes: object) -> Any:
    """A record and its saved form have the same fields, but for `changes`."""
    return target(**attrs.asdict(record, recurse=False) | changes)


def saved_coins(coins: int) -> int:
    if coins >= layout.COUNT_LIMIT:
        raise SaveError(f"a purse of {brief(coins)} is too large to be read back", "too-large")
    return coins


def saved_stacks(stacks: Iterable[Stack]) -> tuple[layout.SavedStack, ...]:
    return tuple(_as(layout.SavedStack, stack) for stack in stacks)


def saved_counters(counters: Iterable[CardCounters]) -> tuple[layout.SavedCounters, ...]:
    return tuple(_as(layout.SavedCounters, found) for found in counters)


def saved_turn(rules: BareRules, turn: Turn, phase: int, taken: int) -> layout.SavedTurn:
    phases, fields = rulebook_of(rules).phase_names, turn._asdict()
    name = phases[phase]
    for key in _USES:
        fields[key] = tuple(layout.SavedUse(*use) for use in fields[key])
    del fields["result"]
    repeat = phases[:phase].count(name)
    return layout.SavedTurn(**fields, phase=name, repeat=repeat, taken=taken)


def saved_result(result: Result | None) -> layout.SavedResult | None:
    saved: layout.SavedResult | None = _result_as(
        layout.SavedResult, layout.SavedScoreLine, layout.SavedTeamScore, result
    )
    return saved


def _result_as(whole: type[Any], line: type[Any], team: type[Any], result: Any) -> Any:
    if result is None:
        return None
    breakdown = tuple(tuple(_as(line, each) for each in lines) for lines in result.breakdown)
    return _as(whole, result, breakdown=breakdown, teams=tuple(_as(team, t) for t in result.teams))


class CommonReader:
    """Checks names as it reads. `consistency` checks how the parts fit together."""

    def __init__(
        self, rules: BareRules, migrations: Migrations, seats: Sequence[layout.SavedSeat], path: str
    ) -> None:
        self.rules, self.migrations, self.path, self.seats = rules, migrations, path, len(seats)
        self.book = rulebook_of(rules)
        with at(f"{path}.players"):
            checked_names(rules.player_counts, [seat.name for seat in seats])
        self.records = record_reader(rules, self.seats)

    def cards(self, ids: Cards, where: str) -> Cards:
        self._check_known(ids, self.book.copies, where)
        return tuple(map(self.book.id_of.__getitem__, ids))

    def contents(self, zone: Zone, names: Cards, where: str) -> Any:
        if zone in HOLD_PIECES:
            self._check_known(names, self.book.pieces, where)
            return tuple(sorted(map(self.book.pieces.__getitem__, names)))
        cards = self.cards(names, where)
        return tuple(sorted(cards)) if is_sorted(zone) else cards

    def smithy(self, seat: layout.SavedSeat, index: int) -> Smithy:
        where = f"players[{index}]"
        held = {
            name: self.contents(zone, getattr(seat, name), f"{where}.{name}")
            for zone, name in FIELD_NAMES.items()
            if zone.per_seat and zone is not KINGS_ITEMS
        }
        for name in ("crafts", "kings_items"):
            held[name] = self.stacks(getattr(seat, name), f"{where}.{name}")
        return Smithy(seat.name, seat.coins, **held)

    def _check_known(self, names: Cards, known: Any, where: str) -> None:
        for index, name in enumerate(names):
            if name not in known:
                message = f"{brief(name)} is no card of this game{suggest(name, known)}"
                raise fault(f"{self.path}.{where}[{index}]", message)

    def stacks(self, stacks: Iterable[layout.SavedStack], where: str) -> tuple[Stack, ...]:
        read = []
        for index, stack in enumerate(stacks):
            if stack.card is not None and stack.card not in self.book.copies:
                message = f"{brief(stack.card)} is no card of this game"
                raise fault(f"{self.path}.{where}[{index}].card", message)
            paid = tuple(sorted(self.cards(stack.paid, f"{where}[{index}].paid")))
            could_be = tuple(sorted(self.cards(stack.could_be, f"{where}[{index}].could_be")))
            read.append(_as(Stack, stack, paid=paid, could_be=could_be))
        return tuple(read)

    def phase(self, turn: layout.SavedTurn) -> int:
        if turn.phase not in (phases := rulebook_of(self.rules).phase_names):
            near = suggest(turn.phase, dict.fromkeys(phases))
            raise fault(f"{self.path}.turn.phase", f"{brief(turn.phase)} is no phase{near}")
        numbers = [number for number, name in enumerate(phases) if name == turn.phase]
        if turn.repeat not in range(len(numbers)):
            raise fault(
                f"{self.path}.turn.repeat", f"the {turn.phase} phase does not come so often"
            )
        return numbers[turn.repeat]

    def turn(self, common: layout.SavedCommon) -> Turn:
        fields = {name: getattr(common.turn, name) for name in Turn._fields if name != "result"}
        for key in _USES:
            fields[key] = tuple(sorted((use.seat, use.effect) for use in fields[key]))
        result = _result_as(Result, ScoreLine, TeamScore, common.result)
        return Turn(**fields, result=result)

    def counters(self, common: layout.SavedCommon) -> tuple[CardCounters, ...]:
        return tuple(_as(CardCounters, c) for c in sorted(common.counters, key=attrs.astuple))

    def by_slot(
        self, where: str, declared: Mapping[str, Any], keys: Sequence[tuple[object, object]]
    ) -> list[tuple[Any, list[tuple[int | None, int | None]]]]:
        """For each declared zone or memory: each owner, with its index among the saved `keys`.

        The index is `None` for one that its plugin has added since the save.
        """
        wanted = [
            (name, owner)
            for name, thing in declared.items()
            for owner in (range(self.seats) if thing.per_seat else (None,))
        ]
        indexes: dict[object, int] = {}
        for index, (name, seat) in enumerate(keys):
            is_plain = isinstance(name, str) and (seat is None or type(seat) is int)
            if not is_plain or (name, seat) not in wanted or (name, seat) in indexes:
                message = f"{brief(name)} of seat {brief(seat)} is unknown, or is there twice"
                raise fault(f"{self.path}.{where}[{index}]", message)
            indexes[name, seat] = index
        slots: dict[str, list[tuple[int | None, int | None]]] = {name: [] for name in declared}
        for name, owner in wanted:
            if (name, owner) not in indexes and name not in self.migrations:
                raise fault(f"{self.path}.{where}", f"{name} of seat {owner} is missing")
            slots[name].append((owner, indexes.get((name, owner))))
        return [(declared[name], owners) for name, owners in slots.items()]

    def zone_slots(self, zones: Sequence[layout.SavedZone]) -> Any:
        declared = {
            registry_of(self.rules).names[zone]: zone
            for zone in rulebook_of(self.rules).extra_zones
        }
        return self.by_slot("zones", declared, [(zone.name, zone.seat) for zone in zones])

    def memory_slots(self, memory: Sequence[layout.Record]) -> Any:
        keys = [(record.get("type"), record.get("seat", "no seat")) for record in memory]
        return self.by_slot("memory", registry_of(self.rules).memory, keys)


def saved_state(state: State) -> layout.SavedState:
    board = board_of(state)
    rules = board.rules
    return layout.SavedState(
        turn=saved_turn(rules, board.turn, board.phase, board.taken),
        counters=saved_counters(board.counters),
        result=saved_result(board.turn.result),
        pending=tuple(to_json(record, rules) for record in reversed(board.pending)),
        memory=tuple(
            {**to_json(record, rules), "seat": seat if record.per_seat else None}
            for by_seat in board.memory
            for seat, record in enumerate(by_seat)
        ),
        players=tuple(_saved_seat(board.smithy(seat)) for seat in board.seats),
        zones=tuple(
            layout.SavedZone(registry_of(rules).names[zone], owner, board.cards(zone, owner))
            for zone in rulebook_of(rules).extra_zones
            for owner in board.owners(zone)
        ),
        glimpses=tuple(layout.SavedGlimpse(*glimpse) for glimpse in board.glimpses),
        chance=board.chance,
        **{name: board.cards(zone) for zone, name in FIELD_NAMES.items() if not zone.per_seat},
    )


def _saved_seat(smithy: Smithy) -> layout.SavedSeat:
    stacks: Any = {key: saved_stacks(getattr(smithy, key)) for key in ("crafts", "kings_items")}
    return layout.SavedSeat(**smithy._asdict() | stacks | {"coins": saved_coins(smithy.coins)})


def read_state(saved: layout.SavedState, rules: Rules, migrations: Migrations, path: str) -> State:
    reader = CommonReader(rules, migrations, saved.players, path)
    pending = [
        reader.records.record(registry_of(rules).pending, record, f"{path}.pending[{index}]")
        for index, record in enumerate(saved.pending)
    ]
    smithies = [reader.smithy(seat, index) for index, seat in enumerate(saved.players)]
    contents: dict[Location, Cards] = {
        (zone, owner): reader.contents(zone, saved.zones[index].cards, f"zones[{index}].cards")
        for zone, owners in reader.zone_slots(saved.zones)
        for owner, index in owners
        if index is not None
    }
    for zone, name in FIELD_NAMES.items():
        if not zone.per_seat:
            contents[zone, None] = reader.contents(zone, getattr(saved, name), name)
        elif zone is not zones.KINGS_ITEMS:
            contents.update({(zone, at): getattr(s, name) for at, s in enumerate(smithies)})
    board = new_board(
        rules=rules,
        names=tuple(smithy.name for smithy in smithies),
        coins=tuple(smithy.coins for smithy in smithies),
        zones=[
            contents.get(location, ()) for location in rulebook_of(rules).locations(len(smithies))
        ],
        crafts=tuple(smithy.crafts for smithy in smithies),
        kings_items=tuple(smithy.kings_items for smithy in smithies),
        memory=tuple(
            tuple(_read_memory(reader, record, saved, index) for _, index in owners)
            for record, owners in reader.memory_slots(saved.memory)
        ),
        chance=saved.chance,
        turn=reader.turn(saved),
        phase=reader.phase(saved.turn),
        taken=saved.turn.taken,
        pending=tuple(reversed(pending)),
        counters=reader.counters(saved),
        glimpses=in_order(Glimpse(g.viewer, g.zone, g.seat, g.cards) for g in saved.glimpses),
    )
    state = frozen(board)
    check_state(state, path)
    return state


def _read_memory(
    reader: CommonReader, cls: Any, saved: layout.SavedState, index: int | None
) -> Any:
    if index is None:
        return cls()
    data = {key: value for key, value in saved.memory[index].items() if key != "seat"}
    return reader.records.record(
        registry_of(reader.rules).memory, data, f"{reader.path}.memory[{index}]"
    )
