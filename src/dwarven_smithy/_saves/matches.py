"""Matches to and from their saved layout.

Nothing is replayed on loading: a save holds its current state and its events, so that it opens,
log and all, after a rule is corrected.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from typing import Literal, NamedTuple

from dwarven_smithy._api import Rules, State, deal
from dwarven_smithy._base.words import brief
from dwarven_smithy._engine.table.board import Journal, board_of
from dwarven_smithy._engine.turn.deal import Setup, checked_setup
from dwarven_smithy._records.actions import Action
from dwarven_smithy._records.events import Event, PhaseBegan, Refined, RoundBegan, TurnBegan
from dwarven_smithy._records.frozen import FrozenMap
from dwarven_smithy._saves import layout
from dwarven_smithy._saves.migrations import Migrations
from dwarven_smithy._saves.records import record_reader, to_json
from dwarven_smithy._saves.states import read_state, saved_state
from dwarven_smithy._saves.strict import at, fault, saved_as

_ROUTINE = (RoundBegan, TurnBegan, PhaseBegan, Refined)


class Entry(NamedTuple):
    """What made one revision of a match."""

    seat: int
    kind: Literal["act", "undo", "resign", "leave"]
    action: Action | None
    events: tuple[Event, ...]
    # Whether it let somebody learn something, so that it cannot be undone.
    revealing: bool


class History(NamedTuple):
    """All that is kept of a match."""

    start: Setup | State
    entries: Sequence[Entry]
    state: State
    # Some states of earlier revisions, which then need no replay.
    states: Mapping[int, State] = FrozenMap()
    # Whether stored rows have `state` in today's form, so that the next may hold only its changes.
    continues_rows: bool = False
    # What the plugins did before the first decision.
    opening: tuple[Event, ...] = ()

    @property
    def rules(self) -> Rules:
        return self.state.rules


def begun(start: Setup | State) -> History:
    """A match before its first move."""
    if isinstance(start, State):
        return History(start, (), start, continues_rows=True)
    state = deal(start, journal := Journal(None))
    # The deal and the first turn's routine show in the first view, and go without saying.
    events = journal.events
    first = next((n for n, event in enumerate(events) if type(event) is RoundBegan), len(events))
    opening = (*events[:first], *(e for e in events[first:] if not isinstance(e, _ROUTINE)))
    return History(start, (), state, continues_rows=True, opening=opening)


def saved_match(match: History) -> layout.SavedMatch:
    start = match.start
    saved = layout.SavedMatch(
        setup=saved_setup(start, match.opening) if isinstance(start, Setup) else None,
        start=saved_state(start) if isinstance(start, State) else None,
        moves=[saved_entry(entry, match.rules) for entry in match.entries],
        state=saved_state(match.state),
    )
    for revision, state in islice(match.states.items(), 1):
        saved["undo_floor"] = {"revision": revision, "state": saved_state(state)}
    return saved


def saved_setup(setup: Setup, opening: tuple[Event, ...]) -> layout.SavedSetup:
    players, seed, events = [*setup.names], str(setup.seed), to_json(opening, setup.rules)
    return saved_as(layout.SavedSetup, setup, players=players, seed=seed, events=events)


def saved_entry(entry: Entry, rules: Rules) -> layout.SavedEntry:
    action, events = to_json((entry.action, entry.events), rules)
    return saved_as(layout.SavedEntry, entry, action=action, events=events)


def read_match(
    saved: layout.SavedMatch, rules: Rules, migrations: Migrations, path: str
) -> History:
    state = read_state(saved["state"], rules, migrations, f"{path}.state")
    start: Setup | State
    opening: tuple[Event, ...] = ()
    if saved["setup"] is not None and saved["start"] is None:
        start, opening = read_setup(saved["setup"], rules, f"{path}.setup")
    elif saved["start"] is not None and saved["setup"] is None:
        start = read_state(saved["start"], rules, migrations, f"{path}.start")
    else:
        raise fault(f"{path}.setup", "a match has either a `setup` or a `start`")
    entries = [
        read_entry(entry, rules, len(state.players), f"{path}.moves[{index}]")
        for index, entry in enumerate(saved["moves"])
    ]
    states = {}
    if floor := saved.get("undo_floor"):
        where, revision = f"{path}.undo_floor", floor["revision"]
        if not 0 < revision < len(entries):
            raise fault(f"{where}.revision", f"{brief(revision)} is no earlier revision")
        states[revision] = read_state(floor["state"], rules, migrations, f"{where}.state")
    history = History(start, entries, state, states, False, opening)
    return checked_history(history, path)


def read_entry(saved: layout.SavedEntry, rules: Rules, seats: int, path: str) -> Entry:
    reader = record_reader(rules, seats)
    seat, kind, written = saved["seat"], saved["kind"], saved["action"]
    if seat not in range(seats):
        raise fault(f"{path}.seat", f"there is no seat {brief(seat)}")
    # A migration, now or before the match was last saved, may have dropped a plugin's action.
    was_dropped = rules.plugins and written is None
    if (written is None) == (kind == "act") and not was_dropped:
        raise fault(f"{path}.action", "a move has an action exactly when its kind is 'act'")
    action = None if written is None else reader.action(written, f"{path}.action")
    events = tuple(reader.event(e, f"{path}.events[{n}]") for n, e in enumerate(saved["events"]))
    return Entry(seat, kind, action, events, saved["revealing"])


def checked_history(history: History, path: str) -> History:
    start, state, board = history.start, history.state, board_of(history.state)
    if isinstance(start, Setup):
        names, first_player, first_turn = start.names, start.first_player, 1
    else:
        first = board_of(start)
        names, first_player, first_turn = first.names, first.turn.first_player, first.turn.number
    if (tuple(names), first_player) != (tuple(board.names), board.turn.first_player):
        raise fault(f"{path}.state", "its players are not those that the match began with")
    for index, message in _history_faults(history.entries, first_turn, state):
        raise fault(f"{path}.moves[{index}]", message, "impossible-save")
    return history


def _history_faults(
    entries: Sequence[Entry], first_turn: int, state: State
) -> Iterator[tuple[int, str]]:
    """The faults of a history that no correction of a rule could explain."""
    standing: list[Entry] = []
    for index, entry in enumerate(entries):
        if entry.kind == "act":
            standing.append(entry)
        elif entry.kind == "leave":
            standing.append(entry)
            if entry.seat not in board_of(state).turn.left or not entry.revealing:
                yield index, "a seat that leaves is out for good"
        elif entry.kind == "resign":
            if index != len(entries) - 1 or not state.is_over:
                yield index, "resigning ends the match"
        elif (
            not standing
            or (undone := standing.pop()).revealing
            or not undone.seat == entries[index - 1].seat == entry.seat
        ):
            yield index, "there is no action of that seat to undo"
    turns = [e.turn for entry in standing for e in entry.events if isinstance(e, TurnBegan)]
    # A plugin's set-up may end in any turn, but the base game's ends in the first.
    last = turns[-1] if turns else first_turn
    if last != board_of(state).turn.number and (turns or not state.rules.plugins):
        yield len(entries), f"the moves end in turn {last}, not in {board_of(state).turn.number}"


def read_setup(
    saved: layout.SavedSetup, rules: Rules, path: str
) -> tuple[Setup, tuple[Event, ...]]:
    if not re.fullmatch("-?[0-9]{1,400}", seed := saved["seed"]):
        raise fault(f"{path}.seed", f"expected digits, not {brief(seed)}")
    with at(path):
        decks = saved["guild_deck"], saved["resource_deck"]
        setup = checked_setup(rules, saved["players"], int(seed), saved["first_player"], *decks)
    read, events = record_reader(rules, len(setup.names)).event, saved.get("events", ())
    return setup, tuple(read(event, f"{path}.events[{n}]") for n, event in enumerate(events))
