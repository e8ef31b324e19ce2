"""States to and from their saved layout."""

from __future__ import annotations

from typing import Any

from dwarven_smithy._api import Rules, State, frozen
from dwarven_smithy._engine import (
    Smithy,
    Tableau,
    memory_classes,
    names_in,
    pending_classes,
    plugin_zones,
    spots_of,
    tableau_of,
)
from dwarven_smithy._records import zones
from dwarven_smithy._records.glimpses import in_order
from dwarven_smithy._records.state import Cards, Glimpse
from dwarven_smithy._records.zones import FIELD_NAMES, Spot
from dwarven_smithy._saves import layout
from dwarven_smithy._saves.common import (
    CommonReader,
    saved_coins,
    saved_counters,
    saved_result,
    saved_stacks,
    saved_turn,
)
from dwarven_smithy._saves.consistency import check_state
from dwarven_smithy._saves.migrations import Migrations
from dwarven_smithy._saves.records import to_json


def saved_state(state: State) -> layout.SavedState:
    tableau = tableau_of(state)
    rules = tableau.rules
    return layout.SavedState(
        turn=saved_turn(rules, tableau.turn, tableau.phase, tableau.taken),
        counters=saved_counters(tableau.counters),
        result=saved_result(tableau.turn.result),
        pending=tuple(to_json(record, rules) for record in reversed(tableau.pending)),
        memory=tuple(
            {**to_json(record, rules), "seat": seat if record.per_seat else None}
            for by_seat in tableau.memory
            for seat, record in enumerate(by_seat)
        ),
        players=tuple(_saved_seat(tableau.smithy(seat)) for seat in tableau.seats),
        zones=tuple(
            layout.SavedZone(names_in(rules)[zone], owner, tableau.cards(zone, owner))
            for zone in plugin_zones(rules)
            for owner in tableau.owners(zone)
        ),
        glimpses=tuple(layout.SavedGlimpse(*glimpse) for glimpse in tableau.glimpses),
        chance=tableau.chance,
        **{name: tableau.cards(zone) for zone, name in FIELD_NAMES.items() if not zone.per_seat},
    )


def _saved_seat(smithy: Smithy) -> layout.SavedSeat:
    stacks: Any = {key: saved_stacks(getattr(smithy, key)) for key in ("crafts", "kings_items")}
    return layout.SavedSeat(**smithy._asdict() | stacks | {"coins": saved_coins(smithy.coins)})


def read_state(saved: layout.SavedState, rules: Rules, migrations: Migrations, path: str) -> State:
    reader = CommonReader(rules, migrations, saved.players, path)
    pending = [
        reader.records.record(pending_classes(rules), record, f"{path}.pending[{index}]")
        for index, record in enumerate(saved.pending)
    ]
    smithies = [reader.smithy(seat, index) for index, seat in enumerate(saved.players)]
    contents: dict[Spot, Cards] = {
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
    tableau = Tableau(
        rules=rules,
        names=tuple(smithy.name for smithy in smithies),
        coins=tuple(smithy.coins for smithy in smithies),
        zones=[contents.get(spot, ()) for spot in spots_of(rules, len(smithies))],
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
    state = frozen(tableau)
    check_state(state, path)
    return state


def _read_memory(
    reader: CommonReader, cls: Any, saved: layout.SavedState, index: int | None
) -> Any:
    if index is None:
        return cls()
    data = {key: value for key, value in saved.memory[index].items() if key != "seat"}
    return reader.records.record(
        memory_classes(reader.rules), data, f"{reader.path}.memory[{index}]"
    )
