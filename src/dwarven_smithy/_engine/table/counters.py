"""Counters on the copies of active cards.

Cards have no identity beyond their id. So a seat's active copies of a card are numbered in the
order in which they came, and those after one that leaves move down.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping

import attrs

from dwarven_smithy._records.state import CardCounters, Copy

MAX_COUNTERS = 1_000_000

AllCounters = tuple[CardCounters, ...]


def on(counters: AllCounters, copy: Copy) -> dict[str, int]:
    return {c.name: c.count for c in counters if (c.seat, c.card, c.copy) == copy}


def in_order(counters: Iterable[CardCounters]) -> AllCounters:
    return tuple(sorted(counters, key=lambda c: (c.seat, c.card, c.copy, c.name)))


def with_counts(counters: AllCounters, copy: Copy, counts: Mapping[str, int]) -> AllCounters:
    """`counters`, with just these `counts` on `copy`."""
    others = [c for c in counters if (c.seat, c.card, c.copy) != copy]
    return in_order([*others, *(CardCounters(*copy, *pair) for pair in counts.items() if pair[1])])


def without_copy(counters: AllCounters, copy: Copy) -> AllCounters:
    """`counters` once `copy` has left, and the later copies of its card have moved down."""
    kept = []
    for c in with_counts(counters, copy, {}):
        is_later = (c.seat, c.card) == (copy.seat, copy.card) and c.copy > copy.number
        kept.append(attrs.evolve(c, copy=c.copy - 1) if is_later else c)
    return tuple(kept)


def most_spent(counters: AllCounters, copies: Iterable[Copy]) -> Copy:
    """The copy that an id stands for when a card leaves: the one with the fewest counters."""
    return min(copies, key=lambda copy: sum(on(counters, copy).values()))
