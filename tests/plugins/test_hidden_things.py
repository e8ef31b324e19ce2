"""A plugin's zones, records, actions and events are hidden and sampled as they declare."""

from typing import Annotated

import attrs
import pytest

import dwarven_smithy as ds
from dwarven_smithy.actions import Choose
from dwarven_smithy.plugin import (
    GUILD_DECK,
    HAND,
    KINGS_ITEMS,
    RESOURCE_DECK,
    Action,
    Between,
    Card,
    Decision,
    Event,
    Kind,
    Memory,
    Offer,
    Position,
    Seen,
    Zone,
)
from dwarven_smithy.testing import arrange, play
from plugins.kit import Go, after, going, plugin, rules

VIEWERS = (0, 1, None)
Digit = Annotated[int, Between(0, 9)]


def samples(state, viewer, count=30):
    shown = ds.view(state, viewer)
    states = [ds.sample_state(shown, seed) for seed in range(count)]
    assert all(ds.view(sample, viewer) == shown for sample in states)
    return [Position(sample) for sample in states]


def known_hand(state, viewer, seat=0):
    return ds.view(state, viewer).players[seat].hand


@pytest.mark.parametrize(
    ("seen_by", "seers"), [(Seen.NOBODY, []), (Seen.OWNER, [0]), (Seen.EVERYONE, [0, 1, None])]
)
def test_a_zone_says_who_sees_it_but_its_backs_are_public(seen_by, seers):
    box = Zone("box", seen_by=seen_by, per_seat=True)
    state = arrange(rules(plugin(zones=[box])), zones={box: "axe, ruby"})
    for viewer in VIEWERS:
        shown = ds.view(state, viewer).zones[0]
        assert shown.cards == (("axe", "ruby") if viewer in seers else ())
        assert dict(shown.counts) == {"guild": 1, "resource": 1}
        assert (len({p.cards(box, 0) for p in samples(state, viewer)}) == 1) == (viewer in seers)


def test_samples_put_only_what_a_zone_holds_in_it():
    pouch = Zone("pouch", holds=("gem", "runestone"))
    state = arrange(rules(plugin(zones=[pouch])), zones={pouch: "3 ruby"})
    assert {card for p in samples(state, 0) for card in p.cards(pouch)} == {"ruby", "rune"}


def test_a_deck_of_ones_own_is_shuffled_and_has_its_own_back():
    deck = Zone("omens")
    omens = [Card(id=f"omen-{letter}", kind="omen") for letter in "abcd"]
    hooks = {"zones": [deck], "kinds": [Kind("omen", deck=deck)], "cards": omens}
    states = [after(lambda g: g.draw(0, deck), declaring=hooks, seed=n)[0] for n in range(6)]
    assert len({known_hand(state, 0) for state in states}) > 1
    assert ds.view(states[0], 1).players[0].hand_counts["house:omens"] == 1
    assert len({p.cards(HAND, 0) for p in samples(states[0], 1)}) == 4


@attrs.frozen
class Plot(Memory):
    per_seat = True
    motive: Digit = 0
    boast: Annotated[Digit, Seen.EVERYONE] = 0
    fate: Annotated[Digit, Seen.NOBODY] = 0


def test_a_field_is_its_owners_secret_unless_it_says_otherwise():
    state = arrange(rules(plugin(memory=[Plot])), memory=[Plot(1, 2, 3)])
    assert [dict(ds.view(state, viewer).memory[0].fields) for viewer in VIEWERS] == [
        {"motive": 1, "boast": 2},
        {"boast": 2},
        {"boast": 2},
    ]
    guesses = [position.recall(Plot, 0) for position in samples(state, 0, 100)]
    assert set(guesses) == {Plot(1, 2, fate) for fate in range(10)}


def test_a_sampler_makes_hidden_fields_plausible():
    @attrs.frozen
    class Stake(Memory):
        per_seat = True
        coins: Digit = 0

        def resample(self, position, seat, hidden, random):
            assert hidden == ("coins",)
            return Stake(random.randint(0, position.coins(seat)))

    state = arrange(rules(plugin(memory=[Stake])), coins=0, others={1: {"coins": 2}})
    assert {p.recall(Stake, 1).coins for p in samples(state, 0)} == {0, 1, 2}


@attrs.frozen
class Wish(Decision):
    answers = (Choose,)
    prompt = "Wish for {wishes} things"
    wishes: Digit

    def options(self, position):
        return [Choose("ruby")]

    def resolve(self, game, action):
        pass

    def resample(self, position, hidden, random):
        return Wish(self.seat, 7)


def test_all_see_who_decides_but_not_the_question_or_the_answer():
    state, _ = after(lambda game: game.ask(Wish(1, 3)), declaring={"decisions": [Wish]})
    shown = ds.view(state, 0)
    assert (shown.pending[0].name, shown.to_act, shown.actions) == ("house:wish", 1, ())
    assert ds.describe(shown.pending[0], shown) == "Wish for hidden things."
    assert ds.view(ds.sample_state(shown), 1).pending[0].fields == {"wishes": 7}
    _, (acted,) = ds.step(state, Choose("ruby"))
    assert [acted.for_seat(seat).action for seat in VIEWERS] == [None, Choose("ruby"), None]


def test_an_action_is_secret_unless_it_says_otherwise():
    @attrs.frozen
    class Scheme(Action):
        notation = "scheme"

    offers = [Offer(Scheme, lambda *_: [Scheme()], lambda *_: None), going(lambda game: None)]
    state = arrange(rules(plugin(actions=offers)))
    assert [ds.step(state, a)[1][0].for_seat(1).action for a in (Scheme(), Go())] == [None, Go()]


def test_an_event_is_secret_unless_it_says_otherwise_and_may_have_secret_fields():
    @attrs.frozen(kw_only=True)
    class Dreamt(Event):
        pass

    @attrs.frozen(kw_only=True)
    class Rolled(Event):
        seen_by = Seen.EVERYONE
        pips: Annotated[int | None, Seen.OWNER]

    _, (dreamt, rolled) = after(
        lambda game: (game.emit(Dreamt(seat=0)), game.emit(Rolled(seat=0, pips=4))),
        declaring={"events": [Dreamt, Rolled]},
    )
    assert [dreamt.for_seat(seat) for seat in VIEWERS] == [dreamt, None, None]
    assert [rolled.for_seat(seat).pips for seat in VIEWERS] == [4, None, None]


def test_a_private_look_at_a_deck_is_remembered_by_that_seat_alone():
    state, (seen,) = after(lambda g: g.reveal(GUILD_DECK, to=1, top=2), guild_deck="axe, crown")
    assert [seen.for_seat(seat).cards for seat in VIEWERS] == [None, ("axe", "crown"), None]
    assert [ds.view(state, seat).guild_deck.cards for seat in VIEWERS] == [(), ("axe", "crown"), ()]
    assert {p.cards(GUILD_DECK)[:2] for p in samples(state, 1)} == {("axe", "crown")}
    state = play(state, "end", "draw guild")
    assert (known_hand(state, 1), ds.view(state, 1).guild_deck.cards) == (("axe",), ("crown",))


def test_a_shuffle_wipes_what_was_seen():
    state, _ = after(lambda game: (game.reveal(GUILD_DECK, top=2), game.shuffle(GUILD_DECK)))
    assert ds.view(state, None).guild_deck.cards == ()


def test_a_card_put_on_a_pile_is_known_to_those_who_saw_it_go():
    state, _ = after(lambda game: game.move("ruby", HAND, RESOURCE_DECK, 0), hand="ruby")
    assert [ds.view(state, seat).resource_deck.cards for seat in VIEWERS] == [("ruby",), (), ()]


def test_a_revealed_hand_card_is_known_until_it_is_played():
    state, _ = after(lambda game: game.reveal(HAND, 0, cards=["ruby"]), hand="2 ruby, axe")
    assert known_hand(state, None) == ("ruby",)
    assert all("ruby" in position.cards(HAND, 0) for position in samples(state, 1))
    assert known_hand(play(state, "play ruby to market"), None) == ()


def test_an_onlooker_forgets_whichever_card_might_have_left_unseen():
    def onlookers_view(stolen):
        def work(game):
            game.reveal(HAND, 0)
            game.move(stolen, HAND, HAND, 0, to_seat=1)

        state, (_, theft) = after(work, players=3, hand="axe, iron, ruby")
        assert [theft.for_seat(seat).card for seat in range(3)] == [stolen, stolen, None]
        assert known_hand(state, 0, seat=1) == (stolen,)
        return ds.view(state, 2)

    assert onlookers_view("iron") == onlookers_view("ruby")
    assert onlookers_view("iron").players[0].hand == ("axe",)


def test_kings_items_can_be_turned_face_up():
    def cards(work):
        state, _ = after(work, kings_items="crown")
        return [stack.card for stack in ds.view(state, 1).players[0].kings_items]

    assert cards(lambda game: None) == [None]
    assert cards(lambda game: game.reveal(KINGS_ITEMS, 0)) == ["crown"]
