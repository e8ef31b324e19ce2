import itertools

import pytest

import dwarven_smithy as ds
from adapters.kit import CARDS, GAMES, Oddities, Rank, Tally, Toast, Wager, random_states, small
from dwarven_smithy.actions import Craft, End, Play, Swap
from dwarven_smithy.adapters.encoding import Encoding

numpy = pytest.importorskip("numpy")


@pytest.fixture(scope="module")
def odd():
    return Encoding(3, GAMES["oddities"]())


def names(encoding, action, seat=0):
    return [encoding.action_names[number] for number in encoding.numbers(action, seat)]


def reachable(encoding, view, chosen=()):
    """The action at the end of every path through the masks."""
    (numbers,) = encoding.mask(view, chosen).nonzero()
    assert len(numbers), "a mask led to a dead end"
    for number in numbers:
        action = encoding.action((*chosen, number), view.seat)
        yield from [action] if action else reachable(encoding, view, (*chosen, number))


@pytest.mark.parametrize("game", GAMES)
def test_the_masks_lead_to_each_legal_action_once_and_to_no_other(game):
    encoding = Encoding(3, GAMES[game]())
    for state in itertools.islice(random_states(encoding.rules, 3, seed=1), 250):
        if not state.is_over:
            view = ds.view(state, state.to_act)
            assert sorted(map(str, reachable(encoding, view))) == sorted(map(str, view.actions))


def test_any_other_payment_is_spelt(odd):
    assert names(odd, Craft("crown", "market", ("rune", "iron", "iron"))) == [
        "craft.card = crown",
        "craft.source = market",
        *("craft.paid = iron", "craft.paid = iron", "craft.paid = rune", "craft.paid ends"),
    ]


def test_every_number_has_its_own_name_and_a_whole_one_comes_back_from_its_action(odd):
    assert len(set(odd.action_names)) == len(odd.action_names)
    for number, name in enumerate(odd.action_names):
        if "." not in name:
            action = odd.action(number, 0)
            assert str(action) == name.replace("+", "")
            assert odd.numbers(action, 0) == (number,)


def test_seats_count_clockwise_from_the_agent(odd):
    purchase = ds.parse_action("buy raw iron from 0 to market", odd.rules)
    assert names(odd, purchase, seat=2) == ["buy raw iron from +1 to market"]
    assert names(odd, purchase, seat=1) == ["buy raw iron from +2 to market"]
    assert names(odd, Toast((0, 1)), seat=1) == ["toast +2 +0"]


def test_a_wide_range_is_spelt_in_digits_above_its_lowest_value(odd):
    assert names(odd, Wager(12_345, 1, True)) == [
        "oddities:wager.stake += 0 * 1000000",
        "oddities:wager.stake += 1 * 10000",
        "oddities:wager.stake += 23 * 100",
        "oddities:wager.stake += 50 * 1",
        "oddities:wager.rival = +1",
        "oddities:wager.loudly = yes",
    ]


@pytest.mark.parametrize(
    "action",
    [
        *(Wager(stake, 2, False) for stake in (None, -5, 94, 95, 9_995, 1_000_000)),
        Wager(0, None, True),
        *(Rank(cards, "weight") for cards in ((), ("ruby", "axe", "ruby"), ("orb",) * 6)),
        *(Tally(sums) for sums in ((), (0,), (250, 0, 99))),
    ],
    ids=str,
)
def test_a_spelt_action_is_complete_at_its_last_number_and_not_before(odd, action):
    numbers = odd.numbers(action, 1)
    assert odd.action(numpy.array(numbers), 1) == action
    assert all(odd.action(numbers[:cut], 1) is None for cut in range(len(numbers)))


def test_a_huge_card_set_is_spelt_and_stays_small():
    metals = [ds.Card(id=f"m{n}", kind="metal", copies=2, value=1, price=1) for n in range(200)]
    recipe = [f"m{n}" for n in range(12)]
    hoard = ds.Card(id="hoard", kind="item", copies=9, value=1, recipe=recipe)
    forger = ds.Card(id="forger", kind="apprentice", recipe="m0", ability="stand-in metal metal")
    encoding = Encoding(2, ds.Rules(cards=[*metals, hoard, forger]))
    assert len(encoding.action_names) < 5_000
    assert names(encoding, Swap("raw m1", "m2")) == ["swap.market = raw m1", "swap.workshop = m2"]
    assert len(encoding.numbers(Craft("hoard", "hand", tuple(recipe)), 0)) == 1
    forged = Craft("hoard", "hand", ("m99", *recipe[1:]))
    assert encoding.action(encoding.numbers(forged, 0), 0) == forged


def test_the_order_of_cards_and_plugins_changes_nothing(odd):
    other = Encoding(3, small(cards=CARDS[::-1], plugins=["open-market", Oddities()]))
    assert other.action_names == odd.action_names
    assert other.observation_names == odd.observation_names


@pytest.mark.parametrize("number", [-1, 10**6, True, 1.0, "3", None, End(), numpy.float32(1)])
def test_what_is_no_number_is_refused(odd, number):
    with pytest.raises(ds.IllegalActionError, match="a whole number from 0 to"):
        odd.action(number, 0)


def test_numbers_that_spell_nothing_are_refused(odd):
    wager, end = odd.numbers(Wager(7, 1, True), 0), odd.numbers(End(), 0)
    for numbers in (wager[1:], wager[::-1], wager + end, end + end, wager[:1] * 2, wager[:1] + end):
        with pytest.raises(ds.IllegalActionError, match="out of place"):
            odd.action(numbers, 0)
    too_much = (
        odd.numbers(Wager(1_000_000, 1, True), 0)[:1] + odd.numbers(Wager(99, 1, True), 0)[1:]
    )
    with pytest.raises(ds.IllegalActionError, match="from -5 to 1000000"):
        odd.action(too_much, 0)


@pytest.mark.parametrize(
    ("action", "seat", "cause"),
    [
        (Play("tin", "market"), 0, "has no number"),
        (Wager(1, None, True), 0, "have no action"),
        ("end", 0, "end"),
        (End(), 2, "no seat 2"),
    ],
)
def test_an_action_or_seat_of_another_game_has_no_number(action, seat, cause):
    with pytest.raises(ds.SmithyError, match=cause):
        Encoding(2, small()).numbers(action, seat)
