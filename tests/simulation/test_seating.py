from collections import Counter
from itertools import combinations, product
from math import comb

import pytest

from dwarven_smithy.simulation import simulate
from dwarven_smithy.simulation._play.plan import line_up, seating, seating_count
from simulation.kit import Drawer, tiny


@pytest.mark.parametrize(("bots", "seats"), [(b, s) for s in range(1, 6) for b in range(1, s + 1)])
def test_every_even_seating_comes_once_and_each_bot_has_each_seat_in_turn(bots, seats):
    even = [
        order
        for order in product(range(bots), repeat=seats)
        if max(map(order.count, range(bots))) - min(map(order.count, range(bots))) <= 1
    ]
    seatings = [seating(n, bots, seats) for n in range(seating_count(bots, seats))]
    assert sorted(seatings) == even
    for start in range(0, len(seatings), bots):
        for taken in zip(*seatings[start : start + bots], strict=True):
            assert sorted(taken) == list(range(bots))


def test_a_short_run_at_a_big_table_gives_each_bot_all_its_neighbours():
    seatings = [seating(n, 10, 10) for n in range(2000)]
    follows = Counter((order[seat - 1], order[seat]) for order in seatings for seat in range(10))
    fair = 2000 / 9
    assert len(follows) == 90
    assert all(0.75 * fair < count < 1.25 * fair for count in follows.values())


@pytest.mark.parametrize(("bots", "size"), [(2, 2), (5, 2), (6, 4), (7, 3)])
def test_every_line_up_comes_once(bots, size):
    line_ups = [line_up(n, bots, size) for n in range(comb(bots, size))]
    assert sorted(line_ups) == list(combinations(range(bots), size))


@pytest.mark.parametrize(
    ("names", "players", "orders"), [("abc", 3, 6), ("ab", 4, 6), ("ab", 3, 6)]
)
def test_a_simulation_seats_its_bots_in_every_order(names, players, orders):
    games = []
    bots = dict.fromkeys(names, Drawer)
    simulate(2 * orders, players=players, bots=bots, rules=tiny(), seed=1, on_game=games.append)
    seen = Counter("".join(row["bot"] for row in game.rows) for game in games)
    assert list(seen.values()) == [2] * orders
