"""The board while one action changes it, and the primitive changes."""

from __future__ import annotations

from bisect import bisect
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from random import Random
from typing import Any, TypeVar

from dwarven_smithy._base.blame import BASE, blame, guarded
from dwarven_smithy._base.chance import advanced
from dwarven_smithy._engine.book.registry import BoundEffect
from dwarven_smithy._engine.book.rulebook import rulebook_of
from dwarven_smithy._engine.book.seat_rules import CardInForce
from dwarven_smithy._engine.table import counters
from dwarven_smithy._engine.table.board import Board, Journal, ids_of
from dwarven_smithy._records import glimpses
from dwarven_smithy._records.events import Event
from dwarven_smithy._records.fields import EVERYONE, NOBODY
from dwarven_smithy._records.pending import Pending
from dwarven_smithy._records.state import Cards, Copy, Stack, Turn
from dwarven_smithy._records.zones import BASE_DECKS, KINGS_ITEMS, Zone, is_sorted
from dwarven_smithy.errors import SmithyError

S = TypeVar("S", bound=str)
T = TypeVar("T")

MAX_PLUGIN_DECISIONS_IN_A_TURN = 2_000

# Those who saw which card it was; `None` is everyone.
Witnesses = Collection[int] | None


def without(cards: tuple[S, ...], card: str) -> tuple[S, ...]:
    at = cards.index(card)
    return cards[:at] + cards[at + 1 :]


def inserted(cards: tuple[S, ...], card: S) -> tuple[S, ...]:
    at = bisect(cards, card)
    return cards[:at] + (card,) + cards[at:]  # noqa: RUF005 - twice as fast as unpacking


def replaced(items: tuple[T, ...], at: int, item: T) -> tuple[T, ...]:
    changed = list(items)
    changed[at] = item
    return tuple(changed)


class WorkingCopy(Board):
    """A board that can change. A refused or failed action just drops it, so changes nothing."""

    __slots__ = ()
    __setattr__ = object.__setattr__

    def __init__(self, original: Board, journal: Journal | None = None) -> None:
        # Field by field, as this runs for every action.
        self.rules = original.rules
        self.names = original.names
        self.coins = original.coins
        self.zones = list(original.zones)
        self.crafts = original.crafts
        self.kings_items = original.kings_items
        self.memory = original.memory
        self.chance = original.chance
        self.turn = original.turn
        self.phase = original.phase
        self.taken = original.taken
        self.pending = original.pending
        self.glimpses = original.glimpses
        self.counters = original.counters
        self.book = original.book
        self.seat_rules = original.seat_rules
        self.journal = journal
        self.triggered = self.scheduled = self.intercepting = self.listed = ()

    def find_seat_rules(self) -> None:
        """To be called whenever the active cards change, or anything that a `Grant` may read."""
        active = tuple(map(self.active_cards, self.seats))
        if closed := self.turn.closed:
            active = tuple(() if seat in closed else cards for seat, cards in enumerate(active))
        if rules := self.book.settled_rules(active, self.turn.left):
            self.seat_rules = rules
            return
        self.seat_rules = self.book.table_rules[active, ()]
        self.seat_rules = self.book.table_rules[active, tuple(self._granted())]
        self.book.note_grants(active, self.turn.left, self.seat_rules)

    def _granted(self) -> Iterator[CardInForce]:
        grants = [(bound, seat) for seat in self.playing for bound in self.seat_rules[seat].grants]
        table = self._without_closed_cards() if self.turn.closed else self
        for bound, seat in grants:
            if table.applies(bound, seat):
                plugin, this = bound.plugin, (bound, seat)
                named = table.collect(plugin, bound.effect.abilities_of, seat, this=this)
                try:
                    ids = {self.book.find_card(card, plugin).id for card in named}
                except SmithyError as error:
                    fault = f"has a Grant that gives no list of ids: {error}"
                    raise blame(plugin, fault) from error
                for card in sorted(ids):
                    yield CardInForce(seat, card, *(bound.host or ("", 0)))

    def _without_closed_cards(self) -> Board:
        """What a `Grant` is shown, so that it cannot copy a card of a seat that has left."""
        table = WorkingCopy(self, self.journal)
        table.zones = [
            () if zone.active and owner in self.turn.closed else cards
            for (zone, owner), cards in self.every_zone()
        ]
        return table

    def run(self, plugin: str, function: Callable[..., T], *arguments: object) -> T:
        """Call a plugin's `function` with a `Game` and the `arguments`."""
        return guarded(plugin, function, self.book.new_game(self, plugin), *arguments)

    def run_effect(
        self, bound: BoundEffect, seat: int, function: Callable[..., T], *given: object
    ) -> T:
        """Call an effect's `function` with a `Game`, its owner, and what is `given`."""
        game = self.book.new_game(self, bound.plugin, (bound, seat))
        return guarded(bound.plugin, function, game, self.owner_of(bound, seat), *given)

    def hears(self, event: type[Event], seat: int) -> bool:
        """Whether anybody wants this event. If not, it is never built."""
        return self.journal is not None or event in self.seat_rules[seat].triggers

    def emit(self, event: Event) -> None:
        if self.journal is not None:
            self.journal.events.append(event)
        for bound in self.seat_rules[event.seat].triggers.get(type(event), ()):
            self.triggered += ((bound, event),)

    def tell(self, event: type[Event], seat: int, **facts: Any) -> None:
        """Build and emit the event, if anybody `hears` it."""
        if self.journal is not None or event in self.seat_rules[seat].triggers:
            self.emit(event(seat=seat, **facts))

    def disclose(self) -> None:
        """Note that players learn something secret, on purpose."""
        if self.journal is not None:
            self.journal.disclosed = self.journal.used_secrets = True

    def random(self) -> Random:
        self.note_secret()
        chance, self.chance = self.chance, advanced(self.chance)
        return Random(f"roll {chance}")

    def spend(self, bound: BoundEffect, seat: int) -> None:
        """Count one use of an effect."""
        if self.journal is not None:
            self.journal.used.append((bound, self.owner_of(bound, seat)))
        if bound.effect._times:
            self._recount(bound, self.owner_of(bound, seat), lambda uses: uses + 1)
        elif bound.effect.once_per_turn or bound.effect.once_per_round:
            # Copies are spent in their order, so an earlier one that was skipped is spent too.
            self._recount(bound, self.owner_of(bound, seat), lambda n: max(n, bound.copy + 1))

    def give_back(self, bound: BoundEffect, owner: int) -> None:
        """Take back one use of an effect that works once a turn, or once a round."""
        self._recount(bound, owner, lambda uses: uses - 1)

    def _recount(self, bound: BoundEffect, owner: int, change: Callable[[int], int]) -> None:
        if bound.effect._times and bound.host and bound.host[1] < 0:
            return  # The copy has left, and its uses with it.
        field = "used_in_round" if bound.effect.once_per_round else "used"
        use = owner, bound.copys_mark if bound.effect._times else bound.mark
        used = getattr(self.turn, field)
        uses = [other for other in used if other != use] + [use] * change(used.count(use))
        changes: dict[str, Any] = {field: tuple(sorted(uses))}
        self.turn = self.turn._replace(**changes)

    def count_decision(self, plugin: str) -> None:
        """Guards against a plugin that keeps a turn going for ever. Bundled abilities cannot."""
        asked = self.turn.plugin_decisions + 1
        if asked > MAX_PLUGIN_DECISIONS_IN_A_TURN and plugin != BASE:
            phase = self.book.phases[self.phase].name
            fault = f"keeps the {phase} phase going: {asked:,} decisions in one turn"
            raise blame(plugin, fault, "endless-phase")
        self.turn = self.turn._replace(plugin_decisions=asked)

    def pop(self) -> Any:
        """Take the top record off the stack."""
        top, self.pending = self.pending[-1], self.pending[:-1]
        return top

    def push(self, record: Pending) -> None:
        self.pending += (record,)

    def schedule(self, record: Pending) -> None:
        """Put a record on the stack once this step is done, behind those scheduled before it."""
        self.scheduled += (record,)

    def add_coins(self, seat: int, coins: int) -> None:
        purses = list(self.coins)
        purses[seat] += coins
        if self.book.teams and (team := self.team_of(seat)) and team.shared_purse:
            for partner in team.seats:
                purses[partner] = purses[seat]
        self.coins = tuple(purses)

    def store(self, zone: Zone, owner: int | None, cards: Cards) -> None:
        """Set the contents of any zone but the King's items."""
        self.zones[self.book.slots[zone][owner]] = cards
        if zone.active:
            self.find_seat_rules()

    def store_crafts(self, seat: int, stacks: tuple[Stack, ...]) -> None:
        self.crafts = replaced(self.crafts, seat, stacks)

    def store_kings_items(self, seat: int, stacks: tuple[Stack, ...]) -> None:
        self.kings_items = replaced(self.kings_items, seat, stacks)
        self.store(KINGS_ITEMS, seat, ids_of(stacks))

    def take(
        self,
        zone: Zone,
        owner: int | None,
        card: str,
        witnesses: Witnesses,
        copy: Copy | None = None,
    ) -> list[Any]:
        """Remove a card. Returns the viewers, other than `witnesses`, who know which it was."""
        if self.journal is not None:
            self.note_secret(zone, owner)
        cards = self.cards(zone, owner)
        at = cards.index(card)
        if zone is KINGS_ITEMS and owner is not None:
            stacks = self.kings_items[owner]
            self.store_kings_items(owner, stacks[:at] + stacks[at + 1 :])
            return []
        if zone.active and owner is not None:
            self.renumber_without(copy or self.leaving(owner, card))
        self.store(zone, owner, cards[:at] + cards[at + 1 :])
        if zone in BASE_DECKS:
            self.note_draw()
        if not self.glimpses or zone.seen_by is EVERYONE:
            return []
        if zone.seen_by is NOBODY:
            return self.forget_in_pile(zone, owner, at)
        # Those who did not see the card saw its back, and so know its deck.
        alike = self.book.decks[self.book.kind_of[card].deck] if witnesses is not None else ()
        self.forget_in_hand(zone, owner, card, witnesses, set(alike))
        return []

    def leaving(self, seat: int, card: str) -> Copy:
        """The active copy that is meant when a card leaves by its id alone."""
        return counters.most_spent(self.counters, [c for c in self.copies(seat) if c.card == card])

    def renumber_without(self, gone: Copy) -> None:
        """Keep counters, uses, triggers and questions on their copies as one of them leaves."""

        def renumbered(bound: BoundEffect, seat: int) -> BoundEffect:
            card, number = bound.host or ("", 0)
            if (self.owner_of(bound, seat), card) != gone[:2] or number < gone.number:
                return bound
            if number == gone.number:
                return bound._replace(host=(card, -1))
            # Before rulings 3, a queued trigger could then work a second time in one turn.
            if bound.card == card and self.book.registry.rulings >= 3:
                bound = bound._replace(copy=bound.copy - 1)
            return bound._replace(host=(card, number - 1))

        def renamed(uses: tuple[tuple[int, str], ...]) -> Iterator[tuple[int, str]]:
            # A use that is counted for one copy has its number, as `copys_mark` writes it.
            for seat, name in uses:
                mark, is_its, number = name.partition(f" {gone.card}/")
                if seat != gone.seat or not is_its or int(number) < gone.number:
                    yield seat, name
                elif int(number) > gone.number:
                    yield seat, f"{mark}{is_its}{int(number) - 1}"

        if self.active_cards(gone.seat).count(gone.card) > 1:
            for bound in self.book.registry.card_effects.get(gone.card, ()):
                is_in_order = hasattr(bound.effect, "once_per_turn") and not bound.effect._times
                if is_in_order and self.is_spent(bound._replace(copy=gone.number), gone.seat):
                    self.give_back(bound, gone.seat)
        self.turn = self.turn._replace(
            used=tuple(sorted(renamed(self.turn.used))),
            used_in_round=tuple(sorted(renamed(self.turn.used_in_round))),
        )
        self.counters = counters.without_copy(self.counters, gone)
        self.triggered = tuple((renumbered(b, event.seat), event) for b, event in self.triggered)
        self.revise_pending(lambda record: record._losing_copy(gone))

    def revise_pending(self, revised: Callable[[Pending], Pending]) -> None:
        self.scheduled = tuple(map(revised, self.scheduled))
        # Callers tell by its identity whether the stack has changed.
        if (pending := tuple(map(revised, self.pending))) != self.pending:
            self.pending = pending

    def forget_in_pile(self, zone: Zone, owner: int | None, at: int) -> list[int | None]:
        """The card at this place has left the pile. Returns the viewers who knew it."""
        location, before = (self.book.registry.names[zone], owner), self.glimpses
        self.glimpses = glimpses.edited(before, location, lambda _, top: top[:at] + top[at + 1 :])
        return [g.viewer for g in before if g[1:3] == location and at < len(g.cards)]

    def forget_in_hand(
        self, zone: Zone, owner: int | None, card: str, witnesses: Witnesses, alike: Collection[str]
    ) -> None:
        """`card` has left. To those who did not see it, it could be any of `alike`."""

        def forget(viewer: int | None, cards: Cards) -> Cards:
            gone = (card,) if witnesses is None or viewer in witnesses else alike
            for candidate in gone:
                cards = without(cards, candidate) if candidate in cards else cards
            return cards

        location = (self.book.registry.names[zone], owner)
        self.glimpses = glimpses.edited(self.glimpses, location, forget)

    def put(
        self,
        zone: Zone,
        owner: int | None,
        card: str,
        knowers: Iterable[int | None] = (),
        *,
        bottom: bool = False,
        counts: Mapping[str, int] | None = None,
    ) -> None:
        """Add a card, as a piece where the zone holds pieces. `knowers` know which it is.

        In an active zone it has the counters `counts`, or else those that it starts with.
        """
        is_open, is_pile = zone.seen_by is EVERYONE, zone.seen_by is NOBODY
        knowers = [] if is_open else [v for v in knowers if not self.sees(v, zone, owner)]
        if zone is KINGS_ITEMS and owner is not None:
            could_be = () if None in knowers else self.book.kings_items
            stack = Stack(card=card, paid=(), could_be=could_be)
            self.store_kings_items(owner, (*self.kings_items[owner], stack))
            return
        if zone.active and owner is not None:
            counts = self.book.registry.starting_counters.get(card) if counts is None else counts
            if counts:
                number = sum(copy.card == card for copy in self.copies(owner))
                self.counters = counters.with_counts(
                    self.counters, Copy(owner, card, number), counts
                )
        cards = self.cards(zone, owner)
        if is_sorted(zone):
            self.store(zone, owner, inserted(cards, card))
        else:
            self.store(zone, owner, (card, *cards) if is_pile and not bottom else (*cards, card))
        if (is_pile and bottom) or not (knowers or (is_pile and self.glimpses)):
            return
        location, known = (self.book.registry.names[zone], owner), self.glimpses
        if is_pile:
            known = glimpses.edited(known, location, lambda who, top: top if who in knowers else ())
        self.glimpses = glimpses.noted(
            known, knowers, location, lambda old: (card, *old) if is_pile else inserted(old, card)
        )

    def note_draw(self) -> None:
        turn = self.turn
        if not turn.drew:
            # This is `turn._replace(drew=True)`, at a fraction of the cost.
            self.turn = tuple.__new__(Turn, (*turn[:4], True, *turn[5:]))


def new_board(*fields: Any, **named: Any) -> WorkingCopy:
    """A board from the fields of `Board`, with all that follows from them worked out."""
    work = object.__new__(WorkingCopy)
    Board.__init__(work, *fields, **named)
    work.book, work.journal = rulebook_of(work.rules), None
    work.triggered = work.scheduled = work.intercepting = work.listed = ()
    work.zones = list(work.zones)
    for seat, stacks in enumerate(work.kings_items):
        work.zones[work.book.slots[KINGS_ITEMS][seat]] = ids_of(stacks)
    work.find_seat_rules()
    return work
