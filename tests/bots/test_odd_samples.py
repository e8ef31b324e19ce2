"""A correct plugin may fail on a sample, since no real game need reach it. Bots play on."""

from typing import Annotated

import attrs
import pytest

import dwarven_smithy as ds
from bots.kit import action_phase, choice, quick_search
from dwarven_smithy import plugin as p
from dwarven_smithy.actions import Choose, Decline, End, Play
from dwarven_smithy.bots import GreedyBot
from dwarven_smithy.events import TurnBegan
from dwarven_smithy.testing import arrange, play
from plugins.kit import going, plugin, rules

each_bot = pytest.mark.parametrize("make", [GreedyBot, quick_search])


@attrs.frozen
class Seal(p.Memory):
    """It is 0 in every real game, and never in a sample."""

    seen_by = p.Seen.NOBODY
    cracks: Annotated[int, p.Between(0, 999)] = 0

    def resample(self, position, seat, hidden, random):
        return Seal(self.cracks or 1)


@attrs.frozen
class Unbreakable(p.Memory):
    seen_by = p.Seen.NOBODY
    cracks: Annotated[int, p.Between(0, 999)] = attrs.field(
        default=0, validator=attrs.validators.le(0)
    )


def trusting(result=None):
    def callback(position, *_):
        assert position.recall(Seal).cracks == 0
        return result

    return callback


@attrs.frozen
class Question(p.Decision):
    seen_by = p.Seen.EVERYONE
    answers = (Choose, Decline)

    def options(self, position):
        return trusting((Choose("iron"), Decline()))(position)

    def resolve(self, game, action):
        pass


def tidy_market(position, seat, action):
    return trusting("clear your market" if position.size(p.MARKET, seat) else None)(position)


TRUSTING_HOOKS = {
    "no sample at all": {"memory": [Seal, Unbreakable], "actions": [going(trusting())]},
    "an action": {"actions": [going(trusting())]},
    "a trigger": {"triggers": [p.Trigger(TurnBegan, trusting())]},
    "a score": {"scoring": [p.Score("seal", trusting(1))], "actions": [going(lambda game: None)]},
    "a limit": {"modifiers": [p.Modifier(p.HAND, add=trusting(1))]},
    "a value": {"modifiers": [p.Modifier(p.VALUE, add=trusting(1))]},
    "a price": {"modifiers": [p.Modifier(p.PRICE, add=trusting(1))]},
    "a discount": {"modifiers": [p.Discount("ruby", when=trusting(True))]},
    "a ban on ending": {"prohibitions": [p.Prohibition(End, tidy_market)]},
    "a question": {
        "decisions": [Question],
        "phases": [p.Phase("ask", lambda game, seat: game.ask(Question(seat)), after="act")],
    },
}


@each_bot
@pytest.mark.parametrize("place", TRUSTING_HOOKS)
def test_it_still_crafts_when_every_sample_fails(make, place):
    house = plugin(**{"memory": [Seal], **TRUSTING_HOOKS[place]})
    state = arrange(rules(house), hand="axe", workshop="2 iron", market="rune", warehouse="ruby")
    bot = make(0)
    state, done = action_phase(bot, state)
    assert "craft axe from hand with iron iron" in done
    while not state.is_over and ds.view(state, 0).turn < 6:
        state = ds.apply(state, choice(bot, state))


@attrs.frozen
class Toss(p.Step):
    seen_by = p.Seen.EVERYONE
    card: p.CardId

    def run(self, game):
        game.discard(self.card, p.HAND, self.seat)


@attrs.frozen
class Reward(p.Decision):
    seen_by = p.Seen.EVERYONE
    answers = (Choose, Decline)

    def options(self, position):
        return Choose("iron"), Decline()

    def resolve(self, game, action):
        if action != Decline():
            game.gain(self.seat, 5)


@each_bot
def test_it_tries_other_samples_when_a_named_card_is_not_in_the_guessed_hand(make):
    def announce(game, seat, action):
        game.ask(Reward(1 - seat))
        game.then(Toss(seat, action.card))

    house = plugin(decisions=[Reward, Toss], replacements=[p.Replacement(Play, announce)])
    state = play(arrange(rules(house), hand="iron"), "play iron to market")
    # A sample gives that hand an iron 4 times in 10.
    answers = [choice(make(seed), state) for seed in range(40)]
    assert answers.count(Choose("iron")) > 28
