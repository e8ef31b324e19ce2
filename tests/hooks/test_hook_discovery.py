"""A marked hook is found or refused, whatever wraps it and whichever pluggy is installed."""

import functools
import sys
from types import ModuleType

import attrs
import pytest

import dwarven_smithy as ds
from dwarven_smithy.bots import RandomBot
from dwarven_smithy.bots._factories import checked_factory
from dwarven_smithy.plugin import Action, Card, Offer, hookimpl
from plugins.kit import Go, finish, plugin, rules

POT = Card(id="pot", kind="item", recipe="iron")


def house(**attributes):
    return type("House", (), {"name": "house", **attributes})()


def logged(function):
    @functools.wraps(function)
    def wrapper(*arguments):
        return function(*arguments)

    return wrapper


class Shelf:
    def __call__(self):
        return [POT]

    @hookimpl
    def cards(self):
        return [POT]


WRAPPED = {
    "mark on staticmethod": hookimpl(staticmethod(lambda: [POT])),
    "mark under staticmethod": staticmethod(hookimpl(lambda: [POT])),
    "mark on classmethod": hookimpl(classmethod(lambda cls: [POT])),
    "mark under classmethod": classmethod(hookimpl(lambda cls: [POT])),
    "mark on cache": hookimpl(functools.cache(lambda self: [POT])),
    "mark under cache": functools.cache(hookimpl(lambda self: [POT])),
    "mark between two": staticmethod(hookimpl(functools.cache(lambda: [POT]))),
    "mark on partialmethod": hookimpl(functools.partialmethod(lambda self, card: [card], POT)),
    "mark under partialmethod": functools.partialmethod(hookimpl(lambda self, card: [card]), POT),
    "partial": staticmethod(hookimpl(functools.partial(list, [POT]))),
    "decorator": logged(hookimpl(lambda self: [POT])),
    "callable object": hookimpl(Shelf()),
    "another object's method": Shelf().cards,
}


@pytest.mark.parametrize("hook", WRAPPED.values(), ids=WRAPPED)
def test_a_wrapped_hook_is_found(hook):
    assert "house:pot" in rules(house(smithy_cards=hook)).cards


@pytest.mark.parametrize("hook", WRAPPED.values(), ids=WRAPPED)
def test_a_wrapped_hook_under_a_wrong_name_is_refused(hook):
    with pytest.raises(ds.PluginError, match="cards, which is no hook"):
        rules(house(cards=hook))


@pytest.mark.parametrize("wrap", [property, functools.cached_property])
def test_a_hook_that_is_a_property_is_refused(wrap):
    with pytest.raises(ds.PluginError, match="must make smithy_cards a function"):
        rules(house(smithy_cards=wrap(hookimpl(lambda self: [POT]))))


def test_other_attributes_are_not_run():
    class Touchy:
        def __getattr__(self, name):
            raise RuntimeError(name)

    module = ModuleType("house")
    vars(module).update(name="house", proxy=Touchy(), smithy_cards=hookimpl(lambda: [POT]))
    assert "house:pot" in rules(module).cards
    assert rules(house(trap=property(lambda self: 1 / 0))).plugins


def test_specname_gives_a_hook_any_name_and_more_than_one_function():
    pan = attrs.evolve(POT, id="pan")
    marked = hookimpl(specname="smithy_cards")
    both = house(pots=marked(lambda self: [POT]), pans=marked(lambda self: [pan]))
    assert {"house:pot", "house:pan"} <= set(rules(both).cards)


@pytest.mark.parametrize(
    "winners",
    [
        lambda *, scores: [len(scores) - 1],
        lambda winners, *, position: [position.seats[-1]],
        lambda scores, /, position: [len(scores) - 1],
        lambda scores, *others, **more: [len(scores) - 1],
    ],
)
def test_each_sort_of_parameter_gets_its_argument(winners):
    state = ds.new_game(2, seed=1, rules=rules(plugin(winners=winners), draw_limit=0))
    assert ds.result(finish(state)).winners == (1,)


def test_a_keyword_that_the_hook_lacks_is_refused():
    with pytest.raises(ds.PluginError, match=r"wrong arguments.*'score'; did you mean 'scores'"):
        rules(plugin(winners=lambda *, score: []))


@pytest.mark.skipif(sys.version_info < (3, 14), reason="annotations are deferred from 3.14")
def test_annotations_may_name_what_only_a_type_checker_imports():
    def setup(game: Unimported) -> Unimported:  # noqa: F821
        game.gain(0, 1)

    def options(position: Unimported, seat: int):  # noqa: F821
        return [Go()]

    both = plugin(setup=setup, actions=[Offer(Go, options, lambda *_: None)])
    state = ds.new_game(2, seed=1, rules=rules(both))
    assert state.players[0].coins == 16
    assert Go() in ds.legal_actions(state)

    def bot(seed: Unimported):  # noqa: F821
        return RandomBot(seed)

    assert isinstance(checked_factory(bot)(seed=1), RandomBot)


@pytest.mark.parametrize(
    ("decorate", "fault"),
    [
        (attrs.frozen(slots=False), None),
        (attrs.define(frozen=True), None),
        (attrs.define(unsafe_hash=True), "it is mutable"),
        (attrs.define(unsafe_hash=True, on_setattr=attrs.setters.frozen), "it is mutable"),
        (lambda cls: cls, "must be decorated"),
    ],
)
def test_a_record_is_known_to_be_frozen_by_what_it_does(decorate, fault):
    @decorate
    class Wave(Action):
        notation = "wave"

    waving = plugin(actions=[Offer(Wave, lambda *_: [], lambda *_: None)])
    if fault is None:
        assert rules(waving).plugins
    else:
        with pytest.raises(ds.PluginError, match=fault):
            rules(waving)
