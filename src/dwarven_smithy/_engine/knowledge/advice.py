"""Answers what a client asks of a view: what a card costs, and why an action is not possible.

Most rules need a whole state to work on, so their answers come from one that is made up to fit the
view. It is made from the view alone and with a fixed seed, so no answer can hold a secret.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property, partial
from itertools import islice, product
from typing import Any, TypeVar

from dwarven_smithy._base.cache import Cache
from dwarven_smithy._base.words import brief, short_name, suggest
from dwarven_smithy._engine.book.registry import BoundEffect
from dwarven_smithy._engine.book.rulebook import rulebook_of
from dwarven_smithy._engine.book.seat_rules import SeatRules
from dwarven_smithy._engine.extend.position import Position, position_maker
from dwarven_smithy._engine.knowledge.outcomes import FREE, plain_classes, tried_outcome
from dwarven_smithy._engine.knowledge.progress import (
    HeldResources,
    Progress,
    progress,
    seat_progress,
)
from dwarven_smithy._engine.knowledge.samples import sampled
from dwarven_smithy._engine.knowledge.views import BareView, turn_of
from dwarven_smithy._engine.table.board import Board, checked_seat
from dwarven_smithy._engine.table.refusals import not_listed
from dwarven_smithy._engine.turn.action_phase import Acting
from dwarven_smithy._engine.turn.craft_stacks import Keeping
from dwarven_smithy._engine.turn.play import refusal_of
from dwarven_smithy._records.actions import Action, Buy, Craft, Draw, Keep, Move, Place, Play, Sell
from dwarven_smithy._records.cards import Card
from dwarven_smithy._records.fields import shapes
from dwarven_smithy._records.quotes import Outcome, Quote
from dwarven_smithy._records.state import Cards
from dwarven_smithy._records.zones import (
    HAND,
    MARKET,
    PRICE,
    VALUE,
    WAREHOUSE,
    WORKSHOP,
    Quantity,
    Zone,
)
from dwarven_smithy.errors import IllegalActionError, SmithyError

T = TypeVar("T")

# A plugin may fail on a made-up state that no real game reaches. Another one may do.
MOST_SAMPLES = 8
# Of one class of action, `unavailable` tries no more than this.
_MOST_OF_ONE_CLASS = 32
_SPARE_COINS = 100
_PLACES: tuple[Place, ...] = ("market", "workshop")

_paying: Cache[int, Outcome] = Cache(Outcome, 256)


def seat_rules_in(view: BareView) -> tuple[SeatRules, ...] | None:
    """Each seat's rules by the active cards, or `None` if it takes a whole state to tell."""
    book = rulebook_of(view.rules)
    active = [player.apprentices + player.tools for player in view.players]
    for zone in view.zones:
        if zone.seat is not None and book.registry.zones[zone.name].active:
            active[zone.seat] += zone.cards
    for seat in turn_of(view).closed:
        active[seat] = ()
    return book.settled_rules(tuple(active), turn_of(view).left)


class Adviser:
    """Answers for one view. `sample` makes a state that fits it, from a seed."""

    def __init__(self, view: BareView, sample: Callable[[int], Board] | None = None) -> None:
        self._view, self._book = view, rulebook_of(view.rules)
        self._sample = sample or partial(sampled, view)
        self._samples: Cache[int, Board | None] = Cache(self._sample_or_none, MOST_SAMPLES)
        self._progress: Cache[str, Progress] = Cache(self._find_progress, 256)
        # Where a seat's rules need no position, they answer alone, and no state is made up.
        self._settled = dict(enumerate(seat_rules_in(view) or ()))
        self._owned = HeldResources()
        if view.seat is not None:
            own = view.players[view.seat]
            self._owned = HeldResources.of(self._book, own.workshop, own.hand + own.market)

    def quote(self, name: str) -> Quote:
        card = self._book.find_card(name)
        price, value = self._number(PRICE, card, card.price), self._number(VALUE, card, card.value)
        if self._book.registry.kinds[card.kind].completes_to is None:
            return Quote(card=card.id, price=price, value=value)
        found = self._progress[card.id]
        return Quote(
            card=card.id,
            price=price,
            value=value,
            recipe=found.recipe,
            status=found.status,
            missing=found.missing,
            to_place=found.to_place,
        )

    def outcome(self, action: Action) -> Outcome:
        if type(action) in self._plain:
            return self._plain_outcome(action)
        return self._tried((action,)) or Outcome(0, "chance")

    def outcome_of_all(self, steps: Sequence[Action]) -> Outcome | None:
        """The outcome of several actions; `None` unless each is sure to be legal in its turn."""
        rules, last = self._own_rules, steps[-1]
        is_plain = {*map(type, steps)} <= self._plain and self._book.registry.is_bundled
        # A sale's value may depend on where the cards lie, which the first step changes.
        may_vary = rules and type(last) is Sell and VALUE in rules.modifiers
        if not (is_plain and rules) or rules.prohibitions or may_vary:
            return self._tried(steps)
        has_time = self._view.taken + len(steps) <= self._book.options.action_limit
        return self._plain_outcome(last) if has_time or type(last) is Draw else None

    def _tried(self, steps: Sequence[Action]) -> Outcome | None:
        samples = filter(None, map(self._samples.__getitem__, range(MOST_SAMPLES)))
        return tried_outcome(samples, steps)

    def _plain_outcome(self, action: Action) -> Outcome:
        if type(action) is Buy:
            card = self._book.card_of[action.card]
            return _paying[-self._number(PRICE, card, card.price)]
        if type(action) is Sell:
            card = self._book.card_of[action.piece]
            return _paying[self._number(VALUE, card, card.value)]
        return FREE

    @cached_property
    def _own_rules(self) -> SeatRules | None:
        """The rules of the seat to act, unless a plugin's `Grant` may have read a secret."""
        seat = self._view.to_act or 0
        rules = self._settled.get(seat) or self._ask(lambda board: board.seat_rules[seat])
        return None if rules is None or rules.grants_may_change else rules

    @cached_property
    def _plain(self) -> set[type]:
        view = self._view
        is_usual = view.pending[0].name in ("acting", "drawing")
        rules = self._own_rules if is_usual else None
        return plain_classes(self._book, rules) if rules else set()

    def unavailable(self) -> tuple[tuple[Action, IllegalActionError], ...]:
        seat, legal = self._view.seat, set(self._view.actions)
        if seat is None or not legal:
            return ()
        crafted = {(action.card, action.source) for action in legal if type(action) is Craft}

        def tried(source: Callable[..., Iterator[Action]]) -> list[Action] | None:
            def payment_for(card: str) -> tuple[str, ...]:
                return self._progress[card].payment

            return self._ask(lambda board: list(source(board, seat, payment_for)))

        return tuple(
            (action, self.refusal(action))
            for action in dict.fromkeys(tried(_attempts) or tried(_with_base_cards) or ())
            if action not in legal
            and not (type(action) is Craft and (action.card, action.source) in crafted)
        )

    def limit(self, name: str, seat: int | None) -> int | None:
        zone, view = self._zone(name), self._view
        owner = view.seat if seat is None else checked_seat(seat, len(view.players))
        if owner is None and zone.per_seat:
            raise SmithyError(f"each seat has its own {zone.name}; say which seat")
        if (printed := self._book.printed_limits.get(zone)) is None:
            return None
        rules = self._settled.get(asker := view.turn_seat if owner is None else owner)
        if rules and zone in rules.fixed:
            return rules.fixed[zone]
        found = self._ask(lambda board: board.limit(zone, asker))
        return printed if found is None else found

    def _zone(self, name: str) -> Zone:
        zones = self._book.registry.zones
        found = [zone for own, zone in zones.items() if own == name]
        found = found or [zone for own, zone in zones.items() if short_name(own) == name]
        if len(found) != 1:
            raise SmithyError(f"there is no zone {brief(name)}{suggest(name, zones)}")
        return found[0]

    def _number(self, quantity: Quantity, card: Card, printed: int) -> int:
        if (seat := self._view.seat) is None:
            return printed
        if (rules := self._settled.get(seat)) and quantity not in rules.modifiers:
            return printed
        found = self._ask(lambda board: board.modified(quantity, seat, printed, card))
        return printed if found is None else found

    def _find_progress(self, card: str) -> Progress:
        seat, owned, book = self._view.seat, self._owned, self._book
        if seat is None:
            return progress(book.recipe_book((), ()).bills[card], owned)
        settled = self._settled.get(seat)
        if settled and settled.recipe_book and not book.has_payment_hooks:
            return progress(settled.recipe_book.bills[card], owned)

        def without_callbacks(board: Board) -> Progress:
            rules = board.seat_rules[seat]
            discounts = [bound for bound in rules.discounts if bound.effect.when is None]
            stand_ins = [bound for bound in rules.stand_ins if bound.effect.when is None]
            return progress(book.recipe_book(discounts, stand_ins).bills[card], owned)

        return (
            self._ask(lambda board: seat_progress(board, seat, card, owned))
            or self._ask(without_callbacks)
            or progress(book.recipe_book((), ()).bills[card], owned)
        )

    def refusal(self, action: Action) -> IllegalActionError:
        if error := self._ask(lambda board: refusal_of(board, action)):
            return error
        why = f"{brief(str(action))} is not possible now"
        return not_listed(action, "not-offered", why, self._view.actions)

    def _ask(self, question: Callable[[Board], T | None]) -> T | None:
        """The answer of the first sample that has one."""
        for seed in range(MOST_SAMPLES):
            if (board := self._samples[seed]) is not None:
                with suppress(SmithyError):
                    if (answer := question(board)) is not None:
                        return answer
        return None

    def _sample_or_none(self, seed: int) -> Board | None:
        try:
            return self._sample(seed)
        except SmithyError:
            return None


def adviser_of(view: BareView) -> Adviser:
    """The view keeps it, so that its samples serve every question."""
    adviser: Adviser | None = getattr(view, "_adviser", None)
    if adviser is None:
        object.__setattr__(view, "_adviser", adviser := Adviser(view))
    return adviser


class _Unhindered(Position):
    """Shows an offer what it would list if its seat were not short of coins or room."""

    __slots__ = ()

    def coins(self, seat: int) -> int:
        return super().coins(seat) + _SPARE_COINS

    def has_room(self, zone: Zone, seat: int | None = None) -> bool:
        return True


_unhindered = position_maker(_Unhindered)


def _attempts(board: Board, seat: int, payment_for: Callable[[str], Cards]) -> Iterator[Action]:
    """The actions that a player might try at this decision, legal or not, perhaps with repeats.

    They are kept few: one craft for each card, and of a plugin's actions only those that make sense
    for the cards at hand.
    """
    decision = board.pending[-1]
    menu = board.seat_rules[seat].menus[type(decision)]
    if isinstance(decision, Acting):
        yield from _with_base_cards(board, seat, payment_for)
    elif isinstance(decision, Keeping):
        yield Keep(decision.tool)
    # These include whatever is forbidden.
    for action in menu.unrestricted(board, seat):
        if type(action) is not Craft or not isinstance(decision, Acting):
            yield action
    for action_class in menu.performers:
        yield from _every_form(action_class, len(board.names))
    for bound in menu.offers:
        yield from _would_offer(board, seat, bound)


def _with_base_cards(
    board: Board, seat: int, payment_for: Callable[[str], Cards]
) -> Iterator[Action]:
    """The base actions on the cards in sight. Swaps are left out, as a move would do instead."""
    for card in board.cards(HAND, seat):
        yield from (Play(card, place) for place in _PLACES)
    for piece in board.cards(MARKET, seat):
        yield from (Move(piece, "workshop"), Sell(piece))
    for piece in board.cards(WORKSHOP, seat):
        yield Move(piece, "market")
    for card in board.cards(WAREHOUSE):
        yield from (Buy(card, place) for place in _PLACES)
    for zone in (HAND, MARKET, WORKSHOP):
        source: Any = zone.name
        for card in dict.fromkeys(board.book.ids_of[board.cards(zone, seat)]):
            if card in board.book.craftable:
                yield Craft(card, source, payment_for(card))


def _every_form(action_class: Any, seats: int) -> Iterator[Action]:
    """All the actions of a class that names no cards and no amounts."""
    fields = shapes(action_class)
    if any(s.is_tuple or s.sort not in ("bool", "choice", "seat") for s in fields.values()):
        return
    forms = product(*(shape.elements(seats, (), ()) for shape in fields.values()))
    for values in islice(forms, _MOST_OF_ONE_CLASS):
        # The author's own validators may refuse it.
        with suppress(Exception):
            yield action_class(**dict(zip(fields, values, strict=True)))


def _would_offer(board: Board, seat: int, bound: BoundEffect) -> list[Action]:
    """What the offer would list if it were not spent, and coins and room were no object."""
    offer = bound.effect
    # An action that names an amount gets no spare coins, which would only list more amounts.
    make = board.book.new_position if _has_amounts(offer.action) else _unhindered
    try:
        if not board.applies(bound, seat):
            return []
        position = make(board, bound.plugin, (bound, seat))
        listed = islice(offer.options(position, seat), _MOST_OF_ONE_CLASS)
        return [action for action in listed if type(action) is offer.action]
    except Exception:
        return []  # It was never written for such a position.


def _has_amounts(action_class: type) -> bool:
    return any(shape.sort == "int" for shape in shapes(action_class).values())
