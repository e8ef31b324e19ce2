"""A table may use a plugin's kinds, abilities and cards."""

import pytest

import dwarven_smithy as ds

ROWS = """\
Salt,Crystal,,core,5,1,2,,,
Pony,apprentice,,core,1,,,2x Salt,Deep Pockets 1; discount crystal,
"""


def test_it_loads_without_naming_the_plugin(load, sample, caves):
    rules = ds.Rules(cards=load(sample + ROWS), plugins=[caves])
    assert rules.cards["salt"].kind == "caves:crystal"
    assert rules.cards["pony"].text.startswith("Hold 1 more.")
    assert rules == ds.Rules(cards=load(sample + ROWS, plugins=[caves]), plugins=[caves])


def test_rules_then_check_the_rest_and_still_know_the_rows(load, sample, caves):
    cards = load(sample + ROWS.replace("Pockets 1", "Pockets many").replace("5,1,2", "5,3,2"))
    with pytest.raises(ds.CardTableError) as refusal:
        ds.Rules(cards=cards, plugins=[caves])
    assert [(f.row, f.column) for f in refusal.value.faults] == [(10, "price"), (11, "ability")]


def test_a_list_of_plugins_checks_everything_at_load(faults, sample):
    found = faults(sample + ROWS, plugins=[])
    assert [(fault.row, fault.column) for fault in found] == [(10, "kind"), (11, "ability")]


def test_a_recipe_may_name_a_plugins_resource(load, fault, sample, caves):
    by_name = sample + "Lamp,item,,core,1,5,,2x Glow Quartz"
    assert load(by_name, plugins=[caves])["lamp"].recipe == ("caves:glow-quartz",) * 2
    assert fault(by_name).column == "recipe"
    by_id = load(sample + "Lamp,item,,core,1,5,,2 caves:glow-quartz")
    assert by_id == load(by_name, plugins=[caves])


def test_a_kind_like_a_base_kind_needs_its_plugins_name(load, fault, sample):
    assert "did you mean 'metal'?" in fault(sample + "Star,medal,,core,1").message
    assert load(sample + "Star,honours:medal,,core,1")["star"].kind == "honours:medal"


@pytest.mark.parametrize("suffix", ["csv", "xlsx"])
def test_exported_plugin_cards_load_again(tmp_path, caves, suffix):
    rules, path = ds.Rules(plugins=[caves]), tmp_path / f"all.{suffix}"
    ds.save_cards(rules.cards, path)
    assert ds.load_cards(path) == ds.load_cards(path, plugins=[caves]) == rules.cards
    assert ds.Rules(cards=ds.load_cards(path), plugins=[caves]) == rules
    with pytest.raises(ds.CardTableError, match="plugin 'caves', which is not active"):
        ds.Rules(cards=ds.load_cards(path))
