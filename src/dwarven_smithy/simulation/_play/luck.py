"""Follows who drew which cards, against what the decks promised.

Comparing players who drew a card with those who did not would credit it with all the good of
drawing many cards. But given the choice of a deck, the card that comes is pure chance. So a seat's
*luck* with a card, the copies that it drew less the chances that it had, has a mean of zero however
it plays, and goes with winning only as far as the card itself wins games.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from dwarven_smithy._api import State
from dwarven_smithy._engine import cards_in_play, plugin_zones, tableau_of, zones_by_name
from dwarven_smithy._records.events import CardMoved, Drew, Event, Shuffled
from dwarven_smithy._records.fields import Seen
from dwarven_smithy.simulation._statistics import Contribution

# Chances are whole numbers of this unit.
CERTAIN = 2**40


class Luck:
    """The draws of one game, from the deal on."""

    def __init__(self, state: State) -> None:
        self.drawn: set[str] = set()
        tableau = tableau_of(state)
        self._rules = tableau.rules
        self._book = book = cards_in_play(tableau.rules)
        self._luck: list[dict[str, int]] = [defaultdict(int) for _ in state.players]
        # For each card, the sum over its draws of the chance that another would have come.
        self._surprise: dict[str, int] = defaultdict(int)
        holdings = [
            [book.id_of[card] for card in (*player.hand, *player.workshop, *player.market)]
            for player in map(tableau.smithy, tableau.seats)
        ]
        # What a plugin's set-up dealt to its own zones may have been chosen, so it is no luck.
        for (zone, _), held in tableau.every_zone():
            if zone.per_seat and zone in plugin_zones(tableau.rules):
                self.drawn.update(held)
        for deck in dict.fromkeys(book.deck_of.values()):
            dealt = [[card for card in held if book.deck_of[card] == deck] for held in holdings]
            whole_deck = book.decks[zones_by_name(tableau.rules)[deck]]
            for seat, cards in enumerate(dealt):
                self._note(seat, cards, whole_deck)
                self.drawn.update(cards)

    def follow(self, before: State, events: Iterable[Event]) -> None:
        """Take in the events of the action that was taken in `before`."""
        taken: dict[str, int] = {}
        # The decks that are no longer as they lay in `before`, less what was drawn.
        disturbed: set[str] = set()
        for event in events:
            if type(event) is Drew and event.card is not None:
                self.drawn.add(event.card)
                place = taken.get(event.deck, 0)
                taken[event.deck] = place + 1
                deck = zones_by_name(self._rules)[event.deck]
                if deck.seen_by is not Seen.NOBODY or deck.per_seat or event.deck in disturbed:
                    continue
                pile = tableau_of(before).cards(deck)[place:]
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


def _cards_seen(state: State, deck: str) -> int:
    """How many of the deck's top cards somebody knows. Drawing those is a choice, not luck."""
    return max((len(g.cards) for g in tableau_of(state).glimpses if g.zone == deck), default=0)
