"""Filters a state down to what one seat knows."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cache, lru_cache

from dwarven_smithy._api.pending import StateRecord
from dwarven_smithy._engine.glimpses import known
from dwarven_smithy._engine.play import legal_actions
from dwarven_smithy._engine.position import Position, checked_seat, not_a_state
from dwarven_smithy._engine.rulebook import Rulebook
from dwarven_smithy._engine.turn import Acting, Drawing
from dwarven_smithy._records.fields import hidden_fields, shapes
from dwarven_smithy._records.frozen import FrozenMap, quick_constructor
from dwarven_smithy._records.state import Cards, Stack, State
from dwarven_smithy._records.view import (
    RecordView,
    View,
    ZoneView,
    new_player_view,
    new_record_view,
    new_view,
    new_zone_view,
)

_new_stack = quick_constructor(Stack)


def view(state: State, seat: int | None) -> View:
    """What `seat` knows of the game. ``seat=None`` is a spectator."""
    if type(state) is not State:
        raise not_a_state(state)
    if seat is not None and (type(seat) is not int or not 0 <= seat < len(state.players)):
        seat = checked_seat(seat, len(state.players))
    book, secrets, pending = state.rules._book, state._secrets, state._pending
    glimpses = secrets.glimpses

    players = []
    for owner, player in enumerate(state.players):
        name, crafts, apprentices, tools, kings_items, influences = player._holdings
        hand = player._hand
        counts = book.backs(hand)
        if owner != seat:
            hand = known(glimpses, seat, ("hand", owner)) if glimpses else ()
            crafts = crafts and _face_down(crafts)
            if kings_items and pending:
                kings_items = _face_down(kings_items)
        players.append(
            new_player_view(
                *(name, player.coins, hand, counts, player._workshop, player._market),
                *(crafts, apprentices, tools, kings_items),
                book.perks[influences].limits or Position(state)._limits(owner),
            )
        )

    guild_top = known(glimpses, seat, ("guild", None)) if glimpses else ()
    resource_top = known(glimpses, seat, ("resource", None)) if glimpses else ()
    if len(pending) == 1 and type(pending[0]) in (Acting, Drawing):
        waiting = _standing(book.parts.names[type(pending[0])], pending[0].seat)
    else:
        waiting = tuple(_record(book, record, seat, record.seat) for record in reversed(pending))
    return new_view(
        state.rules,
        seat,
        state.to_act,
        legal_actions(state) if seat == state.to_act else (),
        tuple(players),
        state._warehouse,
        state._discards,
        _deck("guild", guild_top, len(secrets.guild_deck)),
        _deck("resource", resource_top, len(secrets.resource_deck)),
        secrets.zones and _zones(state, seat),
        secrets.memory and _memory(state, seat),
        waiting,
        book.phases[state._phase].name,
        state._taken,
        state._turn,
    )


def _face_down(stacks: tuple[Stack, ...]) -> tuple[Stack, ...]:
    return tuple([_new_stack(None, s.paid, s.could_be) if s.could_be else s for s in stacks])


@lru_cache(maxsize=1024)
def _deck(name: str, top: Cards, size: int) -> ZoneView:
    counts: Mapping[str, int] = FrozenMap({"guild": 0, "resource": 0, name: size})
    return new_zone_view(name, None, top, counts)


@cache
def _standing(name: str, seat: int) -> tuple[RecordView, ...]:
    return (new_record_view(name, seat, FrozenMap()),)


def _zones(state: State, viewer: int | None) -> tuple[ZoneView, ...]:
    book, views = state.rules._book, []
    for zone, by_seat in zip(book.extra_zones, state._secrets.zones, strict=True):
        for index, cards in enumerate(by_seat):
            spot = (book.parts.names[zone], index if zone.per_seat else None)
            is_open = zone.seen_by._admits(viewer, spot[1])
            shown = cards if is_open else known(state._secrets.glimpses, viewer, spot)
            views.append(new_zone_view(*spot, shown, book.backs(cards)))
    return tuple(views)


def _memory(state: State, viewer: int | None) -> tuple[RecordView, ...]:
    return tuple(
        _record(state.rules._book, record, viewer, index if record.per_seat else None)
        for by_seat in state._secrets.memory
        for index, record in enumerate(by_seat)
    )


def _record(
    book: Rulebook, record: StateRecord, viewer: int | None, owner: int | None
) -> RecordView:
    left_out = ("seat", *hidden_fields(record, viewer, owner))
    fields = {name: getattr(record, name) for name in shapes(type(record)) if name not in left_out}
    return new_record_view(book.parts.names[type(record)], owner, FrozenMap(fields))
