from collections import Counter

import dwarven_smithy as ds
from dwarven_smithy.plugin import GUILD_DECK, Position
from dwarven_smithy.testing import arrange, next_turn, play
from support import CARDS, RULES, guild, rules_with, seat


def samples(state, viewer, count=60):
    return [ds.sample_state(ds.view(state, viewer), seed) for seed in range(count)]


def test_samples_vary_and_a_seed_repeats_one():
    view = ds.view(ds.new_game(2, seed=0), 0)
    assert len({seat(ds.sample_state(view), 1).hand for _ in range(20)}) > 15
    assert ds.sample_state(view, 5) == ds.sample_state(view, 5)


def test_a_hidden_card_is_as_likely_as_its_share_of_the_unseen_ones():
    state = arrange(RULES, hand="10 iron", others={1: {"hand": "ruby"}})
    hands = Counter(seat(sample, 1).hand[0] for sample in samples(state, 0, 1400))
    assert 150 < hands["iron"] < 250, "10 of the 70 unseen resources"
    assert all(330 < hands[card] < 470 for card in ("gold", "ruby", "rune"))


def test_a_face_down_kings_item_fits_what_was_paid():
    state = arrange(RULES, hand="crown", workshop="gold, ruby")
    state = play(state, "craft crown from hand with gold ruby")
    assert {seat(s).crafts[0].card for s in samples(state, 1)} == {"crown", "orb"}
    assert {seat(s).kings_items[0].card for s in samples(next_turn(state), 1)} == {"crown", "orb"}


def test_it_fits_the_discounts_of_the_time_even_when_the_tool_is_gone():
    state = arrange(
        RULES.replace(tool_limit=1), tools="anvil", hand="sword, loupe", workshop="iron, ruby"
    )
    state = play(state, "craft sword from hand with iron", "craft loupe from hand with ruby")
    state = play(next_turn(state), "sell anvil")
    assert {seat(s).kings_items[0].card for s in samples(state, 1)} == {"sword"}


def test_face_down_items_that_compete_for_the_same_cards_all_get_one():
    cards = [card for card in CARDS.values() if card.kind != "kings-item"]
    cards += [
        ds.Card(id="torc", kind="kings-item", recipe="gold + ruby"),
        ds.Card(id="tiara", kind="kings-item", recipe="iron + ruby"),
        guild("tongs", "tool", "iron", ability="discount metal"),
    ]
    state = arrange(
        ds.Rules(cards=cards), tools="tongs, loupe", hand="torc, tiara", workshop="ruby, gold"
    )
    state = play(state, "craft tiara from hand with ruby", "craft torc from hand with gold")
    assert seat(state).crafts[0].could_be == ("tiara", "torc")
    assert {tuple(c.card for c in seat(s).crafts) for s in samples(state, 1)} == {("tiara", "torc")}


def test_a_card_that_an_ability_revealed_is_followed_into_another_hand():
    state = arrange(
        rules_with("survey 2"), apprentices="pupil", hand="6 iron", guild_deck="orb, axe"
    )
    state = play(state, "end")
    assert {Position(s).cards(GUILD_DECK)[:2] for s in samples(state, 0)} == {("orb", "axe")}
    state = play(state, "end", "draw guild")
    view = ds.view(state, 0)
    assert (view.players[1].hand, view.guild_deck.cards) == (("orb",), ("axe",))
    assert {seat(s, 1).hand for s in samples(state, 0)} == {("orb",)}
    assert ds.view(state, None).players[1].hand == ()


def test_a_known_card_is_forgotten_whether_or_not_it_was_the_one_crafted_face_down():
    rules, rival = rules_with("survey 1", draw_limit=1), {"hand": "crown", "workshop": "gold, ruby"}
    state = arrange(rules, apprentices="pupil", hand="6 iron", guild_deck="orb", others={1: rival})
    state = next_turn(play(state, "end", "end", "draw guild"), 1)
    assert ds.view(state, 0).players[1].hand == ("orb",)
    views = [
        ds.view(play(state, f"craft {c} from hand with gold ruby"), 0) for c in ("orb", "crown")
    ]
    assert views[0] == views[1]
