"""Carries out a sentence: its costs, and then each effect for each subject.

When it needs an answer, it writes its whole progress into the question. So the game can be saved
meanwhile, and the answer goes on from there.
"""

# ruff: noqa: RUF009 - `_later` makes a field.

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Annotated, Any, ClassVar, Literal, Self

import attrs

from dwarven_smithy._engine.extend.game import Game
from dwarven_smithy._engine.extend.plugin_records import Decision
from dwarven_smithy._engine.extend.position import Position, as_author
from dwarven_smithy._records import zones
from dwarven_smithy._records.actions import Action, Choose, ChooseOption, Decline, Draw, Use
from dwarven_smithy._records.cards import MAX_ABILITIES, MAX_COPIES, MAX_DEEDS
from dwarven_smithy._records.fields import ADDED_LATER, Between, CardId, Seat, Seen, UpTo
from dwarven_smithy._records.options import MAX_PLAYERS
from dwarven_smithy._records.state import Copy
from dwarven_smithy._sentences import bookkeeping
from dwarven_smithy._sentences.bookkeeping import CHARGES, discard_if_spent, spend_a_charge
from dwarven_smithy._sentences.conditions import MAX_AMOUNT, ZONES, Whereabouts
from dwarven_smithy._sentences.deeds import (
    Choice,
    Clause,
    DiscardCards,
    DiscardThis,
    DrawAny,
    LookAndKeep,
    Verb,
)
from dwarven_smithy._sentences.offers import Offering
from dwarven_smithy._sentences.phrases import Deed

# The fields that a `Run` and a `Choosing` share.
_PROGRESS = ("is_paying", "side", "waiting", "amounts", "done", "ranked")


@attrs.define(kw_only=True)
class Run(Offering):
    """One use of a sentence, and how far it has come."""

    is_paying: bool = False
    # Which of the sentence's `steps` is being done, and which side of its "or".
    step: int = 0
    side: int | None = None
    # The subjects that have not finished that step.
    waiting: tuple[int, ...] = ()
    # The amount of each side, for each waiting subject in turn. While paying, it is instead the
    # number of cards that each cost still needs.
    amounts: tuple[int, ...] = ()
    # How many cards the first subject has chosen; `None` until it has begun.
    done: int | None = None

    def start(self, game: Game) -> None:
        if costs := self.sentence.costs:
            price, self.amounts, self.is_paying = self.price(game), self.needs(game), True
            game.pay(self.owner, price)
            for cost in costs:
                if type(cost.deed) is DiscardThis:
                    cost.deed.do(game, self, self.owner, 1)
        is_finished = self._go_on(game)
        # The counter is spent now, or a second event could use it while this run waits.
        counter, copy = self.sentence.counter, self.copy
        if counter and copy and game.counters(counter, copy):
            if counter.startswith(CHARGES) and (is_finished or self.is_old):
                spend_a_charge(game, copy, counter)
            else:
                game.add_counters(counter, -1, copy)

    def resume(self, game: Game) -> None:
        has_charges = self.sentence.counter.startswith(CHARGES)
        if self._go_on(game) and has_charges and self.copy and self.copy in game.copies(self.owner):
            discard_if_spent(game, self.copy)

    @property
    def actor(self) -> int:
        return self.waiting[0] if self.waiting else self.owner

    @property
    def sides(self) -> tuple[Clause, ...]:
        sides: tuple[Clause, ...] = self.sentence.steps[self.step]
        return sides

    @property
    def clause(self) -> Clause | None:
        """What is being done or paid; `None` while a side is to be chosen."""
        if self.is_paying:
            costs: Sequence[Clause] = self.sentence.costs
            return next(cost for cost, count in zip(costs, self.amounts, strict=True) if count)
        return None if self.side is None and len(self.sides) > 1 else self.sides[self.side or 0]

    @property
    def deed(self) -> Verb | Deed | None:
        return clause.deed if (clause := self.clause) else None

    def _go_on(self, game: Game) -> bool:
        """Do all that needs no answer. Returns whether that was the end of it."""
        while self.step < len(self.sentence.steps):
            if self.is_paying and not any(self.amounts):
                self.is_paying = False
            if not (self.is_paying or self.waiting):
                self._begin_step(game)
                continue
            clause = self.clause
            deed = clause and clause.deed
            if self.actor in game.left and not self.is_old:
                self._next_subject()
            elif clause and not isinstance(deed, Choice | LookAndKeep):
                self._do(game, clause)
                self._next_subject()
            elif clause and isinstance(deed, LookAndKeep) and self.done is None:
                # Effects that are due first could change the deck, so the look waits for them.
                if bookkeeping.is_busy(game):
                    break
                deed.do(game, self, self.actor, self._amount)
                self.done = 0
            elif self.must_ask(game):
                break
            else:
                self.answer(game, next(iter(self.answers(game)), Decline()))
        else:
            return True
        game.ask(self.question())
        return False

    def _begin_step(self, game: Game) -> None:
        sides = self.sides
        is_simple = len(sides) == 1 and sides[0].subject == "you"
        self.ranked = () if is_simple else self.ranking(game)
        self.waiting = self.seats(game, sides[0].subject)
        amounts = [side.amount(game, self, seat) for seat in self.waiting for side in sides]
        self.amounts = tuple(amounts)
        if not self.waiting:
            self.step += 1

    def _next_subject(self) -> None:
        self.waiting, self.amounts = self.waiting[1:], self.amounts[len(self.sides) :]
        self.side = self.done = None
        if not self.waiting:
            self.step += 1

    @property
    def _amount(self) -> int:
        """What is left of the acting subject's amount."""
        return max(0, self.amounts[self.side or 0] - (self.done or 0))

    def _do(self, game: Game, clause: Clause) -> None:
        seat, deed = self.waiting[0], clause.deed
        clause.aim(self, seat)
        if isinstance(deed, Verb):
            deed.do(game, self, seat, self._amount)
            return
        for _ in range(self._amount):
            as_author(deed.do, game, seat, self.them)

    def answers(self, position: Position) -> list[Action]:
        seat, clause = self.actor, self.clause
        if self.is_paying:
            return [Choose(card) for (_, card), _ in self.payable(position, self.amounts, [])]
        if clause is None:
            return [
                ChooseOption(self.card, self.sentence.first_option + at)
                for at, side in enumerate(self.sides)
                if self.can(position, side, seat, self.amounts[at], seat)
            ]
        deed = clause.deed
        clause.aim(self, seat)
        if isinstance(deed, Choice):
            return deed.answers(position, self, seat) if self._amount else []
        if isinstance(deed, LookAndKeep) and self._may_keep(position, deed):
            return [*map(Choose, sorted(set(deed.shown(position, self._amount))))]
        return []

    def _may_keep(self, position: Position, deed: LookAndKeep) -> bool:
        has_room = position.has_room(zones.HAND, self.actor)
        return self.done is not None and self.done < deed.kept and has_room

    def must_ask(self, position: Position) -> bool:
        """Whether a question is asked must not depend on a secret, or it would tell it."""
        clause = self.clause
        if clause is None:
            if any(side.reads_hand for side in self.sides):
                return True
        elif clause.reads_hand:
            return self.is_paying or self._amount > 0
        elif isinstance(deed := clause.deed, LookAndKeep):
            return self._may_keep(position, deed) and len(deed.shown(position, self._amount)) > 1
        return len(self.answers(position)) > 1

    def answer(self, game: Game, action: Action) -> None:
        deed = self.deed
        if self.clause:
            self.clause.aim(self, self.actor)
        if isinstance(action, ChooseOption):
            self.side = action.number - self.sentence.first_option
        elif isinstance(deed, LookAndKeep) and isinstance(action, Choose):
            deed.keep(game, self.actor, action.card)
            self.done = (self.done or 0) + 1
        elif isinstance(deed, Choice) and isinstance(action, Choose | Draw):
            if self.is_paying:
                _, self.amounts = next(self.payable(game, self.amounts, []))
            else:
                self.done = (self.done or 0) + 1
            deed.do_to(game, self, self.actor, action)
        elif self.is_paying:
            # A plugin has taken the card that was to pay.
            self.step = len(self.sentence.steps)
        else:
            if isinstance(deed, LookAndKeep):
                deed.put_back(game, self.actor, self._amount)
            # If one card of several cannot be found, nor can the rest.
            later = self.sentence.steps[self.step + 1 :] if not self.done else ()
            self.step += sum(step is self.sides for step in later)
            self._next_subject()

    def question(self) -> Decision:
        progress = {} if self.is_old else {name: getattr(self, name) for name in _PROGRESS}
        return question_about(self.deed)(**self.common_fields(), deed=self.step, **progress)

    def common_fields(self) -> dict[str, Any]:
        """The fields that every question has."""
        fields = dict[str, Any](seat=self.actor, card=self.card, them=self.them)
        fields["ability"] = self.sentence.number
        if self.is_old:
            return fields
        fields["owner"] = self.owner
        if copy := self.copy:
            fields.update(host=None if copy.card == self.card else copy.card, number=copy.number)
        if it := self.it:
            fields.update(it=it.card, it_zone=it.zone.name, it_seat=it.seat)
        return fields


def _later(default: Any = None) -> Any:
    """A field that came with rulings 3, and keeps its default in a game that is older."""
    return attrs.field(default=default, metadata=ADDED_LATER)


@attrs.frozen(kw_only=True)
class Question(Decision):
    """A decision that holds a `Run`, in fields that can be saved."""

    seen_by = Seen.EVERYONE
    card: CardId
    ability: Annotated[int, Between(0, MAX_ABILITIES - 1)]
    them: Seat | None
    owner: Seat | None = _later()
    # The copy that the sentence works through. Its `host` is another card if it is imitated.
    host: CardId | None = _later()
    number: Annotated[int, Between(-1, MAX_COPIES)] | None = _later()
    it: CardId | None = _later()
    it_zone: Literal["workshop", "market", "warehouse", "discards"] | None = _later()
    it_seat: Seat | None = _later()

    def run(self, position: Position) -> Run | None:
        """The run as it stood. `None` if its owner has left, or the fields fit no sentence."""
        sentence = next(iter(position.abilities(self.card)[self.ability :]), None)
        if not hasattr(sentence, "steps") or self.owner in position.left:
            return None
        run: Run = sentence.run(self.card, self.seat, self.them, self._copy)  # type: ignore[union-attr]
        run.owner = self.seat if self.owner is None else self.owner
        if run.copy and run.copy.number < 0:
            run.discarded = run.copy.card
        if self.it and self.it_zone and ZONES[self.it_zone].per_seat == (self.it_seat is not None):
            run.it = Whereabouts(self.it, ZONES[self.it_zone], self.it_seat)
        return run

    @property
    def _copy(self) -> Copy | None:
        if self.owner is None or self.number is None:
            return None
        return Copy(self.owner, self.host or self.card, self.number)

    def _asking_card(self) -> str | None:
        return self.card

    def _losing_copy(self, gone: Copy) -> Self:
        copy = self._copy
        if copy is None or copy[:2] != gone[:2] or copy.number < gone.number:
            return self
        return attrs.evolve(self, number=-1 if copy == gone else copy.number - 1)

    def _losing_track_of(self, card: str) -> Self:
        return attrs.evolve(self, it=None, it_zone=None, it_seat=None) if self.it == card else self


@attrs.frozen(kw_only=True)
class Considering(Question):
    """A sentence's "you may"."""

    answers = (Use, Decline)
    prompt = "Use {card}?"
    # Before rulings 3, its copy was counted from the newest, and only if it had charges.
    copy: Annotated[int, Between(0, MAX_COPIES)] = 0

    def run(self, position: Position) -> Run | None:
        if (run := super().run(position)) and run.is_old:
            copies = [copy for copy in position.copies(self.seat) if copy.card == self.card]
            run.copy = copies[-1 - self.copy] if self.copy < len(copies) else None
        return run

    def is_moot(self, position: Position) -> bool:
        if (run := self.run(position)) is None:
            return True
        if run.is_old:
            return not run.is_in_force(position) or position.coins(self.seat) < run.price(position)
        return not (run.is_allowed if run.sentence.reads_hand else run.is_offered)(position)

    def options(self, position: Position) -> Iterable[Action]:
        is_open = (run := self.run(position)) and (run.is_old or run.is_offered(position))
        return [Use(self.card), Decline()] if is_open else [Decline()]

    def resolve(self, game: Game, action: Action) -> None:
        if isinstance(action, Use) and (run := self.run(game)):
            run.start(game)
        elif self.owner is None:
            game.give_back(self.seat, self.card, self.ability)
        else:
            self._lapse(game)

    def _lapse(self, game: Game) -> None:
        if (run := self.run(game)) and not run.is_old:
            bookkeeping.give_back(game, run.owner, self.card, self.ability, run.copy)


@attrs.frozen(kw_only=True)
class Choosing(Question):
    """Which card a sentence's effect is done to, or pays its cost."""

    answers: ClassVar[tuple[type[Action], ...]] = (Choose, Decline)
    prompt = "Choose a card for {card}"
    deed: Annotated[int, Between(0, MAX_DEEDS - 1)]
    is_paying: bool = _later(False)
    side: Annotated[int, Between(0, MAX_DEEDS - 1)] | None = _later()
    waiting: Annotated[tuple[Seat, ...], UpTo(MAX_PLAYERS)] = _later(())
    amounts: Annotated[
        tuple[Annotated[int, Between(0, MAX_AMOUNT)], ...], UpTo(MAX_PLAYERS * MAX_DEEDS)
    ] = _later(())
    done: Annotated[int, Between(0, MAX_AMOUNT)] | None = _later()
    ranked: Annotated[tuple[Seat, ...], UpTo(2)] = _later(())

    def run(self, position: Position) -> Run | None:
        if (run := super().run(position)) is None or self.deed >= len(run.sentence.steps):
            return None
        for name in _PROGRESS:
            setattr(run, name, getattr(self, name))
        run.step, run.ranked = self.deed, self.ranked if len(self.ranked) == 2 else ()
        if run.is_old:
            run.waiting = (self.seat,)
            run.amounts = (run.sides[0].amount(position, run, self.seat),)
        # A save may have been edited, so the fields must fit the sentence.
        if self.is_paying:
            costs = run.sentence.costs
            owed = [cost for cost, count in zip(costs, run.amounts, strict=False) if count]
            fits = len(costs) == len(run.amounts) and {type(c.deed) for c in owed} == {DiscardCards}
        else:
            fits = 0 < len(run.amounts) == len(run.waiting) * len(run.sides)
            fits = fits and (self.side or 0) < len(run.sides)
        is_asked = fits and question_about(run.deed) is type(self)
        return run if is_asked else None

    def is_moot(self, position: Position) -> bool:
        """Other cards' effects may have come first, and left one answer or none."""
        if self.owner is None:
            return False
        run = self.run(position)
        return run is None or self.seat in position.left or not run.must_ask(position)

    def options(self, position: Position) -> Iterable[Action]:
        run = self.run(position)
        return (run and run.answers(position)) or [Decline()]

    def resolve(self, game: Game, action: Action) -> None:
        if run := self.run(game):
            run.answer(game, action)
            run.resume(game)

    def _lapse(self, game: Game) -> None:
        if run := self.run(game):
            run.resume(game)


@attrs.frozen(kw_only=True)
class ChoosingDeck(Choosing):
    """Which deck a sentence draws a card from."""

    answers = (Draw, Decline)
    prompt = "Choose a deck for {card}"


@attrs.frozen(kw_only=True)
class ChoosingOption(Choosing):
    """Which side of a sentence's "or" is done."""

    answers = (ChooseOption, Decline)
    prompt = "Choose what {card} does"


@attrs.frozen(kw_only=True)
class Looking(Choosing):
    """Which card to keep, of those on top of a deck."""

    prompt = "Choose a card to keep for {card}"
    _has_secret_answers = True


def question_about(deed: object) -> type[Choosing]:
    """With no deed, a side is still to be chosen."""
    sorts = {type(None): ChoosingOption, DrawAny: ChoosingDeck, LookAndKeep: Looking}
    return next((sorts[sort] for sort in sorts if isinstance(deed, sort)), Choosing)


QUESTIONS = (Considering, Choosing, ChoosingDeck, ChoosingOption, Looking)
