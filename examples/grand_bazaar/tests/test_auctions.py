import pytest

import dwarven_smithy as ds
from dwarven_smithy.plugin import HAND, Position
from dwarven_smithy.testing import arrange, play
from grand_bazaar import GrandBazaar
from grand_bazaar.auctions import BidOpened

OPEN = ds.Rules(plugins=[GrandBazaar()])
SEALED = ds.Rules(plugins=[GrandBazaar(sealed_bids=True)])
AT_ONCE = ds.Rules(plugins=[GrandBazaar(bids_at_once=True)])
LOT = "grand-bazaar:hill-prospector"  # Its price, and so its reserve, is 5.


def auction(rules, **others):
    """Seat 0 offers the lot to three rivals. Everyone has 10 coins, unless told otherwise."""
    rivals = {seat: {"coins": 10, **others.get(f"seat_{seat}", {})} for seat in (1, 2, 3)}
    state = arrange(rules, players=4, coins=10, hand=LOT, others=rivals)
    return play(state, "end", f"auction {LOT}")


def outcome(state):
    """Who holds the lot, and everyone's coins."""
    position = Position(state)
    assert (position.phase, state.to_act) == ("draw", 0)
    (holder,) = [seat for seat in position.seats if LOT in position.cards(HAND, seat)]
    return holder, [player.coins for player in state.players]


def choices(state):
    return [str(action) for action in ds.legal_actions(state)]


def test_after_acting_a_player_may_offer_a_hand_card():
    state = play(arrange(OPEN, hand="iron, miner"), "end")
    assert choices(state) == ["auction iron", "auction miner", "decline"]
    assert Position(play(state, "decline")).phase == "draw"
    with pytest.raises(ds.IllegalActionError, match="only a card in your hand"):
        play(state, "auction gold")


def test_with_an_empty_hand_there_is_no_auction():
    assert Position(play(arrange(OPEN), "end")).phase == "draw"


def test_the_others_bid_out_of_turn():
    state = auction(OPEN)
    assert (ds.view(state, None).turn_seat, state.to_act) == (0, 1)


def test_bids_run_from_the_reserve_to_the_bidders_coins():
    assert choices(auction(OPEN, seat_1={"coins": 6})) == ["bid 5", "bid 6", "decline"]


def test_a_bid_must_beat_the_last():
    with pytest.raises(ds.IllegalActionError, match="you can bid from 8 to 10"):
        play(auction(OPEN), "bid 7", "bid 7")


def test_bidding_goes_round_until_all_but_one_have_declined():
    state = play(auction(OPEN), "bid 5", "decline", "bid 6", "bid 7", "bid 8", "decline")
    assert outcome(state) == (3, [18, 10, 10, 2])


def test_the_next_auction_starts_afresh():
    state = play(auction(OPEN), "bid 5", "decline", "decline", *["draw resource"] * 4)
    assert "bid 5" in choices(play(state, "end", f"auction {LOT}"))


@pytest.mark.parametrize(("rules", "no_bid"), [(OPEN, "decline"), (SEALED, "seal 0")])
def test_an_unsold_lot_goes_back_to_the_seller(rules, no_bid):
    assert outcome(play(auction(rules), no_bid, no_bid, no_bid)) == (0, [10, 10, 10, 10])


def test_the_lot_goes_even_into_a_full_hand():
    state = play(auction(OPEN, seat_1={"hand": "6 iron"}), "bid 5", "decline", "decline")
    assert Position(state).size(HAND, 1) == 7


def test_the_highest_sealed_bid_wins():
    assert outcome(play(auction(SEALED), "seal 6", "seal 9", "seal 5")) == (2, [19, 10, 1, 10])


def test_of_equal_sealed_bids_the_earlier_wins():
    assert outcome(play(auction(SEALED), "seal 5", "seal 7", "seal 7")) == (2, [17, 10, 3, 10])


def test_bids_at_once_come_in_any_order_and_a_tie_goes_clockwise():
    state = auction(AT_ONCE)
    assert state.waiting == (1, 2, 3)
    state = play(state, (3, "seal 7"), (1, "seal 5"), (2, "seal 7"))
    assert outcome(state) == (2, [17, 10, 3, 10])


def test_a_sealed_bid_must_reach_the_reserve():
    with pytest.raises(ds.IllegalActionError, match="from 5 to 10; seal 0 to stay out"):
        play(auction(SEALED), "seal 4")


@pytest.mark.parametrize("viewer", [0, 2, 3, None])
def test_nobody_else_learns_anything_of_a_sealed_bid(viewer):
    sent = set()
    for action in ds.legal_actions(auction(SEALED)):
        state, events = ds.step(auction(SEALED), action)
        sent.add((ds.view(state, viewer), *(event.for_seat(viewer) for event in events)))
    assert len(sent) == 1


def test_a_bidder_sees_their_own_envelope():
    pending = ds.view(play(auction(SEALED), "seal 6"), 1).pending
    assert [r.fields["coins"] for r in pending if r.name == "grand-bazaar:envelope"] == [6]


def test_the_last_bid_opens_all_envelopes_and_cannot_be_undone():
    match = ds.Match(play(auction(SEALED), "seal 6", "seal 0"))
    match = match.act(3, ds.parse_action("seal 5", SEALED))
    opened = {event.seat: event.coins for event in match.log(None) if isinstance(event, BidOpened)}
    assert opened == {1: 6, 2: 0, 3: 5}
    with pytest.raises(ds.UndoError):
        match.undo(3)


def test_samples_guess_every_bid_that_could_have_been_made_and_no_other():
    view = ds.view(play(auction(SEALED, seat_1={"coins": 7}), "seal 6"), 2)
    guesses = {
        record.fields["coins"]
        for seed in range(40)
        for record in ds.view(ds.sample_state(view, seed), 1).pending
        if record.name == "grand-bazaar:envelope"
    }
    assert guesses == {0, 5, 6, 7}
