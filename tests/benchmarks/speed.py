"""Measures the figures of docs/figures.md. Not a test.

pip install -e . -r tests/benchmarks/requirements.txt
python tests/benchmarks/speed.py [peers] [costs] [memory] [scaling] [imports] [workers]
"""

import argparse
import gc
import itertools
import os
import platform
import random
import statistics
import subprocess
import sys
import tempfile
import time
import tracemalloc
import weakref
from concurrent.futures import ProcessPoolExecutor

import attrs

import dwarven_smithy as ds
from dwarven_smithy import plugin
from dwarven_smithy.events import Moved, Played, Sold

# CPU time, so that other programs on the machine disturb the figures less.
clock = time.process_time


def smithy_game(seed, choose, rules=None):
    """Each engine's game returns its steps, and the sum of their branching factors."""
    state, steps, branches = ds.new_game(4, seed=seed, rules=rules), 0, 0
    while not state.is_over:
        actions = ds.legal_actions(state)
        state = ds.apply(state, choose(actions))
        steps, branches = steps + 1, branches + len(actions)
    return steps, branches


def catanatron_game(seed, choose):
    from catanatron import Color, Game, RandomPlayer

    game, steps, branches = Game([RandomPlayer(colour) for colour in Color], seed=seed + 1), 0, 0
    while game.winning_color() is None and game.state.num_turns < 1000:
        actions = game.state.playable_actions
        game = game.copy()
        game.execute(choose(actions), validate_action=False)
        steps, branches = steps + 1, branches + len(actions)
    return steps, branches


def chess_game(seed, choose):
    import chess

    board, steps, branches = chess.Board(), 0, 0
    # The cheapest tests for an end, so that the peer pays for no rule that we do not.
    while board.halfmove_clock < 150 and (moves := list(board.legal_moves)):
        board = board.copy(stack=False)
        board.push(choose(moves))
        steps, branches = steps + 1, branches + len(moves)
    return steps, branches


def open_spiel_game(name):
    import pyspiel

    game = pyspiel.load_game(name)

    def play(seed, choose):
        state, steps, branches = game.new_initial_state(), 0, 0
        while not state.is_terminal():
            actions = state.legal_actions()
            state = state.child(choose(actions))
            steps, branches = steps + 1, branches + len(actions)
        return steps, branches

    return play


def interleaved(engines, rounds, seconds):
    """Give the engines turns of whole games. Returns their rates by round, and branching."""
    choose = random.Random(0).choice
    seeds = {name: itertools.count() for name in engines}
    rates = {name: [] for name in engines}
    totals = {name: [0, 0] for name in engines}
    for _, name in itertools.product(range(rounds), engines):
        steps, start = 0, clock()
        while clock() - start < seconds:
            more, branches = engines[name](next(seeds[name]), choose)
            steps += more
            totals[name][0] += more
            totals[name][1] += branches
        rates[name].append(steps / (clock() - start))
    return rates, {name: branches / steps for name, (steps, branches) in totals.items()}


def median_ratio(ours, theirs):
    return statistics.median(a / b for a, b in zip(ours, theirs, strict=True))


def peers():
    engines = {
        "dwarven_smithy": smithy_game,
        "Catanatron": catanatron_game,
        "gin_rummy": open_spiel_game("gin_rummy"),
        "python-chess": chess_game,
        "hearts": open_spiel_game("hearts"),
    }
    rates, branching = interleaved(engines, rounds=15, seconds=0.5)
    for name in engines:
        ratio = median_ratio(rates["dwarven_smithy"], rates[name])
        print(
            f"{name:15} {statistics.median(rates[name]):9,.0f} steps/s, "
            f"branching {branching[name]:4.1f}, our ratio {ratio:.2f}"
        )


@attrs.frozen
class Meddle(plugin.Ability):
    """Listens to the commonest events, and changes a limit and a price, of every seat."""

    def effects(self):
        for event in (Played, Moved, Sold):
            yield plugin.Trigger(event, lambda game, owner, _: game.gain(owner, 1), whose="any")
        yield plugin.Modifier(plugin.HAND, add=lambda position, query: 1, whose="any")
        yield plugin.Modifier(plugin.PRICE, add=1, whose="others")


class IdlePlugin:
    """Its card is in the other variant, so that both sides play the very same games."""

    name = "idle"

    @plugin.hookimpl
    def smithy_abilities(self):
        return [Meddle]

    @plugin.hookimpl
    def smithy_cards(self):
        yield ds.Card(
            id="meddler", kind="apprentice", set="starter", recipe="iron", ability="meddle"
        )


def random_states(games):
    choose, states = random.Random(0).choice, []
    for seed in range(games):
        state = ds.new_game(4, seed=seed)
        while not state.is_over:
            states.append(state)
            state = ds.apply(state, choose(ds.legal_actions(state)))
    return states


def seconds_each(function, items):
    start = clock()
    for item in items:
        function(item)
    return (clock() - start) / len(items)


def costs():
    plain, idle = ds.Rules(), ds.Rules(plugins=[IdlePlugin()])
    times = {plain: [], idle: []}
    for seed, rules in itertools.product(range(1000), times):
        start = clock()
        smithy_game(seed, random.Random(seed).choice, rules)
        times[rules].append(clock() - start)
    print(f"an idle plugin costs {median_ratio(times[idle], times[plain]) - 1:+.1%}")

    states = random_states(20)
    views = [ds.view(state, state.to_act) for state in states]
    gc.freeze()  # Keeps the collector from walking the benchmark's own data.
    jobs = {
        "a view, for the seat to act": (lambda state: ds.view(state, state.to_act), states),
        "a sample": (lambda view: ds.sample_state(view, 1), views[::5]),
        "a state's round trip": (lambda state: ds.loads(ds.dumps(state)), states[::50]),
    }
    seconds, steps = {name: [] for name in jobs}, []
    for round in range(9):
        rates, _ = interleaved({"": lambda n, c, r=round: smithy_game(r * 999 + n, c)}, 1, 0.3)
        steps.append(1 / rates[""][0])
        for name, job in jobs.items():
            seconds[name].append(seconds_each(*job))
    for name, measured in seconds.items():
        micros, in_steps = statistics.median(measured) * 1e6, median_ratio(measured, steps)
        print(f"{name}: {micros:,.1f} µs, or {in_steps:.1f} steps")


def memory():
    random_states(100)  # Fills the caches, which kept states share.
    tracemalloc.start()
    states = random_states(100)
    with_states = tracemalloc.get_traced_memory()[0]
    count = len(states)
    del states
    print(f"a kept state: {(with_states - tracemalloc.get_traced_memory()[0]) / count:.0f} bytes")
    tracemalloc.stop()

    rules, choose = ds.Rules(), random.Random(0).choice
    blocks = []
    for seed in range(20_000):
        smithy_game(seed, choose, rules)
        blocks.append(sys.getallocatedblocks())
        if seed + 1 in (2_000, 20_000):
            print(f"peak of live memory blocks in {seed + 1:,} games: {max(blocks):,}")
            blocks = [max(blocks)]
        elif len(blocks) > 100:
            blocks = [max(blocks)]
    dropped = weakref.ref(rules)
    del rules
    print(f"a dropped Rules is {'kept' if dropped() else 'freed'}")


def long_match(moves):
    """Random play, with enough cards that the game does not end."""
    cards = [attrs.evolve(card, copies=card.copies * 30) for card in ds.Rules().cards.values()]
    rules = ds.Rules(cards=cards, kings_items_to_end=1000)
    match, choose = ds.Match(4, seed=0, rules=rules), random.Random(0).choice
    while match.revision < moves:
        match = match.act(match.state.to_act, choose(ds.legal_actions(match.state)))
    ds.Match.from_record(match.record())
    ds.loads(ds.dumps(match)).state_at(0)


def large_table(rows):
    cards = [
        ds.Card(id=f"ore-{n}", kind="metal", copies=5, value=1, price=2) for n in range(rows // 2)
    ]
    cards += [ds.Card(id=f"ware-{c.id}", kind="item", recipe=[c.id] * 2, value=5) for c in cards]
    with tempfile.TemporaryDirectory() as folder:
        ds.save_cards(cards, f"{folder}/cards.csv")
        rules = ds.Rules(cards=ds.load_cards(f"{folder}/cards.csv"))
    ds.loads(ds.dumps(ds.new_game(4, seed=0, rules=rules)), rules=rules)


def scaling():
    for job, size, unit in ((long_match, 1_000, "moves"), (large_table, 500, "cards")):
        job(size // 2)
        seconds = [min(seconds_each(job, [n]) for _ in range(3)) for n in (size, size * 10)]
        peaks = []
        for amount in (size, size * 10):
            tracemalloc.start()
            job(amount)
            peaks.append(tracemalloc.get_traced_memory()[1])
            tracemalloc.stop()
        print(
            f"from {size:,} {unit} to {size * 10:,}: {seconds[1] / seconds[0]:.1f} times the time, "
            f"{peaks[1] / peaks[0]:.1f} times the memory"
        )


def imports():
    code = "import time; t = time.process_time(); {}; print(time.process_time() - t)"
    dependencies = "import attrs, cattrs, pluggy"
    seconds = {
        dependencies: [],
        "import dwarven_smithy": [],
        "import dwarven_smithy as ds; ds.legal_actions(ds.new_game(4))": [],
    }
    with tempfile.TemporaryDirectory() as folder:
        # All run from bytecode, as an installed package does.
        environment = {**os.environ, "PYTHONPYCACHEPREFIX": folder, "PYTHONDONTWRITEBYTECODE": ""}
        for _, statement in itertools.product(range(21), seconds):
            command = [sys.executable, "-c", code.format(statement)]
            seconds[statement].append(float(subprocess.check_output(command, env=environment)))
    for statement, times in seconds.items():
        ratio = median_ratio(times, seconds[dependencies])
        print(f"{statement}: {statistics.median(times) * 1000:.0f} ms, {ratio:.2f} times the first")


def spin(count):
    return sum(n * n % 7 for n in range(count))


def workers():
    from dwarven_smithy.simulation import simulate

    jobs = {
        "simulation": lambda pool: simulate(500, players=4, seed=0, executor=pool),
        "plain busy processes": lambda pool: list(pool.map(spin, [5_000_000] * 16)),
    }
    seconds = {(name, count): [] for name in jobs for count in (1, 2)}
    for _, (name, count) in itertools.product(range(3), seconds):
        start = time.perf_counter()
        with ProcessPoolExecutor(count) as pool:
            jobs[name](pool)
        seconds[name, count].append(time.perf_counter() - start)
    for name in jobs:
        speedup = median_ratio(seconds[name, 1], seconds[name, 2])
        print(f"{name}: two workers are {speedup:.2f} times as fast as one")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (peers, costs, memory, scaling, imports, workers)}
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("parts", nargs="*", metavar="|".join(parts))
    print(f"Python {platform.python_version()} on {platform.machine()}, {os.cpu_count()} cores")
    for name in parser.parse_args().parts or parts:
        parts[name]()
