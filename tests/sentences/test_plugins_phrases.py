"""A plugin adds to the language, and its kinds and cards are nouns in any case."""

import attrs
import pytest

import dwarven_smithy as ds
from dwarven_smithy import events
from dwarven_smithy.plugin import MARKET, RESOURCE_DECK, Condition, Deed, Kind, When
from dwarven_smithy.testing import arrange, play
from plugins.kit import CARDS, coins, plugin


@attrs.frozen
class Rearranges(When):
    says = "when you move a card,"
    event = events.Moved


@attrs.frozen
class IsTidy(Condition):
    says = "your market is empty"

    def holds(self, position, owner):
        return not position.size(MARKET, owner)


@attrs.frozen
class Feast(Deed):
    says = "feast for {coins:coin}"
    coins: int

    def do(self, game, owner, them):
        for seat in (owner, *game.others(owner)):
            game.gain(seat, self.coins)


HOUSE = plugin(
    phrases=[Rearranges, IsTidy, Feast],
    kinds=[Kind("crystal", deck=RESOURCE_DECK)],
    cards=[ds.Card(name="Glow Quartz", kind="crystal", copies=3, value=1, price=2)],
)


def taught(sentence, **position):
    pupil = ds.Card(id="pupil", kind="apprentice", recipe="iron", ability=sentence)
    rules = ds.Rules(cards=[*CARDS, pupil], plugins=[HOUSE])
    return arrange(rules, apprentices="pupil", **position)


@pytest.mark.slow
def test_its_event_condition_and_deed_make_a_sentence():
    feast = "When you move a card, if your market is empty, feast for 2 coins."
    state = play(taught(feast, market="2 iron"), "move iron to workshop")
    assert coins(state) == [15, 15]
    assert coins(play(state, "move iron to workshop")) == [17, 17]


def test_its_kinds_and_cards_are_nouns():
    sentences = "When you sell a crystal, gain 2 coins. Your Glow Quartz sell for 4 more."
    state = taught(sentences, market="glow-quartz")
    assert coins(play(state, "sell glow-quartz"))[0] == 15 + 1 + 2 + 4
