"""What a `Position` answers."""

import attrs
import pytest

import dwarven_smithy as ds
from dwarven_smithy.plugin import (
    APPRENTICES,
    DISCARDS,
    GUILD_DECK,
    HAND,
    KINGS_ITEMS,
    MARKET,
    RESOURCE_DECK,
    TOOLS,
    WAREHOUSE,
    WORKSHOP,
    Kind,
    Memory,
    Modifier,
    Position,
    Quantity,
    Zone,
)
from dwarven_smithy.testing import arrange, next_turn, play
from plugins.kit import apprentice, plugin, rules, table


def test_the_turn_and_the_seats():
    position = Position(next_turn(ds.new_game(3, rules=rules(), first_player=2), 0))
    assert (position.turn, position.turn_seat, position.first_player) == (2, 0, 2)
    assert (position.phase, position.is_last_round) == ("act", False)
    assert (list(position.seats), position.others(1)) == ([0, 1, 2], (2, 0))
    assert position.rules == rules()


def test_the_last_round():
    state = arrange(rules(), guild_deck="axe", emptied=[GUILD_DECK])
    assert Position(play(state, "end", "draw guild")).is_last_round


def test_a_card_goes_by_its_id_or_as_a_piece():
    position = table()
    assert position.card("raw iron") == position.card("iron") == rules().cards["iron"]
    assert (position.is_resource("rune"), position.is_resource("axe")) == (True, False)


def test_piles_are_top_first_rows_oldest_first_and_the_rest_sorted():
    position = table(
        coins=4,
        hand="ruby, axe",
        workshop="ruby, raw iron",
        apprentices="porter",
        tools="anvil",
        kings_items="crown",
        warehouse="ruby, iron",
        resource_deck="rune, copper",
    )
    assert position.coins(0) == 4
    assert position.cards(HAND, 0) == ("axe", "ruby")
    assert position.cards(WORKSHOP, 0) == ("iron", "ruby")
    assert position.cards(WAREHOUSE) == ("ruby", "iron")
    assert position.cards(RESOURCE_DECK)[:2] == ("rune", "copper")
    held = [position.cards(zone, 0) for zone in (APPRENTICES, TOOLS, KINGS_ITEMS)]
    assert held == [("porter",), ("anvil",), ("crown",)]


def test_pieces_are_raw_or_refined():
    pieces = table(market="raw iron, ruby").pieces(MARKET, 0)
    assert [(piece.card, piece.raw) for piece in pieces] == [("iron", True), ("ruby", False)]


def test_a_craft_takes_a_place_but_is_not_among_the_cards():
    state = arrange(rules(), hand="axe", workshop="2 iron, ruby")
    position = Position(play(state, "craft axe from hand with iron iron"))
    assert position.crafts(0) == (ds.Stack(card="axe", paid=("iron", "iron")),)
    assert (position.cards(WORKSHOP, 0), position.size(WORKSHOP, 0)) == (("ruby",), 2)


def test_limits_count_abilities():
    position = table(market="4 iron", apprentices="porter", others={1: {"market": "4 iron"}})
    assert [position.limit(MARKET, seat) for seat in (0, 1)] == [5, 4]
    assert [position.has_room(MARKET, seat) for seat in (0, 1)] == [True, False]
    assert (position.limit(DISCARDS), position.has_room(DISCARDS)) == (None, True)


def test_prices_and_values():
    assert (table().price(0, "ruby"), table().value(0, "ruby")) == (5, 3)


def test_a_quantity_of_ones_own_can_be_modified():
    fee = Quantity("fee")
    position = table(apprentice(Modifier(fee, add=-1)), apprentices="helper")
    assert [position.modified(fee, seat, 3) for seat in (0, 1)] == [2, 3]


def test_recipes_count_discounts_and_payments_count_the_workshop():
    position = table(tools="anvil", workshop="iron, raw ruby")
    assert [position.recipes(seat, "axe") for seat in (0, 1)] == [(("iron",),), (("iron", "iron"),)]
    assert (position.payments(0, "axe"), position.payments(0, "ring")) == ((("iron",),), ())


def test_a_plugin_finds_its_options():
    @attrs.frozen
    class Taxes:
        name = "taxes"
        rate: int = 1

    assert table(Taxes(rate=3)).plugin(Taxes).rate == 3
    with pytest.raises(ds.SmithyError, match="no active plugin"):
        table().plugin(Taxes)


@attrs.frozen
class Mood(Memory):
    per_seat = True
    merry: bool = False


def test_memory_starts_at_its_defaults():
    position = table(plugin(memory=[Mood]), memory=[Mood(merry=True)])
    assert [position.recall(Mood, seat).merry for seat in (0, 1)] == [True, False]


@pytest.mark.parametrize(
    ("question", "message"),
    [
        (lambda p: p.coins(2), "there is no seat 2"),
        (lambda p: p.coins(-1), "there is no seat -1"),
        (lambda p: p.cards(HAND), "say which seat"),
        (lambda p: p.cards(Zone("attic")), "list it in smithy_zones"),
        (lambda p: p.cards("hand", 0), "expected a Zone"),
        (lambda p: p.pieces(HAND, 0), "only WORKSHOP and MARKET"),
        (lambda p: p.card("irn"), "did you mean 'iron'"),
        (lambda p: p.recall(Mood, 0), "not listed in smithy_memory"),
    ],
)
def test_a_bad_question_says_what_is_wrong(question, message):
    with pytest.raises(ds.SmithyError, match=message):
        question(table())


def test_the_cards_of_one_kind():
    ore = Kind("ore", deck=RESOURCE_DECK, arrives_raw=True)
    house = plugin(kinds=[ore], cards=[ds.Card(id="slag", kind="ore", copies=3, value=1, price=2)])
    position = table(house, hand="iron", market="raw house:slag, house:slag, ruby")
    assert position.cards(MARKET, 0, ore) == ("house:slag", "house:slag")
    assert position.cards(HAND, 0, kind=ore) == ()
    with pytest.raises(ds.SmithyError, match="'ore' is no Kind of these rules"):
        position.cards(HAND, 0, "ore")
