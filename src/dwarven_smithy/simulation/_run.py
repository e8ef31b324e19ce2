"""The front door of simulation."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Iterable
from concurrent.futures import Executor
from functools import partial
from typing import TypeVar

from dwarven_smithy._api import Rules
from dwarven_smithy._base.words import brief
from dwarven_smithy.errors import RulesError
from dwarven_smithy.simulation import _figures
from dwarven_smithy.simulation._comparison import Comparison
from dwarven_smithy.simulation._play import batches
from dwarven_smithy.simulation._play.games import PlayedGame, played_game
from dwarven_smithy.simulation._play.plan import Bots, RunPlan, checked_count, checked_plan
from dwarven_smithy.simulation._play.tally import Tally, tally_games
from dwarven_smithy.simulation._simulation import Simulation
from dwarven_smithy.simulation._tournament import Tournament

R = TypeVar("R")


def simulate(
    games: int,
    *,
    players: int | None = None,
    bots: Bots = ("greedy",),
    rules: Rules | None = None,
    seed: int | None = None,
    jobs: int | None = None,
    executor: Executor | None = None,
    progress: Callable[[int], object] | None = None,
    on_game: Callable[[PlayedGame], object] | None = None,
    featured: Iterable[str] = (),
) -> Simulation:
    """Play `games` games between bots. The results do not depend on where they are played.

    Ctrl-C returns the results so far, marked as `interrupted`.

    :param players: By default, the fewest from 2 up that the rules allow and that seat the bots.
    :param bots: The name of a bundled bot, such as ``"greedy"``, one with options, such as
        ``"search:iterations=200"``, or anything that makes a bot when it is called with ``seed=``.
        They repeat to fill the seats, and sit in every order in turn. A mapping gives them names.
    :param seed: `None` picks one, which the results tell.
    :param jobs: How many processes to start; by default the games are played in this one.
        With an `executor`, how many workers it has; by default, as many as there are cores here.
    :param executor: Any `concurrent.futures.Executor`. It is left running.
    :param progress: Called now and then with the number of games played so far.
    :param on_game: Called in this process with each `PlayedGame`, in the order of their numbers.
    :param featured: The ids of cards to report on first, such as those of an add-on.
    :raises SmithyError: for a bad argument; or, with the code ``workers-failed`` and the results
        so far in ``facts["results"]``, if the workers are lost.
    """
    plan = checked_plan([rules], players, bots, seed)
    ids = tuple(plan.sides[0].cards[id].id for id in featured)
    conclude = partial(_figures.simulation, featured=ids)
    return _run(plan, games, jobs, executor, progress, on_game, conclude)


def compare(
    first: Rules,
    second: Rules,
    games: int,
    *,
    players: int | None = None,
    bots: Bots = ("greedy",),
    seed: int | None = None,
    jobs: int | None = None,
    executor: Executor | None = None,
    progress: Callable[[int], object] | None = None,
    on_game: Callable[[PlayedGame], object] | None = None,
) -> Comparison:
    """Play the same `games` deals under two sets of rules, such as two card tables.

    Where the decks differ, the cards that both have lie in the same order, and new cards take the
    places of those that are gone. The other arguments are those of `simulate`.
    """
    plan = checked_plan([first, second], players, bots, seed)
    return _run(plan, games, jobs, executor, progress, on_game, _figures.comparison)


def tournament(
    games: int,
    *,
    bots: Bots,
    players: int | None = None,
    rules: Rules | None = None,
    seed: int | None = None,
    jobs: int | None = None,
    executor: Executor | None = None,
    progress: Callable[[int], object] | None = None,
    on_game: Callable[[PlayedGame], object] | None = None,
) -> Tournament:
    """Rate bots against each other. Those who meet play the same deal in every seating.

    A bot that raises an exception or makes an illegal choice forfeits that game. The other
    arguments are those of `simulate`.

    :param games: How many in all. It is rounded up, so that the last deal has all its seatings.
    :param bots: From 2 to 64. If there are more than seats, each choice of them meets in turn.
    :param players: By default, the fewest from 2 up that the rules allow.
    """
    plan = checked_plan([rules], players, bots, seed, is_tournament=True)
    return _run(plan, games, jobs, executor, progress, on_game, _figures.tournament)


def _run(
    plan: RunPlan,
    games: int,
    jobs: int | None,
    executor: Executor | None,
    progress: Callable[[int], object] | None,
    on_game: Callable[[PlayedGame], object] | None,
    conclude: Callable[[RunPlan, Tally, int], R],
) -> R:
    deals = -(-checked_count(games, "games") // plan.games_a_deal)
    games = deals * plan.games_a_deal
    for option, function in (("progress", progress), ("on_game", on_game)):
        if function is not None and not callable(function):
            raise RulesError(f"{option} must be a function, not {brief(function)}", option=option)
    plan, total = plan._replace(transcribes=on_game is not None), Tally.empty(plan)
    try:
        with (
            batches.workers(jobs, executor, deals) as play,
            contextlib.closing(play(partial(tally_games, plan), range(deals))) as tallies,
        ):
            for tally in tallies:
                total += tally
                if on_game is not None:
                    for transcript in tally.transcripts:
                        on_game(played_game(plan, transcript))
                if progress is not None:
                    progress(total.games)
    except KeyboardInterrupt:
        pass
    except batches.WorkerError as failure:
        results = conclude(plan, total, games)
        raise failure.after(f"{total.games} of {games}", results) from failure.__cause__
    return conclude(plan, total, games)
