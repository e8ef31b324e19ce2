import copy
import pickle
import random
import warnings
from functools import partial

import pytest

import dwarven_smithy as ds
from adapters.kit import GAMES, EndsAtOnce, Solo, Wager, cells, small
from dwarven_smithy.actions import Draw, End
from dwarven_smithy.bots import RandomBot
from dwarven_smithy.testing import arrange

gymnasium = pytest.importorskip("gymnasium")
numpy = pytest.importorskip("numpy")

from gymnasium.utils.env_checker import check_env  # noqa: E402

from dwarven_smithy.adapters.gymnasium import env  # noqa: E402


class Passive:
    """Ends each turn at once, and notes the seats that it is asked for."""

    def __init__(self):
        self.seats = set()

    def choose(self, view, actions):
        self.seats.add(view.seat)
        return actions[-1]


def finish(game, seed=0):
    """Play on at random, and return the rewards and the last info."""
    chance, rewards, terminated = random.Random(seed), [], False
    while not terminated:
        number = chance.choice(numpy.flatnonzero(game.action_masks()))
        observation, reward, terminated, truncated, info = game.step(number)
        assert observation in game.observation_space
        assert info["action_mask"].tolist() == game.action_masks().tolist()
        assert not truncated
        rewards.append(reward)
    return rewards, info


def number(game, action):
    (found,) = game.encoding.numbers(action, 0)
    return found


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "options",
    [
        {},
        {"players": 3, "rules": GAMES["oddities"](), "opponents": "random", "reward": "lead"},
        {"rules": small(), "seat": 1, "scaled": False, "render_mode": "ansi"},
    ],
)
def test_gymnasiums_own_checks_pass(options):
    warnings.filterwarnings("ignore", "the learner chose")  # The checks pay the mask no heed.
    check_env(env(**options))


def test_stable_baselines_finds_the_mask_through_the_wrappers_of_make():
    game = gymnasium.make("DwarvenSmithy-v0", rules=small(), opponents="random")
    _, info = game.reset(seed=1)
    assert game.get_wrapper_attr("action_masks")().tolist() == info["action_mask"].tolist()


@pytest.mark.parametrize("mode", ["sync", "async"])
def test_vector_environments_play_one_game_after_another(mode):
    games = gymnasium.make_vec("DwarvenSmithy-v0", 2, mode, rules=small(), opponents="random")
    try:
        _, info = games.reset(seed=1)
        games.action_space.seed(1)
        endings = numpy.zeros(2)
        while endings.min() < 2:
            assert numpy.array_equal(games.call("action_masks"), info["action_mask"])
            numbers = games.action_space.sample(tuple(info["action_mask"]))
            _, rewards, terminated, _, info = games.step(numbers)
            assert not rewards[~terminated].any()
            endings += terminated
    finally:
        games.close()


def test_a_seed_deals_the_game_of_new_game_and_fixes_all_that_follows():
    game = env(seat=0)
    game.reset(seed=numpy.int64(7))
    assert game.game_state == ds.new_game(2, seed=7)
    endings = []
    for game in (env(3, small(), "random"), env(3, small(), "random")):
        for seed in (7, None, None):
            game.reset(seed=seed)
            finish(game)
            endings.append((game.view().seat, game.game_state))
    assert endings[:3] == endings[3:]
    assert len(set(endings)) == 3


def test_the_seat_is_drawn_for_each_game_unless_it_is_given():
    def seats(game):
        for seed in range(20):
            game.reset(seed=seed)
            assert game.view().seat == game.game_state.to_act
            yield game.view().seat

    assert set(seats(env(3, small(), Passive()))) == {0, 1, 2}
    assert set(seats(env(3, small(), Passive(), seat=2))) == {2}


def test_a_list_of_opponents_sits_clockwise_from_the_learner():
    bots = [Passive(), Passive()]
    game = env(3, small(), bots, seat=1)
    game.reset(seed=1)
    finish(game)
    assert [bot.seats for bot in bots] == [{2}, {0}]


def test_a_class_or_function_makes_a_new_bot_for_each_game():
    seeds = []
    game = env(3, small(), [RandomBot, lambda seed: seeds.append(seed) or Passive()])
    game.reset(seed=1)
    game.reset()
    assert len(set(seeds)) == 2


@pytest.mark.parametrize(("coins", "last"), [(500, 1), (0, -1)])
def test_the_reward_for_the_win_comes_at_the_end(coins, last):
    game = env(2, small(), Passive(), seat=0)
    game.reset(options={"state": arrange(small(), coins=coins, others={1: {"coins": 250}})})
    rewards, _ = finish(game)
    assert rewards == [0] * (len(rewards) - 1) + [last]


def test_the_rewards_for_the_lead_come_as_it_changes_and_add_up_to_it():
    game = env(3, small(), "greedy", seat=0, reward="lead")
    others = {1: {"coins": 4}, 2: {"coins": 9}}
    start = arrange(small(), players=3, coins=9, market="ruby", others=others)
    assert game.reset(seed=1, options={"state": start})[1]["score"] == 9
    _, first, _, _, info = game.step(number(game, ds.parse_action("sell ruby", small())))
    assert (first, info["score"]) == (2, 11)
    rewards, info = finish(game)
    own, *rivals = ds.result(game.game_state).scores
    assert (first + sum(rewards), info["score"]) == (own - max(rivals), own)


def test_a_solo_games_lead_is_its_score():
    game = env(1, small(plugins=[Solo()]), reward="lead")
    game.reset(seed=1)
    rewards, info = finish(game)
    assert sum(rewards) == info["score"]


@pytest.mark.parametrize(("reward", "cost"), [("win", -1), ("lead", -1000)])
def test_a_forbidden_number_forfeits_the_game(reward, cost):
    game = env(rules=small(), seat=0, reward=reward)
    game.reset(seed=1)
    with pytest.warns(UserWarning, match="the mask forbids"):
        _, paid, terminated, _, info = game.step(number(game, Draw("guild")))
    assert info["illegal_action"] is True
    assert (paid, terminated, info["score"], info["action_mask"].any()) == (cost, True, 15, False)
    with pytest.raises(ds.SmithyError, match="call reset"):
        game.step(number(game, End()))
    game.reset(seed=1)
    _, paid, terminated, _, info = game.step(number(game, End()))
    assert (paid, terminated, "illegal_action" in info) == (0, False, False)


def test_the_observation_is_the_learners_view_with_its_half_spelt_action():
    game = env(2, GAMES["oddities"](), "random", seat=1)
    game.reset(seed=1)
    begun = game.encoding.numbers(Wager(95, 0, True), 1)[:1]
    observation, *_ = game.step(begun[0])
    assert (
        observation.tolist() == game.encoding.observe(ds.view(game.game_state, 1), begun).tolist()
    )
    assert len(cells(game.encoding, observation, "chosen")) == 1
    assert game.observation_space.high.max() == 1


def test_rendering_shows_the_learners_view(capsys):
    text, human = (env(seat=1, render_mode=mode) for mode in ("ansi", "human"))
    text.reset(seed=1)
    assert text.render() == str(ds.view(text.game_state, 1))
    human.reset(seed=1)
    assert capsys.readouterr().out == text.render() + "\n"


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda e: pickle.loads(pickle.dumps(e))])
def test_a_copy_goes_on_like_the_original(duplicate):
    game = env(2, small(), partial(RandomBot))
    game.reset(seed=1)
    twin = duplicate(game)
    assert finish(twin)[0] == finish(game)[0]
    assert twin.game_state == game.game_state


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"opponents": "gredy"}, "did you mean 'greedy'"),
        ({"opponents": ["greedy", "random"]}, "2 opponents, but the game has 1 other seat"),
        ({"opponents": 3}, "not 3"),
        ({"seat": 2}, "no seat 2"),
        ({"reward": "wins"}, "did you mean 'win'"),
        ({"scaled": "yes"}, "True or False"),
        ({"render_mode": "ascii"}, "ansi"),
    ],
)
def test_bad_options_are_refused(options, cause):
    with pytest.raises(ds.SmithyError, match=cause):
        env(rules=small(), **options)


def test_misuse_names_its_cause():
    game = env(rules=small())
    with pytest.raises(ds.SmithyError, match="call reset"):
        game.action_masks()
    with pytest.raises(ds.SmithyError, match="this encoding is for"):
        game.reset(options={"state": ds.new_game(2, seed=1)})
    game.reset(seed=1)
    with pytest.raises(ds.IllegalActionError, match="a whole number from 0 to"):
        game.step(End())
    with pytest.raises(ds.SmithyError, match="before seat 1 had a decision"):
        env(2, small(plugins=[EndsAtOnce()]), seat=1).reset(seed=1)


def test_a_mode_that_it_cannot_render_is_a_type_error_as_stable_baselines_expects():
    with pytest.raises(TypeError) as caught:
        env(render_mode="rgb_array")
    assert caught.value.option == "render_mode"
