"""The engine and a plain second reading play drawn sentences in step, and agree at every move."""

import random

import pytest

import dwarven_smithy as ds
from dwarven_smithy._engine.table.board import board_of
from dwarven_smithy.testing import arrange
from sentences.kit import Author, rules_saying
from sentences.plain_rulings import Table

KNOWN_MOVES = ("play", "buy", "sell", "discard", "end", "use", "use")
IN_ORDER = ("guild", "resource", "warehouse")


def zones_of(state):
    zones = {(zone.name, seat): [*cards] for (zone, seat), cards in board_of(state).every_zone()}
    return {spot: cards if spot[0] in IN_ORDER else sorted(cards) for spot, cards in zones.items()}


def plain_zones(table):
    zones = {
        spot: cards if spot[0] in IN_ORDER else sorted(cards) for spot, cards in table.zones.items()
    }
    for seat, copies in enumerate(table.copies):
        zones["apprentices", seat] = sorted(copy.card for copy in copies)
    return zones


def dealt(chance):
    """Four seats share three cards of one or two sentences, so that copies meet."""
    author = Author(chance)
    cards = {
        f"pupil{n}": [author.drawn(), *[author.drawn(may_act=False)][: author.pick(0, 1)]]
        for n in range(3)
    }
    texts = [". ".join(drawn.text for drawn in sentences) for sentences in cards.values()]
    rules = rules_saying(texts, draw_limit=0, stall_rounds=99, apprentice_limit=4, action_limit=999)
    pile = chance.sample([*cards] * 4, 9)
    apprentices = [sorted(pile[:3]), sorted(pile[3:6]), sorted(pile[6:8]), pile[8:]]
    lying = {
        "hand": "axe, iron, gold, ruby",
        "market": "raw iron, rune",
        "workshop": "raw ruby, gold",
    }
    first, *others = (
        {"apprentices": own, **lying, "coins": author.pick(2, 9, 15)} for own in apprentices
    )
    state = arrange(
        rules, players=4, warehouse="iron, ruby", others=dict(enumerate(others, 1)), **first
    )
    purses = [player.coins for player in state.players]
    return state, Table(rules.cards, cards, purses, zones_of(state), apprentices), texts


def check_secrets(state, action):
    """Whatever is hidden from a spectator, the same move shows and tells them the same."""
    twin = ds.sample_state(ds.view(state, None), 0)
    if action in ds.legal_actions(twin):
        (real, told), (other, told_too) = ds.step(state, action), ds.step(twin, action)
        assert real.is_over or ds.view(real, None) == ds.view(other, None)
        assert real.is_over or [e.for_seat(None) for e in told] == [
            e.for_seat(None) for e in told_too
        ]
    own = ds.view(state, state.to_act)
    assert ds.legal_actions(ds.sample_state(own, 0)) == own.actions


def play_in_step(seed, moves):
    chance = random.Random(seed)
    state, table, texts = dealt(chance)
    for _ in range(moves):
        if state.is_over:
            break
        legal = {str(action): action for action in ds.legal_actions(state)}
        if table.question:
            assert (state.to_act, [*legal]) == table.question, texts
            state = ds.loads(ds.dumps(state), rules=state.rules)
            move = chance.choice([*legal])
        else:
            assert (state.to_act, "end" in legal) == (table.seat, True), texts
            assert {move for move in legal if move.startswith("use")} == {*table.offers()}, texts
            verb = chance.choice(
                [verb for verb in KNOWN_MOVES if any(m.startswith(verb) for m in legal)]
            )
            move = chance.choice([move for move in legal if move.startswith(verb)])
        check_secrets(state, legal[move])
        if len(table.gone) < 2 and chance.random() < 0.01:
            seat = chance.choice([state.to_act, *table.clockwise(0)])
            state = ds.Match(state).leave(seat).state
            table.leave(seat)
        else:
            state = ds.apply(state, legal[move])
            table.act(move)
        if not state.is_over:
            assert [player.coins for player in state.players] == table.coins, (move, texts)
            assert zones_of(state) == plain_zones(table), (move, texts)


@pytest.mark.parametrize("seed", range(6))
def test_they_agree(seed):
    play_in_step(seed, 80)


@pytest.mark.slow
@pytest.mark.parametrize("first", range(100, 160, 20))
def test_they_agree_on_many_more(first):
    for seed in range(first, first + 20):
        play_in_step(seed, 100)
