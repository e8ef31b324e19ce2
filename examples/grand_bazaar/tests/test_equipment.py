import dwarven_smithy as ds
from dwarven_smithy.plugin import HAND, Position
from dwarven_smithy.testing import arrange, next_turn, play
from grand_bazaar import GrandBazaar
from grand_bazaar.equipment import WORN

RULES = ds.Rules(plugins=[GrandBazaar()])
SATCHEL, GAUNTLETS = "grand-bazaar:deep-satchel", "grand-bazaar:forge-gauntlets"


def craft_satchel(worn=()):
    state = arrange(RULES, coins=0, hand=SATCHEL, workshop="2 copper", zones={WORN: worn})
    return play(state, "craft deep-satchel from hand with copper copper")


def test_equipment_completes_next_turn_and_is_worn_not_sold():
    begun = craft_satchel()
    assert Position(begun).cards(WORN, 0) == ()
    done = Position(next_turn(begun))
    assert (done.cards(WORN, 0), done.coins(0)) == ((SATCHEL,), 0)


def test_equipment_works_for_its_wearer_alone():
    done = Position(next_turn(craft_satchel()))
    assert [done.limit(HAND, seat) for seat in done.seats] == [7, 6]


def test_discounts_lower_its_recipe_as_an_items():
    assert Position(arrange(RULES, tools="anvil")).recipes(0, GAUNTLETS) == (("iron",),)


def test_with_a_third_piece_the_player_sells_any_one():
    state = next_turn(craft_satchel(worn=[GAUNTLETS, GAUNTLETS]))
    assert set(map(str, ds.legal_actions(state))) == {f"choose {SATCHEL}", f"choose {GAUNTLETS}"}
    after = Position(play(state, "choose forge-gauntlets"))
    assert (after.cards(WORN, 0), after.coins(0)) == ((GAUNTLETS, SATCHEL), 4)


def test_worn_equipment_scores_its_value():
    state = arrange(RULES, coins=1, zones={WORN: "deep-satchel, guild-signet"})
    lines = ds.result(ds.Match(state).resign(1).state).breakdown[0]
    assert {line.label: line.coins for line in lines} == {"coins": 1, "grand-bazaar:equipment": 9}
