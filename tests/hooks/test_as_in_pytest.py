"""What an author knows from pytest holds here."""

import pickle

import pluggy
import pytest

import dwarven_smithy as ds
from dwarven_smithy.plugin import Card, hookimpl
from dwarven_smithy.testing import arrange


def winners_under(*plugins):
    match = ds.Match(arrange(ds.Rules(plugins=plugins), players=4))
    return ds.result(match.resign(3).state).winners


class Eldest:
    name = "a-eldest"

    @hookimpl
    def smithy_winners(self, winners):
        return winners[:2]


class Youngest:
    name = "b-youngest"

    @hookimpl(specname="smithy_winners")
    def pick_the_last(self, winners):
        return winners[-1:]


class YoungestFirst:
    name = "b-youngest"

    @hookimpl(tryfirst=True)
    def smithy_winners(self, winners):
        return winners[-1:]


class Doubling:
    name = "doubling"

    @hookimpl(wrapper=True)
    def smithy_winners(self):
        winners = yield
        return (0, *winners)

    @hookimpl(wrapper=True)
    def smithy_cards(self):
        cards = yield
        return [*cards, [Card(id="extra", kind="gem", value=1, price=2)]]


def test_a_chain_runs_in_order_and_tryfirst_reorders_it():
    assert winners_under(Youngest(), Eldest()) == (1,)
    assert winners_under(YoungestFirst(), Eldest()) == (2,)


def test_a_wrapper_surrounds_the_whole_chain_and_may_add_declarations():
    assert winners_under(Doubling(), Youngest(), Eldest()) == (0, 1)
    assert "doubling:extra" in ds.Rules(plugins=[Doubling()]).cards


def test_the_manager_is_pluggys_and_traces_and_the_rules_still_pickle():
    rules, calls = ds.Rules(plugins=[Eldest]), []
    assert isinstance(rules.plugin_manager, pluggy.PluginManager)
    undo = rules.plugin_manager.add_hookcall_monitoring(
        lambda name, *_: calls.append(name), lambda *_: None
    )
    ds.Match(arrange(rules)).resign(1)
    undo()
    assert "smithy_winners" in calls
    assert pickle.loads(pickle.dumps(rules)) == rules


def test_a_wrapper_must_be_a_generator():
    class Plain:
        name = "plain"

        @hookimpl(wrapper=True)
        def smithy_winners(self):
            return (0,)

    with pytest.raises(ds.PluginError, match=r"'plain'.*smithy_winners.*not a generator function"):
        ds.Rules(plugins=[Plain])
