"""Varies a plan where an ability cares what is crafted, or where cards lie as the turn ends.

The planner knows only the base rules. So each variation is played out on the engine, and is taken
if an ability answers to it and the position is then better.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial

from dwarven_smithy._api import State, frozen
from dwarven_smithy._engine.extend.position import WatchingJournal
from dwarven_smithy._engine.table.board import Board, Journal, board_of
from dwarven_smithy._engine.table.working_copy import WorkingCopy
from dwarven_smithy._engine.turn.base_rules import Drawing
from dwarven_smithy._engine.turn.craft_stacks import complete, stack_craft
from dwarven_smithy._engine.turn.play import advance
from dwarven_smithy._records import zones
from dwarven_smithy._records.actions import Craft, Discard, Play, Sell
from dwarven_smithy._records.state import Cards, Stack
from dwarven_smithy.bots._judge import Judge, banked, lead
from dwarven_smithy.bots._planner.moves import PlannedAction, places_of
from dwarven_smithy.bots._planner.outlook import Outlook
from dwarven_smithy.bots._planner.planning import plan_turn
from dwarven_smithy.bots._planner.style import Placement, Style
from dwarven_smithy.bots._playing_out import follow, to_next_turn
from dwarven_smithy.bots._touches import touches_of

_PLACES = (zones.MARKET, zones.WORKSHOP, zones.HAND)
_LEAST_GAIN = 0.1


def minds_the_layout(outlook: Outlook) -> bool:
    """Whether it could matter to an ability where the seat's cards lie as the turn ends."""
    return bool((touches := touches_of(outlook)).between_turns) or (
        touches.score and not outlook.turns
    )


class Variations:
    """Plans turns. It remembers the effects that looked at no card, and tries them no more."""

    def __init__(self) -> None:
        self._blind: set[str] = set()
        # How many lines its owner has tried on the engine, which a budget has to pay for.
        self.tries = 0

    def best_plan(
        self,
        outlook: Outlook,
        payments: Mapping[str, Sequence[Cards]] = {},
        *,
        had_offers: bool = False,
    ) -> list[PlannedAction]:
        """If a card has an action, and the turn has not `had_offers`, try to make it possible."""
        steps, touches = plan_turn(outlook, payments), touches_of(outlook)
        crafts = _crafts_passed_over(outlook, steps) if touches.crafts else []
        is_timed = not touches.between_turns <= self._blind
        is_scored = touches.score and not outlook.turns
        # A second shift can decide one of the last turns, whatever its hint says of usual ones.
        minds_places = is_timed or is_scored or (touches.end and outlook.turns < 2)
        minds_places |= touches.offers_of_cards and not had_offers
        if not (minds_places or crafts):
            return steps

        def varied(state: State) -> list[PlannedAction]:
            contest = _Contest(state, outlook, payments, steps, is_timed)
            for card in crafts:
                if _sets_an_ability_off(board_of(state), outlook.seat, card):
                    contest.enter(contest.style._replace(forced=card))
            for place in self._places_looked_at(contest) if minds_places else ():
                for layout in list(_layouts(contest, place)):
                    contest.enter(contest.style._replace(layouts=(*contest.style.layouts, layout)))
            self.tries += contest.tries
            return contest.steps

        return outlook.ask(varied, steps)

    def _places_looked_at(self, contest: _Contest) -> list[zones.Zone]:
        seat, journal = contest.outlook.seat, WatchingJournal(contest.outlook.seat)
        contest.usual_pay(journal)
        places = [place for place in _PLACES if (place, seat) in journal.looked_at]
        if not places:
            self._blind.update(bound.mark for bound, _ in journal.used)
        return places


def _crafts_passed_over(outlook: Outlook, steps: Sequence[PlannedAction]) -> list[str]:
    """The cards that could be crafted now and are not."""
    book, player = outlook.book, outlook.player
    pieces = (*map(book.arriving.__getitem__, player.hand), *player.workshop, *player.market)
    refined = tuple(sorted(filter(book.is_refined_resource, pieces)))
    crafted = {action.card for action, _ in steps if type(action) is Craft}
    held = sorted(book.craftable.intersection(pieces) - crafted)
    return [str(card) for card in held if outlook.recipe_book.payments(card, refined)]


def _sets_an_ability_off(board: Board, seat: int, card: str) -> bool:
    """Whether anything would come of crafting and completing the card, beside the card itself."""
    work, stack = WorkingCopy(board, journal := Journal(seat)), Stack(card=card, paid=())
    stack_craft(work, seat, stack, "hand")
    complete(work, seat, stack, lambda _: None)
    usual = len(journal.events)
    advance(work)
    return len(journal.events) > usual or work.pending != board.pending


class _Contest:
    """Keeps the best plan so far, and the style that made it."""

    def __init__(
        self,
        state: State,
        outlook: Outlook,
        payments: Mapping[str, Sequence[Cards]],
        steps: list[PlannedAction],
        is_timed: bool,
    ) -> None:
        """`is_timed` says that an ability works between turns. If none does, stop at the draws."""
        self._stop_at = None if is_timed else Drawing
        self._before_the_end: Board | None = None
        self._usual_pay: float | None = None
        self.outlook, self.style, self.steps, self.tries = outlook, outlook.style, steps, 0
        self._state, self._payments = state, payments
        self._judge = Judge(outlook.style.plain(), board_of(state).turn.number)
        self._standing: float | None = None

    def enter(self, style: Style) -> None:
        steps = plan_turn(Outlook(self._state, self.outlook.seat, style), self._payments)
        if steps == self.steps:
            return
        if self._standing is None:
            self._standing = self._judged(self.steps, self.style)
        if (standing := self._judged(steps, style)) > self._standing + _LEAST_GAIN:
            self.style, self.steps, self._standing = style, steps, standing
            self._before_the_end = self._usual_pay = None

    def _judged(self, steps: Sequence[PlannedAction], style: Style) -> float:
        seat, self.tries = self.outlook.seat, self.tries + 3
        return self._judge.standing(to_next_turn(self._state, seat, style, steps=steps), seat)

    def before_the_end(self) -> Board:
        if self._before_the_end is None:
            work = WorkingCopy(board_of(follow(self.steps[:-1], self._state)))
            # The next seat would only spend time completing its crafts.
            for other in work.seats:
                if other != self.outlook.seat:
                    work.store_crafts(other, ())
            self._before_the_end = work
        return self._before_the_end

    def usual_pay(self, journal: Journal | None = None) -> float:
        if journal or self._usual_pay is None:
            self._usual_pay = self.pay(self.before_the_end(), journal)
        return self._usual_pay

    def pay(self, board: Board, journal: Journal | None = None) -> float:
        """The seat's lead once it ends the phase here, and a coin for each ability that works.

        The coin stands for whatever else an ability may give, such as a card.
        """
        seat = self.outlook.seat
        journal, self.tries = journal or Journal(seat), self.tries + 1
        after = to_next_turn(frozen(WorkingCopy(board)), seat, None, journal, stop_at=self._stop_at)
        work = WorkingCopy(board_of(after), journal)
        measure = work.coins.__getitem__ if self.outlook.turns else partial(banked, work)
        return lead(work, seat, measure) + sum(owner == seat for _, owner in journal.used)


def _layouts(contest: _Contest, place: zones.Zone) -> Iterator[Placement]:
    """Layouts with fewer and with more cards in the place, where that pays more than the plan's.

    Each starts from an extreme, so that it also finds a condition that takes several cards.
    """
    end, seat = contest.before_the_end(), contest.outlook.seat
    book = end.book

    def pay(pieces: Sequence[str]) -> float:
        work = WorkingCopy(end)
        cards = map(book.id_of.__getitem__, pieces) if place is zones.HAND else pieces
        work.store(place, seat, tuple(sorted(cards)))
        return contest.pay(work)

    there = list(end.cards(place, seat))
    if place is zones.HAND:
        there = [book.arriving[card] for card in there]
    usual = contest.usual_pay()
    if there and (best := pay([])) > usual:
        staying: list[str] = []
        for piece in there:
            if pay([*staying, piece]) >= best:
                staying.append(piece)
        yield Placement(place.name, unwanted=tuple((Counter(there) - Counter(staying)).elements()))

    spares = sorted(_spares(contest, end, place), reverse=True)
    pool = [*spares, *((0, piece) for piece in there)]
    if spares and (best := pay([piece for _, piece in pool])) > usual:
        room = end.limit(place, seat) - (end.size(place, seat) - len(there))
        yield Placement(place.name, wanted=_worth_their_place(pool, best, pay)[: max(0, room)])


def _worth_their_place(
    pool: list[tuple[int, str]], best: float, pay: Callable[[Sequence[str]], float]
) -> Cards:
    """The pieces that earn more than they cost, best first. The whole `pool` pays `best`."""
    kept, earned = [piece for _, piece in pool], dict[str, float]()
    wanted: list[tuple[float, str]] = []
    for cost, piece in pool:
        if piece not in earned:
            kept.remove(piece)
            if best - (without := pay(kept)) <= cost:
                best = without
                continue
            kept.append(piece)
            earned[piece] = best - without
        wanted.append((cost - earned[piece], piece))
    return tuple(piece for _, piece in sorted(wanted))


def _spares(contest: _Contest, end: Board, place: zones.Zone) -> Iterator[tuple[int, str]]:
    """The other pieces that could end the turn in the place, each with what that would cost."""
    outlook, book = contest.outlook, end.book

    def sale(piece: str) -> int:
        """Before the last turn, a card that is kept can still be sold later."""
        card = book.id_of[piece]
        return outlook.sale(card) if card in book.prices and not outlook.turns else 0

    actions = [step.action for step in contest.steps]
    if place is zones.HAND:
        yield from ((sale(a.card), book.arriving[a.card]) for a in actions if type(a) is Play)
        return
    hand, workshop, market = places_of(end, outlook.seat)
    elsewhere = workshop if place is zones.MARKET else market
    yield from ((0, piece) for piece in (*elsewhere, *map(book.arriving.__getitem__, hand)))
    yield from ((sale(a.piece), a.piece) for a in actions if isinstance(a, Sell | Discard))
    for card in outlook.warehouse:
        yield outlook.prices[card] - outlook.sale(card) + sale(card), book.arriving[card]
