"""Who sits where. Bots are numbers here, and a seating gives each seat's bot.

Seatings and line-ups are found by their number, because there can be too many to list.
"""

from __future__ import annotations

from functools import cache
from math import comb, gcd

BotOrder = tuple[int, ...]


def seating_count(bots: int, seats: int) -> int:
    """The ways to fill the seats so that no bot has two seats more than another."""
    return _ways_to_finish((0,) * bots, seats)


def seating(number: int, bots: int, seats: int) -> BotOrder:
    """Each of those ways in turn. In every `bots` seatings, each bot has each seat once."""
    group, shift = divmod(number, bots)
    rank = _scattered(group, seating_count(bots, seats) // bots)
    order = [0]
    while len(order) < seats:
        for step in range(1, bots + 1):
            longer = [*order, (order[-1] + step) % bots]
            ways = _ways_to_finish(tuple(sorted(map(longer.count, range(bots)))), seats)
            if rank < ways:
                break
            rank -= ways
        order = longer
    return tuple((bot + shift) % bots for bot in order)


def line_up(number: int, bots: int, size: int) -> tuple[int, ...]:
    """Each choice of `size` bots in turn."""
    rank = _scattered(number, comb(bots, size))
    chosen: list[int] = []
    for bot in range(bots):
        if len(chosen) == size:
            break
        with_this_bot = comb(bots - bot - 1, size - len(chosen) - 1)
        if rank < with_this_bot:
            chosen.append(bot)
        else:
            rank -= with_this_bot
    return tuple(chosen)


def _scattered(number: int, count: int) -> int:
    """Visits all of `count` ranks in long strides, so that a short run is a fair sample too."""
    stride = count * 618 // 1000
    while gcd(stride, count) != 1:
        stride += 1
    return number * stride % count


@cache
def _ways_to_finish(seats_held: tuple[int, ...], seats: int) -> int:
    """`seats_held` is sorted, and tells how many seats each bot has so far."""
    if seats_held[-1] > -(-seats // len(seats_held)):
        return 0
    if sum(seats_held) == seats:
        return int(seats_held[-1] - seats_held[0] <= 1)
    return sum(
        _ways_to_finish(tuple(sorted((*seats_held[:bot], held + 1, *seats_held[bot + 1 :]))), seats)
        for bot, held in enumerate(seats_held)
    )
