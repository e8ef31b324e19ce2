"""Each game's rows, record and decisions, and what the bots made use of."""

import math
import re
from collections import Counter
from statistics import fmean

import attrs
import pytest

import dwarven_smithy as ds
from dwarven_smithy import plugin
from dwarven_smithy.actions import Choose, Decline, Play
from dwarven_smithy.events import TurnEnded
from dwarven_smithy.simulation import compare, decisions, simulate
from simulation.kit import Crafter, Drawer, Flaky, item, tiny


def test_the_rows_agree_with_the_figures_and_with_the_matches():
    games = []
    run = simulate(20, bots=[Flaky, Crafter], rules=tiny(), seed=1, on_game=games.append)
    rows = [row for game in games for row in game.rows]
    counted = [row for row in rows if row["win"] is not None and row["bot"] == "Flaky"]
    assert len(counted) == run.games < 20
    assert fmean(row["win"] for row in counted) == pytest.approx(run.wins_by_bot["Flaky"].value)
    assert sum(row["at_fault"] for row in rows) == run.crashed
    for game in games:
        match = ds.Match.from_record(game.match().record())
        assert match.revision == sum(row["decisions"] for row in game.rows)
        assert match.view(None).turn == sum(row["turns"] for row in game.rows)
        for row in game.rows:
            crafts = [a for v, a in decisions(match) if v.seat == row["seat"] and "craft" in str(a)]
            assert row["crafted"].split() == [action.card for action in crafts]
            if match.state.is_over:
                assert row["score"] == ds.result(match.state).scores[row["seat"]]
            else:
                assert (row["ending"], row["score"]) == ("crash", None)


def test_games_come_in_order_from_other_processes_and_replay_on_their_own_side():
    sides = tiny(), tiny(item("axe", copies=4), item("amulet", copies=5))
    here, there = [], []
    compare(*sides, 8, bots=[Crafter], seed=1, on_game=here.append)
    compare(*sides, 8, bots=[Crafter], seed=1, on_game=there.append, jobs=2)
    assert [game.rows for game in there] == [game.rows for game in here]
    assert [game.rows[0]["side"] for game in there] == ["first", "second"] * 8
    assert [game.match().state.rules for game in there] == [*sides] * 8


def test_decisions_are_what_the_bots_saw_and_did():
    seen, games = [], []

    class Witness(Crafter):
        def choose(self, view, actions):
            seen.append((view, super().choose(view, actions)))
            return seen[-1][1]

    simulate(1, bots=[Witness], rules=tiny(), seed=1, on_game=games.append)
    assert list(decisions(ds.loads(ds.dumps(games[0].match())))) == seen


def test_an_undone_action_and_a_resignation_are_no_decisions():
    start = ds.Match(2, seed=1)
    regret, choice = [action for action in start.view(0).actions if type(action) is Play][:2]
    match = start.act(0, regret).undo(0).act(0, choice).resign(1)
    assert list(decisions(match)) == [(start.view(0), choice)]


@attrs.frozen
class Beg(plugin.Action):
    notation = "beg"


@attrs.frozen
class Steal(plugin.Action):
    notation = "steal"


@attrs.frozen
class Dare(plugin.Decision):
    answers = (Choose, Decline)

    def options(self, position):
        return [Decline(), Choose("iron")]

    def resolve(self, game, action):
        pass


@attrs.frozen
class Begging(plugin.Ability):
    def effects(self):
        yield plugin.Offer(
            Beg, lambda *_: [Beg()], lambda game, seat, _: game.gain(seat, 1), once_per_turn=True
        )


class Street:
    name = "street"

    @plugin.hookimpl
    def smithy_abilities(self):
        return [Begging]

    @plugin.hookimpl
    def smithy_actions(self):
        yield plugin.Offer(Steal, lambda *_: [], lambda *_: None)

    @plugin.hookimpl
    def smithy_decisions(self):
        return [Dare]

    @plugin.hookimpl
    def smithy_triggers(self):
        yield plugin.Trigger(TurnEnded, lambda game, seat, _: game.ask(Dare(seat)))


STREET = tiny(
    item("urchin", kind="apprentice", value=0, ability="begging", copies=4),
    item("sack", kind="apprentice", value=0, ability="limit hand 1", copies=4),
    plugins=[Street],
)


def test_the_report_tells_what_a_bot_was_offered_and_never_used():
    run = simulate(10, bots=[Crafter], rules=STREET, seed=1)
    for use in (run.actions["street:beg"], run.abilities["urchin"]):
        assert use.available.value > 0
        assert use.used.value == use.times.value == 0
    assert run.actions["street:steal"].available.value == 0
    assert math.isnan(run.actions["street:steal"].used.value)
    assert run.actions["street:dare/decline"].used.value == 1
    assert run.actions["street:dare/choose"].used.value == 0
    assert run.abilities["sack"].available.value > 0
    assert run.abilities["sack"].used is None
    assert re.search(r"\nAbility of .*\nurchin +[\d.]+% +0.0% +0.0\n", str(run), re.DOTALL)


def test_uses_are_counted_as_the_bots_made_them():
    counts = Counter()

    class Beggar(Crafter):
        def choose(self, view, actions):
            counts["begged"] += Beg() in actions
            return Beg() if Beg() in actions else super().choose(view, actions)

    run = simulate(10, bots=[Beggar, Drawer], rules=STREET, seed=1)
    for use in (run.actions["street:beg"], run.abilities["urchin"]):
        assert 10 * use.available.value * use.times.value == pytest.approx(counts["begged"])
    assert counts["begged"] > 0
