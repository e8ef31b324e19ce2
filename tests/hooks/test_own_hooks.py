"""A plugin's own hooks, which other plugins implement."""

from types import ModuleType

import pytest

import dwarven_smithy as ds
from dwarven_smithy.plugin import hookimpl, hookspec
from dwarven_smithy.testing import arrange
from plugins.kit import Go, coins, going, plugin, rules, table


@hookspec
def smithy_tavern_menu(position, seat):
    """What the seat can order."""


@hookspec
def smithy_tavern_toast(game, seat):
    """The seat has raised a glass."""


def tavern(work=lambda game: game.call(smithy_tavern_toast, seat=0), **hooks):
    specs = [smithy_tavern_menu, smithy_tavern_toast]
    return plugin("tavern", hooks=specs, actions=[going(work)], **hooks)


def failure(*plugins):
    with pytest.raises(ds.PluginError) as caught:
        ds.apply(arrange(rules(*plugins)), Go())
    return caught.value


def test_results_come_in_the_order_of_the_plugins_and_none_is_left_out():
    position = table(
        plugin("winery", tavern_menu=lambda: "wine"),
        plugin("brewery", requires=("winery",), tavern_menu=lambda seat: f"ale {seat}"),
        plugin("dry-county", tavern_menu=lambda: None),
        plugin("dairy", tavern_menu=lambda *, position: position.coins(0)),
        tavern(tavern_menu=lambda: "water"),
        coins=0,
    )
    assert position.call(smithy_tavern_menu, seat=1) == (0, "water", "wine", "ale 1")


def test_a_hook_that_nobody_implements_gives_nothing():
    assert table(tavern()).call(smithy_tavern_menu, seat=0) == ()


def test_a_hook_that_names_the_game_may_change_it():
    cheer = plugin("cheer", tavern_toast=lambda game, seat: game.gain(seat, 2))
    assert coins(ds.apply(arrange(rules(tavern(), cheer), coins=0), Go()))[0] == 2


def test_a_hook_that_names_the_position_may_not():
    sly = plugin("sly", tavern_menu=lambda position: position.gain(0, 2))
    assert failure(tavern(lambda game: game.call(smithy_tavern_menu, seat=0)), sly).plugin == "sly"


def test_a_query_cannot_call_a_hook_that_changes_the_game():
    with pytest.raises(ds.SmithyError, match="only a callback that is given a Game"):
        table(tavern()).call(smithy_tavern_toast, seat=0)
    asking = tavern(
        lambda game: game.call(smithy_tavern_menu, seat=0),
        tavern_menu=lambda position: position.call(smithy_tavern_toast, seat=0),
    )
    assert "only a callback that is given a Game" in str(failure(asking))


def test_a_short_name_is_the_implementers_own():
    def brewer(name):
        ale = ds.Card(id="ale", kind="item", recipe="iron")
        return plugin(name, cards=[ale], tavern_menu=lambda position: position.card("ale").id)

    position = table(tavern(), brewer("north"), brewer("south"))
    assert position.call(smithy_tavern_menu, seat=0) == ("north:ale", "south:ale")


@pytest.mark.parametrize("hook", [lambda: 1 / 0, lambda: (1 / 0 for _ in "x")])
def test_a_failure_is_the_implementers(hook):
    error = failure(tavern(), plugin("clumsy", tavern_toast=hook))
    assert (error.plugin, type(error.__cause__)) == ("clumsy", ZeroDivisionError)


def test_a_generator_gives_a_tuple():
    position = table(tavern(tavern_menu=lambda: (drink for drink in ("ale", "mead"))))
    assert position.call(smithy_tavern_menu, seat=0) == (("ale", "mead"),)


@pytest.mark.parametrize("given", [{}, {"seat": 0, "sips": 1}, {"seat": 0, "game": None}])
def test_wrong_arguments_are_the_callers_failure(given):
    error = failure(tavern(lambda game: game.call(smithy_tavern_toast, **given)))
    assert error.plugin == "tavern"
    assert "smithy_tavern_toast is called with seat" in str(error)


@pytest.mark.parametrize("spec", [smithy_tavern_menu, "smithy_setup", [], print])
def test_only_a_declared_hook_can_be_called(spec):
    with pytest.raises(ds.SmithyError, match="list it in smithy_hooks"):
        table().call(spec, seat=0)


def test_implementations_are_checked_as_those_of_built_in_hooks():
    unmarked = plugin("brewery")
    unmarked.smithy_tavern_menu = lambda: "ale"
    for mistaken, code, words in (
        (plugin("brewery", tavern_meny=[]), "unknown-hook", "did you mean 'smithy_tavern_menu'"),
        (unmarked, "undecorated-hook", "decorate smithy_tavern_menu"),
        (plugin("brewery", tavern_menu=lambda game: 1), "bad-plugin", "wrong arguments"),
    ):
        with pytest.raises(ds.PluginError, match=words) as caught:
            rules(tavern(), mistaken)
        assert (caught.value.plugin, caught.value.code) == ("brewery", code)


def optional(hook):
    brewery = plugin("brewery")
    setattr(brewery, hook, hookimpl(optionalhook=True)(lambda: "ale"))
    return brewery


def test_an_extension_can_be_optional():
    with pytest.raises(ds.PluginError, match="optionalhook=True"):
        rules(plugin("brewery", tavern_menu=[]))
    assert rules(optional("smithy_tavern_menu")).plugins
    position = table(tavern(), optional("smithy_tavern_menu"))
    assert position.call(smithy_tavern_menu, seat=0) == ("ale",)


def test_an_optional_hook_that_its_active_plugin_lacks_is_warned_of():
    with pytest.warns(UserWarning, match="smithy_tavern_meny.*did you mean 'smithy_tavern_menu'"):
        rules(tavern(), optional("smithy_tavern_meny"))


def test_a_module_may_hold_specs_beside_its_hooks():
    module = ModuleType("tavern")
    vars(module).update(
        name="tavern",
        smithy_tavern_menu=smithy_tavern_menu,
        smithy_hooks=hookimpl(lambda: [smithy_tavern_menu]),
    )
    assert table(module).call(smithy_tavern_menu, seat=0) == ()


def spec(name, function=lambda: None, mark=hookspec):
    made = type(function)(function.__code__, {}, name, function.__defaults__)
    return mark(made)


@pytest.mark.parametrize(
    ("specs", "words"),
    [
        ([spec("smithy_tavern_menu", mark=lambda f: f)], "marked with @hookspec"),
        (["smithy_tavern_menu"], "marked with @hookspec"),
        ([spec("smithy_menu")], "must begin with smithy_tavern_"),
        ([smithy_tavern_menu, spec("smithy_tavern_menu")], "declared already"),
        ([spec("smithy_tavern_menu", mark=hookspec(firstresult=True))], "no options"),
        ([spec("smithy_tavern_menu", lambda seat=0: None)], "a default"),
        ([spec("smithy_tavern_menu", lambda *seats: None)], "name each argument"),
        ([spec("smithy_tavern_menu", lambda game, position: None)], "not both"),
    ],
)
def test_a_bad_spec_is_refused(specs, words):
    with pytest.raises(ds.PluginError, match=words):
        rules(plugin("tavern", hooks=specs))
