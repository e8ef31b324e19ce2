"""`check_plugin` catches broken plugins, and passes honest ones."""

import importlib.util
import itertools
import pickle
import random
import sys
import textwrap
from concurrent.futures import ThreadPoolExecutor
from typing import Annotated

import attrs
import pytest

import dwarven_smithy as ds
from dwarven_smithy import events as ev
from dwarven_smithy.actions import Choose
from dwarven_smithy.plugin import (
    GUILD_DECK,
    HAND,
    MARKET,
    RESOURCE_DECK,
    VALUE,
    Ability,
    Action,
    Between,
    Card,
    CardId,
    Decision,
    Event,
    Memory,
    Modifier,
    Offer,
    Phase,
    Position,
    Seen,
    Step,
    Trigger,
    UpTo,
    Zone,
)
from dwarven_smithy.testing import CheckError, CheckWarning, check_plugin, play
from plugins.kit import Go, apprentice, going, plugin, rules

pytestmark = pytest.mark.filterwarnings("error")

Hand = Annotated[tuple[CardId, ...], UpTo(12)]
Coins = Annotated[int, Between(0, 5)]


def check(*plugins, games=1, **keywords):
    return check_plugin(*plugins, rules=rules(), games=games, **keywords)


def caught(*plugins, code, **keywords):
    with pytest.raises(CheckError, match=r"^plugin 'house' ") as raised:
        check(*plugins, games=4, **keywords)
    assert (raised.value.code, raised.value.plugin) == (code, "house")
    return raised.value


def reproduced(error, *plugins):
    """Run the code that the message prints."""
    names = {"rules": rules(*plugins)}
    exec(textwrap.dedent(str(error).split(":\n\n")[-1]), names)
    return names["state"]


def nothing(*_):
    return ()


def rival(position):
    return position.others(position.turn_seat)[0]


def rivals_hand(position):
    return position.cards(HAND, rival(position))


@attrs.frozen(kw_only=True)
class Gossip(Event):
    seen_by = Seen.EVERYONE
    cards: Hand


@attrs.frozen
class Notes(Memory):
    per_seat = True
    cards: Hand = ()


def gossip(game, *_):
    game.emit(Gossip(seat=0, cards=rivals_hand(game)))


def test_a_hand_leaked_by_an_event_of_an_apprentice():
    leaky = apprentice(Trigger(ev.Played, gossip), events=[Gossip])
    error = caught(leaky, code="leak")
    assert "events[1].cards" in str(error)
    before = play(ds.new_game(rules=rules(leaky), **error.setup), *error.moves[:-1])
    after, events = ds.step(before, ds.parse_action(error.moves[-1], before.rules))
    assert Gossip(seat=0, cards=rivals_hand(Position(before))) in events
    assert reproduced(error, leaky) == after


def test_a_hand_leaked_by_memory():
    spy = going(lambda game: game.remember(Notes(rivals_hand(game)), game.turn_seat))
    error = caught(plugin(memory=[Notes], actions=[spy]), code="leak")
    assert "view.memory[house:notes].fields['cards']" in str(error)


def test_a_hand_leaked_by_the_list_of_actions():
    steal = Offer(Choose, lambda position, seat: map(Choose, rivals_hand(position)), nothing)
    assert "view.actions" in str(caught(plugin(actions=[steal]), code="leak"))


def test_a_hand_leaked_by_the_text_of_a_refusal():
    blab = Offer(Go, nothing, nothing, why_not=lambda position, *_: f"{rivals_hand(position)}?")
    assert "the refusal" in str(caught(plugin(actions=[blab]), code="leak"))


def test_a_hand_leaked_in_set_up():
    assert caught(plugin(events=[Gossip], setup=lambda game: gossip(game)), code="leak").moves == ()


def test_a_hand_leaked_in_a_step_that_also_shows_a_card_by_right():
    drawn = Trigger(
        ev.Drew, lambda g, seat, _: g.emit(Gossip(seat=seat, cards=g.cards(HAND, seat)))
    )
    caught(plugin(events=[Gossip], triggers=[drawn]), code="leak")


def test_a_face_down_card_leaked_by_a_bonus():
    bonus = Trigger(
        ev.Completed, lambda g, seat, _: g.gain(seat, 1), cards=lambda c: c.id == "sword"
    )
    caught(plugin(triggers=[bonus]), code="leak")


def test_a_deck_leaked_by_coins():
    def omen(game):
        game.gain(0, game.card(game.cards(RESOURCE_DECK)[0]).value)

    caught(plugin(actions=[going(omen)]), code="leak")


def test_a_hidden_field_leaked_by_coins():
    @attrs.frozen
    class Luck(Memory):
        coins: Coins = 0

    house = plugin(memory=[Luck], actions=[going(lambda g: g.gain(0, g.recall(Luck).coins))])
    assert "the hidden fields of Luck" in str(caught(house, code="leak"))


def test_a_lost_card():
    def lose(game):
        # No operation can lose a card, so this goes behind the API's back.
        game._board.store(HAND, 0, game.cards(HAND, 0)[1:])

    loser = plugin(actions=[going(lose)])
    error = caught(loser, code="impossible-state")
    with pytest.raises(ds.SaveError, match="are on the table"):
        ds.loads(ds.dumps(reproduced(error, loser)), plugins=[loser])


def test_the_global_random_even_where_it_hardly_shows():
    gambler = plugin(actions=[going(lambda game: game.gain(0, int(random.random() < 1e-9)))])
    state = reproduced(caught(gambler, code="global-random"), gambler)
    before = random.getstate()
    ds.apply(state, Go())
    assert random.getstate() != before


def test_the_global_random_in_making_cards():
    dealer = plugin(cards=lambda: [Card(id="tin", kind="metal", copies=random.randint(1, 2))])
    with pytest.raises(ds.PluginError, match="'house', as Rules is built, uses the global random"):
        check(dealer)


def test_what_another_thread_draws_is_no_fault_of_the_plugin():
    with ThreadPoolExecutor(1) as thread:
        # Waiting for the thread makes sure that it draws while a step is being checked.
        bystander = plugin(actions=[going(lambda game: thread.submit(random.random).result())])
        assert check(bystander).games == 1
        caught(plugin(actions=[going(lambda game: random.choice("ab"))]), code="global-random")


def test_state_kept_outside_the_game():
    counter = itertools.count()
    forgetful = plugin(actions=[going(lambda game: game.gain(0, next(counter)))])
    assert caught(forgetful, code="not-deterministic").moves[-1] == "go"


@pytest.mark.slow
def test_the_order_of_a_set(tmp_path, monkeypatch):
    source = """
        from dwarven_smithy.plugin import RESOURCE_DECK, hookimpl
        name = "house"

        @hookimpl
        def smithy_setup(game):
            for word in set("abcdefghijklmnopqrstuvwxyz"):
                game.gain(0, game.roll(ord(word)))
    """
    (tmp_path / "unsorted.py").write_text(textwrap.dedent(source))
    spec = importlib.util.spec_from_file_location("not.on.the.path", tmp_path / "unsorted.py")
    module = importlib.util.module_from_spec(spec)
    monkeypatch.setitem(sys.modules, spec.name, module)
    spec.loader.exec_module(module)
    with pytest.raises(CheckError, match="'house' plays differently under another PYTHONHASHSEED"):
        check(module)


def test_an_action_that_is_listed_and_then_refused():
    greedy = plugin(actions=[going(lambda game: game.pay(game.turn_seat, 10))])
    error = caught(greedy, code="refuses-listed")
    assert "too few coins to pay 10 (in the listed action 'go')" in str(error)
    assert isinstance(error.__cause__.__cause__, ds.SmithyError)
    with pytest.raises(ds.PluginError, match="too few coins"):
        reproduced(error, greedy)
    assert pickle.loads(pickle.dumps(error)).setup == error.setup


def test_a_refusal_that_crashes():
    offer = Offer(Go, nothing, nothing, why_not=lambda position, *_: position.cards(MARKET, 0)[0])
    caught(plugin(actions=[offer]), code="bad-refusal")


def test_notation_that_is_read_back_as_something_else():
    @attrs.frozen
    class Shout(Action):
        notation = "shout"

        def __str__(self):
            return "end"

    caught(plugin(actions=[Offer(Shout, lambda *_: [Shout()], nothing)]), code="bad-notation")


def test_a_record_that_saving_changes():
    @attrs.frozen
    class Drift(Memory):
        seen_by = Seen.EVERYONE
        n: Coins = attrs.field(default=0, converter=lambda n: (n + 1) % 6)

    caught(plugin(memory=[Drift]), code="bad-save")


def test_an_ability_that_crashes_on_an_empty_deck():
    peek = Trigger(ev.TurnBegan, lambda game, *_: game.cards(GUILD_DECK)[0])
    assert "IndexError" in str(caught(plugin(triggers=[peek]), code="plugin-failed"))


@pytest.mark.slow
def test_a_game_that_never_ends():
    limbo = Zone("limbo")

    def churn(game, seat):
        game.move(game.draw(seat, RESOURCE_DECK, to=limbo), limbo, RESOURCE_DECK)

    endless = plugin(zones=[limbo], phases=[Phase("draw", churn)])
    with pytest.raises(CheckError, match="'house' keeps a game from ending"):
        check_plugin(endless, rules=rules(kings_items_to_end=99))


@pytest.mark.slow
def test_of_several_plugins_the_broken_one_is_named():
    caught(
        plugin("able"), plugin(events=[Gossip], actions=[going(gossip)]), "open-market", code="leak"
    )


@attrs.frozen
class Seal(Action):
    notation = "seal {coins}"
    seen_by = Seen.OWNER
    coins: Coins


def test_a_secret_action_leaked_by_what_it_does():
    offer = Offer(
        Seal, lambda *_: map(Seal, range(6)), lambda g, seat, bid: g.gain(seat, bid.coins)
    )
    assert "differ only in a secret action" in str(caught(plugin(actions=[offer]), code="leak"))


def sealed_bids(*, discloses=True, within_means=False):
    @attrs.frozen
    class Bidding(Decision):
        answers = (Seal,)
        bids: Annotated[tuple[Coins, ...], UpTo(4), Seen.NOBODY] = ()

        def options(self, position):
            return map(Seal, range(min(position.coins(self.seat), 5) + 1))

        def resolve(self, game, action):
            bids = (*self.bids, action.coins)
            if len(bids) < len(game.seats):
                game.ask(Bidding(len(bids), bids))
                return
            if discloses:
                game.disclose()
            winner = bids.index(max(bids)) % len(game.seats)
            game.pay(winner, max(bids) if within_means else min(max(bids), game.coins(winner)))

    phase = Phase("sale", lambda game, seat: game.ask(Bidding(0)), after="act")
    return plugin(decisions=[Bidding], phases=[phase])


@pytest.mark.slow
def test_sealed_bids_are_honest_if_opening_them_is_declared():
    assert check(sealed_bids(), players=3).steps > 70
    assert "game.disclose()" in str(caught(sealed_bids(discloses=False), code="leak"))


@pytest.mark.slow
def test_samples_that_cannot_be_played_on_are_worth_a_warning():
    with pytest.warns(CheckWarning, match="could not be played on.*too few coins"):
        check(sealed_bids(within_means=True))


@attrs.frozen
class Picking(Decision):
    """Take one of the top cards, which this seat has seen."""

    answers = (Choose,)
    seen: Hand

    def options(self, position):
        return map(Choose, position.cards(RESOURCE_DECK)[: len(self.seen)])

    def resolve(self, game, action):
        game.move(action.card, RESOURCE_DECK, HAND, self.seat, over_limit=True)
        game.then(Tidying(self.seat))

    def resample(self, position, hidden, random):
        return Picking(self.seat, position.cards(RESOURCE_DECK)[:3])


@attrs.frozen
class Tidying(Step):
    def run(self, game):
        game.shuffle(RESOURCE_DECK)


STASH = Zone("stash")


def look_and_pick(game):
    if seen := game.reveal(RESOURCE_DECK, to=game.turn_seat, top=3):
        game.ask(Picking(game.turn_seat, seen))


def look_at_a_hand(game):
    game.remember(Notes(game.reveal(HAND, rival(game), to=game.turn_seat)[:12]), game.turn_seat)


def steal(game):
    if rivals_hand(game) and game.has_room(HAND, game.turn_seat):
        game.move(game.pick(rivals_hand(game)), HAND, HAND, rival(game), to_seat=game.turn_seat)


def pay_by_the_top_cards(game):
    game.shuffle(GUILD_DECK)
    game.gain(0, sum(game.card(card).value for card in game.cards(GUILD_DECK)[:2]))
    game.reveal(GUILD_DECK, top=2)


def stash_and_take(game):
    if rivals_hand(game):
        game.move(game.pick(rivals_hand(game)), HAND, STASH, rival(game), bottom=True)
    if game.size(STASH) > 1:
        game.shuffle(STASH)
        game.draw(game.turn_seat, STASH)


def discard_a_gem(game):
    if "ruby" in rivals_hand(game):
        game.discard("ruby", HAND, rival(game))


@pytest.mark.slow
@pytest.mark.parametrize(
    "work",
    [look_and_pick, look_at_a_hand, steal, pay_by_the_top_cards, stash_and_take, discard_a_gem],
)
def test_honest_dealings_in_secrets_raise_no_alarm(work):
    decisions = [Picking, Tidying] if work is look_and_pick else []
    honest = plugin(actions=[going(work)], decisions=decisions, memory=[Notes], zones=[STASH])
    assert check(honest, players=3).unexercised == ()


@pytest.mark.slow
def test_cards_of_both_variants_come_into_play():
    cards = [
        Card(id="mask", kind="item", set="starter", recipe="2 ruby + rune"),
        Card(id="sage", kind="apprentice", set="full", recipe="3 rune", ability="limit hand 1"),
        Card(id="tin", kind="metal"),
    ]
    assert check(plugin(cards=cards), games=2).unexercised == ()


def test_a_card_that_works_and_leaves_between_two_decisions_is_exercised():
    temp = Card(id="temp", kind="apprentice", copies=2, recipe="iron", ability="overtime 1")
    roomy = rules().replace(apprentice_limit=9)
    assert check_plugin(plugin(cards=[temp]), rules=roomy, games=1).unexercised == ()


def test_a_card_that_its_plugins_action_moves_is_exercised_but_not_its_ability():
    @attrs.frozen
    class Idle(Ability):
        def effects(self):
            yield Trigger(Gossip, nothing)

    slab = Card(id="slab", kind="tool", copies=4, recipe="12 iron", ability="idle")
    scrap = Offer(
        Go,
        lambda position, seat: [Go()] * ("house:slab" in position.cards(HAND, seat)),
        lambda game, seat, action: game.discard("slab", HAND, seat),
    )
    with pytest.warns(CheckWarning):
        report = check(plugin(cards=[slab], abilities=[Idle], events=[Gossip], actions=[scrap]))
    assert report.unexercised == ("ability house:idle",)


def test_a_hand_leaked_by_a_price():
    def rivals_iron(position, query):
        return position.cards(HAND, position.others(query.seat)[0]).count("iron")

    caught(plugin(modifiers=[Modifier(VALUE, add=rivals_iron)]), code="leak")


def test_it_says_what_was_never_exercised():
    @attrs.frozen
    class Idle(Ability):
        effects = nothing

    slab = Card(id="slab", kind="item", recipe="12 iron")
    house = plugin(cards=[slab], abilities=[Idle], actions=[Offer(Go, nothing, nothing)])
    with pytest.warns(CheckWarning, match="house: .*\nNever exercised: ability house:idle, action"):
        report = check(house)
    assert report.unexercised == ("ability house:idle", "action house:go", "card house:slab")
    assert "The order of sets was not checked" in str(report)


@pytest.mark.slow
def test_it_takes_names_and_leaves_the_global_random_alone():
    before = random.getstate()
    report = check("open-market", seed=5)
    assert (report.games, report.notes, random.getstate()) == (1, (), before)


def test_a_seed_gives_the_same_check():
    def moves(seed):
        return caught(
            plugin(events=[Gossip], actions=[going(gossip)]), code="leak", seed=seed
        ).setup

    assert moves(1) == moves(1) != moves(2)


def test_a_required_plugin_may_be_in_the_rules():
    seen = set()
    addon = plugin(requires=("inn",), setup=lambda game: seen.add(len(game.rules.plugins)))
    check_plugin([addon], rules=rules(plugin("inn")), games=1)
    assert seen == {2}


@pytest.mark.parametrize(
    ("plugins", "keywords", "message"),
    [
        ((), {}, "at least one plugin"),
        (("open-market",), {"games": 0}, "games must be 1 or more"),
        (("open-market",), {"players": 9}, "not 9"),
        (("open-market",), {"rules": "full"}, "must be a Rules"),
        (("open-market",), {"seed": "x"}, "seed must be"),
        (("open-markt",), {}, "did you mean 'open-market'"),
    ],
)
def test_bad_arguments(plugins, keywords, message):
    with pytest.raises(ds.SmithyError, match=message):
        check_plugin(*plugins, **keywords)
