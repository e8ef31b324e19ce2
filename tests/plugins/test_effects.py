"""Each effect, the stages of modifiers, and the order of everything."""

import itertools
import random

import attrs
import pytest

import dwarven_smithy as ds
from dwarven_smithy import events as ev
from dwarven_smithy.actions import Buy, Dismiss, Draw, End, Keep
from dwarven_smithy.plugin import (
    APPRENTICES,
    DRAWS,
    GUILD_DECK,
    HAND,
    MARKET,
    PRICE,
    RESOURCE_DECK,
    TOOLS,
    VALUE,
    WAREHOUSE,
    WORKSHOP,
    Ability,
    Card,
    Discount,
    Memory,
    Modifier,
    Phase,
    Position,
    Prohibition,
    Replacement,
    Score,
    Seen,
    StandIn,
    Trigger,
)
from dwarven_smithy.testing import arrange, next_turn, play
from plugins.kit import apprentice, coins, finish, going, legal, plugin, refusal, rules, table


def ruby_price(*modifiers):
    plugins = [plugin(f"p{n}", modifiers=[modifier]) for n, modifier in enumerate(modifiers)]
    return table(*plugins).price(0, "ruby")


def tip(game, owner, event):
    game.gain(owner, 1)


def test_the_stages_are_set_add_multiply_and_clamp_in_any_order():
    stages = [Modifier(PRICE, set=10), Modifier(PRICE, add=2), Modifier(PRICE, multiply=2)]
    assert {ruby_price(*order) for order in itertools.permutations(stages)} == {24}
    assert ruby_price(Modifier(PRICE, at_most=20), *stages) == 20
    assert ruby_price(Modifier(PRICE, at_most=20), Modifier(PRICE, at_least=30), *stages) == 20


def test_a_number_is_rounded_down_once_and_is_never_negative():
    assert ruby_price(Modifier(PRICE, multiply=0.5)) == 2
    assert ruby_price(Modifier(PRICE, multiply=1 / 3), Modifier(PRICE, multiply=3)) == 5
    assert ruby_price(Modifier(PRICE, add=-9)) == 0


def test_of_two_that_set_a_number_priority_wins_and_then_the_name():
    assert ruby_price(Modifier(PRICE, set=1), Modifier(PRICE, set=2)) == 1
    assert ruby_price(Modifier(PRICE, set=1), Modifier(PRICE, set=2, priority=1)) == 2


def test_an_amount_can_be_a_function_and_a_modifier_can_pick_its_cards():
    def by_wealth(position, query):
        assert (query.owner, query.card.id) == (0, "ruby")
        return position.coins(query.seat) if query.seat else None

    modifier = Modifier(VALUE, add=by_wealth, cards=lambda card: card.is_a("gem"), whose="any")
    position = table(apprentice(modifier), apprentices="helper")
    assert [position.value(seat, "ruby") for seat in (0, 1)] == [3, 18]
    assert position.value(1, "iron") == 1


@pytest.mark.parametrize(
    ("whose", "prices"), [("own", [7, 5, 5]), ("others", [5, 7, 7]), ("any", [7, 7, 7])]
)
def test_whose_says_whom_an_ability_concerns_and_copies_add_up(whose, prices):
    house = apprentice(Modifier(PRICE, add=1, whose=whose))
    position = table(house, players=3, apprentices="2 helper")
    assert [position.price(seat, "ruby") for seat in position.seats] == prices


def test_when_is_a_condition_that_play_obeys():
    house = apprentice(Modifier(MARKET, add=1, when=lambda position, owner: position.coins(owner)))
    for purse in (0, 1):
        state = arrange(
            rules(house), apprentices="helper", coins=purse, hand="axe", market="4 iron"
        )
        assert ("play axe to market" in legal(state)) == bool(purse)
        assert (refusal(state, "play axe to market") is None) == bool(purse)


def test_modified_prices_values_and_draws_are_what_play_uses():
    modifiers = [Modifier(PRICE, set=1), Modifier(VALUE, multiply=2), Modifier(DRAWS, set=1)]
    state = arrange(rules(plugin(modifiers=modifiers)), coins=1, warehouse="ruby")
    state = play(state, "buy ruby to market", "sell raw ruby", "end", "draw guild")
    assert (coins(state), state.to_act) == ([6, 15], 1)


def test_discounts_and_stand_ins_change_payments():
    house = apprentice(Discount("metal"), StandIn("gem", "iron"))
    position = table(house, apprentices="helper", workshop="iron, ruby, copper")
    assert position.payments(0, "axe") == (("iron",), ("ruby",))


@pytest.mark.parametrize(("per_craft", "payments"), [(1, ()), (None, (("copper", "copper"),))])
def test_a_stand_in_works_once_in_a_craft_unless_it_says_otherwise(per_craft, payments):
    house = plugin(modifiers=[StandIn("copper", "iron", per_craft=per_craft)])
    assert table(house, workshop="2 copper").payments(0, "axe") == payments


def test_a_cards_code_runs_only_while_it_is_active():
    house = rules(apprentice(Trigger(ev.Sold, tip)))
    assert coins(play(arrange(house, hand="helper", market="iron"), "sell iron")) == [16, 15]
    assert coins(play(arrange(house, apprentices="helper", market="iron"), "sell iron")) == [17, 15]


@pytest.mark.parametrize(
    "keywords",
    [
        {"only": lambda position, event: event.coins == 3},
        {"cards": lambda card: card.is_a("gem")},
        {"when": lambda position, owner: position.size(MARKET, owner) == 0},
        {"once_per_turn": True},
    ],
)
def test_a_trigger_picks_its_events(keywords):
    house = apprentice(Trigger(ev.Sold, tip, **keywords))
    state = arrange(rules(house), apprentices="helper", market="iron, ruby", coins=0)
    assert coins(play(state, "sell iron", "sell ruby"))[0] == 1 + 3 + 1


def test_a_trigger_gets_the_secret_of_a_face_down_card():
    cards = []
    spy = Trigger(ev.Crafted, lambda game, owner, event: cards.append(event.card), whose="others")
    others = {1: {"apprentices": "helper"}}
    state = arrange(rules(apprentice(spy)), hand="crown", workshop="iron", others=others)
    play(state, "craft crown from hand with iron")
    assert cards == ["crown"]


def test_triggers_go_by_priority_then_seat_then_name():
    order = []

    def noting(name, **keywords):
        note = lambda game, owner, event: order.append((name, owner))  # noqa: E731
        return apprentice(Trigger(ev.Sold, note, whose="any", **keywords), name=name)

    house = rules(noting("b"), noting("z", priority=1), noting("a"))
    others = {
        1: {"market": "iron", "apprentices": "b:helper"},
        2: {"apprentices": "b:helper, a:helper"},
    }
    state = arrange(house, players=3, apprentices="a:helper, z:helper", others=others)
    play(next_turn(state, 1), "sell iron")
    assert order == [("z", 0), ("b", 1), ("a", 2), ("b", 2), ("a", 0)]


def test_each_copy_of_a_once_a_turn_offer_works_once_in_each_turn():
    house = apprentice(going(lambda game: game.gain(0, 1), once_per_turn=True))
    state = play(arrange(rules(house), apprentices="2 helper"), "go", "go")
    assert refusal(state, "go").code == "already-used"
    assert "go" not in legal(next_turn(state, 1))
    assert coins(play(next_turn(state), "go")) == [18, 15]


def test_an_ability_can_forbid_things_to_others():
    house = apprentice(Prohibition(Buy, lambda _, owner, __: f"ask seat {owner}", whose="others"))
    state = arrange(rules(house), warehouse="iron", others={1: {"apprentices": "helper"}})
    assert str(refusal(state, "buy iron to market")) == "ask seat 1"
    assert refusal(next_turn(state, 1), "buy iron to market") is None


def test_drawing_stops_when_the_only_deck_left_is_forbidden():
    ban = Prohibition(Draw, lambda _, __, action: "not now" if action.deck == "guild" else None)
    state = arrange(
        rules(plugin(prohibitions=[ban])), resource_deck="iron", emptied=[RESOURCE_DECK]
    )
    state = play(state, "end")
    assert legal(state) == ["draw resource"]
    assert play(state, "draw resource").to_act == 1


def test_a_score_names_its_card():
    state = arrange(rules(apprentice(Score("pride", lambda *_: 2))), apprentices="helper")
    line = ds.ScoreLine(label="house:pride", coins=2, card="house:helper")
    assert ds.result(finish(state)).breakdown[0][-1] == line


def test_an_ability_can_know_its_card():
    @attrs.frozen
    class Retire(Ability):
        def effects_on(self, card):
            yield going(lambda game: game.discard(card.id, APPRENTICES, game.turn_seat))

    cards = [Card(id=id, kind="apprentice", recipe="iron", ability="retire") for id in ("a", "b")]
    state = play(arrange(rules(plugin(abilities=[Retire], cards=cards)), apprentices="b"), "go")
    assert ds.view(state, 0).discards == ("house:b",)


def test_a_replacement_can_list_and_explain_its_own_options():
    free = Replacement(
        Buy,
        lambda game, seat, action: game.move(action.card, WAREHOUSE, MARKET, seat),
        options=lambda position, _: [Buy(card, "market") for card in position.cards(WAREHOUSE)[:1]],
        why_not=lambda *_: "take the oldest",
    )
    state = arrange(rules(plugin(replacements=[free])), coins=0, warehouse="ruby, iron")
    assert set(legal(state)) == {"buy ruby to market", "end"}
    assert str(refusal(state, "buy iron to market")) == "take the oldest"
    assert Position(play(state, "buy ruby to market")).cards(MARKET, 0) == ("ruby",)


def test_without_options_a_replacement_is_refused_by_the_base_rule():
    house = plugin(replacements=[Replacement(Buy, lambda *_: None)])
    state = arrange(rules(house), coins=0, warehouse="ruby")
    assert refusal(state, "buy ruby to market").code == "not-enough-coins"


def test_drawing_can_be_replaced():
    face_up = Replacement(Draw, lambda game, seat, _: game.draw(seat, GUILD_DECK, to=MARKET))
    state = play(arrange(rules(plugin(replacements=[face_up]))), "end", *["draw guild"] * 4)
    assert (Position(state).size(MARKET, 0), state.to_act) == (4, 1)


def test_the_guard_on_actions_outranks_a_replaced_end():
    house = plugin(replacements=[Replacement(End, lambda *_: None)])
    state = play(arrange(rules(house, action_limit=3)), *["end"] * 4)
    assert ds.view(state, 0).phase == "draw"


def completing(card, replacement, **position):
    state = arrange(rules(plugin(replacements=[replacement])), hand=card, **position)
    return next_turn(play(state, f"craft {card} from hand with {position['workshop']}"))


def test_dismissing_can_be_replaced():
    back = Replacement(
        Dismiss, lambda g, seat, action: g.move(action.card, APPRENTICES, MARKET, seat)
    )
    state = completing("porter", back, workshop="copper", apprentices="2 porter")
    position = Position(play(state, "dismiss porter"))
    assert (position.cards(MARKET, 0), position.phase) == (("porter",), "act")


def test_keeping_can_be_replaced_but_the_tool_must_go_somewhere():
    rent = Replacement(Keep, lambda g, seat, action: (g.pay(seat, 2), g.perform(seat, action)))
    position = Position(play(completing("anvil", rent, workshop="iron"), "keep anvil"))
    assert (position.cards(TOOLS, 0), position.coins(0), position.phase) == (("anvil",), 13, "act")
    with pytest.raises(ds.PluginError, match=r"'house' must call game\.perform"):
        play(completing("anvil", Replacement(Keep, lambda *_: None), workshop="iron"), "keep anvil")


def test_phases_after_the_same_one_go_by_priority_and_then_by_name():
    def idle(name, priority=0):
        return Phase(name, lambda *_: None, after="act", priority=priority)

    house = rules(plugin("b", phases=[idle("x"), idle("z", 1)]), plugin("a", phases=[idle("y")]))
    _, events = ds.step(arrange(house), End())
    assert [event.phase for event in events] == ["b:z", "a:y", "b:x", "draw"]


def test_a_phase_can_run_in_place_of_refining():
    gems_only = Phase("refine", lambda game, seat: game.refine(seat, card="ruby"))
    state = arrange(rules(plugin(phases=[gems_only])), workshop="raw iron, raw ruby")
    assert Position(next_turn(state)).pieces(WORKSHOP, 0) == ("raw iron", "ruby")


@attrs.frozen
class Encore(Memory):
    seen_by = Seen.EVERYONE
    due: bool = False


def test_an_extra_turn():
    house = plugin(
        memory=[Encore],
        actions=[going(lambda game: game.update(Encore, due=True))],
        next_seat=lambda position, seat: (
            position.turn_seat if position.recall(Encore).due else seat
        ),
        triggers=[Trigger(ev.TurnBegan, lambda game, *_: game.update(Encore, due=False))],
    )
    state = play(arrange(rules(house, draw_limit=0)), "go", "end")
    assert (state.to_act, play(state, "end").to_act) == (0, 1)


def test_hooks_in_play_run_after_those_that_they_require_and_otherwise_by_name():
    order = []

    def noting(name, *requires):
        return plugin(name, requires=requires, setup=lambda game: order.append(name))

    ds.new_game(2, rules=rules(noting("d"), noting("a", "c"), noting("c"), noting("b")))
    assert order == ["b", "c", "a", "d"]


def test_player_counts_must_suit_every_plugin():
    both = rules(plugin("a", player_counts=[1, 2, 5]), plugin("b", player_counts=[2, 5, 6]))
    assert both.player_counts == (2, 5)


def test_the_order_of_plugins_changes_nothing():
    plugins = [
        plugin(
            "gambler",
            setup=lambda game: game.gain(0, game.roll(6)),
            triggers=[Trigger(ev.Sold, lambda game, seat, _: game.gain(seat, game.roll(6)))],
            modifiers=[Modifier(PRICE, multiply=1.5), Modifier(HAND, set=5)],
        ),
        apprentice(
            Modifier(PRICE, add=-1),
            name="taxman",
            setup=lambda game: game.shuffle(GUILD_DECK),
            triggers=[Trigger(ev.Sold, lambda g, seat, _: g.pay(seat, g.coins(seat) // 3))],
            modifiers=[Modifier(HAND, set=7)],
            actions=[going(lambda game: game.draw(game.turn_seat, RESOURCE_DECK))],
        ),
        "open-market",
    ]

    def played(order):
        state, chance, history = ds.new_game(3, seed=4, rules=rules(*order)), random.Random(1), []
        while not state.is_over and len(history) < 300:
            state, events = ds.step(state, chance.choice(ds.legal_actions(state)))
            history.append(events)
        return state, ds.dumps(state), tuple(history)

    assert len({played(order) for order in itertools.permutations(plugins)}) == 1
