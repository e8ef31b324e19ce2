"""What a `Game` does. In each test, seat 0 takes an action that does the work."""

from typing import Annotated

import attrs
import pytest

import dwarven_smithy as ds
from dwarven_smithy import events as ev
from dwarven_smithy.actions import Buy, Decline, Dismiss, Draw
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
    Between,
    Card,
    CardId,
    Decision,
    Memory,
    Phase,
    Piece,
    Position,
    Seen,
    Step,
    Zone,
)
from dwarven_smithy.testing import arrange, next_turn, play
from plugins.kit import Go, after, coins, finish, going, plugin, rules

PILE = Zone("pile", per_seat=True)
SHELF = Zone("shelf", seen_by=Seen.EVERYONE, limit=1, holds=("gem",))
ZONES = {"zones": [PILE, SHELF]}


def position_after(work, **position):
    return Position(after(work, **position)[0])


def test_gain_and_pay():
    state, events = after(lambda game: (game.gain(0, 5), game.pay(0, 2), game.pay(0, 3, to=1)))
    assert coins(state) == [15, 18]
    assert [(event.seat, event.coins) for event in events] == [(0, 5), (0, -2), (0, -3), (1, 3)]


@pytest.mark.parametrize(
    ("source", "keywords", "arrives"),
    [
        (HAND, {}, "raw iron"),
        (HAND, {"raw": False}, "iron"),
        (MARKET, {}, "iron"),
        (MARKET, {"raw": True}, "raw iron"),
    ],
)
def test_a_moved_card_keeps_its_face_or_arrives_raw(source, keywords, arrives):
    position = position_after(
        lambda game: game.move("iron", source, WORKSHOP, 0, **keywords), hand="iron", market="iron"
    )
    assert (position.pieces(WORKSHOP, 0), position.cards(source, 0)) == ((arrives,), ())


def test_move_to_another_seat():
    position = position_after(lambda g: g.move("axe", HAND, MARKET, 0, to_seat=1), hand="axe")
    assert position.cards(MARKET, 1) == ("axe",)


def test_move_to_the_top_or_the_bottom_of_a_pile():
    def bury(game):
        game.move("iron", HAND, PILE, 0)
        game.move("ruby", HAND, PILE, 0)
        game.move("axe", HAND, PILE, 0, bottom=True)

    position = position_after(bury, declaring=ZONES, hand="iron, ruby, axe")
    assert position.cards(PILE, 0) == ("ruby", "iron", "axe")


def test_move_over_a_limit():
    position = position_after(
        lambda game: game.move("axe", HAND, MARKET, 0, over_limit=True), hand="axe", market="4 iron"
    )
    assert position.size(MARKET, 0) == 5


def test_a_full_warehouse_discards_its_oldest_card():
    position = position_after(
        lambda game: game.move("rune", HAND, WAREHOUSE, 0), hand="rune", warehouse="ruby, 3 iron"
    )
    assert (position.cards(WAREHOUSE)[-1], position.cards(DISCARDS)) == ("rune", ("ruby",))


def test_an_ability_works_from_when_its_card_arrives_until_it_leaves():
    state, _ = after(
        lambda g: g.move("porter", APPRENTICES, TOOLS, 0, to_seat=1), apprentices="porter"
    )
    assert [player.limits.market for player in ds.view(state, 0).players] == [4, 5]


def test_reordering_a_deck_is_no_draw():
    position = position_after(
        lambda game: game.move("axe", GUILD_DECK, GUILD_DECK, bottom=True),
        guild_deck="axe",
        emptied=[GUILD_DECK],
    )
    assert not position.is_last_round

    def turn_over(game, seat):
        game.move(game.cards(GUILD_DECK)[0], GUILD_DECK, GUILD_DECK, bottom=True)

    scrying = rules(plugin(phases=[Phase("scry", turn_over, after="act")]))
    state = ds.new_game(2, rules=scrying)
    assert ds.result(play(state, *["end"] * 12)).reason == "stalled"


def test_discard():
    position = position_after(lambda game: game.discard("iron", WORKSHOP, 0), workshop="raw iron")
    assert (position.cards(WORKSHOP, 0), position.cards(DISCARDS)) == ((), ("iron",))


def test_draw_returns_the_card_and_stops_at_a_full_zone():
    drawn = []
    state, events = after(
        lambda game: drawn.extend(game.draw(0, RESOURCE_DECK) for _ in range(2)),
        hand="5 iron",
        resource_deck="ruby",
    )
    assert drawn == ["ruby", None]
    assert events == (ev.Drew(seat=0, deck="resource", card="ruby"),)
    assert Position(state).size(HAND, 0) == 6


def test_draw_to_another_zone_and_from_a_pile_of_ones_own():
    position = position_after(
        lambda game: (game.draw(0, RESOURCE_DECK, to=SHELF), game.draw(0, PILE)),
        declaring=ZONES,
        resource_deck="ruby",
        zones={PILE: "axe, ring"},
    )
    assert (position.cards(SHELF), position.cards(HAND, 0)) == (("ruby",), ("axe",))


def test_drawing_the_last_card_triggers_the_last_round():
    position = position_after(
        lambda g: g.draw(0, GUILD_DECK), guild_deck="axe", emptied=[GUILD_DECK]
    )
    assert position.is_last_round


def test_refine_a_zone_or_one_card():
    position = position_after(
        lambda game: (game.refine(0, MARKET), game.refine(0, card="iron")),
        market="raw ruby, raw iron",
        workshop="2 raw iron",
    )
    assert position.pieces(MARKET, 0) == ("iron", "ruby")
    assert position.pieces(WORKSHOP, 0) == ("iron", "raw iron")


def test_craft_takes_any_payment_so_coins_can_make_up_the_rest():
    def commission(game):
        game.pay(0, 4)
        game.craft(0, "axe", HAND, ["iron"])

    state, _ = after(commission, hand="axe", workshop="iron")
    assert coins(next_turn(state)) == [21, 15]


def test_craft_face_down():
    state, events = after(lambda game: game.craft(0, "crown", HAND, face_down=True), hand="crown")
    assert events[0].for_seat(1).card is None
    assert ds.view(state, 1).players[0].crafts == (
        ds.Stack(card=None, paid=(), could_be=("crown", "sword")),
    )


def test_shuffle_roll_and_pick_follow_the_seed():
    def results(seed):
        found = []

        def gamble(game):
            game.shuffle(RESOURCE_DECK)
            found.extend((game.cards(RESOURCE_DECK), [game.roll(3) for _ in range(60)]))
            found.append({game.pick("ab") for _ in range(30)})

        after(gamble, seed=seed)
        return found

    deck, rolls, picks = results(1)
    assert results(1) == [deck, rolls, picks] != results(2)
    assert (set(rolls), picks) == ({1, 2, 3}, {"a", "b"})
    unshuffled = Position(arrange(rules(), seed=1)).cards(RESOURCE_DECK)
    assert deck != unshuffled
    assert sorted(deck) == sorted(unshuffled)


@attrs.frozen
class Ledger(Memory):
    seen_by = Seen.EVERYONE
    debt: Annotated[int, Between(0, 9)] = 0
    pledge: CardId | None = None
    pawned: Piece | None = None


LEDGER = {"memory": [Ledger], "cards": [Card(id="tin", kind="metal")]}


def test_remember_replaces_a_memory_and_update_changes_some_fields():
    def borrow(game):
        game.remember(Ledger(debt=1, pledge="ruby"))
        game.update(Ledger, debt=5)

    assert position_after(borrow, declaring=LEDGER).recall(Ledger) == Ledger(5, "ruby")


def test_a_record_may_name_a_card_by_its_short_name():
    position = position_after(
        lambda game: game.update(Ledger, pledge="tin", pawned="raw tin"), declaring=LEDGER
    )
    assert position.recall(Ledger) == Ledger(0, "house:tin", "raw house:tin")


@attrs.frozen
class Nod(Decision):
    answers = (Decline,)

    def options(self, position):
        return [Decline()]

    def resolve(self, game, action):
        game.gain(self.seat, 1)


@attrs.frozen
class Double(Step):
    def run(self, game):
        game.gain(self.seat, game.coins(self.seat))


def test_decisions_and_steps_come_in_the_order_asked_and_before_what_was_pending():
    state, _ = after(
        lambda game: (game.ask(Nod(1)), game.then(Double(1)), game.ask(Nod(0))),
        declaring={"decisions": [Nod, Double]},
    )
    names = [shown.name for shown in ds.view(state, None).pending]
    assert names == ["house:nod", "house:double", "house:nod", "acting"]
    assert coins(play(state, "decline")) == [15, 32]


def test_a_moot_decision_is_never_asked():
    @attrs.frozen
    class Pointless(Nod):
        def is_moot(self, position):
            return True

    state, _ = after(lambda game: game.ask(Pointless(1)), declaring={"decisions": [Pointless]})
    assert (state.to_act, coins(state)) == (0, [15, 15])


def test_emit_tells_a_base_event_too():
    sale = ev.Sold(seat=0, card="iron", coins=0)
    assert after(lambda game: game.emit(sale))[1] == (sale,)


def test_perform_does_a_base_action_for_any_seat():
    position = position_after(lambda game: game.perform(1, Buy("ruby", "market")), warehouse="ruby")
    assert (position.pieces(MARKET, 1), position.coins(1)) == (("raw ruby",), 10)


def test_begin_last_round_begins_it_once():
    state, _ = after(lambda game: (game.begin_last_round("dragon"), game.begin_last_round("flood")))
    assert ds.view(state, 0).turns_left == 3
    assert ds.result(finish(state)).reason == "house:dragon"


def test_end_scores_the_game_at_once():
    state, events = after(lambda game: game.end("cave-in"), kings_items="crown")
    assert (ds.result(state).reason, ds.result(state).scores) == ("house:cave-in", (35, 15))
    assert (ds.legal_actions(state), type(events[-1])) == ((), ev.GameEnded)


def test_disclose_and_reading_a_secret_stop_undo():
    def can_undo(work):
        match = ds.Match(arrange(rules(plugin(actions=[going(work)])))).act(0, Go())
        try:
            return match.undo(0).state == match.state_at(0)
        except ds.UndoError:
            return False

    assert can_undo(lambda game: game.gain(0, len(game.cards(HAND, 0))))
    assert not can_undo(lambda game: game.disclose())
    assert not can_undo(lambda game: game.cards(HAND, 1))
    assert not can_undo(lambda game: game.roll(6))


EMPTY = {"declaring": ZONES, "emptied": [GUILD_DECK, RESOURCE_DECK], "coins": 0}


@pytest.mark.parametrize(
    ("work", "returns"),
    [
        (lambda g: g.draw(0, GUILD_DECK), None),
        (lambda g: g.draw(0, RESOURCE_DECK, to=SHELF), None),
        (lambda g: g.draw(0, PILE), None),
        (lambda g: g.refine(0), None),
        (lambda g: g.refine(0, MARKET, card="iron"), None),
        (lambda g: g.reveal(HAND, 0), ()),
        (lambda g: g.reveal(KINGS_ITEMS, 0), ()),
        (lambda g: g.reveal(GUILD_DECK, to=0, top=3), ()),
        (lambda g: g.shuffle(PILE, 0), None),
        (lambda g: g.pay(0, 0, to=1), None),
    ],
)
def test_on_empty_zones_these_do_nothing(work, returns):
    returned = []
    state, _ = after(lambda game: returned.append(work(game)), **EMPTY)
    assert returned == [returns]
    assert ds.view(state, 0) == ds.view(after(lambda game: None, **EMPTY)[0], 0)


@pytest.mark.parametrize(
    ("work", "message"),
    [
        (lambda g: g.pay(0, 1), "too few coins"),
        (lambda g: g.move("iron", HAND, MARKET, 0), "iron is not in the hand"),
        (lambda g: g.move("crown", KINGS_ITEMS, HAND, 0), "crown is not in the kings-items"),
        (lambda g: g.discard("iron", WAREHOUSE), "iron is not in the warehouse"),
        (lambda g: g.craft(0, "axe", MARKET), "axe is not in the market"),
        (lambda g: g.reveal(HAND, 0, cards=["axe"]), "does not hold"),
        (lambda g: g.pick(g.cards(HAND, 0)), "nothing to pick"),
        (lambda g: g.perform(0, Draw("guild")), "the guild deck is empty"),
    ],
)
def test_on_empty_zones_these_fail_and_name_the_plugin(work, message):
    with pytest.raises(ds.PluginError, match=f"plugin 'house' failed .*{message}"):
        after(work, **EMPTY)


@pytest.mark.parametrize(
    ("work", "message"),
    [
        (lambda g: g.gain(0, -1), "not negative"),
        (lambda g: g.gain(0, 1.5), "a whole number"),
        (lambda g: g.pay(0, 1, to=7), "no seat 7"),
        (lambda g: g.move("axe", HAND, MARKET, 0), "the market is full"),
        (lambda g: g.move("axe", HAND, SHELF, 0), "the shelf holds no item"),
        (lambda g: g.move("axe", HAND, RESOURCE_DECK, 0), "holds no item"),
        (lambda g: g.move("raw iron", MARKET, WORKSHOP, 0), "raw iron is not in the market"),
        (lambda g: g.craft(0, "iron", MARKET), "cannot be crafted"),
        (lambda g: g.craft(0, "axe", HAND, ["iron"]), "cannot pay iron"),
        (lambda g: g.craft(0, "axe", HAND, face_down=True), "only a King's item"),
        (lambda g: g.reveal(MARKET, 0), "everyone sees the market"),
        (lambda g: g.reveal(HAND, 0, top=1), "top= is for piles"),
        (lambda g: g.reveal(KINGS_ITEMS, 0, to=1), "all for everyone"),
        (lambda g: g.shuffle(HAND, 0), "not a face-down pile"),
        (lambda g: g.roll(0), "nothing to pick"),
        (lambda g: g.pick({"a", "b"}), "whose order is fixed"),
        (lambda g: g.update(Ledger, debt=10), "Ledger.debt must be a whole number from 0 to 9"),
        (lambda g: g.update(Ledger, dept=1), "did you mean 'debt'"),
        (lambda g: g.update(Ledger, pledge="rubby"), "did you mean 'ruby'"),
        (lambda g: g.ask(Nod(0)), "not listed in smithy_decisions"),
        (lambda g: g.emit("hello"), "not listed in smithy_events"),
        (lambda g: g.emit(ev.Resigned(seat=1)), "only the engine"),
        (lambda g: g.perform(0, Dismiss("porter")), "not possible now"),
        (lambda g: g.end("Cave In"), "lower-case words"),
    ],
)
def test_a_misused_operation_says_what_is_wrong(work, message):
    with pytest.raises(ds.PluginError, match=message):
        after(work, declaring=ZONES | LEDGER, hand="axe", market="4 iron")
