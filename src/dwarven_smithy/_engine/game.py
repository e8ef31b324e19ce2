"""Operations: how plugins change a game."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import TypeVar

from dwarven_smithy._api import zones
from dwarven_smithy._api.pending import Decision, Memory, Pending, Step
from dwarven_smithy._api.zones import Zone
from dwarven_smithy._engine import acting, ending, glimpses
from dwarven_smithy._engine.blame import qualified
from dwarven_smithy._engine.chance import below, shuffled
from dwarven_smithy._engine.draft import Draft, with_item
from dwarven_smithy._engine.turn import draw_card, refine
from dwarven_smithy._records import events
from dwarven_smithy._records.actions import Action
from dwarven_smithy._records.fields import Seen, hidden_fields
from dwarven_smithy._records.state import Stack
from dwarven_smithy._records.words import brief, is_id
from dwarven_smithy.errors import SmithyError

T = TypeVar("T")
M = TypeVar("M", bound=Memory)

_PLACES = (zones.WORKSHOP, zones.MARKET)


class Game(Draft):
    """A `Position` that can also be changed. Use it only in the callback that it was handed to.

    Each operation keeps the game whole, tells the events, and raises if it cannot be done.
    """

    __slots__ = ()

    def gain(self, seat: int, coins: int) -> None:
        """Give the seat coins from the bank."""
        self._change_coins(seat, _amount(coins))

    def pay(self, seat: int, coins: int, *, to: int | None = None) -> None:
        """Take coins that the seat has, for the bank or for the seat `to`."""
        if _amount(coins) > self.coins(seat):
            raise SmithyError(f"seat {seat} has too few coins to pay {coins}")
        self._change_coins(seat, -coins)
        if to is not None:
            self._change_coins(to, coins)

    def move(
        self,
        card: str,
        source: Zone,
        target: Zone,
        seat: int | None = None,
        *,
        to_seat: int | None = None,
        raw: bool | None = None,
        bottom: bool = False,
        over_limit: bool = False,
    ) -> None:
        """Move a card between zones of `seat`, or to a zone of `to_seat`.

        Between markets and workshops it stays raw or refined, and from elsewhere it arrives raw;
        `raw` overrides that. It goes on top of a pile, or to the `bottom`. A full target is an
        error unless `over_limit` is set, but a full warehouse discards its oldest card.
        """
        book, names = self._book, self._book.parts.names
        giver = self._owner(source, seat)
        taker = self._owner(target, seat if to_seat is None else to_seat)
        leaving = self._find(card, source, giver)
        id = book.id_of[leaving]
        if not book.fits(id, target):
            raise SmithyError(f"the {target.name} holds no {book.kind_of[id].name}, so not {id}")
        stays = (source, giver) == (target, taker)
        if not (over_limit or stays or target is zones.WAREHOUSE or self.has_room(target, taker)):
            raise SmithyError(f"the {target.name} is full; check has_room, or pass over_limit")

        arriving: str = id
        if target in _PLACES:
            keeps_face = raw is None and source in _PLACES
            arriving = (
                leaving if keeps_face else (book.refined if raw is False else book.arriving)[id]
            )
        witnesses = _witnesses((source, giver), (target, taker))
        if source is zones.KINGS_ITEMS and giver is not None:
            stacks = self._players[giver]._holdings.kings_items
            if not next(stack for stack in stacks if stack.card == id).could_be:
                witnesses = None
        knowers = self._take(source, giver, leaving, witnesses)
        knowers += self._viewers(witnesses)
        self._put(target, taker, arriving, dict.fromkeys(knowers), bottom=bottom)
        actor = next(s for s in (giver, taker, seat, self._turn.seat) if s is not None)
        self._tell(
            events.CardMoved,
            self._seat(actor),
            card=id,
            source=names[source],
            source_seat=giver,
            target=names[target],
            target_seat=taker,
            witnesses=witnesses,
        )
        if target is zones.WAREHOUSE and not (stays or over_limit):
            self._trim_warehouse(actor)

    def discard(self, card: str, source: Zone, seat: int | None = None) -> None:
        """Move a card to the discards."""
        self.move(card, source, zones.DISCARDS, seat)

    def draw(self, seat: int, deck: Zone, *, to: Zone = zones.HAND) -> str | None:
        """Move a common pile's top card to a zone, and return its id.

        Returns `None`, and does nothing, if the pile is empty or the zone is full.
        """
        cards = self._contents(deck, self._owner(deck, None))
        if not cards or not self.has_room(to, seat):
            return None
        if to is zones.HAND and deck.seen_by is Seen.NOBODY:
            draw_card(self, seat, deck)
        else:
            self.move(cards[0], deck, to, seat)
        return cards[0]

    def refine(self, seat: int, zone: Zone = zones.WORKSHOP, *, card: str | None = None) -> None:
        """Refine all raw cards of a workshop or market, or one raw copy of `card` if it has one."""
        self.pieces(zone, seat)
        refine(self, seat, zone, None if card is None else self._in_play(card))

    def craft(self, seat: int, card: str, source: Zone, paid: Iterable[str] = ()) -> None:
        """Begin a craft face up, on refined resources of the workshop, whatever the recipe says."""
        owner = self._owner(source, self._seat(seat))
        leaving = self._find(card, source, owner)
        id, payment = self._book.id_of[leaving], tuple(sorted(self.card(c).id for c in paid))
        if self._book.kind_of[id].completes_to is None:
            raise SmithyError(f"{id} cannot be crafted")
        if not Counter(payment) <= Counter(self._refined(seat)):
            raise SmithyError(f"the workshop of seat {seat} cannot pay {' '.join(payment)}")
        self._take(source, owner, leaving, None)
        acting.stack_craft(self, seat, Stack(card=id, paid=payment), self._book.parts.names[source])

    def reveal(
        self,
        zone: Zone,
        seat: int | None = None,
        *,
        to: int | None = None,
        top: int | None = None,
        cards: Iterable[str] | None = None,
    ) -> tuple[str, ...]:
        """Show a hidden zone of `seat` to the seat `to`, or to everyone, and return what was shown.

        Of a pile it can show just the `top` few, and of a hand just some `cards`. Views remember
        them for as long as they can be tracked.
        """
        owner, is_pile = self._owner(zone, seat), zone.seen_by is Seen.NOBODY
        if zone.seen_by is Seen.EVERYONE or zone is zones.KINGS_ITEMS:
            raise SmithyError(f"the {zone.name} cannot be revealed")
        if (cards if is_pile else top) is not None:
            raise SmithyError("top= is for piles, and cards= is for hands")
        shown = self._contents(zone, owner)[: None if top is None else _amount(top)]
        if cards is not None:
            named = tuple(sorted(self.card(card).id for card in cards))
            if not Counter(named) <= Counter(shown):
                raise SmithyError(f"the {zone.name} does not hold all the cards to reveal")
            shown = named
        if not shown:
            return ()
        self._touch(zone.seen_by, owner)
        witnesses = None if to is None else (self._seat(to),)
        spot, known = (self._book.parts.names[zone], owner), self._secrets.glimpses
        for viewer in self._viewers(witnesses):
            if not zone.seen_by._admits(viewer, owner):
                before = glimpses.known(known, viewer, spot)
                after = max(before, shown, key=len) if is_pile else glimpses.merged(before, shown)
                known = glimpses.noted(known, viewer, spot, after)
        self._know(known)
        actor = next(s for s in (to, owner, self._turn.seat) if s is not None)
        self._tell(
            events.Revealed, actor, zone=spot[0], owner=owner, cards=shown, witnesses=witnesses
        )
        return shown

    def disclose(self) -> None:
        """Declare that this step lets players learn something secret, on purpose.

        Opening sealed bids is an example. `check_plugin` then allows it, and it cannot be undone.
        """
        if self._journal is not None:
            self._journal.disclosed = self._journal.touched_secrets = True

    def shuffle(self, zone: Zone, seat: int | None = None) -> None:
        """Shuffle a face-down pile, by the game's own seed."""
        owner = self._owner(zone, seat)
        if zone.seen_by is not Seen.NOBODY:
            raise SmithyError(f"the {zone.name} is not a face-down pile")
        self._store(zone, owner, tuple(shuffled(self._contents(zone, owner), self._random())))
        name = self._book.parts.names[zone]
        self._know(glimpses.edited(self._secrets.glimpses, (name, owner), lambda *_: ()))
        self._tell(events.Shuffled, self._turn.seat, zone=name, owner=owner)

    def roll(self, sides: int) -> int:
        """A number from 1 to `sides`, by the game's own seed."""
        return self.pick(range(1, _amount(sides) + 1))

    def pick(self, choices: Sequence[T]) -> T:
        """One of `choices`, by the game's own seed."""
        if not choices:
            raise SmithyError("there is nothing to pick from")
        return choices[below(len(choices), self._random())]

    def remember(self, memory: Memory, seat: int | None = None) -> None:
        """Replace the plugin's own state of this class."""
        slot, index = self._memory_slot(type(memory), seat)
        self._check_fields(memory)
        stored = with_item(self._secrets.memory, slot, index, memory)
        self._secrets = self._secrets._replace(memory=stored)

    def ask(self, decision: Decision) -> None:
        """Ask for a decision, after those that this action has already asked for.

        They all come before whatever was pending.
        """
        self._schedule(decision)

    def then(self, step: Step) -> None:
        """Run a step once the decisions that this action has asked for are answered."""
        self._schedule(step)

    def emit(self, event: events.Event) -> None:
        """Tell an event, for logs and triggers. A base event will do too."""
        if type(event) not in self._book.parts.events.values():
            raise SmithyError(f"{brief(event)} is not listed in smithy_events")
        self._check_fields(event)
        self._emit(event)

    def perform(self, seat: int, action: Action) -> None:
        """Do `Draw`, or a base action of the action phase, by the base rule, for any seat.

        It raises `IllegalActionError` if that rule refuses.
        """
        acting.perform(self, self._seat(seat), action)

    def begin_last_round(self, reason: str) -> None:
        """Trigger the last round, unless it has been. `reason` is a word for `Result.reason`."""
        self._begin_last_round(self._reason(reason))

    def end(self, reason: str) -> None:
        """Score the game as it stands, and end it."""
        ending.end_game(self, self._reason(reason))

    # Reading a secret makes the outcome depend on it, and so stops undo.

    def cards(self, zone: Zone, seat: int | None = None) -> tuple[str, ...]:
        cards = super().cards(zone, seat)
        self._touch(zone.seen_by, seat)
        return cards

    def crafts(self, seat: int) -> tuple[Stack, ...]:
        crafts = super().crafts(seat)
        if any(stack.could_be for stack in crafts):
            self._touch(Seen.OWNER, seat)
        return crafts

    def recall(self, memory: type[M], seat: int | None = None) -> M:
        found = super().recall(memory, seat)
        if self._journal is not None and hidden_fields(found, self._journal.seat, seat):
            self._touch()
        return found

    def _change_coins(self, seat: int, coins: int) -> None:
        if coins:
            self._add_coins(self._seat(seat), coins)
            self._tell(events.CoinsChanged, seat, coins=coins)

    def _find(self, card: str, zone: Zone, owner: int | None) -> str:
        """The card as it lies in the zone. An id finds a raw copy if there is no refined one."""
        id, contents = self._in_play(card), self._contents(zone, owner)
        forms = (card,) if card.startswith("raw ") else (id, self._book.arriving[id])
        for form in forms:
            if form in contents:
                return contents[contents.index(form)]
        raise SmithyError(f"{card} is not in the {zone.name}")

    def _viewers(self, witnesses: Iterable[int] | None) -> list[int | None]:
        return [*self.seats, None] if witnesses is None else [*witnesses]

    def _check_fields(self, record: object) -> None:
        if misfit := self._book.misfit(record, len(self._players)):
            raise SmithyError(misfit)

    def _schedule(self, record: Pending) -> None:
        if type(record) not in self._book.parts.pending.values():
            raise SmithyError(f"{brief(record)} is not listed in smithy_decisions")
        self._check_fields(record)
        self._scheduled += (record,)

    def _reason(self, reason: str) -> str:
        if not isinstance(reason, str) or not is_id(reason):
            raise SmithyError(f"a reason is lower-case words and hyphens, not {brief(reason)}")
        return qualified(self._plugin, reason)


def _amount(number: int) -> int:
    if type(number) is not int or number < 0:
        raise SmithyError(f"expected a whole number that is not negative, not {brief(number)}")
    return number


def _witnesses(*spots: tuple[Zone, int | None]) -> tuple[int, ...] | None:
    if any(zone.seen_by is Seen.EVERYONE for zone, _ in spots):
        return None
    owners = {owner for zone, owner in spots if zone.seen_by is Seen.OWNER and owner is not None}
    return tuple(sorted(owners))
