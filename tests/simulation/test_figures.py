"""Each figure, in games where the right answer is known."""

import math
from collections import Counter

import pytest

import dwarven_smithy as ds
from dwarven_smithy.events import PhaseBegan
from dwarven_smithy.plugin import GUILD_DECK, EndCondition, Trigger, hookimpl
from dwarven_smithy.simulation import Estimate, simulate
from simulation.kit import Crafter, Drawer, Fidget, IdolWins, MostCardsWin, NobodyWins, item, tiny


def covers(estimate, truth):
    return estimate.low <= truth <= estimate.high


def test_players_who_tie_split_one_win():
    run = simulate(6, players=3, bots=[Drawer], rules=tiny(), seed=1)
    assert [wins.value for wins in run.wins_by_seat] == [1 / 3] * 3
    assert run.score_counts == {15: 18}
    assert run.top_score.value == run.score_by_seat[2].value == run.score_by_bot["Drawer"].value
    assert run.wins_by_bot["Drawer"].low == run.wins_by_bot["Drawer"].high == 1 / 3


@pytest.mark.parametrize("players", [2, 3, 4])
def test_bots_take_turns_at_the_seats_so_a_lucky_seat_favours_none(players):
    class FirstSeatWins:
        name = "first-seat-wins"

        @hookimpl
        def smithy_winners(self, position, scores, winners):
            return [0]

    rules = tiny(plugins=[FirstSeatWins])
    run = simulate(8, players=players, bots={"a": Drawer, "b": Crafter}, rules=rules, seed=1)
    assert [wins.value for wins in run.wins_by_seat] == [1] + [0] * (players - 1)
    assert run.wins_by_bot["a"].value == run.wins_by_bot["b"].value == 1 / players


@pytest.mark.parametrize("games", [1, 2, 7])
@pytest.mark.parametrize("plugins", [[], [NobodyWins], [IdolWins]])
def test_every_share_and_its_interval_lie_within_0_and_1(games, plugins):
    rules = tiny(item("idol"), item("axe", copies=5), plugins=plugins)
    run = simulate(games, bots=[Crafter], rules=rules, seed=1)
    shares = [*run.wins_by_seat, *run.wins_by_bot.values(), *run.endings.values(), run.no_winner]
    shares += [card.drawn for card in run.cards.values()]
    assert all(0 <= share.low <= share.value <= share.high <= 1 for share in shares)


def test_a_game_that_no_seat_wins_is_nobodys_win():
    run = simulate(5, bots=[Crafter], rules=tiny(plugins=[NobodyWins]), seed=1)
    assert run.no_winner.value == 1
    assert run.wins_by_bot["Crafter"] == run.wins_by_seat[0] != Estimate(0.0, 0.0, 0.0)
    assert run.wins_by_seat[0].value == 0
    assert "Won by no seat" in str(run)


def test_a_better_bot_wins_more_from_every_seat():
    run = simulate(60, bots=[Crafter, Drawer], rules=tiny(), seed=1)
    assert run.wins_by_bot["Crafter"].low > 0.5 > run.wins_by_bot["Drawer"].high
    assert run.score_by_bot["Crafter"].low > run.score_by_bot["Drawer"].value == 15
    assert all(covers(wins, 0.5) for wins in run.wins_by_seat)


def test_the_figures_agree_with_what_the_bots_saw():
    seen = Counter()

    class Witness(Crafter):
        def choose(self, view, actions):
            seen["decisions"] += 1
            action = super().choose(view, actions)
            seen["crafted"] += str(action).startswith("craft idol")
            return action

    run = simulate(40, bots=[Witness], rules=tiny(item("idol"), item("axe", copies=9)), seed=2)
    idol = run.cards["idol"]
    assert 0 < idol.drawn.value < 1
    assert idol.crafted.value == pytest.approx(seen["crafted"] / (40 * idol.drawn.value))
    assert run.decisions.value == seen["decisions"] / 40
    assert run.turns.value == sum(turns * n for turns, n in run.turn_counts.items()) / 80
    assert sum(share.value for share in run.endings.values()) == pytest.approx(1)
    assert run.cards["iron"].crafted is None


def test_the_opening_deal_counts_as_drawn():
    rules = tiny(item("idol"), item("axe", copies=3), draw_limit=0, plugins=[IdolWins])
    idol = simulate(60, bots=[Drawer], rules=rules, seed=1).cards["idol"]
    assert covers(idol.drawn, 2 / 4)
    # With the idol you win. Without it, it is the other player's one time in three, or you tie.
    assert idol.win_shift.value == pytest.approx(1 - (2 / 3) * 0.5)


def test_the_shift_of_a_card_that_wins_by_itself_is_the_half_that_was_missing():
    guild = item("idol"), item("axe", copies=8)
    rules = tiny(*guild, starting_guild_cards=0, hand_limit=30, draw_limit=1, plugins=[IdolWins])
    run = simulate(200, bots=[Drawer], rules=rules, seed=1)
    assert run.cards["idol"].win_shift.value == pytest.approx(0.5, abs=0.1)
    assert run.cards["axe"].win_shift.high < -0.3  # Whoever draws an axe has missed the idol.


def test_neutral_cards_get_no_credit_for_the_good_of_drawing_many():
    guild = [item(f"axe-{n}", copies=1 + n % 3) for n in range(12)]
    rules = tiny(*guild, hand_limit=40, draw_limit=4, plugins=[MostCardsWin])
    run = simulate(250, bots=[Drawer], rules=rules, seed=1)
    shifts = [run.cards[card.id].win_shift for card in guild]
    assert sum(covers(shift, 0) for shift in shifts) >= 10
    assert all(abs(shift.value) < 0.12 and shift.high - shift.low < 0.2 for shift in shifts)


def test_a_card_broken_on_purpose_stands_out_with_the_bundled_bot():
    rules = tiny(item("idol", kind="kings-item", value=500), item("axe", copies=6))
    run = simulate(80, rules=rules, seed=1)
    assert run.cards["idol"].win_shift.low > 0.12
    assert "Highest win shift: idol" in str(run)


def test_a_card_that_was_seen_before_it_was_drawn_is_no_luck():
    class OpenDeck:
        name = "open-deck"

        @hookimpl
        def smithy_triggers(self):
            yield Trigger(PhaseBegan, lambda game, *_: game.reveal(GUILD_DECK, top=2))

    rules = tiny(starting_guild_cards=0, plugins=[OpenDeck])
    cards = simulate(10, bots=[Drawer], rules=rules, seed=1).cards
    assert cards["axe"].drawn.value > 0.5
    assert math.isnan(cards["axe"].win_shift.value)
    assert not math.isnan(cards["iron"].win_shift.value)


def test_both_guards_are_reported():
    calm = simulate(4, bots=[Crafter], rules=tiny(hand_limit=30), seed=1)
    assert calm.endings["stalled"].value == calm.action_limit_reached.value == 0
    stuck = simulate(4, bots=[Fidget], rules=tiny(draw_limit=0, action_limit=2), seed=1)
    assert stuck.endings["stalled"].value == stuck.action_limit_reached.value == 1


def test_a_plugins_ending_is_reported_beside_the_usual_ones():
    class Curfew:
        name = "curfew"

        @hookimpl
        def smithy_end_conditions(self):
            yield EndCondition("bell", lambda position, seat: True)

    run = simulate(3, bots=[Drawer], rules=tiny(plugins=[Curfew]), seed=1)
    assert {reason: share.value for reason, share in run.endings.items()} == {
        **dict.fromkeys(["guild-deck", "resource-deck", "kings-items", "stalled"], 0),
        "curfew:bell": 1,
    }
    assert run.turns.value == 2


def test_the_bundled_game_with_a_plugin():
    rules = ds.Rules(variant="starter", plugins=["open-market"])
    run = simulate(2, players=4, bots=["greedy", "random"], rules=rules, seed=1)
    assert (run.games, run.crashed, run.bots) == (2, 0, ("greedy", "random"))
    assert set(run.cards) == {id for id, card in rules.cards.items() if card.set != "full"}
