"""Bots meet actions, questions and rules that they know nothing about."""

import attrs
import pytest

import dwarven_smithy as ds
from bots.kit import action_phase, choice, meets_no_guard, moves, play_game, quick_search
from dwarven_smithy.actions import Buy, Craft, Decline, Discard, Draw, End, Move, Play, Sell
from dwarven_smithy.bots import GreedyBot
from dwarven_smithy.plugin import (
    MARKET,
    Action,
    Decision,
    Offer,
    Phase,
    Prohibition,
    Score,
    Seen,
)
from dwarven_smithy.testing import arrange, next_turn, play
from grand_bazaar import GrandBazaar
from plugins.kit import Go, plugin, rules
from support import CARDS, rules_with


def offering(work):
    return plugin(actions=[Offer(Go, lambda position, seat: [Go()], work)])


def both_finish(rules):
    state, history = play_game([GreedyBot(0), quick_search(0)], rules)
    assert meets_no_guard(state, history)
    return moves(history)


@pytest.mark.slow
def test_it_takes_an_unknown_action_that_pays_but_not_for_ever():
    assert "go" in both_finish(rules(offering(lambda game, seat, _: game.gain(seat, 1))))


@pytest.mark.parametrize("cost", [0, 1])
def test_it_leaves_an_unknown_action_that_brings_nothing(cost):
    state = arrange(rules(offering(lambda game, seat, _: game.pay(seat, cost))), hand="axe")
    assert "go" not in action_phase(GreedyBot(0), state)[1]


@pytest.mark.parametrize("kind", [Play, Move, Sell, Discard, Buy, Craft])
def test_it_makes_do_when_a_base_action_is_forbidden(kind):
    house = plugin(prohibitions=[Prohibition(kind, lambda *_: "not in this house")])
    _, history = play_game([GreedyBot(0), quick_search(0)], rules(house))
    assert max(view.taken for view, _ in history) < 50


def test_it_draws_from_the_deck_that_is_allowed():
    def why(position, seat, action):
        return "not yet" if action.deck == "guild" and position.turn < 3 else None

    assert "draw guild" in both_finish(rules(plugin(prohibitions=[Prohibition(Draw, why)])))


def test_it_finds_what_it_must_do_before_it_may_end():
    def why(position, seat, action):
        return "clear your market" if position.size(MARKET, seat) else None

    both_finish(rules(plugin(prohibitions=[Prohibition(End, why)])))


@attrs.frozen
class Again(Action):
    notation = "again"
    seen_by = Seen.EVERYONE


@attrs.frozen
class Tempting(Decision):
    """Pays a coin each time, and asks again for as long as the player likes."""

    seen_by = Seen.EVERYONE
    answers = (Again, Decline)

    def options(self, position):
        return Again(), Decline()

    def resolve(self, game, action):
        if action == Again():
            game.gain(self.seat, 1)
            game.ask(self)


def test_it_profits_from_a_question_that_repeats_and_then_stops():
    phase = Phase("tempt", lambda game, seat: game.ask(Tempting(seat)), after="act")
    state = play(arrange(rules(plugin(phases=[phase], decisions=[Tempting]))), "end")
    bot, answers = GreedyBot(0), []
    while ds.view(state, 0).phase != "draw":
        answers.append(choice(bot, state))
        state = ds.apply(state, answers[-1])
    assert answers[0] == Again()
    assert answers[-1] == Decline()


def test_it_reads_scores_that_come_card_by_card():
    score = Score("stall", lambda position, seat: [(c, 1) for c in position.cards(MARKET, seat)])
    both_finish(rules(plugin(scoring=[score])))


def test_it_uses_a_payment_that_only_a_plugin_allows():
    def payments(position, seat, card, payments):
        return [*payments, ("rune",)]

    state = arrange(rules(plugin(payments=payments)), hand="crown", workshop="rune")
    assert str(choice(GreedyBot(0), state)) == "craft crown from hand with rune"


def test_it_barters_for_what_it_needs():
    state = arrange(
        rules_with("barter 3"),
        coins=0,
        apprentices="pupil",
        hand="crown",
        workshop="gold",
        market="iron",
        warehouse="rune, ruby",
    )
    assert "exchange iron for ruby" in action_phase(GreedyBot(0), state)[1]


def test_it_salvages_the_dearest_resource():
    state = arrange(rules_with("salvage"), apprentices="pupil", hand="axe", workshop="2 iron, ruby")
    state = next_turn(play(state, "craft axe from hand with iron iron ruby"))
    assert str(choice(GreedyBot(0), state)) == "choose ruby"


def test_it_buys_from_a_rivals_market():
    state = arrange(
        ds.Rules(cards=CARDS, plugins=["open-market"]),
        hand="crown",
        workshop="gold",
        others={1: {"market": "rune, ruby"}},
    )
    _, done = action_phase(GreedyBot(0), state)
    assert [action.split()[1] for action in done if action.startswith("buy")] == ["ruby"]
    assert "craft crown from hand with gold ruby" in done


@pytest.mark.parametrize("sealed", [False, True])
def test_it_bids_for_what_it_needs_and_not_for_what_it_does_not(sealed):
    bazaar = ds.Rules.edition(1, plugins=[GrandBazaar(sealed_bids=sealed)])
    needy = {"hand": "heartstone-sceptre", "workshop": "silver, gold"}
    for bidder, is_wanted in ((needy, True), ({}, False)):
        state = play(arrange(bazaar, hand="diamond", others={1: bidder}), "end", "auction diamond")
        assert (str(choice(GreedyBot(0), state)) not in ("decline", "seal 0")) == is_wanted


@pytest.mark.slow
def test_both_bots_play_the_expansions_together():
    done = both_finish(ds.Rules(plugins=[GrandBazaar(), "open-market"], kings_items_to_end=1))
    assert any(move.startswith("auction") for move in done)
