"""`dwarven-smithy replay`: tells a saved match, as text or as a page."""

from __future__ import annotations

import argparse
import os
from collections.abc import Iterator, Sequence
from itertools import chain

import dwarven_smithy as ds
from dwarven_smithy._base.files import check_target, write_atomically
from dwarven_smithy._base.words import printable
from dwarven_smithy._cli.arguments import (
    add_language_argument,
    add_plugin_argument,
    checked_wording,
)
from dwarven_smithy._language.catalogues import Language
from dwarven_smithy._language.narration import Narrator
from dwarven_smithy._pages.replay import Witness, replay_page
from dwarven_smithy._render.cells import wrap
from dwarven_smithy._render.story import closing_lines, opening_lines, story_lines
from dwarven_smithy._render.text import table_text
from dwarven_smithy.analysis import TurnReview


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="a saved match, or its text record")
    parser.add_argument("--html", metavar="OUT", help="write a page that steps through the game")
    who = add_hand_arguments(parser, "only what this seat knew, from 0")
    who.add_argument("--spectator", action="store_true", help="only what was public")
    add_plugin_argument(parser)
    add_language_argument(parser)


def add_hand_arguments(
    parser: argparse.ArgumentParser, about_seat: str
) -> argparse._MutuallyExclusiveGroup:
    who = parser.add_mutually_exclusive_group()
    who.add_argument("--seat", type=int, metavar="N", help=about_seat)
    who.add_argument(
        "--all-hands", action="store_true", help="show every hand, even if the game is not over"
    )
    parser.set_defaults(spectator=False)
    return who


def witness_of(match: ds.Match, options: argparse.Namespace) -> Witness:
    """Unless the flags say otherwise, the hands are secret until the game is over."""
    is_open = match.state.is_over and options.seat is None and not options.spectator
    return Witness(match, options.seat, sees_all=options.all_hands or is_open)


def run(options: argparse.Namespace) -> int:
    witness = witness_of(opened(options), options)
    if options.html is None:
        for line in _told(witness, options.language):
            print(line)
    else:
        write_page(witness, options)
    return 0


def opened(options: argparse.Namespace) -> ds.Match:
    match = ds.Match.load(options.file, plugins=options.plugins)
    checked_wording(options.language, match.state.rules)
    if options.html is not None:
        check_target(options.html, "web page", inputs=[options.file])
    return match


def write_page(
    witness: Witness, options: argparse.Namespace, review: Sequence[TurnReview] = ()
) -> None:
    match, language = witness.match, options.language
    page = replay_page(
        match, witness.seat, sees_all=witness.sees_all, language=language, review=review
    )
    write_atomically(options.html, page)
    if os.path.isfile(options.html) and not options.html.startswith("/dev/"):
        words = Narrator(match.state, language)
        done = words.text(
            "Wrote {file}: {outlook}.", file=options.html, outlook=witness.outlook(words)
        )
        print(printable(done))


def _told(witness: Witness, language: Language) -> Iterator[str]:
    last, revisions = witness.view(witness.match.revision), range(witness.match.revision + 1)
    words = Narrator(last, language)
    try:
        opening = opening_lines(witness.view(0), words)
    except ds.SmithyError as error:
        if error.code != "history-changed":
            raise
        # A rule has been corrected since. The save still holds the events, but not the deal.
        opening = wrap(
            words.text("Its deal is left out, because the rules have changed since it was saved.")
        )
        revisions = revisions[1:]
    yield from wrap(words.text("This replay shows {outlook}.", outlook=witness.outlook(words)))
    yield from opening
    yield from story_lines(chain.from_iterable(map(witness.events, revisions)), last, language)
    yield ""
    if last.is_over:
        yield from closing_lines(last, words)
    else:
        yield from (words.text("The game is not over. This is how it stands."), "")
        yield table_text(last, language)
