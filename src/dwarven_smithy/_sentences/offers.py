"""Whether a sentence can be used now, and with which cards its cost can be paid."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

import attrs

from dwarven_smithy._engine.extend.position import Position
from dwarven_smithy._records.zones import Zone
from dwarven_smithy._sentences import bookkeeping
from dwarven_smithy._sentences.conditions import Scene
from dwarven_smithy._sentences.deeds import Clause, DiscardCards, DiscardThis, Pay, Verb

# An offer looks for a way to pay that leaves its effect something to do, but only among so many.
_WAYS_TRIED = 64

# A card, with the zone that it lies in.
_Held = tuple[Zone, str]


@attrs.define(kw_only=True)
class Offering(Scene):
    """A sentence on its card, before anything is done."""

    # One of the `forms`, which import this file.
    sentence: Any
    card: str

    def is_in_force(self, position: Position) -> bool:
        """Whether its copy is still in play, with a use or charge left if it needs one.

        A card that imitates it has neither the copy to discard nor its counters.
        """
        sentence, copy = self.sentence, self.copy
        if not sentence.needs_its_copy:
            return copy is None or copy.number >= 0
        if copy is None or copy.card != self.card or copy.number < 0:
            return False
        return not sentence.counter or position.counters(sentence.counter, copy) > 0

    def price(self, position: Position) -> int:
        costs = self.sentence.costs
        return sum([c.amount(position, self, self.owner) for c in costs if type(c.deed) is Pay])

    def is_allowed(self, position: Position) -> bool:
        """Whether it is in force, meets its condition, and the owner has the coins for it."""
        return (
            self.is_in_force(position)
            and self.meets(position, self.sentence.condition)
            and not (self.sentence.costs and position.coins(self.owner) < self.price(position))
        )

    def is_offered(self, position: Position) -> bool:
        if not self.is_allowed(position):
            return False
        if self.is_old:
            return True
        costs = self.sentence.costs
        if not (costs and self.sentence.depends_on_cost):
            return self.can_begin(position) and (
                not costs or self.can_pay(position, self.needs(position))
            )
        price, copy = self.price(position), None
        if any(type(cost.deed) is DiscardThis for cost in costs):
            copy = self.copy
        paid = attrs.evolve(self, discarded=self.card) if copy else self
        ways = self._ways(position, self.needs(position), [])
        return any(
            paid.can_begin(bookkeeping.after_paying(position, self.owner, price, cards, copy))
            for cards in islice(ways, _WAYS_TRIED)
        )

    def can_begin(self, position: Position) -> bool:
        """Whether its first effect would do anything."""
        for clause in self.sentence.steps[0]:
            for seat in self.seats(position, clause.subject):
                amount = clause.amount(position, self, seat)
                if self.can(position, clause, seat, amount, self.owner):
                    return True
        return False

    def can(self, position: Position, clause: Clause, seat: int, amount: int, judge: int) -> bool:
        """Whether the seat's effect would do anything, as far as `judge` can tell."""
        deed = clause.deed
        clause.aim(self, seat)
        if not amount:
            return False
        if seat != judge and clause.reads_hand and isinstance(deed, DiscardCards):
            return any(map(deed.card, map(position.card, bookkeeping.could_hold(position, seat))))
        return not isinstance(deed, Verb) or deed.can(position, self, seat)

    # Paying with cards.

    def needs(self, position: Position) -> tuple[int, ...]:
        """How many cards each cost takes."""
        return tuple(
            cost.amount(position, self, self.owner) if type(cost.deed) is DiscardCards else 0
            for cost in self.sentence.costs
        )

    def can_pay(
        self, position: Position, needs: Sequence[int], spent: Sequence[_Held] = ()
    ) -> bool:
        """Whether every needed card can be matched with a different one that the owner holds."""
        if not any(needs):
            return True
        held: list[_Held] = []
        wanted: list[Any] = []
        for cost, count in zip(self.sentence.costs, needs, strict=True):
            if count:
                zone, seat = self.location(cost.deed.place)
                if count > position.size(zone, seat):
                    return False
                if not any(place is zone for place, _ in held):
                    held += [(zone, card) for card in position.cards(zone, seat)]
                wanted += [(zone, cost.deed.card)] * count
        for card in spent:
            if card in held:
                held.remove(card)
        if len(wanted) == 1:
            return any(wanted[0][1](position.card(card)) for _, card in held)
        paying: dict[int, int] = {}

        def assign(need: int, tried: set[int]) -> bool:
            """Finds a free card for the need, or frees one by moving another need on."""
            zone, noun = wanted[need]
            for at in sorted(range(len(held)), key=paying.__contains__):
                if at not in tried and held[at][0] is zone and noun(position.card(held[at][1])):
                    tried.add(at)
                    if at not in paying or assign(paying[at], tried):
                        paying[at] = need
                        return True
            return False

        return all(assign(need, set()) for need in range(len(wanted)))

    def payable(
        self, position: Position, needs: tuple[int, ...], spent: list[_Held]
    ) -> Iterator[tuple[_Held, tuple[int, ...]]]:
        """Each card that can be paid next, with the needs that it leaves."""
        at = next(at for at, count in enumerate(needs) if count)
        cost, rest = self.sentence.costs[at].deed, (*needs[:at], needs[at] - 1, *needs[at + 1 :])
        zone, seat = self.location(cost.place)
        cards = position.cards(zone, seat)
        for card in sorted(set(cards)):
            fits = cost.card(position.card(card)) and cards.count(card) > spent.count((zone, card))
            if fits and self.can_pay(position, rest, [*spent, (zone, card)]):
                yield (zone, card), rest

    def _ways(
        self, position: Position, needs: tuple[int, ...], spent: list[_Held]
    ) -> Iterator[list[_Held]]:
        """Each list of cards that pays the whole cost."""
        if not any(needs):
            yield spent
            return
        for card, rest in self.payable(position, needs, spent):
            yield from self._ways(position, rest, [*spent, card])
