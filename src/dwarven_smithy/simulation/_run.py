"""The front door of simulation."""

from __future__ import annotations

import contextlib
import os
from collections.abc import Callable, Iterable
from concurrent.futures import CancelledError, Executor
from functools import partial
from typing import TypeVar

from dwarven_smithy._api import Rules
from dwarven_smithy._base.words import brief
from dwarven_smithy.errors import RulesError, SmithyError
from dwarven_smithy.simulation import _figures, _standings
from dwarven_smithy.simulation._comparison import Comparison
from dwarven_smithy.simulation._play import batches
from dwarven_smithy.simulation._play.data import PlayedGame, played_game
from dwarven_smithy.simulation._play.entrants import Bots
from dwarven_smithy.simulation._play.plan import Plan, checked_count, checked_plan
from dwarven_smithy.simulation._play.tally import Tally
from dwarven_smithy.simulation._simulation import Simulation
from dwarven_smithy.simulation._tournament import Tournament

R = TypeVar("R")

MAX_PROCESSES = 61 if os.name == "nt" else 1024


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
    ids = tuple(plan.tables[0].cards[id].id for id in featured)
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
    return _run(plan, games, jobs, executor, progress, on_game, _standings.tournament)


def cores() -> int:
    """How many cores this process may use."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def _run(
    plan: Plan,
    games: int,
    jobs: int | None,
    executor: Executor | None,
    progress: Callable[[int], object] | None,
    on_game: Callable[[PlayedGame], object] | None,
    conclude: Callable[[Plan, Tally, int], R],
) -> R:
    deals = -(-checked_count(games, "games") // plan.games_a_deal)
    games = deals * plan.games_a_deal
    for option, function in (("progress", progress), ("on_game", on_game)):
        if function is not None and not callable(function):
            raise RulesError(f"{option} must be a function, not {brief(function)}", option=option)
    plan, total = plan._replace(transcribes=on_game is not None), Tally.empty(plan)
    try:
        with contextlib.closing(_tallies(plan, deals, jobs, executor)) as tallies:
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
        cause = failure.__cause__
        why = f"{type(cause).__name__}: {cause}"
        if isinstance(cause, CancelledError):
            why = "their work was cancelled, or the connection to them was lost"
        raise SmithyError(
            f"the workers failed after {total.games} of {games} games: {why}",
            "workers-failed",
            results=conclude(plan, total, games),
        ) from cause
    return conclude(plan, total, games)


def _tallies(plan: Plan, deals: int, jobs: int | None, executor: object) -> batches.Tallies:
    jobs = None if jobs is None else checked_count(jobs, "jobs")
    if executor is None:
        if jobs in (None, 1):
            return batches.played_here(plan, deals)
        return batches.played_by_processes(plan, deals, min(jobs or 1, deals, MAX_PROCESSES))
    if not isinstance(executor, Executor):
        hint = "; for Dask, give client.get_executor()" if hasattr(executor, "get_executor") else ""
        message = f"executor must be a concurrent.futures.Executor, not {brief(executor)}{hint}"
        raise RulesError(message, option="executor")
    return batches.played_on(executor, plan, deals, jobs or cores())
