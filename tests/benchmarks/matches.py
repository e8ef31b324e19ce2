"""Measures the section on matches in docs/figures.md, and tries the limits. Not a test.

python tests/benchmarks/matches.py [updates] [rows] [limits]
"""

import argparse
import json
import random
import resource
import statistics
import time
from concurrent.futures import ProcessPoolExecutor

import attrs
from speed import interleaved, smithy_game

import dwarven_smithy as ds
from dwarven_smithy.bots import GreedyBot

clock = time.process_time


def timed(function, *arguments, **keywords):
    start = clock()
    result = function(*arguments, **keywords)
    return clock() - start, result


def updates():
    """In random steps, which are measured between the games."""
    sorts = {"brief": (0, True), "plain": (0, False), "brief, for another seat": (1, True)}
    seconds, sizes, steps = {sort: [] for sort in sorts}, {sort: [] for sort in sorts}, []
    for seed in range(9):
        rates, _ = interleaved({"": smithy_game}, 1, 0.2)
        steps.append(1 / rates[""][0])
        match, bot = ds.Match(4, seed=seed), GreedyBot(seed)
        while (seat := match.state.to_act) is not None:
            since = max(match.revision - 1, 0)
            for sort, (offset, brief) in sorts.items():
                took, update = timed(match.update, (seat + offset) % 4, since, brief=brief)
                sizes[sort].append(len(json.dumps(update)))
                seconds[sort].append(took / steps[-1])
            view = match.view(seat)
            match = match.act(seat, bot.choose(view, view.actions))
    for sort in sorts:
        mean, median = statistics.fmean(seconds[sort]), statistics.median(seconds[sort])
        size = statistics.median(sizes[sort])
        print(f"{sort}: mean {mean:.0f} steps, median {median:.0f}, median {size:,.0f} bytes")


def random_move(match, choose):
    return match.act(match.state.to_act, choose(ds.legal_actions(match.state)))


def long_match(times, moves):
    """Random play, with so many times the copies of each card."""
    cards = [attrs.evolve(card, copies=min(card.copies * times, 1000)) for card in CARDS]
    rules = ds.Rules(cards=cards, kings_items_to_end=1000)
    match, choose = ds.Match(4, seed=0, rules=rules), random.Random(0).choice
    while match.revision < moves and not match.state.is_over:
        match = random_move(match, choose)
    return match


CARDS = ds.Rules().cards.values()


def rows():
    """The two matches take turns, so that a drift of the machine's speed hits both alike."""
    matches = {length: long_match(30, length) for length in (100, 10_000)}
    assert all(match.revision == length for length, match in matches.items())
    saves = {length: timed(ds.dumps, match) for length, match in matches.items()}
    figures, choose = {length: [] for length in matches}, random.Random(1).choice
    for _ in range(100):
        for length, match in matches.items():
            matches[length] = random_move(match, choose)
            took, (row,) = timed(matches[length].rows, match.revision)
            figures[length].append((took, len(row)))
    for length, (took, text) in saves.items():
        seconds, size = map(statistics.median, zip(*figures[length], strict=True))
        restoring = timed(ds.Match.from_rows, matches[length].rows())[0]
        print(
            f"at revision {length:,}: a row takes {seconds * 1000:.2f} ms and {size:.0f} bytes; "
            f"a whole save {took * 1000:.0f} ms and {len(text):,} bytes; "
            f"restoring from rows {restoring * 1000:.0f} ms"
        )


def whole_game(times):
    match = long_match(times, 10**6)
    assert ds.Match.from_record(match.record()) == match
    assert ds.loads(ds.dumps(match)).state_at(1) == match.state_at(1)
    if times <= 10:
        assert ds.Match.from_rows(match.rows()) == match
    return f"{match.revision:,} moves"


def every_undo(seats):
    match = ds.Match(seats, seed=0)
    for seat in range(seats):
        while (moved := match.act(seat, match.view(seat).actions[0])).can_undo(seat):
            match = moved.undo(seat)
        while match.state.to_act == seat:
            match = match.act(seat, match.view(seat).actions[-1])
    text = ds.dumps(match)
    assert ds.loads(text) == ds.Match.from_record(match.record()) == match
    return f"{match.revision:,} revisions, a save of {len(text):,} bytes"


def refused(piece):
    is_json = piece.endswith(",")
    text = piece * (60_000_000 // len(piece))
    try:
        ds.loads(f"[{text}0]") if is_json else ds.Match.from_record(f"{text}?")
    except ds.SmithyError as error:
        return str(error)[:70]


def capped(job, argument):
    resource.setrlimit(resource.RLIMIT_AS, (2**30, 2**30))
    resource.setrlimit(resource.RLIMIT_CPU, (60, 60))
    seconds, said = timed(job, argument)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024
    return f"{job.__name__}({argument!r}): {seconds:.1f} s, {peak} MB; {said}"


def limits():
    """Each job has a process of its own, with 1 GB of memory and a minute."""
    jobs = [(whole_game, 1), (whole_game, 10), (whole_game, 100), (every_undo, 4)]
    pieces = ("{},", "[[]],", '"abcdefg",', '{"a":1},', "\r", "\r\r\n", "#\n")
    for job, argument in jobs + [(refused, piece) for piece in pieces]:
        with ProcessPoolExecutor(1) as pool:
            print(pool.submit(capped, job, argument).result(), flush=True)


if __name__ == "__main__":
    parts = {part.__name__: part for part in (updates, rows, limits)}
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("parts", nargs="*", metavar="|".join(parts))
    for name in parser.parse_args().parts or parts:
        parts[name]()
