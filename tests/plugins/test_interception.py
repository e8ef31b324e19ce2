"""An interception lets a happening pass, changes it, cancels it or makes it wait."""

import attrs
import pytest

import dwarven_smithy as ds
from dwarven_smithy import events as ev
from dwarven_smithy.actions import Buy, Craft, Decline, End, Sell
from dwarven_smithy.plugin import (
    CANCEL,
    DISCARDS,
    GUILD_DECK,
    HAND,
    KINGS_ITEMS,
    MARKET,
    RESOURCE_DECK,
    WAIT,
    WAREHOUSE,
    WORKSHOP,
    Card,
    Decision,
    Intercept,
    Position,
    Seen,
    Trigger,
    WouldBeginLastRound,
    WouldBeginPhase,
    WouldComplete,
    WouldDiscard,
    WouldDraw,
    WouldGain,
    WouldPay,
    WouldRefine,
)
from dwarven_smithy.testing import arrange, next_turn, play
from plugins import kit
from plugins.kit import Go, apprentice, coins, going, legal, plugin, rules


def cancelling(sort, **keywords):
    return Intercept(sort, lambda *_: CANCEL, **keywords)


def changing(sort, **changes):
    return Intercept(sort, lambda game, seat, would: attrs.evolve(would, **changes))


def under(*effects, work=lambda game: None, **position):
    return arrange(rules(plugin(effects=effects, actions=[going(work)])), **position)


def cards(state, zone, seat=0):
    return Position(state).cards(zone, seat if zone.per_seat else None)


@pytest.mark.parametrize("cause", ["sell ruby", "go"])
def test_a_gain_is_changed_whatever_caused_it(cause):
    effect = changing(WouldGain, seat=1, coins=7)
    state = under(effect, work=lambda game: game.gain(0, 3), market="ruby", coins=0)
    assert coins(play(state, cause)) == [0, 22]


def test_a_completed_item_is_a_gain_too():
    assert coins(next_turn(under(cancelling(WouldGain), crafts="axe", coins=0)))[0] == 0


def test_a_cancelled_payment_leaves_the_card_bought():
    state = play(under(cancelling(WouldPay), warehouse="ruby", coins=5), "buy ruby to market")
    assert (coins(state)[0], cards(state, MARKET)) == (5, ("ruby",))


def test_a_seat_never_pays_more_than_it_has():
    state = under(changing(WouldPay, coins=99, to=1), warehouse="ruby", coins=6)
    assert coins(play(state, "buy ruby to market")) == [0, 21]


def test_a_draw_comes_from_another_deck():
    state = under(changing(WouldDraw, deck=GUILD_DECK), guild_deck="axe")
    assert cards(play(state, "end", "draw resource"), HAND) == ("axe",)


def test_cancelled_draws_count_so_the_phase_ends():
    state = next_turn(under(cancelling(WouldDraw)), 1)
    assert (state.to_act, cards(state, HAND)) == (1, ())


def test_what_happens_instead_is_not_intercepted_again():
    def twice(game, seat, would):
        game.draw(seat, would.deck)

    state = under(Intercept(WouldDraw, twice), work=lambda game: game.draw(0, RESOURCE_DECK))
    assert len(cards(play(state, "go"), HAND)) == 2


def test_a_discard_goes_elsewhere_or_stays():
    def discard(game):
        game.discard("ruby", HAND, 0)

    moved = play(under(changing(WouldDiscard, to=WAREHOUSE), work=discard, hand="ruby"), "go")
    kept = play(under(cancelling(WouldDiscard), work=discard, hand="ruby"), "go")
    assert (cards(moved, WAREHOUSE), cards(moved, DISCARDS)) == (("ruby",), ())
    assert (cards(kept, HAND), cards(kept, DISCARDS)) == (("ruby",), ())


def test_a_refining_is_narrowed_or_cancelled():
    narrowed = next_turn(
        under(changing(WouldRefine, cards=("iron",)), workshop="raw iron, raw ruby")
    )
    cancelled = next_turn(under(cancelling(WouldRefine), workshop="raw iron"))
    assert ds.view(narrowed, 0).players[0].workshop == ("iron", "raw ruby")
    assert ds.view(cancelled, 0).players[0].workshop == ("raw iron",)


def test_a_cancelled_completion_waits_for_the_next_turn():
    too_early = cancelling(WouldComplete, when=lambda position, seat: position.turn < 4)
    state = next_turn(under(too_early, crafts="crown"))
    assert cards(state, KINGS_ITEMS) == ()
    assert cards(next_turn(state), KINGS_ITEMS) == ("crown",)


def test_a_phase_becomes_another():
    as_draw = Intercept(
        WouldBeginPhase,
        lambda game, seat, would: attrs.evolve(would, phase="draw"),
        only=lambda position, would: would.phase == "refine",
    )
    state = play(under(as_draw), "end", *["draw resource"] * 4)
    assert (state.to_act, legal(state)) == (1, ["draw guild", "draw resource"])


def test_the_last_round_gets_another_reason():
    state = under(
        changing(WouldBeginLastRound, reason="famine"),
        resource_deck="iron",
        emptied=[RESOURCE_DECK],
    )
    _, events = ds.step(play(state, "end"), ds.parse_action("draw resource"))
    assert [e.reason for e in events if isinstance(e, ev.LastRoundBegan)] == ["house:famine"]


def test_interceptions_go_by_priority_and_each_sees_the_last_ones_work():
    def scaled(change, priority):
        def step_in(game, seat, would):
            return attrs.evolve(would, coins=change(would.coins))

        return Intercept(WouldGain, step_in, priority=priority)

    double, add_one = (lambda n: 2 * n), (lambda n: n + 1)
    first = under(scaled(double, 1), scaled(add_one, 0), market="ruby", coins=0)
    second = under(scaled(double, 0), scaled(add_one, 1), market="ruby", coins=0)
    assert [coins(play(state, "sell ruby"))[0] for state in (first, second)] == [7, 8]


def test_each_copy_steps_in_once_and_once_a_turn_holds():
    def bonus(game, seat, would):
        return attrs.evolve(would, coins=would.coins + 10)

    house = apprentice(Intercept(WouldGain, bonus, once_per_turn=True))
    state = arrange(rules(house), apprentices="2 helper", market="2 ruby", coins=0)
    assert coins(play(state, "sell ruby", "sell ruby"))[0] == 23 + 3


def test_two_unrelated_plugins_both_touch_a_craft():
    tax = plugin("tax", effects=[Intercept(Craft, lambda game, seat, would: game.pay(seat, 2))])
    tip = plugin("tip", effects=[Intercept(Craft, lambda game, seat, would: game.gain(1, 1))])
    state = arrange(rules(tax, tip), hand="ring", workshop="ruby")
    state = play(state, "craft ring from hand with ruby")
    assert (coins(state), len(Position(state).crafts(0))) == ([13, 16], 1)


def test_a_plugins_action_is_intercepted_too():
    state = under(cancelling(Go), work=lambda game: game.gain(0, 5))
    state, events = ds.step(state, Go())
    assert (coins(state)[0], [type(event) for event in events]) == (15, [ev.Cancelled])


def test_end_cannot_be_cancelled_for_ever():
    state = arrange(rules(plugin(effects=[cancelling(End)]), action_limit=3))
    assert Position(play(state, *["end"] * 3)).phase == "act"
    assert Position(play(state, *["end"] * 4)).phase == "draw"


@pytest.mark.parametrize(
    ("effect", "message"),
    [
        (changing(WouldGain, coins=1.5), "to 1.5; coins are whole"),
        (changing(WouldGain, seat=9), "cannot change the seat"),
        (changing(Sell, action=Buy("iron", "market")), "which is not legal"),
        (Intercept(WouldGain, lambda *_: WAIT), "only an action can"),
        (Intercept(WouldGain, lambda *_: 3), "give None, CANCEL or a WouldGain"),
    ],
)
def test_a_wrong_answer_names_the_plugin_and_the_cause(effect, message):
    with pytest.raises(ds.PluginError, match=message) as caught:
        play(under(effect, market="ruby"), "sell ruby")
    assert caught.value.plugin == "house"


@pytest.mark.parametrize(
    ("effect", "message"),
    [
        (Trigger(WouldGain, lambda game, seat, event: None), "no event; use an Intercept"),
        (cancelling(ev.Sold), "only a Trigger can wait for it"),
    ],
)
def test_happenings_and_events_are_told_apart(effect, message):
    with pytest.raises(ds.PluginError, match=message):
        under(effect)


@attrs.frozen
class Objecting(Decision):
    seen_by = Seen.EVERYONE
    answers = (Go, Decline)

    def options(self, position):
        return Go(), Decline()

    def resolve(self, game, action):
        if action == Go():
            game.pay(self.seat, 1, to=game.waiting_actor)
            game.cancel(Craft)


@attrs.frozen
class ObjectingAtOnce(Objecting):
    at_once = True


def objections(decision=Objecting):
    def ask(game, seat, would):
        for rival in game.others(seat):
            game.ask(decision(rival))
        return WAIT

    return rules(plugin(decisions=[decision], effects=[Intercept(Craft, ask)]))


def waiting(card, paid, decision=Objecting):
    state = arrange(objections(decision), players=3, hand=card, workshop=paid)
    return play(state, f"craft {card} from hand with {paid}")


def test_an_action_waits_for_every_response_and_survives_a_save():
    state = play(waiting("ring", "ruby"), "decline")
    assert ds.loads(ds.dumps(state), rules=state.rules) == state
    assert (state.to_act, Position(state).crafts(0)) == (2, ())
    assert Position(state).waiting_action == Craft("ring", "hand", ("ruby",))
    state = play(state, "decline")
    assert (state.to_act, len(Position(state).crafts(0))) == (0, 1)
    assert (Position(state).waiting_action, Position(state).waiting_actor) == (None, None)


def test_a_cancelled_action_drops_the_questions_about_it():
    state = play(waiting("ring", "ruby"), "go")
    assert (state.to_act, cards(state, HAND), cards(state, WORKSHOP)) == (0, ("ring",), ("ruby",))
    assert coins(state) == [16, 14, 15]


def test_of_responses_at_once_only_the_first_cancels():
    state = play(waiting("ring", "ruby", ObjectingAtOnce), (2, "go"), (1, "go"))
    assert (state.waiting, coins(state)) == ((0,), [16, 14, 15])


def test_a_waiting_face_down_craft_keeps_its_secret():
    crown, sword = waiting("crown", "iron"), waiting("sword", "iron")
    assert ds.view(crown, 1) == ds.view(sword, 1)
    sample = ds.sample_state(ds.view(crown, 1), 0)
    assert ds.view(sample, 1) == ds.view(crown, 1)
    assert play(sample, "decline", "decline").to_act == 0


@pytest.mark.parametrize(
    ("text", "is_told"),
    [
        ("end", True),
        ("sell ruby", True),
        ("play axe to market", False),
        ("craft axe from hand with iron iron", False),
        ("craft crown from hand with iron", False),
        ("go", False),
    ],
)
def test_rivals_learn_of_a_cancelled_action_unless_it_may_name_a_card_of_the_hand(text, is_told):
    action = Go() if text == "go" else ds.parse_action(text, rules())
    house = plugin(actions=[going(print)], effects=[cancelling(type(action))])
    state = arrange(rules(house), hand="axe, crown", workshop="2 iron", market="ruby")
    (event,) = ds.step(state, action)[1]
    assert event.for_seat(0).action == action
    assert event.for_seat(1).action == (action if is_told else None)


def test_one_plugin_insures_against_another():
    def raid(game):
        game.pay(0, 4)
        game.discard("ruby", MARKET, 0)

    def cover(game, seat, would):
        return CANCEL if would.by_plugin == "dragon" else None

    dragon = kit.plugin("dragon", actions=[kit.going(raid)])
    insurer = kit.plugin(effects=[Intercept(WouldPay, cover), Intercept(WouldDiscard, cover)])
    state = arrange(kit.rules(dragon, insurer), coins=9, market="ruby", warehouse="iron")
    position = Position(state := play(state, "go"))
    assert (position.coins(0), position.cards(MARKET, 0)) == (9, ("ruby",))
    position = Position(play(state, "buy iron to workshop", "discard ruby"))
    assert (position.coins(0), position.cards(MARKET, 0)) == (6, ())


@pytest.mark.parametrize(
    ("ability", "answers"),
    [
        ("As your turn ends, lose 2 coins", []),
        ("As your turn ends, you may pay 2 coins to draw 1 resource", ["use debtor"]),
    ],
)
def test_a_payment_names_the_card_that_causes_it_even_after_a_change(ability, answers):
    causes = []
    halve = Intercept(WouldPay, lambda game, seat, would: WouldPay(seat, 1), priority=1)
    note = Intercept(WouldPay, lambda game, seat, w: causes.append((w.by_plugin, w.by_card)))
    card = Card(id="debtor", kind="apprentice", recipe="iron", ability=ability)
    house = kit.plugin(effects=[halve, note], cards=[card])
    play(arrange(kit.rules(house, draw_limit=0), apprentices="debtor"), "end", *answers)
    assert set(causes) == {("house", "house:debtor")}
