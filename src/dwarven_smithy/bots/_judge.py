"""Says in coins what a seat has, and so how well it stands. All bots and the analysis go by it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from math import fsum
from typing import NamedTuple

from dwarven_smithy._api import State
from dwarven_smithy._engine.table.board import Board, board_of
from dwarven_smithy._engine.turn.game_end import score_lines
from dwarven_smithy._records import zones
from dwarven_smithy._records.fields import Seen
from dwarven_smithy.bots._planner.appraisal import Appraisal, appraisal_of, hinted
from dwarven_smithy.bots._planner.outlook import Outlook
from dwarven_smithy.bots._planner.projects import Allotment, Project
from dwarven_smithy.bots._planner.style import Style

# A rival's coin counts for less than one's own, so that a bot takes a deal which profits both.
_ENVY = 0.5
_LOST_GAME = 1_000


class Prospects(NamedTuple):
    """What a seat's cards should add to its score. A helper is an apprentice or a tool."""

    wares_under_way: float
    helpers_under_way: float
    # What recipes should earn over their resources.
    wares_ready: float
    wares_later: float
    recipes_for_the_king: float
    recipes_of_helpers: float
    loose_cards: float
    # Of the active cards.
    discounts: float
    abilities: float


class _Assessment(NamedTuple):
    """A rough one leaves out the loose cards, and its total includes the score beyond the coins."""

    prospects: Prospects
    total: float
    working_turns: float
    # Whether loose cards can still be made into coins.
    has_time: bool


# It holds only plain data, so that a bot can keep it for a turn, and still be pickled.
Assessments = dict[object, _Assessment]


def banked(board: Board, seat: int) -> int:
    """The seat's own score if the game ended now."""
    book, total = board.book, board.coins[seat]
    has_scores = bool(board.seat_rules[seat].scores)
    for stack in board.kings_items[seat]:
        total += book.card_of[stack.card or ""].value
        has_scores |= bool(book.kings_item_scores.get(stack.card or ""))
    return sum([line.coins for line in score_lines(board, seat)]) if has_scores else total


def by_side(board: Board, seat: int, measure: Callable[[int], float]) -> Sequence[float]:
    """The sum of `measure` over the seats of each side: the seat's own, and then its rivals.

    Once the game is over it gives the final scores, and a rival that is no seat comes last.
    """
    if result := board.turn.result:
        # Each partner's score is the whole team's.
        rivals = {min((other, *board.partners(other))) for other in board.playing}
        rivals -= {seat, *board.partners(seat)}
        scores = [result.scores[other] for other in (seat, *sorted(rivals))]
        return scores + [team.score for team in result.teams if not team.seats]
    if not board.book.teams:
        return [measure(seat), *[measure(other) for other in board.playing if other != seat]]
    totals, counted = [], set[int]()
    for first in (seat, *board.playing):
        if first not in counted:
            partners, team = board.partners(first), board.team_of(first)
            counted.update((first, *partners))
            shared = board.coins[first] * len(partners) if team and team.shared_purse else 0
            totals.append(sum(map(measure, (first, *partners))) - shared)
    return totals


def lead(board: Board, seat: int, measure: Callable[[int], float] | None = None) -> float:
    """How far the seat's side is ahead of the best other one: by `measure`, or else by score."""
    own, *theirs = by_side(board, seat, measure or (lambda owner: banked(board, owner)))
    return own - max(theirs, default=0)


class Judge:
    """Judges positions that follow from one moment in turn number `turn`."""

    def __init__(self, style: Style, turn: int, known: Assessments | None = None) -> None:
        self._style, self._turn = style, turn
        self._appraisal: Appraisal | None = None
        self._projects: dict[object, dict[object, Project]] = {}
        # Most alternatives leave most seats' cards as they were.
        self._assessments = {} if known is None else known

    def standing(
        self, state: State, seat: int, *, closely: bool = True, envy: float = _ENVY
    ) -> float:
        """What the seat's side should end with, less the share `envy` of its rivals' mean.

        Only the seat's own side is judged `closely`, recipe by recipe. A rival's hand is a guess.
        """
        board = board_of(state)
        side = (seat, *board.partners(seat)) if closely else ()
        own, *theirs = by_side(board, seat, lambda s: self.worth(state, s, closely=s in side))
        total = own - envy * sum(theirs) / max(1, len(theirs))
        result = board.turn.result
        return total - _LOST_GAME if result and seat not in result.winners else total

    def worth(self, state: State, seat: int, *, closely: bool) -> float:
        """The seat's score, and all that should be added to it."""
        board = board_of(state)
        _, total, turns, has_time = self._assessment(state, seat, closely)
        if closely:
            total += banked(board, seat)
        else:
            hand, workshop, market, _, _ = board.base_zones(seat)
            loose = self._appraisal_in(board).loose.__getitem__
            total += board.coins[seat]
            total += sum(map(loose, hand + workshop + market)) if has_time else 0
        if board.seat_rules[seat].worths:
            total += hinted(board, seat, turns)
        turn = board.turn
        if turn.extra_turns or turn.regular_seat is not None:
            is_new = turn.regular_seat is not None and turn.number > self._turn
            extra_turns = turn.extra_turns.count(seat) + (is_new and turn.seat == seat)
            total += extra_turns * self._appraisal_in(board).turn
        return total

    def _appraisal_in(self, board: Board) -> Appraisal:
        if self._appraisal is None:
            self._appraisal = appraisal_of(board.rules, self._style.rates)
        return self._appraisal

    def prospects(self, state: State, seat: int) -> Prospects:
        """With the plugins' hints among the abilities."""
        found, _, turns, _ = self._assessment(state, seat, True)
        return found._replace(abilities=found.abilities + hinted(board_of(state), seat, turns))

    def _assessment(self, state: State, seat: int, closely: bool) -> _Assessment:
        board = board_of(state)
        book, turn = board.book, board.turn
        # A seat's zones begin with the three that hold its loose cards.
        slots, can_sell = book.slots[zones.HAND], _can_sell(board, seat)
        held = board.zones[slots[seat] + (0 if closely else 3) : slots[seat + 1]]
        key: tuple[object, ...] = (
            *(seat, turn.number, turn.turns_left, turn.extra_turns, board.counters),
            *(board.crafts[seat], board.seat_rules[seat].influences, *held),
            can_sell and board.phase,
        )
        if closely:
            warehouse = board.cards(zones.WAREHOUSE)
            # Coins beyond twice the printed price of the whole warehouse hardly change a project.
            enough = 2 * sum([book.prices[card] for card in warehouse])
            key += (warehouse, min(board.coins[seat], enough))
        if (found := self._assessments.get(key)) is None:
            outlook = Outlook(state, seat, self._style)
            has_time = bool(outlook.turns) or can_sell
            prospects = self._assessed(board, outlook, closely and has_time)
            scored = 0 if closely else banked(board, seat) - board.coins[seat]
            found = _Assessment(
                prospects, fsum(prospects) + scored, outlook.working_turns(), has_time
            )
            self._assessments[key] = found
        return found

    def _assessed(self, board: Board, outlook: Outlook, with_loose_cards: bool) -> Prospects:
        book, player, appraisal = outlook.book, outlook.player, outlook.appraisal
        wares = helpers = 0.0
        is_completing = book.phases[board.phase].name == "complete"
        for stack in player.crafts:
            if outlook.turns + is_completing > stack.waits or not stack.paid:
                card = stack.card or ""
                if _is_helper(book.kind_of[card]):
                    helpers += outlook.worth(card)
                else:
                    wares += outlook.worth(card)

        ready = later = for_the_king = of_helpers = loose = 0.0
        if with_loose_cards:
            allotment = Allotment(outlook, known=self._projects.setdefault(outlook.terms(), {}))
            loose = allotment.loose_worth()
            for project in allotment.projects:
                if (kind := book.kind_of[project.card]) is zones.KINGS_ITEM:
                    for_the_king += project.gain
                elif _is_helper(kind):
                    of_helpers += project.gain
                elif project.craft_now:
                    ready += project.gain
                else:
                    later += project.gain

        active = [*player.apprentices, *player.tools]
        for zone in book.extra_zones:
            if zone.active:
                active += board.cards(zone, outlook.seat)
            elif zone.per_seat and zone.seen_by is not Seen.NOBODY:
                size = board.size(zone, outlook.seat)
                loose += size * appraisal.mean_resource * outlook.chance_of(1)
        discounts = abilities = 0.0
        for card in active:
            # An end bonus is in the score already, so count only what it may still grow by.
            scored = outlook.end_bonus(card) * (1 - outlook.chance_of(3) / 2)
            to_come = outlook.earnings(card) - outlook.spent(card) - scored
            if appraisal.discounts[card]:
                discounts += to_come
            else:
                abilities += to_come
        return Prospects(
            wares, helpers, ready, later, for_the_king, of_helpers, loose, discounts, abilities
        )


def _is_helper(kind: zones.Kind) -> bool:
    return kind.completes_to is not None and kind.completes_to.active


def _can_sell(board: Board, seat: int) -> bool:
    """Whether the seat's action phase of this turn is not yet over."""
    phase = board.book.phases[board.phase].name
    return board.turn.seat == seat and phase not in ("draw", "end")
