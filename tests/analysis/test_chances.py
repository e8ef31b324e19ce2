"""Each seat's chance, from one view. benchmarks/analysis.py measures how good they are."""

import pytest

import dwarven_smithy as ds
from dwarven_smithy.analysis import chances
from dwarven_smithy.plugin import Team
from dwarven_smithy.testing import arrange
from plugins.kit import plugin
from support import RULES, random_match


@pytest.mark.parametrize("players", [2, 3, 4])
@pytest.mark.parametrize(
    "rules", [ds.Rules(), RULES, ds.Rules(plugins=["grand-bazaar"])], ids=["base", "own", "bazaar"]
)
@pytest.mark.slow
def test_they_add_up_to_one_for_a_seat_and_a_spectator(rules, players):
    match = random_match(rules, players, seed=players, moves=80)
    for seat in (1, None):
        found = chances(match.view(seat))
        assert (len(found), sum(found)) == (players, pytest.approx(1))


def test_a_great_lead_is_nearly_a_win_and_an_even_start_is_open():
    assert chances(ds.view(arrange(coins=150), 1))[0] > 0.95
    assert 0.25 < chances(ds.view(ds.new_game(2, seed=1), None))[0] < 0.75


def test_they_are_exact_at_the_end_and_one_who_left_has_none():
    match = ds.Match(arrange(players=3))
    assert chances(match.resign(1).view(None)) == (0.5, 0, 0.5)
    assert chances(match.leave(1).view(0))[1] == 0


def test_partners_split_their_teams_chance():
    teams = plugin(player_counts=[4], teams=[Team("hill", (0, 2)), Team("deep", (1, 3))])
    found = chances(ds.view(arrange(ds.Rules(plugins=[teams]), players=4, coins=200), 1))
    assert found[0] == found[2] > 0.45


def test_a_plugin_that_says_who_wins_is_believed():
    nobody = plugin(winners=lambda winners: ())
    rules = RULES.replace(plugins=[nobody])
    assert chances(ds.view(ds.new_game(2, seed=1, rules=rules), 0)) == (0, 0)


def test_only_the_view_goes_in():
    view = random_match(ds.Rules(), 2, seed=1, moves=60).view(0)
    twin = ds.view(ds.sample_state(view, 9), 0)
    assert chances(view) == chances(twin) != chances(view, seed=1)
    with pytest.raises(ds.SmithyError) as caught:
        chances(ds.new_game(2))
    assert caught.value.code == "not-a-view"
