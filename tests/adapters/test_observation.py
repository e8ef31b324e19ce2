import itertools
import pickle

import pytest

import dwarven_smithy as ds
from adapters.kit import GAMES, Rank, Tally, Wager, cells, random_states, small
from dwarven_smithy.adapters.encoding import Encoding
from dwarven_smithy.testing import arrange, next_turn, play

numpy = pytest.importorskip("numpy")


def seen(state, seat, *parts, chosen=()):
    encoding = Encoding(len(state.players), state.rules)
    observation = encoding.observe(ds.view(state, seat), chosen)
    return {k: n for part in parts for k, n in cells(encoding, observation, part).items()}


def test_the_viewer_comes_first_and_the_others_follow_clockwise():
    state = arrange(
        small(),
        players=3,
        coins=4,
        hand="2 iron, axe",
        others={1: {"coins": 5, "hand": "ruby"}, 2: {"coins": 6, "market": "2 raw ruby, ruby"}},
    )
    assert seen(state, 1, "to-act", "coins", "hand", "hand.backs", "market") == {
        "to-act[+2]": 1,
        "coins[+0]": 5,
        "coins[+1]": 6,
        "coins[+2]": 4,
        "hand[+0, ruby]": 1,
        "hand.backs[+0, resource]": 1,
        "hand.backs[+2, guild]": 1,
        "hand.backs[+2, resource]": 2,
        "market[+1, raw ruby]": 2,
        "market[+1, ruby]": 1,
    }


def test_a_face_down_craft_shows_its_payment_and_what_it_could_be():
    state = play(arrange(small(), hand="orb", workshop="ruby"), "craft orb from hand with ruby")
    parts = ("crafts", "crafts.paid", "crafts.face-down", "crafts.could-be")
    assert seen(state, 1, *parts) == {
        "crafts.paid[+1, ruby]": 1,
        "crafts.face-down[+1]": 1,
        "crafts.could-be[+1, crown]": 1,
        "crafts.could-be[+1, orb]": 1,
    }
    assert seen(state, 0, "crafts") == {"crafts[+0, orb]": 1}
    state = next_turn(next_turn(state))
    assert seen(state, 0, "kings-items") == {"kings-items[+0, orb]": 1}
    assert seen(state, 1, "kings-items", "kings-items.face-down") == {
        "kings-items.face-down[+1]": 1
    }


def test_rows_and_revealed_cards_keep_their_order():
    state = arrange(
        small(), apprentices="seer", warehouse="ruby, iron, ruby", resource_deck="rune, iron"
    )
    assert seen(state, 1, "warehouse", "warehouse.order") == {
        "warehouse[ruby]": 2,
        "warehouse[iron]": 1,
        "warehouse.order[ruby]": 1,
        "warehouse.order[iron]": 2,
    }
    state = play(state, "end")
    assert seen(state, 0, "zone.resource.order") == {
        "zone.resource.order[rune]": 1,
        "zone.resource.order[iron]": 2,
    }
    assert seen(state, 1, "zone.resource", "zone.resource.order") == {}


def test_a_spent_ability_shows():
    state = play(arrange(small(), apprentices="digger"), "dig")
    assert seen(state, 1, "used") == {"used[+1, digger/1]": 1}


@pytest.mark.parametrize(
    ("action", "field", "expected"),
    [
        (Wager(-5, 1, True), "stake", {"[+0]": 1}),
        (Wager(None, None, False), "stake", {}),
        (Tally((0, 250, 100)), "sums", {"[+0, 1]": 1, "[+0, 2]": 251, "[+0, 3]": 101}),
    ],
    ids=str,
)
def test_a_plugins_secret_numbers_show_to_their_owner_alone(action, field, expected):
    state = ds.apply(ds.new_game(3, seed=0, rules=GAMES["oddities"]()), action)
    part = f"memory.oddities:ledger.{field}"
    assert seen(state, 0, part) == {part + cell: number for cell, number in expected.items()}
    assert seen(state, 1, part) == {}


def test_a_seat_in_a_plugins_field_counts_from_the_viewer():
    state = ds.apply(ds.new_game(3, seed=0, rules=GAMES["oddities"]()), Wager(95, 1, True))
    part = "memory.oddities:ledger.rival"
    assert seen(state, 0, part) == {f"{part}[+0, +1]": 1}
    assert seen(state, 2, part) == {f"{part}[+1, +2]": 1}


def test_the_numbers_chosen_so_far_show_in_order():
    state = ds.new_game(3, seed=0, rules=GAMES["oddities"]())
    chosen = Encoding(3, state.rules).numbers(Rank(("ruby", "axe", "ruby"), "worth"), 0)[:3]
    ruby, axe = (f"[oddities:rank.cards = {card}]" for card in ("ruby", "axe"))
    assert seen(state, 0, "chosen", "chosen.order", chosen=chosen) == {
        f"chosen{ruby}": 2,
        f"chosen{axe}": 1,
        f"chosen.order{ruby}": 1,
        f"chosen.order{axe}": 2,
    }


def test_a_sealed_bid_shows_to_its_bidder_alone():
    state = play(arrange(GAMES["sealed-bids"](), players=3, hand="iron"), "end", "auction iron")
    low, high = play(state, "seal 0"), play(state, "seal 15")
    part = "pending.grand-bazaar:envelope.coins"
    assert seen(high, 1, part) == {part: 15}
    assert seen(low, 2, "") == seen(high, 2, "")
    assert seen(low, 0, "") == seen(high, 0, "")


@pytest.mark.parametrize("game", GAMES)
def test_hidden_cards_change_no_byte_and_the_bounds_hold(game):
    encoding = Encoding(3, GAMES[game]())
    high, changed = encoding.observation_high, 0
    for n, state in enumerate(itertools.islice(random_states(encoding.rules, 3, 3), 0, None, 7)):
        seat = n % 3
        other = ds.sample_state(ds.view(state, seat), seed=n)
        changed += other != state
        for encode in (encoding.observe, encoding.mask):
            assert encode(ds.view(state, seat)).tobytes() == encode(ds.view(other, seat)).tobytes()
        observation = encoding.observe(ds.view(state, seat))
        assert observation.dtype == numpy.float32
        assert ((observation >= 0) & (observation <= high)).all()
    assert changed > 5


@pytest.mark.parametrize("game", ["default", "oddities"])
def test_no_two_views_of_a_game_look_alike(game):
    encoding = Encoding(2, GAMES[game]())
    views = {ds.view(state, 0) for state in random_states(encoding.rules, 2, seed=4)}
    assert len({encoding.observe(view).tobytes() for view in views}) == len(views)


def test_a_number_beyond_its_bound_is_clipped():
    assert seen(arrange(small(), coins=10**9), 0, "coins")["coins[+0]"] == 1_000


def test_the_parts_tile_the_observation_and_every_cell_has_its_own_name():
    encoding = Encoding(4, GAMES["bazaar"]())
    parts, names = list(encoding.observation_parts.values()), encoding.observation_names
    assert [part.start for part in parts] == [0] + [part.stop for part in parts[:-1]]
    assert parts[-1].stop == len(set(names)) == len(names) == len(encoding.observation_high)


def test_an_encoding_pickles():
    encoding = Encoding(3, GAMES["oddities"]())
    assert pickle.loads(pickle.dumps(encoding)).action_names == encoding.action_names


def test_a_view_of_another_game_or_a_finished_choice_is_refused():
    encoding, state = Encoding(2, small()), ds.new_game(2, seed=0, rules=small())
    for other in (ds.new_game(3, seed=0, rules=small()), ds.new_game(2, seed=0)):
        with pytest.raises(ds.SmithyError, match="this encoding is for 2 players"):
            encoding.observe(ds.view(other, 0))
    with pytest.raises(ds.SmithyError, match="expected a View"):
        encoding.observe(state)
    with pytest.raises(ds.IllegalActionError, match="is complete"):
        encoding.observe(ds.view(state, 0), [0])


@pytest.mark.parametrize("game", ["default", "bazaar"])
def test_an_observation_does_not_depend_on_those_before_it(game):
    rules = GAMES[game]()
    states = itertools.islice(random_states(rules, 3, 1), 250)
    views = [ds.view(state, seat) for state in states for seat in (0, 2)]
    encoding, stranger = Encoding(3, rules), ds.new_game(3, seed=2, rules=rules, first_player=1)
    in_order = [encoding.observe(view) for view in views]
    for view, observation in zip(views, in_order, strict=True):
        encoding.observe(ds.view(stranger, view.seat))
        assert numpy.array_equal(encoding.observe(view), observation)
