"""Matches to and from their saved layout.

Nothing is replayed on loading: a save holds its current state and its events, so that it opens,
log and all, after a rule is corrected.
"""

from __future__ import annotations

import re

from dwarven_smithy._engine.deal import Setup, checked_setup
from dwarven_smithy._match.history import Move, check_moves
from dwarven_smithy._match.match import Match
from dwarven_smithy._records.state import State
from dwarven_smithy._records.words import brief
from dwarven_smithy._rules.rules import Rules
from dwarven_smithy._saves import layout
from dwarven_smithy._saves.migrations import Migrations
from dwarven_smithy._saves.records import RecordReader, to_json
from dwarven_smithy._saves.states import read_state, saved_state
from dwarven_smithy._saves.strict import at, fault


def saved_match(match: Match) -> layout.SavedMatch:
    start, book = match._start, match.state.rules._book
    setup = None
    if isinstance(start, Setup):
        setup = layout.SavedSetup(
            start.names, str(start.seed), start.first_player, start.guild_deck, start.resource_deck
        )
    moves = tuple(
        layout.SavedMove(
            move.seat,
            move.kind,
            None if move.action is None else to_json(move.action, book),
            tuple(to_json(event, book) for event in move.events),
            move.revealing,
        )
        for move in match._moves()
    )
    first = saved_state(start) if isinstance(start, State) else None
    return layout.SavedMatch(setup, first, moves, saved_state(match.state))


def read_match(saved: layout.SavedMatch, rules: Rules, migrations: Migrations, path: str) -> Match:
    state = read_state(saved.state, rules, migrations, f"{path}.state")
    start: Setup | State
    if saved.setup is not None and saved.start is None:
        start = _read_setup(saved.setup, rules, f"{path}.setup")
        names, first_player = start.names, start.first_player
    elif saved.start is not None and saved.setup is None:
        start = read_state(saved.start, rules, migrations, f"{path}.start")
        names, first_player = tuple(p.name for p in start.players), start._turn.first_player
    else:
        raise fault(f"{path}.setup", "a match has either a `setup` or a `start`")
    if (names, first_player) != (tuple(p.name for p in state.players), state._turn.first_player):
        raise fault(f"{path}.state", "its players are not those that the match began with")

    reader, moves = RecordReader(rules._book, len(names)), []
    for index, move in enumerate(saved.moves):
        where = f"{path}.moves[{index}]"
        if move.seat not in range(len(names)):
            raise fault(f"{where}.seat", f"there is no seat {brief(move.seat)}")
        # A plugin's migration may have dropped an action that it no longer has.
        if (move.action is None) == (move.kind == "act") and not (migrations and not move.action):
            raise fault(f"{where}.action", "a move has an action exactly when its kind is 'act'")
        action = None if move.action is None else reader.action(move.action, f"{where}.action")
        events = [reader.event(e, f"{where}.events[{n}]") for n, e in enumerate(move.events)]
        moves.append(Move(move.seat, move.kind, action, tuple(events), move.revealing))
    first_turn = 1 if isinstance(start, Setup) else start._turn.number
    for index, message in check_moves(moves, first_turn, state):
        raise fault(f"{path}.moves[{index}]", message, "impossible-save")
    return Match._restored(start, moves, state)


def _read_setup(saved: layout.SavedSetup, rules: Rules, path: str) -> Setup:
    if not re.fullmatch("-?[0-9]{1,400}", saved.seed):
        raise fault(f"{path}.seed", f"expected digits, not {brief(saved.seed)}")
    with at(path):
        return checked_setup(
            *(rules, saved.players, int(saved.seed), saved.first_player),
            *(saved.guild_deck, saved.resource_deck),
        )
