"""`dwarven-smithy demo`: bots play a whole game, and it is told turn by turn."""

from __future__ import annotations

import argparse
import secrets
from collections.abc import Iterator

import dwarven_smithy as ds
from dwarven_smithy._cli.arguments import (
    add_language_argument,
    add_rules_arguments,
    checked_wording,
    rules_from,
)
from dwarven_smithy._cli.bots import dwarves
from dwarven_smithy._engine.book.rulebook import usual_players
from dwarven_smithy._engine.table.board import board_of
from dwarven_smithy._engine.turn.deal import checked_names
from dwarven_smithy._language.catalogues import Language
from dwarven_smithy._language.narration import Narrator
from dwarven_smithy._render.layout import open_view
from dwarven_smithy._render.story import closing_lines, opening_events, opening_lines, story_lines
from dwarven_smithy.bots import GreedyBot
from dwarven_smithy.events import Bought, CoinsChanged, GameEnded, Sold, SoldToBank, TurnBegan


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--players", type=int, metavar="N", help="default: 2, if the rules allow")
    parser.add_argument("--seed", type=int, metavar="N", help="the same seed tells the same game")
    add_language_argument(parser)
    add_rules_arguments(parser)


def run(options: argparse.Namespace) -> int:
    rules = rules_from(options)
    seed = secrets.randbelow(100_000) if options.seed is None else options.seed
    players = usual_players(rules) if options.players is None else options.players
    seats = len(checked_names(rules.player_counts, players))
    state = ds.new_game(dwarves(seats), seed=seed, rules=rules)
    words = checked_wording(options.language, rules)
    print(words.text("A game between bots, from seed {seed}.", seed=seed))
    for line in _told(state, seed, options.language):
        print(line)
    return 0


def _told(state: ds.State, seed: int, language: Language) -> Iterator[str]:
    bots = [GreedyBot(seed=seed + seat) for seat in range(len(state.players))]
    start = open_view(state)
    words = Narrator(start, language)
    yield from opening_lines(start, words)
    purses = [player.coins for player in state.players]
    turn = opening_events(start)
    while state.to_act is not None:
        view = ds.view(state, state.to_act)
        state, events = ds.step(state, bots[state.to_act].choose(view, view.actions))
        for event in events:
            if isinstance(event, TurnBegan | GameEnded):
                yield from story_lines(turn, start, language)
                if turn and isinstance(turn[0], TurnBegan):
                    yield "  " + words.plural(
                        "Ends the turn with {count} coin.",
                        "Ends the turn with {count} coins.",
                        purses[turn[0].seat],
                    )
                turn = []
            # One step runs on into the next turn, so the state cannot say where a turn ended.
            elif isinstance(event, Sold | SoldToBank | CoinsChanged | Bought):
                team = board_of(state).team_of(event.seat)
                for seat in team.seats if team and team.shared_purse else (event.seat,):
                    purses[seat] += -event.coins if isinstance(event, Bought) else event.coins
            turn.append(event)
    yield ""
    yield from closing_lines(ds.view(state, None), words)
