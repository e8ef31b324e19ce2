"""Each seat's chance to win from a whole state, by a small model.

It weighs what each side has, and takes the leads less seriously the longer the game has to run.
Its numbers are in odds.json, which `tests/benchmarks/fit_odds.py` fits to games between bots.
"""

from __future__ import annotations

import json
import pkgutil
from collections.abc import Sequence
from math import exp, fsum, sqrt
from operator import mul

from dwarven_smithy._api import State
from dwarven_smithy._engine import Tableau, tableau_of
from dwarven_smithy._records import zones
from dwarven_smithy._records.state import Result
from dwarven_smithy.bots._judging import banked
from dwarven_smithy.bots._planner.hints import hinted
from dwarven_smithy.bots._planner.outlook import Outlook, turns_to_come
from dwarven_smithy.bots._planner.projects import Allotment
from dwarven_smithy.bots._planner.style import SOBER

# With more turns than these to come, each holding has its weight for the early game.
_LONG_GAME = 8

_MODEL = json.loads(pkgutil.get_data(__package__ or "", "odds.json") or b"")
_WEIGHTS: Sequence[float] = [*_MODEL["late"].values(), *_MODEL["early"].values()]


def shares(result: Result) -> list[float]:
    """A shared win is split."""
    winners = result.winners
    return [(seat in winners) / (len(winners) or 1) for seat in range(len(result.scores))]


def win_chances(state: State, *, caution: float = 1.0) -> list[float]:
    """It is fitted at the start of an action phase. `caution` draws the chances together."""
    tableau = tableau_of(state)
    if tableau.turn.result:
        return shares(tableau.turn.result)
    turns, holdings = survey(state)
    early = min(turns / _LONG_GAME, 1)
    spread = caution * sqrt(_MODEL["spread"][0] + _MODEL["spread"][1] * turns)
    strengths = {}
    for seat, held in holdings.items():
        facts = held.values()
        blended = [*(fact * (1 - early) for fact in facts), *(fact * early for fact in facts)]
        strengths[seat] = fsum(map(mul, _WEIGHTS, blended)) / spread
    # Partners who have left still count towards their team's score, but cannot win.
    sides = {tuple(sorted((seat, *tableau.partners(seat)))) for seat in _in_game(tableau)}
    totals = {side: fsum(strengths[seat] for seat in side) / sqrt(len(side)) for side in sides}
    best = max(totals.values())
    odds = {side: exp(total - best) for side, total in totals.items()}
    chances, whole = [0.0] * len(tableau.names), fsum(odds.values())
    for side, own in odds.items():
        winners = [seat for seat in side if seat not in tableau.turn.left]
        for seat in winners:
            chances[seat] = own / whole / len(winners)
    return chances


def _in_game(tableau: Tableau) -> list[int]:
    return [seat for seat in tableau.seats if seat not in tableau.turn.left]


def survey(state: State) -> tuple[float, dict[int, dict[str, float]]]:
    """The turns that each seat has to come, on average, and what each holds."""
    tableau = tableau_of(state)
    turns = fsum(turns_to_come(state, seat) for seat in tableau.seats) / len(tableau.names)
    return turns, {seat: _holdings(state, seat) for seat in tableau.seats}


def _holdings(state: State, seat: int) -> dict[str, float]:
    """In margins, what an average item earns over its parts, so that any card table fits."""
    tableau, outlook = tableau_of(state), Outlook(state, seat, SOBER)
    appraisal, book, turn, player = outlook.appraisal, outlook.book, tableau.turn, outlook.player
    allotment, turns = Allotment(outlook), outlook.working_turns()
    crafts = [s.card or "" for s in player.crafts if outlook.turns > s.waits or not s.paid]
    helpers = [card for card in crafts if (to := book.kind_of[card].completes_to) and to.active]
    wares = [card for card in crafts if card not in helpers]
    helpers += tableau.active_cards(seat)
    held = [book.id_of[piece] for piece in (*player.hand, *player.workshop, *player.market)]
    resources = [card for card in held if card in book.prices]
    projects, team = allotment.projects, tableau.team_of(seat)
    goals = [(p.gain, book.kind_of[p.card].completes_to) for p in projects]
    sharers = len(team.seats) if team and team.shared_purse else 1
    coins = {
        "score": banked(tableau, seat) - player.coins * (1 - 1 / sharers),
        "crafts": fsum(map(outlook.worth, wares)),
        "new tools": sum(outlook.sale(c) for c in crafts if book.kind_of[c] is zones.TOOL),
        "ready recipes": fsum(p.gain for p in projects if p.craft_now),
        "later recipes": fsum(p.gain for p in projects if not p.craft_now),
        # The planner hopes too little of some of those recipes, and too much of others.
        "recipes for the king": fsum(gain for gain, to in goals if to is zones.KINGS_ITEMS),
        "recipes of helpers": fsum(gain for gain, to in goals if to and to.active),
        "guild cards": fsum(outlook.profit(c) for c in held if c in book.craftable)
        * outlook.chance_of(3),
        "resources": appraisal.value_of(resources) * (outlook.turns > 0 or turn.seat == seat),
        "discounts": fsum(appraisal.income[c] for c in helpers if appraisal.discounts[c]) * turns,
        "income": fsum(appraisal.income[c] for c in helpers if not appraisal.discounts[c]) * turns
        + hinted(tableau, seat, turns),
        "charges": fsum(appraisal.fading_lump(c, turns) - outlook.spent(c) for c in helpers),
        "end bonuses": fsum(appraisal.legacy[c] for c in helpers) * outlook.chance_of(1),
    }
    return {name: amount / appraisal.margin for name, amount in coins.items()} | {
        "king's items": len(player.kings_items) * outlook.chance_of(1),
        "helpers": len(helpers) * min(turns, 6) / 6,
        "turn to play": turn.seat == seat,
        "turns owed": turn.extra_turns.count(seat) + _has_played_less(tableau, seat),
    }


def _has_played_less(tableau: Tableau, seat: int) -> bool:
    """Whether its turn of this round is yet to come."""
    turn, seats = tableau.turn, len(tableau.names)
    last = turn.seat if turn.regular_seat is None else turn.regular_seat
    return (seat - turn.first_player) % seats > (last - turn.first_player) % seats
