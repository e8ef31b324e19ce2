"""Where games are played, and what happens when that goes wrong."""

import multiprocessing
import pickle
from concurrent.futures import Executor, Future, ProcessPoolExecutor, ThreadPoolExecutor
from functools import partial

import pytest

import dwarven_smithy as ds
from dwarven_smithy.bots import RandomBot, SearchBot
from dwarven_smithy.events import Drew
from dwarven_smithy.plugin import Trigger, hookimpl
from dwarven_smithy.simulation import compare, simulate
from dwarven_smithy.simulation._play import batches
from dwarven_smithy.simulation._play.plan import checked_plan
from dwarven_smithy.simulation._play.tally import tally_games
from simulation.kit import Cheat, Crafter, Drawer, Fatal, Flaky, tiny

RUN = {"bots": [Flaky, "random"], "players": 3, "rules": tiny(action_limit=6), "seed": 5}
spawning = partial(ProcessPoolExecutor, mp_context=multiprocessing.get_context("spawn"))


class Immediate(Executor):
    """Plays each batch as it is handed in, and notes how many were not yet collected."""

    def __init__(self):
        self.waiting = [0]

    def submit(self, work, /, *arguments):
        executor = self

        class Collected(Future):
            def result(self):
                executor.waiting.append(executor.waiting[-1] - 1)
                return super().result()

        future = Collected()
        future.set_result(work(*arguments))
        self.waiting.append(self.waiting[-1] + 1)
        return future


@pytest.fixture(scope="module")
def alone():
    return simulate(40, **RUN)


@pytest.mark.parametrize("jobs", [1, 2, 3])
def test_any_number_of_processes_gives_the_same_results(alone, jobs):
    run = simulate(40, jobs=jobs, **RUN)
    assert run == alone
    assert run.to_json() == alone.to_json()


@pytest.mark.slow
@pytest.mark.parametrize("pool", [ThreadPoolExecutor, spawning])
def test_any_executor_gives_the_same_results_and_is_left_running(alone, pool):
    with pool(2) as executor:
        assert simulate(40, executor=executor, **RUN) == alone
        assert executor.submit(abs, -1).result() == 1


def test_a_comparison_is_the_same_in_several_processes():
    play = partial(compare, tiny(), tiny(hand_limit=3), 20, bots=[Flaky, Crafter], seed=1)
    assert play(jobs=2) == play()


def test_the_seed_that_was_picked_plays_the_games_again():
    play = partial(simulate, 10, bots=[Crafter], rules=tiny())
    run = play()
    assert play(seed=run.seed) == run == pickle.loads(pickle.dumps(run))
    assert play(seed=1).cards != play(seed=2).cards


def test_few_batches_are_in_flight_and_a_worker_builds_the_rules_once(monkeypatch):
    monkeypatch.setattr(batches, "_BATCH_SECONDS", 0)
    executor, rules_seen = Immediate(), []
    monkeypatch.setattr(Drawer, "choose", _noting(Drawer.choose, rules_seen))
    simulate(60, bots=[Drawer], rules=tiny(), seed=1, executor=executor, jobs=2)
    assert len(executor.waiting) > 100
    assert max(executor.waiting) == 8
    assert len(set(map(id, rules_seen))) == 1


def _noting(choose, rules_seen):
    def noted(self, view, actions):
        rules_seen.append(view.rules)
        return choose(self, view, actions)

    return noted


def test_what_is_kept_does_not_grow_with_the_games():
    plan = checked_plan([tiny()], 2, [Flaky], 1)
    few, many = (len(pickle.dumps(tally_games(plan, range(n)))) for n in (40, 400))
    assert many < 1.2 * few


@pytest.mark.parametrize("jobs", [1, 2])
def test_an_interrupted_run_gives_the_results_of_its_first_games(jobs):
    def interrupt(done):
        if done >= 5:
            raise KeyboardInterrupt

    run = simulate(10**9, jobs=jobs, progress=interrupt, **RUN)
    whole = simulate(run.games + run.crashed, **RUN)
    assert (run.interrupted, whole.interrupted) == (True, False)
    assert (run.cards, run.crashes) == (whole.cards, whole.crashes)
    assert "stopped early" in str(run)


def test_progress_counts_up_to_all_the_games():
    counts = []
    simulate(30, progress=counts.append, **RUN)
    assert counts == sorted(set(counts))
    assert counts[-1] == 30


def test_a_bots_crash_is_reported_with_a_record_that_replays_up_to_it(alone):
    assert alone.games + alone.crashed == 40
    assert alone.crashed > len(alone.crashes) == 10
    for crash in alone.crashes:
        assert (crash.bot, crash.action) == ("Flaky", None)
        assert crash.error.startswith("ValueError: dropped the hammer")
        assert "in choose" in crash.traceback
        assert ds.Match.from_record(crash.record).state.to_act == crash.seat
        assert crash.record.count(f"\n{crash.seat}: ") == 4


def test_an_illegal_choice_is_a_crash_that_names_the_action():
    run = simulate(2, bots=[Cheat], rules=tiny(), seed=1)
    assert (run.games, run.crashed) == (0, 2)
    assert run.crashes[0].action == "buy ruby to market"
    assert "IllegalActionError" in run.crashes[0].error
    assert "2 games crashed" in str(run)


def test_a_plugins_crash_happens_again_on_the_records_next_action():
    class Brittle:
        name = "brittle"

        @hookimpl
        def smithy_triggers(self):
            yield Trigger(Drew, lambda *_: 1 / 0, only=lambda _, event: event.deck == "guild")

    rules = tiny(plugins=[Brittle])
    crash = simulate(3, bots=[Drawer], rules=rules, seed=1).crashes[0]
    assert crash.action == "draw guild"
    match = ds.Match.from_record(crash.record, rules=rules)
    with pytest.raises(ds.PluginError, match="brittle"):
        match.act(crash.seat, ds.parse_action(crash.action, rules))


def test_a_crash_in_the_set_up_gives_the_seed():
    class Stillborn:
        name = "stillborn"

        @hookimpl
        def smithy_setup(self, game):
            raise OSError

    run = simulate(1, bots=[Drawer], rules=tiny(plugins=[Stillborn]), seed=1)
    assert (run.crashes[0].seat, run.crashes[0].record) == (None, None)
    assert f"set-up, with seed {run.crashes[0].seed}" in str(run)


def test_a_lost_worker_is_an_error_that_keeps_the_results_so_far():
    with pytest.raises(ds.SmithyError, match="the workers failed") as caught:
        simulate(2000, bots=[Fatal], rules=tiny(), seed=1, jobs=2)
    assert caught.value.code == "workers-failed"
    assert pickle.loads(pickle.dumps(caught.value)).facts["results"].interrupted


def test_bots_are_named_after_what_makes_them():
    bots = [RandomBot, partial(Drawer), "greedy", partial(SearchBot, iterations=2)]
    run = simulate(1, bots=bots, rules=tiny(), seed=1)
    assert (run.players, run.bots) == (4, ("random", "Drawer", "greedy", "search(iterations=2)"))
    assert run.games == 1


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"games": 0}, "games must be a whole number"),
        ({"games": 2.5}, "games must be a whole number"),
        ({"jobs": 0}, "jobs must be a whole number"),
        ({"players": 9}, "the nearest is 4"),
        ({"seed": "x"}, "seed must be"),
        ({"rules": "full"}, "rules must be a Rules"),
        ({"rules": tiny(starting_guild_cards=5)}, "the guild deck has 7 cards"),
        ({"bots": ["gredy"]}, "did you mean 'greedy'"),
        ({"bots": "greedy"}, "bots must be a list"),
        ({"bots": []}, "bots must be a list"),
        ({"bots": [RandomBot(seed=1)]}, "each game needs a new bot"),
        ({"bots": [lambda seed: 1, lambda seed: 2]}, "two bots are called"),
        ({"bots": ["random"] * 3, "players": 2}, "3 bots do not fit 2 seats"),
        ({"bots": [lambda seed: Drawer(seed)], "jobs": 2}, "top level of a module"),
        ({"executor": 4}, "executor must be"),
        ({"progress": True}, "progress must be a function"),
    ],
)
def test_bad_arguments_are_refused_with_the_cause(arguments, message):
    with pytest.raises(ds.SmithyError, match=message):
        simulate(**{"games": 2, **arguments})


def test_a_batch_that_an_executor_loses_once_is_played_again(alone):
    class Forgetful(Executor):
        submitted = 0

        def submit(self, function, *arguments):
            self.submitted += 1
            future = Future()
            if self.submitted == 2:
                future.cancel()
            else:
                future.set_result(function(*arguments))
            return future

    assert simulate(40, executor=Forgetful(), **RUN) == alone
