import dwarven_smithy as ds
from dwarven_smithy.plugin import Position
from dwarven_smithy.testing import arrange, next_turn, play
from grand_bazaar import GrandBazaar
from grand_bazaar.contracts import BOARD, DECK
from grand_bazaar.equipment import WORN

CARDS = [
    ds.Card(id="axe", kind="item", type="weapon", value=7, recipe="2 iron"),
    ds.Card(id="lamp", kind="item", type="mundane", value=8, recipe="amber + copper"),
    ds.Card(id="mug", kind="item", type="mundane", value=6, recipe="2 copper"),
    ds.Card(id="royal-axe", kind="kings-item", type="weapon", value=18, recipe="2 iron"),
]
RULES = ds.Rules(cards=[*ds.Rules().cards.values(), *CARDS], plugins=[GrandBazaar()])


def complete(card, *, board, worn=(), emptied=()):
    """The position after seat 0, with no coins, has crafted and completed the card."""
    recipe = RULES.cards[card].recipe
    zones = {BOARD: board, WORN: worn}
    state = arrange(
        RULES, coins=0, hand=card, workshop=recipe, zones=zones, emptied=[BOARD, *emptied]
    )
    return Position(next_turn(play(state, f"craft {card} from hand with {' '.join(recipe)}")))


def bonus(card, **table):
    return complete(card, **table).coins(0) - RULES.cards[card].value


def test_the_game_starts_with_three_contracts_that_everyone_sees():
    spectator = ds.view(ds.new_game(2, seed=1, rules=RULES), None)
    zones = {zone.name: zone for zone in spectator.zones}
    assert len(zones["grand-bazaar:contracts"].cards) == 3
    assert zones["grand-bazaar:contract-deck"].size == 5
    assert zones["grand-bazaar:contract-deck"].cards == ()


def test_a_matching_item_earns_the_bonus_beside_its_value():
    assert bonus("axe", board="militia-muster") == 3


def test_an_item_of_another_type_earns_nothing():
    assert bonus("axe", board="shield-wall") == 0


def test_a_contract_may_ask_for_a_resource_too():
    assert bonus("lamp", board="wedding-gift") == 5
    assert bonus("mug", board="wedding-gift") == 0


def test_an_item_meets_only_the_best_contract():
    assert bonus("axe", board="militia-muster, tunnel-watch") == 4


def test_a_met_contract_is_replaced():
    after = complete("axe", board="militia-muster, shield-wall, harvest-fair")
    assert after.size(BOARD) == 3
    assert "grand-bazaar:militia-muster" not in after.cards(BOARD)


def test_the_board_runs_out_with_the_deck():
    assert complete("axe", board="militia-muster", emptied=[DECK]).cards(BOARD) == ()


def test_a_kings_item_meets_no_contract():
    after = complete("royal-axe", board="militia-muster")
    assert (after.coins(0), after.cards(BOARD)) == (0, ("grand-bazaar:militia-muster",))


def test_a_commission_raises_the_bonus():
    assert bonus("axe", board="militia-muster", worn="guild-signet") == 3 + 2
