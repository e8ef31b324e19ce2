"""Keeps track of the hidden cards that each viewer has seen.

What a viewer knows must never depend on what it does not. So where it cannot tell whether a card
that it knew has left a hand, it forgets that card either way.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable

from dwarven_smithy._records.state import Cards, Glimpse

Glimpses = tuple[Glimpse, ...]
NamedSpot = tuple[str, int | None]


def known(glimpses: Glimpses, viewer: int | None, spot: NamedSpot) -> Cards:
    for glimpse in glimpses:
        if glimpse[:3] == (viewer, *spot):
            return glimpse.cards
    return ()


def noted(
    glimpses: Glimpses, viewer: int | None, spot: NamedSpot, cards: Iterable[str]
) -> Glimpses:
    """`glimpses` with all that `viewer` knows of `spot` set to `cards`."""
    others = [glimpse for glimpse in glimpses if glimpse[:3] != (viewer, *spot)]
    if cards := tuple(cards):
        others.append(Glimpse(viewer, *spot, cards))
    return in_order(others)


def in_order(glimpses: Iterable[Glimpse]) -> Glimpses:
    return tuple(sorted(glimpses, key=lambda glimpse: str(glimpse[:3])))


def edited(
    glimpses: Glimpses, spot: NamedSpot, edit: Callable[[int | None, Cards], Cards]
) -> Glimpses:
    """`glimpses` with `edit` applied to each viewer's knowledge of `spot`."""
    found = []
    for glimpse in glimpses:
        viewer, zone, owner, cards = glimpse
        if (zone, owner) != spot:
            found.append(glimpse)
        elif cards := edit(viewer, cards):
            found.append(Glimpse(viewer, zone, owner, cards))
    return tuple(found)


def shown(
    glimpses: Glimpses, viewer: int | None, spot: NamedSpot, cards: Cards, *, is_pile: bool
) -> Glimpses:
    """`glimpses` once `viewer` has seen `cards`, which may be some that it knew already."""
    before = known(glimpses, viewer, spot)
    if is_pile:
        return noted(glimpses, viewer, spot, cards if len(cards) > len(before) else before)
    return noted(glimpses, viewer, spot, sorted((Counter(before) | Counter(cards)).elements()))
