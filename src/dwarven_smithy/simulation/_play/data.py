"""Each game's own data, for tables and for learning."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import attrs

import dwarven_smithy as ds
from dwarven_smithy._match.match import checked_match, standing_moves
from dwarven_smithy._records.frozen import EngineMade, quick_constructor
from dwarven_smithy.simulation._play.games import WHOLE_WIN, BotGame, new_match
from dwarven_smithy.simulation._play.plan import RunPlan

SeatRow = dict[str, Any]


class Transcript(NamedTuple):
    """What a worker tells of a game. It is plain data, since the rules are here already."""

    deal: int
    # Which of the deal's games it is.
    place: int
    rows: tuple[SeatRow, ...]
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
        match = new_match(self._plan.bookings(deal)[place].setup)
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
    return Transcript(game.booking.deal, place, tuple(_rows(plan, game)), moves)


def _rows(plan: RunPlan, game: BotGame) -> Iterator[SeatRow]:
    booking, result, failure = game.booking, game.result, game.failure
    side = {"side": ("first", "second")[booking.table]} if plan.tables[1:] else {}
    for seat, bot in enumerate(game.bots):
        yield {
            "game": booking.game,
            "deal": booking.deal,
            **side,
            "seed": booking.setup.seed,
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
