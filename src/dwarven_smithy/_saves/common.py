"""The parts that saved states and saved views share."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import attrs

from dwarven_smithy._base.words import brief, suggest
from dwarven_smithy._engine import (
    Ruleset,
    Smithy,
    cards_in_play,
    checked_names,
    memory_classes,
    names_in,
    plugin_zones,
    turn_phases,
)
from dwarven_smithy._records.state import (
    CardCounters,
    Cards,
    Result,
    ScoreLine,
    Stack,
    TeamScore,
    Turn,
)
from dwarven_smithy._records.zones import FIELD_NAMES, HOLD_PIECES, KINGS_ITEMS, Zone, is_sorted
from dwarven_smithy._saves import layout
from dwarven_smithy._saves.migrations import Migrations
from dwarven_smithy._saves.records import record_reader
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


def saved_turn(rules: Ruleset, turn: Turn, phase: int, taken: int) -> layout.SavedTurn:
    phases, fields = turn_phases(rules), turn._asdict()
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
        self, rules: Ruleset, migrations: Migrations, seats: Sequence[layout.SavedSeat], path: str
    ) -> None:
        self.rules, self.migrations, self.path, self.seats = rules, migrations, path, len(seats)
        self.book = cards_in_play(rules)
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
        if turn.phase not in (phases := turn_phases(self.rules)):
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
        declared = {names_in(self.rules)[zone]: zone for zone in plugin_zones(self.rules)}
        return self.by_slot("zones", declared, [(zone.name, zone.seat) for zone in zones])

    def memory_slots(self, memory: Sequence[layout.Record]) -> Any:
        keys = [(record.get("type"), record.get("seat", "no seat")) for record in memory]
        return self.by_slot("memory", memory_classes(self.rules), keys)
