"""Partners share a purse, their hands and a win, and a rival need be no seat."""

import pytest

import dwarven_smithy as ds
from dwarven_smithy.plugin import Team
from dwarven_smithy.testing import arrange, next_turn, play
from plugins.kit import coins, going, legal, plugin, rules


def paired(work=print, **sharing):
    teams = [Team("hill", (0, 2), **sharing), Team("deep", (1, 3), **sharing)]
    return rules(plugin(teams=teams, player_counts=[4], actions=[going(work)]))


def test_a_partners_coins_pay_for_a_purchase():
    state = arrange(
        paired(shared_purse=True), players=4, warehouse="ruby", others={2: {"coins": 5}}
    )
    assert "buy ruby to market" in legal(state)
    assert coins(play(state, "buy ruby to market")) == [0, 30, 0, 30]


def test_paying_a_partner_out_of_one_purse_changes_nothing():
    state = arrange(paired(lambda game: game.pay(0, 9, to=2), shared_purse=True), players=4)
    assert coins(play(state, "go")) == [30] * 4


@pytest.mark.parametrize("shared_purse", [False, True])
def test_partners_win_together_and_each_coin_counts_once(shared_purse):
    state = arrange(paired(shared_purse=shared_purse), players=4, market="ruby", turns_left=0)
    result = ds.result(next_turn(play(state, "sell ruby")))
    assert (result.winners, [team.score for team in result.teams]) == ((0, 2), [33, 30])


@pytest.mark.parametrize(("open_hands", "seen"), [(False, ()), (True, ("ruby",))])
def test_only_a_partner_sees_an_open_hand(open_hands, seen):
    state = arrange(paired(open_hands=open_hands), players=4, hand="ruby")
    assert [ds.view(state, seat).players[0].hand for seat in (1, 2, None)] == [(), seen, ()]
    sample = ds.sample_state(ds.view(state, 2), 0)
    assert ds.view(sample, 2) == ds.view(state, 2)


@pytest.mark.parametrize(("score", "winners"), [(14, (0,)), (15, (0,)), (16, ())])
def test_the_seats_must_equal_a_rival_that_is_no_seat(score, winners):
    house = plugin(teams=[Team("dragon", score=lambda position: score)])
    state = arrange(rules(house), others={1: {"coins": 0}}, turns_left=0)
    assert ds.result(next_turn(state)).winners == winners


def test_a_seat_cannot_be_in_two_teams():
    house = plugin(teams=[Team("hill", (0, 1)), Team("deep", (1,))])
    with pytest.raises(ds.PluginError, match="a seat of 'house:hill'"):
        arrange(rules(house))
