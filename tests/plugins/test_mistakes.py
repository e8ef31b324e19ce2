"""An author's mistake fails when `Rules` is built, and names the plugin."""

import dataclasses
from typing import Annotated, Literal, NamedTuple

import attrs
import pytest

import dwarven_smithy as ds
from dwarven_smithy import events as ev
from dwarven_smithy.actions import Buy, Choose, Decline
from dwarven_smithy.plugin import (
    DISCARDS,
    GUILD_DECK,
    HAND,
    PRICE,
    RESOURCE_DECK,
    WAREHOUSE,
    Ability,
    Action,
    Between,
    Card,
    CardId,
    Decision,
    Discount,
    EndCondition,
    Event,
    Kind,
    Memory,
    Modifier,
    Offer,
    Phase,
    Prohibition,
    Replacement,
    Score,
    Seen,
    StandIn,
    Step,
    Trigger,
    Zone,
    hookimpl,
)
from plugins.kit import Go, apprentice, going, plugin, rules


def nothing(*_):
    return ()


def refused(*plugins, match):
    with pytest.raises(ds.PluginError, match=match) as caught:
        rules(*plugins)
    assert caught.value.plugin == "house"
    assert "'house'" in str(caught.value)
    return caught.value


def house(**attributes):
    return type("House", (), {"name": "house", **attributes})


def record(base, fields=None, *, name="Thing", make=attrs.frozen, **attributes):
    return make(type(name, (base,), {"__annotations__": fields or {}, **attributes}))


def action(notation, fields=None, **attributes):
    thing = record(Action, fields, notation=notation, **attributes)
    return {"actions": [Offer(thing, nothing, nothing)]}


def test_a_misspelt_hook():
    error = refused(
        plugin(card=[]), match="smithy_card, which is no hook; did you mean 'smithy_cards'"
    )
    assert error.code == "unknown-hook"
    refused(house(cards=hookimpl(lambda self: [])), match="cards, which is no hook")


def test_an_undecorated_hook():
    error = refused(
        house(smithy_cards=lambda self: []), match="decorate smithy_cards with @hookimpl"
    )
    assert error.code == "undecorated-hook"


def test_a_hook_with_the_wrong_arguments():
    refused(plugin(setup=lambda state: None), match="wrong arguments")
    refused(plugin(setup=lambda game=None: None), match="a default")


def test_a_hook_that_raises_keeps_its_traceback():
    error = refused(plugin(cards=lambda: (1 / 0 for _ in "x")), match="ZeroDivisionError")
    assert isinstance(error.__cause__, ZeroDivisionError)


def test_two_plugins_that_replace_one_action_or_phase():
    for hooks in (
        {"replacements": [Replacement(Buy, nothing)]},
        {"phases": [Phase("draw", nothing)]},
    ):
        error = refused(plugin(**hooks), plugin("guild", **hooks), match="'guild' replaces too")
        assert error.code == "replaced-twice"


def test_two_plugins_with_one_name_or_one_notation_or_one_zone():
    refused(plugin(), plugin(), match="two plugins have this name")
    refused(plugin(**action("go")), plugin("inn", actions=[going(nothing)]), match="plugin 'inn'")
    attic = Zone("attic")
    refused(plugin(zones=[attic]), plugin("barn", zones=[attic]), match="'barn' has declared")


def test_player_counts_that_suit_nobody():
    refused(plugin(player_counts=[1]), plugin("inn", player_counts=[5]), match="no player count")


def lazy(*_):
    yield


SMALL = Annotated[int, Between(0, 3)]
GEMS = Zone("gems", holds=("gem",))
CUP = Card(id="cup", kind="item", recipe="iron")
ANSWERING = {"options": nothing, "resolve": nothing}
MISTAKES = {
    # What hooks return.
    "must return or yield a list from smithy_cards": {"cards": lambda: None},
    "from smithy_zones, which takes Zone": {"zones": ["attic"]},
    "from smithy_triggers": {"triggers": [Modifier(HAND, add=1)]},
    "a subclass of Memory belongs": {"memory": [int]},
    "smithy_setup that would never run": {"setup": lambda game: (yield)},
    "the range is 1 to 16": {"player_counts": [0]},
    # Names.
    "two cards with the id 'cup'": {"cards": [CUP, CUP]},
    "declares 'attic'": {"zones": [Zone("attic"), Zone("attic")]},
    "two phases called 'rest'": {"phases": [Phase("rest", nothing, after="act")] * 2},
    "base kind 'gem'": {"kinds": [Kind("gem", deck=RESOURCE_DECK)]},
    "fixed ability 'bonus'": {"abilities": [record(Ability, name="Bonus", effects=nothing)]},
    "'My Attic'; use lower-case": {"zones": [Zone("My Attic")]},
    "reads like 'keep {card}' of the base game": action("keep {it}", {"it": CardId}),
    # Cards.
    "'limt' is no ability; did you mean 'limit'": {
        "cards": [Card(id="elf", kind="apprentice", recipe="iron", ability="limt hand 1")]
    },
    "'irn' is no resource": {"cards": [Card(id="cup", kind="item", recipe="irn")]},
    "'relic' is no kind": {"cards": [Card(id="cup", kind="relic")]},
    # Zones and kinds.
    "needs per_seat=True": {"zones": [Zone("purse", seen_by=Seen.OWNER)]},
    "must be public and per seat": {"zones": [Zone("belt", active=True)]},
    "the limit -1": {"zones": [Zone("belt", limit=-1)]},
    "a tuple for `holds`": {"zones": [Zone("belt", holds="gem")]},
    "'gems', which is no kind": {"zones": [Zone("belt", holds=("gems",))]},
    "for relic; list it in smithy_zones": {"kinds": [Kind("relic", deck=Zone("tomb"))]},
    "common face-down pile": {"kinds": [Kind("relic", deck=HAND)]},
    "only resources are raw": {"kinds": [Kind("relic", deck=GUILD_DECK, arrives_raw=True)]},
    "to a zone that cannot": {"kinds": [Kind("relic", deck=GUILD_DECK, completes_to=WAREHOUSE)]},
    "puts relic in gems": {"zones": [GEMS], "kinds": [Kind("relic", deck=GEMS)]},
    # Records.
    "it is mutable": {"memory": [record(Memory, make=attrs.define)]},
    "decorated with @attrs.frozen": {"memory": [record(Memory, make=dataclasses.dataclass)]},
    "equal by value": {"memory": [record(Memory, make=attrs.frozen(eq=False))]},
    "'bag' cannot be saved as list": {"memory": [record(Memory, {"bag": list[int]}, bag=())]},
    "'odds' cannot be saved as float": {"events": [record(Event, {"odds": float})]},
    "'count' needs a finite range": {"memory": [record(Memory, {"count": int}, count=0)]},
    "'bag' needs a finite range": {"memory": [record(Memory, {"bag": tuple[CardId, ...]}, bag=())]},
    "'n' has over": action("count {n}", {"n": Annotated[int, Between(0, 10**30)]}),
    "'count' needs a default": {"memory": [record(Memory, {"count": SMALL})]},
    "a default out of range": {"memory": [record(Memory, {"count": SMALL}, count=4)]},
    "need a name at module level": {"memory": [record(Memory, {"count": "Lost"}, count=0)]},
    "'per_seat' became a field": {"memory": [record(Memory, {"per_seat": bool}, per_seat=True)]},
    "must be a member of Seen": {"memory": [record(Memory, seen_by="everyone")]},
    "must allow None": {"events": [record(Event, {"bid": Annotated[int, Seen.OWNER]})]},
    "names {whom}": {"events": [record(Event, says="{whom} sings")]},
    "needs a method run": {"decisions": [record(Step)]},
    "run.. would never run": {"decisions": [record(Step, run=lazy)]},
    "needs `answers`": {"decisions": [record(Decision, **ANSWERING)]},
    "needs a method options": {"decisions": [record(Decision, answers=(Decline,))]},
    "a method effects": {"abilities": [record(Ability)]},
    "needs a `notation`": action("Bid"),
    "each {field} once": action("bid", {"coins": SMALL}),
    "lower-case words without spaces": action("say {word}", {"word": Literal["Good day"]}),
    "secret or public as a whole": action("bid {n}", {"n": Annotated[SMALL, Seen.OWNER]}),
    # Effects.
    "a number or a function": {"modifiers": [Modifier(PRICE)]},
    "add='1', which is no number": {"modifiers": [Modifier(PRICE, add="1")]},
    "which has none": {"modifiers": [Modifier(DISCARDS, add=1)]},
    "no Zone or Quantity": {"modifiers": [Modifier("hand", add=1)]},
    "which is no card's": {"modifiers": [Modifier(HAND, add=1, cards=nothing)]},
    "priority='high'": {"modifiers": [Modifier(HAND, add=1, priority="high")]},
    "whose effects are for every seat": {"modifiers": [Modifier(HAND, add=1, whose="others")]},
    "did you mean 'iron'": {"modifiers": [Discount("irn")]},
    "where a resource's id or kind belongs": {"modifiers": [Discount(None)]},
    "per_craft=0": {"modifiers": [StandIn("iron", "ruby", per_craft=0)]},
    "list it in smithy_events": {"triggers": [Trigger(record(Event), nothing)]},
    "nothing can react": {"triggers": [Trigger(ev.GameEnded, nothing)]},
    "which has no `card`": {"triggers": [Trigger(ev.TurnBegan, nothing, cards=nothing)]},
    "must take .game, owner, event.": {"triggers": [Trigger(ev.Sold, lambda game, event: None)]},
    "react=lazy, which would never run": {"triggers": [Trigger(ev.Sold, lazy)]},
    "perform=None, which is no function": {"actions": [Offer(Go, nothing, None)]},
    "base action Buy; replace it": {"actions": [Offer(Buy, nothing, nothing)]},
    "no class of action": {"prohibitions": [Prohibition("buy", nothing)]},
    "cannot be replaced": {"replacements": [Replacement(Choose, nothing)]},
    "comes after; did you mean 'act'": {"phases": [Phase("rest", nothing, after="acts")]},
    "which base phase 'rest' comes after": {"phases": [Phase("rest", nothing)]},
    "is_met=True": {"end_conditions": [EndCondition("now", True)]},
    "coins=3, which is no function": {"scoring": [Score("gift", 3)]},
}


@pytest.mark.parametrize("message", MISTAKES)
def test_a_mistake_in_what_a_hook_declares(message):
    refused(plugin(**MISTAKES[message]), match=message)


def test_a_mistake_in_an_ability():
    refused(apprentice("rich"), match="where an effect belongs")
    refused(apprentice(Score("gift", nothing, whose="any")), match="Score whose='any'")
    broken = record(Ability, effects=lambda self: None)
    elf = Card(id="elf", kind="apprentice", recipe="iron", ability="thing")
    refused(plugin(abilities=[broken], cards=[elf]), match=r"failed in Thing\.effects: TypeError")


def test_an_ability_that_yields_a_replacement():
    refused(apprentice(Replacement(Buy, nothing)), match="it is for smithy_replacements")


@pytest.mark.parametrize(
    ("hooks", "cure"),
    [
        ({"cards": [Card(id="anvil", kind="item", recipe="iron")]}, "use smithy_edit_cards"),
        ({"zones": [Zone("market")]}, "import it from dwarven_smithy.plugin"),
    ],
)
def test_a_twin_of_a_base_thing_gets_a_warning(hooks, cure):
    with pytest.warns(UserWarning, match=cure):
        rules(plugin(**hooks))


def test_a_plugin_needs_a_name_and_a_version_that_counts():
    for name in (None, "My Plugin", "base"):
        with pytest.raises(ds.PluginError, match="needs a `name`"):
            rules(house(name=name))
    refused(plugin(version="1.0"), match="counts up from 1")
    refused(plugin(requires="open-market"), match="a tuple of names")


def test_options_must_be_frozen_and_fit_for_a_save():
    class Loose:
        name = "house"

        def __init__(self):
            self.rate = 1

    class Slotted:
        __slots__ = ("rate",)
        name = "house"

    class Row(NamedTuple):
        name: str = "house"
        rate: int = 1

    for stateful in (Loose, Slotted, Row):
        refused(stateful(), match="keeps 'rate' on itself")
    refused(record(house(), {"rate": int}, make=attrs.define)(1), match="it is mutable")
    refused(record(house(), {"rate": dict})({}), match="cannot be saved")
    refused(record(house(), {"rate": int})("high"), match="a whole number for its option rate")
