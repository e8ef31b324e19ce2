"""Any card that loads can be played to the end."""

import pytest

import dwarven_smithy as ds
from dwarven_smithy.plugin import Grant
from dwarven_smithy.testing import arrange, next_turn, play
from plugins.kit import plugin
from support import legal, random_game, rules_with, seat


@pytest.mark.parametrize(
    "ability", ["overtime 1000", "piecework 1000 1000", "limit draw 1000", "survey 1000", "levy 0"]
)
def test_with_any_number(ability):
    *_, (last, _) = random_game(rules_with(ability), 2, seed=3)
    state = arrange(last.rules, apprentices="2 pupil", hand="6 iron")
    while not state.is_over:
        state = next_turn(state)
    assert ds.result(last).winners
    assert ds.result(state).winners


def test_a_granted_card_has_no_charges_to_spend():
    granting = plugin(effects=[Grant(lambda position, seat: ["pupil"])])
    state = arrange(rules_with("scrounge 2", plugins=[granting]), discards="gold")
    assert legal(state) == {"end"}


def test_each_copy_has_its_own_use_in_a_turn():
    state = arrange(rules_with("scrounge 1"), apprentices="2 pupil", discards="iron, gold")
    state = play(state, "rummage for iron", "rummage for gold")
    assert (seat(state).workshop, seat(state).apprentices) == (("gold", "iron"), ())


def test_what_a_set_up_does_is_in_the_log_and_its_saves():
    match = ds.Match(3, seed=1, rules=ds.Rules(plugins=["fair-start"]))
    gains = [(event.seat, event.coins) for event in match.log(None) if hasattr(event, "coins")]
    assert gains == [(n, p.coins - 15) for n, p in enumerate(match.state.players) if p.coins > 15]
    assert ds.loads(ds.dumps(match)).log(None) == match.log(None) != ()
