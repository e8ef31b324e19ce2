"""`str(view)` and a view in a notebook."""

import re

import attrs
import pytest

import dwarven_smithy as ds
from drawing.kit import (
    HOSTILE,
    RULES,
    SHRINE,
    VAULT,
    Luck,
    Parsed,
    Vaults,
    Wishing,
    assert_fits_a_terminal,
    cells,
    finished,
    flowed,
    renamed,
)
from dwarven_smithy._render.cells import clip, columns, wrap
from dwarven_smithy._render.page import asset
from dwarven_smithy.plugin import hookimpl
from dwarven_smithy.testing import arrange, play


def as_text(view):
    return flowed(str(view))


def as_notebook(view):
    return flowed(view._repr_html_())


both_ways = pytest.mark.parametrize("drawn", [as_text, as_notebook])


def test_the_table_reads_like_this():
    state = arrange(
        RULES,
        hand="iron-axe, crown",
        workshop="3 iron, ruby, raw tin",
        apprentices="miner",
        warehouse="ruby, tin",
        others={1: {"hand": "mug, 2 tin", "market": "raw ruby", "coins": 1}},
    )
    assert str(ds.view(play(state, "craft crown from hand with iron ruby"), 0)).split("\n") == [
        "Turn 1: Player 0's action phase",
        "  Guild deck      15 cards",
        "  Resource deck   28 cards",
        "  Discards        0 cards",
        "  Warehouse 2/4   Ruby for 5, Tin for 2",
        "",
        "Player 0 (you), seat 0, to act: 15 coins",
        "  Workshop 4/7    [Crown (face down) on Iron + Ruby], 2 Iron, raw Tin",
        "  Market 0/4      -",
        "  Hand 1/7        Iron Axe",
        "  Apprentices 1/2 Miner",
        "",
        "Player 1, seat 1: 1 coin",
        "  Workshop 0/7    -",
        "  Market 1/4      raw Ruby",
        "  Hand 3/6        1 guild card, 2 resource cards",
    ]


def crafting(kings_item):
    state = arrange(RULES, hand=f"{kings_item}, opal", workshop="iron, ruby")
    return play(state, f"craft {kings_item} from hand with iron ruby")


@both_ways
def test_others_see_neither_a_hand_nor_a_face_down_kings_item(drawn):
    assert re.search("Crown.*Opal", drawn(ds.view(crafting("crown"), 0)))
    for seat in (1, None):
        crown, orb = (drawn(ds.view(crafting(card), seat)) for card in ("crown", "orb"))
        assert crown == orb
        assert "Opal" not in crown


@both_ways
def test_others_see_what_a_face_down_item_could_be(drawn):
    unfinished = crafting("crown")
    completed = play(unfinished, "end", *["draw resource"] * 4, "end", *["draw resource"] * 4)
    assert ds.view(completed, 1).players[0].kings_items
    for state in (unfinished, completed):
        assert "Orb 17 or Crown 20" in drawn(ds.view(state, 1))


@both_ways
def test_a_question_before_the_first_turn_belongs_to_the_set_up(drawn):
    @attrs.frozen
    class Early(Vaults):
        @hookimpl
        def smithy_setup(self, game):
            game.ask(Wishing(1))

    view = ds.view(ds.new_game(2, seed=1, rules=RULES.replace(plugins=[Early()])), 0)
    assert "Setting up the game" in drawn(view)
    assert not re.search("Turn 0|end phase", drawn(view))


@both_ways
def test_a_plugins_zones_memory_and_questions_show_up_by_themselves(drawn):
    rules = RULES.replace(plugins=[Vaults()])
    state = arrange(rules, hand="opal", zones={SHRINE: "mug", VAULT: "orb"}, memory=[Luck(7, 42)])
    state = play(state, "save opal")
    own, other = drawn(ds.view(state, 0)), drawn(ds.view(state, 1))
    for public in (
        "Shrine",
        "1/2",
        "Mug",
        "Vault",
        "omens 7",
        "Player 1 decides: What do you wish",
    ):
        assert public in own
        assert public in other
    for secret in ("Orb", "Opal", "wish 42"):
        assert secret in own
        assert secret not in other


@both_ways
def test_a_finished_game_shows_the_winner_and_each_score(drawn):
    view = finished().view(None)
    assert f"{view.players[view.result.winners[0]].name} wins" in drawn(view)
    for lines in view.result.breakdown:
        assert f"coins {lines[0].coins}" in drawn(view)


@pytest.mark.parametrize("name", [HOSTILE, "鍛冶屋" * 60, "Žlutý e\u0301 " * 20, "x" * 190])
def test_any_names_fit_a_terminal(name):
    match = finished((name, "Ben"), renamed(name))
    for revision in (0, match.revision // 2, match.revision):
        assert_fits_a_terminal(str(ds.view(match.state_at(revision), 0)))


def test_names_stay_text_in_a_notebook():
    for view in map(finished((HOSTILE, "Ben"), renamed(HOSTILE)).view, (0, None)):
        parsed = Parsed(view._repr_html_())
        assert not parsed.tags & {"script", "img"}
        assert parsed.attributes <= {"class", "style", "title", "viewbox", "d", "aria-hidden"}
        assert "</script><img src=x onerror=alert(1)>\"'&amp;<!--" in parsed.text


def test_every_style_of_a_notebook_is_tied_to_its_own_element():
    sheet = re.sub(r"/\*.*?\*/|@media[^{]*\{", "", asset("_render/shared.css"))
    selectors = [s.strip() for rule in re.findall(r"([^{}]+)\{", sheet) for s in rule.split(",")]
    assert len(selectors) > 30
    assert [s for s in selectors if not re.match(r"\.ds($|[ .])", s)] == []


def test_huge_decks_and_limits_make_no_huge_drawing():
    many = [ds.Card(name=f"Ore {n}", kind="metal", copies=1000, price=1) for n in range(9)]
    rules = RULES.replace(cards=[*RULES.cards.values(), *many], starting_resources=999)
    view = ds.view(ds.new_game(2, seed=0, rules=rules.replace(workshop_size=1000)), None)
    assert "999 resource cards" in str(view)
    assert len(view._repr_html_()) < 30_000


def test_wrapping_loses_no_letter():
    text = "鍛冶屋" * 30 + " and a few words " + "y" * 90
    lines = wrap(text, 31, lead="> ")
    assert max(map(cells, lines)) <= 31
    assert "".join("".join(lines).split()) == ">" + "".join(text.split())


def test_columns_line_up_in_wide_scripts():
    assert columns([["鍛冶屋", "1"], ["e\u0301", "20"]], right={1}) == [
        "鍛冶屋   1",
        "e\u0301       20",
    ]
    assert clip("鍛冶屋鍛冶屋", 8) == "鍛冶..."
