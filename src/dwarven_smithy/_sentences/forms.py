"""Whole sentences that do something at a moment, and the effects that they compile to."""

# ruff: noqa: RUF012 - `Phrase` declares its tables as class variables.

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from functools import cached_property, partial
from typing import Any, Literal, cast

import attrs

from dwarven_smithy._engine.extend import effects as fx
from dwarven_smithy._engine.extend.game import Game
from dwarven_smithy._engine.extend.position import Position, as_author, own_copy
from dwarven_smithy._records.actions import Use
from dwarven_smithy._records.cards import Card
from dwarven_smithy._records.events import Bought, Event
from dwarven_smithy._records.happenings import CANCEL, Verdict, WouldDiscard
from dwarven_smithy._records.pending import Pending
from dwarven_smithy._records.phrases import Refusal
from dwarven_smithy._records.state import Copy
from dwarven_smithy._records.zones import MARKET
from dwarven_smithy._sentences import bookkeeping, deeds
from dwarven_smithy._sentences.bookkeeping import CHARGES, spend_a_charge
from dwarven_smithy._sentences.conditions import PLACES
from dwarven_smithy._sentences.deeds import Clause
from dwarven_smithy._sentences.phrases import Condition, Deed, Noun, Phrase, When, Who
from dwarven_smithy._sentences.runs import ChoosingOption, Considering, Run, question_about
from dwarven_smithy._sentences.whens import Handles, ThisCompletes, whereabouts

_WHOSE: dict[Who, Any] = {"you": "own", "a rival": "others", "any player": "any"}


@attrs.frozen(kw_only=True)
class Sentence(fx.Ability, Phrase):
    """An ability that was read from plain English."""

    # As it was typed, for the card's face, and in the engine's own words.
    text: str = attrs.field(default="", eq=False)
    wording: str = attrs.field(default="", eq=False)
    # Which of its card's abilities it is.
    number: int = 0
    # Whether its game was stored before rulings 3, and keeps the earlier ones.
    is_old: bool = False


def parts_of(part: object) -> Iterator[object]:
    """A record, and all that is within it."""
    yield part
    if isinstance(part, Phrase | Clause):
        fields = (field.name for field in attrs.fields(cast(Any, type(part))) if field.eq)
        part = tuple(getattr(part, name) for name in fields)
    for element in part if isinstance(part, tuple) else ():
        yield from parts_of(element)


def says_they(part: object) -> bool:
    return any(type(p) is str and p.startswith(("their ", "they")) for p in parts_of(part))


def as_asked(clause: Clause) -> Clause:
    """The effect as it is put to the rival who chooses: "discard a card from your hand".

    One that also speaks of the owner, or of the owner's rivals, stays in the card's own words.
    """

    def addressed(part: Any) -> Any:
        if isinstance(part, Phrase):
            fields = attrs.asdict(cast(Any, part), recurse=False)
            return type(part)(**{name: addressed(value) for name, value in fields.items()})
        if isinstance(part, str):
            return part.replace("their ", "your ").replace("they have", "you have")
        return part

    words = " ".join(part for part in parts_of((clause.deed, clause.per)) if type(part) is str)
    speaks_of_owner = re.search("you|rival|player", words)
    if clause.subject == "you" or isinstance(clause.deed, Deed) or speaks_of_owner:
        return clause
    return Clause(addressed(clause.deed), "you", addressed(clause.per))


@attrs.frozen
class Times(Phrase):
    says = "{times} times a {period},"
    also = ("up to {times} times a {period}",)
    said_as = {"once a {period},": {"times": 1}, "twice a {period},": {"times": 2}}
    read_as = {f"up to {words}": fields for words, fields in said_as.items()}
    times: int
    period: Literal["turn", "round", "game"]


@attrs.frozen
class UpToTimes(Phrase):
    """It gives the card charges."""

    says = "up to {times} times,"
    also = ("{times} times",)
    times: int


@attrs.frozen(kw_only=True)
class Limited(Sentence):
    """A sentence that can have a limit."""

    limit: Times | UpToTimes | None = None
    # The name of the counter that each use takes one of, if the limit is for the whole game.
    counter: str = ""

    @property
    def needs_its_copy(self) -> bool:
        return bool(self.counter)

    def run(self, card: str, owner: int, them: int | None, copy: Copy | None) -> Run:
        return Run(owner, them, copy, self.is_old, sentence=self, card=card)

    def _limits(self, limit: Times | UpToTimes | None) -> dict[str, Any]:
        if not isinstance(limit, Times) or limit.period == "game":
            return {}
        return {f"once_per_{limit.period}": True, "times": 0 if self.is_old else limit.times}

    def _counters(self) -> list[fx.Effect]:
        return [fx.Counters(self.counter, self.limit.times)] if self.limit and self.counter else []


def _concerns(who: Who, position: Position, seat: int) -> bool:
    """An effect on "others" also sees a partner's events, but "a rival" must not."""
    return who != "a rival" or seat in position.rivals(position.owner)


@attrs.frozen(kw_only=True)
class Doing(Limited):
    """A sentence that has effects."""

    condition: Condition | None = None
    costs: tuple[Clause, ...] = ()
    clauses: tuple[Clause, ...]
    # If the clauses are joined by "or": the number of the first, among all the card's options.
    first_option: int = 0

    @cached_property
    def steps(self) -> tuple[tuple[Clause, ...], ...]:
        """What it does, in order. A step is one clause, or else all the sides of an "or".

        Each card that the owner takes or discards is a step of its own, as stored games count so.
        """
        if self.first_option:
            return (self.clauses,)
        steps: list[tuple[Clause, ...]] = []
        for clause in self.clauses:
            deed: Any = clause.deed
            if type(deed) in (deeds.TakeCards, deeds.DiscardCards) and clause == Clause(deed):
                steps += [(Clause(attrs.evolve(deed, count=1)),)] * deed.count
            else:
                steps.append((clause,))
        return tuple(steps)

    @cached_property
    def needs_its_copy(self) -> bool:
        return bool(self.counter) or self.has(deeds.DiscardThis)

    @cached_property
    def reads_hand(self) -> bool:
        """Whether the owner's hand decides if it can be offered."""
        first = [clause for clause in self.steps[0] if clause.subject in ("you", "each player")]
        return any(clause.reads_hand for clause in (*self.costs, *first))

    @cached_property
    def depends_on_cost(self) -> bool:
        """Whether paying can change if its first effect does anything, as by making room."""
        verbs = [clause.deed for clause in self.steps[0]]
        if any(clause.per for clause in self.steps[0]):
            return True
        if all(type(cost.deed) is deeds.Pay for cost in self.costs):
            return any(isinstance(deed, deeds.Lose | deeds.TakeCoins) for deed in verbs)
        return not all(isinstance(deed, deeds.Gain | deeds.LookAtDeck) for deed in verbs)

    def has(self, *verbs: type) -> bool:
        return any(isinstance(clause.deed, verbs) for clause in (*self.costs, *self.clauses))

    def decisions(self) -> Iterable[type[Pending]]:
        clauses = (*self.costs, *(clause for step in self.steps for clause in step))
        asking = (c.deed for c in clauses if isinstance(c.deed, deeds.Choice | deeds.LookAndKeep))
        return [*map(question_about, asking), *([ChoosingOption] if self.first_option else [])]


@attrs.frozen(kw_only=True)
class Reaction(Doing):
    """Such as "When you sell a gem, gain 2 coins"."""

    when: When
    is_optional: bool = False
    # 1 for "the first time each turn", and from 2 up for "every second time" and so on.
    nth: int = 0
    # The name of the counter that counts those times.
    countdown: str = ""
    # Whether its card lies in the discards by the time that it works.
    is_on_item: bool = False

    @cached_property
    def _says_they(self) -> bool:
        return says_they(self.condition)

    @cached_property
    def _says_it(self) -> bool:
        return self.has(deeds.RefineIt, deeds.TakeIt)

    def decisions(self) -> Iterable[type[Pending]]:
        return [*super().decisions(), *([Considering] if self.is_optional else [])]

    def run(self, card: str, owner: int, them: int | None, copy: Copy | None) -> Run:
        discarded = card if self.is_on_item and not self.is_old else None
        return Run(owner, them, copy, self.is_old, discarded=discarded, sentence=self, card=card)

    def effects_on(self, card: Card) -> Iterable[fx.Effect]:
        when, on_itself = self.when, isinstance(self.when, ThisCompletes)
        is_old_purchase = self.is_old and isinstance(when, Handles) and when.verb == "buy"
        trigger = partial(
            fx.Trigger, Bought if is_old_purchase else when.event, whose=_WHOSE[when.who]
        )
        yield from self._counters()
        yield trigger(
            partial(self._react, card.id),
            when=None if self._says_they else partial(self._is_allowed, card.id),
            only=partial(self._is_due, card.id),
            on_itself=on_itself,
            # Each copy completes but once.
            **self._limits(None if on_itself else self.limit),
        )
        # The times are counted after the sentence has had its turn, whether or not it worked.
        if self.countdown:
            yield fx.Counters(self.countdown, self.nth)
            yield trigger(partial(self._count_down, card.id), only=self._matches)
        elif self.nth:
            count = lambda game, owner, event: bookkeeping.note_as_idle(game)  # noqa: E731
            yield trigger(count, only=self._matches, **self._limits(Times(1, "turn")))

    def _is_allowed(
        self, card: str, position: Position, owner: int, them: int | None = None
    ) -> bool:
        run = self.run(card, owner, them, own_copy(position))
        if self.costs and not self.is_old:  # A cost is looked at when it is offered.
            return run.is_in_force(position) and run.meets(position, self.condition)
        return run.is_allowed(position)

    def _matches(self, position: Position, event: Event) -> bool:
        is_wanted = _concerns(self.when.who, position, event.seat)
        return is_wanted and bool(as_author(self.when.matches, position, event))

    def _is_due(self, card: str, position: Position, event: Event) -> bool:
        if not self._matches(position, event):
            return False
        if self._says_they and not self._is_allowed(card, position, position.owner, event.seat):
            return False
        if not self.nth:
            return True
        if self.countdown:
            return self._times_left(card, position) == 1
        copy = own_copy(position)
        return bookkeeping.is_first_time(position, position.owner, card, self.number, copy)

    def _times_left(self, card: str, position: Position) -> int:
        copy = own_copy(position)
        return position.counters(self.countdown, copy) if copy and copy.card == card else 0

    def _count_down(self, card: str, game: Game, owner: int, event: Event) -> None:
        bookkeeping.note_as_idle(game)
        if left := self._times_left(card, game):
            game.add_counters(self.countdown, -1 if left > 1 else self.nth - 1)

    def _react(self, card: str, game: Game, owner: int, event: Event) -> None:
        them, copy = event.seat if self.when.who == "a rival" else None, own_copy(game)
        run = self.run(card, owner, them, copy)
        if self._says_it and not bookkeeping.has_lost_track(game):
            run.it = whereabouts(event)
        if not self.is_optional:
            run.start(game)
            return
        newer = [c for c in game.copies(owner) if copy and c.card == card and c > copy]
        game.ask(Considering(**run.common_fields(), copy=len(newer) if self.counter else 0))


@attrs.frozen(kw_only=True)
class OwnAction(Doing):
    """Such as "As an action, pay 1 coin to draw a card"."""

    def effects_on(self, card: Card) -> Iterable[fx.Effect]:
        use = Use(card.id)
        yield from self._counters()
        yield fx.Offer(
            Use,
            partial(self._options, (use,)),
            self._use,
            why_not=partial(self._why_not, use),
            **self._limits(self.limit or Times(1, "turn")),
        )

    def _options(self, uses: tuple[Use], position: Position, seat: int) -> tuple[Use, ...]:
        run = self.run(uses[0].card, seat, None, own_copy(position))
        return uses if run.is_offered(position) else ()

    def _use(self, game: Game, seat: int, action: Use) -> None:
        self.run(action.card, seat, None, own_copy(game)).start(game)

    def _why_not(self, own: Use, position: Position, seat: int, action: Use) -> str | None:
        if action != own:
            return None
        card, run = own.card, self.run(own.card, seat, None, own_copy(position))
        if not run.is_in_force(position) and self.counter.startswith(CHARGES):
            return Refusal("no-charges", "no charge is left")
        if not run.is_in_force(position) or run.is_offered(position):
            return Refusal("no-uses", "{card:card} has no use left", card=card)
        if not run.meets(position, self.condition):
            return Refusal("condition", "the condition of {card:card} is not met", card=card)
        if (price := run.price(position)) > position.coins(seat):
            return Refusal(
                "not-enough-coins",
                "{card:card} costs {price}; you have {coins}",
                card=card,
                price=price,
                coins=position.coins(seat),
            )
        if not run.can_pay(position, run.needs(position)):
            return Refusal(
                "no-cards-to-pay", "you lack the cards that {card:card} costs", card=card
            )
        return Refusal("no-effect", "{card:card} would do nothing now", card=card)


@attrs.frozen(kw_only=True)
class Instead(Limited):
    says = "when {who} would discard {card:a}, it goes to your {place} instead"
    who: Who
    card: Noun
    place: Literal["hand", "workshop", "market"]

    def effects_on(self, card: Card) -> Iterable[fx.Effect]:
        yield from self._counters()
        yield fx.Intercept(
            WouldDiscard,
            self._divert,
            whose=_WHOSE[self.who],
            only=partial(self._is_wanted, card.id),
            **self._limits(self.limit),
        )

    def _is_wanted(self, card: str, position: Position, would: WouldDiscard) -> bool:
        if not (would.by_action and self.card(position.card(would.card))):
            return False
        owner = position.owner
        stays = (self.place, would.seat) == ("market", owner)
        has_room = stays or position.has_room(PLACES[self.place], owner)
        is_wanted = has_room and _concerns(self.who, position, would.seat)
        return is_wanted and self.run(card, owner, None, own_copy(position)).is_in_force(position)

    def _divert(self, game: Game, owner: int, would: WouldDiscard) -> Verdict:
        piece = f"raw {would.card}" if would.raw else would.card
        game.move(piece, MARKET, PLACES[self.place], would.seat, to_seat=owner)
        if self.counter.startswith(CHARGES):
            spend_a_charge(game, game.this_copy, self.counter)
        elif self.counter:
            game.add_counters(self.counter, -1)
        return CANCEL
