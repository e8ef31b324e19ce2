"""What holds at every step of any game."""

import pickle
import random
from collections import Counter
from itertools import pairwise

import attrs
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import dwarven_smithy as ds
from dwarven_smithy.plugin import DISCARDS, GUILD_DECK, RESOURCE_DECK, WAREHOUSE
from support import random_game, rule_sets, seeded

games = st.builds(
    lambda *setup: list(random_game(*setup)),
    st.sampled_from(rule_sets()),
    st.integers(2, 4),
    st.integers(0, 2**64),
)


def cards_on_the_table(state):
    board = state._board
    common = [GUILD_DECK, RESOURCE_DECK, WAREHOUSE, DISCARDS, *board.book.extra_zones]
    cards = [card for (zone, _), held in board.every_zone() if zone in common for card in held]
    for seat in range(len(state.players)):
        player = ds.view(state, seat).players[seat]
        cards += [*player.hand, *player.apprentices, *player.tools]
        cards += [piece.card for piece in player.workshop + player.market]
        cards += [stack.card for stack in player.crafts + player.kings_items]
        cards += [card for stack in player.crafts for card in stack.paid]
    return Counter(cards)


@pytest.mark.slow
@settings(seeded, max_examples=12)
@given(games)
def test_every_game_ends_with_every_card_in_one_place_and_no_debts(game):
    rules = game[0][0].rules
    cards = [card for card in rules.cards.values() if card.set in ("core", rules.variant)]
    for state, _ in game:
        assert cards_on_the_table(state) == {card.id: card.copies for card in cards}
        assert min(player.coins for player in state.players) >= 0
        assert bool(ds.legal_actions(state)) != state.is_over
    assert ds.result(game[-1][0]).winners


@pytest.mark.slow
@settings(seeded, max_examples=6)
@given(games)
def test_every_listed_action_applies_and_unlisted_ones_raise(game):
    ever_legal = list(dict.fromkeys(a for state, _ in game for a in ds.legal_actions(state)))
    chance, recent = random.Random(0), []
    for state, _ in game:
        listed = ds.legal_actions(state)
        assert len(set(listed)) == len(listed)
        for action in listed:
            assert ds.why_not(state, action) is None
        for action in set(chance.sample(ever_legal, 3) + recent[:6]) - set(listed):
            with pytest.raises(ds.IllegalActionError):
                ds.apply(state, action)
        recent = chance.sample(listed, len(listed))
    for action in ever_legal:
        assert ds.parse_action(str(action), game[0][0].rules) == action


@pytest.mark.slow
@settings(seeded, max_examples=6)
@given(games)
def test_earlier_states_never_change_and_step_agrees_with_apply(game):
    before = [ds.dumps(state) for state, _ in game[::10]]
    for (state, action), (after, _) in pairwise(game):
        assert ds.step(state, action)[0] == after
    assert [ds.dumps(state) for state, _ in game[::10]] == before


def is_frozen(value):
    if isinstance(value, tuple):
        return all(map(is_frozen, value))
    if attrs.has(type(value)) and not isinstance(value, ds.Rules):
        with pytest.raises(attrs.exceptions.FrozenInstanceError):
            value.anything = 1
        return is_frozen(attrs.astuple(value, recurse=False))
    return value is None or isinstance(value, str | int | ds.Rules)


@pytest.mark.slow
@settings(seeded, max_examples=6)
@given(games)
def test_states_are_frozen_all_the_way_down_and_equal_by_value(game):
    for state, _ in [*game[::100], game[-1]]:
        copy = pickle.loads(pickle.dumps(state))
        assert is_frozen(state)
        assert (copy, hash(copy)) == (state, hash(state))
        assert ds.legal_actions(copy) == ds.legal_actions(state)
