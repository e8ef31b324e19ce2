"""What a game is worth to each seat."""

from __future__ import annotations

from collections.abc import Sequence

from dwarven_smithy._engine import Rules, State, result, rulebook_of, tableau_of


def scores(state: State) -> Sequence[int]:
    """Until the end, coins and King's items alone: a plugin's scoring may read any secret."""
    if state.to_act is None:
        return result(state).scores
    tableau = tableau_of(state)
    found = list(tableau.coins)
    for seat, stacks in enumerate(tableau.kings_items):
        for stack in stacks:
            found[seat] += tableau.book.card_of[stack.card or ""].value
    return found


def lead(state: State, seat: int) -> int:
    """The seat's score less the best of its rivals'."""
    by_seat = scores(state)
    rivals = [score for other, score in enumerate(by_seat) if other != seat]
    return by_seat[seat] - max(rivals, default=0)


def returns(state: State) -> list[float]:
    """1 for a sole winner, and a sum of 0. If a plugin lets nobody win, each seat gets -1."""
    seats = len(state.players)
    if not state.is_over:
        return [0.0] * seats
    winners = result(state).winners
    if not winners:
        return [-1.0] * seats
    if seats == 1:
        return [1.0]
    shares = [(seat in winners) / len(winners) for seat in range(seats)]
    return [(share * seats - 1) / (seats - 1) for share in shares]


def is_zero_sum(rules: Rules, players: int) -> bool:
    """Only a plugin that says who wins can let nobody win."""
    return players > 1 and not rulebook_of(rules).inventory.hooks["smithy_winners"]
