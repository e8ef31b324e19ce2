"""Sheets that hold only the new or changed cards."""

import pytest

import dwarven_smithy as ds
from dwarven_smithy._cli.main import main

ADD_ON = """\
name,kind,copies,value,price,recipe,ability
Miser,apprentice,6,,,copper,"As your turn begins, gain 4 coins."
Iron,metal,25,3,5,,
"""


def test_its_rows_join_the_cards_and_a_known_id_takes_that_cards_place(load):
    base = ds.Rules().cards
    cards = load(ADD_ON, add_to=base)
    assert cards.keys() == base.keys() | {"miser"}
    assert [id for id in base if cards[id] != base[id]] == ["iron"]


def test_it_changes_one_of_a_plugins_cards_and_keeps_the_rest(load, caves):
    row = "name,kind,copies,value,price\nGlow Quartz,crystal,9,2,3"
    rules = ds.Rules(cards=load(row, add_to=ds.Rules().cards, plugins=[caves]), plugins=[caves])
    assert (rules.cards["caves:glow-quartz"].copies, "caves:mule" in rules.cards) == (9, True)
    state = ds.new_game(2, seed=1, rules=rules)
    assert ds.loads(ds.dumps(state), plugins=[caves]) == state


def test_a_simulation_reports_on_the_added_cards_first(write, capsys):
    second = write("name,kind,recipe,ability\nIdler,apprentice,iron,stipend 0", "more.csv")
    words = ["simulate", "--add", str(write(ADD_ON)), "--add", str(second), "--games", "6"]
    assert main([*words, "--seed", "1", "--jobs", "1"]) == 0
    table = capsys.readouterr().out.split("\n\n")[1].splitlines()
    assert table[0].split() == ["Added", "card", "Made", "Worked", "Times", "Win", "shift"]
    rows = {line.split()[0]: line.split()[1:3] for line in table[1:4]}
    assert (rows.keys(), rows["miser"][1]) == ({"miser", "idler", "iron"}, "100.0%")


PUPIL = 'name,kind,recipe,ability,{}\nPupil,apprentice,iron,stipend 1,"{}"'


@pytest.mark.parametrize(
    ("heading", "cell"),
    [
        ("Ability 2", "As your turn ends, lose 1 coin"),
        ("ability2", "not even a sentence"),
        ("Second ability", "toll 1"),
        ("Nevýhoda", "As your turn ends, lose 1 coin."),
        ("Recipe 2", "ruby"),
        ("Extra ingredient", "2 gold"),
    ],
)
def test_a_second_column_of_rules_is_refused(faults, heading, cell):
    found = faults(PUPIL.format(heading, cell), add_to=ds.Rules().cards)
    assert [fault[1:3] for fault in found] == [(1, heading.lower())]


@pytest.mark.parametrize(
    ("heading", "cell"),
    [
        ("Ability 2 note", "limit hand 1"),
        ("Old ability", "limit hand 2"),
        ("Effect", "Stipend 1."),
        ("Ability name", "Pocket money"),
        ("Remark", "limit to one copy"),
        ("Rarity", "Gold"),
    ],
)
def test_a_column_of_notes_is_kept_as_text(load, heading, cell):
    pupil = load(PUPIL.format(heading, cell), add_to=ds.Rules().cards)["pupil"]
    assert (pupil.ability, pupil.extra) == ("stipend 1", {heading.lower(): cell})


@pytest.mark.parametrize("name", ["Iron Axe", "iron  axe", "Iron-Axe"])
def test_a_known_name_under_a_new_id_is_refused(fault, load, name):
    sheet = f"id,name,kind,value,recipe\nITM-01,{name},item,20,iron\n"
    assert "the id 'iron-axe'" in fault(sheet, add_to=ds.Rules().cards).message
    renamed = load(sheet + "iron-axe,Old Axe,item,9,iron", add_to=ds.Rules().cards)
    assert (renamed["itm-01"].value, renamed["iron-axe"].name) == (20, "Old Axe")


@pytest.mark.parametrize(
    ("rows", "twin"),
    [
        ("a,Pike,item,5,iron,core\nb,PIKE,item,6,iron,full", "a"),
        ("feast-horn,Iron Axe,item,5,iron,core", "iron-axe"),
    ],
)
def test_two_cards_of_one_name_are_pointed_out(load, rows, twin):
    with pytest.warns(UserWarning, match=f"by name from the card '{twin}'"):
        load(f"id,name,kind,value,recipe,set\n{rows}", add_to=ds.Rules().cards)


@pytest.mark.filterwarnings("error")
def test_cards_that_never_meet_may_share_a_name(load):
    sheet = "id,name,kind,value,recipe,set\na,Pike,item,5,iron,starter\nb,Pike,item,6,iron,full"
    cards = load(sheet, add_to=ds.Rules().cards)
    assert (cards["a"].value, cards["b"].value) == (5, 6)


def test_a_row_of_units_may_hold_only_dashes(load):
    sheet = "name,kind,copies,value,recipe\n,,-,-,\nPick,item,2,7,iron"
    assert load(sheet, add_to=ds.Rules().cards)["pick"].value == 7
