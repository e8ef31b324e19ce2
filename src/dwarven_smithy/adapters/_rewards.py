"""What a game is worth to each seat."""

from __future__ import annotations

from collections.abc import Sequence

from dwarven_smithy._api import Rules, State, result
from dwarven_smithy._engine import implements, tableau_of, teams_of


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
    """The score of the seat's side, less the best of its rivals'."""
    tableau, by_seat = tableau_of(state), scores(state)
    totals = list(by_seat)
    if not state.is_over:  # A final score is already the whole team's.
        for member in tableau.seats:
            for partner in tableau.partners(member):
                is_shared = tableau.team_of(member).shared_purse
                totals[member] += by_seat[partner] - is_shared * tableau.coins[partner]
    no_rivals = (seat, *tableau.partners(seat), *tableau.turn.left)
    rivals = [total for other, total in enumerate(totals) if other not in no_rivals]
    if state.is_over:
        rivals += [team.score for team in result(state).teams if not team.seats]
    return totals[seat] - max(rivals, default=0)


def returns(state: State) -> list[float]:
    """The sides that win split one win. A side is a team, or a seat that is in none."""
    seats = tableau_of(state).seats
    if not state.is_over:
        return [0.0] * len(seats)
    winners, teams = result(state).winners, result(state).teams
    if not winners:
        return [-1.0] * len(seats)
    alone = [seat for seat in seats if not any(seat in team.seats for team in teams)]
    won = [*(team.won for team in teams), *(seat in winners for seat in alone)]
    if len(won) == 1:
        return [1.0 if seat in winners else -1.0 for seat in seats]
    shares = [(seat in winners) / sum(won) for seat in seats]
    return [(share * len(won) - 1) / (len(won) - 1) for share in shares]


def is_zero_sum(rules: Rules, players: int) -> bool:
    """A plugin that says who wins can let nobody win, and teams can differ in size."""
    return players > 1 and not (implements(rules, "smithy_winners") or teams_of(rules, players))
