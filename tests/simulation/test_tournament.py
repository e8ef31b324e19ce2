import json
import math
import random
from collections import Counter
from itertools import combinations, permutations, product

import pytest

import dwarven_smithy as ds
from dwarven_smithy.events import Crafted
from dwarven_smithy.plugin import Trigger, hookimpl
from dwarven_smithy.simulation import simulate, tournament
from dwarven_smithy.simulation._ratings import ratings
from dwarven_smithy.simulation._statistics import Products, Sums
from simulation.kit import Cheat, Crafter, Drawer, Flaky, NobodyWins, tiny


class SoreLoser(Crafter):
    def choose(self, view, actions):
        if view.players[view.seat].coins < max(player.coins for player in view.players):
            raise RuntimeError("flips the table")
        return super().choose(view, actions)


def test_each_deal_is_played_in_every_seating_by_each_line_up_in_turn():
    games = []
    bots = dict.fromkeys("abcd", Drawer)
    run = tournament(20, players=3, bots=bots, rules=tiny(), seed=1, on_game=games.append)
    assert (run.games, run.deals, run.interrupted) == (24, 4, False)
    assert [game.number for game in games] == list(range(24))
    seatings = [tuple(row["bot"] for row in game.rows) for game in games]
    assert sorted(seatings) == list(permutations("abcd", 3))
    deals = Counter(
        (game.match().state_at(0), frozenset(order))
        for game, order in zip(games, seatings, strict=True)
    )
    assert list(deals.values()) == [6] * 4


@pytest.mark.parametrize("players", [2, 3])
def test_two_copies_of_a_bot_come_out_exactly_even(players):
    run = tournament(12, players=players, bots={"a": Crafter, "b": Crafter}, rules=tiny(), seed=1)
    assert run.head_to_head["a"]["b"].value == 0.5
    assert run.ratings["a"].value == 0
    assert run.ratings["a"].low < 0 < run.ratings["a"].high


def test_the_stronger_bot_comes_first_and_the_table_is_its_own_mirror():
    run = tournament(
        90, bots={"idle": Drawer, "busy": Crafter, "too": Drawer}, rules=tiny(), seed=1
    )
    assert next(iter(run.ratings)) == "busy"
    assert run.ratings["busy"].low > run.ratings["idle"].high
    assert sum(rating.value for rating in run.ratings.values()) == pytest.approx(0, abs=1e-6)
    ahead, behind = run.head_to_head["busy"]["idle"], run.head_to_head["idle"]["busy"]
    assert ahead.low > 0.5
    assert (ahead.value + behind.value, ahead.low + behind.high) == pytest.approx((1, 1))
    assert "idle against too" in str(run) or "too against idle" in str(run)
    assert json.loads(run.to_json())["release"] == ds.__version__
    assert ds.__version__ in str(run)
    assert json.loads(run.to_json())["head_to_head"]["busy"]["idle"]["value"] == ahead.value


def test_a_bot_gains_nothing_by_crashing_when_it_is_behind():
    run = {"bots": [SoreLoser, Crafter], "rules": tiny(), "seed": 1}
    flattered, rated = simulate(80, **run), tournament(80, **run)
    assert flattered.wins_by_bot["SoreLoser"].value > 0.6
    assert flattered.crashed_by_bot == {"SoreLoser": flattered.crashed, "Crafter": 0}
    words = " ".join(str(flattered).split())
    assert f"{flattered.crashed} by the bot SoreLoser" in words
    assert "may have bent" in words
    assert (rated.games, rated.crashed, rated.forfeits["Crafter"]) == (80, 0, 0)
    assert rated.wins_by_bot["SoreLoser"].value <= 0.5
    assert f"SoreLoser forfeited {rated.forfeits['SoreLoser']} games" in " ".join(
        str(rated).split()
    )


class Mute(Drawer):
    def choose(self, view, actions):
        return None


class Quitter(Drawer):
    def choose(self, view, actions):
        raise SystemExit


def unborn(seed):
    raise OSError


@pytest.mark.parametrize("bot", [Cheat, Mute, Quitter, unborn])
def test_a_forfeit_is_a_loss_to_each_rival_and_says_nothing_about_the_others(bot):
    run = tournament(6, players=3, bots={"x": bot, "a": Drawer, "b": Crafter}, rules=tiny(), seed=1)
    assert run.forfeits == {"x": 6, "a": 0, "b": 0}
    assert [run.wins_by_bot[name].value for name in "xab"] == [0, 0.5, 0.5]
    assert run.head_to_head["a"]["x"].value == run.head_to_head["b"]["x"].value == 1
    assert math.isnan(run.head_to_head["a"]["b"].value)
    assert {crash.bot for crash in run.crashes} == {"x"}


def test_a_plugins_crash_is_no_bots_forfeit():
    class Brittle:
        name = "brittle"

        @hookimpl
        def smithy_triggers(self):
            yield Trigger(Crafted, lambda *_: 1 / 0)

    run = tournament(10, bots=[Crafter, Drawer], rules=tiny(plugins=[Brittle]), seed=1)
    assert run.crashed == 10 - run.games > 0
    assert set(run.forfeits.values()) == {0}
    assert "by a plugin" in " ".join(str(run).split())


def test_where_no_seat_wins_the_scores_still_rank_the_bots():
    run = tournament(30, bots=[Crafter, Drawer], rules=tiny(plugins=[NobodyWins]), seed=1)
    assert run.wins_by_bot["Crafter"].value == 0
    assert run.head_to_head["Crafter"]["Drawer"].low > 0.5


def test_processes_give_the_same_tournament():
    run = {"bots": [Flaky, Crafter, Drawer], "rules": tiny(), "seed": 1}
    assert tournament(30, jobs=2, **run) == tournament(30, **run)


def test_a_bot_that_has_not_played_has_no_rating():
    run = tournament(1, bots=dict.fromkeys("abc", Drawer), rules=tiny(), seed=1)
    assert [math.isnan(rating.value) for rating in run.ratings.values()] == [False, False, True]
    assert json.loads(run.to_json())["ratings"]["c"] == {"value": None, "low": None, "high": None}


def rated(bots, deals):
    """Each deal gives each of its pairs the first one's points, and the points at stake."""
    pairs, products = {}, {}
    for deal in deals:
        for pair, seen in deal.items():
            pairs.setdefault(pair, []).append(Sums.of(seen))
        for a, b in product(deal, repeat=2):
            products.setdefault((a, b), []).append(Products.of(deal[a], deal[b]))

    def summed(lists, kind):
        return {key: kind(*map(sum, zip(*terms, strict=True))) for key, terms in lists.items()}

    return ratings(bots, summed(pairs, Sums), summed(products, Products), len(deals))


def test_odds_of_ten_to_one_are_400_points():
    strong, weak = rated(2, [{(0, 1): (2, 2)}] * 10_000 + [{(0, 1): (0, 2)}] * 1000)
    assert strong.value - weak.value == pytest.approx(400, abs=0.2)


def test_a_ladder_of_clean_sweeps_has_finite_ratings_in_order():
    sweeps = [{pair: (4, 4)} for pair in combinations(range(12), 2)] * 50
    values = [rating.value for rating in rated(12, sweeps)]
    assert values == sorted(values, reverse=True)
    assert all(map(math.isfinite, values))


def test_nineteen_intervals_in_twenty_hold_the_true_rating_though_pairs_share_a_game():
    chance, strengths = random.Random(1), [0.6, 0.0, -0.6]

    def deal():
        # With this noise, each two finish as Bradley and Terry's model has it.
        shown = [strength - math.log(chance.expovariate(1)) for strength in strengths]
        return {(a, b): (4 * (shown[a] > shown[b]), 4) for a, b in combinations(range(3), 2)}

    found = [rated(3, [deal() for _ in range(60)])[0] for _ in range(300)]
    truth = 0.6 * 400 / math.log(10)
    assert 0.915 < sum(rating.low <= truth <= rating.high for rating in found) / 300 < 0.985


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"bots": ["greedy"]}, "takes 2 to 64 bots, not 1"),
        ({"bots": ["greedy", "random", "greedy"]}, "'greedy' is entered twice"),
        ({"players": 1, "rules": ds.Rules(min_players=1)}, "a game for one player"),
        (
            {
                "bots": dict.fromkeys("abcdefg", "random"),
                "players": 7,
                "rules": ds.Rules(max_players=7),
            },
            "5,040 seatings",
        ),
        ({"bots": ["greedy", "search:iteration=5"]}, "did you mean 'iterations'"),
        ({"bots": ["greedy", "search:iterations=0"]}, "iterations"),
        ({"on_game": []}, "on_game must be a function"),
    ],
)
def test_bad_arguments_are_refused_with_the_cause(arguments, message):
    with pytest.raises(ds.SmithyError, match=message):
        tournament(2, **{"bots": ["greedy", "random"], **arguments})
