"""`arrange`, `play` and `next_turn` set up a position in a line or two."""

import pytest

import dwarven_smithy as ds
from dwarven_smithy.plugin import GUILD_DECK, HAND, KINGS_ITEMS, Phase, Position, Seen, Zone
from dwarven_smithy.testing import arrange, next_turn, play
from plugins.kit import coins, plugin, rules
from plugins.test_operations import Nod


def test_players_hold_only_what_is_named():
    state = arrange(
        rules(), players=3, coins=2, workshop="2 iron, raw ruby", others={2: {"hand": ["axe"]}}
    )
    shown = ds.view(state, 2)
    assert (shown.to_act, shown.phase, coins(state)) == (0, "act", [2, 15, 15])
    assert [player.workshop for player in shown.players] == [("iron", "iron", "raw ruby"), (), ()]
    assert [player.hand for player in shown.players] == [(), (), ("axe",)]


@pytest.mark.parametrize(
    "position",
    [
        {"apprentices": "porter", "tools": "anvil", "kings_items": "crown", "warehouse": "iron"},
        {"guild_deck": "axe", "emptied": [GUILD_DECK, HAND, KINGS_ITEMS]},
    ],
)
def test_an_arranged_position_is_one_that_can_be_saved(position):
    state = arrange(rules(), **position)
    assert ds.loads(ds.dumps(state)) == state


def test_plugins_are_set_up_first():
    altar = Zone("altar", seen_by=Seen.EVERYONE)
    house = plugin(zones=[altar], setup=lambda game: game.draw(0, GUILD_DECK, to=altar))
    assert Position(arrange(rules(house))).size(altar) == 1


def test_the_same_card_can_be_named_wherever_set_up_put_it():
    def hire(game):
        for _ in range(3):
            source = next(
                spot
                for spot in ((GUILD_DECK, None), (HAND, 0), (HAND, 1))
                if "crown" in game.cards(*spot)
            )
            game.discard("crown", *source)

    assert Position(arrange(rules(plugin(setup=hire)), hand="crown")).cards(HAND, 0) == ("crown",)


@pytest.mark.parametrize(
    ("position", "message"),
    [
        ({"hand": "4 crown"}, "more crown than there are"),
        ({"hand": "crwn"}, "did you mean 'crown'"),
        ({"hands": "crown"}, "did you mean 'hand'"),
        ({"warehouse": "axe"}, "holds no item"),
        ({"others": {2: {}}}, "no seat 2"),
    ],
)
def test_an_impossible_position_is_refused(position, message):
    with pytest.raises(ds.SmithyError, match=message):
        arrange(rules(), **position)


def test_next_turn_stops_at_a_decision_unless_it_has_an_answer():
    phase = Phase("greeting", lambda game, seat: game.ask(Nod(seat)), after="act")
    state = arrange(rules(plugin(decisions=[Nod], phases=[phase])))
    assert Position(next_turn(state)).phase == "house:greeting"
    assert Position(next_turn(state, answers=["keep anvil", "decline"])).turn == 3


def test_play_takes_notation_or_actions():
    state = arrange(rules())
    assert play(state, "END") == play(state, ds.legal_actions(state)[-1])


@pytest.mark.parametrize(
    ("players", "turn", "first"), [(2, 1, 0), (2, 10, 1), (4, 3, 2), (3, 7, 0)]
)
def test_the_first_player_fits_the_number_of_the_turn(players, turn, first):
    assert ds.view(arrange(players=players, turn=turn), 0).first_player == first
