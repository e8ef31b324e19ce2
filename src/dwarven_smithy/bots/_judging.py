"""Says in coins how well a seat and its side stand."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial

from dwarven_smithy._api import State
from dwarven_smithy._engine import Tableau, score_lines, tableau_of
from dwarven_smithy._records.fields import Seen
from dwarven_smithy.bots._planner.appraisal import appraisal_of
from dwarven_smithy.bots._planner.hints import hinted
from dwarven_smithy.bots._planner.outlook import Outlook
from dwarven_smithy.bots._planner.projects import Allotment, Project
from dwarven_smithy.bots._planner.style import Style

# A rival's coin counts for less than one's own, as a deal between two still beats no deal.
_ENVY = 0.5
_LOST_GAME = 1_000


def banked(tableau: Tableau, seat: int) -> int:
    """The seat's own score if the game ended now."""
    book, total = tableau.book, tableau.coins[seat]
    has_scores = bool(tableau.seat_rules[seat].scores)
    for stack in tableau.kings_items[seat]:
        total += book.card_of[stack.card or ""].value
        has_scores |= bool(book.kings_item_scores.get(stack.card or ""))
    return sum([line.coins for line in score_lines(tableau, seat)]) if has_scores else total


def by_side(tableau: Tableau, seat: int, measure: Callable[[int], float]) -> Sequence[float]:
    """The sum of `measure` over the seats of each side: the seat's own, and then its rivals."""
    if not tableau.book.teams:
        return [measure(seat), *[measure(other) for other in tableau.seats if other != seat]]
    totals, counted = [], set[int]()
    for first in (seat, *tableau.seats):
        if first not in counted:
            partners, team = tableau.partners(first), tableau.team_of(first)
            counted.update((first, *partners))
            shared = tableau.coins[first] * len(partners) if team and team.shared_purse else 0
            totals.append(sum(map(measure, (first, *partners))) - shared)
    return totals


def final_scores(tableau: Tableau, seat: int) -> Sequence[float]:
    """As `by_side`, for a game that is over. A rival that is no seat comes last."""
    result = tableau.turn.result
    assert result is not None
    # Each partner's score is the whole team's.
    rivals = {min((other, *tableau.partners(other))) for other in tableau.seats}
    rivals -= {seat, *tableau.partners(seat)}
    scores = [result.scores[other] for other in (seat, *sorted(rivals))]
    return scores + [team.score for team in result.teams if not team.seats]


class Judge:
    """Judges positions that follow from one moment, and remembers the projects that it works out.

    `turn` is that moment's number, and `turns` are those that a seat then had to come.
    """

    def __init__(self, style: Style, turn: int, turns: float) -> None:
        self._style, self._turn, self._turns = style, turn, turns
        self._projects: dict[object, dict[object, Project]] = {}
        # A position is often judged for one seat and then for another.
        self._glanced_at: Tableau | None = None
        self._glances: dict[int, float] = {}

    def standing(self, state: State, seat: int) -> float:
        """The prospects of the seat's side, less a share of the others'."""
        tableau = tableau_of(state)
        side = (seat, *tableau.partners(seat))

        def measure(owner: int) -> float:
            if owner in side:
                return self.prospects(state, owner) + self._extra_turns(tableau, owner)
            return self._at_a_glance(tableau, owner)

        return _weighed(tableau, seat, measure)

    def rough_standing(self, state: State, seat: int) -> float:
        """The same at a glance, for a seat whose hand is only a guess and deserves no more."""
        tableau = tableau_of(state)
        return _weighed(tableau, seat, partial(self._at_a_glance, tableau))

    def prospects(self, state: State, seat: int, turns: float | None = None) -> float:
        """The seat's score, and what the cards that it holds should add to it."""
        tableau, outlook = tableau_of(state), Outlook(state, seat, self._style, turns)
        holdings, appraisal, book = outlook.player, outlook.appraisal, outlook.book
        known = self._projects.setdefault(outlook.terms(), {})
        total = banked(tableau, seat) + Allotment(outlook, known=known).potential()
        is_completing = book.phases[tableau.phase].name == "complete"
        for stack in holdings.crafts:
            if outlook.turns + is_completing > stack.waits or not stack.paid:
                total += outlook.worth(stack.card or "")
        active = [*holdings.apprentices, *holdings.tools]
        for zone in book.extra_zones:
            if zone.active:
                active += tableau.cards(zone, seat)
            elif zone.per_seat and zone.seen_by is not Seen.NOBODY:
                total += tableau.size(zone, seat) * appraisal.mean_resource * outlook.chance_of(1)
        for card in active:
            banked_already = appraisal.legacy[card] * (1 - outlook.chance_of(3) / 2)
            total += outlook.earnings(card) - outlook.spent(card) - banked_already
        return total + hinted(tableau, seat, outlook.working_turns())

    def _extra_turns(self, tableau: Tableau, seat: int) -> float:
        turn = tableau.turn
        has_begun = turn.regular_seat is not None and turn.seat == seat and turn.number > self._turn
        turns = turn.extra_turns.count(seat) + has_begun
        return turns and turns * appraisal_of(tableau.book, self._style.rates).turn

    def _at_a_glance(self, tableau: Tableau, seat: int) -> float:
        if tableau is not self._glanced_at:
            self._glanced_at, self._glances = tableau, {}
        if seat not in self._glances:
            self._glances[seat] = self._glance(tableau, seat)
        return self._glances[seat]

    def _glance(self, tableau: Tableau, seat: int) -> float:
        appraisal, turns = appraisal_of(tableau.book, self._style.rates), self._turns
        hand, workshop, market, apprentices, tools = tableau.base_zones(seat)
        total = banked(tableau, seat) + self._extra_turns(tableau, seat)
        total += sum(map(appraisal.loose.__getitem__, hand + workshop + market))
        for stack in tableau.crafts[seat]:
            card = stack.card or ""
            total += max(appraisal.values[card], appraisal.earnings(card, turns))
        for card in apprentices + tools:
            total += appraisal.earnings(card, turns) - appraisal.legacy[card]
        return total + hinted(tableau, seat, turns)


def _weighed(tableau: Tableau, seat: int, measure: Callable[[int], float]) -> float:
    result = tableau.turn.result
    own, *theirs = final_scores(tableau, seat) if result else by_side(tableau, seat, measure)
    total = own - _ENVY * sum(theirs) / max(1, len(theirs))
    return total - _LOST_GAME if result and seat not in result.winners else total
