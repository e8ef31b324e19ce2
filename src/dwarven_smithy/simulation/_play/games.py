"""Plays one game between bots, and gives its data for tables and for learning."""

from __future__ import annotations

import contextlib
import math
import traceback
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import attrs

import dwarven_smithy as ds
from dwarven_smithy._api import deal, journaled
from dwarven_smithy._base.words import brief
from dwarven_smithy._engine.table.board import Journal, board_of
from dwarven_smithy._engine.turn.deal import Setup
from dwarven_smithy._match.match import checked_match, standing_moves
from dwarven_smithy._records.frozen import EngineMade, quick_constructor
from dwarven_smithy._records.options import MAX_PLAYERS
from dwarven_smithy.events import Crafted, TurnBegan
from dwarven_smithy.simulation._findings import Crash
from dwarven_smithy.simulation._play.plan import PlannedGame, RunPlan
from dwarven_smithy.simulation._play.watch import Watch

# Any number of winners can split this evenly.
WHOLE_WIN = math.lcm(*range(1, MAX_PLAYERS + 1))

_UNCHOSEN = object()


class Failure(NamedTuple):
    """A crash as it was caught. Only the few that are reported are worth a record."""

    seat: int | None
    # The seat again if its bot is at fault, and `None` if a plugin or the engine is.
    culprit: int | None
    action: object
    error: BaseException

    def report(self, game: BotGame) -> Crash:
        return Crash(
            game=game.planned.game,
            seed=game.planned.setup.seed,
            seat=self.seat,
            bot=None if self.seat is None else game.bots[self.seat],
            action=None if self.action is _UNCHOSEN else _notation(self.action),
            error="".join(traceback.format_exception_only(self.error)).strip(),
            traceback="".join(traceback.format_exception(self.error)),
            record=_record(game),
        )


@attrs.define
class BotGame:
    """A game as it went. The lists are by seat, but for the moves."""

    planned: PlannedGame
    bots: list[str]
    crafted: list[list[str]]
    # The lowest seat of each seat's team, so partners have the same number.
    teams: Sequence[int]
    moves: list[tuple[int, ds.Action]] = attrs.Factory(list)
    # Whose each turn was, by its number.
    turn_seats: dict[int, int] = attrs.Factory(dict)
    # It gathers the balance figures, which a tournament does not need.
    watch: Watch | None = None
    result: ds.Result | None = None
    failure: Failure | None = None
    # Parts of `WHOLE_WIN`. It stays empty if the game does not count.
    wins: Sequence[int] = ()

    @property
    def turns(self) -> list[int]:
        seats = list(self.turn_seats.values())
        return [seats.count(seat) for seat in range(len(self.bots))]

    def begin(self, state: ds.State) -> None:
        board = board_of(state)
        self.teams = [min((seat, *board.partners(seat))) for seat in board.seats]
        turn = board.turn
        for earlier in range(turn.number):
            self.turn_seats[turn.number - earlier] = (turn.seat - earlier) % len(self.bots)

    def follow(self, seat: int, action: ds.Action, events: Iterable[ds.Event]) -> None:
        self.moves.append((seat, action))
        for event in events:
            if type(event) is TurnBegan:
                self.turn_seats[event.turn] = event.seat
            elif type(event) is Crafted and event.card is not None:
                self.crafted[event.seat].append(event.card)

    def award(self, winners: Sequence[int]) -> None:
        """Rivals who tie split one win, and partners each have all that their team won."""
        teams = len({self.teams[seat] for seat in winners})
        if self.result is not None:
            teams += sum(team.won and not team.seats for team in self.result.teams)
        seats = range(len(self.bots))
        self.wins = [WHOLE_WIN // teams if seat in winners else 0 for seat in seats]


def play(plan: RunPlan, planned: PlannedGame) -> BotGame:
    entrants, seats = [plan.entrants[bot] for bot in planned.seating], range(plan.players)
    game = BotGame(planned, [entrant.name for entrant in entrants], [[] for _ in seats], seats)
    seat, action = None, _UNCHOSEN
    is_bots_doing = False
    try:
        state, bots = deal(planned.setup), []
        game.begin(state)
        game.watch = watch = None if plan.is_tournament else Watch(state)
        is_bots_doing = True
        for seat, entrant in enumerate(entrants):
            bots.append(entrant.factory(seed=plan.seed_for(planned.deal, f"bot {seat}")))
        is_bots_doing = False
        while (seat := state.to_act) is not None:
            view, journal = ds.view(state, seat), Journal(seat)
            actions, is_bots_doing = view.actions, True
            action = chosen = bots[seat].choose(view, actions)
            is_bots_doing = False
            after = journaled(state, chosen, journal)
            game.follow(seat, chosen, journal.events)
            if watch is not None:
                watch.follow(state, actions, chosen, journal)
            state, action = after, _UNCHOSEN
    except (Exception, SystemExit) as error:
        culprit = seat if is_bots_doing or isinstance(error, ds.IllegalActionError) else None
        game.failure = Failure(seat, culprit, action, error)
        if plan.is_tournament and culprit is not None:
            game.award([other for other in seats if game.teams[other] != game.teams[culprit]])
    else:
        game.result = ds.result(state)
        game.award(game.result.winners)
    return game


def new_match(setup: Setup) -> ds.Match:
    rules, names, seed, _, guild, resource = setup
    assert isinstance(rules, ds.Rules)
    return ds.Match(names, seed=seed, rules=rules, guild_deck=guild, resource_deck=resource)


def _record(game: BotGame) -> str | None:
    record = None
    # A faulty plugin may fail sooner this time; then the record goes as far as it can.
    with contextlib.suppress(Exception):
        match = new_match(game.planned.setup)
        try:
            for seat, action in game.moves:
                match = match.act(seat, action)
        finally:
            record = match.record()
    return record


def _notation(action: object) -> str:
    with contextlib.suppress(Exception):
        if isinstance(action, ds.Action):
            return str(action)
    return brief(action)


class Transcript(NamedTuple):
    """What a worker tells of a game. It is plain data, since the rules are here already."""

    deal: int
    # Which of the deal's games it is.
    place: int
    rows: tuple[dict[str, Any], ...]
    moves: tuple[tuple[int, str], ...]


@attrs.frozen(init=False, repr=False, eq=False, weakref_slot=False)
class PlayedGame(EngineMade):
    """One game of a run, as ``on_game`` is given it."""

    number: int
    """Its number in the run, from 0. The two sides of a comparison share their numbers."""
    rows: tuple[dict[str, Any], ...]
    """One flat row for each seat. :doc:`/reference/simulation` lists the columns."""
    _plan: RunPlan
    _transcript: Transcript

    def match(self) -> ds.Match:
        """The game, played again from its moves. One that crashed goes as far as it got."""
        deal, place, _, moves = self._transcript
        match = new_match(self._plan.games_of(deal)[place].setup)
        for seat, action in moves:
            match = match.act(seat, ds.parse_action(action, match.state.rules))
        return match

    def __repr__(self) -> str:
        return f"<PlayedGame {self.number} of the run with seed {self._plan.seed}>"


_new_played_game: Callable[..., PlayedGame] = quick_constructor(PlayedGame)


def decisions(match: ds.Match) -> Iterator[tuple[ds.View, ds.Action]]:
    """Each action of a match that was not undone, after the view that its player had."""
    return (
        (ds.view(match.state_at(before), entry.seat), entry.action)
        for before, entry in standing_moves(checked_match(match))
        if entry.action is not None
    )


def played_game(plan: RunPlan, transcript: Transcript) -> PlayedGame:
    return _new_played_game(transcript.rows[0]["game"], transcript.rows, plan, transcript)


def transcribed(plan: RunPlan, game: BotGame, place: int) -> Transcript:
    moves = tuple((seat, str(action)) for seat, action in game.moves)
    return Transcript(game.planned.deal, place, tuple(_rows(plan, game)), moves)


def _rows(plan: RunPlan, game: BotGame) -> Iterator[dict[str, Any]]:
    planned, result, failure = game.planned, game.result, game.failure
    side_column = {"side": ("first", "second")[planned.side]} if plan.sides[1:] else {}
    for seat, bot in enumerate(game.bots):
        yield {
            "game": planned.game,
            "deal": planned.deal,
            **side_column,
            "seed": planned.setup.seed,
            "seat": seat,
            "bot": bot,
            "win": game.wins[seat] / WHOLE_WIN if game.wins else None,
            "score": result.scores[seat] if result else None,
            "ending": result.reason if result else "forfeit" if game.wins else "crash",
            "turns": game.turns[seat],
            "decisions": sum(mover == seat for mover, _ in game.moves),
            "crafted": " ".join(game.crafted[seat]),
            "at_fault": failure is not None and failure.culprit == seat,
        }
