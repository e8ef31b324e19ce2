"""A plugin adds events, conditions and effects to the language of sentences."""

import attrs
import pytest

import dwarven_smithy as ds
from dwarven_smithy import events
from dwarven_smithy.plugin import MARKET, Card, Condition, Deed, Noun, When, hookimpl
from dwarven_smithy.testing import arrange, check_plugin, play


@attrs.frozen
class Moves(When):
    says = "when you move {card:a},"
    event = events.Moved
    card: Noun

    def matches(self, position, event):
        return self.card(position.card(event.piece.card))


@attrs.frozen
class IsRound(Condition):
    says = "it is round {number}"
    number: int

    def holds(self, position, owner):
        return position.round == self.number


@attrs.frozen
class Tidy(Deed):
    says = "gain a coin for each free stall"

    def do(self, game, owner, them):
        game.gain(owner, max(0, game.limit(MARKET, owner) - game.size(MARKET, owner)))


@attrs.frozen
class Porters:
    name = "porters"
    ability: str = "When you move a gem, if it is round 1, gain a coin for each free stall."

    @hookimpl
    def smithy_phrases(self):
        return Moves, IsRound, Tidy

    @hookimpl
    def smithy_cards(self):
        yield Card(name="Porter", kind="apprentice", copies=3, recipe="iron", ability=self.ability)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("card", "turn", "coins"), [("ruby", 1, 3), ("iron", 1, 0), ("ruby", 3, 0)]
)
def test_its_three_sorts_of_phrase_make_one_sentence(card, turn, coins):
    rules = ds.Rules(plugins=[Porters()])
    state = arrange(rules, apprentices="porter", workshop=card, coins=0, turn=turn)
    state = ds.loads(ds.dumps(state), plugins=[Porters()])
    assert play(state, f"move {card} to market").players[0].coins == coins


@pytest.mark.slow
def test_they_mix_with_the_bundled_phrases():
    rules = ds.Rules(plugins=[Porters("Once a turn, when you move a metal, gain 2 coins.")])
    state = arrange(rules, apprentices="porter", workshop="2 iron", coins=0)
    assert play(state, "move iron to market", "move iron to market").players[0].coins == 2
    assert check_plugin(*rules.plugins, games=1).unexercised == ()


def test_other_rules_do_not_know_them():
    card = Card(name="Porter", kind="apprentice", recipe="iron", ability=Porters().ability)
    with pytest.raises(ds.CardTableError, match="'move'"):
        ds.Rules(cards=[*ds.Rules().cards.values(), card])
