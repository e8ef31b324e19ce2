"""Keeps track of the hidden cards that each viewer has seen.

What a viewer knows must never depend on what it does not. So where it cannot tell whether a card
that it knew has left a hand, it forgets that card either way.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable
from functools import lru_cache

from dwarven_smithy._records.state import Cards, Glimpse

Glimpses = tuple[Glimpse, ...]
NamedLocation = tuple[str, int | None]


def known(glimpses: Glimpses, viewer: int | None, location: NamedLocation) -> Cards:
    zone, owner = location
    for glimpse in glimpses:
        if glimpse.viewer == viewer and glimpse.owner == owner and glimpse.zone == zone:
            return glimpse.cards
    return ()


def noted(
    glimpses: Glimpses,
    viewers: Iterable[int | None],
    location: NamedLocation,
    learn: Callable[[Cards], Cards],
) -> Glimpses:
    """`glimpses` with `learn` applied to what each of `viewers` knows of `location`."""
    zone, owner = location
    found = {glimpse[:3]: glimpse for glimpse in glimpses}
    for viewer in viewers:
        old = found.pop(key := (viewer, zone, owner), None)
        if cards := learn(old.cards if old else ()):
            found[key] = Glimpse(viewer, zone, owner, cards)
    return tuple([found[key] for key in sorted(found, key=_sort_key)])


def in_order(glimpses: Iterable[Glimpse]) -> Glimpses:
    return tuple(sorted(glimpses, key=lambda glimpse: _sort_key(glimpse[:3])))


# A viewer or an owner may be `None`, which sorts only as text.
_sort_key = lru_cache(maxsize=1024)(str)


def edited(
    glimpses: Glimpses, location: NamedLocation, edit: Callable[[int | None, Cards], Cards]
) -> Glimpses:
    """`glimpses` with `edit` applied to each viewer's knowledge of `location`."""
    (zone, owner), found = location, []
    for glimpse in glimpses:
        if glimpse.owner != owner or glimpse.zone != zone:
            found.append(glimpse)
        elif cards := edit(glimpse.viewer, glimpse.cards):
            is_same = cards is glimpse.cards
            found.append(glimpse if is_same else Glimpse(glimpse.viewer, zone, owner, cards))
    return tuple(found)


def shown(
    glimpses: Glimpses, viewer: int | None, location: NamedLocation, cards: Cards, *, is_pile: bool
) -> Glimpses:
    """`glimpses` once `viewer` has seen `cards`, which may be some that it knew already."""

    def learn(before: Cards) -> Cards:
        if is_pile:
            return cards if len(cards) > len(before) else before
        return tuple(sorted((Counter(before) | Counter(cards)).elements()))

    return noted(glimpses, [viewer], location, learn)
