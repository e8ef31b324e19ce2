"""The intervals, against textbook values and by how often they hold the truth."""

import math
import random

import pytest

from dwarven_smithy.simulation._statistics import Products, Sums, difference, mean, share, student_t


def summed(observations):
    return Sums(*map(sum, zip(*map(Sums.of, observations), strict=True)))


def ends(estimate):
    return estimate.low, estimate.high


@pytest.mark.parametrize(
    ("hits", "games", "interval"),
    [(5, 10, (0.2366, 0.7634)), (0, 20, (0, 0.1611)), (81, 263, (0.2553, 0.3662))],
)
def test_a_yes_or_no_figure_has_wilsons_interval(hits, games, interval):
    sums = summed([(1, 1)] * hits + [(0, 1)] * (games - hits))
    assert ends(share(sums)) == pytest.approx(interval, abs=1e-4)


@pytest.mark.parametrize(
    ("freedom", "t"), [(1, 12.706), (5, 2.571), (6, 2.447), (10, 2.228), (120, 1.980)]
)
def test_students_t(freedom, t):
    assert student_t(freedom) == pytest.approx(t, rel=1e-3)


def test_a_mean_has_students_interval():
    margin = 2.776445 * math.sqrt(2.5 / 5)
    assert ends(mean(summed((n, 1) for n in range(1, 6)))) == pytest.approx(
        (3 - margin, 3 + margin)
    )


def test_too_few_games_leave_the_interval_open():
    assert ends(mean(summed([(7, 1)]))) == (-math.inf, math.inf)
    assert math.isnan(mean(Sums()).value)
    assert ends(share(Sums())) == (0, 1)


def test_players_whose_fates_are_one_count_as_one():
    games = [(n % 3 == 0, 1) for n in range(30)]
    assert share(summed((4 * y, 4 * x) for y, x in games)) == share(summed(games))


def test_a_paired_difference_is_the_mean_of_the_differences():
    chance = random.Random(1)
    pairs = [((n := chance.randrange(99), 1), (n + chance.randrange(5), 1)) for _ in range(30)]
    products = Products(*map(sum, zip(*(Products.of(*pair) for pair in pairs), strict=True)))
    paired = difference(summed(a for a, _ in pairs), summed(b for _, b in pairs), products)
    assert paired == mean(summed((b - a, 1) for (a, _), (b, _) in pairs))


@pytest.mark.parametrize("estimate", [mean, share])
def test_nineteen_intervals_in_twenty_hold_the_truth_though_players_share_their_luck(estimate):
    chance = random.Random(1)

    def game():
        seats, luck = chance.randint(1, 4), chance.choice([0.05, 0.55])
        return sum(chance.random() < luck for _ in range(seats)), seats

    intervals = [estimate(summed(game() for _ in range(80))) for _ in range(600)]
    assert 0.925 < sum(i.low <= 0.3 <= i.high for i in intervals) / 600 < 0.975
