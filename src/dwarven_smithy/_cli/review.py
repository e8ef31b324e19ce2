"""`dwarven-smithy review`: the turns that lost a game, and what was better."""

from __future__ import annotations

import argparse
from collections.abc import Iterator, Sequence
from concurrent.futures import Executor
from contextlib import AbstractContextManager, nullcontext

import dwarven_smithy as ds
from dwarven_smithy._cli.arguments import (
    add_language_argument,
    add_plugin_argument,
    as_typed,
    plugin_flags,
)
from dwarven_smithy._cli.lab import progress_bar
from dwarven_smithy._cli.replay import add_hand_arguments, opened, witness_of, write_page
from dwarven_smithy._language.narration import Narrator, as_sentence
from dwarven_smithy._pages.verdicts import summary, verdict
from dwarven_smithy._render.cells import pad, width, wrap
from dwarven_smithy.analysis import TurnReview, review
from dwarven_smithy.analysis._review import turning_points
from dwarven_smithy.simulation._play.batches import MAX_PROCESSES, Pool, cores


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("file", metavar="FILE", help="a saved match, or its text record")
    add("--html", metavar="OUT", help="also write the replay page, with the graph and the plans")
    add_hand_arguments(parser, "only this seat's turns and cards, from 0")
    add("--seconds", type=float, metavar="S", help="for each turn; default: a fixed amount of work")
    add("--jobs", type=int, metavar="N", help="how many processes; default: one for each core")
    add("--seed", type=int, metavar="N", help="for a second opinion")
    add_plugin_argument(parser)
    add_language_argument(parser)


def run(options: argparse.Namespace) -> int:
    match = opened(options)
    witness, words = witness_of(match, options), Narrator(match.state, options.language)
    if witness.seat is None and not witness.sees_all:
        raise ds.RulesError(
            "the game is not over, and a review tells what the players hold; "
            "give --seat N for one player's turns, or --all-hands for everyone's",
            "bad-option",
            option="seat",
        )

    def count(done: int, total: int) -> str:
        return words.text("turn {done} of {total}", done=done, total=total)

    with _workers(options.jobs) as executor, progress_bar(count) as progress:
        asked = {"seed": options.seed, "seconds": options.seconds, "seat": options.seat}
        turns = review(match, executor=executor, progress=progress, **asked)
    try:
        for line in _told(match, turns, words, options):
            print(line)
    finally:  # The page is wanted even if a pager has closed the pipe.
        if options.html is not None:
            write_page(witness, options, turns)
    return 0


def _workers(jobs: int | None) -> AbstractContextManager[Executor | None]:
    if jobs is not None and not 1 <= jobs <= MAX_PROCESSES:
        message = f"--jobs must be from 1 to {MAX_PROCESSES}, not {jobs}"
        raise ds.RulesError(message, "bad-option", option="jobs")
    jobs = jobs or min(cores(), MAX_PROCESSES)
    return Pool(jobs) if jobs > 1 else nullcontext()


def _told(
    match: ds.Match, turns: Sequence[TurnReview], words: Narrator, options: argparse.Namespace
) -> Iterator[str]:
    yield from wrap(as_sentence(words.describe(match.view(None))))
    yield from wrap(
        words.text("Each turn is judged by what its player knew, so luck is no mistake.")
    )
    titles = words.text("Played"), words.text("Better"), words.text("Why")
    column = max(map(width, titles)) + 4
    worst = turning_points(turns)
    for turn in worst:
        told = verdict(match, turn, words)
        yield from ("", *wrap(f"{told.heading}. {told.judgement}"))
        texts = " ".join(told.played), " ".join(told.better), told.why
        for title, text in zip(titles, texts, strict=True):
            yield from wrap(text, lead=pad(f"  {title}:", column)) if text else ()
        again = [options.file, "--from", str(turn.revision), *plugin_flags(options)]
        yield f"  {words.text('Play on from here')}: dwarven-smithy play{as_typed(again)}"
    yield ""
    yield from wrap(summary(turns, words)) if turns else ()
    if not any(turn.is_mistake for turn in turns):
        yield from wrap(words.text("No turn lost more than its margin."))
        return
    for seat in sorted({turn.seat for turn in turns}):
        own = [turn.is_mistake for turn in turns if turn.seat == seat]
        line = words.text(
            "{seat:seat}: {mistakes} of {turns} turns lost more than their margin.",
            seat=seat,
            mistakes=sum(own),
            turns=len(own),
        )
        yield from wrap(line)
