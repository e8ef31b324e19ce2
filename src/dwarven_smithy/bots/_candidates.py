"""The few ways to play the rest of a phase that are worth comparing, out of its millions."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import takewhile
from typing import NamedTuple

from dwarven_smithy._api import State, View, journaled, sample_state, turned_to
from dwarven_smithy._api import view as view_of
from dwarven_smithy._engine.book.rulebook import registry_of
from dwarven_smithy._engine.book.shared_actions import DRAW_GUILD, DRAW_RESOURCE, END
from dwarven_smithy._engine.table.board import Journal, board_of
from dwarven_smithy._records.actions import Action, Craft, Draw, Move, Play, Swap
from dwarven_smithy._records.zones import BASE_DECKS, WAREHOUSE
from dwarven_smithy.bots._last_turn import SMALL, best_line, is_worth_a_search
from dwarven_smithy.bots._planner.moves import Line, PlannedAction, places_of
from dwarven_smithy.bots._planner.outlook import Outlook
from dwarven_smithy.bots._planner.planning import plan_turn
from dwarven_smithy.bots._planner.projects import Allotment
from dwarven_smithy.bots._planner.style import Style
from dwarven_smithy.bots._styles import SHREWD
from dwarven_smithy.bots._turn_taker import BASE_MOVES, TurnTaker, unusual_payments
from dwarven_smithy.bots._variations import Variations, minds_the_layout
from dwarven_smithy.errors import SmithyError

_MOST_CANDIDATES = 24
_LONGEST_LINE = 200
# A search here has more time than a bot's own, and so takes on larger last turns.
_MOST_CARDS_SEARCHED = SMALL + 3

# How far `_styles` moves each taste of a `Style`.
_NO_FAVOUR, _FAVOUR = 0, 2.5
_DISLIKE_OF_A_RESOURCE, _LIKING_FOR_A_RESOURCE = -6, 8
_EAGER_TO_BUY, _NEVER_BUYS = -2, 1_000
_TEMPERS: dict[str, tuple[float, ...]] = {
    "hoarding": (0, 4),
    "abilities": (0.3, 2),
    "thrift": (_EAGER_TO_BUY, -5, 4, _NEVER_BUYS),
    "hope": (0.15, 0.9),
    "wait": (0.7,),
    "patience": (0.5,),
    "spite": (2,),
    "drawing": (0.4,),
    "faith": (0,),
}


class Candidate(NamedTuple):
    steps: list[PlannedAction]
    # The one to go on in, if the steps stop early.
    style: Style

    @property
    def line(self) -> Line:
        return tuple(step.action for step in self.steps)


def candidates(view: View, seed: int, usual: Style) -> list[Candidate]:
    """Each leaves the table differently. The `usual` way to play is first."""
    assert view.seat is not None
    found: dict[object, Candidate] = {}
    with suppress(SmithyError):
        sample, variations = turned_to(sample_state(view, seed), view.seat), Variations()
        minds_places = minds_the_layout(Outlook(sample, view.seat, usual))
        for opening, style in _ideas(view, sample, view.seat, usual):
            with suppress(SmithyError):
                bot = TurnTaker(style._replace(last_turn_moves=0), seed, variations)
                steps, after = _played(view, sample, opening, bot)
                upshot = _upshot(after, [step.action for step in steps], minds_places)
                other = found.get(upshot)
                # The usual way's order of moves is easier to follow than one found by a search.
                if (
                    other is None
                    or len(steps) < len(other.steps)
                    or (not opening and style is usual)
                ):
                    found[upshot] = Candidate(steps, style)
    return list(found.values())


def _ideas(view: View, sample: State, seat: int, usual: Style) -> Iterator[tuple[Line, Style]]:
    """Actions to begin with, and the style in which to go on."""
    outlook, decision = Outlook(sample, seat, usual), view.pending[0].name
    is_own_choice = view.turn_seat == seat and decision != "drawing"
    if is_own_choice and is_worth_a_search(outlook, view.actions, _MOST_CARDS_SEARCHED):
        yield tuple(step.action for step in best_line(sample, seat, usual)), usual
    yield (), usual
    others = [action for action in view.actions if action not in usual.barred]
    if decision == "acting":
        payments, upshots = unusual_payments(view, view.actions), set[object]()
        for style in _styles(outlook):
            steps = plan_turn(Outlook(sample, seat, style), payments)
            if not upshots:
                # The planner's moves first, and only then what abilities and plugins offer.
                yield tuple(step.action for step in steps[:-1]), style
            elif _cards_left(steps) not in upshots:
                yield (), style
            upshots.add(_cards_left(steps))
            if len(upshots) == _MOST_CANDIDATES:
                break
        others = [action for action in others if type(action) not in BASE_MOVES]
    elif decision == "drawing":
        draws = min(view.players[seat].limits.draws - view.taken, _MOST_CANDIDATES)
        for guild in range(draws + 1):
            yield (DRAW_GUILD,) * guild + (DRAW_RESOURCE,) * (draws - guild), usual
    for action in others[:_MOST_CANDIDATES]:
        yield (action,), usual


def _styles(outlook: Outlook) -> Iterator[Style]:
    """Those that most often make a better plan come first."""
    yield (usual := outlook.style)
    allotment, but = Allotment(outlook), usual._replace
    projects = allotment.projects[:_MOST_CANDIDATES]
    cards = dict.fromkeys(project.card for project in projects)
    for card in cards:
        yield but(favourite=card, favour=_NO_FAVOUR)
    yield SHREWD._replace(barred=usual.barred, shunned=usual.shunned)
    for taste, amounts in _TEMPERS.items():
        yield from (but(**{taste: amount}) for amount in amounts)  # type: ignore[arg-type]
    for project in projects:
        yield but(postponed=project.card) if project.craft_now else but(forced=project.card)
    for card in cards:
        yield but(favourite=card, favour=_FAVOUR)
        yield but(favourite=card, favour=_FAVOUR, thrift=_EAGER_TO_BUY, hope=0.9)
    for resource in list(dict.fromkeys(allotment.ready + allotment.raw))[:_MOST_CANDIDATES]:
        yield but(favourite=resource, favour=_DISLIKE_OF_A_RESOURCE)
        yield but(favourite=resource, favour=_LIKING_FOR_A_RESOURCE)


def _cards_left(steps: Sequence[PlannedAction]) -> object:
    """What a plan comes to, whatever its order, and wherever cards wait that are not refining."""
    hand, workshop, market = steps[-1].expects
    crafts = [(action.card, action.paid) for action, _ in steps if type(action) is Craft]
    held = sorted(piece.removeprefix("raw ") for piece in hand + workshop + market)
    refining = [piece for piece in workshop if piece.startswith("raw ")]
    return tuple(held), tuple(refining), tuple(sorted(crafts))


def _upshot(after: State, line: Sequence[Action], minds_places: bool) -> object:
    """What a line comes to. `after` is the state before its last action."""
    if line[-1] != END:
        return tuple(sorted(map(str, line)))
    board, seat = board_of(after), after.to_act or 0
    places = places_of(board, seat)
    cards = _cards_left([*(PlannedAction(action, places) for action in line)])
    offers = sorted(str(action) for action in line if type(action) not in BASE_MOVES)
    if not minds_places:
        return board.coins, cards, tuple(offers)
    return board.coins, cards, tuple(offers), places, tuple(sorted(board.cards(WAREHOUSE)))


def _played(
    start: View, state: State, opening: Line, bot: TurnTaker
) -> tuple[list[PlannedAction], State]:
    """Play until the phase ends, a rival is asked, or what comes next depends on a secret.

    It gives the steps, and the state before the last.
    """
    steps, view, seat, first = list[PlannedAction](), start, start.seat or 0, list(opening)
    # The last state in which the seat holds no card that the sample has only guessed.
    known: State | None = None
    while True:
        action = first.pop(0) if first else None
        if action is None or action not in view.actions:
            action, first = bot.choose(view, view.actions), []
        steps.append(PlannedAction(action, places_of(board_of(state), seat)))
        before, state = state, journaled(state, action, journal := Journal(seat))
        view = view_of(state, seat)
        if not view.actions or (view.turn, view.phase) != (start.turn, start.phase):
            return steps, before
        if journal.used_secrets:
            known = known or before
        # Whichever card is drawn, the same decks are on offer, unless a plugin says otherwise.
        draws_on = all(type(each) is Draw for each in (action, *view.actions))
        if known and not (draws_on and registry_of(view.rules).is_bundled):
            return steps + _sure_crafts(known, state, bot.style), before
        if len(steps) == _LONGEST_LINE:
            return steps, before


def _sure_crafts(before: State, after: State, style: Style) -> list[PlannedAction]:
    """The crafts to go on with after a draw, of those that take no card which it brought.

    A plugin's rules may hang on the drawn card in any way, so nothing is sure with one.
    """
    seat, board = before.to_act or 0, board_of(after)
    if not registry_of(board.rules).is_bundled or view_of(after, seat).pending[0].name != "acting":
        return []
    hand, workshop, market = places_of(board_of(before), seat)
    hand_now, workshop_now, market_now = places_of(board, seat)
    drawn = _in_the_decks(before) - _in_the_decks(after)
    if len(hand_now) != len(hand) + drawn:
        return []
    id_of = board.book.id_of.__getitem__
    if sorted(map(id_of, workshop + market)) != sorted(map(id_of, workshop_now + market_now)):
        return []
    outlook = Outlook(after, seat, style)
    outlook.player = board.smithy(seat)._replace(hand=hand)
    steps = list(
        takewhile(lambda s: type(s.action) in (Play, Move, Swap, Craft), plan_turn(outlook))
    )
    while steps and type(steps[-1].action) is not Craft:
        steps.pop()
    return steps


def _in_the_decks(state: State) -> int:
    return sum(board_of(state).size(deck, None) for deck in BASE_DECKS)
