import random
from collections import Counter

import pytest

import dwarven_smithy as ds
from dwarven_smithy.simulation import Estimate, compare, simulate
from dwarven_smithy.simulation._play.plan import restocked
from simulation.kit import Crafter, Flaky, item, tiny

NO_CHANGE = Estimate(0.0, 0.0, 0.0)
AXES = item("axe", copies=4)


def test_each_side_is_what_simulate_gives_for_the_same_decks():
    first, second = tiny(), tiny(last_round="equal-turns")
    both = compare(first, second, 12, bots=[Crafter], seed=3)
    assert both.same_decks
    assert both.first == simulate(12, bots=[Crafter], rules=first, seed=3)
    assert both.second == simulate(12, bots=[Crafter], rules=second, seed=3)
    change = both.second.turns.value - both.first.turns.value
    assert both.difference.turns.value == pytest.approx(change)


def test_a_table_does_not_differ_from_itself():
    change = compare(tiny(), tiny(), 20, bots=[Crafter], seed=1).difference
    figures = [*change.wins_by_seat, *change.endings.values(), change.cards["axe"].win_shift]
    assert set(figures) == {NO_CHANGE}


def test_pairing_finds_a_change_that_two_separate_runs_would_miss():
    rings = [item("ring", copies=3, value=value) for value in (9, 10)]
    both = compare(tiny(AXES, rings[0]), tiny(AXES, rings[1]), 40, bots=[Crafter], seed=1)
    assert both.first.top_score.high > both.second.top_score.low
    assert both.difference.top_score.low > 0
    assert "Cards that differ: ring." in str(both)


def test_a_new_card_takes_the_place_of_the_one_that_is_gone():
    # Its id sorts elsewhere, so the same seed alone would shuffle the deck differently.
    first, second = tiny(AXES, item("ring", copies=3)), tiny(AXES, item("amulet", copies=3))
    both = compare(first, second, 20, bots=[Crafter], seed=1)
    assert not both.same_decks
    assert both.first.cards["ring"].drawn == both.second.cards["amulet"].drawn
    assert both.first.cards["ring"].win_shift.value != 0
    assert both.difference.decisions == both.difference.score_by_seat[0] == NO_CHANGE
    assert set(both.difference.cards) == {"axe", "iron", "ruby"}
    assert "amulet" in str(both)


@pytest.mark.parametrize("cards", ["abc", "abcd", "aabbc", "acd", "ab"])
def test_a_restocked_deck_is_fairly_shuffled(cards):
    chance = random.Random(1)
    decks = [restocked(chance.sample("aabc", 4), cards, chance) for _ in range(2000)]
    assert {"".join(sorted(deck)) for deck in decks} == {cards}
    for place in range(len(cards)):
        for card, count in Counter(deck[place] for deck in decks).items():
            assert count / 2000 == pytest.approx(cards.count(card) / len(cards), abs=0.04)


def test_a_crash_on_a_restocked_deck_has_a_record_of_that_deck():
    second = tiny(AXES, item("amulet", copies=6))
    both = compare(tiny(), second, 10, bots=[Flaky, Crafter], seed=1)
    assert both.second.crashes
    for crash in both.second.crashes:
        state = ds.Match.from_record(crash.record).state
        assert (state.rules, state.to_act) == (second, crash.seat)
