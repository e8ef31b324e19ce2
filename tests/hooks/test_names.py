"""What a plugin adds is qualified by its name, and a short name works where it is clear."""

import attrs
import pytest

import dwarven_smithy as ds
from dwarven_smithy.actions import Play
from dwarven_smithy.events import Sold
from dwarven_smithy.plugin import (
    GUILD_DECK,
    MARKET,
    PRICE,
    Ability,
    Card,
    Kind,
    Modifier,
    Offer,
    Position,
    Zone,
)
from dwarven_smithy.testing import arrange, play
from plugins.kit import CARDS, going, legal, plugin, rules

TIN = Card(id="tin", kind="metal", copies=2)


def test_a_short_name_works_where_only_one_card_has_it():
    house = rules(plugin(cards=[TIN]))
    for name in ("tin", "house:tin"):
        assert ds.parse_action(f"play {name} to market", house) == Play("house:tin", "market")
    state = ds.new_game(2, rules=house, resource_deck=["tin"])
    assert "house:tin" in ds.view(state, 0).players[0].workshop


def test_two_plugins_may_use_one_word_and_then_outsiders_must_say_which():
    both = rules(plugin("a", cards=[TIN]), plugin("b", cards=[TIN]))
    assert "play b:tin to market" in legal(arrange(both, hand="b:tin"))
    with pytest.raises(ds.NotationError, match="'tin' could be 'a:tin' or 'b:tin'"):
        ds.parse_action("play tin to market", both)
    with pytest.raises(ds.CardTableError, match="could be 'a:tin' or 'b:tin'"):
        both.replace(cards=[*CARDS, Card(id="cup", kind="item", recipe="tin")])


def test_in_a_plugins_code_and_cards_a_short_name_is_its_own():
    found = []
    cup = Card(id="cup", kind="item", recipe="tin")
    own = plugin("b", cards=[TIN, cup], actions=[going(lambda g: found.append(g.card("tin").id))])
    both = rules(plugin("a", cards=[TIN]), own)
    play(arrange(both), "go")
    assert (found, both.cards["b:cup"].recipe) == (["b:tin"], ("b:tin",))


def test_a_plugins_recipe_keeps_its_meaning_when_the_base_cards_gain_the_word():
    house = plugin(cards=[TIN, Card(id="cup", kind="item", recipe="tin")])
    later = ds.Rules(cards=[*CARDS, TIN], plugins=[house])
    assert later.cards["house:cup"].recipe == ("house:tin",)
    # Notation is what `str` writes, so there the bare id is the base card's.
    assert ds.parse_action("play tin to market", later).card == "tin"


@attrs.frozen
class Haggle(Ability):
    """The bundled cards have an ability of this name too, which lowers prices."""

    coins: int

    def effects(self):
        yield Modifier(PRICE, add=self.coins)


def test_a_plugins_ability_keeps_its_meaning_beside_a_bundled_one_of_the_same_name():
    def hireling(id, ability):
        return Card(id=id, kind="apprentice", recipe="iron", ability=ability)

    house = plugin(abilities=[Haggle], cards=[hireling("own", "haggle 1")])
    cards = [
        *ds.Rules.edition(1).cards.values(),
        hireling("mine", "haggle 1"),
        hireling("old", "base:haggle 1"),
    ]
    both = ds.Rules(variant="starter", cards=cards, plugins=[house])

    def price(card):
        return Position(arrange(both, apprentices=card)).price(0, "gold")

    assert price("own") == price("mine") == both.cards["gold"].price + 1
    assert max(price("old"), price("haggler")) < both.cards["gold"].price


def test_zones_kinds_and_events_may_share_a_word_with_the_base_game_or_each_other():
    def expansion(name):
        event = attrs.frozen(type("Sold", (ds.Event,), {}))
        relic = Card(id="orb", kind="relic")
        hooks = {"zones": [Zone("market")], "kinds": [Kind("relic", deck=GUILD_DECK)]}
        return plugin(name, cards=[relic], events=[event], **hooks), event(seat=0)

    (one, sale), (other, _) = expansion("a"), expansion("b")
    state = arrange(rules(one, other), market="iron")
    assert [zone.name for zone in ds.view(state, 0).zones] == ["a:market", "b:market"]
    assert [state.rules.cards[id].kind for id in ("a:orb", "b:orb")] == ["a:relic", "b:relic"]
    assert Position(state).cards(MARKET, 0) == ("iron",)
    for event in (sale, Sold(seat=0, card="iron", coins=1)):
        assert ds.loads(ds.dumps(event), rules=state.rules) == event


def test_an_action_keeps_its_plugins_name_when_another_plugin_borrows_it():
    @attrs.frozen
    class Wave(ds.Action):
        notation = "wave"

    offer = Offer(Wave, lambda *_: [Wave()], lambda *_: None)
    rules(plugin("zoo", actions=[offer]), plugin("annex", requires=("zoo",), actions=[offer]))
    assert "zoo:wave" in ds.dumps(Wave())
