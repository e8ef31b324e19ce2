"""Operations: how plugins change a game."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import wraps
from typing import Any, TypeVar, cast

import attrs

from dwarven_smithy._api import zones
from dwarven_smithy._api.pending import Decision, Memory, Pending, Step
from dwarven_smithy._api.zones import Zone
from dwarven_smithy._engine import acting, ending, glimpses, handling
from dwarven_smithy._engine.blame import qualified
from dwarven_smithy._engine.chance import below, shuffled
from dwarven_smithy._engine.draft import Draft, with_item
from dwarven_smithy._engine.refusals import refusal
from dwarven_smithy._engine.turn import Dismissing, Keeping, draw_card, refine
from dwarven_smithy._records import events
from dwarven_smithy._records.actions import Action, Dismiss, Keep
from dwarven_smithy._records.cards import Piece
from dwarven_smithy._records.fields import Seen, hidden_fields, shapes
from dwarven_smithy._records.state import Stack
from dwarven_smithy._records.words import brief, is_id, suggest
from dwarven_smithy.errors import SmithyError

T = TypeVar("T")
Operation = TypeVar("Operation", bound=Callable[..., Any])
M = TypeVar("M", bound=Memory)

# The base actions that answer a decision of their own.
ANSWERED_BY: dict[type, type[Decision]] = {Keep: Keeping, Dismiss: Dismissing}
_ENGINES_OWN = (events.Acted, events.GameEnded, events.Resigned, events.Undone)


def _operation(method: Operation) -> Operation:
    """To be quick, callbacks that only read are handed the same object. They must not write."""

    @wraps(method)
    def checked(game: Game, /, *arguments: object, **keywords: object) -> object:
        if not game._may_change:
            raise SmithyError(f"this callback has a Position, which cannot {method.__name__}()")
        return method(game, *arguments, **keywords)

    return cast(Operation, checked)


class Game(Draft):
    """A `Position` that can also be changed. Use it only in the callback that it was handed to.

    Each operation keeps the game whole, tells the events, and raises if it cannot be done.
    """

    __slots__ = ()

    @_operation
    def gain(self, seat: int, coins: int) -> None:
        """Give the seat coins from the bank."""
        self._change_coins(seat, _amount(coins))

    @_operation
    def pay(self, seat: int, coins: int, *, to: int | None = None) -> None:
        """Take coins that the seat has, for the bank or for the seat `to`."""
        if _amount(coins) > self.coins(seat):
            raise SmithyError(f"seat {seat} has too few coins to pay {coins}")
        self._change_coins(seat, -coins)
        if to is not None:
            self._change_coins(to, coins)

    @_operation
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
        giver = self._owner(source, seat)
        taker = self._owner(target, seat if to_seat is None else to_seat)
        actor = self._seat(next(s for s in (giver, taker, seat, self._turn.seat) if s is not None))
        book, leaving = self._book, handling.find(self, card, (source, giver))
        id = book.id_of[leaving]
        if not book.fits(id, target):
            raise SmithyError(f"the {target.name} holds no {book.kind_of[id].name}, so not {id}")
        limited = not over_limit and (source, giver) != (target, taker)
        asker = actor if taker is None else taker
        if limited and target is not zones.WAREHOUSE and not self.has_room(target, asker):
            raise SmithyError(f"the {target.name} is full; check has_room, or pass over_limit")
        handling.move(self, actor, leaving, (source, giver), (target, taker), raw, bottom)
        if limited and target is zones.WAREHOUSE:
            self._trim_warehouse(actor)

    @_operation
    def discard(self, card: str, source: Zone, seat: int | None = None) -> None:
        """Move a card to the discards."""
        self.move(card, source, zones.DISCARDS, seat)

    @_operation
    def draw(self, seat: int, deck: Zone, *, to: Zone = zones.HAND) -> str | None:
        """Move the top card of a common pile, or of the seat's own, to a zone, and return its id.

        Returns `None`, and does nothing, if the pile is empty or the zone is full.
        """
        cards = self._contents(deck, self._owner(deck, seat))
        if not self.has_room(to, self._seat(seat)) or not cards:
            return None
        if to is zones.HAND and deck.seen_by is Seen.NOBODY and not deck.per_seat:
            draw_card(self, seat, deck)
        else:
            self.move(cards[0], deck, to, seat)
        return self._book.id_of[cards[0]]

    @_operation
    def refine(self, seat: int, zone: Zone = zones.WORKSHOP, *, card: str | None = None) -> None:
        """Refine all raw cards of a workshop or market, or one raw copy of `card` if it has one."""
        self.pieces(zone, seat)
        refine(self, seat, zone, None if card is None else self._in_play(card))

    @_operation
    def craft(
        self,
        seat: int,
        card: str,
        source: Zone,
        paid: Iterable[str] = (),
        *,
        face_down: bool = False,
    ) -> None:
        """Begin a craft on refined resources of the workshop, whatever the recipe says.

        A King's item from the hand may go `face_down`, and could then be any King's item.
        """
        book, owner = self._book, self._owner(source, self._seat(seat))
        leaving = handling.find(self, card, (source, owner))
        id, payment = book.id_of[leaving], tuple(sorted(self.card(c).id for c in paid))
        if id not in book.craftable:
            raise SmithyError(f"{id} cannot be crafted")
        if not Counter(payment) <= Counter(self._refined(seat)):
            raise SmithyError(f"the workshop of seat {seat} cannot pay {' '.join(payment)}")
        if face_down and not (source is zones.HAND and id in book.kings_items):
            raise SmithyError("only a King's item from the hand can be crafted face down")
        self._take(source, owner, leaving, (seat,) if face_down else None)
        stack = Stack(card=id, paid=payment, could_be=book.kings_items if face_down else ())
        acting.stack_craft(self, seat, stack, book.parts.names[source])

    @_operation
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
        them for as long as they can be tracked. `KINGS_ITEMS` are turned face up for everyone.
        """
        return handling.reveal(
            self,
            (zone, self._owner(zone, seat)),
            None if to is None else self._seat(to),
            None if top is None else _amount(top),
            cards,
        )

    @_operation
    def disclose(self) -> None:
        """Declare that this step lets players learn something secret, on purpose.

        Opening sealed bids is an example. `check_plugin` then allows it, and it cannot be undone.
        """
        if self._journal is not None:
            self._journal.disclosed = self._journal.touched_secrets = True

    @_operation
    def shuffle(self, zone: Zone, seat: int | None = None) -> None:
        """Shuffle a face-down pile, by the game's own seed."""
        owner = self._owner(zone, seat)
        if zone.seen_by is not Seen.NOBODY:
            raise SmithyError(f"the {zone.name} is not a face-down pile")
        self._store(zone, owner, tuple(shuffled(self._contents(zone, owner), self._random())))
        name = self._book.parts.names[zone]
        self._know(glimpses.edited(self._secrets.glimpses, (name, owner), lambda *_: ()))
        self._tell(events.Shuffled, self._turn.seat, zone=name, owner=owner)

    @_operation
    def roll(self, sides: int) -> int:
        """A number from 1 to `sides`, by the game's own seed."""
        return self.pick(range(1, _amount(sides) + 1))

    @_operation
    def pick(self, choices: Sequence[T]) -> T:
        """One of `choices`, by the game's own seed."""
        if not isinstance(choices, Sequence):
            raise SmithyError(f"pick needs a list, whose order is fixed, not {brief(choices)}")
        if not choices:
            raise SmithyError("there is nothing to pick from")
        return choices[below(len(choices), self._random())]

    @_operation
    def remember(self, memory: Memory, seat: int | None = None) -> None:
        """Replace the plugin's own state of this class."""
        slot, index = self._memory_slot(type(memory), seat)
        stored = with_item(self._secrets.memory, slot, index, self._checked(memory))
        self._secrets = self._secrets._replace(memory=stored)

    @_operation
    def update(self, memory: type[Memory], /, seat: int | None = None, **fields: object) -> None:
        """Change some fields of the plugin's own state, as in ``game.update(Purse, coins=3)``."""
        current: Any = Draft.recall(self, memory, seat)
        for name in fields:
            if name not in shapes(memory):
                near = suggest(name, shapes(memory))
                raise SmithyError(f"{memory.__name__} has no field {name!r}{near}")
        self.remember(attrs.evolve(current, **fields), seat)

    @_operation
    def ask(self, decision: Decision) -> None:
        """Ask for a decision, after those that this action has already asked for.

        They all come before whatever was pending.
        """
        self._schedule(decision)

    @_operation
    def then(self, step: Step) -> None:
        """Run a step once the decisions that this action has asked for are answered."""
        self._schedule(step)

    @_operation
    def emit(self, event: events.Event) -> None:
        """Tell an event, for logs and triggers. A base event will do too."""
        if type(event) not in self._book.parts.events.values():
            raise SmithyError(f"{brief(event)} is not listed in smithy_events")
        if type(event) in _ENGINES_OWN:
            raise SmithyError(f"only the engine tells {type(event).__name__}")
        self._emit(self._checked(event))

    @_operation
    def perform(self, seat: int, action: Action) -> None:
        """Do a base action by the base rule, for any seat.

        It raises `IllegalActionError` if that rule refuses. `Keep` and `Dismiss` can be done only
        in their own replacements.
        """
        if type(action) not in ANSWERED_BY:
            acting.perform(self, self._seat(seat), action)
            return
        asked: Any = self._pending[-1] if self._pending else None
        is_asked = type(asked) is ANSWERED_BY[type(action)] and asked.seat == seat
        if not (is_asked and action in asked.options(self)):
            raise refusal(action, "wrong-decision", f"'{action}' is not possible now")
        self._pending = self._pending[:-1]
        asked.resolve(self, action)

    @_operation
    def begin_last_round(self, reason: str) -> None:
        """Trigger the last round, unless it has been. `reason` is a word for `Result.reason`."""
        self._begin_last_round(self._reason(reason))

    @_operation
    def end(self, reason: str) -> None:
        """Score the game as it stands, and end it. Call this last."""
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

    def _checked(self, record: T) -> T:
        """The record with its cards' short names qualified, if it fits what it declares."""
        if self._book.misfit(record, len(self._players)) is None:
            return record
        changes = {
            name: self._qualified(getattr(record, name), shape.sort == "piece")
            for name, shape in shapes(type(record)).items()
            if shape.sort in ("card", "piece")
        }
        record = attrs.evolve(record, **changes)  # type: ignore[misc]
        if misfit := self._book.misfit(record, len(self._players)):
            raise SmithyError(misfit)
        return record

    def _qualified(self, cards: object, as_piece: bool) -> object:
        if type(cards) is tuple:
            return tuple(self._qualified(card, as_piece) for card in cards)
        if not isinstance(cards, str):
            return cards
        id = self.card(Piece(cards).card).id
        return Piece(f"raw {id}" if Piece(cards).raw else id) if as_piece else id

    def _schedule(self, record: Pending) -> None:
        if type(record) not in self._book.parts.pending.values():
            raise SmithyError(f"{brief(record)} is not listed in smithy_decisions")
        self._scheduled += (self._checked(record),)

    def _reason(self, reason: str) -> str:
        if not isinstance(reason, str) or not is_id(reason):
            raise SmithyError(f"a reason is lower-case words and hyphens, not {brief(reason)}")
        return qualified(self._plugin, reason)


def _amount(number: int) -> int:
    if type(number) is not int or number < 0:
        raise SmithyError(f"expected a whole number that is not negative, not {brief(number)}")
    return number
