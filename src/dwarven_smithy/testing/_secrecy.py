"""Finds leaks: a step must look the same to a viewer in a twin that differs only in secrets.

A step may show cards, by drawing, playing, moving or revealing them. So the twin is given those
same cards, and proves nothing if it shows others all the same, as a random steal may.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator
from random import Random
from typing import Any, NamedTuple

import attrs

from dwarven_smithy._api import (
    State,
    frozen,
    journaled,
    legal_actions,
    sample_state,
    turned_to,
    view,
    why_not,
)
from dwarven_smithy._base.chance import below
from dwarven_smithy._engine.book.rulebook import registry_of, rulebook_of
from dwarven_smithy._engine.extend.plugin_records import resampled
from dwarven_smithy._engine.knowledge.advice import Adviser
from dwarven_smithy._engine.table.board import Journal, board_of
from dwarven_smithy._engine.table.working_copy import WorkingCopy
from dwarven_smithy._records import events, glimpses
from dwarven_smithy._records.actions import Action
from dwarven_smithy._records.events import Event
from dwarven_smithy._records.fields import Seen, hidden_fields, shapes
from dwarven_smithy._records.glimpses import NamedLocation
from dwarven_smithy._records.state import Cards
from dwarven_smithy.errors import IllegalActionError, SmithyError
from dwarven_smithy.plugin import Position
from dwarven_smithy.testing._faults import FaultError, difference

Transition = Callable[[State, Journal], State]
# The hidden cards that a twin must have in the same places as the real game.
Pins = dict[NamedLocation, Cards]


class Stepped(NamedTuple):
    """What a step led to. It is `disclosed` if a plugin said that it gives a secret away."""

    state: State
    events: tuple[Event, ...]
    disclosed: bool

    def told(self, viewer: int | None) -> tuple[Event, ...]:
        return tuple(filter(None, (event.for_seat(viewer) for event in self.events)))


def taking(action: Action) -> Transition:
    return lambda state, journal: journaled(state, action, journal)


def outcome_of(transition: Transition, state: State) -> Stepped:
    journal = Journal(state.to_act)
    return Stepped(transition(state, journal), tuple(journal.events), journal.disclosed)


def viewer_name(viewer: int | None) -> str:
    return "a spectator" if viewer is None else f"seat {viewer}"


def random_value(shape: Any, state: State, random: Random, length: int) -> Any:
    """A value in the field's declared range; if it is a tuple, of this `length`."""
    book = rulebook_of(state.rules)
    values = shape.elements(len(state.players), (*book.copies,), (*book.pieces.values(),))
    picks = tuple(
        values[below(len(values), random)] for _ in range(length if shape.is_tuple else 1)
    )
    return picks if shape.is_tuple else picks[0]


class Twins:
    """Compares one step with the same step in its twins. `action` is `None` for the set-up."""

    def __init__(
        self, state: State, action: Action | None, run: Transition, real: Stepped, random: Random
    ) -> None:
        self._state, self._action, self._run, self._real = state, action, run, real
        self._board, self._zones = board_of(state), registry_of(state.rules).zones
        self._random = random

    def check(self, viewer: int | None) -> None:
        if self._real.disclosed:
            return
        for pins in self._pinnings(viewer):
            if self._compare(viewer, self._with_other_cards(viewer, pins), "cards that are hidden"):
                break
        # Before the set-up, every field has its default, which is no secret.
        if self._action is not None and (found := self._with_other_fields(viewer)):
            self._compare(viewer, *found)
        if viewer != self._state.to_act and (instead := self._other_secret_action()):
            secret = f"a secret action, '{self._action}' or '{instead}'"
            self._compare(viewer, self._state, secret, taking(instead))

    def _other_secret_action(self) -> Action | None:
        """Another legal action of the same class, if that class itself declares it secret."""
        sort = type(self._action)
        if vars(sort).get("seen_by", Seen.EVERYONE) is Seen.EVERYONE:
            return None
        others = [a for a in legal_actions(self._state) if type(a) is sort and a != self._action]
        return others[below(len(others), self._random)] if others else None

    def _compare(
        self, viewer: int | None, twin: State, secret: str, run: Transition | None = None
    ) -> bool:
        """Raise if the viewer can tell the twin from the game. Returns whether that was tested."""
        real = self._real
        try:
            other = outcome_of(run or self._run, twin)
            mine, theirs = view(real.state, viewer), view(other.state, viewer)
        except SmithyError:
            return False  # The action, or a hidden field, names a card that the twin lacks.
        faces, backs = self._shown(real, viewer)
        other_faces, other_backs = self._shown(other, viewer)
        same_backs = backs == other_backs or len(backs) != len(other_backs)
        if other.disclosed or faces != other_faces or not same_backs:
            return False
        if real.told(viewer) != other.told(viewer):
            where = difference(real.told(viewer), other.told(viewer), "events")
        elif mine != theirs:
            where = difference(mine, theirs, "view")
        else:
            return True
        raise FaultError(
            "leak",
            f"leaks a secret to {viewer_name(viewer)}. In two games that differ only in {secret}, "
            f"{where}. If players are meant to learn this, declare it as Seen.EVERYONE, or call "
            "game.reveal() or game.disclose()",
        )

    def _passages(self, outcome: Stepped) -> Iterator[tuple[Event, NamedLocation, Cards]]:
        """Each time that cards left a hidden zone, or were shown there."""
        for event in outcome.events:
            location: NamedLocation
            cards: Any
            match event:
                case events.Drew():
                    location, cards = (event.deck, None), (event.card,)
                case events.Played():
                    location, cards = ("hand", event.seat), (event.card,)
                case events.Crafted():
                    location, cards = (event.source, event.seat), (event.card,)
                case events.CardMoved():
                    location, cards = (event.source, event.source_seat), (event.card,)
                case events.Revealed():
                    location, cards = (event.zone, event.owner), event.cards
                case _:
                    continue
            zone = self._zones.get(location[0])
            if zone and zone.seen_by is not Seen.EVERYONE and cards and None not in cards:
                yield event, (location[0], location[1] if zone.per_seat else None), cards

    def _shown(self, outcome: Stepped, viewer: int | None) -> tuple[list[Any], list[Any]]:
        """The faces that the step shows the viewer by right, and the backs of what else moves."""
        faces, backs = [], []
        for event, location, cards in self._passages(outcome):
            if self._board.sees(viewer, self._zones[location[0]], location[1]):
                continue
            if event.for_seat(viewer) == event:
                faces.append((location, cards))
            elif not isinstance(event, events.Revealed):
                backs.append(self._board.book.deck_of[cards[0]])
        return faces, backs

    def _contents(self, location: NamedLocation) -> Cards:
        cards: Cards = self._board.cards(self._zones[location[0]], location[1])
        return cards

    def _pinnings(self, viewer: int | None) -> Iterator[Pins]:
        """The hidden cards to leave where they are: first as few as might do, and then more."""
        actor, zones = self._state.to_act, self._zones
        own = [
            (n, actor) for n, z in zones.items() if z.seen_by is Seen.OWNER and actor is not None
        ]
        shown: dict[NamedLocation, Counter[str]] = {}
        involved: list[NamedLocation] = []
        for event, location, cards in self._passages(self._real):
            involved.append(location)
            if event.for_seat(viewer) == event:
                shown.setdefault(location, Counter()).update(cards)
        for location in own:
            shown[location] = shown.get(location, Counter()) | Counter(_cards_named(self._action))
        pins = {location: self._holding(location, cards) for location, cards in shown.items()}
        yield pins
        for more in (involved, own, [glimpse[1:3] for glimpse in self._board.glimpses]):
            if more:
                pins = pins | {location: self._contents(location) for location in more}
                yield pins

    def _holding(self, location: NamedLocation, cards: Counter[str]) -> Cards:
        """Those of `cards` that a hand has, or the top of a pile down to the last of them."""
        contents = self._contents(location)
        left = cards & Counter(contents)
        if self._zones[location[0]].seen_by is not Seen.NOBODY:
            return tuple(sorted(left.elements()))
        depth = 0
        while +left:
            left[contents[depth]] -= 1
            depth += 1
        return contents[:depth]

    def _with_other_cards(self, viewer: int | None, pins: Pins) -> State:
        real, informed = self._board, WorkingCopy(self._board)
        informed.glimpses = own = tuple(g for g in real.glimpses if g.viewer == viewer)
        for location, cards in pins.items():
            pile = self._zones[location[0]].seen_by is Seen.NOBODY
            informed.glimpses = glimpses.shown(
                informed.glimpses, viewer, location, cards, is_pile=pile
            )
        sample = sample_state(view(frozen(informed), viewer), below(2**32, self._random))
        twin = WorkingCopy(board_of(sample))
        twin.chance, twin.glimpses = real.chance, own
        twin.memory, twin.pending = real.memory, real.pending
        return frozen(twin)

    def _with_other_fields(self, viewer: int | None) -> tuple[State, str] | None:
        twin, varied = WorkingCopy(self._board), set()

        def other(record: Any, owner: int | None) -> Any:
            changed = self._varied(record, owner, hidden_fields(record, viewer, owner))
            if changed != record:
                varied.add(type(record).__name__)
            return changed

        twin.memory = tuple(
            tuple(other(record, at if record.per_seat else None) for at, record in enumerate(row))
            for row in twin.memory
        )
        twin.pending = tuple(other(record, record.seat) for record in twin.pending)
        if not varied:
            return None
        return frozen(twin), f"the hidden fields of {' and '.join(sorted(varied))}"

    def _varied(self, record: Any, owner: int | None, hidden: tuple[str, ...]) -> Any:
        """The record with other values in its hidden fields.

        A tuple keeps its length and `None` stays, since all can count the sealed bids so far.
        """
        changes = {}
        for name in hidden:
            shape, value = shapes(type(record))[name], getattr(record, name)
            if value is not None and shape.sort != "action":
                length = len(value) if shape.is_tuple else 1
                changes[name] = random_value(shape, self._state, self._random, length)
        if not changes:
            return record
        try:
            guess = attrs.evolve(record, **changes)
            better = resampled(Position(self._state), guess, owner, hidden, self._random)
        except Exception:
            return record  # The check of samples reports a sampler that fails.
        return better if all(_same_form(record, better, name) for name in hidden) else record


def _same_form(one: object, other: object, field: str) -> bool:
    mine, theirs = getattr(one, field), getattr(other, field)
    if isinstance(mine, tuple) and isinstance(theirs, tuple):
        return len(mine) == len(theirs)
    return (mine is None) == (theirs is None)


def _cards_named(action: Action | None) -> Iterator[str]:
    for name, shape in shapes(type(action)).items() if action else ():
        value = getattr(action, name)
        if shape.sort == "card" and value is not None and name != "paid":
            yield from value if shape.is_tuple else (value,)


def wrong_answers(state: State, viewer: int | None) -> Iterator[str]:
    """Each answer of the view that the real game would give otherwise.

    A view answers from a made-up state. If the real one differs, the answer depends on a secret,
    which the seat would learn by trying.
    """
    if viewer is not None:
        state = turned_to(state, viewer)
    shown = view(state, viewer)
    truth = Adviser(shown, lambda seed: board_of(state))
    for name, seat in (("warehouse", None), *((zone.name, zone.seat) for zone in shown.zones)):
        if (real := truth.limit(name, seat)) != (told := shown.limit(name, seat)):
            yield difference(real, told, f"view.limit({name!r})")
    if viewer is None:
        return
    own = shown.players[viewer]
    for card in dict.fromkeys((*own.hand, *own.market, *own.workshop, *shown.warehouse)):
        if (quote := truth.quote(card)) != shown.quote(card):
            yield difference(quote, shown.quote(card), f"view.quote({quote.card!r})")
    for action, error in shown.unavailable():
        if (reason := _told(why_not(state, action))) != _told(error):
            yield difference(reason, _told(error), f"the refusal of '{action}'")


def _told(error: IllegalActionError | None) -> object:
    return error and (error.code, str(error), error.facts)
