"""Plugins are found through real entry points, and imported only when they are asked for."""

import pickle
import sys

import pytest

import dwarven_smithy as ds
from plugins.kit import plugin, rules

TAXES = """
import attrs
from dwarven_smithy.plugin import hookimpl

@attrs.frozen
class Taxes:
    name = "taxes"
    rate: int = 1

    @hookimpl
    def smithy_setup(self, game):
        game.pay(0, self.rate)
"""
SOURCES = {
    "taxes": ("dist_taxes:Taxes", TAXES),
    "tolls": ("dist_tolls", "name = 'tolls'\nversion = 3\nrequires = ('taxes',)"),
    "bomb": ("dist_bomb", "raise RuntimeError('imported')"),
    "alias": ("dist_alias", "name = 'other'"),
}


def install(folder, distribution, name, target):
    info = folder / f"{distribution}-1.0.dist-info"
    info.mkdir()
    (info / "METADATA").write_text(f"Metadata-Version: 2.1\nName: {distribution}\nVersion: 1.0\n")
    (info / "entry_points.txt").write_text(f"[dwarven_smithy]\n{name} = {target}\n")


@pytest.fixture(autouse=True)
def _installed(tmp_path, monkeypatch):
    for name, (target, source) in SOURCES.items():
        (tmp_path / f"dist_{name}.py").write_text(source)
        install(tmp_path, f"dist_{name}", name, target)
    monkeypatch.syspath_prepend(tmp_path)
    yield
    for name in SOURCES:
        sys.modules.pop(f"dist_{name}", None)


def imported():
    return [name for name in SOURCES if f"dist_{name}" in sys.modules]


def test_an_installed_plugin_is_found_by_name_and_no_other_is_imported():
    state = ds.new_game(2, rules=ds.Rules(plugins=["taxes"]))
    assert (state.players[0].coins, imported()) == (14, ["taxes"])


def test_plugins_are_listed_without_being_imported():
    names = ds.installed_plugins()
    assert {"open-market", *SOURCES} <= set(names)
    assert (list(names), imported()) == (sorted(names), [])


def test_the_listed_editions_are_all_that_there_are():
    numbers = ds.editions()
    assert len({ds.Rules.edition(number) for number in numbers}) == len(numbers) >= 1
    with pytest.raises(ds.RulesError):
        ds.Rules.edition(numbers[-1] + 1)


def test_a_plugin_that_is_not_asked_for_is_neither_imported_nor_active():
    ds.loads(ds.dumps(ds.new_game(2, rules=ds.Rules(plugins=["open-market"]))))
    assert imported() == []
    ds.Rules(plugins=["taxes"])
    assert ds.new_game(2, rules=ds.Rules()).players[0].coins == 15


def test_a_name_that_is_not_installed_suggests_one_that_is():
    with pytest.raises(ds.PluginError, match="not installed; did you mean 'taxes'") as caught:
        ds.Rules(plugins=["taxis"])
    assert (caught.value.code, imported()) == ("missing-plugin", [])


def test_a_plugin_that_fails_to_import_is_named():
    with pytest.raises(ds.PluginError, match=r"'bomb' failed .*imported") as caught:
        ds.Rules(plugins=["bomb"])
    assert isinstance(caught.value.__cause__, RuntimeError)


def test_an_entry_point_must_have_its_plugins_name():
    with pytest.raises(ds.PluginError, match="'alias' calls itself 'other'"):
        ds.Rules(plugins=["alias"])


def test_two_packages_with_one_plugin_name_are_refused(tmp_path):
    install(tmp_path, "rival", "taxes", "dist_bomb")
    with pytest.raises(ds.PluginError, match="'taxes' is installed twice"):
        ds.Rules(plugins=["taxes"])


def test_a_required_plugin_must_be_asked_for_too():
    with pytest.raises(ds.PluginError, match="'tolls' needs plugin 'taxes'; add it"):
        ds.Rules(plugins=["tolls"])
    assert imported() == ["tolls"]
    assert [p.name for p in ds.Rules(plugins=["tolls", "taxes"]).plugins] == ["taxes", "tolls"]


def test_plugins_may_require_each_other():
    assert len(rules(plugin("a", requires=("b",)), plugin("b", requires=("a",))).plugins) == 2


def test_plugins_is_a_list():
    with pytest.raises(ds.RulesError, match=r"plugins=\['taxes'\]"):
        ds.Rules(plugins="taxes")


def test_rules_compare_by_plugins_names_versions_and_options():
    from dist_taxes import Taxes

    same = {rules("taxes"), rules(Taxes), rules(Taxes(rate=1))}
    assert len(same) == 1
    assert rules(Taxes(rate=2)) not in same
    assert rules(plugin()) == rules(plugin()) != rules(plugin(version=2))


def test_rules_pickle_with_module_and_object_plugins():
    import dist_tolls
    from dist_taxes import Taxes

    state = ds.new_game(2, seed=1, rules=rules(dist_tolls, Taxes(rate=4), "open-market"))
    copy = pickle.loads(pickle.dumps(state))
    assert (copy, hash(copy.rules)) == (state, hash(state.rules))
    assert ds.new_game(2, rules=copy.rules).players[0].coins == 11


def test_a_save_finds_its_installed_plugin_with_the_options_that_it_had():
    from dist_taxes import Taxes

    text = ds.dumps(ds.new_game(2, rules=rules(Taxes(rate=4))))
    assert ds.loads(text).rules.plugins == (Taxes(rate=4),)
