import copy
import pickle
from functools import partial

import pytest

import dwarven_smithy as ds
from adapters.kit import GAMES, NobodyWins, Wager, cells, small
from dwarven_smithy.actions import Draw, End
from dwarven_smithy.testing import arrange

checks = pytest.importorskip("pettingzoo.test")
numpy = pytest.importorskip("numpy")

from dwarven_smithy.adapters.pettingzoo import env, raw_env  # noqa: E402


def finish(game, choose=lambda numbers: numbers[0]):
    """Play on to the end, and return each agent's last reward and info."""
    rewards, infos = {}, {}
    for agent in game.agent_iter():
        observation, rewards[agent], terminated, _, infos[agent] = game.last()
        game.step(None if terminated else choose(observation["action_mask"].nonzero()[0]))
    return [rewards[a] for a in game.possible_agents], [infos[a] for a in game.possible_agents]


def number(game, action):
    (found,) = game.encoding.numbers(action, 0)
    return found


# The last observation of a game has an empty mask, which is right, but which api_test remarks on.
@pytest.mark.slow
@pytest.mark.filterwarnings("ignore:Action mask numpy array is all zeros")
@pytest.mark.parametrize(
    ("game", "players"),
    [
        *(("default", players) for players in (2, 3, 4)),
        *(("oddities", players) for players in (2, 3, 4)),
        *(("starter", 2), ("bazaar", 3), ("sealed-bids", 4)),
    ],
)
def test_pettingzoos_own_checks_pass(game, players):
    make = partial(env, players, GAMES[game]())
    checked = make()
    for seed, agent in enumerate(checked.possible_agents):
        checked.action_space(agent).seed(seed)
    checks.api_test(checked, num_cycles=1000)
    checks.seed_test(make, num_cycles=40)
    checks.render_test(make)


@pytest.mark.filterwarnings("ignore:Action mask numpy array is all zeros")
def test_pettingzoos_own_checks_pass_on_version_2():
    checked = env(version=2)
    for seed, agent in enumerate(checked.possible_agents):
        checked.action_space(agent).seed(seed)
    checks.api_test(checked, num_cycles=300)
    assert str(checked) == str(env()) == "dwarven_smithy_v2"


def test_the_state_is_every_seats_observation_from_seat_0():
    game = env(3, small())
    game.reset(seed=1)
    game.step(number(game, End()))
    assert game.state() in game.state_space
    for seat, row in enumerate(game.state().reshape(3, -1)):
        assert row.tolist() == game.encoding.observe(ds.view(game.game_state, seat)).tolist()


def test_the_score_is_there_from_the_reset_on_and_after_an_illegal_number():
    game = env(rules=small())
    start = arrange(small(), coins=3, market="ruby", kings_items="orb")
    game.reset(options={"state": start})
    assert game.infos == {"player_0": {"score": 14}, "player_1": {"score": 15}}
    game.step(number(game, ds.parse_action("sell ruby", small())))
    assert game.last()[-1] == {"score": 16}
    game.step(number(game, Draw("guild")))
    assert finish(game) == ([-1, 0], [{"score": 16}, {"score": 15}])


@pytest.mark.parametrize("bad", [None, -1, 10**6, End()])
def test_the_wrappers_refuse_what_is_no_number_and_the_game_goes_on(bad):
    game = env(rules=small())
    game.reset(seed=1)
    with pytest.raises(AssertionError, match="not in action space"):
        game.step(bad)
    assert sum(finish(game)[0]) == 0


def test_the_wrappers_ask_for_a_reset_first():
    with pytest.raises(AttributeError, match="agents cannot be accessed before reset"):
        len(env().agents)


def test_a_seed_deals_the_game_of_new_game_and_fixes_the_games_after_it():
    first, second = env(3), env(3)
    deals = []
    for game in (first, second):
        game.reset(seed=numpy.int64(7))
        assert game.game_state == ds.new_game(3, seed=7)
        for _ in range(2):
            game.reset()
            deals.append(game.game_state)
    assert deals[:2] == deals[2:]
    assert deals[0] != deals[1]


def test_without_a_seed_games_differ():
    first, second = env(), env()
    first.reset()
    second.reset()
    assert first.game_state != second.game_state


@pytest.mark.parametrize("kind", [int, numpy.int32, numpy.int64, numpy.uint16, numpy.array])
def test_a_number_does_what_its_action_does(kind):
    game = env(rules=small())
    game.reset(seed=1)
    expected = ds.apply(game.game_state, End())
    game.step(kind(number(game, End())))
    assert game.game_state == expected


def test_an_illegal_number_loses_the_game_as_in_pettingzoos_board_games():
    game = env(3, small())
    game.reset(seed=1)
    game.step(number(game, Draw("guild")))
    assert all(game.terminations.values())
    assert finish(game)[0] == [-1, 0, 0]
    game.reset(seed=1)
    assert sum(finish(game)[0]) == pytest.approx(0)


def test_the_bare_environment_says_why_a_number_is_illegal_and_changes_nothing():
    game = raw_env(rules=small())
    game.reset(options={"state": arrange(small(), hand="axe", workshop="iron, ruby")})
    before = game.game_state
    craft = ds.parse_action("craft axe from hand with iron iron ruby", small())
    with pytest.raises(ds.IllegalActionError) as caught:
        game.step(number(game, craft))
    assert str(caught.value) == str(ds.why_not(before, craft))
    for bad in (None, -1, End(), game.encoding.action_names.index("craft.card = axe")):
        with pytest.raises(ds.IllegalActionError):
            game.step(bad)
    assert game.game_state is before
    assert cells(game.encoding, game.observe("player_0")["observation"], "chosen") == {}


def test_a_spelt_action_waits_for_its_last_number_and_others_see_nothing_of_it():
    game = env(rules=GAMES["oddities"]())
    game.reset(seed=1)
    before, onlooker = game.game_state, game.observe("player_1")
    *begun, last = game.encoding.numbers(Wager(95, 1, True), 0)
    for count, letter in enumerate(begun, 1):
        game.step(letter)
        assert (game.game_state, game.agent_selection) == (before, "player_0")
        assert len(cells(game.encoding, game.last()[0]["observation"], "chosen")) == count
        numpy.testing.assert_equal(game.observe("player_1"), onlooker)
    assert not onlooker["action_mask"].any()
    game.step(last)
    assert game.game_state == ds.apply(before, Wager(95, 1, True))


@pytest.mark.parametrize(
    ("coins", "plugins", "rewards"),
    [
        ((9, 1), [], [1, -1]),
        ((5, 5), [], [0, 0]),
        ((1, 9, 1), [], [-0.5, 1, -0.5]),
        ((9, 1, 9), [], [0.25, -0.5, 0.25]),
        ((9, 1), [NobodyWins()], [-1, -1]),
    ],
)
def test_rewards_come_at_the_end(coins, plugins, rewards):
    rules, others = small(plugins=plugins), {n: {"coins": c} for n, c in enumerate(coins) if n}
    game = env(len(coins), rules)
    game.reset(options={"state": arrange(rules, players=len(coins), coins=coins[0], others=others)})
    passive = [number(game, action) for action in (End(), Draw("resource"), Draw("guild"))]
    outcome = finish(game, lambda numbers: next(n for n in passive if n in numbers))
    assert outcome == (rewards, [{"score": score} for score in coins])


def test_rendering_shows_the_view_of_the_agent_to_act(capsys):
    text, human = env(render_mode="ansi"), env(render_mode="human")
    text.reset(seed=1)
    assert text.render() == str(ds.view(text.game_state, 0)) == str(text.view("player_0"))
    human.reset(seed=1)
    assert capsys.readouterr().out == text.render() + "\n"


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda e: pickle.loads(pickle.dumps(e))])
def test_a_copy_goes_on_like_the_original(duplicate):
    game = env(rules=GAMES["oddities"]())
    game.reset(seed=1)
    game.step(game.encoding.numbers(Wager(95, 1, True), 0)[0])
    twin = duplicate(game)
    for each in (game, twin):
        finish(each, lambda numbers: numbers[len(numbers) // 2])
    assert twin.game_state == game.game_state


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"players": 5}, "the nearest is 4"),
        ({"rules": "starter"}, "must be a Rules"),
        ({"render_mode": "ascii"}, "ansi"),
        ({"version": 3}, "no version 3"),
    ],
)
def test_bad_options_are_refused(options, cause):
    with pytest.raises(ds.RulesError, match=cause):
        env(**options)


def test_misuse_names_its_cause():
    game = raw_env(rules=small())
    with pytest.raises(ds.SmithyError, match="call reset"):
        game.observe("player_0")
    with pytest.raises(ds.SmithyError, match="this encoding is for"):
        game.reset(options={"state": ds.new_game(2, seed=1)})
    game.reset(seed=1)
    with pytest.raises(ds.SmithyError, match="did you mean 'player_1'"):
        game.observe("player1")
    finish(game)
    with pytest.raises(ds.SmithyError, match="is over"):
        game.step(0)
    with pytest.raises(ds.RulesError, match="is over"):
        game.reset(options={"state": game.game_state})
