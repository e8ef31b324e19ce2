"""One test for each hook, written as an author would. test_hook_coverage.py watches them run."""

from typing import Annotated

import attrs
import pytest

import dwarven_smithy as ds
from dwarven_smithy.actions import Decline, Discard, Sell
from dwarven_smithy.events import PhaseBegan, Sold, TurnBegan
from dwarven_smithy.plugin import (
    CANCEL,
    GUILD_DECK,
    HAND,
    PRICE,
    RESOURCE_DECK,
    Ability,
    Action,
    Between,
    Card,
    Decision,
    EndCondition,
    Event,
    Intercept,
    Kind,
    Memory,
    Modifier,
    Offer,
    Phase,
    Position,
    Prohibition,
    Replacement,
    Score,
    Seen,
    Team,
    Trigger,
    WouldGain,
    Zone,
    hookimpl,
    hookspec,
)
from dwarven_smithy.testing import arrange, next_turn, play
from plugins.kit import CARDS, Go, coins, finish, going, legal, plugin, refusal, rules


class House:
    name = "house"


def test_smithy_cards_join_the_deck_under_the_plugins_name():
    class Plugin(House):
        @hookimpl
        def smithy_cards(self):
            yield Card(name="Tin Cup", kind="item", copies=2, value=4, recipe="copper")

    state = arrange(rules(Plugin), hand="tin-cup", workshop="copper")
    assert "craft house:tin-cup from hand with copper" in legal(state)
    assert coins(next_turn(play(state, "craft tin-cup from hand with copper"))) == [19, 15]


def test_smithy_kinds_say_where_a_card_starts_and_where_it_completes():
    gallery = Zone("gallery", seen_by=Seen.EVERYONE, per_seat=True)

    class Plugin(House):
        @hookimpl
        def smithy_zones(self):
            yield gallery

        @hookimpl
        def smithy_kinds(self):
            yield Kind("statue", deck=GUILD_DECK, completes_to=gallery)
            yield Kind("stone", deck=RESOURCE_DECK, arrives_raw=True)

        @hookimpl
        def smithy_cards(self):
            yield Card(id="marble", kind="stone")
            yield Card(id="bust", kind="statue", recipe="marble")

    state = play(arrange(rules(Plugin), hand="bust, marble"), "play marble to workshop")
    assert ds.view(state, 0).players[0].workshop == ("raw house:marble",)
    state = next_turn(play(next_turn(state), "craft bust from hand with marble"))
    assert Position(state).cards(gallery, 0) == ("house:bust",)


@attrs.frozen
class Thrift(Ability):
    says = "Warehouse cards cost {coins} less."
    coins: int = 1

    def effects(self):
        yield Modifier(PRICE, add=-self.coins)


def test_smithy_abilities_can_be_used_by_anybodys_cards():
    class Plugin(House):
        @hookimpl
        def smithy_abilities(self):
            yield Thrift

    miser = Card(id="miser", kind="apprentice", recipe="copper", ability="thrift 2")
    thrifty = ds.Rules(cards=[*CARDS, miser], plugins=[Plugin])
    position = Position(arrange(thrifty, apprentices="miser"))
    assert [position.price(seat, "ruby") for seat in position.seats] == [3, 5]
    assert thrifty.cards["miser"].text == "Warehouse cards cost 2 less."


def test_smithy_zones_show_up_in_views():
    vault = Zone("vault", seen_by=Seen.OWNER, per_seat=True)

    class Plugin(House):
        @hookimpl
        def smithy_zones(self):
            yield vault

    state = arrange(rules(Plugin), zones={vault: "ruby"})
    mine, theirs = (ds.view(state, seat).zones[0] for seat in (0, 1))
    assert (mine.name, mine.seat, mine.cards) == ("house:vault", 0, ("ruby",))
    assert (theirs.cards, theirs.size) == ((), 1)


@attrs.frozen
class Donate(Action):
    notation = "donate {coins}"
    coins: Annotated[int, Between(1, 3)]


def test_smithy_actions_have_notation_and_reasons_for_refusal():
    class Plugin(House):
        @hookimpl
        def smithy_actions(self):
            yield Offer(
                Donate,
                lambda position, seat: map(Donate, range(1, min(position.coins(seat), 3) + 1)),
                lambda game, seat, action: game.pay(seat, action.coins),
                why_not=lambda position, seat, action: "you are too poor",
            )

    state = arrange(rules(Plugin), coins=2)
    assert legal(state) == ["donate 1", "donate 2", "end"]
    assert coins(play(state, "donate 2")) == [0, 15]
    error = refusal(state, "donate 3")
    assert (str(error), error.code, error.plugin) == ("you are too poor", "not-offered", "house")


def test_smithy_prohibitions_forbid_a_base_action_with_a_reason():
    class Plugin(House):
        @hookimpl
        def smithy_prohibitions(self):
            yield Prohibition(Sell, lambda _, __, sale: "refine it" if sale.piece.raw else None)

    state = arrange(rules(Plugin), market="iron, raw iron")
    assert [text for text in legal(state) if "sell" in text] == ["sell iron"]
    error = refusal(state, "sell raw iron")
    assert (str(error), error.code, error.plugin) == ("refine it", "forbidden", "house")


def test_smithy_replacements_take_over_a_base_action():
    def discard_for_a_coin(game, seat, action):
        game.perform(seat, action)
        game.gain(seat, 1)

    class Plugin(House):
        @hookimpl
        def smithy_replacements(self):
            yield Replacement(Discard, discard_for_a_coin)

    state = play(arrange(rules(Plugin), market="axe"), "discard axe")
    assert (coins(state), ds.view(state, 0).discards) == ([16, 15], ("axe",))


def test_smithy_phases_follow_the_base_phase_that_they_name():
    class Plugin(House):
        @hookimpl
        def smithy_phases(self):
            yield Phase("rent", lambda game, seat: game.pay(seat, 2), after="act")

    state, events = ds.step(arrange(rules(Plugin)), ds.parse_action("end"))
    assert [e.phase for e in events if isinstance(e, PhaseBegan)] == ["house:rent", "draw"]
    assert coins(state) == [13, 15]


@attrs.frozen
class Alms(Decision):
    seen_by = Seen.EVERYONE
    answers = (Donate, Decline)
    prompt = "Will you give?"

    def options(self, position):
        return Donate(1), Decline()

    def resolve(self, game, action):
        if isinstance(action, Donate):
            game.pay(self.seat, action.coins, to=game.turn_seat)


def test_smithy_decisions_can_fall_to_any_seat():
    class Plugin(House):
        @hookimpl
        def smithy_decisions(self):
            yield Alms

        @hookimpl
        def smithy_actions(self):
            yield going(lambda game: [game.ask(Alms(seat)) for seat in game.others(0)])

    state = play(arrange(rules(Plugin), players=3), "go")
    shown = ds.view(state, 1)
    assert (shown.to_act, shown.turn_seat) == (1, 0)
    assert ds.describe(shown.pending[0], shown) == "Will you give?"
    state = play(state, "decline", "donate 1")
    assert (state.to_act, coins(state)) == (0, [16, 15, 14])


@attrs.frozen(kw_only=True)
class Sang(Event):
    seen_by = Seen.EVERYONE
    says = "{seat} sings {verses} verses"
    verses: int


def test_smithy_events_are_told_described_and_saved():
    class Plugin(House):
        @hookimpl
        def smithy_events(self):
            yield Sang

        @hookimpl
        def smithy_actions(self):
            yield going(lambda game: game.emit(Sang(seat=0, verses=40)))

    state, (_, sang) = ds.step(arrange(rules(Plugin)), Go())
    assert ds.describe(sang, state) == "Player 0 sings 40 verses."
    assert ds.loads(ds.dumps(sang), rules=state.rules) == sang


@attrs.frozen
class Fame(Memory):
    seen_by = Seen.EVERYONE
    per_seat = True
    points: Annotated[int, Between(0, 9)] = 0


def test_smithy_memory_is_part_of_the_state():
    class Plugin(House):
        @hookimpl
        def smithy_memory(self):
            yield Fame

        @hookimpl
        def smithy_actions(self):
            yield going(lambda game: game.update(Fame, 0, points=3))

    before = arrange(rules(Plugin))
    state = ds.loads(ds.dumps(play(before, "go")), rules=before.rules)
    assert [dict(shown.fields) for shown in ds.view(state, 1).memory] == [
        {"points": 3},
        {"points": 0},
    ]
    assert Position(before).recall(Fame, 0) == Fame()


def test_smithy_modifiers_work_for_every_seat():
    class Plugin(House):
        @hookimpl
        def smithy_modifiers(self):
            yield Modifier(HAND, add=2)

    shown = ds.view(arrange(rules(Plugin)), None)
    assert [player.limits.hand for player in shown.players] == [8, 8]


def test_smithy_triggers_react_to_every_seat():
    class Plugin(House):
        @hookimpl
        def smithy_triggers(self):
            yield Trigger(Sold, lambda game, seat, sale: game.pay(seat, sale.coins))

    state = arrange(rules(Plugin), market="ruby", others={1: {"market": "iron"}})
    state = play(next_turn(play(state, "sell ruby"), 1), "sell iron")
    assert coins(state) == [15, 15]


def test_smithy_end_conditions_trigger_the_last_round():
    class Plugin(House):
        @hookimpl
        def smithy_end_conditions(self):
            yield EndCondition("rich", lambda position, seat: position.coins(seat) >= 50)

    state = finish(arrange(rules(Plugin), coins=50))
    assert (ds.result(state).reason, ds.view(state, 0).turn) == ("house:rich", 4)


def test_smithy_scoring_adds_a_line_to_the_breakdown():
    class Plugin(House):
        @hookimpl
        def smithy_scoring(self):
            yield Score("hoard", lambda position, seat: -position.size(HAND, seat))

    result = ds.result(finish(arrange(rules(Plugin))))
    assert result.scores == (9, 9)
    assert result.breakdown[0][-1] == ds.ScoreLine(label="house:hoard", coins=-6)


def test_smithy_player_counts_replace_the_printed_ones():
    class Plugin(House):
        @hookimpl
        def smithy_player_counts(self):
            return 1, 5

    for players in (1, 5):
        assert len(ds.result(finish(ds.new_game(players, rules=rules(Plugin)))).scores) == players
    with pytest.raises(ds.RulesError, match="for 1 or 5 players"):
        ds.new_game(2, rules=rules(Plugin))


def test_smithy_setup_can_change_the_deal():
    class Plugin(House):
        @hookimpl
        def smithy_setup(self, game):
            for seat in game.seats:
                for card in filter(game.is_resource, game.cards(HAND, seat)):
                    game.move(card, HAND, RESOURCE_DECK, seat)
                game.draw(seat, GUILD_DECK)
            game.shuffle(RESOURCE_DECK)

    shown = ds.view(ds.new_game(2, seed=1, rules=rules(Plugin)), 0)
    assert [dict(p.hand_counts) for p in shown.players] == [{"guild": 3, "resource": 0}] * 2
    assert shown.resource_deck.cards == ()


def test_smithy_next_seat_changes_the_turn_order():
    class Plugin(House):
        @hookimpl
        def smithy_next_seat(self, position):
            return position.others(position.turn_seat)[-1]

    state, seats = arrange(rules(Plugin, draw_limit=0), players=3), []
    for _ in range(4):
        state, events = ds.step(state, ds.parse_action("end"))
        seats += [event.seat for event in events if isinstance(event, TurnBegan)]
    assert seats == [2, 1, 0, 2]


def test_smithy_payments_change_what_counts_as_payment():
    class Plugin(House):
        @hookimpl
        def smithy_payments(self, payments):
            return *payments, ["rune"], ["ruby", "ruby"]

    state = arrange(rules(Plugin), hand="axe", workshop="2 iron, rune, ruby")
    assert [text for text in legal(state) if "craft" in text] == [
        "craft axe from hand with iron iron",
        "craft axe from hand with rune",
    ]
    assert coins(next_turn(play(state, "craft axe from hand with rune"))) == [25, 15]


def test_smithy_hooks_declare_hooks_for_other_plugins():
    @hookspec
    def smithy_house_motto(seat): ...

    class Plugin(House):
        @hookimpl
        def smithy_hooks(self):
            yield smithy_house_motto

        @hookimpl
        def smithy_house_motto(self, seat):
            return f"dig, {seat}"

    assert Position(arrange(rules(Plugin))).call(smithy_house_motto, seat=1) == ("dig, 1",)


def test_smithy_edit_cards_changes_and_removes_cards_just_once():
    class Plugin(House):
        @hookimpl
        def smithy_edit_cards(self, cards):
            yield attrs.evolve(cards["axe"], value=cards["axe"].value + 1)
            yield attrs.evolve(cards["porter"], copies=0)
            yield attrs.evolve(cards["anvil"], ability="limit hand 1")

    edited = rules(Plugin)
    state = ds.new_game(2, rules=edited)
    loaded = ds.loads(ds.dumps(state), plugins=[Plugin]).rules
    for found in (edited, edited.replace(hand_limit=9), loaded, loaded.replace(hand_limit=9)):
        assert found.cards["axe"].value == 11
        assert found.cards["anvil"].text == "Your hand limit is 1 higher."
    assert "porter" not in Position(state).cards(GUILD_DECK)
    assert edited.replace(plugins=[]) == rules()


def test_smithy_edit_options_sets_options_just_once():
    class Plugin(House):
        @hookimpl
        def smithy_edit_options(self, options):
            return {"starting_coins": 2 * options["starting_coins"]}

    state = ds.new_game(2, rules=rules(Plugin, starting_coins=4))
    assert coins(state) == [8, 8]
    assert ds.loads(ds.dumps(state), plugins=[Plugin]).rules.starting_coins == 8
    assert state.rules.replace(hand_limit=9).starting_coins == 8


def test_smithy_effects_work_for_every_seat():
    class Plugin(House):
        @hookimpl
        def smithy_effects(self):
            yield Intercept(WouldGain, lambda *_: CANCEL)

    assert coins(play(arrange(rules(Plugin), market="ruby"), "sell ruby")) == [15, 15]


def test_smithy_turn_orders_the_phases():
    class Plugin(House):
        @hookimpl
        def smithy_turn(self, phases):
            return ["act", "draw", "act", "refine"]

    state = play(arrange(rules(Plugin, draw_limit=1), workshop="raw iron"), "end", "draw guild")
    assert (Position(state).phase, ds.loads(ds.dumps(state), rules=state.rules)) == ("act", state)
    for game in (state, ds.sample_state(ds.view(state, 1))):
        after = play(game, "end")
        assert (after.to_act, ds.view(after, 0).players[0].workshop) == (1, ("iron",))


def test_smithy_teams_score_and_win_together():
    class Plugin(House):
        @hookimpl
        def smithy_teams(self, players):
            yield Team("pair", (0, 1))

    state = arrange(rules(Plugin), players=3, coins=1, others={2: {"coins": 15}})
    result = ds.result(finish(state))
    assert (result.scores, result.winners) == ((16, 16, 15), (0, 1))
    assert result.teams == (ds.TeamScore("house:pair", (0, 1), 16, True),)


def test_smithy_winners_say_who_wins():
    class Plugin(House):
        @hookimpl
        def smithy_winners(self, scores):
            return [scores.index(min(scores))]

    result = ds.result(finish(arrange(rules(Plugin), coins=99)))
    assert (result.scores, result.winners) == ((99, 15), (1,))


def test_smithy_migrate_brings_an_older_save_up_to_date():
    @attrs.frozen
    class Old(House):
        tax: int = 0

    @attrs.frozen
    class New(House):
        version = 2
        levy: int = 0

        @hookimpl
        def smithy_migrate(self, version, part, saved):
            return {"levy": saved["tax"]} if (version, part) == (1, "options") else saved

    text = ds.dumps(ds.new_game(2, rules=rules(Old(tax=3))))
    assert ds.loads(text, plugins=[New()]).rules.plugins == (New(levy=3),)


def test_a_kind_that_is_not_crafted_can_have_a_recipe():
    order = Card(id="order", kind="contract", copies=2, recipe="iron + ruby")
    house = plugin(kinds=[Kind("contract", deck=GUILD_DECK)], cards=[order])
    state = arrange(rules(house), hand="order", workshop="iron, ruby")
    assert Position(state).payments(0, "order") == (("iron", "ruby"),)
    assert not [move for move in legal(state) if move.startswith("craft")]
    assert refusal(state, "craft order from hand with iron ruby").code == "not-craftable"
    assert ds.view(state, 0).quote("order").status is None
    assert ds.loads(ds.dumps(state), plugins=[house]) == state
