import pytest

import dwarven_smithy as ds
from dwarven_smithy.plugin import Position
from dwarven_smithy.testing import arrange, play
from grand_bazaar import GrandBazaar

RULES = ds.Rules(plugins=[GrandBazaar()])
HILL = "grand-bazaar:hill-prospector"


def payments(card, workshop):
    return Position(arrange(RULES, workshop=workshop)).payments(0, card)


@pytest.mark.parametrize(
    ("card", "other"), [("deep-satchel", "copper"), ("forge-gauntlets", "iron")]
)
def test_a_prospector_counts_as_either_of_its_resources(card, other):
    assert payments(card, [HILL, other]) == (tuple(sorted([HILL, other])),)


def test_a_prospector_counts_as_nothing_else():
    assert payments("guild-signet", [HILL, "copper"]) == ()


def test_one_prospector_is_one_card():
    assert payments("deep-satchel", [HILL]) == ()


def test_several_prospectors_may_pay_for_one_craft():
    assert payments("deep-satchel", [HILL, HILL]) == ((HILL, HILL),)


def test_a_prospector_must_be_refined_first():
    state = arrange(RULES, hand=HILL, workshop="copper")
    assert Position(play(state, f"play {HILL} to workshop")).payments(0, "deep-satchel") == ()


def test_a_prospector_sells_like_any_resource():
    state = play(arrange(RULES, coins=0, market=HILL), "sell hill-prospector")
    assert (state.players[0].coins, ds.view(state, 0).warehouse) == (2, (HILL,))
