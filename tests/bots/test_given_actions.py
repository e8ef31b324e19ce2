"""A bot that is given only some of the legal actions plans with those."""

import pytest

import dwarven_smithy as ds
from bots.kit import action_phase, choice
from dwarven_smithy.actions import Craft
from dwarven_smithy.bots import GreedyBot, SearchBot
from dwarven_smithy.bots._trials import Trial
from dwarven_smithy.plugin import Prohibition
from dwarven_smithy.testing import arrange
from plugins.kit import plugin
from support import CARDS, RULES, guild, seat


class Filtered:
    def __init__(self, bot, *hidden):
        self.bot, self.hidden = bot, hidden

    def choose(self, view, actions):
        return self.bot.choose(view, [a for a in actions if not str(a).startswith(self.hidden)])


@pytest.mark.parametrize("market", ["", "ruby"])
def test_the_resources_of_a_hidden_craft_go_to_the_next_best(market):
    workshop = "gold" if market else "gold, ruby"
    state = arrange(RULES, hand="crown, orb", workshop=workshop, market=market)
    _, done = action_phase(Filtered(GreedyBot(0), "craft crown"), state)
    assert "craft orb from hand with gold ruby" in done


def test_so_do_those_of_a_craft_that_the_rules_forbid():
    ban = Prohibition(Craft, lambda _, seat, craft: "no crowns" if craft.card == "crown" else None)
    rules = ds.Rules(cards=CARDS, plugins=[plugin(prohibitions=[ban])])
    _, done = action_phase(GreedyBot(0), arrange(rules, hand="crown, orb", workshop="gold, ruby"))
    assert "craft orb from hand with gold ruby" in done


def test_a_search_compares_no_plan_with_a_hidden_craft(monkeypatch):
    planned, best = set(), Trial.best

    def noted(trial, lines, *rest):
        planned.update(action.card for line in lines for action in line if type(action) is Craft)
        return best(trial, lines, *rest)

    monkeypatch.setattr(Trial, "best", noted)
    state = arrange(RULES, hand="crown, orb", workshop="gold, ruby")
    choice(Filtered(SearchBot(0, iterations=4), "craft crown"), state)
    assert planned == {"orb"}


def test_it_remembers_a_hidden_craft_until_it_is_given_again():
    bot = GreedyBot(0)
    ready = arrange(RULES, hand="crown", workshop="gold, ruby")
    lacking = arrange(RULES, hand="crown", workshop="gold", warehouse="ruby", coins=15)
    action_phase(Filtered(bot, "craft crown"), ready)
    assert "buy ruby to workshop" not in action_phase(bot, lacking)[1]
    assert action_phase(bot, ready)[1] == ["craft crown from hand with gold ruby"]
    assert "buy ruby to workshop" in action_phase(bot, lacking)[1]


def test_without_a_purchase_it_crafts_what_needs_none():
    rules = ds.Rules(cards=[*CARDS.values(), guild("charm", "item", "gold", 12)])
    state = arrange(rules, hand="crown, charm", workshop="gold", warehouse="ruby", coins=15)
    assert "buy ruby to workshop" in action_phase(GreedyBot(0), state)[1]
    _, done = action_phase(Filtered(GreedyBot(0), "buy"), state)
    assert "craft charm from hand with gold" in done


def test_it_clears_its_hand_with_the_sales_that_it_is_given():
    state = arrange(RULES, hand="6 rune", workshop="7 iron", market="2 gold, 2 rune")
    state, done = action_phase(Filtered(GreedyBot(0), "sell rune", "discard"), state)
    assert len(seat(state).hand) <= RULES.hand_limit - RULES.draw_limit
    assert any(action.startswith("sell") for action in done)


def test_it_reaches_the_workshop_by_way_of_the_market():
    state = arrange(RULES, hand="crown, gold, ruby")
    hidden = "play gold to workshop", "play ruby to workshop"
    state, _ = action_phase(Filtered(GreedyBot(0), *hidden), state)
    assert seat(state).workshop == ("raw gold", "raw ruby")
