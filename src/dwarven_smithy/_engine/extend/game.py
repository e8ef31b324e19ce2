"""Operations: how plugins change a game."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any, TypeVar

import attrs

from dwarven_smithy._base.blame import BASE, blame, qualified
from dwarven_smithy._base.chance import below, shuffled
from dwarven_smithy._base.words import brief, is_id, suggest
from dwarven_smithy._engine.book.registry import resolved
from dwarven_smithy._engine.extend.position import Position
from dwarven_smithy._engine.table import counters, transfers, waiting_actions
from dwarven_smithy._engine.table.refusals import refusal
from dwarven_smithy._engine.table.working_copy import WorkingCopy, replaced
from dwarven_smithy._engine.turn import craft_stacks, game_end
from dwarven_smithy._engine.turn.base_rules import BASE_DECISIONS, BASE_RULES, NestedPhase
from dwarven_smithy._engine.turn.turn_order import MAX_EXTRA_TURNS
from dwarven_smithy._records import events, glimpses, zones
from dwarven_smithy._records.actions import Action
from dwarven_smithy._records.cards import Piece
from dwarven_smithy._records.fields import Seen, shapes
from dwarven_smithy._records.frozen import EngineMade
from dwarven_smithy._records.pending import DecisionRecord, MemoryRecord, Pending
from dwarven_smithy._records.state import Copy, Stack
from dwarven_smithy._records.zones import Location, Zone
from dwarven_smithy.errors import SmithyError

T = TypeVar("T")

_ENGINES_OWN = (events.Acted, events.GameEnded, events.Resigned, events.Undone, events.Left)
_MAX_DELAY = 1_000


class Game(EngineMade, Position):
    """A `Position` that can also be changed. Use it only in the callback that it was handed to.

    Each operation keeps the game whole, tells the events, and raises if it cannot be done.
    """

    __slots__ = ()
    _board: WorkingCopy
    _may_change = True

    def gain(self, seat: int, coins: int) -> None:
        """Give the seat coins from the bank."""
        transfers.gain(self._board, self._seat(seat), _amount(coins))

    def pay(self, seat: int, coins: int, *, to: int | None = None) -> None:
        """Take coins that the seat has, for the bank or for the seat `to`."""
        if _amount(coins) > self.coins(seat):
            raise SmithyError(f"seat {seat} has too few coins to pay {coins}")
        taker = None if to is None else self._seat(to)
        transfers.pay(self._board, self._seat(seat), coins, taker, tell=True, **self._cause())

    def move(
        self,
        card: str | Copy,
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
        Counters go with a card from one active zone to another.
        """
        work, giver = self._board, self._owner(source, seat)
        taker = self._owner(target, seat if to_seat is None else to_seat)
        actor = giver if giver is not None else taker
        if actor is None:
            actor = work.turn.seat if seat is None else self._seat(seat)
        copy = None
        if isinstance(card, Copy):
            if not (source.active and card.seat == giver and card in self.copies(card.seat)):
                raise SmithyError(f"{brief(card)} is not in that {source.name}")
            copy, card = card, card.card
        book, leaving = work.book, self._find(card, (source, giver))
        id = book.id_of[leaving]
        if not book.fits(id, target):
            raise SmithyError(f"the {target.name} holds no {book.kind_of[id].name}, so not {id}")
        limited = not over_limit and (source, giver) != (target, taker)
        asker = actor if taker is None else taker
        if limited and target is not zones.WAREHOUSE and not self.has_room(target, asker):
            raise SmithyError(f"the {target.name} is full; check has_room, or pass over_limit")
        is_discard = target is zones.DISCARDS and source is not target
        if is_discard and not transfers.may_discard(
            work, actor, leaving, (source, giver), copy, **self._cause()
        ):
            return
        transfers.move(work, actor, leaving, (source, giver), (target, taker), raw, bottom, copy)
        if limited and target is zones.WAREHOUSE:
            transfers.trim_warehouse(work, actor)

    def discard(self, card: str | Copy, source: Zone, seat: int | None = None) -> None:
        """Move a card to the discards."""
        self.move(card, source, zones.DISCARDS, seat)

    def draw(self, seat: int, deck: Zone, *, to: Zone = zones.HAND) -> str | None:
        """Move the top card of a common pile, or of the seat's own, to a zone, and return its id.

        Of a face-up row it takes the oldest card. It returns `None` if the pile is empty, the zone
        is full, or an interception cancels the draw or sends the card elsewhere.
        """
        cards = self._board.cards(deck, self._owner(deck, seat))
        if not self.has_room(to, self._seat(seat)) or not cards:
            return None
        book = self._board.book
        if not book.fits(cards[0], to):
            id = book.id_of[cards[0]]
            raise SmithyError(f"the {to.name} holds no {book.kind_of[id].name}, so not {id}")
        return transfers.draw(self._board, self._seat(seat), deck, to)

    def refine(self, seat: int, zone: Zone = zones.WORKSHOP, *, card: str | None = None) -> None:
        """Refine all raw cards of a workshop or market, or one raw copy of `card` if it has one."""
        self.pieces(zone, seat)
        transfers.refine(self._board, seat, zone, None if card is None else self._in_play(card))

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
        work, owner = self._board, self._owner(source, self._seat(seat))
        book, leaving = work.book, self._find(card, (source, owner))
        id, payment = book.id_of[leaving], tuple(sorted(self.card(c).id for c in paid))
        if id not in book.craftable:
            raise SmithyError(f"{id} cannot be crafted")
        if not Counter(payment) <= Counter(work.refined(seat)):
            raise SmithyError(f"the workshop of seat {seat} cannot pay {' '.join(payment)}")
        if face_down and not (source is zones.HAND and id in book.kings_items):
            raise SmithyError("only a King's item from the hand can be crafted face down")
        work.take(source, owner, leaving, (seat,) if face_down else None)
        stack = Stack(card=id, paid=payment, could_be=book.kings_items if face_down else ())
        craft_stacks.stack_craft(work, seat, stack, book.registry.names[source])
        transfers.check_emptied(work, source)

    def complete_craft(self, seat: int, craft: str | Stack) -> None:
        """Complete one of the seat's `crafts` now. An id means the newest craft of that card.

        This and the next two do nothing if the seat has no such craft.
        """
        work, stack = self._board, self._craft(seat, craft)
        if stack and craft_stacks.may_complete(work, seat, stack):
            craft_stacks.complete(work, seat, stack, work.schedule)

    def delay_craft(self, seat: int, craft: str | Stack, turns: int = 1) -> None:
        """Make a craft sit out so many more of its owner's complete phases, just as it lies."""
        if (stack := self._craft(seat, craft)) and _amount(turns):
            craft_stacks.delay(self._board, seat, stack, min(turns, _MAX_DELAY))

    def cancel_craft(self, seat: int, craft: str | Stack) -> None:
        """Return a craft's card to the hand and its resources to the workshop, even if full."""
        if stack := self._craft(seat, craft):
            craft_stacks.take_apart(self._board, seat, stack)

    def add_counters(self, name: str, count: int, copy: Copy | None = None) -> None:
        """Put counters on `copy`, or else on `this_copy`. A negative `count` takes some off."""
        work, copy, name = self._board, copy or self.this_copy, self._counter_name(name)
        if not isinstance(copy, Copy) or copy not in self.copies(copy.seat):
            raise SmithyError(f"{brief(copy)} is no copy of an active card")
        counts = counters.on(work.counters, copy)
        if type(count) is not int or not 0 <= counts.get(name, 0) + count <= counters.MAX_COUNTERS:
            has = f"{counts[name]} {name}" if name in counts else f"no {name}"
            near = "" if name in counts else suggest(name, counts)
            raise SmithyError(f"{copy.card} has {has}, so not {brief(count)} more{near}")
        counts[name] = counts.get(name, 0) + count
        work.counters = counters.with_counts(work.counters, copy, counts)
        work.tell(events.CountersChanged, copy.seat, card=copy.card, name=name, count=counts[name])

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
        return transfers.reveal(
            self._board,
            (zone, self._owner(zone, seat)),
            None if to is None else self._seat(to),
            None if top is None else _amount(top),
            None if cards is None else tuple(sorted(self.card(card).id for card in cards)),
        )

    def disclose(self) -> None:
        """Declare that this step lets players learn something secret, on purpose.

        Opening sealed bids is an example. `check_plugin` then allows it, and it cannot be undone.
        """
        self._board.disclose()

    def shuffle(self, zone: Zone, seat: int | None = None) -> None:
        """Shuffle a face-down pile, by the game's own seed."""
        work, owner = self._board, self._owner(zone, seat)
        if zone.seen_by is not Seen.NOBODY:
            raise SmithyError(f"the {zone.name} is not a face-down pile")
        work.store(zone, owner, tuple(shuffled(work.cards(zone, owner), work.random())))
        name = work.book.registry.names[zone]
        work.glimpses = glimpses.edited(work.glimpses, (name, owner), lambda *_: ())
        work.tell(events.Shuffled, work.turn.seat, zone=name, owner=owner)

    def roll(self, sides: int) -> int:
        """A number from 1 to `sides`, by the game's own seed."""
        return self.pick(range(1, _amount(sides) + 1))

    def pick(self, choices: Sequence[T]) -> T:
        """One of `choices`, by the game's own seed."""
        if not isinstance(choices, Sequence):
            raise SmithyError(f"pick needs a list, whose order is fixed, not {brief(choices)}")
        if not choices:
            raise SmithyError("there is nothing to pick from")
        return choices[below(len(choices), self._board.random())]

    def remember(self, memory: MemoryRecord, seat: int | None = None) -> None:
        """Replace the plugin's own state of this class."""
        work, (row, index) = self._board, self._memory_slot(type(memory), seat)
        by_seat = replaced(work.memory[row], index, self._checked(memory))
        work.memory = replaced(work.memory, row, by_seat)

    def update(
        self, memory: type[MemoryRecord], /, seat: int | None = None, **fields: object
    ) -> None:
        """Change some fields of the plugin's own state, as in ``game.update(Purse, coins=3)``."""
        row, index = self._memory_slot(memory, seat)
        current: Any = self._board.memory[row][index]
        for name in fields:
            if name not in shapes(memory):
                near = suggest(name, shapes(memory))
                raise SmithyError(f"{memory.__name__} has no field {name!r}{near}")
        self.remember(attrs.evolve(current, **fields), seat)

    def ask(self, decision: DecisionRecord) -> None:
        """Ask for a decision, after those that this action has already asked for.

        They all come before whatever was pending.
        """
        self._schedule(decision)

    def then(self, step: Pending) -> None:
        """Run a step once the decisions that this action has asked for are answered."""
        self._schedule(step)

    def cancel(self, *classes: type[Action] | type[Pending]) -> Any:
        """Cancel the nearest waiting action or step of one of these classes, and return it.

        The decisions that were still to be asked about it go too. With no such thing waiting, it
        returns `None`.
        """
        authors = self._board.book.registry.authors
        for sort in classes:
            is_step = authors.get(sort, BASE) != BASE and sort in self._board.book.steps
            if not (is_step or (isinstance(sort, type) and issubclass(sort, Action))):
                raise SmithyError(f"{brief(sort)} is no class of action, and no plugin's step")
        return waiting_actions.cancel(self._board, classes, self._plugin)

    def run_phase(self, seat: int, phase: str) -> None:
        """Do the work of a phase for any seat, after what this action has already asked for.

        A base phase goes by its base rule. No phase begins, for events or interceptions, and the
        phase that it interrupts then goes on.
        """
        work = self._board
        known = work.book.registry.phase_work
        if (name := resolved(phase, self._plugin, known)) is None:
            raise SmithyError(f"there is no phase {brief(phase)}{suggest(phase, known)}")
        work.count_decision(self._plugin)
        work.schedule(NestedPhase(self._seat(seat), name))

    def extra_turn(self, seat: int) -> None:
        """Give the seat a turn after this one. It costs nobody a turn of the last round.

        It lapses if 100 are owed already.
        """
        work = self._board
        extra, regular = work.turn.drift, work.turn.number - work.turn.drift
        is_endless = extra - regular > MAX_EXTRA_TURNS
        if is_endless and self._plugin != BASE:
            fault = f"gives over {MAX_EXTRA_TURNS} more extra turns than there were regular ones"
            raise blame(self._plugin, fault, "endless-turns")
        if is_endless or len(work.turn.extra_turns) >= MAX_EXTRA_TURNS:
            return
        work.turn = work.turn._replace(extra_turns=(*work.turn.extra_turns, self._seat(seat)))
        work.tell(events.ExtraTurnGranted, seat)

    def give_back(self, seat: int, card: str, ability: int) -> None:
        """Take back a use of the card's ability of this number, as when a player declines it.

        One that works once a turn or round can then work again.
        """
        for bound in self._board.book.registry.card_effects.get(self.card(card).id, ()):
            if bound.ability == ability and hasattr(bound.effect, "once_per_turn"):
                self._board.give_back(bound, self._seat(seat))

    def emit(self, event: events.Event) -> None:
        """Tell an event, for logs and triggers. A base event will do too."""
        if type(event) not in self._board.book.registry.events.values():
            raise SmithyError(f"{brief(event)} is not listed in smithy_events")
        if type(event) in _ENGINES_OWN:
            raise SmithyError(f"only the engine tells {type(event).__name__}")
        self._board.emit(self._checked(event))

    def perform(self, seat: int, action: Action) -> None:
        """Do a base action by the base rule, for any seat.

        It raises `IllegalActionError` if that rule refuses. `Keep` and `Dismiss` can be done only
        in their own replacements.
        """
        work, seat = self._board, self._seat(seat)
        if (rule := BASE_RULES.get(type(action))) is None:
            raise SmithyError(f"{brief(action)} is not Draw or a base action of the action phase")
        if rule.explain is not rule.perform:
            asked = work.pending[-1] if work.pending else None
            decision = BASE_DECISIONS.get(type(asked)) if asked and asked.seat == seat else None
            if not (decision and rule in decision.answers and action in rule.options(work, seat)):
                raise refusal(action, "wrong-decision", f"'{action}' is not possible now")
        rule.perform(work, seat, action)

    def begin_last_round(self, reason: str) -> None:
        """Trigger the last round, unless it has been. `reason` is a word for `Result.reason`."""
        transfers.begin_last_round(self._board, self._reason(reason))

    def end(self, reason: str) -> None:
        """Score the game as it stands, and end it. Call this last."""
        game_end.end_game(self._board, self._reason(reason))

    def _cause(self) -> dict[str, str | None]:
        """The plugin and card behind a change. A sentence acts for the author of its card."""
        card = self._this[0].card if self._this else None
        plugin = self._plugin if self._plugin != BASE else (card or "").rpartition(":")[0]
        return {"by_plugin": plugin or None, "by_card": card}

    def _find(self, card: str, location: Location) -> str:
        """The card as it lies there. An id finds a raw copy if there is no refined one."""
        id, contents = self._in_play(card), self._board.cards(*location)
        for form in (card,) if card.startswith("raw ") else (id, self._board.book.arriving[id]):
            if form in contents:
                found: str = contents[contents.index(form)]
                return found
        whose = "" if location[1] is None else f" of seat {location[1]}"
        raise SmithyError(f"{card} is not in the {location[0].name}{whose}")

    def _craft(self, seat: int, craft: str | Stack) -> Stack | None:
        crafts = craft_stacks.unfinished(self._board, self._seat(seat))
        if isinstance(craft, Stack):
            return craft if craft in crafts else None
        id = self.card(craft).id
        if id in self._board.book.kings_items:
            self._board.note_secret(zones.KINGS_ITEMS, seat)
        return next((stack for stack in reversed(crafts) if stack.card == id), None)

    def _checked(self, record: T) -> T:
        """The record with its cards' short names qualified, if it fits what it declares."""
        if self._board.book.misfit(record, len(self._board.names)) is None:
            return record
        changes = {
            name: self._qualified(getattr(record, name), shape.sort == "piece")
            for name, shape in shapes(type(record)).items()
            if shape.sort in ("card", "piece")
        }
        record = attrs.evolve(record, **changes)  # type: ignore[misc]
        if misfit := self._board.book.misfit(record, len(self._board.names)):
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
        if type(record) not in self._board.book.registry.pending.values():
            raise SmithyError(f"{brief(record)} is not listed in smithy_decisions")
        self._board.schedule(self._checked(record))

    def _reason(self, reason: str) -> str:
        if not isinstance(reason, str) or not is_id(reason):
            raise SmithyError(f"a reason is lower-case words and hyphens, not {brief(reason)}")
        return qualified(self._plugin, reason)


def _amount(number: int) -> int:
    if type(number) is not int or number < 0:
        raise SmithyError(f"expected a whole number that is not negative, not {brief(number)}")
    return number
