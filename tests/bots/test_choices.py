"""Bots use what plugins offer: responses, turns, picks, trades, hints and teams."""

from typing import Annotated

import attrs
import pytest

import cookbook
import dwarven_smithy as ds
from bots.kit import action_phase, choice, meets_no_guard, play_game, quick_search
from dwarven_smithy import plugin as p
from dwarven_smithy.actions import Choose, Decline
from dwarven_smithy.bots import GreedyBot, _offers
from dwarven_smithy.testing import arrange, check_plugin, next_turn, play
from plugins.kit import Go, apprentice, plugin, rules
from support import CARDS, seat


def recipes(*names, also=(), **options):
    return ds.Rules(cards=CARDS, plugins=[*cookbook.with_needs(*names), *also], **options)


def offering(work):
    return p.Offer(Go, lambda *_: [Go()], work, once_per_turn=True)


def goes(rules, **position):
    return "go" in action_phase(GreedyBot(0), arrange(rules, **position))[1]


def test_it_buys_an_extra_turn_at_a_fair_price_only():
    def turn_for(price):
        def buy(game, seat, _):
            game.pay(seat, price)
            game.extra_turn(seat)

        return rules(plugin(actions=[offering(buy)]))

    assert goes(turn_for(2), coins=50)
    assert not goes(turn_for(40), coins=50)


def test_in_its_last_turn_it_crafts_for_the_extra_turn_that_it_buys():
    state = arrange(recipes("overtime"), hand="crown", workshop="gold, ruby", turns_left=0)
    _, done = action_phase(GreedyBot(0), state)
    assert done[:2] == ["work late", "craft crown from hand with gold ruby"]


@pytest.mark.parametrize(("top", "is_taken"), [("ruby", True), ("nail", False)])
def test_it_draws_from_the_discards_what_it_needs(top, is_taken):
    state = arrange(recipes("scavenging"), hand="crown, 2 sword", workshop="gold", discards=top)
    assert (str(choice(GreedyBot(0), play(state, "end"))) == f"scavenge {top}") == is_taken


def test_it_spends_a_charge_and_sells_the_tool_that_has_none_left():
    state = arrange(recipes("flints"), tools="flint, loupe", workshop="2 iron", hand="anvil")
    assert str(choice(GreedyBot(0), state)) == "strike"
    for _ in range(2):
        state = next_turn(play(state, "strike"))
    state = next_turn(play(state, "strike", "craft anvil from hand with iron iron"))
    assert str(choice(GreedyBot(0), state)) == "sell flints:flint"


def test_it_foils_a_rivals_craft_and_the_foil_of_its_own():
    state = arrange(
        recipes("instants"),
        hand="foil",
        market="crown",
        workshop="gold, ruby",
        others={1: {"hand": "foil"}},
    )
    state = play(state, "craft crown from market with gold ruby")
    assert str(choice(GreedyBot(0), state)) == "foil"
    assert str(choice(GreedyBot(0), play(state, "foil"))) == "foil"


def test_it_keeps_an_instant_in_its_hand():
    state = arrange(recipes("instants"), hand="foil, crown, orb, 3 rune")
    assert "instants:foil" in seat(action_phase(GreedyBot(0), state)[0]).hand


def test_it_does_not_foil_its_partner():
    foil = {"hand": "foil"}
    state = arrange(
        recipes("instants", "partners"),
        players=4,
        market="crown",
        workshop="gold, ruby",
        others={1: foil, 2: foil},
    )
    state = play(state, "craft crown from market with gold ruby")
    assert str(choice(GreedyBot(0), state)) == "foil"
    assert str(choice(GreedyBot(0), play(state, "decline"))) == "decline"


@pytest.mark.parametrize("shared_purse", [False, True])
def test_it_gives_up_a_coin_for_its_partners_three_but_never_for_a_rivals(shared_purse):
    def gift_to(receiver):
        def give(game, seat, _):
            game.pay(seat, 1)
            game.gain(receiver, 3)

        teams = [
            p.Team("a", (0, 2), shared_purse=shared_purse),
            p.Team("b", (1, 3), shared_purse=shared_purse),
        ]
        return rules(plugin(actions=[offering(give)], teams=teams, player_counts=[4]))

    assert goes(gift_to(2), players=4)
    assert not goes(gift_to(1), players=4)


def test_it_leaves_its_partner_the_card_that_the_partner_needs_more():
    def buys(seller):
        state = arrange(
            recipes("partners", also=["open-market"]),
            players=4,
            turns_left=4,
            hand="orb",
            workshop="gold",
            others={seller: {"market": "crown, ruby", "workshop": "gold"}},
        )
        done = action_phase(GreedyBot(0), state)[1]
        return "craft orb from hand with gold ruby" in done

    assert buys(seller=1)
    assert not buys(seller=2)


def test_in_a_draft_it_takes_the_best_card():
    house = recipes("draft", starting_resources=0)
    state = ds.new_game(2, seed=1, rules=house, guild_deck=["nail", "axe", "crown", *["nail"] * 3])
    view = ds.view(state, state.to_act)
    pack = next(zone.cards for zone in view.zones if zone.seat == view.seat)
    assert set(pack) == {"nail", "crown"}
    assert choice(GreedyBot(0), state) == Choose("crown")


def test_two_bots_trade_a_card_that_one_needs_for_coins():
    state = arrange(
        recipes("trading"), hand="crown", workshop="gold", others={1: {"market": "ruby"}}
    )
    bots, done = [GreedyBot(0), GreedyBot(1)], []
    while (view := ds.view(state, state.to_act)).phase == "act":
        done.append(bots[view.seat].choose(view, view.actions))
        state = ds.apply(state, done[-1])
    assert "craft crown from hand with gold ruby" in map(str, done)
    assert seat(state, 1).coins > state.rules.starting_coins + CARDS["ruby"].value


@pytest.mark.parametrize(("coins", "accepts"), [(1, False), (9, True)])
def test_it_accepts_only_a_good_offer(coins, accepts):
    state = arrange(recipes("trading"), others={1: {"market": "ruby"}})
    terms = cookbook.Give("ruby", 1, 0), *[cookbook.Give(None, 0, 1)] * coins
    state = play(state, "trade with 1", *terms, "done")
    assert (str(choice(GreedyBot(0), state)) == "accept") == accepts


@attrs.frozen
class Melting(p.Picking):
    """Each card melts down for 2 coins."""

    answers = (Choose,)

    def choices(self, position):
        return map(Choose, position.cards(p.HAND, self.seat))

    def finish(self, game):
        for pick in self.picked:
            game.discard(pick.card, p.HAND, self.seat)
            game.gain(self.seat, 2)


def test_it_picks_every_card_that_pays_and_no_other():
    melt = offering(lambda game, seat, _: game.ask(Melting(seat)))
    house = rules(plugin(actions=[melt], decisions=[Melting]))
    state = arrange(house, hand="3 copper, ruby", turns_left=0)
    assert action_phase(GreedyBot(0), state)[1][:5] == ["go", *["choose copper"] * 3, "done"]


@attrs.frozen
class Stake(p.Action):
    notation = "stake {coins}"
    coins: Annotated[int, p.Between(0, 99)]


@attrs.frozen
class Staking(p.Decision):
    """A stake of 3 or more wins 10 coins."""

    answers = (Stake, Decline)

    def options(self, position):
        return *map(Stake, range(2, 100)), Decline()

    def resolve(self, game, action):
        if action != Decline():
            game.pay(self.seat, action.coins)
            game.gain(self.seat, 10 * (action.coins >= 3))


def test_it_tries_higher_numbers_only_while_they_help(monkeypatch):
    tried, forecast = [], _offers._Forecaster.forecast
    monkeypatch.setattr(
        _offers._Forecaster, "forecast", lambda *given: tried.append(1) or forecast(*given)
    )
    phase = p.Phase("stake", lambda game, seat: game.ask(Staking(seat)), after="act")
    state = play(arrange(rules(plugin(phases=[phase], decisions=[Staking])), coins=99), "end")
    assert choice(GreedyBot(0), state) == Stake(3)
    assert len(tried) < 12


@attrs.frozen
class Fame(p.Memory):
    per_seat, seen_by = True, p.Seen.EVERYONE
    points: Annotated[int, p.Between(0, 99)] = 0


@pytest.mark.parametrize(("worth", "buys"), [(None, False), (1, False), (5, True)])
def test_a_hint_tells_it_what_a_plugins_memory_is_worth(worth, buys):
    def boast(game, seat, _):
        game.pay(seat, 2)
        game.remember(Fame(1), seat)

    hints = [p.Worth(lambda at, seat: worth * at.recall(Fame, seat).points)] if worth else []
    assert goes(rules(plugin(actions=[offering(boast)], memory=[Fame], effects=hints))) == buys


@pytest.mark.parametrize("worth", [lambda *_: None, lambda *_: float("nan"), lambda *_: 1 / 0])
def test_the_plugin_check_finds_a_hint_that_is_no_number(worth):
    with pytest.raises(AssertionError, match=r"no number|ZeroDivisionError"):
        check_plugin(plugin(effects=[p.Worth(worth)]), games=1)


@pytest.mark.parametrize(
    ("hint", "crafts"),
    [
        (p.Worth(0), False),
        (p.Worth(9), True),
        (p.Worth(per_turn=2), True),
        (p.Worth(per_turn=-2), False),
        (p.Worth(lambda position, seat: 9 * position.size(p.APPRENTICES, seat)), True),
        (p.Worth(9, when=lambda position, seat: False), False),
    ],
)
def test_a_hint_on_a_card_takes_the_place_of_a_guess(hint, crafts):
    unreadable = p.Intercept(p.WouldGain, lambda *_: None)
    state = arrange(rules(apprentice(unreadable, hint)), hand="helper", workshop="copper")
    _, done = action_phase(GreedyBot(0), state)
    assert ("craft house:helper from hand with copper" in done) == crafts


@pytest.mark.parametrize(
    ("hints", "tools", "card"),
    [((), "", "crown"), ((), "2 anvil", "house:relic"), ((p.Worth(12),), "", "house:relic")],
)
def test_it_counts_the_end_bonus_of_a_kings_item(hints, tools, card):
    @attrs.frozen
    class Hoard(p.Ability):
        def effects(self):
            yield p.Score("hoard", lambda at, seat: 6 * at.size(p.TOOLS, seat), on_kings_item=True)
            yield from hints

    relic = p.Card(name="Relic", kind="kings-item", value=10, recipe="iron", ability="hoard")
    house = rules(plugin(abilities=[Hoard], cards=[relic]))
    state = arrange(house, hand="crown, relic", workshop="iron", tools=tools)
    assert str(choice(GreedyBot(0), state)) == f"craft {card} from hand with iron"


@pytest.mark.parametrize(
    "names",
    [
        ("partners", "instants", "draft", "mimics", "slow-forge"),
        ("overtime", "scavenging", "flints", "hermits", "draw-first", "holidays", "quick-forge"),
    ],
    ids=" ".join,
)
def test_both_bots_finish_a_game_of_many_recipes(names):
    bots = [quick_search(0), *map(GreedyBot, range(3 if "partners" in names else 1))]
    house = ds.Rules(plugins=cookbook.with_needs(*names), kings_items_to_end=1)
    assert meets_no_guard(*play_game(bots, house))
