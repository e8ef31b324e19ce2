"""Counts the face-down King's items whose worth a rival cannot tell."""

from collections import Counter

from dwarven_smithy.bots import GreedyBot

APART = 5


class Rival:
    """A `GreedyBot` that also notes what it can tell of the others' face-down items.

    It adds to `counts`: ``first`` for each item in the turn in which it first sees it, and ``last``
    for all of them in its last turn. Of those, ``by payment`` goes by the view's `could_be`, and
    ``by counting`` also rules out each card whose copies are all in sight.
    """

    def __init__(self, counts, seed):
        self._counts, self._bot = counts, GreedyBot(seed)
        self._turn, self._noted, self._last = 0, Counter(), Counter()

    def choose(self, view, actions):
        if view.turn != self._turn and view.turn_seat == view.seat:
            self._turn = view.turn
            self._look(view)
        return self._bot.choose(view, actions)

    def _look(self, view):
        self._counts.subtract(self._last)
        self._last, in_sight = Counter(), None
        for owner, player in enumerate(view.players):
            hidden = [s for s in (*player.kings_items, *player.crafts) if s.card is None]
            for place, stack in enumerate(hidden):
                in_sight = in_sight or cards_in_sight(view)
                found = secrets_of(stack, view.rules.cards, in_sight)
                self._last.update(f"last {word}" for word in found)
                if place >= self._noted[owner]:
                    self._counts.update(f"first {word}" for word in found)
            self._noted[owner] = len(hidden)
        self._counts.update(self._last)


def cards_in_sight(view):
    cards = [*view.discards, *view.guild_deck.cards]
    for player in view.players:
        cards += [*player.hand, *player.workshop, *player.market]
        cards += [stack.card for stack in (*player.crafts, *player.kings_items)]
    return Counter(cards)


def secrets_of(stack, cards, in_sight):
    unseen = [card for card in stack.could_be if in_sight[card] < cards[card].copies]
    found = ["items"]
    for word, candidates in (("by payment", stack.could_be), ("by counting", unseen)):
        values = [cards[card].value for card in candidates]
        if max(values) - min(values) >= APART:
            found.append(word)
    return found
