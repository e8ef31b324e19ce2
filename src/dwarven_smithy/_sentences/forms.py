"""Whole sentences that do something at a moment, and the effects that they compile to."""

from __future__ import annotations

from collections.abc import Iterable
from functools import partial
from typing import Any, Literal

import attrs

from dwarven_smithy._engine.extend import effects as fx
from dwarven_smithy._engine.extend.game import Game
from dwarven_smithy._engine.extend.position import Position, as_author, own_copy
from dwarven_smithy._records.actions import Use
from dwarven_smithy._records.cards import Card
from dwarven_smithy._records.events import Event
from dwarven_smithy._records.happenings import CANCEL, Verdict, WouldDiscard
from dwarven_smithy._records.pending import Pending
from dwarven_smithy._records.phrases import Refusal
from dwarven_smithy._records.zones import MARKET
from dwarven_smithy._sentences.charges import spend_a_charge
from dwarven_smithy._sentences.conditions import PLACES
from dwarven_smithy._sentences.decisions import Choosing, Considering, carry_out
from dwarven_smithy._sentences.deeds import Choice
from dwarven_smithy._sentences.phrases import Condition, Deed, Noun, Phrase, When, Who
from dwarven_smithy._sentences.whens import ThisCompletes

_WHOSE: dict[Who, Any] = {"you": "own", "a rival": "others", "any player": "any"}


@attrs.frozen(kw_only=True)
class Sentence(fx.Ability, Phrase):
    """An ability that was read from plain English."""

    # As it was typed, for the card's face.
    text: str = attrs.field(default="", eq=False)
    # Which of its card's abilities it is.
    number: int = 0


@attrs.frozen
class Once(Phrase):
    says = "once a {period},"
    also = ("once per {period}", "once each {period}")
    period: Literal["turn", "round"]


@attrs.frozen
class UpToTimes(Phrase):
    says = "up to {times} times,"
    also = ("{times} times",)
    times: int


@attrs.frozen(kw_only=True)
class Limited(Sentence):
    """A sentence that can have a limit."""

    limit: Once | UpToTimes | None = None
    # The name of its charges, if it has any.
    counter: str = ""

    def _limits(self) -> dict[str, Any]:
        return {f"once_per_{self.limit.period}": True} if isinstance(self.limit, Once) else {}

    def _charges(self) -> list[fx.Effect]:
        if isinstance(self.limit, UpToTimes) and self.counter:
            return [fx.Counters(self.counter, self.limit.times)]
        return []

    def _is_in_force(self, card: str, position: Position) -> bool:
        """Its copy has not left, and has a charge if it needs one. A copied sentence has none."""
        copy = own_copy(position)
        if self.counter:
            return bool(copy and copy.card == card and position.counters(self.counter, copy))
        return copy is None or copy.number >= 0


def _concerns(who: Who, position: Position, seat: int) -> bool:
    """A partner is another player, but no rival."""
    return who != "a rival" or seat in position.rivals(position.owner)


@attrs.frozen(kw_only=True)
class Doing(Limited):
    """A sentence that has deeds."""

    condition: Condition | None = None
    price: int = 0
    deeds: tuple[Deed, ...]

    def decisions(self) -> Iterable[type[Pending]]:
        return [Choosing] if any(isinstance(deed, Choice) for deed in self.deeds) else []

    def _holds(self, position: Position, owner: int) -> bool:
        return self.condition is None or bool(as_author(self.condition.holds, position, owner))

    def _is_possible(self, card: str, position: Position, owner: int) -> bool:
        can_pay = position.coins(owner) >= self.price
        return can_pay and self._is_in_force(card, position) and self._holds(position, owner)


@attrs.frozen(kw_only=True)
class Reaction(Doing):
    when: When
    is_optional: bool = False

    def decisions(self) -> Iterable[type[Pending]]:
        return [*super().decisions(), *[Considering] * self.is_optional]

    def effects_on(self, card: Card) -> Iterable[fx.Effect]:
        on_itself = isinstance(self.when, ThisCompletes)
        yield from self._charges()
        yield fx.Trigger(
            self.when.event,
            partial(self._react, card.id),
            whose=_WHOSE[self.when.who],
            when=partial(self._is_possible, card.id),
            only=self._matches,
            on_itself=on_itself,
            # Each copy completes but once.
            **({} if on_itself else self._limits()),
        )

    def _matches(self, position: Position, event: Event) -> bool:
        is_wanted = _concerns(self.when.who, position, event.seat)
        return is_wanted and bool(as_author(self.when.matches, position, event))

    def _react(self, card: str, game: Game, owner: int, event: Event) -> None:
        them, copy = event.seat if self.when.who == "a rival" else None, own_copy(game)
        if not self.is_optional:
            carry_out(game, self, owner, card, them, copy)
            return
        newer = [c for c in game.copies(owner) if copy and c.card == card and c > copy]
        game.ask(Considering(owner, card, self.number, them, len(newer) if self.counter else 0))


@attrs.frozen(kw_only=True)
class OwnAction(Doing):
    def effects_on(self, card: Card) -> Iterable[fx.Effect]:
        use = Use(card.id)
        yield from self._charges()
        yield fx.Offer(
            Use,
            lambda position, seat: (use,) if self._is_possible(card.id, position, seat) else (),
            self._use,
            why_not=partial(self._why_not, use),
            **(self._limits() if self.limit else {"once_per_turn": True}),
        )

    def _use(self, game: Game, seat: int, action: Use) -> None:
        carry_out(game, self, seat, action.card, None, own_copy(game))

    def _why_not(self, own: Use, position: Position, seat: int, action: Use) -> str | None:
        if action != own:
            return None
        if not self._is_in_force(own.card, position):
            return Refusal("no-charges", "no charge is left")
        if not self._holds(position, seat):
            return Refusal("condition", "the condition of {card:card} is not met", card=own.card)
        return Refusal(
            "not-enough-coins",
            "{card:card} costs {price}; you have {coins}",
            card=own.card,
            price=self.price,
            coins=position.coins(seat),
        )


@attrs.frozen(kw_only=True)
class Instead(Limited):
    says = "when {who} would discard {card:a}, it goes to your {place} instead"
    who: Who
    card: Noun
    place: Literal["hand", "workshop", "market"]

    def effects_on(self, card: Card) -> Iterable[fx.Effect]:
        yield from self._charges()
        yield fx.Intercept(
            WouldDiscard,
            self._divert,
            whose=_WHOSE[self.who],
            only=partial(self._is_wanted, card.id),
            **self._limits(),
        )

    def _is_wanted(self, card: str, position: Position, would: WouldDiscard) -> bool:
        if not (would.by_action and self.card(position.card(would.card))):
            return False
        stays = (self.place, would.seat) == ("market", position.owner)
        has_room = stays or position.has_room(PLACES[self.place], position.owner)
        is_wanted = has_room and _concerns(self.who, position, would.seat)
        return is_wanted and self._is_in_force(card, position)

    def _divert(self, game: Game, owner: int, would: WouldDiscard) -> Verdict:
        piece = f"raw {would.card}" if would.raw else would.card
        game.move(piece, MARKET, PLACES[self.place], would.seat, to_seat=owner)
        if self.counter:
            spend_a_charge(game, game.this_copy, self.counter)
        return CANCEL
