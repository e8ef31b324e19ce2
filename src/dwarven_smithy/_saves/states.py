"""States to and from their saved layout. Saved views share many of the parts."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, cast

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
from dwarven_smithy._saves.strict import at, fault, read_as, saved_as
from dwarven_smithy.errors import SaveError

_USES = ("used", "used_in_round")


def check_coins(coins: int) -> None:
    if coins >= layout.COUNT_LIMIT:
        raise SaveError(f"a purse of {brief(coins)} is too large to be read back", "too-large")


def saved_turn(rules: BareRules, turn: Turn, phase: int, taken: int) -> layout.SavedTurn:
    phases = rulebook_of(rules).phase_names
    name = phases[phase]
    uses = {
        key: [{"seat": seat, "effect": effect} for seat, effect in getattr(turn, key)]
        for key in _USES
    }
    repeat = phases[:phase].count(name)
    return saved_as(layout.SavedTurn, turn, phase=name, repeat=repeat, taken=taken, **uses)


def _read_result(saved: layout.SavedResult) -> Result:
    breakdown = tuple(tuple(read_as(ScoreLine, each) for each in own) for own in saved["breakdown"])
    teams = tuple(read_as(TeamScore, team) for team in saved.get("teams", ()))
    return read_as(Result, saved, breakdown=breakdown, teams=teams)


class CommonReader:
    """Reads the parts that states and views share. `consistency` checks how they fit together."""

    def __init__(
        self, rules: BareRules, migrations: Migrations, seats: Sequence[layout.SavedSeat], path: str
    ) -> None:
        self.rules, self.migrations, self.path, self.seats = rules, migrations, path, len(seats)
        self.book = rulebook_of(rules)
        with at(f"{path}.players"):
            checked_names(rules.player_counts, [seat["name"] for seat in seats])
        self.records = record_reader(rules, self.seats)

    def cards(self, ids: Sequence[str], where: str) -> Cards:
        self._check_known(ids, self.book.copies, where)
        return tuple(map(self.book.id_of.__getitem__, ids))

    def contents(self, zone: Zone, names: Sequence[str], where: str) -> Any:
        if zone in HOLD_PIECES:
            self._check_known(names, self.book.pieces, where)
            return tuple(sorted(map(self.book.pieces.__getitem__, names)))
        cards = self.cards(names, where)
        return tuple(sorted(cards)) if is_sorted(zone) else cards

    def smithy(self, seat: Mapping[str, Any], index: int) -> Smithy:
        where = f"players[{index}]"
        held = {
            name: self.contents(zone, seat[name], f"{where}.{name}")
            for zone, name in FIELD_NAMES.items()
            if zone.per_seat and zone is not KINGS_ITEMS
        }
        for name in ("crafts", "kings_items"):
            held[name] = self.stacks(seat[name], f"{where}.{name}")
        return Smithy(seat["name"], seat["coins"], **held)

    def _check_known(self, names: Sequence[str], known: Any, where: str) -> None:
        for index, name in enumerate(names):
            if name not in known:
                message = f"{brief(name)} is no card of this game{suggest(name, known)}"
                raise fault(f"{self.path}.{where}[{index}]", message)

    def stacks(self, stacks: Iterable[layout.SavedStack], where: str) -> tuple[Stack, ...]:
        read = []
        for index, stack in enumerate(stacks):
            if stack["card"] is not None and stack["card"] not in self.book.copies:
                message = f"{brief(stack['card'])} is no card of this game"
                raise fault(f"{self.path}.{where}[{index}].card", message)
            paid = tuple(sorted(self.cards(stack["paid"], f"{where}[{index}].paid")))
            could_be = tuple(sorted(self.cards(stack["could_be"], f"{where}[{index}].could_be")))
            read.append(read_as(Stack, stack, paid=paid, could_be=could_be))
        return tuple(read)

    def phase(self, turn: layout.SavedTurn) -> int:
        """The phase's place in a turn, which may have several of one name."""
        name, repeat, where = turn["phase"], turn.get("repeat", 0), f"{self.path}.turn"
        if name not in (phases := rulebook_of(self.rules).phase_names):
            near = suggest(name, dict.fromkeys(phases))
            raise fault(f"{where}.phase", f"{brief(name)} is no phase{near}")
        numbers = [number for number, each in enumerate(phases) if each == name]
        if repeat not in range(len(numbers)):
            raise fault(f"{where}.repeat", f"the {name} phase does not come so often")
        return numbers[repeat]

    def turn(self, common: layout.SavedCommon) -> Turn:
        fields: dict[str, Any] = {k: v for k, v in common["turn"].items() if k in Turn._fields}
        for key in _USES:
            fields[key] = sorted((use["seat"], use["effect"]) for use in fields.get(key, ()))
        return read_as(Turn, fields, result=common["result"] and _read_result(common["result"]))

    def counters(self, common: layout.SavedCommon) -> tuple[CardCounters, ...]:
        counters = (read_as(CardCounters, each) for each in common.get("counters", ()))
        return tuple(sorted(counters, key=attrs.astuple))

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
        return self.by_slot("zones", declared, [(zone["name"], zone["seat"]) for zone in zones])

    def memory_slots(self, memory: Sequence[layout.Record]) -> Any:
        keys = [(record.get("type"), record.get("seat", "no seat")) for record in memory]
        return self.by_slot("memory", registry_of(self.rules).memory, keys)


def saved_state(state: State) -> layout.SavedState:
    board = board_of(state)
    rules, result, names = board.rules, board.turn.result, registry_of(board.rules).names
    check_coins(max(board.coins))
    return saved_as(
        layout.SavedState,
        board,
        result=result and saved_as(layout.SavedResult, result),
        players=[saved_as(layout.SavedSeat, board.smithy(seat)) for seat in board.seats],
        turn=saved_turn(rules, board.turn, board.phase, board.taken),
        pending=[to_json(record, rules) for record in reversed(board.pending)],
        memory=[
            {**to_json(record, rules), "seat": seat if record.per_seat else None}
            for by_seat in board.memory
            for seat, record in enumerate(by_seat)
        ],
        zones=[
            {"name": names[zone], "seat": owner, "cards": [*board.cards(zone, owner)]}
            for zone in rulebook_of(rules).extra_zones
            for owner in board.owners(zone)
        ],
        glimpses=[saved_as(layout.SavedGlimpse, g, seat=g.owner) for g in board.glimpses],
        **{name: [*board.cards(zone)] for zone, name in FIELD_NAMES.items() if not zone.per_seat},
    )


def read_state(saved: layout.SavedState, rules: Rules, migrations: Migrations, path: str) -> State:
    reader = CommonReader(rules, migrations, saved["players"], path)
    pending = [
        reader.records.record(registry_of(rules).pending, record, f"{path}.pending[{index}]")
        for index, record in enumerate(saved["pending"])
    ]
    smithies = [reader.smithy(seat, index) for index, seat in enumerate(saved["players"])]
    contents: dict[Location, Cards] = {
        (zone, owner): reader.contents(
            zone, saved["zones"][index]["cards"], f"zones[{index}].cards"
        )
        for zone, owners in reader.zone_slots(saved["zones"])
        for owner, index in owners
        if index is not None
    }
    for zone, name in FIELD_NAMES.items():
        if not zone.per_seat:
            contents[zone, None] = reader.contents(zone, cast(Any, saved)[name], name)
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
            for record, owners in reader.memory_slots(saved["memory"])
        ),
        chance=saved["chance"],
        turn=reader.turn(saved),
        phase=reader.phase(saved["turn"]),
        taken=saved["turn"]["taken"],
        pending=tuple(reversed(pending)),
        counters=reader.counters(saved),
        glimpses=in_order(
            Glimpse(g["viewer"], g["zone"], g["seat"], tuple(g["cards"])) for g in saved["glimpses"]
        ),
    )
    state = frozen(board)
    check_state(state, path)
    return state


def _read_memory(
    reader: CommonReader, cls: Any, saved: layout.SavedState, index: int | None
) -> Any:
    if index is None:
        return cls()
    data = {key: value for key, value in saved["memory"][index].items() if key != "seat"}
    return reader.records.record(
        registry_of(reader.rules).memory, data, f"{reader.path}.memory[{index}]"
    )
