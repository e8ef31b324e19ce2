"""`dwarven-smithy review`: the turns that lost a game, and what was better."""

from __future__ import annotations

import argparse
from collections.abc import Iterator, Sequence

import dwarven_smithy as ds
from dwarven_smithy._cli.arguments import add_plugin_argument, as_typed, plugin_flags
from dwarven_smithy._cli.language import add_language_argument
from dwarven_smithy._cli.progress import progress_bar
from dwarven_smithy._cli.replay import add_hand_arguments, opened, witness_of, write_page
from dwarven_smithy._language.narration import Narrator, as_sentence
from dwarven_smithy._pages.verdicts import verdict
from dwarven_smithy._render.cells import pad, width, wrap
from dwarven_smithy.analysis import TurnReview, review
from dwarven_smithy.analysis._review import turning_points


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("file", metavar="FILE", help="a saved match, or its text record")
    add("--html", metavar="OUT", help="also write the replay page, with the graph and the plans")
    add_hand_arguments(parser, "only this seat's turns and cards, from 0")
    add("--seconds", type=float, metavar="S", help="for each turn; default: about 1")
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

    with progress_bar(count) as progress:
        turns = review(
            match, seed=options.seed, seconds=options.seconds, seat=options.seat, progress=progress
        )
    try:
        for line in _told(match, turns, words, options):
            print(line)
    finally:  # The page is wanted even if a pager has closed the pipe.
        if options.html is not None:
            write_page(witness, options, turns)
    return 0


def _told(
    match: ds.Match, turns: Sequence[TurnReview], words: Narrator, options: argparse.Namespace
) -> Iterator[str]:
    yield from wrap(as_sentence(words.describe(match.view(None))))
    yield from wrap(
        words.text("Each turn is judged by what its player knew, so luck is no mistake.")
    )
    titles = words.text("Played"), words.text("Better")
    column = max(map(width, titles)) + 4
    worst = turning_points(turns)
    for turn in worst:
        told = verdict(match, turn, words)
        yield from ("", *wrap(f"{told.heading}. {told.judgement}"))
        for title, steps in zip(titles, (told.played, told.better), strict=True):
            yield from wrap(" ".join(steps), lead=pad(f"  {title}:", column))
        again = [options.file, "--from", str(turn.revision), *plugin_flags(options)]
        yield f"  {words.text('Play on from here')}: dwarven-smithy play{as_typed(again)}"
    yield ""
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
