"""States to and from their saved layout."""

from __future__ import annotations

from typing import Any

from dwarven_smithy._engine.draft import Draft, is_sorted
from dwarven_smithy._engine.glimpses import in_order
from dwarven_smithy._records.state import (
    Glimpse,
    Holdings,
    Player,
    Secrets,
    State,
    new_player,
    new_state,
)
from dwarven_smithy._rules.rules import Rules
from dwarven_smithy._saves import layout
from dwarven_smithy._saves.consistency import check_state
from dwarven_smithy._saves.migrations import Migrations
from dwarven_smithy._saves.records import to_json
from dwarven_smithy._saves.tables import TableReader, saved_result, saved_stacks, saved_turn


def saved_state(state: State) -> layout.SavedState:
    book, secrets = state.rules._book, state._secrets
    return layout.SavedState(
        turn=saved_turn(state._turn, book.phases[state._phase].name, state._taken),
        result=saved_result(state._turn.result),
        warehouse=state._warehouse,
        discards=state._discards,
        pending=tuple(to_json(record, book) for record in reversed(state._pending)),
        memory=tuple(
            {**to_json(record, book), "seat": seat if record.per_seat else None}
            for by_seat in secrets.memory
            for seat, record in enumerate(by_seat)
        ),
        players=tuple(map(_saved_seat, state.players)),
        guild_deck=secrets.guild_deck,
        resource_deck=secrets.resource_deck,
        zones=tuple(
            layout.SavedZone(book.parts.names[zone], seat if zone.per_seat else None, cards)
            for zone, by_seat in zip(book.extra_zones, secrets.zones, strict=True)
            for seat, cards in enumerate(by_seat)
        ),
        glimpses=tuple(layout.SavedGlimpse(*glimpse) for glimpse in secrets.glimpses),
        chance=secrets.chance,
    )


def _saved_seat(player: Player) -> layout.SavedSeat:
    holdings = player._holdings
    return layout.SavedSeat(
        name=holdings.name,
        coins=player.coins,
        hand=player._hand,
        workshop=player._workshop,
        market=player._market,
        crafts=saved_stacks(holdings.crafts),
        apprentices=holdings.apprentices,
        tools=holdings.tools,
        kings_items=saved_stacks(holdings.kings_items),
    )


def read_state(saved: layout.SavedState, rules: Rules, migrations: Migrations, path: str) -> State:
    reader = TableReader(rules._book, migrations, saved.players, path)
    pending = [
        reader.records.record(rules._book.parts.pending, record, f"{path}.pending[{index}]")
        for index, record in enumerate(saved.pending)
    ]
    secrets = Secrets(
        guild_deck=reader.cards(saved.guild_deck, "guild_deck"),
        resource_deck=reader.cards(saved.resource_deck, "resource_deck"),
        chance=saved.chance,
        glimpses=in_order(Glimpse(g.viewer, g.zone, g.seat, g.cards) for g in saved.glimpses),
        zones=tuple(
            tuple(_read_zone(reader, zone, saved, index) for _, index in owners)
            for zone, owners in reader.zone_slots(saved.zones)
        ),
        memory=tuple(
            tuple(_read_memory(reader, record, saved, index) for _, index in owners)
            for record, owners in reader.memory_slots(saved.memory)
        ),
    )
    state = new_state(
        rules,
        pending[0].seat if pending else None,
        tuple(read_player(reader, seat, index) for index, seat in enumerate(saved.players)),
        reader.cards(saved.warehouse, "warehouse"),
        reader.cards(saved.discards, "discards"),
        secrets,
        reader.turn(saved),
        reader.phase(saved.turn),
        saved.turn.taken,
        tuple(reversed(pending)),
    )
    check_state(state, path)
    draft = Draft(state)
    draft._refresh_influences()
    return draft._freeze()


def read_player(reader: TableReader, seat: layout.SavedSeat, index: int) -> Player:
    where = f"players[{index}]"
    return new_player(
        seat.coins,
        reader.sorted_cards(seat.hand, f"{where}.hand"),
        reader.pieces(seat.workshop, f"{where}.workshop"),
        reader.pieces(seat.market, f"{where}.market"),
        Holdings(
            seat.name,
            reader.stacks(seat.crafts, f"{where}.crafts"),
            reader.sorted_cards(seat.apprentices, f"{where}.apprentices"),
            reader.sorted_cards(seat.tools, f"{where}.tools"),
            reader.stacks(seat.kings_items, f"{where}.kings_items"),
        ),
    )


def _read_zone(reader: TableReader, zone: Any, saved: layout.SavedState, index: int | None) -> Any:
    if index is None:
        return ()
    read = reader.sorted_cards if is_sorted(zone) else reader.cards
    return read(saved.zones[index].cards, f"zones[{index}].cards")


def _read_memory(reader: TableReader, cls: Any, saved: layout.SavedState, index: int | None) -> Any:
    if index is None:
        return cls()
    data = {key: value for key, value in saved.memory[index].items() if key != "seat"}
    return reader.records.record(reader.book.parts.memory, data, f"{reader.path}.memory[{index}]")
