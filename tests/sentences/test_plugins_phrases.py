"""A plugin adds to the language, and its kinds and cards are nouns in any case."""

import attrs
import pytest

import dwarven_smithy as ds
from dwarven_smithy import events
from dwarven_smithy.plugin import MARKET, RESOURCE_DECK, Condition, Deed, Kind, When, hookimpl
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


def saying(*phrases, name="words"):
    """A plugin whose deeds each pay 50."""

    def deed(number, says):
        body = {"says": says, "do": lambda self, game, owner, them: game.gain(owner, 50)}
        body["__annotations__"] = {field: int for field in "nm" if f"{{{field}}}" in says}
        return attrs.frozen(type(f"Deed{number}", (Deed,), body))

    deeds = [deed(*each) for each in enumerate(phrases)]
    return type("Words", (), {"name": name, "smithy_phrases": hookimpl(lambda self: deeds)})


@pytest.mark.parametrize(
    ("phrases", "effect", "purses"),
    [
        (["receive {n} coins"], "receive 2 coins", [65, 15]),
        (["receive {n} coins"], "gain 2 coins", [17, 15]),
        (["each rival draws {n} resources"], "each rival draws 1 resource and loses 1", [65, 14]),
        (["roll {n}", "roll {n} and {m}"], "roll 6 and gain 3 coins", [68, 15]),
        (["roll {n}"], "each player rolls 6 for each apprentice they have", [65, 15]),
        (["roll {n}"], "the next player rolls 6", [15, 65]),
    ],
)
def test_its_phrase_wins_and_works_with_every_subject(phrases, effect, purses):
    pupil = ds.Card(id="pupil", kind="apprentice", recipe="iron", ability=f"As an action, {effect}")
    rules = ds.Rules(cards=[*CARDS, pupil], plugins=[saying(*phrases)])
    assert coins(play(arrange(rules, apprentices="pupil"), "use pupil")) == purses


@pytest.mark.parametrize(
    "plugins",
    [[["keep {n}"]], [["roll {n}"], ["roll {m}"]], [["gain {n} luck"], ["get {n} luck"]]],
    ids=["a part of look and keep", "the same words", "a synonym"],
)
def test_a_phrase_that_spoils_another_is_refused(plugins):
    with pytest.raises(ds.PluginError, match="clashes with"):
        ds.Rules(plugins=[saying(*says, name=f"words-{n}") for n, says in enumerate(plugins)])
