"""The last round and the final score."""

from __future__ import annotations

from dwarven_smithy._engine.blame import blame, qualified
from dwarven_smithy._engine.draft import Draft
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
    for owned in game._perks(seat).scores:
        if game._holds(owned, seat):
            coins = game._run(owned.plugin, owned.effect.coins, game, seat)
            if type(coins) is not int:
                raise blame(owned.plugin, f"scores {brief(coins)}, which is not a whole number")
            if coins:
                label = qualified(owned.plugin, owned.effect.label)
                lines.append(ScoreLine(label=label, coins=coins, card=owned.card))
    return tuple(lines)


def _winners(game: Draft, scores: tuple[int, ...], resigned: int | None) -> tuple[int, ...]:
    eligible = [seat for seat in game.seats if seat != resigned]
    best = max((scores[seat] for seat in eligible), default=0)
    richest = winners = tuple(seat for seat in eligible if scores[seat] == best)
    for plugin, hook in game._book.parts.hooks["smithy_winners"]:
        named = game._collect(plugin, hook, game, scores, winners)
        if not all(type(seat) is int and seat in game.seats for seat in named):
            raise blame(plugin, f"names the winners {brief(named)}, which are not all seats")
        winners = tuple(seat for seat in eligible if seat in named)
    return winners or (richest if resigned is not None else ())
