"""Turns intentions, such as "have this iron in the workshop", into legal base moves."""

from __future__ import annotations

from bisect import insort
from functools import lru_cache
from typing import Any, NamedTuple

from dwarven_smithy._engine.book.shared_actions import END
from dwarven_smithy._engine.table.board import Board
from dwarven_smithy._records.actions import Action, Buy, Craft, Discard, Move, Play, Sell, Swap
from dwarven_smithy._records.state import Cards
from dwarven_smithy.bots._planner.outlook import Outlook

OTHER_PLACE = {"market": "workshop", "workshop": "market"}

# Actions that one seat takes in a row.
Line = tuple[Action, ...]


class PlannedAction(NamedTuple):
    """An action, and the hand, workshop and market that it expects to find."""

    action: Action
    expects: tuple[Cards, Cards, Cards]


@lru_cache(maxsize=8192)
def _action(kind: type[Any], *fields: str | Cards) -> Action:
    made: Action = kind(*fields)
    return made


def places_of(board: Board, seat: int) -> tuple[Cards, Cards, Cards]:
    hand, workshop, market, _, _ = board.base_zones(seat)
    return hand, workshop, market


class MoveWriter:
    """Keeps track of where a seat's cards will lie after the `steps` that it has written.

    Each method does what it can, and says whether it succeeded.
    """

    def __init__(self, outlook: Outlook) -> None:
        player, limits = outlook.player, outlook.limits
        self._outlook, self._book = outlook, outlook.book
        self.hand: list[str] = list(player.hand)
        self.workshop: list[str] = list(player.workshop)
        self.market: list[str] = list(player.market)
        self._places = {"workshop": self.workshop, "market": self.market}
        self._sizes = {
            "workshop": limits.workshop - len(player.crafts),
            "market": limits.market,
        }
        self._warehouse = list(outlook.warehouse)
        self._coins = player.coins
        self._barred = outlook.style.barred
        self.steps: list[PlannedAction] = []

    def size(self, place: str) -> int:
        """How many loose cards the place holds when it is full."""
        return max(0, self._sizes[place])

    def holds(self, place: str, piece: str) -> bool:
        return self.in_hand(piece) if place == "hand" else piece in self._places[place]

    def has_room(self, place: str) -> bool:
        return len(self._places[place]) < self._sizes[place]

    def _note(self, action: Action) -> bool:
        """Add the action to the plan, unless it is barred."""
        if self._barred and action in self._barred:
            return False
        self.steps.append(PlannedAction(action, self._cards()))
        return True

    def end(self) -> None:
        self.steps.append(PlannedAction(END, self._cards()))

    def _cards(self) -> tuple[Cards, Cards, Cards]:
        return tuple(self.hand), tuple(self.workshop), tuple(self.market)

    def play(self, card: str, to: str) -> bool:
        if not self._note(_action(Play, card, to)):
            return False
        self.hand.remove(card)
        insort(self._places[to], self._book.arriving[card])
        return True

    def _move(self, piece: str, to: str) -> bool:
        if not self._note(_action(Move, piece, to)):
            return False
        self._places[OTHER_PLACE[to]].remove(piece)
        insort(self._places[to], piece)
        return True

    def enter(self, card: str, to: str, staying: list[str]) -> bool:
        """Play a card, by way of the other place if it may not go there directly."""
        if self._barred and _action(Play, card, to) in self._barred:
            detour = self.has_room(OTHER_PLACE[to]) and self.play(card, OTHER_PLACE[to])
            return detour and self.shift(self._book.arriving[card], to, staying)
        return self.make_room(to, staying) and self.play(card, to)

    def _surplus(self, place: str, staying: list[str]) -> str | None:
        """A card of the place that need not stay there. Raw ones are the last to be offered."""
        pieces = self._places[place]
        spare = [piece for piece in pieces if pieces.count(piece) > staying.count(piece)]
        if self._barred:
            spare = [p for p in spare if _action(Move, p, OTHER_PLACE[place]) not in self._barred]
        if place == "workshop":
            spare.sort(key=self._book.copies.__contains__, reverse=True)
        return spare[0] if spare else None

    def make_room(self, place: str, staying: list[str]) -> bool:
        """Free a place by moving a card across, other than those `staying`."""
        while not self.has_room(place):
            piece = self._surplus(place, staying)
            if piece is None or not self.has_room(OTHER_PLACE[place]):
                return False
            self._move(piece, OTHER_PLACE[place])
        return True

    def shift(self, piece: str, to: str, staying: list[str]) -> bool:
        """Bring a card across from the other place, by a swap if both are full."""
        if self.make_room(to, staying):
            return self._move(piece, to)
        other = self._surplus(to, [*staying, *[piece] * len(self._places[to])])
        if other is None or self.has_room(OTHER_PLACE[to]):
            return False
        if not self._note(_action(Swap, *((other, piece) if to == "market" else (piece, other)))):
            return False
        for place, leaving, coming in ((to, other, piece), (OTHER_PLACE[to], piece, other)):
            self._places[place].remove(leaving)
            insort(self._places[place], coming)
        return True

    def fetch(self, piece: str, staying: list[str], to: str = "workshop") -> bool:
        """Have one more such piece in the place than those `staying`, which it then joins."""
        card = self._book.id_of[piece]
        if self._places[to].count(piece) <= staying.count(piece):
            if piece in self._places[OTHER_PLACE[to]]:
                if not self.shift(piece, to, staying):
                    return False
            elif not (self.in_hand(piece) and self.enter(card, to, staying)):
                return False
        staying.append(piece)
        return True

    def in_hand(self, piece: str) -> bool:
        card = self._book.id_of[piece]
        return card in self.hand and self._book.arriving[card] == piece

    def buy(self, card: str, staying: list[str], to: str = "workshop") -> bool:
        if card not in self._warehouse or self._outlook.prices[card] > self._coins:
            return False
        if not (self.make_room(to, staying) and self._note(_action(Buy, card, to))):
            return False
        self._coins -= self._outlook.prices[card]
        self._warehouse.remove(card)
        insort(self._places[to], self._book.arriving[card])
        return True

    def craft(self, card: str, paid: list[str]) -> None:
        """`paid` lies in the workshop already."""
        sources = {**self._places, "hand": self.hand}
        source = next(name for name, cards in sources.items() if card in cards)
        if not self._note(_action(Craft, card, source, tuple(sorted(paid)))):
            return
        sources[source].remove(card)
        for resource in paid:
            self.workshop.remove(resource)
        self._sizes["workshop"] -= 1

    def way_out(self, piece: str) -> Action | None:
        """How the piece would leave the market: sold if it can be, or else discarded."""
        if self._book.id_of[piece] in self._book.prices:
            sale = _action(Sell, piece)
            if not self._barred or sale not in self._barred:
                return sale
        discard = _action(Discard, piece)
        return None if self._barred and discard in self._barred else discard

    def part_with(self, piece: str, way: Any = None, *, from_hand: bool = True) -> bool:
        """Sell or discard a card, by way of the market. The `way` may be left to `way_out`."""
        card = self._book.id_of[piece]
        action = _action(way, piece) if way else self.way_out(piece)
        if action is None or not (
            piece in self.market
            or (from_hand and self.in_hand(piece) and self.enter(card, "market", []))
            or (piece in self.workshop and self.shift(piece, "market", []))
        ):
            return False
        if not self._note(action):
            return False
        if type(action) is Sell:
            self._coins += self._outlook.appraisal.values[card]
            self._warehouse.append(card)
            del self._warehouse[: max(0, len(self._warehouse) - self._book.options.warehouse_size)]
        self.market.remove(piece)
        return True
