"""Filters a state down to what one seat knows."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import TypeVar

from dwarven_smithy._engine.book.rulebook import Rulebook
from dwarven_smithy._engine.knowledge.view_records import (
    BareView,
    RecordView,
    ZoneView,
    new_player_view,
    new_record_view,
    new_zone_view,
)
from dwarven_smithy._engine.table.state import checked_seat
from dwarven_smithy._engine.table.tableau import Tableau
from dwarven_smithy._engine.turn.play import legal, with_seat_to_act
from dwarven_smithy._records.fields import admits, hidden_fields, shapes
from dwarven_smithy._records.frozen import FrozenMap, quick_constructor
from dwarven_smithy._records.glimpses import known
from dwarven_smithy._records.pending import StateRecord
from dwarven_smithy._records.state import Cards, Stack
from dwarven_smithy._records.zones import DISCARDS, GUILD_DECK, HAND, RESOURCE_DECK, WAREHOUSE

V = TypeVar("V", bound=BareView)

_new_stack = quick_constructor(Stack)


def seen(tableau: Tableau, seat: int | None, new_view: Callable[..., V]) -> V:
    """`new_view` takes the fields of a `BareView`, in order."""
    if seat is not None and (type(seat) is not int or not 0 <= seat < len(tableau.names)):
        seat = checked_seat(seat, len(tableau.names))
    if len(tableau.pending) > 1 and seat is not None:
        tableau = with_seat_to_act(tableau, seat)
    book, glimpses, pending = tableau.book, tableau.glimpses, tableau.pending

    players = []
    for owner, name in enumerate(tableau.names):
        hand, workshop, market, apprentices, tools = tableau.base_zones(owner)
        crafts, kings_items = tableau.crafts[owner], tableau.kings_items[owner]
        counts = book.backs(hand)
        if owner != seat:
            if not (book.teams and tableau.sees(seat, HAND, owner)):
                hand = known(glimpses, seat, ("hand", owner)) if glimpses else ()
            crafts = crafts and _face_down(crafts)
            if kings_items and pending:
                kings_items = _face_down(kings_items)
        players.append(
            new_player_view(
                *(name, tableau.coins[owner], hand, counts, workshop, market),
                *(crafts, apprentices, tools, kings_items, tableau.limits(owner)),
            )
        )

    guild_top = known(glimpses, seat, ("guild", None)) if glimpses else ()
    resource_top = known(glimpses, seat, ("resource", None)) if glimpses else ()
    if len(pending) == 1 and len(shapes(type(pending[0]))) == 1:
        waiting = _without_fields(book.inventory.names[type(pending[0])], pending[0].seat)
    else:
        waiting = tuple(_record(book, record, seat, record.seat) for record in reversed(pending))
    to_act = pending[-1].seat if pending else None
    return new_view(
        tableau.rules,
        seat,
        to_act,
        legal(tableau) if seat == to_act else (),
        tuple(players),
        tableau.cards(WAREHOUSE),
        tableau.cards(DISCARDS),
        _deck("guild", guild_top, len(tableau.cards(GUILD_DECK))),
        _deck("resource", resource_top, len(tableau.cards(RESOURCE_DECK))),
        _zones(tableau, seat) if book.extra_zones else (),
        tableau.memory and _memory(tableau, seat),
        waiting,
        book.phases[tableau.phase].name,
        tableau.taken,
        tableau.counters,
        tableau.turn,
        tableau.phase,
    )


def _face_down(stacks: tuple[Stack, ...]) -> tuple[Stack, ...]:
    return tuple(
        [_new_stack(None, s.paid, s.could_be, s.waits) if s.could_be else s for s in stacks]
    )


@lru_cache(maxsize=1024)
def _deck(name: str, top: Cards, size: int) -> ZoneView:
    counts: Mapping[str, int] = FrozenMap({"guild": 0, "resource": 0, name: size})
    return new_zone_view(name, None, top, counts)


@lru_cache(maxsize=256)
def _without_fields(name: str, seat: int) -> tuple[RecordView, ...]:
    return (new_record_view(name, seat, FrozenMap()),)


def _zones(tableau: Tableau, viewer: int | None) -> tuple[ZoneView, ...]:
    book, views = tableau.book, []
    for zone in book.extra_zones:
        for owner in tableau.owners(zone):
            spot, cards = (book.inventory.names[zone], owner), tableau.cards(zone, owner)
            is_open = admits(zone.seen_by, viewer, owner)
            shown = cards if is_open else known(tableau.glimpses, viewer, spot)
            views.append(new_zone_view(*spot, shown, book.backs(cards)))
    return tuple(views)


def _memory(tableau: Tableau, viewer: int | None) -> tuple[RecordView, ...]:
    return tuple(
        _record(tableau.book, record, viewer, index if record.per_seat else None)
        for by_seat in tableau.memory
        for index, record in enumerate(by_seat)
    )


def _record(
    book: Rulebook, record: StateRecord, viewer: int | None, owner: int | None
) -> RecordView:
    left_out = ("seat", *hidden_fields(record, viewer, owner))
    fields = {name: getattr(record, name) for name in shapes(type(record)) if name not in left_out}
    return new_record_view(book.inventory.names[type(record)], owner, FrozenMap(fields))
