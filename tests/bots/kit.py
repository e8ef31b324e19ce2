"""Lets bots play, and checks each of their choices."""

import dwarven_smithy as ds
from dwarven_smithy.bots import GreedyBot, RandomBot, SearchBot


def quick_search(seed):
    return SearchBot(seed, iterations=4)


ALL_BOTS = (RandomBot, GreedyBot, quick_search)


def play_game(bots, rules=None, seed=0):
    """The last state, and each view with the action that was chosen in it."""
    state, history = ds.new_game(len(bots), seed=seed, rules=rules), []
    while not state.is_over:
        view = ds.view(state, state.to_act)
        action = bots[state.to_act].choose(view, view.actions)
        history.append((view, action))
        state = ds.apply(state, action)
    return state, history


def moves(history):
    return [str(action) for _, action in history]


def choice(bot, state):
    view = ds.view(state, state.to_act)
    return bot.choose(view, view.actions)


def action_phase(bot, state):
    """The state after the bot's ``end``, and what it did before that."""
    done = []
    while True:
        action = choice(bot, state)
        state = ds.apply(state, action)
        if str(action) == "end":
            return state, done
        done.append(str(action))


def meets_no_guard(state, history):
    longest = max(view.taken for view, _ in history)
    return ds.result(state).reason != "stalled" and longest < state.rules.action_limit - 1
