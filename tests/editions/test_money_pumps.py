"""No two bundled abilities make endless coins within a turn."""

from collections import deque
from itertools import combinations_with_replacement

import attrs
import pytest

import dwarven_smithy as ds
from dwarven_smithy._engine.table.board import board_of
from dwarven_smithy.events import Moved, Sold
from dwarven_smithy.plugin import Ability, Trigger, hookimpl
from dwarven_smithy.testing import arrange

# Enough that no price stands in the way, and more gain than any run of once-only abilities gives.
PURSE, ENDLESS = 1_000, 100


def small_table(edition, abilities, plugins=()):
    """The edition's resources, a ring, and a pupil for each ability. Each zone has one place."""
    cards = [card for card in ds.Rules.edition(edition).cards.values() if not card.recipe]
    cards.append(ds.Card(id="ring", kind="kings-item", copies=9, value=9, recipe="iron"))
    pupils = [
        ds.Card(id=f"pupil-{number}", kind="apprentice", copies=4, recipe="iron", ability=ability)
        for number, ability in enumerate(abilities)
    ]
    sizes = {"market_size": 1, "workshop_size": 1, "warehouse_size": 1, "action_limit": 100_000}
    rules = ds.Rules(cards=cards + pupils, plugins=plugins, **sizes)
    return rules, [pupil.id for pupil in pupils]


def apart_from_coins(state):
    board = board_of(state)
    zones = tuple(tuple(sorted(cards)) for _, cards in board.every_zone())
    return zones, board.crafts, board.pending, board.turn.used, board.counters


def has_pump(rules, pair):
    """Both seats have both abilities, and collude. Every line of play in the phase is followed.

    A position is looked at again whenever it is reached with more coins, for the seat to move or
    for both together. So the search ends unless some loop pays.
    """
    seating = {"apprentices": pair, "coins": PURSE}
    cards = {"hand": "iron", "workshop": "ring", "warehouse": "ruby"}
    waiting, richest = deque([arrange(rules, others={1: seating}, **seating, **cards)]), {}
    while waiting:
        state = waiting.popleft()
        board = board_of(state)
        if board.book.phases[board.phase].name != "act":
            continue
        gains = board.coins[0] - PURSE, sum(board.coins) - 2 * PURSE
        if max(gains) > ENDLESS:
            return True
        known = richest.get(key := apart_from_coins(state))
        richest[key] = tuple(map(max, gains, known or gains))
        if richest[key] != known:
            waiting += [ds.apply(state, action) for action in ds.legal_actions(state)]
    assert len(richest) > 10
    return False


@pytest.mark.slow
@pytest.mark.parametrize("edition", ds.editions())
def test_no_pair_of_an_editions_abilities_is_a_pump(edition):
    cards = ds.Rules.edition(edition).cards.values()
    abilities = sorted({part for card in cards for part in card.ability.split("; ") if part})
    rules, pupils = small_table(edition, abilities)
    pumps = [pair for pair in combinations_with_replacement(pupils, 2) if has_pump(rules, pair)]
    assert [[rules.cards[pupil].ability for pupil in pair] for pair in pumps] == []


@attrs.frozen
class Tips(Ability):
    def effects(self):
        yield Trigger(Sold, lambda game, owner, event: game.gain(owner, 1))


@attrs.frozen
class Porterage(Ability):
    def effects(self):
        yield Trigger(Moved, lambda game, owner, event: game.gain(owner, 1), whose="others")


class Generous:
    name = "generous"

    @hookimpl
    def smithy_abilities(self):
        return Tips, Porterage


def test_the_search_finds_a_pump_that_needs_both_abilities_or_both_seats():
    rules, (tips, haggle, porterage, idle) = small_table(
        1, ["tips", "haggle 3", "porterage", "curate"], [Generous]
    )
    assert has_pump(rules, (tips, haggle))
    assert not has_pump(rules, (tips, idle))
    assert has_pump(rules, (porterage, idle))
