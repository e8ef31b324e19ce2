"""Follows a game for the balance figures: the luck of the draws, and what the bots made use of."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

import dwarven_smithy as ds
from dwarven_smithy._base.words import short_name
from dwarven_smithy._engine.book.rulebook import registry_of, rulebook_of
from dwarven_smithy._engine.table.board import Journal, board_of
from dwarven_smithy._engine.turn.action_phase import Acting
from dwarven_smithy._engine.turn.base_rules import BASE_PENDING
from dwarven_smithy._records.actions import BASE_ACTIONS
from dwarven_smithy._records.events import CardMoved, Drew, Event, Shuffled
from dwarven_smithy._records.fields import Seen
from dwarven_smithy.events import Completed
from dwarven_smithy.simulation._statistics import Contribution

# Chances are whole numbers of this unit.
CERTAIN = 2**40
_BASE_ACTIONS = frozenset(BASE_ACTIONS)


class Luck:
    """The draws of one game, from the deal on.

    Comparing players who drew a card with those who did not would credit it with all the good of
    drawing many cards. But once a deck is chosen, the card that comes is pure chance. So a seat's
    *luck* with a card, the copies that it drew less the chances that it had, has a mean of zero
    however it plays, and goes with winning only as far as the card itself wins games.
    """

    def __init__(self, state: ds.State) -> None:
        self.drawn: set[str] = set()
        board = board_of(state)
        self._zones = registry_of(board.rules).zones
        self._book = book = rulebook_of(board.rules)
        self._luck: list[dict[str, int]] = [defaultdict(int) for _ in state.players]
        # For each card, the sum over its draws of the chance that another would have come.
        self._surprise: dict[str, int] = defaultdict(int)
        holdings = [
            [book.id_of[card] for card in (*player.hand, *player.workshop, *player.market)]
            for player in map(board.smithy, board.seats)
        ]
        # What a plugin's set-up dealt to its own zones may have been chosen, so it is no luck.
        for (zone, _), held in board.every_zone():
            if zone.per_seat and zone in book.extra_zones:
                self.drawn.update(held)
        for deck in dict.fromkeys(book.deck_of.values()):
            dealt = [[card for card in held if book.deck_of[card] == deck] for held in holdings]
            whole_deck = book.decks[self._zones[deck]]
            for seat, cards in enumerate(dealt):
                self._note(seat, cards, whole_deck)
                self.drawn.update(cards)

    def follow(self, before: ds.State, events: Iterable[Event]) -> None:
        """Take in the events of the action that was taken in `before`."""
        taken: dict[str, int] = {}
        # The decks that are no longer as they lay in `before`, less what was drawn.
        disturbed: set[str] = set()
        for event in events:
            if type(event) is Drew and event.card is not None:
                self.drawn.add(event.card)
                place = taken.get(event.deck, 0)
                taken[event.deck] = place + 1
                deck = self._zones[event.deck]
                if deck.seen_by is not Seen.NOBODY or deck.per_seat or event.deck in disturbed:
                    continue
                pile = board_of(before).cards(deck)[place:]
                if pile[:1] == (event.card,) and place >= _cards_seen(before, event.deck):
                    self._note(event.seat, pile[:1], pile)
            elif type(event) is Shuffled:
                disturbed.add(event.zone)
            elif type(event) is CardMoved:
                disturbed.update((event.source, event.target))
                if self._leaves_deck(event):
                    # It may have been picked out, so it counts as drawn but not as luck.
                    self.drawn.add(event.card or "")

    def _leaves_deck(self, move: CardMoved) -> bool:
        """Whether a card goes from its deck to a player."""
        return move.source == self._book.deck_of[move.card or ""] and move.target_seat is not None

    def win_shifts(self, wins: Sequence[int], whole_win: int) -> dict[str, Contribution]:
        """For each card, this game's part in the slope of winning on luck."""
        amounts: dict[str, int] = defaultdict(int)
        for luck, win in zip(self._luck, wins, strict=True):
            above_fair = win - whole_win // len(wins)
            for card, copies in luck.items():
                amounts[card] += above_fair * copies
        return {card: (y, self._surprise[card] * whole_win) for card, y in amounts.items()}

    def _note(self, seat: int, cards: Sequence[str], pile: Sequence[str]) -> None:
        """The seat got `cards`, all at once and at random, out of `pile`."""
        size, taken = len(pile), len(cards)
        if not 0 < taken < size:
            return
        luck, copies = self._luck[seat], Counter(pile)
        for card, count in copies.items():
            luck[card] -= CERTAIN * taken * count // size
        for card in cards:
            luck[card] += CERTAIN
            # Cards that come together are not independent; the last factor allows for that.
            others = size - copies[card]
            self._surprise[card] += CERTAIN * others * (size - taken) // (size * (size - 1))


def _cards_seen(state: ds.State, deck: str) -> int:
    """How many of the deck's top cards somebody knows. Drawing those is a choice, not luck."""
    return max((len(g.cards) for g in board_of(state).glimpses if g.zone == deck), default=0)


class Watch:
    """Counts the actions and abilities that one game's bots could use, and did."""

    def __init__(self, state: ds.State) -> None:
        self._rules = state.rules
        self.cards = rulebook_of(state.rules).copies
        self.luck = Luck(state)
        self.action_limit_reached = False
        # Each has a count, if only of 0, once a player had the chance to use it.
        self._actions: Counter[str] = Counter()
        self._abilities: Counter[str] = Counter()
        self._seat_rules: object = None

    def follow(
        self, before: ds.State, actions: Sequence[ds.Action], chosen: ds.Action, journal: Journal
    ) -> None:
        """Take in that `chosen` was picked from `actions`, and what came of it."""
        board = board_of(before)
        decision = type(board.pending[-1])
        if decision is Acting and board.taken >= self._rules.action_limit:
            self.action_limit_reached = True
        self.luck.follow(before, journal.events)

        offered = set(map(type, actions))
        for action in offered - _BASE_ACTIONS if decision in BASE_PENDING else offered:
            self._actions[self._name(decision, action)] += int(type(chosen) is action)
        if board.seat_rules is not self._seat_rules:
            self._seat_rules = board.seat_rules
            for rules in board.seat_rules:
                self._abilities.update({card: 0 for _, card, *_ in rules.influences})
        self._abilities.update(bound.card for bound, _ in journal.used if bound.card)
        # A King's item is never active, but its bonus counts once it is made.
        bonuses = rulebook_of(self._rules).kings_item_scores
        for event in journal.events:
            if type(event) is Completed and event.card in bonuses:
                self._abilities.setdefault(str(event.card), 0)

    def uses(self) -> dict[tuple[str, str], int]:
        """How many times each action and each card's ability was used, if it could have been."""
        actions = {("action", name): times for name, times in self._actions.items()}
        return actions | {("ability", card): times for card, times in self._abilities.items()}

    def _name(self, decision: type, action: type) -> str:
        """An answer goes with its question, since `decline` means something else in each."""
        names = registry_of(self._rules).names
        if decision in BASE_PENDING:
            return names[action]
        return f"{names[decision]}/{short_name(names[action])}"
