"""The actions that a player would reach for, legal or not.

They are kept few: one craft for each card, and of a plugin's actions only those that make sense
for the cards at hand.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import islice, product
from typing import Any

from dwarven_smithy._engine.book.inventory import BoundEffect
from dwarven_smithy._engine.extend.position import Position, face_maker
from dwarven_smithy._engine.table.tableau import Tableau
from dwarven_smithy._engine.turn.action_phase import Acting
from dwarven_smithy._engine.turn.craft_stacks import Keeping
from dwarven_smithy._records.actions import Action, Buy, Craft, Keep, Move, Place, Play, Sell
from dwarven_smithy._records.fields import shapes
from dwarven_smithy._records.state import Cards
from dwarven_smithy._records.zones import HAND, MARKET, WAREHOUSE, WORKSHOP, Zone

MOST_OF_ONE_CLASS = 32

_PLACES: tuple[Place, ...] = ("market", "workshop")
_SPARE_COINS = 100


class _Unhindered(Position):
    """Shows an offer what it would list if its seat were not short of coins or room."""

    __slots__ = ()

    def coins(self, seat: int) -> int:
        return super().coins(seat) + _SPARE_COINS

    def has_room(self, zone: Zone, seat: int | None = None) -> bool:
        return True


_unhindered = face_maker(_Unhindered)


def attempts(tableau: Tableau, seat: int, payment_for: Callable[[str], Cards]) -> Iterator[Action]:
    """At the decision on top of the stack. There may be repeats."""
    decision = tableau.pending[-1]
    menu = tableau.seat_rules[seat].menus[type(decision)]
    if isinstance(decision, Acting):
        yield from with_base_cards(tableau, seat, payment_for)
    elif isinstance(decision, Keeping):
        yield Keep(decision.tool)
    # These include whatever is forbidden.
    for action in menu.unrestricted(tableau, seat):
        if type(action) is not Craft or not isinstance(decision, Acting):
            yield action
    for action_class in menu.performers:
        yield from _every_form(action_class, len(tableau.names))
    for bound in menu.offers:
        yield from _would_offer(tableau, seat, bound)


def with_base_cards(
    tableau: Tableau, seat: int, payment_for: Callable[[str], Cards]
) -> Iterator[Action]:
    """Not swaps, as a move does as well wherever a swap is refused."""
    for card in tableau.cards(HAND, seat):
        yield from (Play(card, place) for place in _PLACES)
    for piece in tableau.cards(MARKET, seat):
        yield from (Move(piece, "workshop"), Sell(piece))
    for piece in tableau.cards(WORKSHOP, seat):
        yield Move(piece, "market")
    for card in tableau.cards(WAREHOUSE):
        yield from (Buy(card, place) for place in _PLACES)
    for zone in (HAND, MARKET, WORKSHOP):
        source: Any = zone.name
        for card in dict.fromkeys(tableau.book.ids_of[tableau.cards(zone, seat)]):
            if card in tableau.book.craftable:
                yield Craft(card, source, payment_for(card))


def _every_form(action_class: Any, seats: int) -> Iterator[Action]:
    """All the actions of a class that names no cards and no amounts."""
    fields = shapes(action_class)
    if any(s.is_tuple or s.sort not in ("bool", "choice", "seat") for s in fields.values()):
        return
    forms = product(*(shape.elements(seats, (), ()) for shape in fields.values()))
    for values in islice(forms, MOST_OF_ONE_CLASS):
        # The author's own validators may refuse it.
        with suppress(Exception):
            yield action_class(**dict(zip(fields, values, strict=True)))


def _would_offer(tableau: Tableau, seat: int, bound: BoundEffect) -> list[Action]:
    """What the offer would list if it were not spent, and coins and room were no object."""
    offer = bound.effect
    # With more coins there would only be more amounts, and no end to them.
    face = tableau.book.new_position if _has_amounts(offer.action) else _unhindered
    try:
        if not tableau.applies(bound, seat):
            return []
        position = face(tableau, bound.plugin, (bound, seat))
        listed = islice(offer.options(position, seat), MOST_OF_ONE_CLASS)
        return [action for action in listed if type(action) is offer.action]
    except Exception:
        return []  # It was never written for such a position.


def _has_amounts(action_class: type) -> bool:
    return any(shape.sort == "int" for shape in shapes(action_class).values())
