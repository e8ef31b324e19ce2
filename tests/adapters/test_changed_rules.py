"""Plugins that change the course of a game, through the three adapters."""

import itertools
import random

import attrs
import pytest

import dwarven_smithy as ds
from adapters.kit import cells, small
from cookbook import RECIPES, Give, with_needs
from dwarven_smithy.actions import End
from dwarven_smithy.adapters.encoding import Encoding
from dwarven_smithy.plugin import Ability, Grant, Phase, Team, hookimpl
from dwarven_smithy.testing import arrange, next_turn, play

pytest.importorskip("pettingzoo")
pyspiel = pytest.importorskip("pyspiel")

from dwarven_smithy.adapters import gymnasium, openspiel, pettingzoo  # noqa: E402

# The recipes need the bundled cards, so their games are cut short by drawing those quickly.
BRISK = {"action_limit": 8, "hand_limit": 60, "draw_limit": 6}


def recipe(*names, **options):
    return ds.Rules.edition(1, plugins=with_needs(*names), **options)


def seen(state, seat, *parts):
    encoding = Encoding(len(state.players), state.rules)
    observation = encoding.observe(ds.view(state, seat))
    return {k: n for part in parts for k, n in cells(encoding, observation, part).items()}


@pytest.mark.slow
@pytest.mark.parametrize("name", RECIPES)
def test_a_recipe_plays_to_the_end_in_all_three_adapters(name):
    rules, chance = recipe(name, **BRISK), random.Random(1)
    players = min(count for count in rules.player_counts if count > 1)
    start = ds.new_game(players, seed=1, rules=rules)

    # The same numbers go to PettingZoo and OpenSpiel, which must agree at every step.
    table = pettingzoo.raw_env(players, rules)
    table.reset(seed=1)
    openspiel.register("smithy_recipe", rules)
    spiel = pyspiel.load_game("smithy_recipe", {"players": players})
    position = spiel.new_initial_state(start)
    while not position.is_terminal():
        legal = table.last()[0]["action_mask"].nonzero()[0].tolist()
        assert legal == position.legal_actions()
        table.step(number := chance.choice(legal))
        position.apply_action(number)
    assert table.game_state == position.game_state
    assert list(table.rewards.values()) == position.returns()
    assert table.state() in table.state_space

    game, rewards, terminated = gymnasium.env(players, rules, "random", reward="lead"), 0, False
    game.reset(seed=1)
    while not terminated:
        _, reward, terminated, _, _ = game.step(chance.choice(game.action_masks().nonzero()[0]))
        rewards += reward
    own, scores = game.view().seat, ds.result(game.game_state).scores
    side = next((seats for seats in game.view().teams.values() if own in seats), (own,))
    assert rewards == scores[own] - max(scores[s] for s in range(players) if s not in side)


@pytest.mark.parametrize("name", ["instants", "draft", "partners", "trading", "slow-forge"])
def test_hidden_things_change_no_byte(name):
    rules, chance = recipe(name, **BRISK), random.Random(2)
    encoding, state = Encoding(4, rules), ds.new_game(4, seed=2, rules=rules)
    for step in range(80):
        view = ds.view(state, step % 4)
        other = ds.view(ds.sample_state(view, seed=step), view.seat)
        assert encoding.observe(view).tobytes() == encoding.observe(other).tobytes()
        state = ds.apply(state, chance.choice(ds.legal_actions(state)))


def test_the_second_edition_plays_to_the_end():
    game = gymnasium.env(2, ds.Rules.edition(2), "greedy")
    chance, terminated = random.Random(1), False
    game.reset(seed=1)
    while not terminated:
        terminated = game.step(chance.choice(game.action_masks().nonzero()[0]))[2]
    assert game.game_state.is_over
    assert "extra-turns" in game.encoding.observation_parts


def test_a_waiting_action_shows_unless_it_is_secret():
    rules, part = recipe("instants"), "pending.waiting-action.action"
    craft = "craft war-pick from hand with iron iron"
    state = play(arrange(rules, hand="war-pick", workshop="2 iron"), craft)
    assert seen(state, 1, part) == {f"{part}[{craft}]": 1}

    craft, part = (
        "craft oathkeeper from hand with fire-rune iron iron silver",
        "pending.waiting-secret.action",
    )
    state = play(arrange(rules, hand="oathkeeper", workshop="2 iron, silver, fire-rune"), craft)
    assert (seen(state, 0, part), seen(state, 1, part)) == ({f"{part}[{craft}]": 1}, {})
    assert seen(state, 1, "pending")["pending[+1, waiting-secret]"] == 1


def test_seats_that_decide_at_once_show_and_a_sealed_answer_is_its_owners_alone():
    state, part = ds.new_game(3, seed=1, rules=recipe("draft")), "pending.sealed-answer.action"
    choice = ds.legal_actions(state)[0]
    state = ds.apply(state, choice)
    assert seen(state, 0, "waiting", part) == {
        "waiting[+1]": 1,
        "waiting[+2]": 1,
        f"{part}[{choice}]": 1,
    }
    assert seen(state, 2, part) == {}


def test_a_resampled_state_has_the_same_seat_to_act_while_several_wait():
    openspiel.register("smithy_draft", rules := recipe("draft"))
    spiel = pyspiel.load_game("smithy_draft", {"players": 3})
    position = spiel.new_initial_state(ds.new_game(3, seed=1, rules=rules))
    other = position.resample_from_infostate(2, random.Random(1).random)
    assert other.current_player() == 0
    assert other.information_state_string(2) == position.information_state_string(2)


def test_the_terms_of_a_trade_show_in_order_with_seats_counted_from_the_viewer():
    state = arrange(recipe("trading"), others={1: {"market": "ruby"}})
    state = play(state, "trade with 1", Give("ruby", 1, 0), *[Give(None, 0, 1)] * 2, "done")
    part, ruby, coin = (
        "pending.trading:bargaining.offer",
        "ruby from +0 to +1",
        "none from +1 to +0",
    )
    assert seen(state, 1, part, f"{part}.order") == {
        f"{part}[give {ruby}]": 1,
        f"{part}[give {coin}]": 2,
        f"{part}.order[give {ruby}]": 1,
        f"{part}.order[give {coin}]": 2,
    }


def stirred(stir, **position):
    """The state after a first action phase, at whose end a plugin has called `stir`."""

    class Stirring:
        name = "stirring"

        @hookimpl
        def smithy_phases(self):
            yield Phase("stir", stir, after="act")

    return play(arrange(small(plugins=[Stirring]), **position), "end")


def test_extra_turns_show_while_they_are_owed_and_while_they_last():
    state = stirred(lambda game, seat: game.extra_turn(1) if seat == 0 else None)
    assert seen(state, 0, "extra-turns", "regular-seat") == {"extra-turns[+1]": 1}
    state = play(state, *["draw resource"] * 4)
    assert seen(state, 1, "extra-turns", "regular-seat") == {"regular-seat[+1]": 1}


def test_a_nested_phase_shows_with_the_count_that_it_interrupted():
    state = stirred(lambda game, seat: game.run_phase(seat, "draw"))
    assert seen(state, 0, "pending", "pending.outer-phase.seat") == {
        "pending[+0, drawing]": 1,
        "pending[+0, outer-phase]": 1,
        "pending.outer-phase.seat[+0]": 1,
    }


def test_counters_show_by_name_and_those_that_no_card_starts_with_together():
    state = arrange(recipe("flints"), tools="flint")
    assert seen(state, 1, "counters.flints:charges") == {
        "counters.flints:charges[+1, flints:flint]": 3
    }
    state = stirred(lambda game, seat: game.add_counters("rust", 2, *game.copies(0)), tools="anvil")
    assert seen(state, 0, "counters.(other)") == {"counters.(other)[+0, anvil]": 2}


def test_a_delayed_craft_shows_how_long_it_waits():
    state = arrange(recipe("slow-forge"), hand="oathkeeper", workshop="2 iron, silver, fire-rune")
    state = play(state, "craft oathkeeper from hand with fire-rune iron iron silver")
    assert seen(state, 0, "crafts.waits") == {"crafts.waits[+0, oathkeeper]": 1}
    assert seen(state, 1, "crafts.waits") == {"crafts.waits[+1, face down]": 1}


def test_a_repeated_phase_has_one_cell_and_its_rounds_are_told_apart():
    class Twice:
        name = "twice"

        @hookimpl
        def smithy_turn(self, phases):
            return [*phases[:-1], "act", phases[-1]]

    rules = small(plugins=[Twice])
    first = ds.new_game(2, seed=1, rules=rules)
    second = play(first, "end")
    assert seen(first, 0, "phase", "phase.repeat") == {"phase[act]": 1}
    assert seen(second, 0, "phase", "phase.repeat") == {"phase[act]": 1, "phase.repeat": 1}
    names = Encoding(2, rules).observation_names
    assert len(set(names)) == len(names) == len(Encoding(2, rules).observation_high)


def test_an_ability_that_is_granted_from_a_card_out_of_play_has_numbers():
    @attrs.frozen
    class Borrow(Ability):
        def effects(self):
            yield Grant(lambda position, seat: ["delver"])

    class Borrowing:
        name = "borrowing"

        @hookimpl
        def smithy_abilities(self):
            yield Borrow

        @hookimpl
        def smithy_cards(self):
            yield ds.Card(id="borrower", kind="apprentice", recipe="iron", ability="borrow")

    rules = ds.Rules.edition(1, variant="starter", plugins=[Borrowing])
    state = arrange(rules, apprentices="borrower")
    encoding = Encoding(2, rules)
    assert encoding.mask(ds.view(state, 0))[encoding.action_names.index("dig")]
    assert cells(encoding, encoding.observe(ds.view(play(state, "dig"), 0)), "used")


def test_a_seat_that_has_left_shows_and_is_no_rival():
    start = arrange(small(), players=3, coins=9, others={1: {"coins": 99}, 2: {"coins": 5}})
    state = ds.Match(start).leave(1).state
    assert seen(state, 2, "left") == {"left[+2]": 1}
    game = gymnasium.env(3, small(), "random", seat=0, reward="lead")
    game.reset(seed=1, options={"state": state})
    assert game.step(*game.encoding.numbers(End(), 0))[1] == 9 - 5


def test_partners_show_and_their_purse_counts_once_in_the_lead():
    state = arrange(recipe("partners"), players=4, market="ruby")
    assert set(seen(state, 1, "partners")) == {
        f"partners[+{seat}, +{(seat + 2) % 4}]" for seat in range(4)
    }
    game = gymnasium.env(4, state.rules, "random", seat=0, reward="lead")
    game.reset(seed=1, options={"state": state})
    assert game.step(game.encoding.action_names.index("sell ruby"))[1] == 3


def with_teams(*teams):
    class Sides:
        name = "sides"

        @hookimpl
        def smithy_teams(self):
            return teams

        @hookimpl
        def smithy_player_counts(self):
            return [max(itertools.chain([0], *(team.seats for team in teams))) + 1]

    return small(plugins=[Sides])


DRAGON = Team("dragon", score=lambda position: 20)


@pytest.mark.parametrize(
    ("teams", "coins", "returns"),
    [
        ((Team("a", (0, 2)), Team("b", (1, 3))), (9, 5, 2, 5), [1, -1, 1, -1]),
        ((Team("a", (0, 2)), Team("b", (1, 3))), (9, 5, 1, 5), [0, 0, 0, 0]),
        ((Team("a", (1, 2)),), (9, 5, 5), [-1, 1, 1]),
        ((Team("a", (0, 1)), DRAGON), (11, 10), [1, 1]),
        ((Team("a", (0, 1)), DRAGON), (10, 10), [0, 0]),
        ((Team("a", (0, 1)), DRAGON), (9, 10), [-1, -1]),
        ((DRAGON,), (21,), [1]),
    ],
)
def test_each_seat_gets_the_return_of_its_side(teams, coins, returns):
    rules, others = with_teams(*teams), {n: {"coins": c} for n, c in enumerate(coins) if n}
    state = arrange(rules, players=len(coins), coins=coins[0], others=others, turns_left=0)
    openspiel.register("smithy_sides", rules)
    spiel = pyspiel.load_game("smithy_sides", {"players": len(coins)})
    assert spiel.new_initial_state(next_turn(state)).returns() == returns
    assert spiel.get_type().utility == pyspiel.GameType.Utility.GENERAL_SUM
