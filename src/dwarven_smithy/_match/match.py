"""A game with its history, for servers and user interfaces."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Literal, overload

import attrs

from dwarven_smithy._api import Rules, State, View, journaled, turned_to, view
from dwarven_smithy._base.files import FilePath, decode, read_bytes, write_atomically
from dwarven_smithy._base.words import brief, whole
from dwarven_smithy._build.rules import rules_for_a_new_game
from dwarven_smithy._engine.table.board import Journal, board_of, checked_seat
from dwarven_smithy._engine.turn.deal import Setup, checked_setup
from dwarven_smithy._language.notation import parse_action
from dwarven_smithy._match.timeline import Revision, Timeline, departed, history_changed
from dwarven_smithy._match.updates import News, update
from dwarven_smithy._records.actions import Action
from dwarven_smithy._records.events import Drew, Event, Undone
from dwarven_smithy._records.frozen import Immutable
from dwarven_smithy._saves.match_records import at_line, bad_line, read_record, write_record
from dwarven_smithy._saves.matches import Entry, History, begun, saved_setup
from dwarven_smithy._saves.rows import RowWriter, are_rows, read_rows
from dwarven_smithy._saves.text import MAX_SAVE, read_save, write_save
from dwarven_smithy._saves.update_layout import BriefUpdate, Update
from dwarven_smithy.errors import (
    IllegalActionError,
    RulesError,
    SmithyError,
    StaleRevisionError,
    UndoError,
    WrongSeatError,
)

_MAX_UNDOS = 10_000


@attrs.frozen(init=False, eq=False, repr=False, getstate_setstate=False)
class Match(Immutable):
    """A frozen game with its history. `act`, `undo`, `resign` and `leave` return a new match.

    It takes the arguments of `new_game`, or a `State` to start from. It holds every secret: send a
    seat only `update`, or `view` and `log`.
    """

    state: State
    """The game as it stands."""
    _timeline: Timeline
    _latest: Revision

    def __init__(
        self,
        players: int | Sequence[str] | State,
        *,
        seed: int | None = None,
        rules: Rules | None = None,
        first_player: int = 0,
        guild_deck: Iterable[str] = (),
        resource_deck: Iterable[str] = (),
    ) -> None:
        if isinstance(players, State):
            is_dealt = seed is not None or first_player or [*guild_deck, *resource_deck]
            if is_dealt or rules not in (None, players.rules):
                raise RulesError("a match that starts from a state takes no other arguments")
            self.__setstate__(begun(players))
        else:
            rules = rules_for_a_new_game(rules)
            setup = checked_setup(rules, players, seed, first_player, guild_deck, resource_deck)
            self.__setstate__(begun(setup))

    @property
    def revision(self) -> int:
        """0 at the start, and one more for each action, undo, resignation or leaving."""
        return self._latest.number

    def act(self, seat: int, action: Action, revision: int | None = None) -> Match:
        """Take an action for `seat`, if the match is still at `revision`.

        Where several seats decide at once, they may act in any order, and the others' answers do
        not make `revision` stale.

        :raises StaleRevisionError: if the match has moved on.
        :raises WrongSeatError: if the seat is not one of ``state.waiting``.
        :raises IllegalActionError: as `apply` does.
        """
        seat = self._checked(seat, revision)
        to_act = self.state.to_act
        if to_act is not None and seat not in self.state.waiting:
            message = f"seat {to_act} is to decide, not seat {seat}"
            raise WrongSeatError(message, seat=seat, to_act=to_act)
        journal = Journal(seat)
        state = journaled(turned_to(self.state, seat), action, journal)
        entry = Entry(seat, "act", action, tuple(journal.events), journal.used_secrets)
        return self._after(entry, state)

    def can_undo(self, seat: int) -> bool:
        """Whether the seat's last action is one that `undo` may take back."""
        return self._why_no_undo(self._checked(seat, None)) is None

    def undo(self, seat: int, revision: int | None = None) -> Match:
        """Take back the seat's last action. The revision still rises.

        :raises UndoError: if that action revealed something, or another seat has decided since, or
            the seat has undone 10,000 actions in this match.
        """
        seat = self._checked(seat, revision)
        if refusal := self._why_no_undo(seat):
            raise refusal
        return self._undone(seat)

    def resign(self, seat: int, revision: int | None = None) -> Match:
        """End the match, whoever is to act. It is scored as it stands, and `seat` cannot win."""
        return self._departed("resign", self._checked(seat, revision))

    def leave(self, seat: int, revision: int | None = None) -> Match:
        """Take `seat` out of the match, whoever is to act. It cannot win, and the others play on.

        Its turns are skipped, and whatever it is asked gets a passive answer. When only one player
        or team is left, that one wins.
        """
        return self._departed("leave", self._checked(seat, revision))

    @overload
    def update(
        self,
        seat: int | None,
        since: int | None = None,
        *,
        language: str = "en",
        brief: Literal[False] = False,
    ) -> Update: ...

    @overload
    def update(
        self, seat: int | None, since: int | None = None, *, language: str = "en", brief: bool
    ) -> BriefUpdate: ...

    def update(
        self,
        seat: int | None,
        since: int | None = None,
        *,
        language: str = "en",
        brief: bool = False,
    ) -> BriefUpdate:
        """All that a client needs after revision `since`, as plain data for `json.dumps`.

        It holds only what `seat` may know; ``None`` is a spectator. Leave `since` out for a client
        that has nothing yet, which is also sent the rules. :doc:`/reference/formats` has the keys.

        :param brief: Leave out what only a click needs: the greyed moves, and the reasons.
        """
        seat = None if seat is None else self._checked(seat, None)
        since = None if since is None else self._revision(since).number
        log = [
            (number, told)
            for number, event in self._events(since, self._latest)
            if (told := event.for_seat(seat)) is not None
        ]
        no_undo = None if seat is None else self._why_no_undo(seat)
        draws = self._draws_up_to(since, seat) if log and type(log[0][1]) is Drew else []
        news = News(revision=self.revision, since=since, why_no_undo=no_undo, log=log, draws=draws)
        return update(self.view(seat), news, language, brief=brief)

    def view(self, seat: int | None) -> View:
        """What `seat` knows now. ``None`` is a spectator."""
        return view(self.state, seat)

    def log(
        self, seat: int | None, since: int | None = None, until: int | None = None
    ) -> tuple[Event, ...]:
        """The events that `seat` is told, from the revisions after `since` up to `until`.

        Without `since`, it begins with what plugins did at set-up. The log only grows: an undo
        adds an `Undone` event.
        """
        if seat is not None:
            seat = self._checked(seat, None)
        told = (event.for_seat(seat) for event in self.events(since, until))
        return tuple(event for event in told if event is not None)

    def events(self, since: int | None = None, until: int | None = None) -> tuple[Event, ...]:
        """As `log`, with every secret."""
        last = self._latest if until is None else self._revision(until)
        since = None if since is None else self._revision(since).number
        return tuple(event for _, event in self._events(since, last))

    def branch(self, revision: int) -> Match:
        """The match as it was at `revision`, with its history, to play on from.

        It raises as `state_at` does. This match is not changed.
        """
        state, timeline = self.state_at(revision), self._timeline
        entries = self._entries()[: self._revision(revision).number]
        kept = (timeline.start, entries, state, timeline.stored)
        return restored(History(*kept, opening=timeline.opening))

    def state_at(self, n: int) -> State:
        """The state at revision `n`.

        A match keeps few states, and replays its moves for the others. If it was loaded from a
        save, and a rule has been corrected so that its moves no longer lead to the saved state,
        this raises an error with the code ``history-changed``.
        """
        revision = self._revision(n)
        is_current = revision.standing is self._latest.standing
        return self.state if is_current else self._timeline.state_of(revision)

    def record(self) -> str:
        """A readable text that replays the match: the set-up, and then one action a line."""
        if not self._timeline.replays_from(0):
            raise history_changed()
        return write_record(self.__getstate__())

    @staticmethod
    def from_record(
        text: str, *, rules: Rules | None = None, plugins: Iterable[object] = ()
    ) -> Match:
        """Replay a `record`. `rules` and `plugins` are as for `loads`.

        :raises RecordError: with the number of the first bad line, and the reason.
        """
        start, lines = read_record(text, rules, plugins)
        match: Match = restored(start)
        for number, seat, written in lines:
            with at_line(number):
                match = match._played(seat, written)
        return match

    def rows(self, since: int | None = None) -> list[str]:
        """Lines of JSON to append to a store: one for each revision after `since`.

        Without `since` they start at revision 0, whose row holds the rules and the deal. A row
        costs the same however long the match is. Like a save, it holds secrets.
        """
        timeline, last = self._timeline, None
        if since is not None:
            since = self._revision(since).number
            if timeline.continues_rows or since > timeline.loaded.number:
                last = self._state_if_known(self._revision(since))
        writer = RowWriter(self.state.rules, last)
        start = timeline.start
        setup = saved_setup(start, timeline.opening) if isinstance(start, Setup) else None
        return [
            writer.row(revision.number, revision.entry or setup, self._state_if_known(revision))
            for revision in self._latest.since(-1 if since is None else since)
        ]

    @staticmethod
    def from_rows(
        rows: Iterable[str | bytes], *, rules: Rules | None = None, plugins: Iterable[object] = ()
    ) -> Match:
        """Restore a match from all its `rows`, in order. `rules` and `plugins` are as for `loads`.

        If the last row was cut short, that move is lost, and a `UserWarning` says so.

        :raises SaveError: for any other damage, with the path to it.
        """
        return restored(read_rows(rows, rules, plugins))

    def save(self, path: FilePath) -> None:
        """Write ``dumps(match)`` to a file, atomically."""
        write_atomically(path, write_save(self.__getstate__()))

    def save_record(self, path: FilePath) -> None:
        """Write the `record` to a file, as `save` does."""
        write_atomically(path, self.record())

    @staticmethod
    def load(
        path: FilePath, *, rules: Rules | None = None, plugins: Iterable[object] = ()
    ) -> Match:
        """Open a file that `save` or `save_record` wrote, or one with the `rows` as its lines."""
        data = read_bytes(path, MAX_SAVE)
        try:
            text = decode(data)
        except UnicodeDecodeError as error:
            line = data.count(b"\n", 0, error.start) + 1
            raise bad_line(line, "it is not Unicode text; save the file as UTF-8") from None
        if not (json := text.lstrip()).startswith(("{", "[")):
            return Match.from_record(text, rules=rules, plugins=plugins)
        if are_rows(json):
            return restored(read_rows(text, rules, plugins))
        return restored(read_save(text, History, rules, plugins))

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Match):
            return NotImplemented
        return (self.state, self._timeline.start) == (other.state, other._timeline.start) and (
            self._latest is other._latest or self._entries() == other._entries()
        )

    def __hash__(self) -> int:
        return hash((self.state, self.revision))

    def __getstate__(self) -> History:
        """What pickles, saves and records keep."""
        timeline, floor, states = self._timeline, self._latest.undo_floor(), {}
        # If the moves no longer replay, the earliest state that an undo needs is stored too.
        has_floor = floor.number > 0 and floor is not self._latest.standing
        if has_floor and not timeline.replays_from(0) and timeline.reaches(floor):
            states[floor.number] = timeline.state_of(floor)
        kept = (timeline.start, self._entries(), self.state, states)
        return History(*kept, opening=timeline.opening)

    def __setstate__(self, history: History) -> None:
        timeline = Timeline(history)
        self.__attrs_init__(history.state, timeline, timeline.loaded)

    def __repr__(self) -> str:
        return f"<Match at revision {self.revision}: {repr(self.state)[1:]}"

    def _entries(self) -> list[Entry]:
        return [revision.entry for revision in self._latest.since(0) if revision.entry]

    def _events(self, since: int | None, last: Revision) -> list[tuple[int, Event]]:
        """The events after revision `since` up to `last`, each with its revision's number."""
        opening = [(0, event) for event in self._timeline.opening if since is None]
        moves = [(r.number, r.entry.events) for r in last.since(since or 0) if r.entry]
        return opening + [(number, event) for number, events in moves for event in events]

    def _draws_up_to(self, number: int | None, seat: int | None) -> list[Event]:
        """One player's draws in a row that end at revision `number`, as `seat` is told them."""
        draws: list[Event] = []
        revision = None if number is None else self._revision(number)
        while revision and revision.entry:
            for event in filter(None, (e.for_seat(seat) for e in reversed(revision.entry.events))):
                if type(event) is not Drew or (draws and event.seat != draws[0].seat):
                    return draws
                draws.insert(0, event)
            revision = revision.previous
        return draws

    def _after(self, entry: Entry, state: State) -> Match:
        latest, match = Revision(self._latest, entry), object.__new__(Match)
        self._timeline.note(latest, state)
        match.__attrs_init__(state, self._timeline, latest)
        return match

    def _departed(self, kind: Literal["resign", "leave"], seat: int) -> Match:
        if self.state.is_over:
            raise IllegalActionError("the game is over", "game-over")
        if seat in board_of(self.state).turn.left:
            raise IllegalActionError(f"seat {seat} has left already", "already-left", seat=seat)
        journal = Journal(seat)
        state = departed(self.state, kind, seat, journal)
        return self._after(Entry(seat, kind, None, tuple(journal.events), True), state)

    def _undone(self, seat: int) -> Match:
        undone = self._latest.standing.number
        entry = Entry(seat, "undo", None, (Undone(seat=seat, revision=undone),), False)
        return self._after(entry, self.state_at(undone - 1))

    def _played(self, seat: int, written: str) -> Match:
        """The match after one line of a record."""
        if written.lower() == "(undo)":
            # A record may be older than the limit.
            refusal = self._why_no_undo(self._checked(seat, None))
            if refusal and refusal.code != "too-many-undos":
                raise refusal
            return self._undone(seat)
        if written.lower() == "(resign)":
            return self.resign(seat)
        if written.lower() == "(leave)":
            return self.leave(seat)
        return self.act(seat, parse_action(written, self.state.rules))

    def _state_if_known(self, revision: Revision) -> State | None:
        return self.state_at(revision.number) if self._timeline.reaches(revision) else None

    def _checked(self, seat: object, revision: object) -> int:
        checked = checked_seat(seat, len(self.state.players))
        if revision is not None and not self._is_current(checked, whole(revision)):
            message = f"the match is at revision {self.revision}, not {brief(revision)}"
            raise StaleRevisionError(message, revision=revision, current=self.revision)
        return checked

    def _is_current(self, seat: int, number: int | None) -> bool:
        """Whether nothing has happened since, but for others answering what `seat` is asked too."""
        if number is None or not 0 <= number <= self.revision:
            return False
        later, state = self._latest, self.state
        while later.number > number and later.previous and later.entry:
            other, earlier = later.entry.seat, self._state_if_known(later.previous)
            if other == seat or earlier is None or other not in earlier.waiting + state.waiting:
                return False
            if seat not in earlier.waiting or seat not in state.waiting:
                return False
            later, state = later.previous, earlier
        return True

    def _revision(self, number: object) -> Revision:
        if (at := whole(number)) is None or not 0 <= at <= self.revision:
            message = f"there is no revision {brief(number)}; the match has 0 to {self.revision}"
            raise SmithyError(message, "no-such-revision", revision=number)
        return self._latest.at(at)

    def _why_no_undo(self, seat: int) -> UndoError | None:
        entry, latest = self._latest.standing.entry, self._latest.entry
        if self.state.is_over:
            return UndoError("the game is over", "game-over")
        if entry is None or latest is None:
            return UndoError("there is nothing to undo", "nothing-to-undo")
        # Another seat's move may have shown a card, so it counts even if it was undone.
        if others := {entry.seat, latest.seat} - {seat}:
            return UndoError(f"seat {min(others)} has decided since", "another-seat-decided")
        if entry.revealing:
            return UndoError("your last action revealed something", "learned-something")
        if not self._timeline.reaches(self._latest.standing.before):
            return UndoError(str(history_changed()), "history-changed")
        if self._latest.undos.get(seat, 0) >= _MAX_UNDOS:
            message = f"a seat may take back at most {_MAX_UNDOS:,} actions in a match"
            return UndoError(message, "too-many-undos", limit=_MAX_UNDOS)
        return None


def restored(history: History) -> Match:
    match = object.__new__(Match)
    match.__setstate__(history)
    return match


def checked_match(match: object) -> Match:
    if not isinstance(match, Match):
        raise SmithyError(f"expected a Match, not {brief(match)}", "not-a-match")
    return match


def standing_moves(match: Match) -> list[tuple[int, Entry]]:
    """The moves that were not undone, each with the revision that it was made at."""
    standing: list[tuple[int, Entry]] = []
    for before, entry in enumerate(match.__getstate__().entries):
        if entry.kind == "undo":
            standing.pop()
        else:
            standing.append((before, entry))
    return standing
