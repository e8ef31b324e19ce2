"""A sentence's question speaks to the player who answers it, in words that can be typed back."""

import pytest

import dwarven_smithy as ds
from dwarven_smithy.drawing import card_html
from dwarven_smithy.testing import play
from dwarven_smithy.text import read_move
from sentences.kit import taught
from support import rules_with

RIVAL = {1: {"hand": "iron, ruby", "coins": 4}}


def asked(effects):
    return play(taught(f"As an action, {effects}", others=RIVAL), "use pupil")


@pytest.mark.parametrize(
    ("language", "side", "card"), [("en", "discard", "discard ruby"), ("cs", "2", "odhodit ruby")]
)
def test_a_rival_types_what_they_are_asked_to_do(language, side, card):
    state = asked("each rival loses 2 coins or discards a card from their hand")
    view = ds.view(state, 1)
    assert [ds.describe(action, view) for action in view.actions] == [
        "Option 1 of Pupil: lose 2 coins",
        "Option 2 of Pupil: discard a card from your hand",
    ]
    for typed in (side, card):
        state = ds.apply(state, read_move(ds.view(state, 1), typed, language=language))
    assert ds.view(state, 1).players[1].hand == ("iron",)


def test_an_effect_that_speaks_of_the_owner_keeps_the_cards_words():
    view = ds.view(asked("each rival gives 1 coin to you or draws a resource"), 1)
    question = ds.describe(view.pending[0], view)
    assert question.endswith("each rival gives 1 coin to you or draws 1 resource.")


@pytest.mark.parametrize(
    ("effect", "whose"), [("gain 1", "svého"), ("each rival gains 1", "vašeho")]
)
def test_the_czech_turn_is_the_owners_whoever_acts(effect, whose):
    rules = rules_with(f"As your turn begins, {effect}")
    assert f"Na začátku {whose} tahu" in card_html("pupil", rules, language="cs")
