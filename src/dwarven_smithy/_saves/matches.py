"""Matches to and from their saved layout.

Nothing is replayed on loading: a save holds its current state and its events, so that it opens,
log and all, after a rule is corrected.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from dwarven_smithy._engine import Rules, Setup, State, checked_setup, rulebook_of, tableau_of
from dwarven_smithy._records.actions import Action
from dwarven_smithy._records.events import Event, TurnBegan
from dwarven_smithy._records.words import brief
from dwarven_smithy._saves import layout
from dwarven_smithy._saves.migrations import Migrations
from dwarven_smithy._saves.records import record_reader, to_json
from dwarven_smithy._saves.states import read_state, saved_state
from dwarven_smithy._saves.strict import at, fault


class Entry(NamedTuple):
    """What made one revision of a match."""

    seat: int
    kind: Literal["act", "undo", "resign"]
    action: Action | None
    events: tuple[Event, ...]
    # Whether it let somebody learn something, so that it cannot be undone.
    revealing: bool


class History(NamedTuple):
    """All that is kept of a match."""

    start: Setup | State
    entries: Sequence[Entry]
    state: State

    @property
    def rules(self) -> Rules:
        return self.state.rules


def saved_match(match: History) -> layout.SavedMatch:
    start, book = match.start, rulebook_of(match.rules)
    setup = None
    if isinstance(start, Setup):
        setup = layout.SavedSetup(
            start.names, str(start.seed), start.first_player, start.guild_deck, start.resource_deck
        )
    entries = tuple(
        layout.SavedEntry(seat, kind, to_json(action, book), to_json(events, book), revealing)
        for seat, kind, action, events, revealing in match.entries
    )
    first = saved_state(start) if isinstance(start, State) else None
    return layout.SavedMatch(setup, first, entries, saved_state(match.state))


def read_match(
    saved: layout.SavedMatch, rules: Rules, migrations: Migrations, path: str
) -> History:
    state = read_state(saved.state, rules, migrations, f"{path}.state")
    start: Setup | State
    if saved.setup is not None and saved.start is None:
        start = _read_setup(saved.setup, rules, f"{path}.setup")
        names, first_player = start.names, start.first_player
    elif saved.start is not None and saved.setup is None:
        start = read_state(saved.start, rules, migrations, f"{path}.start")
        names, first_player = (
            tuple(p.name for p in start.players),
            tableau_of(start).turn.first_player,
        )
    else:
        raise fault(f"{path}.setup", "a match has either a `setup` or a `start`")
    if (names, first_player) != (
        tuple(p.name for p in state.players),
        tableau_of(state).turn.first_player,
    ):
        raise fault(f"{path}.state", "its players are not those that the match began with")

    reader, entries = record_reader(rulebook_of(rules), len(names)), []
    for index, entry in enumerate(saved.moves):
        where = f"{path}.moves[{index}]"
        if entry.seat not in range(len(names)):
            raise fault(f"{where}.seat", f"there is no seat {brief(entry.seat)}")
        # A plugin's migration may have dropped an action that it no longer has.
        was_dropped = migrations and entry.action is None
        if (entry.action is None) == (entry.kind == "act") and not was_dropped:
            raise fault(f"{where}.action", "a move has an action exactly when its kind is 'act'")
        action = None if entry.action is None else reader.action(entry.action, f"{where}.action")
        events = [reader.event(e, f"{where}.events[{n}]") for n, e in enumerate(entry.events)]
        entries.append(Entry(entry.seat, entry.kind, action, tuple(events), entry.revealing))
    first_turn = 1 if isinstance(start, Setup) else tableau_of(start).turn.number
    for index, message in _history_faults(entries, first_turn, state):
        raise fault(f"{path}.moves[{index}]", message, "impossible-save")
    return History(start, entries, state)


def _history_faults(
    entries: Sequence[Entry], first_turn: int, state: State
) -> Iterator[tuple[int, str]]:
    """The faults of a history that no correction of a rule could explain."""
    standing: list[Entry] = []
    for index, entry in enumerate(entries):
        if entry.kind == "act":
            standing.append(entry)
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
    if last != tableau_of(state).turn.number and (turns or not state.rules.plugins):
        yield len(entries), f"the moves end in turn {last}, not in {tableau_of(state).turn.number}"


def _read_setup(saved: layout.SavedSetup, rules: Rules, path: str) -> Setup:
    if not re.fullmatch("-?[0-9]{1,400}", saved.seed):
        raise fault(f"{path}.seed", f"expected digits, not {brief(saved.seed)}")
    with at(path):
        return checked_setup(
            *(rules, saved.players, int(saved.seed), saved.first_player),
            *(saved.guild_deck, saved.resource_deck),
        )
