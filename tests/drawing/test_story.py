"""Events, told turn by turn."""

import dwarven_smithy as ds
from drawing.kit import RULES, acted
from dwarven_smithy._render.story import story_lines
from dwarven_smithy.events import Kept
from dwarven_smithy.testing import arrange


def test_a_turn_is_told_in_few_sentences_and_names_only_the_others():
    state = arrange(
        RULES,
        hand="mug, 2 iron, ruby",
        workshop="tin",
        resource_deck="opal, tin, tin",
        guild_deck="orb",
        others={1: {"apprentices": "broker", "hand": "6 iron"}},
    )
    match = acted(
        ds.Match(state),
        *("craft mug from hand with tin", "play iron to market", "play ruby to workshop"),
        *("play iron to market", "sell raw iron", "decline", "sell raw iron", "end"),
        *("draw resource", "draw guild", "draw resource", "draw resource", "end"),
    )
    told = list(story_lines(match.log(1), match.view(1), turn_seat=0))
    assert told == [
        "  Starts crafting Mug with Tin.",
        "  Plays Ruby to the workshop.",
        "  Plays Iron to the market.",
        "  Sells Iron through the market for 1 coin.",
        "  Player 1 declines.",
        "  Sells Iron for 1 coin.",
        "  Draws 3 resource cards and 1 guild card.",
        "",
        "Turn 2: Player 1",
        "",
        "Turn 3: Player 0",
        "  Refines Ruby in the workshop.",
        "  Completes Mug and sells it for 4 coins.",
    ]
    assert "  Player 0 draws Opal, Orb and 2 Tin." in story_lines(match.log(0), match.view(0))


def test_a_czech_sentence_with_no_subject_begins_with_its_verb():
    view = ds.view(arrange(RULES), 0)
    (told,) = story_lines([Kept(seat=0, card="orb")], view, "cs", turn_seat=0)
    assert told == "  Ponechává si nástroj Orb."
