import pickle
import random

import pytest

import dwarven_smithy as ds
from adapters.kit import GAMES, Wager, small
from dwarven_smithy.actions import End
from dwarven_smithy.adapters.encoding import Encoding
from dwarven_smithy.bots import Bot

numpy = pytest.importorskip("numpy")


def first_allowed(observation, mask):
    return mask.argmax()


def test_a_policy_is_shown_as_a_bot_what_it_was_shown_in_training():
    pytest.importorskip("gymnasium")
    from dwarven_smithy.adapters.gymnasium import env

    def recorded(shown):
        chance = random.Random(1)

        def policy(observation, mask):
            shown.append((observation.tobytes(), mask.dtype, mask.tobytes()))
            return chance.choice(numpy.flatnonzero(mask))

        return policy

    rules, in_training, as_a_bot = GAMES["oddities"](), [], []
    rival = Encoding(2, rules).bot(first_allowed)
    game, policy = env(2, rules, rival, seat=1), recorded(in_training)
    (observation, _), terminated = game.reset(seed=1), False
    while not terminated:
        observation, _, terminated, _, _ = game.step(policy(observation, game.action_masks()))

    state, bots = (
        ds.new_game(2, seed=1, rules=rules),
        (rival, game.encoding.bot(recorded(as_a_bot))),
    )
    while not state.is_over:
        view = ds.view(state, state.to_act)
        state = ds.apply(state, bots[view.seat].choose(view, view.actions))
    assert (as_a_bot, state) == (in_training, game.game_state)


def test_it_chooses_among_the_actions_that_it_is_given_and_pickles():
    rules = GAMES["oddities"]()
    bot = pickle.loads(pickle.dumps(Encoding(2, rules, version=2).bot(first_allowed)))
    view = ds.view(ds.new_game(2, seed=1, rules=rules), 0)
    assert isinstance(bot, Bot)
    assert bot.choose(view, [Wager(12_345, 1, True)]) == Wager(12_345, 1, True)


@pytest.mark.parametrize(
    ("answer", "cause"), [(0, "is not possible now"), (0.5, "a whole number"), (None, "not None")]
)
def test_a_policys_bad_answer_is_refused(answer, cause):
    bot = Encoding(2, small()).bot(lambda observation, mask: answer)
    with pytest.raises(ds.IllegalActionError, match=cause):
        bot.choose(ds.view(ds.new_game(2, seed=1, rules=small()), 0), [End()])


def test_another_game_or_no_function_is_refused():
    encoding = Encoding(2, small())
    with pytest.raises(ds.SmithyError, match="this encoding is for"):
        encoding.bot(first_allowed).choose(ds.view(ds.new_game(2, seed=1), 0), [End()])
    with pytest.raises(ds.RulesError, match="a policy is a function"):
        encoding.bot("agent.zip")
