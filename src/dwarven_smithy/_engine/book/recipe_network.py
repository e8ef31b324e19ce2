"""Matches resources to the cards of a recipe, through discounts and stand-ins.

It is a flow network. Each card of the recipe takes one unit, which comes from a discount, from the
resource that it names, or from another by way of a stand-in. The sets of resources that can flow
at once form a matroid. So taking resources greedily gives the best payment, and each further
payment is one exchange away from an earlier one: no way of paying is ever tried twice.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

ResourceIds = tuple[str, ...]

_PAID, _SAVED = 0, 1


class Saving(NamedTuple):
    """All of a seat's discounts on the same resources."""

    resources: frozenset[str]
    uses: int


class Substitution(NamedTuple):
    """All of a seat's stand-ins of the same resources for the same others."""

    pay: frozenset[str]
    instead_of: frozenset[str]
    uses: int


class Matching:
    """A recipe that the discounts have lowered as far as they can, and `resources` may yet pay."""

    def __init__(
        self,
        recipe: ResourceIds,
        savings: Iterable[Saving],
        substitutions: Iterable[Substitution] = (),
        resources: Iterable[str] = (),
    ) -> None:
        # Edges are numbered in pairs, so that `edge ^ 1` is the way back. `_room` is what each
        # can still carry, and `_into` has each node's incoming edges with the nodes they leave.
        self._room: list[int] = []
        self._into: list[list[tuple[int, int]]] = [[], []]
        self._plenty = len(recipe)
        self._recipe = Counter(recipe)
        self._payer = {resource: self._node() for resource in dict.fromkeys(resources)}
        self._wanted = {resource: self._node() for resource in self._recipe}
        self._unpaid = {
            resource: self._join(node, _PAID, self._recipe[resource])
            for resource, node in self._wanted.items()
        }
        for resource, node in self._wanted.items():
            if resource in self._payer:
                self._join(self._payer[resource], node, self._plenty)
        self._saving: list[tuple[str, int]] = []
        for saving in savings:
            self._saving += self._add_outlet(_SAVED, saving.resources, saving.uses)
        for pay, instead_of, uses in substitutions:
            if payers := [node for resource, node in self._payer.items() if resource in pay]:
                inlet = self._node()
                for payer in payers:
                    self._join(payer, inlet, self._plenty)
                self._add_outlet(inlet, instead_of, uses)

        self.size = len(recipe)
        """How many cards a payment has. It is always at least one."""
        while self.size > 1 and self._send(self._room, [_SAVED], _PAID) is not None:
            self.size -= 1

    def take(self, offered: Iterable[str]) -> ResourceIds:
        """Pay with each of `offered` that still helps, and say which those were."""
        taken: list[str] = []
        useless: set[str] = set()
        for resource in offered:
            if resource not in useless:
                if self._send(self._room, [self._payer[resource]], _PAID) is None:
                    useless.add(resource)
                else:
                    taken.append(resource)
        return tuple(taken)

    def unpaid(self) -> ResourceIds:
        """The cards of the recipe that are neither saved nor paid so far."""
        return tuple(card for card, edge in self._unpaid.items() for _ in range(self._room[edge]))

    def lowered(self) -> ResourceIds:
        """The recipe without the cards that the discounts save, as things stand."""
        left = self._recipe.copy()
        for resource, edge in self._saving:
            left[resource] -= self._room[edge ^ 1]
        return tuple(left.elements())

    def payments(self, stock: ResourceIds) -> Iterator[ResourceIds]:
        """Every payment that the sorted `stock` covers, each once and in sorted order."""
        first = self.take(stock)
        if len(first) < self.size:
            return
        held = Counter(stock)
        kinds = list(held)
        resource_at = {node: resource for resource, node in self._payer.items()}
        # Each entry stands for the payments that agree with it on all resources before `least`,
        # and have no more of `least`. It is the first of them.
        stack = [(self._room, first, "")]
        while stack:
            room, payment, least = stack.pop()
            yield payment
            spare = [resource for resource in kinds if payment.count(resource) < held[resource]]
            for given_back in dict.fromkeys(payment):
                if given_back < least:
                    continue
                later = [self._payer[resource] for resource in spare if resource > given_back]
                if not later:
                    break
                changed = room.copy()
                source = self._send(changed, later, self._payer[given_back])
                if source is not None:
                    exchanged = [*payment, resource_at[source]]
                    exchanged.remove(given_back)
                    stack.append((changed, tuple(sorted(exchanged)), given_back))

    def _node(self) -> int:
        self._into.append([])
        return len(self._into) - 1

    def _join(self, start: int, end: int, room: int) -> int:
        edge = len(self._room)
        self._room += (room, 0)
        self._into[end].append((edge, start))
        self._into[start].append((edge ^ 1, end))
        return edge

    def _add_outlet(self, start: int, covers: frozenset[str], uses: int) -> list[tuple[str, int]]:
        """Let `uses` units go from `start` to any cards of the recipe that it `covers`."""
        outlet = self._node()
        self._join(start, outlet, uses)
        return [
            (resource, self._join(outlet, node, self._plenty))
            for resource, node in self._wanted.items()
            if resource in covers
        ]

    def _send(self, room: list[int], sources: Sequence[int], target: int) -> int | None:
        """Send a unit to `target` from the first of `sources` that can, and say which it was."""
        onward = {target: (0, target)}
        reached = [target]
        for node in reached:
            for edge, start in self._into[node]:
                if room[edge] and start not in onward:
                    onward[start] = edge, node
                    reached.append(start)
            if sources[0] in onward:
                break
        source = next(filter(onward.__contains__, sources), None)
        if source is not None:
            node = source
            while node != target:
                edge, node = onward[node]
                room[edge] -= 1
                room[edge ^ 1] += 1
        return source
