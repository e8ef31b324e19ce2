"""Sheets as designers lay them out: their own headings, comments, and columns of counts."""

import pytest

import dwarven_smithy as ds

pytestmark = pytest.mark.filterwarnings("error")

TABLE = """\
name,kind,type,set,copies,value,price,recipe,ability
Copper,metal,-,core,20,1,2,-,-
Fire Opal,gem,-,core,9,2,4,-,-
Ladle,item,mundane,full,5,7.0,-,"2x Copper, Fire Opal",-
Cook,apprentice,-,core,2,-,-,copper,limit hand 1
"""


def renamed(column, heading):
    return TABLE.replace(column, heading, 1)


@pytest.mark.parametrize(
    ("column", "heading"),
    [("value", "VP"), ("value", "Sells for"), ("set", "Box"), ("type", "Class"), ("ability", "FX")],
)
def test_a_column_under_another_heading_is_refused(load, column, heading):
    with pytest.raises(ds.CardTableError, match=f"column '{heading.lower()}'.*meant as '{column}'"):
        load(renamed(column, heading))


@pytest.mark.parametrize(
    ("column", "heading"),
    [
        ("copies", "Počet"),
        ("price", "Buy"),
        ("recipe", "Cost"),
        ("recipe", "Made of"),
        ("recipe", "Text"),
    ],
)
def test_a_column_under_another_heading_is_named_beside_its_faults(faults, column, heading):
    cause, *caused = faults(renamed(column, heading))
    assert (cause.row, cause.column) == (1, heading.lower())
    assert f"meant as '{column}'" in cause.message
    assert caused


def test_an_empty_number_of_copies_is_named_beside_its_faults(faults):
    found = faults(TABLE.replace("core,20", "core,"))
    assert [(f.row, f.column) for f in found] == [(2, "copies"), (4, "recipe")]


def test_a_column_does_not_hide_the_faults_of_others(faults):
    found = faults(renamed("value", "VP").replace("limit hand", "limit hnad"))
    assert [fault.column for fault in found] == ["vp", "ability"]


def test_an_empty_column_says_that_the_other_is_the_designers_own(load):
    cards = load(renamed("value", "Weight").replace("ability", "ability,value"))
    assert (cards["ladle"].value, cards["ladle"].extra) == (0, {"weight": "7.0"})


def test_one_column_for_prices_and_recipes_is_explained(faults):
    cause, *_ = faults("name,kind,copies,cost\nCopper,metal,9,2\nLadle,item,1,2 copper")
    assert "both recipes and prices" in cause.message


@pytest.mark.parametrize(
    ("header", "words"),
    [
        ("name,Category", "should 'Category' be 'kind'?"),
        ("name,type", "should 'type' be 'kind'?"),
        ("Card,kind", "should 'Card' be 'name'?"),
        ("Název,Druh", "should 'Druh' be 'kind', and should 'Název' be 'name'?"),
    ],
)
def test_a_required_column_is_found_by_what_it_holds(fault, header, words):
    assert words in fault(f"{header}\nCopper,metal\nOpal,gem").message


def test_kinds_and_types_that_have_changed_places_are_explained(faults):
    found = faults("name,kind,type\nCopper,,metal\nAxe,weapon,item")
    assert any(f.column == "type" and "meant as 'kind'" in f.message for f in found)


@pytest.mark.parametrize("mark", ["#", "# ", "//", "-- ", ";", "% ", "/* ", "~~"])
def test_a_card_that_looks_commented_out_is_refused(load, mark):
    with pytest.raises(ds.CardTableError, match=r"row 4: .*Ladle' looks commented out"):
        load(TABLE.replace("Ladle", f"{mark}Ladle"))


def test_a_commented_row_is_named_beside_its_faults(faults):
    found = faults(TABLE + "#Copper,metal,,core,9,1,2")
    assert [f.row for f in found] == [6]
    assert "commented out" in found[0].message


def test_a_comment_that_is_no_card_is_passed_over(load):
    cards = load(TABLE.replace("Ladle", "# Guild cards\nLadle"))
    assert cards == load(TABLE)


def test_a_number_sign_before_a_number_is_no_comment(load):
    assert load("code,name,kind\n#12,#1 Ore,metal")["1-ore"].extra == {"code": "#12"}


def test_rows_that_are_alike_are_copies_where_none_are_counted(load):
    cards = load("name,kind\nOpal,gem\nJet,gem\nOpal,gem\nOpal,gem")
    assert [card.copies for card in cards.values()] == [3, 1]


@pytest.mark.parametrize("rest", ["copies\nJet,gem,2\nJet,gem,2", "art\nJet,gem,a\nJet,gem,b"])
def test_other_repeated_rows_are_refused(fault, rest):
    assert "count its 'copies'" in fault(f"name,kind,{rest}").message


COUNTS = """\
name,kind,copies,Copper,Ruby,notes
Copper,metal,20,,,
Ruby,gem,9,0,-,
Ladle,item,5,2,1,Shiny
Cook,apprentice,2,1,,
"""


@pytest.mark.parametrize(
    ("old", "new"),
    [
        *((",Ruby,", f",{heading},") for heading in ("RUBY", "Rubies", "Cost: ruby", "Ruby (qty)")),
        *(("2,1,Shiny", f"{cells},Shiny") for cells in ("2.0,x", "2x,✓", "x2,TRUE")),
        ("notes", "notes,recipe"),
    ],
)
def test_recipes_may_be_a_column_for_each_resource(load, old, new):
    cards = load(COUNTS.replace(old, new))
    assert [card.recipe for card in cards.values()] == [
        *((), ()),
        *(("copper", "copper", "ruby"), ("copper",)),
    ]
    assert cards["ladle"].extra == {"notes": "Shiny"}


@pytest.mark.parametrize(
    ("old", "new", "place", "words"),
    [
        ("2,1,Shiny", "2,1.5,", (4, "ruby"), "must be a count"),
        ("2,1,Shiny", "2,-1,", (4, "ruby"), "must be a count"),
        ("2,1,Shiny", "2,1e9,", (4, "ruby"), "from 0 to 12"),
        (",Ruby,", ",Rubby,", (1, "rubby"), "did you mean 'ruby'?"),
        (",Ruby,", ",Gem,", (4, "recipe"), "not the kind"),
        ("20,,", "20,1,", (2, "recipe"), "not crafted"),
        ("notes", "recipe", (4, "recipe"), "columns say '2 copper + ruby'"),
    ],
)
def test_a_bad_count_is_explained(faults, old, new, place, words):
    first = faults(COUNTS.replace(old, new))[0]
    assert (first.row, first.column) == place
    assert words in first.message


def test_a_column_of_counts_that_names_no_resource_is_refused(load):
    table = COUNTS.replace(",Ruby,notes", ",Wood,notes,value")
    with pytest.raises(ds.CardTableError, match="column 'wood': names no resource"):
        load(table)


def test_beside_full_recipes_a_resources_column_is_the_designers_own(load):
    cards = load("name,kind,copies,value,recipe,Gold\nGold,metal,9,,,\nCup,item,1,5,gold,3")
    assert (cards["cup"].recipe, cards["cup"].extra) == (("gold",), {"gold": "3"})


def test_counts_that_no_longer_repeat_the_recipe_are_refused(fault):
    table = "name,kind,copies,value,Jet,recipe\nJet,gem,9\nA,item,1,5,1,jet\nB,item,1,5,3,2 jet"
    assert fault(table)[1:] == (4, "recipe", "b")
