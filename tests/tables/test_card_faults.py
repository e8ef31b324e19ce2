"""What recipes and abilities mean, and the one error that lists every fault."""

import pickle

import pytest

import dwarven_smithy as ds
from dwarven_smithy import testing

AXE = "2 iron + ruby"


@pytest.mark.parametrize(
    "recipe",
    [
        *("2x Iron, Ruby", "2 x IRON; 1 ruby", "2×Iron+Ruby", "Iron x2 & Ruby", "2*iron + ruby"),
        *("Iron (2) and Ruby", "iron, ruby, iron", "2 Iron\nRuby", "2xIron, Ruby,"),
    ],
)
def test_a_recipe_may_be_written_in_many_ways(load, sample, recipe):
    assert load(sample.replace(AXE, f'"{recipe}"'))["iron-axe"].recipe == ("iron", "iron", "ruby")


@pytest.mark.parametrize("recipe", ["2 iron + ruby", "2x Iron, Ruby", "Iron (2) and Ruby"])
def test_a_card_made_in_python_reads_its_recipe_as_a_table_does(recipe):
    card = pickle.loads(pickle.dumps(ds.Card(name="Pick", kind="item", recipe=recipe)))
    rules = ds.Rules(cards=[*ds.Rules().cards.values(), card])
    assert rules.cards["pick"].recipe == ("iron", "iron", "ruby")


NAMES = """\
id,name,kind,copies,recipe
a,Salt and Silver,metal,9,
b,"Iron, Cold",metal,9,
c,Xenon,gem,9,
d,Měď,metal,9,
e,Med,gem,9,
f,7 Stars,gem,9,
g,Twin,gem,9,
h,Twin,gem,9,
i,Stars,gem,9,
j,Železo,metal,9,
"""


@pytest.mark.parametrize(
    ("recipe", "ids"),
    [
        ("2 Salt and Silver, Iron, Cold", "aab"),
        ("2 xenon", "cc"),
        ("měď + Med", "de"),
        ("2x 7 Stars", "ff"),
        ("Zelezo", "j"),
    ],
)
def test_a_recipe_may_use_names_that_look_like_its_own_marks(load, recipe, ids):
    with pytest.warns(UserWarning, match="by name from the card 'g'"):
        assert load(f'{NAMES}ring,,item,1,"{recipe}"')["ring"].recipe == tuple(ids)


@pytest.mark.parametrize(
    ("recipe", "words"), [("Twin", "'g' or 'h'"), ("7 Stars", "'7 i' or '1 f'")]
)
def test_a_recipe_with_two_meanings_is_refused(fault, recipe, words):
    assert words in fault(f"{NAMES}ring,,item,1,{recipe}").message


@pytest.mark.parametrize(
    ("recipe", "words"),
    [
        ("2 irn", "did you mean 'iron'?"),
        ("2 Rubies", "did you mean 'ruby'?"),
        ("2 Metal", "not the kind 'Metal'"),
        ("Anvil", "is a card, but no resource"),
        ("0 iron + ruby", "needs 0"),
        ("1.5 iron", "is no resource"),
        ("-1 iron", "is no resource"),
        ("", "at least one resource"),
        ("13 iron", "at most 12"),
        ("99999999999999999999 iron", "at most 12"),
        ("7 fire-rune", "needs 7 fire-rune, but the full variant has 6"),
    ],
)
def test_a_bad_recipe_is_explained(fault, sample, recipe, words):
    found = fault(sample.replace(AXE, recipe))
    assert (found.row, found.column) == (5, "recipe")
    assert words in found.message


def test_each_variant_that_has_cards_must_supply_its_recipes(load, fault, sample):
    only_full = sample.replace("runestone,,core", "runestone,,full")
    assert load(only_full)["fire-rune"].set == "full"
    found = fault(only_full + "Ring,item,,starter,1,5,,ruby,,")
    assert (found.card, "starter variant has 0" in found.message) == ("crown", True)


@pytest.mark.parametrize(
    ("recipe", "helper", "fits"),
    [
        ("7 ruby", "", True),
        ("8 ruby", "", False),
        ("9 iron", "", True),  # Two anvils.
        ("10 iron", "", False),
        ("9 ruby", "Porter,apprentice,,core,1,,,iron,limit workshop 2", True),
        ("10 ruby", "Porter,apprentice,,core,1,,,iron,limit workshop 2", False),
        ("10 ruby", "Porter,apprentice,,core,9,,,iron,limit workshop 1", False),  # Two at a time.
        ("8 ruby", "Loupe,tool,,core,1,4,,iron,discount gem", True),
        ("8 ruby", "Loupe,tool,,core,0,4,,iron,discount gem", False),
    ],
)
def test_a_recipe_must_fit_the_workshop(load, fault, sample, recipe, helper, fits):
    table = sample.replace(AXE, recipe) + helper
    if fits:
        assert "iron-axe" in load(table)
    else:
        assert "a workshop holds 7" in fault(table).message
        assert "iron-axe" in load(table, workshop_size=10)


def test_discounts_do_not_shorten_a_tools_recipe(fault, sample):
    assert fault(sample + "Forge,tool,,core,1,5,,8 iron").card == "forge"


def test_rules_may_have_a_workshop_too_small_for_some_cards():
    assert ds.Rules(workshop_size=1).workshop_size == 1


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("Discount  Fire Rune", "discount fire-rune"),
        ("discount Metal;", "discount metal"),
        ("stand-in Fire Rune Ruby", "stand-in fire-rune ruby"),
        ("Stand in ruby fire rune", "stand-in ruby fire-rune"),
        ("Limit Hand +2\nRoyal Favour 1.0", "limit hand 2; royal-favour 1"),
    ],
)
def test_an_ability_may_use_names_and_capitals(load, sample, written, meant):
    assert load(sample.replace("discount iron", f'"{written}"'))["anvil"].ability == meant


@pytest.mark.parametrize(
    ("ability", "words"),
    [
        ("discont iron", "did you mean 'discount'?"),
        ("bonsu weapon 3", "did you mean 'bonus'?"),
        ("discount irn", "did you mean 'iron'?"),
        ("discount Fire Runes", "did you mean 'fire-rune'?"),
        ("discount", "takes 1 argument"),
        ("limit hnad 1", "did you mean 'hand'?"),
        ("limit hand two", "whole number"),
        ("limit hand -1", "from 0 to 1,000"),
        ("bonus weapon 3 bonus armour 2", "put ';' between"),
        ("bonus armor 3", "did you mean 'armour'?"),
        ("discount iron;" * 21, "at most 20"),
    ],
)
def test_a_bad_ability_is_explained(fault, sample, ability, words):
    found = fault(sample.replace("discount iron", ability))
    assert (found.row, found.column) == (9, "ability")
    assert words in found.message


@pytest.mark.parametrize(
    ("type", "argument"),
    [
        ("Weapon", "WEAPON"),
        ("Two  Handed", "two-handed"),
        ("two-handed", "Two Handed"),
        ("Meč", "meč"),
    ],
)
def test_a_bonus_finds_its_type_whatever_the_case_or_spacing(load, sample, type, argument):
    table = sample.replace(",weapon,", f",{type},").replace("bonus weapon", f"bonus {argument}")
    rules = ds.Rules(cards=load(table))
    state = testing.arrange(
        rules, apprentices=["smith"], hand=["iron-axe"], workshop=["iron", "iron", "ruby"]
    )
    state = testing.play(state, "craft iron-axe from hand with iron iron ruby")
    assert testing.next_turn(state).players[0].coins == 15 + 13 + 3


def test_two_spellings_of_a_rewarded_type_are_refused(fault, sample):
    found = fault(sample.replace("bonus weapon", "bonus armour") + "Helm,item,Armor,core,1,5,,iron")
    assert (found.card, found.column) == ("helm", "type")


def test_a_bonus_for_a_type_that_no_item_has_is_pointed_out(load, sample):
    with pytest.warns(UserWarning, match="row 8.*no item has the type 'potion'"):
        load(sample.replace("bonus weapon", "bonus potion"))


def test_an_ability_that_is_never_active_is_refused(fault, sample):
    found = fault(sample.replace(f"{AXE},", f"{AXE},limit hand 1"))
    assert (found.row, found.column) == (5, "ability")


FAULTY = """\
id,name,kind,set,copies,value,price,recipe,ability
iron,Iron,metal,core,30,5,3,,
tin,Tin,metl,core,many,1,2,,
iron,Steel,metal,ful,1,1,2,,
,Raw,gem,core,1,1,2,,
Big Axe,,item,core,1,9,,2 irn + 2 tin,
,Drill,machine,core,1,1,,iron,teleport
"""


def test_one_error_lists_every_fault_and_nothing_that_merely_follows(load):
    with pytest.raises(ds.CardTableError, match=r"cards\.csv has 10 faults") as refusal:
        load(FAULTY)
    error = pickle.loads(pickle.dumps(refusal.value))
    assert [(fault.row, fault.column) for fault in error.faults] == [
        *((2, "price"), (3, "kind"), (3, "copies"), (4, "id"), (4, "set")),
        *((5, "id"), (6, "id"), (6, "recipe"), (7, "kind"), (7, "ability")),
    ]
    assert "row 4, card 'iron', column 'id': duplicate id: row 2 has it too" in str(error)


def test_an_error_holds_no_control_characters(load):
    with pytest.raises(ds.CardTableError) as refusal:
        load("id,kind,a\x1b,a\x1b\n\x1b[2J,\x1b[31m\u202e")
    assert str(refusal.value).replace("\n", "").isprintable()


def test_a_deck_too_small_for_the_deal_is_refused_at_set_up(load, sample):
    rules = ds.Rules(cards=load(sample.replace("core,30", "core,2")))
    assert ds.new_game(2, rules=rules).to_act == 0
    with pytest.raises(ds.RulesError, match="resource deck has 20 cards"):
        ds.new_game(3, rules=rules)
