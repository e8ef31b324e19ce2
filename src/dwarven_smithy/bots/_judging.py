"""Judges positions, and by them the actions that only a plugin or an ability understands."""

from __future__ import annotations

from collections.abc import Sequence
from math import fsum
from random import Random

from dwarven_smithy._engine import (
    Acting,
    Drawing,
    State,
    Tableau,
    apply,
    legal_actions,
    score_lines,
    tableau_of,
)
from dwarven_smithy._records.actions import Action, Decline
from dwarven_smithy._records.fields import Seen
from dwarven_smithy._support.chance import shuffled
from dwarven_smithy.bots._outlook import Outlook
from dwarven_smithy.bots._projects import Allotment
from dwarven_smithy.bots._rollouts import offhand
from dwarven_smithy.bots._style import PLAIN, Style

_MOST_OPTIONS = 24
_MOST_FOLLOW_UPS = 24
# A rival's coin counts for less than one's own, as a deal between two still beats no deal.
_ENVY = 0.25


def banked(tableau: Tableau, seat: int) -> int:
    """The seat's score if the game ended now."""
    if tableau.seat_rules[seat].scores:
        return sum(line.coins for line in score_lines(tableau, seat))
    cards = tableau.book.card_of
    return tableau.coins[seat] + sum([cards[s.card or ""].value for s in tableau.kings_items[seat]])


def prospects(state: State, seat: int, style: Style, turns: float | None = None) -> float:
    """The seat's score, and what the cards that it holds should add to it."""
    if (result := tableau_of(state).turn.result) is not None and turns is None:
        return result.scores[seat]
    outlook = Outlook(state, seat, style, turns)
    position, holdings, appraisal = outlook.position, outlook.player, outlook.appraisal
    total = banked(outlook.tableau, seat) + Allotment(outlook).potential()
    for stack in holdings.crafts:
        if outlook.turns or not stack.paid or position.phase == "complete":
            total += outlook.worth(stack.card or "")
    active = [*holdings.apprentices, *holdings.tools]
    for zone in outlook.book.extra_zones:
        if zone.active:
            active += position.cards(zone, seat)
        elif zone.per_seat and zone.seen_by is not Seen.NOBODY:
            total += position.size(zone, seat) * appraisal.mean_resource * outlook.chance_of(1)
    for card in active:
        total += outlook.service(card) - appraisal.legacy[card] * (1 - outlook.chance_of(3) / 2)
    return total


def standing(state: State, seat: int) -> float:
    """The seat's prospects, less a little for what the others have banked."""
    tableau = tableau_of(state)
    result, rivals = tableau.turn.result, [other for other in tableau.seats if other != seat]
    theirs = sum(result.scores[r] if result else banked(tableau, r) for r in rivals)
    total = prospects(state, seat, PLAIN) - _ENVY * theirs / max(1, len(rivals))
    if result is not None and seat not in result.winners:
        total -= 1_000
    return total


def _settled(state: State, seat: int, random: Random, *, keen: bool) -> State:
    """The state once the questions that an action raised are answered, passively or by chance.

    :param keen: The first rival to be asked gives its first answer, so that offers find takers.
    """
    for _ in range(_MOST_FOLLOW_UPS):
        if state.is_over or type(tableau_of(state).pending[-1]) in (Acting, Drawing):
            break
        if keen and state.to_act != seat:
            state, keen = apply(state, legal_actions(state)[0]), False
        else:
            state = apply(state, offhand(state, random))
    return state


def best_outcome(
    samples: Sequence[State], actions: Sequence[Action], random: Random
) -> tuple[Action, float] | None:
    """The action that leaves the seat to act standing best, and that standing.

    Equals are picked by chance, so that a question which repeats is not answered alike for ever.
    """
    seat = samples[0].to_act or 0
    legal = [set(legal_actions(sample)) for sample in samples]
    options = shuffled(actions, random)
    options.sort(key=lambda action: type(action) is not Decline)
    luck, best = random.random(), None
    for action in options[:_MOST_OPTIONS]:
        outcomes = []
        for number, sample in enumerate(samples):
            if action in legal[number]:
                after = apply(sample, action)
                after = _settled(after, seat, Random(luck + number), keen=number % 2 == 1)
                outcomes.append(standing(after, seat))
        if outcomes and (best is None or fsum(outcomes) / len(outcomes) > best[1] + 1e-9):
            best = action, fsum(outcomes) / len(outcomes)
    return best
