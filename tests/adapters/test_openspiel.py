import pickle
import random
import subprocess
import sys

import pytest

import dwarven_smithy as ds
from adapters.kit import GAMES, NobodyWins, Solo, Wager, small
from dwarven_smithy.actions import Draw
from dwarven_smithy.bots import RandomBot

pyspiel = pytest.importorskip("pyspiel")
numpy = pytest.importorskip("numpy")

from open_spiel.python import observation, rl_environment  # noqa: E402
from open_spiel.python.algorithms import evaluate_bots, ismcts, mcts  # noqa: E402

from dwarven_smithy.adapters.openspiel import register, spiel_bot  # noqa: E402


def load(game, players=2):
    name = f"smithy_{game.replace('-', '_')}"
    register(name, GAMES[game]())
    return pyspiel.load_game(name, {"players": players})


def played(game, steps=0, seed=0):
    """A state after the deal and some random choices."""
    state, chance = game.new_initial_state(), random.Random(seed)
    for _ in range(game.max_chance_nodes_in_history() + steps):
        if not state.is_terminal():
            state.apply_action(chance.choice(state.legal_actions()))
    return state


def take(state, *actions):
    encoding = state.get_game().encoding
    for action in actions:
        if isinstance(action, str):
            action = ds.parse_action(action, encoding.rules)
        for number in encoding.numbers(action, state.current_player()):
            state.apply_action(number)
    return state


def knowledge(state, seat):
    return (
        state.information_state_string(seat),
        state.information_state_tensor(seat),
        state.observation_tensor(seat),
    )


@pytest.mark.slow
def test_random_sim_test_passes_on_the_default_game():
    game = pyspiel.load_game("dwarven_smithy")
    pyspiel.random_sim_test(game, num_sims=1, serialize=True, verbose=False)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("game", "players"), [("small", 3), ("small", 4), ("oddities", 2), ("sealed-bids", 3)]
)
def test_random_sim_test_passes_on_other_rules(game, players):
    pyspiel.random_sim_test(load(game, players), num_sims=1, serialize=True, verbose=False)


def test_a_solo_game_is_not_zero_sum():
    register("smithy_solo", small(plugins=[Solo()]))
    alone, together = (pyspiel.load_game("smithy_solo", {"players": n}) for n in (1, 2))
    assert alone.get_type().utility == pyspiel.GameType.Utility.GENERAL_SUM
    assert together.get_type().utility == pyspiel.GameType.Utility.ZERO_SUM
    pyspiel.random_sim_test(alone, num_sims=1, serialize=True, verbose=False)


def test_a_game_starts_from_an_engine_state_and_its_copies_do_too():
    game = load("small")
    start = played(game, 25).game_state
    state = game.new_initial_state(start)
    assert (state.game_state, state.current_player()) == (start, start.to_act)
    state.apply_action(state.legal_actions()[0])
    for twin in (state.clone(), serialized(state)):
        assert (twin.game_state, knowledge(twin, 0)) == (state.game_state, knowledge(state, 0))
    with pytest.raises(ds.SmithyError, match="this encoding is for"):
        game.new_initial_state(ds.new_game(2, seed=1))
    with pytest.raises(ds.SmithyError, match="State"):
        game.new_initial_state("a position")


def test_a_bot_plays_the_game_that_it_would_play_in_the_engine():
    game = load("oddities")
    expected = ds.new_game(2, seed=1, rules=game.encoding.rules)
    state, bots = game.new_initial_state(expected), [RandomBot(seed) for seed in (0, 1)]
    while not expected.is_over:
        view = ds.view(expected, expected.to_act)
        expected = ds.apply(expected, bots[view.seat].choose(view, view.actions))
    bots = [spiel_bot("random", seed=0), spiel_bot(RandomBot(1))]
    evaluate_bots.evaluate_bots(state, bots, numpy.random.RandomState(0))
    assert state.game_state == expected


def test_the_bundled_bots_play_in_openspiels_own_loop():
    game = load("small")
    bots = [spiel_bot("greedy", seed=1), pyspiel.make_uniform_random_bot(1, 1)]
    assert isinstance(bots[0], pyspiel.Bot)
    assert pyspiel.evaluate_bots(game.new_initial_state(), bots, 1) == [1, -1]


def test_a_bot_finishes_an_action_that_another_began():
    game = load("oddities")
    state, bot = played(game), spiel_bot("random", seed=1)
    state.apply_action(game.encoding.numbers(Wager(1_000_000, 1, True), 0)[0])
    before = state.game_state
    while state.game_state is before:
        state.apply_action(bot.step(state))
    assert state.game_state == ds.apply(before, Wager(1_000_000, 1, True))


def test_a_bot_refuses_another_game_and_the_deal():
    with pytest.raises(ds.SmithyError, match="plays Dwarven Smithy"):
        spiel_bot("random").step(pyspiel.load_game("tic_tac_toe").new_initial_state())
    with pytest.raises(ds.SmithyError, match="no seat is to act"):
        spiel_bot("random").step(load("small").new_initial_state())


class Coins(mcts.Evaluator):
    """Much quicker than a rollout."""

    def evaluate(self, state):
        return [player.coins / 100 for player in state.game_state.players]

    def prior(self, state):
        actions = state.legal_actions()
        return [(action, 1 / len(actions)) for action in actions]


@pytest.mark.slow
@pytest.mark.parametrize("name", ["default", "small", "oddities", "sealed-bids"])
def test_ismcts_plays_a_whole_game(name):
    game = pyspiel.load_game("dwarven_smithy") if name == "default" else load(name)
    chance, samples = numpy.random.RandomState(1), random.Random(1)
    evaluator = mcts.RandomRolloutEvaluator(1, chance) if name == "small" else Coins()
    bot = ismcts.ISMCTSBot(game, evaluator, uct_c=1.0, max_simulations=2, random_state=chance)
    if name != "small":  # There, OpenSpiel's own sampler is tried, which takes no seed.
        bot.set_resampler(lambda state, seat: state.resample_from_infostate(seat, samples.random))
    state = played(game)
    while not state.is_terminal():
        state.apply_action(bot.step(state))
    assert state.game_state.is_over
    assert sum(state.returns()) == 0


def test_chance_deals_different_games_and_a_history_replays():
    game = pyspiel.load_game("dwarven_smithy")
    assert game.new_initial_state().is_chance_node()
    assert len({played(game, seed=seed).game_state for seed in range(5)}) == 5
    state, again = played(game, 60), game.new_initial_state()
    for number in state.history():
        again.apply_action(number)
    assert (again.game_state, knowledge(again, 1)) == (state.game_state, knowledge(state, 1))


def serialized(state):
    text = pyspiel.serialize_game_and_state(state.get_game(), state)
    return pyspiel.deserialize_game_and_state(text)[1]


@pytest.mark.parametrize(
    "duplicate", [lambda s: s.clone(), serialized, lambda s: pickle.loads(pickle.dumps(s))]
)
def test_a_copy_made_in_the_middle_of_an_action_goes_on_identically(duplicate):
    game = load("oddities")
    state, chance = played(game), random.Random(1)
    state.apply_action(game.encoding.numbers(Wager(95, 1, True), 0)[0])
    twin = duplicate(state)
    while not state.is_terminal():
        assert twin.legal_actions() == state.legal_actions()
        number = chance.choice(state.legal_actions())
        state.apply_action(number)
        twin.apply_action(number)
    assert (twin.game_state, knowledge(twin, 0)) == (state.game_state, knowledge(state, 0))


@pytest.mark.slow
def test_a_pickled_game_works_in_another_process():
    state = played(pyspiel.load_game("dwarven_smithy", {"players": 3}), 40)
    code = (
        "import pickle, sys; game, state = pickle.load(sys.stdin.buffer); "
        "game.new_initial_state(); print(state.information_state_string(2)); "
        "from dwarven_smithy.adapters.openspiel import register; "
        "register('another', game.encoding.rules)"
    )
    sent = pickle.dumps((state.get_game(), state))
    done = subprocess.run([sys.executable, "-c", code], input=sent, capture_output=True, check=True)
    assert done.stdout.decode().splitlines() == state.information_state_string(2).splitlines()


@pytest.mark.parametrize("name", ["default", "oddities", "sealed-bids"])
def test_resampling_changes_the_secrets_and_keeps_what_the_seat_knows(name):
    game, chance = load(name, 3), random.Random(2)
    state = played(game)
    for step in range(60):
        seat = step % 3
        first, second = (state.resample_from_infostate(seat, chance.random) for _ in range(2))
        assert len({first.game_state, second.game_state, state.game_state}) == 3
        assert knowledge(first, seat) == knowledge(state, seat)
        assert first.legal_actions(seat) == state.legal_actions(seat)
        state.apply_action(chance.choice(state.legal_actions()))


def test_the_information_state_does_not_tell_the_seed():
    cards = [
        ds.Card(id="iron", kind="metal", copies=30, value=1, price=1),
        ds.Card(id="axe", kind="item", copies=9, value=5, recipe="iron"),
    ]
    register("smithy_without_luck", ds.Rules(cards=cards))
    game = pyspiel.load_game("smithy_without_luck")
    first, second = (
        take(played(game, seed=seed), "play iron to market", "end", Draw("guild"))
        for seed in (1, 2)
    )
    assert first.game_state != second.game_state
    assert all(knowledge(first, seat) == knowledge(second, seat) for seat in (0, 1))


def test_the_information_state_recalls_the_order_of_play():
    state = played(load("small"))
    plays = [action for action in ds.legal_actions(state.game_state) if "play" in str(action)]
    one, other = take(state.clone(), plays[0], plays[-1]), take(state, plays[-1], plays[0])
    for seat in (0, 1):
        assert one.observation_string(seat) == other.observation_string(seat)
        assert one.information_state_string(seat) != other.information_state_string(seat)
        assert one.information_state_tensor(seat) != other.information_state_tensor(seat)


def test_the_information_state_tensor_is_the_observation_and_64_bits():
    game = load("small")
    for state in (game.new_initial_state(), played(game, 20)):
        tensor = state.information_state_tensor(1)
        assert len(tensor) == game.information_state_tensor_size()
        assert (tensor[:-64], set(tensor[-64:])) == (state.observation_tensor(1), {0, 1})


def test_a_secret_choice_is_in_no_other_seats_information_state():
    state = played(load("oddities"))
    low, high = (take(state.clone(), Wager(stake, 1, True)) for stake in (-5, 95))
    assert knowledge(low, 0) != knowledge(high, 0)
    assert knowledge(low, 1) == knowledge(high, 1)


def test_the_observation_is_the_encodings():
    game = pyspiel.load_game("dwarven_smithy(players=3)")
    state = played(game, 30)
    expected = game.encoding.observe(ds.view(state.game_state, 2))
    assert state.observation_tensor(2) == expected.tolist()
    observer = observation.make_observation(game)
    observer.set_from(state, 2)
    assert observer.dict["coins"].tolist() == [state.game_state.players[n].coins for n in (2, 0, 1)]


def test_the_reinforcement_learning_environment_runs_a_game():
    sampler = rl_environment.ChanceEventSampler(seed=1)
    game = rl_environment.Environment(load("small"), chance_event_sampler=sampler)
    now, chance = game.reset(), random.Random(1)
    while not now.last():
        now = game.step([chance.choice(now.observations["legal_actions"][now.current_player()])])
    assert now.rewards == game.get_state.returns()


def test_the_parameters_choose_the_rules(tmp_path):
    path = tmp_path / "my cards.csv"
    path.write_text("id,kind,copies,value,price,recipe\niron,metal,40,1,2,\naxe,item,9,5,,iron\n")
    options = {"variant": "starter", "last_round": "equal-turns"}
    given = {"players": 3, "plugins": "open-market", "cards": str(path), **options}
    state = serialized(played(pyspiel.load_game("dwarven_smithy", given), 5))
    rules = ds.Rules(cards=ds.load_cards(path), plugins=["open-market"], **options)
    assert state.get_game().encoding.rules == state.game_state.rules == rules
    assert state.num_players() == 3


def test_a_game_that_nobody_may_win_is_not_zero_sum():
    register("smithy_lost", small(plugins=[NobodyWins()]))
    game = pyspiel.load_game("smithy_lost")
    assert game.get_type().utility == pyspiel.GameType.Utility.GENERAL_SUM
    assert played(game, 10_000).returns() == [-1, -1]


@pytest.mark.parametrize(
    ("parameters", "cause"),
    [
        ({"players": 5}, "the nearest is 4"),
        ({"variant": "startre"}, "did you mean 'starter'"),
        ({"plugins": "open-market+nonesuch"}, "nonesuch"),
        ({"cards": "cards, final.csv"}, "without commas"),
        ({"version": 3}, "no version 3"),
    ],
)
def test_bad_parameters_are_refused(parameters, cause):
    with pytest.raises(ds.SmithyError, match=cause):
        pyspiel.load_game("dwarven_smithy", parameters)


@pytest.mark.parametrize("name", ["chess", "dwarven_smithy", "my game", "", None])
def test_a_taken_or_malformed_name_is_refused(name):
    with pytest.raises(ds.RulesError):
        register(name, small())


def test_an_illegal_number_is_refused_and_changes_nothing():
    state = played(load("small"))
    before = str(state), state.history()
    with pytest.raises(ds.IllegalActionError):
        take(state, Draw("guild"))
    assert (str(state), state.history()) == before
    with pytest.raises(ds.IllegalActionError, match="from 0 to 255"):
        load("small").new_initial_state().apply_action(256)


def test_the_game_takes_an_edition_with_its_own_last_round():
    assert pyspiel.load_game("dwarven_smithy").encoding.rules == ds.Rules()
    assert pyspiel.load_game("dwarven_smithy(edition=1)").encoding.rules == ds.Rules.edition(1)
