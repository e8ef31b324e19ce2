"""A review, as records, as text and as a page."""

import io
from concurrent.futures import ThreadPoolExecutor
from functools import cache, reduce

import pytest

import dwarven_smithy as ds
from dwarven_smithy._cli.main import main
from dwarven_smithy.analysis import _review, plans, review
from dwarven_smithy.bots import GreedyBot
from dwarven_smithy.drawing import replay_page
from dwarven_smithy.testing import arrange
from languages.kit import words_that_are_not_czech
from sentences.kit import taught

TURNS, WASTED_TURN = 6, 3


@pytest.fixture(autouse=True)
def little_thought(monkeypatch):
    monkeypatch.setattr(_review, "_TURNS", 300)


def wasteful(view):
    wanted = ("discard", "move", "play")
    to_be_rid = [a for a in view.actions if str(a).startswith(wanted) and "to work" not in str(a)]
    return max(to_be_rid, key=lambda a: str(a).startswith("discard"), default=view.actions[-1])


@cache
def played():
    match, bot = ds.Match(["Ann", "Ben"], seed=1), GreedyBot(1)
    while (view := match.view(match.state.to_act)).turn <= TURNS:
        is_wasted = (view.turn, view.phase) == (WASTED_TURN, "act")
        match = match.act(
            view.seat, wasteful(view) if is_wasted else bot.choose(view, view.actions)
        )
    return match


@pytest.mark.slow
def test_a_turn_that_throws_its_cards_away_comes_out_worst():
    match, steps = played(), []
    turns = review(match, progress=lambda *step: steps.append(step))
    assert [(turn.turn, turn.seat) for turn in turns] == [(n + 1, n % 2) for n in range(TURNS)]
    assert steps[-1] == (TURNS, TURNS)
    worst = max(turns, key=lambda turn: turn.coins)
    assert (worst.turn, worst.is_mistake) == (WASTED_TURN, True)
    for turn in turns:
        start = match.branch(turn.revision).state
        assert ds.view(start, None).turn == turn.turn
        assert reduce(ds.apply, turn.better.actions, start) != start
        assert (sum(turn.chances), turn.loss >= 0) == (pytest.approx(1), True)
        assert turn.better.chance == turn.chances[turn.seat]


def test_a_turn_is_judged_by_what_its_player_knew_and_not_by_what_came_of_it():
    start = played().state_at(0)
    first = review(played(), seat=0)[0]
    other_luck = ds.Match(ds.sample_state(ds.view(start, 0), seed=5))
    other_luck = reduce(lambda match, action: match.act(0, action), first.played, other_luck)
    assert review(other_luck) == (first,)


def test_what_was_undone_does_not_count():
    match = ds.Match(2, seed=1)
    end = match.view(0).actions[-1]
    (turn,) = review(match.act(0, match.view(0).actions[0]).undo(0).act(0, end))
    assert turn.played == (end,)


def test_a_seats_page_has_only_its_own_plans():
    turns = review(played().branch(40))
    pages = [replay_page(played().branch(40), seat, review=turns) for seat in (0, None)]
    assert pages[0].count("<article") == sum(turn.seat == 0 for turn in turns)
    assert 'id="review"' not in pages[1]


@pytest.mark.slow
def test_the_command_tells_the_turning_points_and_how_to_play_on(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    played().save("game.json")
    assert main(["review", "game.json", "--seat", "0", "--html", "game.html"]) == 0
    out = capsys.readouterr().out
    assert f"Turn {WASTED_TURN}: Ann." in out
    assert "dwarven-smithy play game.json --from " in out
    assert 'class="mistake"' in (tmp_path / "game.html").read_text("utf-8")

    assert main(["review", "game.json", "--seat", "0", "--language", "cs"]) == 0
    told = [line for line in capsys.readouterr().out.splitlines() if "--from" not in line]
    assert words_that_are_not_czech(" ".join(told)) <= {"ann", "ben"}
    assert main(["review", "game.json", "--html", "game.json"]) == 1


def test_a_branch_keeps_its_history_and_leaves_the_match_alone(tmp_path, monkeypatch):
    branch = played().branch(20)
    assert (branch.state, branch.log(0)) == (played().state_at(20), played().log(0, until=20))
    assert ds.Match.from_record(branch.record()) == ds.loads(ds.dumps(branch)) == branch

    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("sys.stdin", io.StringIO("quit\n"))
    played().save("game.json")
    assert main(["play", "game.json", "--from", "20"]) == 0
    assert (ds.Match.load("smithy-1.json"), ds.Match.load("game.json")) == (branch, played())


def turn_of(state, *moves):
    actions = [ds.parse_action(move, state.rules) for move in moves]
    return review(reduce(lambda match, action: match.act(0, action), actions, ds.Match(state)))[0]


def test_a_turn_has_the_same_record_alone_and_on_any_executor():
    match = played().branch(30)
    with ThreadPoolExecutor(2) as executor:
        assert review(match, turns=[2]) == review(match, executor=executor)[1:2] != ()


@pytest.mark.parametrize("rivals_coins", [0, 500])
def test_coins_tell_a_mistake_in_a_game_that_is_already_won_or_lost(rivals_coins):
    state = arrange(turns_left=0, coins=200, market="diamond", others={1: {"coins": rivals_coins}})
    turn = turn_of(state, "end")
    assert (turn.coins, turn.loss, turn.is_mistake) == (3, 0, True)
    assert not turn_of(state, "sell diamond", "end").is_mistake


@pytest.mark.parametrize(("market", "least"), [("3 iron", 20), ("3 ruby", 12)])
def test_coins_that_an_ability_offers_and_a_turn_leaves_lying_are_lost(market, least):
    state = taught("When you discard a resource, gain 10 coins.", market=market, coins=0)
    turn = turn_of(state, "end")
    assert turn.is_mistake
    # It is 30 coins, less what the three cards are worth.
    assert least < turn.coins <= 33


def test_giving_up_coins_for_a_surer_win_is_no_mistake():
    gamble = "As an action, pay 6 coins to draw 1 resource "
    gamble += "and gain 400 coins for each ruby in your workshop."
    position = {"turns_left": 0, "coins": 20, "others": {1: {"coins": 19}}}
    cards = [
        *ds.Rules().cards.values(),
        ds.Card(name="Pupil", kind="apprentice", recipe="iron", ability=gamble),
    ]
    state = arrange(ds.Rules(cards=cards), apprentices="pupil, quarrier", **position)
    assert plans(ds.view(state, 0))[0].chance == 1
    assert not turn_of(state, "end").is_mistake


def test_the_plan_goes_on_through_a_second_shift():
    state = arrange(
        apprentices="night-smith", hand="starlight-plate, iron, copper, mithril", turns_left=2
    )
    better = [str(action) for action in turn_of(state, "end").better.actions]
    assert better[-2] == "end"
    assert better[-1].startswith("craft starlight-plate")
