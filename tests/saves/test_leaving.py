"""Leaving a match, and answering at once."""

import random

import attrs
import pytest

import dwarven_smithy as ds
from dwarven_smithy import events
from dwarven_smithy import plugin as p
from dwarven_smithy.actions import Choose, Decline, End
from dwarven_smithy.drawing import replay_page
from saves.kit import plugin
from support import RULES, eager_choice, random_match


def stored_forms(match):
    rules = match.state.rules
    yield ds.loads(ds.dumps(match), rules=rules)
    yield ds.Match.from_record(match.record(), rules=rules)
    yield ds.Match.from_rows(match.rows(), rules=rules)


def assert_is_stored_whole(match):
    for copy in stored_forms(match):
        assert copy == match
        for revision in range(0, match.revision, 5):
            assert copy.state_at(revision) == match.state_at(revision)


def test_the_others_play_on_and_the_last_one_left_wins():
    match = ds.Match(3, seed=1, rules=RULES).leave(1).act(0, End())
    assert (match.state.to_act, match.update(2)["view"]["turn"]["left"]) == (2, [1])
    assert match.log(None, until=1) == (events.Left(seat=1),)
    over = match.leave(2)
    assert ds.result(over.state).winners == (0,)
    assert over.record().endswith("1: (leave)\n0: end\n2: (leave)\n")
    assert "Player 1 leaves the game" in replay_page(over)
    assert_is_stored_whole(over)


def test_a_seat_that_has_left_can_do_nothing_more():
    match = ds.Match(3, seed=1, rules=RULES).leave(0)
    for move, code in [
        (lambda: match.leave(0), "already-left"),
        (lambda: match.resign(0), "already-left"),
        (lambda: match.undo(0), "learned-something"),
        (lambda: match.act(0, End()), "wrong-seat"),
        (lambda: match.leave(1, revision=0), "stale-revision"),
        (lambda: match.resign(1).leave(2), "game-over"),
    ]:
        with pytest.raises(ds.SmithyError) as caught:
            move()
        assert caught.value.code == code


def test_a_seat_can_leave_at_any_decision_of_a_game_with_plugins():
    from grand_bazaar import GrandBazaar

    rules = ds.Rules(plugins=["open-market", GrandBazaar(bids_at_once=True)])
    played, states = random_match(rules, 3, 1, moves=400), {}
    for state in map(played.state_at, range(played.revision)):
        states[ds.view(state, None).pending[0].name] = state
    assert len(states) > 4
    for state in states.values():
        for seat in (state.to_act, (state.to_act + 1) % 3):
            match, chance = ds.Match(state).leave(seat), random.Random(seat)
            while match.revision < 15 and (waiting := match.state.waiting):
                assert seat not in waiting
                match = match.act(
                    waiting[-1], eager_choice(match.view(waiting[-1]).actions, chance)
                )
            assert_is_stored_whole(match)


@attrs.frozen
class Voting(p.Decision):
    at_once = True
    answers = (Choose, Decline)

    def options(self, position):
        return [Choose("iron"), Decline()]

    def resolve(self, game, action):
        game.gain(self.seat, 1 if action == Choose("iron") else 0)


def ask_everybody(game, seat):
    for voter in range(3):
        game.ask(Voting(voter))


@pytest.fixture
def vote():
    """Seats 0 to 2 are asked at once at revision 1. Seat 3 is not."""
    council = plugin(decisions=[Voting], phases=[p.Phase("vote", ask_everybody, after="act")])
    return ds.Match(4, seed=1, rules=RULES.replace(plugins=[council])).act(0, End())


def test_seats_answer_in_any_order_at_the_revision_that_they_saw(vote):
    assert [bool(vote.update(seat)["actions"]) for seat in range(4)] == [True, True, True, False]
    ends = []
    for order in [(0, 1, 2), (2, 0, 1), (1, 2, 0)]:
        match = vote
        for seat in order:
            assert sorted(match.update(3, 0)["waiting"]) == sorted(order[order.index(seat) :])
            match = match.act(seat, Decline() if seat == 1 else Choose("iron"), revision=1)
            assert_is_stored_whole(match)
        ends.append(match.state)
    assert ends == [ends[0]] * 3
    assert [player.coins for player in ends[0].players] == [16, 15, 16, 15]


def test_only_the_others_answers_leave_a_revision_good(vote):
    answered = vote.act(2, Decline())
    for fresh in (*stored_forms(answered), answered.undo(2), answered.leave(1)):
        assert fresh.act(0, Choose("iron"), revision=1) == fresh.act(0, Choose("iron"))
    for match, seat, revision in [
        (answered, 2, 1),
        (answered.undo(2), 2, 1),
        (answered, 1, 0),
        (answered.leave(3), 1, 1),
        (answered, 1, 3),
    ]:
        with pytest.raises(ds.StaleRevisionError):
            match.act(seat, Decline(), revision)
    for seat in (2, 3):
        with pytest.raises(ds.WrongSeatError):
            answered.act(seat, Decline())


def test_an_answer_is_in_no_other_seats_update(vote):
    one, other = vote.act(2, Decline()), vote.act(2, Choose("iron"))
    for seat in (0, 3, None):
        assert one.update(seat) == other.update(seat)
    assert one.update(2) != other.update(2)
