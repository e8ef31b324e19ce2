"""Bots value a card by what its ability does."""

import pytest

import dwarven_smithy as ds
from bots.kit import action_phase, choice, play_game
from dwarven_smithy.bots import EasyBot, GreedyBot, RandomBot
from dwarven_smithy.testing import arrange, play
from sentences.kit import taught
from support import rules_with


@pytest.mark.parametrize(
    ("pays", "does_not"),
    [
        ("royal-favour 100", "royal-favour 0"),
        ("stipend 5", "stipend 0"),
        ("As your turn begins, gain 5 coins.", "As your turn begins, lose 5 coins."),
        ("When you sell a resource, gain 9 coins.", "When you sell a resource, lose 1 coin."),
        ("When you complete this, gain 20 coins.", "When you complete this, gain 0 coins."),
        ("Your items sell for 9 more.", "Your items sell for 9 less."),
        ("As an action, pay 1 coin to gain 6 coins.", "As an action, pay 6 coins to gain 1 coin."),
        ("At the end, score 30 coins.", "At the end, lose 30 coins."),
        (
            "At the end, score 9 coins for each gem in your workshop.",
            "At the end, score 1 coin for each gem in your workshop.",
        ),
    ],
)
def test_it_trains_an_apprentice_that_pays_and_leaves_one_that_does_not(pays, does_not):
    def is_trained(ability):
        state = arrange(rules_with(ability), hand="pupil", workshop="iron")
        return "craft pupil from hand with iron" in action_phase(GreedyBot(0), state)[1]

    assert (is_trained(pays), is_trained(does_not)) == (True, False)


@pytest.mark.parametrize(("gain", "answer"), [(5, "use pupil"), (1, "decline")])
def test_it_takes_a_you_may_and_an_action_when_they_pay(gain, answer):
    deed = f"pay 3 coins to gain {gain} coins"
    asked = play(taught(f"When you sell a gem, you may {deed}.", market="ruby"), "sell ruby")
    assert str(choice(GreedyBot(0), asked)) == answer
    done = action_phase(GreedyBot(0), taught(f"As an action, {deed}."))[1]
    assert ("use pupil" in done) == (answer == "use pupil")


def test_the_easy_bot_crafts_never_buys_and_beats_chance():
    state, history = play_game([EasyBot(0), RandomBot(0)])
    verbs = {str(action).split()[0] for view, action in history if view.seat == 0}
    assert ("craft" in verbs, "buy" in verbs, ds.result(state).winners) == (True, False, (0,))


@pytest.mark.parametrize(
    ("sentence", "score"),
    [
        ("At the end, score 9 coins for each gem in your workshop.", 15 + 2 * 9 + 1),
        ("At the end, score 9 coins for each gem in your market.", 15 + 2 * 9 + 1),
        ("At the end, if you have 2 or more gems in your workshop, score 30 coins.", 15 + 30 + 1),
        ("At the end, score 3 coins for each gem in your workshop.", 15 + 2 * 4 + 1),
    ],
)
def test_in_its_last_turn_it_keeps_what_scores_more_than_it_sells_for(sentence, score):
    state = taught(sentence, hand="ruby", market="ruby, iron", turns_left=0)
    state, _ = action_phase(GreedyBot(0), state)
    while not state.is_over:
        state = ds.apply(state, choice(GreedyBot(0), state))
    assert ds.result(state).scores[0] == score
