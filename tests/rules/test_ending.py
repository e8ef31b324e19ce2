import pytest

import dwarven_smithy as ds
from dwarven_smithy.plugin import GUILD_DECK, RESOURCE_DECK
from dwarven_smithy.testing import arrange, next_turn, play
from support import CARDS, table

RULES = ds.Rules(cards=CARDS, last_round="one-more-turn")


def to_the_end(state):
    """Everyone passes. Returns the final state, and the seats whose turns began."""
    turns = []
    while not state.is_over:
        turn = table(state).turn
        state = ds.apply(state, ds.legal_actions(state)[-1])
        if table(state).turn > turn:
            turns.append(table(state).turn_seat)
    return state, turns


@pytest.mark.parametrize("deck", [GUILD_DECK, RESOURCE_DECK])
def test_after_the_last_card_of_a_deck_everyone_takes_one_more_turn(deck):
    top = {"guild_deck": "axe"} if deck is GUILD_DECK else {"resource_deck": "iron"}
    state = play(arrange(RULES, players=3, emptied=[deck], **top), "end", f"draw {deck.name}")
    assert state.to_act == 0, "that player finishes the turn"
    state, turns = to_the_end(state)
    assert (turns, ds.result(state).reason) == ([1, 2, 0], f"{deck.name}-deck")


@pytest.mark.parametrize(
    ("last_round", "seat", "turns"),
    [
        ("one-more-turn", 1, [2, 0, 1]),
        ("equal-turns", 0, [1, 2, 0, 1, 2]),
        ("equal-turns", 1, [2, 0, 1, 2]),
        ("equal-turns", 2, [0, 1, 2]),
    ],
)
def test_ending_a_turn_with_four_kings_items_triggers_the_last_round(last_round, seat, turns):
    rules = RULES.replace(last_round=last_round)
    state = arrange(rules, players=3, others={seat: {"kings_items": "4 orb"}})
    state, taken = to_the_end(next_turn(state, seat) if seat else state)
    assert (taken, ds.result(state).reason) == (turns, "kings-items")


def test_the_last_round_is_triggered_once():
    state = arrange(RULES, kings_items="4 orb", others={1: {"kings_items": "4 crown"}})
    assert to_the_end(state)[1] == [1, 0]


def test_an_unfinished_kings_item_does_not_count_towards_the_four():
    state = arrange(RULES, kings_items="3 orb", hand="sword", workshop="2 iron")
    state = next_turn(play(state, "craft sword from hand with iron iron"))
    assert table(state).turns_left is None
    assert to_the_end(state)[1] == [1, 0]


def test_five_rounds_with_no_card_drawn_trigger_the_last_round():
    state, turns = to_the_end(ds.new_game(3, seed=0, rules=RULES))
    assert (1 + len(turns), ds.result(state).reason) == (5 * 3 + 3, "stalled")


def test_a_draw_starts_the_count_of_idle_turns_again():
    state = arrange(RULES, hand="5 iron", others={1: {"hand": "6 iron"}})
    assert len(to_the_end(state)[1]) == 5 * 2 + 2


def test_kings_items_add_their_values_and_nothing_else_scores():
    rules = RULES.replace(kings_items_to_end=2, draw_limit=0)
    state = arrange(
        rules, kings_items="orb, crown", tools="anvil", hand="axe, nail", workshop="iron"
    )
    state = play(next_turn(state), "craft nail from hand with iron", "end")
    result = ds.result(state)
    assert (result.scores, result.winners) == ((15 + 15 + 20, 15), (0,))
    assert [(line.label, line.coins, line.card) for line in result.breakdown[0]] == [
        ("coins", 15, None),
        ("kings-item", 15, "orb"),
        ("kings-item", 20, "crown"),
    ]


def test_players_who_tie_share_the_win():
    state, _ = to_the_end(arrange(RULES, players=3, coins=3))
    assert ds.result(state).winners == (1, 2)


def test_there_is_no_action_after_the_end_and_no_result_before_it():
    state = arrange(RULES)
    with pytest.raises(ds.SmithyError, match="not over"):
        ds.result(state)
    state, _ = to_the_end(state)
    assert (state.to_act, ds.legal_actions(state)) == (None, ())
    assert ds.why_not(state, ds.parse_action("end")).code == "game-over"


def test_a_player_who_never_ends_the_phase_still_finishes():
    state = ds.new_game(2, seed=0, rules=RULES)
    while not state.is_over:
        actions = ds.legal_actions(state)
        state = ds.apply(
            state, next((a for a in actions if str(a).startswith("move")), actions[-1])
        )
    assert ds.result(state).reason == "stalled"
