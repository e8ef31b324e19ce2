"""The last round and the final score."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from dwarven_smithy._engine.blame import blame, qualified
from dwarven_smithy._engine.draft import Draft
from dwarven_smithy._engine.perks import Owned
from dwarven_smithy._engine.position import Position
from dwarven_smithy._records.events import GameEnded
from dwarven_smithy._records.state import Result, ScoreLine
from dwarven_smithy._records.words import brief


def check_end_triggers(game: Draft, idle_turns: int) -> None:
    """The triggers that wait for the end of a turn. An emptied deck triggers at once."""
    options, seat = game._book.options, game._turn.seat
    if len(game._players[seat]._holdings.kings_items) >= options.kings_items_to_end:
        game._begin_last_round("kings-items")
    for plugin, condition in game._book.parts.end_conditions:
        if not game.is_last_round and game._run(plugin, condition.is_met, game, seat):
            game._begin_last_round(qualified(plugin, condition.name))
    if idle_turns >= options.stall_rounds * len(game._players):
        game._begin_last_round("stalled")


def end_game(game: Draft, reason: str, resigned: int | None = None) -> None:
    if game._turn.result is not None:
        return
    breakdown = tuple(_score_lines(game, seat) for seat in game.seats)
    scores = tuple(sum(line.coins for line in lines) for lines in breakdown)
    winners = _winners(game, scores, resigned)
    result = Result(scores=scores, winners=winners, breakdown=breakdown, reason=reason)
    game._turn = game._turn._replace(result=result)
    game._touch()
    if game._journal is not None:
        game._journal.disclosed = True
        # Not emitted, as nothing may react once the game is over.
        game._journal.events.append(GameEnded(seat=game._turn.seat, scores=scores, winners=winners))


def _score_lines(game: Draft, seat: int) -> tuple[ScoreLine, ...]:
    player = game._players[seat]
    lines = [ScoreLine(label="coins", coins=player.coins)]
    for stack in player._holdings.kings_items:
        value = game._book.card_of[stack.card or ""].value
        lines.append(ScoreLine(label="kings-item", coins=value, card=stack.card))
    return (*lines, *extra_score_lines(game, seat))


def extra_score_lines(position: Position, seat: int) -> Iterator[ScoreLine]:
    """What abilities and plugins would add to the seat's score."""
    for owned in position._perks(seat).scores:
        if position._holds(owned, seat):
            label = qualified(owned.plugin, owned.effect.label)
            for card, coins in position._collect(owned.plugin, _scored, position, seat, owned):
                if type(coins) is not int:
                    raise blame(owned.plugin, f"scores {brief(coins)}, which is not a whole number")
                yield ScoreLine(label=label, coins=coins, card=card)


def _scored(position: Position, seat: int, owned: Owned) -> list[tuple[str | None, object]]:
    scored = position._run(owned.plugin, owned.effect.coins, position, seat)
    if isinstance(scored, Iterable) and not isinstance(scored, str):
        return [(position.card(card).id, coins) for card, coins in scored]
    return [] if type(scored) is int and not scored else [(owned.card, scored)]


def richest(scores: tuple[int, ...], resigned: int | None) -> tuple[int, ...]:
    eligible = {seat: score for seat, score in enumerate(scores) if seat != resigned}
    return tuple(seat for seat in eligible if eligible[seat] == max(eligible.values()))


def _winners(game: Draft, scores: tuple[int, ...], resigned: int | None) -> tuple[int, ...]:
    eligible = [seat for seat in game.seats if seat != resigned]
    winners = richest(scores, resigned)
    for plugin, hook in game._book.parts.hooks["smithy_winners"]:
        named = game._collect(plugin, hook, game, scores, winners)
        if not all(type(seat) is int and seat in game.seats for seat in named):
            raise blame(plugin, f"names the winners {brief(named)}, which are not all seats")
        winners = tuple(seat for seat in eligible if seat in named)
    return winners or (richest(scores, resigned) if resigned is not None else ())
