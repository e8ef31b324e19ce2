"""What plugins can do to the rules shows in every drawing, with no code from the plugin."""

import pytest

import dwarven_smithy as ds
from cookbook import RECIPES, Give, with_needs
from drawing.kit import Parsed, acted, assert_fits_a_terminal, flowed
from dwarven_smithy import drawing
from dwarven_smithy._render.layout import open_view
from dwarven_smithy._render.story import story_lines
from dwarven_smithy._render.text import table_text
from dwarven_smithy.plugin import Team, hookimpl
from dwarven_smithy.testing import arrange, next_turn, play
from support import random_match


def as_text(view):
    return flowed(str(view))


def as_notebook(view):
    return flowed(Parsed(view._repr_html_().replace("<", " <")).text)


both_ways = pytest.mark.parametrize("drawn", [as_text, as_notebook])
CRAFT = "craft war-pick from hand with iron iron"


def under(recipe, options=(), **holdings):
    return arrange(ds.Rules.edition(1, plugins=with_needs(recipe), **dict(options)), **holdings)


@both_ways
def test_each_copy_shows_its_own_counters(drawn):
    table = drawn(ds.view(play(under("flints", tools="anvil, 2 flint"), "strike"), 1))
    assert [table.count(f"charges: {count}") for count in (2, 3)] == [1, 1]
    assert table.index("Anvil") < table.index("Flint") < table.index("charges: 2")


@both_ways
def test_a_delayed_craft_says_how_long_it_waits(drawn):
    state = play(under("slow-forge", hand="war-pick", workshop="2 iron"), CRAFT)
    assert "waits 1 turn" in drawn(ds.view(state, 1))
    assert "waits" not in drawn(ds.view(next_turn(state), 1))


@both_ways
def test_partners_are_marked_and_see_each_others_hands(drawn):
    state = under("partners", players=4, hand="mithril")
    partner, rival = (drawn(ds.view(state, seat)) for seat in (2, 1))
    assert ("Mithril" in partner, "Mithril" in rival) == (True, False)
    assert (rival.count("team Hill"), rival.count("team Deep")) == (2, 2)


class Dragon:
    name = "dragon"

    @hookimpl
    def smithy_teams(self):
        yield Team("smiths", (0, 1))
        yield Team("old-dragon", score=lambda position: 99)


@both_ways
def test_a_rival_that_is_no_seat_is_ranked_and_can_win(drawn):
    table = drawn(ds.view(next_turn(arrange(ds.Rules(plugins=[Dragon]), turns_left=0)), None))
    assert "Game over: Old dragon wins" in table
    assert table.rindex("Old dragon") < table.index("Player 0 (Smiths) 30")


@both_ways
def test_a_waiting_action_is_shown_and_its_decision_is_no_question(drawn):
    state = play(under("instants", hand="war-pick", workshop="2 iron"), CRAFT)
    table = drawn(ds.view(state, 1))
    assert "Player 1 decides: Play a Foil? Player 0 is about to act: Craft War Pick" in table
    assert "Then:" not in table


@both_ways
def test_all_who_decide_at_once_are_to_act_and_an_answer_stays_sealed(drawn):
    state = ds.new_game(3, seed=1, rules=ds.Rules(plugins=with_needs("draft")))
    assert drawn(ds.view(state, None)).count("to act") == 3
    state = ds.apply(state, answer := ds.legal_actions(state)[0])
    table = drawn(ds.view(state, 2))
    assert (table.count("to act"), table.count("decides: Take a card")) == (2, 2)
    assert "Player 0 has answered: in secret" in table
    assert f"Player 0 has answered: {ds.describe(answer, state)}" in flowed(
        table_text(open_view(state))
    )
    assert [record.seat for record in open_view(state).pending[:2]] == [1, 2]


@both_ways
def test_an_extra_turn_is_announced_and_then_named(drawn):
    state = play(under("overtime", {"draw_limit": 0}), "work late")
    assert "1 extra turn owed" in drawn(ds.view(state, 1))
    assert "action phase (an extra turn)" in drawn(ds.view(play(state, "end"), 1))


@both_ways
def test_a_seat_that_has_left_is_marked(drawn):
    match = ds.Match(["Ann", "Ben", "Cat"], seed=1).leave(1)
    assert drawn(match.view(0)).count("has left") == 1
    table = drawn(match.leave(2).view(0))
    assert "Ann wins (the other players have left)" in table
    assert "Ben (has left)" in table


def test_a_record_tells_the_actions_that_it_holds():
    state = under("trading", others={1: {"market": "ruby"}})
    state = play(state, "trade with 1", Give("ruby", 1, 0), Give(None, 0, 1))
    terms = "Give Ruby from Player 1 to Player 0", "Give a coin from Player 0 to Player 1"
    assert f"Picked so far: {'; '.join(terms)}." in as_text(ds.view(state, 0))
    assert f"who offers: {' and '.join(terms)}." in as_text(ds.view(play(state, "done"), 1))


def test_the_story_tells_a_cancelled_craft_in_both_languages():
    state = under("instants", hand="war-pick", workshop="2 iron", others={1: {"hand": "foil"}})
    match = acted(ds.Match(state), CRAFT, "foil", "decline")
    english, czech = (
        flowed(" ".join(story_lines(match.log(1), match.view(1), tag))) for tag in ("en", "cs")
    )
    assert "Player 0's action is cancelled: Craft War Pick from the hand with 2 Iron." in english
    assert "Ruší se akce (Hráč 0): Vyrobit z ruky: Válečný čakan (2× Železo)." in czech


@pytest.mark.parametrize("recipe", ["instants", "draft", "partners", "trading", "slow-forge"])
def test_a_game_by_a_recipe_is_drawn_at_every_step(recipe):
    rules = ds.Rules(plugins=[RECIPES[recipe]])
    match = random_match(rules, rules.player_counts[-1], seed=2, moves=40)
    assert "{" not in " ".join(story_lines(match.events(), match.view(0), "cs"))
    assert_fits_a_terminal(table_text(match.view(0), "cs"))
    assert f'max="{match.revision}"' in drawing.replay_page(match, sees_all=True, language="cs")
