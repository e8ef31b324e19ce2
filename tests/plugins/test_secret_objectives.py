"""A plugin that deals each seat a secret oath, and the mistakes that its author might make."""

import attrs
import pytest

import dwarven_smithy as ds
from dwarven_smithy import actions, events
from dwarven_smithy.plugin import (
    PRICE,
    Kind,
    Memory,
    Modifier,
    Score,
    Seen,
    Trigger,
    Zone,
    hookimpl,
)
from dwarven_smithy.simulation import simulate
from dwarven_smithy.testing import arrange, play

PILE = Zone("pile")
OATHS = Zone("oaths", seen_by=Seen.OWNER, per_seat=True)


@attrs.frozen
class Ballot(Memory):
    aye: bool = False


class Oaths:
    name = "oaths"

    @hookimpl
    def smithy_zones(self):
        return PILE, OATHS

    @hookimpl
    def smithy_kinds(self):
        return [Kind("oath", deck=PILE)]

    @hookimpl
    def smithy_cards(self):
        return [ds.Card(id=f"oath-{n}", kind="oath", value=n) for n in range(2)]

    @hookimpl
    def smithy_memory(self):
        return [Ballot]

    @hookimpl
    def smithy_player_counts(self):
        return 1, 2

    @hookimpl
    def smithy_setup(self, game):
        for seat in game.seats:
            game.draw(seat, PILE, to=OATHS)

    @hookimpl
    def smithy_scoring(self):
        yield Score("oath", self.kept)

    def kept(self, position, seat):
        return [(oath, position.card(oath).value) for oath in position.cards(OATHS, seat)]


RULES = ds.Rules(plugins=[Oaths])


def test_a_score_with_a_line_for_each_card_shows_the_cards_at_the_end():
    state = arrange(RULES, zones={OATHS: "oath-0"}, others={1: {"zones": {OATHS: "oath-1"}}})
    result = ds.Match(state).resign(0).view(None).result
    assert [lines[1:] for lines in result.breakdown] == [
        (ds.ScoreLine(label="oaths:oath", coins=n, card=f"oaths:oath-{n}"),) for n in range(2)
    ]


def test_a_simulation_seats_two_by_default_and_counts_what_the_set_up_dealt_as_drawn():
    run = simulate(2, rules=RULES, bots=["random"], seed=0)
    assert (run.players, run.cards["oaths:oath-0"].drawn.value) == (2, 1)


def test_arrange_sets_the_turn():
    assert ds.view(arrange(RULES, turn=9), 0).turn == 9


def plugin_with(hook, thing):
    return type("Meddler", (), {"name": "meddler", hook: hookimpl(lambda self: [thing])})


def test_a_callback_that_only_reads_cannot_change_the_game():
    greedy = plugin_with(
        "smithy_scoring", Score("x", lambda position, seat: position.gain(seat, 9))
    )
    with pytest.raises(ds.PluginError, match=r"'meddler'.*cannot gain"):
        ds.Match(2, rules=ds.Rules(plugins=[greedy])).resign(0)
    dicey = plugin_with(
        "smithy_modifiers", Modifier(PRICE, add=lambda position, _: position.roll(6))
    )
    with pytest.raises(ds.PluginError, match=r"'meddler'.*cannot roll"):
        play(arrange(ds.Rules(plugins=[dicey]), warehouse="iron"), "buy iron to market")


def test_a_seat_for_a_memory_that_all_share_is_refused():
    vote = Trigger(events.TurnBegan, lambda game, seat, _: game.remember(Ballot(True), seat))
    with pytest.raises(ds.PluginError, match="per_seat = True"):
        ds.new_game(2, rules=ds.Rules(plugins=[Oaths, plugin_with("smithy_triggers", vote)]))


def test_a_trigger_on_an_action_is_pointed_to_the_event():
    mistaken = plugin_with("smithy_triggers", Trigger(actions.Sell, print))
    with pytest.raises(ds.PluginError, match=r"events\.Acted"):
        ds.Rules(plugins=[mistaken])
