"""`dwarven-smithy play`: a game against bots, or between friends at one keyboard."""

from __future__ import annotations

import argparse
import os

import dwarven_smithy as ds
from dwarven_smithy._base.files import decode, read_bytes
from dwarven_smithy._base.words import listed
from dwarven_smithy._cli.arguments import (
    add_language_argument,
    add_rules_arguments,
    checked_wording,
    plugin_flags,
    rules_from,
)
from dwarven_smithy._cli.bots import BOTS_HELP, bot_kinds
from dwarven_smithy._cli.table.display import welcome
from dwarven_smithy._cli.table.save_file import SaveFile
from dwarven_smithy._cli.table.screen import Screen
from dwarven_smithy._cli.table.seating import bot_kind, seat_names
from dwarven_smithy._cli.table.session import Session
from dwarven_smithy._engine.book.rulebook import rulebook_of
from dwarven_smithy._saves.rows import are_rows
from dwarven_smithy._saves.text import MAX_SAVE


def _names(text: str) -> list[str]:
    return [word.strip() for word in text.split(",")]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "file",
        nargs="?",
        metavar="FILE",
        help="the saved game to go on with, or where to save a new one; default: a new game in "
        "the first free smithy-N.json",
    )
    parser.add_argument("--players", type=int, metavar="N", help="seats; bots fill the free ones")
    parser.add_argument("--names", type=_names, metavar="ANN,BEN", help="the people who play")
    parser.add_argument("--bots", type=bot_kinds, metavar="KINDS", help=BOTS_HELP)
    parser.add_argument("--first", type=int, metavar="SEAT", help="who begins; default: 0")
    parser.add_argument("--seed", type=int, metavar="N", help="the same seed deals the same cards")
    parser.add_argument(
        "--from",
        dest="revision",
        type=int,
        metavar="REVISION",
        help="play on from this point of FILE, as `review` numbers it, in a new file",
    )
    add_language_argument(parser)
    add_rules_arguments(parser)


def run(options: argparse.Namespace) -> int:
    screen = Screen()
    try:
        path = options.file or (_unfinished(options, screen) if options.revision is None else None)
        if path is not None and not SaveFile.is_free(path):
            match, file = _resumed(path, options)
            words = checked_wording(options.language, match.state.rules)
            screen.say(
                words.text(
                    "Going on with the game in {file}. Type 'help' for help.", file=file.path
                )
            )
        elif options.revision is not None:
            raise ds.SmithyError("--from needs the file of a saved game", "bad-file")
        else:
            match, file = _begun(path, options, screen)
    except EOFError:
        return 0
    bots, flags = options.bots or (), plugin_flags(options)
    return Session(match, file, screen, options.seed, bots, flags, options.language).run()


def _unfinished(options: argparse.Namespace, screen: Screen) -> str | None:
    """The last game played here, if it is not over and the player wants to go on with it."""
    if not screen.is_interactive or (path := SaveFile.latest()) is None:
        return None
    try:
        match = ds.Match.load(path, plugins=options.plugins)
    except ds.SmithyError:
        return None
    if match.state.is_over or _differences(options, match):
        return None
    words = checked_wording(options.language, match.state.rules)
    status = ds.describe(match.view(None), match.state, language=options.language)
    screen.say(words.text("{file} holds an unfinished game. {status}.", file=path, status=status))
    answer = screen.ask(words.text("Go on with it? It is kept either way. [Y/n]") + " ")
    return None if answer.lower().startswith(("n", words.word("word", "no")[0])) else path


def _begun(
    path: str | None, options: argparse.Namespace, screen: Screen
) -> tuple[ds.Match, SaveFile]:
    rules = rules_from(options)
    words = checked_wording(options.language, rules)
    people = options.names or [words.word("a player's name", "Smith")]
    names = seat_names(rules, people, options.bots, options.players)
    match = ds.Match(names, seed=options.seed, rules=rules, first_player=options.first or 0)
    file = SaveFile.create(path, match) if path else SaveFile.numbered(match)
    screen.show(welcome(rules, options.language, screen.cells))
    screen.say(words.text("This new game is saved in {file} after every action.", file=file.path))
    if screen.is_interactive:  # The table would push all this off a small screen.
        screen.ask(words.text("Press Enter to begin.") + " ")
    return match, file


def _resumed(path: str, options: argparse.Namespace) -> tuple[ds.Match, SaveFile]:
    if not os.path.isfile(path):
        raise ds.SmithyError(f"{path} is not a file that a game can be kept in", "bad-file")
    # Read first: if the file changes between the two reads, it is then left alone.
    held = read_bytes(path, MAX_SAVE)
    match = ds.Match.load(path, plugins=options.plugins)
    if differing := _differences(options, match):
        raise ds.SmithyError(
            f"{path} holds a game that does not fit {listed(differing)}; give the file alone to go "
            "on with it, or name another file for a new game",
            "file-exists",
        )
    if options.revision is not None:
        branch = match.branch(options.revision)
        return branch, SaveFile.numbered(branch, os.path.dirname(path))
    if (text := decode(held).lstrip()).startswith("{") and not are_rows(text):
        return match, SaveFile(path, held)
    # Rows are a server's, and a record may have comments that saving would drop.
    return match, SaveFile.numbered(match)


def _differences(options: argparse.Namespace, match: ds.Match) -> list[str]:
    """The flags that ask for another game. Those that began this one may be given again."""
    view = match.view(None)
    rules, names = view.rules, [player.name for player in view.players]
    kinds = list(filter(None, map(bot_kind, names)))
    saved = {
        "players": len(names),
        "names": [name for name in names if not bot_kind(name)],
        "bots": kinds[: len(options.bots or ())],
        "first": view.first_player,
        "seed": getattr(match.__getstate__().start, "seed", None),
        "variant": rules.variant,
        "last_round": rules.last_round,
    }
    differing = [name for name in saved if getattr(options, name) not in (None, saved[name])]
    if options.cards is not None or options.edition is not None or options.plugins or options.add:
        asked, kept = rulebook_of(rules_from(options)).given, rulebook_of(rules).given
        if options.plugins and asked.plugins != kept.plugins:
            differing.append("plugin")
        # A plugin's cards are in the save, whether or not the plugin is named again.
        others = {*asked.cards} ^ {*kept.cards}
        if any(":" not in card.id or card.id in options.added for card in others):
            given = [
                n for n in ("add", "cards", "edition") if getattr(options, n) not in (None, [])
            ]
            differing += given[:1]
    return [f"--{name.replace('_', '-')}" for name in differing]
