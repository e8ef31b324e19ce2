import pickle

import pytest

import dwarven_smithy as ds
from adapters.kit import GAMES, Rank, Toast, cells, small
from dwarven_smithy.actions import Craft, Swap
from dwarven_smithy.adapters.encoding import Encoding
from dwarven_smithy.plugin import Offer, hookimpl
from dwarven_smithy.testing import arrange, play

numpy = pytest.importorskip("numpy")


@pytest.fixture(scope="module")
def compact():
    return Encoding(2, ds.Rules.edition(1))


def names(encoding, action):
    return [encoding.action_names[number] for number in encoding.numbers(action, 0)]


@pytest.mark.parametrize("variant", ["full", "starter"])
def test_the_bundled_game_has_at_most_1500_numbers(variant):
    assert len(Encoding(2, ds.Rules(variant=variant)).action_names) <= 1_500


def test_a_swap_takes_two_numbers_and_the_first_shows(compact):
    swap = Swap("raw iron", "ruby")
    assert names(compact, swap) == ["swap.market = raw iron", "swap.workshop = ruby"]
    view, begun = (
        ds.view(ds.new_game(2, seed=1, rules=compact.rules), 0),
        compact.numbers(swap, 0)[:1],
    )
    shown = cells(compact, compact.observe(view, begun), "chosen")
    assert shown == {"chosen[swap.market = raw iron]": 1}


def test_a_discounted_craft_is_one_number_and_a_stand_in_is_spelt(compact):
    assert len(names(compact, Craft("iron-axe", "hand", ("iron", "ruby")))) == 1
    assert len(names(compact, Craft("iron-axe", "hand", ("copper", "iron", "ruby")))) == 6


def test_the_elements_of_a_tuple_show_in_order():
    encoding = Encoding(3, GAMES["oddities"]())
    view = ds.view(ds.new_game(3, seed=0, rules=encoding.rules), 0)
    chosen = encoding.numbers(Rank(("ruby", "axe", "ruby"), "worth"), 0)[:3]
    assert cells(encoding, encoding.observe(view, chosen), "chosen.order") == {
        "chosen.order[oddities:rank.cards = ruby]": 1,
        "chosen.order[oddities:rank.cards = axe]": 2,
    }


def test_of_several_sealed_bids_a_seat_is_shown_its_own():
    rules = GAMES["sealed-bids"]()
    state = play(arrange(rules, players=4, hand="iron"), "end", "auction iron", "seal 7", "seal 9")
    encoding, part = Encoding(4, rules), "pending.grand-bazaar:envelope"
    for seat, coins in ((1, 7), (2, 9)):
        shown = cells(encoding, encoding.observe(ds.view(state, seat)))
        assert (shown[f"{part}.coins"], shown[f"{part}.seat[+0]"]) == (coins, 1)


def test_scaling_is_logarithmic_from_0_to_1_and_survives_a_pickle():
    plain = Encoding(2, small())
    scaled = pickle.loads(pickle.dumps(Encoding(2, small(), version=2, scaled=True)))
    view = ds.view(arrange(small(), coins=30, others={1: {"coins": 10**6}}), 0)
    assert cells(scaled, scaled.observe(view), "coins") == {
        "coins[+0]": pytest.approx(numpy.log(31) / numpy.log(1001)),
        "coins[+1]": 1,
    }
    assert cells(scaled, scaled.observe(view)).keys() == cells(plain, plain.observe(view)).keys()
    assert set(scaled.observation_high.tolist()) == {1}
    assert scaled.observe(view).dtype == numpy.float32


def test_the_view_the_mask_and_the_step_share_one_listing():
    pytest.importorskip("pettingzoo")
    from dwarven_smithy.adapters.pettingzoo import env

    listings = []

    class Counting:
        name = "counting"

        @hookimpl
        def smithy_actions(self):
            yield Offer(Toast, lambda position, seat: listings.append(seat) or (), print)

    game = env(rules=small(plugins=[Counting()]))
    game.reset(seed=1)
    listings.clear()
    for _ in range(3):
        game.step(game.last()[0]["action_mask"].nonzero()[0][-1])
    assert listings == [0, 0, 0]
