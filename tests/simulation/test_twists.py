"""The figures under rules that change who wins, whose turn it is, and who decides."""

import attrs
import pytest

import dwarven_smithy as ds
from cookbook import RECIPES, with_needs
from dwarven_smithy.plugin import Ability, Score, Team, hookimpl
from dwarven_smithy.simulation import decisions, simulate, tournament
from simulation.kit import Cheat, Crafter, Drawer, item, tiny

AXES = item("axe", copies=12)


def test_partners_each_have_the_whole_win_and_a_fair_share_is_a_half():
    games = []
    rules = tiny(AXES, plugins=[RECIPES["partners"]])
    run = simulate(10, bots=[Crafter], rules=rules, seed=1, on_game=games.append)
    assert run.players == 4
    assert run.wins_by_seat[0] == run.wins_by_seat[2]
    assert run.wins_by_bot["Crafter"].value == 0.5
    assert "fair is 50.0%" in str(run)
    wins = {tuple(row["win"] for row in game.rows) for game in games}
    assert {(1, 0, 1, 0)} <= wins <= {(1, 0, 1, 0), (0, 1, 0, 1), (0.5,) * 4}


def test_mixed_teams_do_not_blur_a_tournament():
    rules = tiny(AXES, plugins=[RECIPES["partners"]])
    games = []
    run = tournament(24, bots=[Crafter, Drawer], rules=rules, seed=1, on_game=games.append)
    unmixed = [game.rows for game in games if game.rows[0]["bot"] == game.rows[2]["bot"]]
    wins = [row["win"] for rows in unmixed for row in rows if row["bot"] == "Crafter"]
    assert len(unmixed) == 8
    assert run.head_to_head["Crafter"]["Drawer"].value == sum(wins) / len(wins) > 0.75


def test_a_forfeit_loses_the_game_for_a_partner_too():
    games, bots = [], {"cheat": Cheat, "a": Drawer, "b": Drawer, "c": Drawer}
    rules = tiny(AXES, plugins=[RECIPES["partners"]])
    tournament(1, bots=bots, rules=rules, seed=1, on_game=games.append)
    for game in games:
        cheat = next(row["seat"] for row in game.rows if row["at_fault"])
        assert [row["win"] for row in game.rows] == [(seat - cheat) % 2 for seat in range(4)]


@pytest.mark.parametrize(("score", "share"), [(14, 1 / 2), (15, 1 / 3), (16, 0)])
def test_a_rival_that_is_no_seat_takes_its_part_of_the_win(score, share):
    class Dragon:
        name = "dragon"

        @hookimpl
        def smithy_teams(self):
            yield Team("dragon", score=lambda position: score)

    run = simulate(3, bots=[Drawer], rules=tiny(plugins=[Dragon]), seed=1)
    assert run.score_counts == {15: 6}
    assert [wins.value for wins in run.wins_by_seat] == [share] * 2
    assert run.no_winner.value == (share == 0)


def test_extra_turns_count_for_the_seat_that_took_them():
    class NightOwl(Drawer):
        def choose(self, view, actions):
            late = [action for action in actions if str(action) == "work late"]
            return late[0] if late and view.turn == 1 else super().choose(view, actions)

    games = []
    rules = tiny(plugins=[RECIPES["overtime"]])
    run = simulate(1, bots=[NightOwl], rules=rules, seed=1, on_game=games.append)
    turns = {view.turn: view.turn_seat for view, _ in decisions(games[0].match())}
    assert (turns[1], turns[2]) == (0, 0)
    assert [row["turns"] for row in games[0].rows] == [[*turns.values()].count(s) for s in (0, 1)]
    assert run.turns.value == len(turns) / 2
    assert run.actions["overtime:work-late"].times.value == 1


def test_answers_given_at_once_are_each_a_decision_of_its_own_seat():
    games = []
    rules = tiny(AXES, plugins=[RECIPES["draft"]])
    run = simulate(2, bots=[Drawer], rules=rules, seed=1, on_game=games.append)
    assert run.actions["draft:drafting/choose"].times.value == 6
    assert run.cards["axe"].drawn.value == 1
    picks = [*decisions(games[0].match())][:6]
    assert sorted(view.seat for view, _ in picks) == [0, 0, 0, 1, 1, 1]
    assert all(action in view.actions for view, action in picks)


def test_a_kings_items_bonus_is_available_once_it_is_made():
    @attrs.frozen
    class Glory(Ability):
        def effects(self):
            yield Score("glory", lambda position, seat: 1, on_kings_item=True)

    class Court:
        name = "court"

        @hookimpl
        def smithy_abilities(self):
            return [Glory]

    rules = tiny(item("crown", kind="kings-item", ability="glory", copies=6), plugins=[Court])
    crown = simulate(3, bots=[Crafter], rules=rules, seed=1).abilities["crown"]
    assert (crown.available.value, crown.used) == (1, None)


@pytest.mark.slow
def test_every_recipe_of_the_cookbook_is_measured_without_a_crash():
    for name in RECIPES:
        games = []
        rules = ds.Rules(variant="starter", action_limit=3, plugins=with_needs(name))
        run = simulate(1, bots=["random"], rules=rules, seed=1, on_game=games.append)
        assert (name, run.crashes) == (name, ())
        assert ds.result(games[0].match().state).scores == tuple(r["score"] for r in games[0].rows)
