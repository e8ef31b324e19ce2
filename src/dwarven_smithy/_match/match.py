"""A game with its history, for servers and user interfaces."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

import attrs

from dwarven_smithy._engine import (
    Journal,
    Rules,
    Setup,
    State,
    View,
    apply,
    checked_seat,
    checked_setup,
    deal,
    journaled,
    resigned,
    rules_or_default,
    view,
)
from dwarven_smithy._formats.files import FilePath, decode, read_bytes, write_atomically
from dwarven_smithy._formats.notation import parse_action
from dwarven_smithy._match.revisions import Revision
from dwarven_smithy._records.actions import Action
from dwarven_smithy._records.events import Event, Undone
from dwarven_smithy._records.frozen import Immutable
from dwarven_smithy._records.words import brief, whole
from dwarven_smithy._saves.match_records import at_line, bad_line, read_record, write_record
from dwarven_smithy._saves.matches import Entry, History
from dwarven_smithy._saves.text import MAX_SAVE, read_save, write_save
from dwarven_smithy.errors import (
    IllegalActionError,
    RulesError,
    SmithyError,
    StaleRevisionError,
    UndoError,
    WrongSeatError,
)


@attrs.frozen(init=False, eq=False, repr=False, getstate_setstate=False)
class Match(Immutable):
    """A frozen game with its history. `act`, `undo` and `resign` return a new match.

    It takes the arguments of `new_game`, or a `State` to start from. It holds every secret: send a
    seat only `view` and `log`.
    """

    state: State
    """The game as it stands."""
    _start: Setup | State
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
        arguments = (seed, first_player, guild_deck, resource_deck)
        start: Setup | State
        if isinstance(players, State):
            is_dealt = seed is not None or first_player or [*guild_deck, *resource_deck]
            if is_dealt or rules not in (None, players.rules):
                raise RulesError("a match that starts from a state takes no other arguments")
            start = state = players
        else:
            start = checked_setup(rules_or_default(rules), players, *arguments)
            state = deal(start)
        self.__attrs_init__(state, start, Revision(None, None, state))

    @property
    def revision(self) -> int:
        """0 at the start, and one more for each action, undo or resignation."""
        return self._latest.number

    def act(self, seat: int, action: Action, revision: int | None = None) -> Match:
        """Take an action for `seat`, if the match is still at `revision`.

        :raises StaleRevisionError: if it is not.
        :raises WrongSeatError: if another seat is to decide.
        :raises IllegalActionError: as `apply` does.
        """
        seat = self._checked(seat, revision)
        to_act = self.state.to_act
        if to_act is not None and seat != to_act:
            message = f"seat {to_act} is to decide, not seat {seat}"
            raise WrongSeatError(message, seat=seat, to_act=to_act)
        journal = Journal(seat)
        state = journaled(self.state, action, journal)
        entry = Entry(seat, "act", action, tuple(journal.events), journal.used_secrets)
        return self._after(entry, state)

    def can_undo(self, seat: int) -> bool:
        """Whether the seat's last action is one that `undo` may take back."""
        return self._why_no_undo(self._checked(seat, None)) is None

    def undo(self, seat: int, revision: int | None = None) -> Match:
        """Take back the seat's last action. The revision still rises.

        :raises UndoError: if that action revealed something, or another seat has decided since.
        """
        seat = self._checked(seat, revision)
        if refusal := self._why_no_undo(seat):
            raise refusal
        undone = self._latest.standing.number
        entry = Entry(seat, "undo", None, (Undone(seat=seat, revision=undone),), False)
        return self._after(entry, self.state_at(undone - 1))

    def resign(self, seat: int, revision: int | None = None) -> Match:
        """End the match, whoever is to act. It is scored as it stands, and `seat` cannot win."""
        seat = self._checked(seat, revision)
        if self.state.is_over:
            raise IllegalActionError("the game is over", "game-over")
        journal = Journal(seat)
        state = resigned(self.state, seat, journal)
        return self._after(Entry(seat, "resign", None, tuple(journal.events), True), state)

    def view(self, seat: int | None) -> View:
        """What `seat` knows now. ``None`` is a spectator."""
        return view(self.state, seat)

    def log(self, seat: int | None, since: int = 0, until: int | None = None) -> tuple[Event, ...]:
        """The events that `seat` is told, from the revisions after `since` up to `until`.

        The log only grows: an undo adds an `Undone` event.
        """
        if seat is not None:
            seat = self._checked(seat, None)
        told = (event.for_seat(seat) for event in self.events(since, until))
        return tuple(event for event in told if event is not None)

    def events(self, since: int = 0, until: int | None = None) -> tuple[Event, ...]:
        """As `log`, with every secret."""
        last = self._latest if until is None else self._revision(until)
        self._revision(since)
        return tuple(e for r in last.since(since) if r.entry for e in r.entry.events)

    def state_at(self, n: int) -> State:
        """The state at revision `n`.

        A loaded match replays its moves for this. If a rule has been corrected since, and they no
        longer lead to the saved state, it raises an error with the code ``history-changed``.
        """
        revision = self._revision(n)
        if revision.state is None:
            self._replay()
        assert revision.state is not None
        return revision.state

    def record(self) -> str:
        """A readable text that replays the match: the set-up, and then one action a line."""
        self._replay()  # Raises if the record would replay to another game.
        return write_record(self.__getstate__())

    @staticmethod
    def from_record(
        text: str, *, rules: Rules | None = None, plugins: Iterable[object] = ()
    ) -> Match:
        """Replay a `record`. `rules` and `plugins` are as for `loads`.

        :raises RecordError: with the number of the first bad line, and the reason.
        """
        start, lines = read_record(text, rules, plugins)
        match = restored(start)
        for number, seat, written in lines:
            with at_line(number):
                match = _played(match, seat, written)
        return match

    def save(self, path: FilePath) -> None:
        """Write ``dumps(match)`` to a file, atomically."""
        write_atomically(path, write_save(self.__getstate__()))

    def save_record(self, path: FilePath) -> None:
        """Write the `record` to a file, atomically."""
        write_atomically(path, self.record())

    @staticmethod
    def load(
        path: FilePath, *, rules: Rules | None = None, plugins: Iterable[object] = ()
    ) -> Match:
        """Open a file that `save` or `save_record` wrote."""
        data = read_bytes(path, MAX_SAVE)
        try:
            text = decode(data)
        except UnicodeDecodeError as error:
            line = data.count(b"\n", 0, error.start) + 1
            raise bad_line(line, "it is not Unicode text; save the file as UTF-8") from None
        if text.lstrip("\ufeff \t\r\n").startswith(("{", "[")):
            return restored(read_save(text, History, rules, plugins))
        return Match.from_record(text, rules=rules, plugins=plugins)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Match):
            return NotImplemented
        return (self.state, self._start) == (other.state, other._start) and (
            self._latest is other._latest or self._entries() == other._entries()
        )

    def __hash__(self) -> int:
        return hash((self.state, self.revision))

    def __getstate__(self) -> History:
        """What pickles, saves and records keep."""
        return History(self._start, self._entries(), self.state)

    def __setstate__(self, history: History) -> None:
        start, entries, state = history
        latest = Revision(None, None, start if isinstance(start, State) else None)
        for entry in entries:
            latest = Revision(latest, entry, None)
        latest.state, latest.awaits_replay = state, bool(entries)
        self.__attrs_init__(state, start, latest)

    def __repr__(self) -> str:
        return f"<Match at revision {self.revision}: {repr(self.state)[1:]}"

    def _entries(self) -> list[Entry]:
        return [revision.entry for revision in self._latest.since(0) if revision.entry]

    def _after(self, entry: Entry, state: State) -> Match:
        return _assembled(state, self._start, Revision(self._latest, entry, state))

    def _checked(self, seat: object, revision: object) -> int:
        checked = checked_seat(seat, len(self.state.players))
        if revision is not None and whole(revision) != self.revision:
            message = f"the match is at revision {self.revision}, not {brief(revision)}"
            raise StaleRevisionError(message, revision=revision, current=self.revision)
        return checked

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
        for other in {entry.seat, latest.seat} - {seat}:
            return UndoError(f"seat {other} has decided since", "another-seat-decided")
        if entry.revealing:
            return UndoError("your last action revealed something", "learned-something")
        try:
            self.state_at(self._latest.standing.number - 1)
        except SmithyError as error:
            return UndoError(str(error), error.code)
        return None

    def _replay(self) -> None:
        """Fill in the states of a loaded match, but only if they lead to the saved one."""
        revisions = self._latest.since(-1)
        saved = next((revision for revision in revisions if revision.awaits_replay), None)
        if saved is None:
            return
        changed = SmithyError(
            "the earlier states of this match cannot be reached: under today's rules its moves "
            "do not lead to its saved state",
            "history-changed",
        )
        try:
            start = self._start
            states = [deal(start) if isinstance(start, Setup) else start]
            for revision in revisions[1 : saved.number + 1]:
                states.append(_replayed(revision, states))
        except (IllegalActionError, RulesError) as error:
            raise changed from error
        if states[-1] != saved.state:
            raise changed
        for revision, state in zip(revisions, states, strict=False):
            revision.state = state
        saved.awaits_replay = False


def _replayed(revision: Revision, earlier: Sequence[State]) -> State:
    entry = revision.entry
    assert entry is not None
    if entry.kind == "undo":
        return earlier[revision.standing.number]
    if entry.kind == "resign":
        return resigned(earlier[-1], entry.seat, Journal(entry.seat))
    if entry.action is None or entry.seat != earlier[-1].to_act:
        raise IllegalActionError(f"seat {entry.seat} could not make revision {revision.number}")
    return apply(earlier[-1], entry.action)


def _played(match: Match, seat: int, written: str) -> Match:
    """The match after one line of a record."""
    if written.lower() == "(undo)":
        return match.undo(seat)
    if written.lower() == "(resign)":
        return match.resign(seat)
    return match.act(seat, parse_action(written, match.state.rules))


def restored(history: History) -> Match:
    match = object.__new__(Match)
    match.__setstate__(history)
    return match


def _assembled(state: State, start: Setup | State, latest: Revision) -> Match:
    match = object.__new__(Match)
    match.__attrs_init__(state, start, latest)
    return match
