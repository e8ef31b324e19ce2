"""The working copy of a state during one action, and the primitive changes to it."""

from __future__ import annotations

from bisect import bisect
from collections.abc import Collection, Iterable
from random import Random
from typing import Any, TypeVar

import attrs

from dwarven_smithy._api import zones
from dwarven_smithy._api.pending import Pending
from dwarven_smithy._api.zones import Zone
from dwarven_smithy._engine import glimpses
from dwarven_smithy._engine.blame import BASE
from dwarven_smithy._engine.chance import advanced
from dwarven_smithy._engine.perks import Owned
from dwarven_smithy._engine.position import Position, not_a_state
from dwarven_smithy._records.events import Discarded, Event, LastRoundBegan
from dwarven_smithy._records.fields import Seen
from dwarven_smithy._records.state import (
    Cards,
    Player,
    Secrets,
    Stack,
    State,
    Turn,
    new_player,
    new_state,
)

S = TypeVar("S", bound=str)

# Those who saw which card it was; `None` is everyone.
Witnesses = Collection[int] | None


@attrs.define
class Journal:
    """What an action did, kept only for callers that ask."""

    seat: int | None
    events: list[Event] = attrs.Factory(list)
    # Whether the outcome may depend on something that `seat` did not know.
    touched_secrets: bool = False
    disclosed: bool = False


def without(cards: tuple[S, ...], card: str) -> tuple[S, ...]:
    at = cards.index(card)
    return cards[:at] + cards[at + 1 :]


def inserted(cards: tuple[S, ...], card: S) -> tuple[S, ...]:
    at = bisect(cards, card)
    return cards[:at] + (card,) + cards[at:]  # noqa: RUF005 - twice as fast as unpacking


class Draft(Position):
    """A refused or failed action just drops its draft, and so changes nothing."""

    __slots__ = ("_journal", "_scheduled", "_triggered")
    _players: list[Player]

    def __init__(self, state: State, journal: Journal | None = None) -> None:
        # Position.__init__ is written out again here, as this runs for every action.
        if type(state) is not State:
            raise not_a_state(state)
        rules = self._rules = state.rules
        self._book = rules._book
        self._players = [*state.players]
        self._warehouse, self._discards = state._warehouse, state._discards
        self._secrets, self._turn = state._secrets, state._turn
        self._phase, self._taken, self._pending = state._phase, state._taken, state._pending
        self._plugin, self._may_change = BASE, True
        self._journal = journal
        self._triggered: tuple[tuple[Owned, Event], ...] = ()
        self._scheduled: tuple[Pending, ...] = ()

    def _freeze(self) -> State:
        pending = self._pending
        return new_state(
            self._rules,
            pending[-1].seat if pending else None,
            tuple(self._players),
            self._warehouse,
            self._discards,
            self._secrets,
            self._turn,
            self._phase,
            self._taken,
            pending,
        )

    def _hears(self, event: type[Event], seat: int) -> bool:
        """Whether anybody wants this event. If not, it is never built."""
        return (
            self._journal is not None
            or event in self._book.perks[self._players[seat]._holdings.influences].triggers
        )

    def _emit(self, event: Event) -> None:
        if self._journal is not None:
            self._journal.events.append(event)
        for owned in self._perks(event.seat).triggers.get(type(event), ()):
            self._triggered += ((owned, event),)

    def _tell(self, event: type[Event], seat: int, **facts: Any) -> None:
        if self._hears(event, seat):
            self._emit(event(seat=seat, **facts))

    def _touch(self, seen_by: Seen = Seen.NOBODY, owner: int | None = None) -> None:
        """Note that something seen by `seen_by` had a part in the outcome."""
        if self._journal is not None and not seen_by._admits(self._journal.seat, owner):
            self._journal.touched_secrets = True

    def _random(self) -> Random:
        self._touch()
        chance = self._secrets.chance
        self._secrets = self._secrets._replace(chance=advanced(chance))
        return Random(f"roll {chance}")

    def _spend(self, owned: Owned, seat: int) -> None:
        if owned.effect.once_per_turn:
            used = (*self._turn.used, (self._owner_of(owned, seat), owned.mark))
            self._turn = self._turn._replace(used=tuple(sorted(used)))

    def _add_coins(self, seat: int, coins: int) -> None:
        old = self._players[seat]
        self._players[seat] = new_player(
            old.coins + coins, old._hand, old._workshop, old._market, old._holdings
        )

    def _hold(self, seat: int, **changes: Any) -> None:
        old = self._players[seat]
        self._players[seat] = new_player(
            old.coins, old._hand, old._workshop, old._market, old._holdings._replace(**changes)
        )

    def _store(self, zone: Zone, owner: int | None, cards: tuple[Any, ...]) -> None:
        """Set the contents of any zone but the King's items."""
        if zone in self._book.slots:
            stored = with_item(self._secrets.zones, self._book.slots[zone], owner or 0, cards)
            self._secrets = self._secrets._replace(zones=stored)
        elif owner is None:
            self._store_common(zone, cards)
        elif zone is zones.APPRENTICES or zone is zones.TOOLS:
            self._hold(owner, **{zone.name: cards})
        else:
            old = self._players[owner]
            self._players[owner] = new_player(
                old.coins,
                cards if zone is zones.HAND else old._hand,
                cards if zone is zones.WORKSHOP else old._workshop,
                cards if zone is zones.MARKET else old._market,
                old._holdings,
            )
        if zone.active:
            self._refresh_influences()

    def _store_common(self, zone: Zone, cards: Cards) -> None:
        if zone is zones.WAREHOUSE:
            self._warehouse = cards
        elif zone is zones.DISCARDS:
            self._discards = cards
        elif zone is zones.GUILD_DECK:
            self._secrets = Secrets(cards, *self._secrets[1:])
        else:
            self._secrets = Secrets(self._secrets.guild_deck, cards, *self._secrets[2:])

    def _refresh_influences(self) -> None:
        active = [p._holdings.apprentices + p._holdings.tools for p in self._players]
        for zone in self._book.extra_zones:
            if zone.active:
                active = [cards + self._contents(zone, seat) for seat, cards in enumerate(active)]
        for seat, influences in enumerate(self._book.influences(active)):
            if influences != self._players[seat]._holdings.influences:
                self._hold(seat, influences=influences)

    def _take(self, zone: Zone, owner: int | None, card: str, witnesses: Witnesses) -> list[Any]:
        """Remove a card. Returns the viewers, other than `witnesses`, who know which it was."""
        self._touch(zone.seen_by, owner)
        cards = self._contents(zone, owner)
        at = cards.index(card)
        if zone is zones.KINGS_ITEMS and owner is not None:
            stacks = self._players[owner]._holdings.kings_items
            self._hold(owner, kings_items=stacks[:at] + stacks[at + 1 :])
            return []
        self._store(zone, owner, cards[:at] + cards[at + 1 :])
        if zone is zones.GUILD_DECK or zone is zones.RESOURCE_DECK:
            self._note_draw(zone, emptied=len(cards) == 1)
        if not self._secrets.glimpses:
            return []
        if zone.seen_by is Seen.NOBODY:
            return self._forget_in_pile(zone, owner, at)
        deck_of = self._book.deck_of
        alike = [id for id in deck_of if deck_of[id] == deck_of.get(card)]
        self._forget_in_hand(zone, owner, card, witnesses, alike)
        return []

    def _forget_in_pile(self, zone: Zone, owner: int | None, at: int) -> list[int | None]:
        spot = (self._book.parts.names[zone], owner)
        before = self._secrets.glimpses
        self._know(glimpses.edited(before, spot, lambda _, top: top[:at] + top[at + 1 :]))
        return [g.viewer for g in before if g[1:3] == spot and at < len(g.cards)]

    def _forget_in_hand(
        self, zone: Zone, owner: int | None, card: str, witnesses: Witnesses, alike: Collection[str]
    ) -> None:
        """`card` has left. To those who did not see it, it could be any of `alike`."""

        def forget(viewer: int | None, cards: Cards) -> Cards:
            gone = (card,) if witnesses is None or viewer in witnesses else alike
            for candidate in gone:
                cards = without(cards, candidate) if candidate in cards else cards
            return cards

        spot = (self._book.parts.names[zone], owner)
        self._know(glimpses.edited(self._secrets.glimpses, spot, forget))

    def _know(self, known: glimpses.Glimpses) -> None:
        self._secrets = self._secrets._replace(glimpses=known)

    def _put(
        self,
        zone: Zone,
        owner: int | None,
        card: str,
        knowers: Iterable[int | None] = (),
        *,
        bottom: bool = False,
    ) -> None:
        """Add a card, as a piece where the zone holds pieces. `knowers` know which it is."""
        knowers = [viewer for viewer in knowers if not zone.seen_by._admits(viewer, owner)]
        if zone is zones.KINGS_ITEMS and owner is not None:
            could_be = () if None in knowers else self._book.kings_items
            stack = Stack(card=card, paid=(), could_be=could_be)
            self._hold(owner, kings_items=(*self._players[owner]._holdings.kings_items, stack))
            return
        cards, is_pile = self._contents(zone, owner), zone.seen_by is Seen.NOBODY
        if is_sorted(zone):
            self._store(zone, owner, inserted(cards, card))
        else:
            self._store(zone, owner, (card, *cards) if is_pile and not bottom else (*cards, card))
        if (is_pile and bottom) or not (knowers or (is_pile and self._secrets.glimpses)):
            return
        spot, known = (self._book.parts.names[zone], owner), self._secrets.glimpses
        if is_pile:
            known = glimpses.edited(known, spot, lambda who, top: top if who in knowers else ())
        for viewer in knowers:
            before = glimpses.known(known, viewer, spot)
            after = (card, *before) if is_pile else inserted(before, card)
            known = glimpses.noted(known, viewer, spot, after)
        self._know(known)

    def _trim_warehouse(self, seat: int) -> None:
        limit = self._modified(zones.WAREHOUSE, seat, self._book.options.warehouse_size)
        # One card came, so one goes, even if the limit has dropped by more.
        if len(self._warehouse) > limit:
            oldest, self._warehouse = self._warehouse[0], self._warehouse[1:]
            self._discards += (oldest,)
            if self._hears(Discarded, seat):
                self._emit(Discarded(seat=seat, card=oldest, source="warehouse"))

    def _note_draw(self, deck: Zone, *, emptied: bool) -> None:
        turn = self._turn
        if not turn.drew:
            self._turn = Turn._make((*turn[:4], True, *turn[5:]))
        if emptied:
            self._begin_last_round(f"{deck.name}-deck")

    def _begin_last_round(self, reason: str) -> None:
        turn, seats = self._turn, len(self._players)
        if turn.turns_left is not None:
            return
        rest_of_round = (
            -turn.number % seats if self._book.options.last_round == "equal-turns" else 0
        )
        self._turn = turn._replace(ending=reason, turns_left=rest_of_round + seats)
        self._tell(LastRoundBegan, turn.seat, reason=reason)


def is_sorted(zone: Zone) -> bool:
    """Whether the order in which a zone's cards came is forgotten."""
    return zone.seen_by is Seen.OWNER or (zone.per_seat and zone in zones.BASE_ZONES)


def with_item(table: tuple[tuple[Any, ...], ...], row: int, column: int, item: object) -> Any:
    cells = (*table[row][:column], item, *table[row][column + 1 :])
    return (*table[:row], cells, *table[row + 1 :])
