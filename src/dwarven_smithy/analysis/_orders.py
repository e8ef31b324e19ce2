"""Tells a plan as short orders, with reasons that playing it on a sample has shown to be true."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import groupby
from typing import NamedTuple

import attrs

from dwarven_smithy._api import State, View, journaled, legal_actions, sample_state, turned_to
from dwarven_smithy._api import view as view_of
from dwarven_smithy._engine.book.shared_actions import END
from dwarven_smithy._engine.table.board import Journal, board_of
from dwarven_smithy._language.narration import Narrator, as_sentence, has_a_turn_to_come
from dwarven_smithy._language.wording import marked
from dwarven_smithy._records.actions import (
    Action,
    Buy,
    Craft,
    Discard,
    Draw,
    Keep,
    Move,
    Play,
    Sell,
)
from dwarven_smithy._records.events import CoinsChanged, SoldToBank
from dwarven_smithy.bots._judge import banked
from dwarven_smithy.bots._playing_out import to_next_turn
from dwarven_smithy.errors import SmithyError

# A run of like moves is one order.
_ORDERS: dict[type[Action], str] = {
    Play: marked("Play {cards:card} {place:to}"),
    Move: marked("Move {cards:card} {place:to}"),
    Buy: marked("Buy {cards:card} {place:to}"),
    Sell: marked("Sell {cards:card} {place:from}"),
    Discard: marked("Discard {cards:card} {place:from}"),
}


@attrs.frozen
class Order:
    """One step of a plan, as it is told."""

    text: str
    """Such as "Sell 2 Iron from the hand."."""
    actions: tuple[Action, ...]
    """What carries it out. A card is sold or discarded by way of the market."""


class _TriedAction(NamedTuple):
    action: Action
    # What the player sees before it. It is `None` once the sample has gone another way.
    view: View | None
    # The cards whose abilities it sets off, and the coins that these bring.
    cards: tuple[str, ...] = ()
    coins: int = 0


def percent(chance: float, words: Narrator) -> str:
    return words.text("{number}%", number=round(100 * chance))


class Telling:
    def __init__(self, view: View, actions: Sequence[Action], words: Narrator) -> None:
        self._view, self._words, self._seat = view, words, view.seat or 0
        self._steps: list[_TriedAction] = []
        self._takings: list[SoldToBank] = []
        # Whether nothing hidden has a part in what the actions lead to.
        self._is_sure = True
        self._start = self._state = turned_to(sample_state(view, 0), self._seat)
        self._ends_phase = tuple(actions[-1:]) == (END,)
        for at, action in enumerate(actions):
            self._take(action, is_last=at == len(actions) - 1)

    def _take(self, action: Action, *, is_last: bool) -> None:
        state, seat = self._state, self._seat
        if state.to_act != seat or action not in legal_actions(state):
            self._steps.append(_TriedAction(action, None))
            self._is_sure = False
            return
        view, after = view_of(state, seat), journaled(state, action, journal := Journal(seat))
        goes_on = view_of(after, seat).pending[:1] == view.pending[:1]
        if action == END and is_last and not (goes_on and _turn_of(after) == view.turn):
            self._steps.append(_TriedAction(action, view))
            return
        self._ends_phase &= not is_last
        self._is_sure &= not journal.used_secrets
        cards, coins = _abilities_in(journal, seat)
        self._steps.append(_TriedAction(action, view, cards, coins if self._is_sure else 0))
        self._takings += [e for e in journal.events if type(e) is SoldToBank and e.seat == seat]
        self._state = after

    def orders(self) -> Iterator[Order]:
        for gist, run in groupby(_moves(self._steps), lambda move: move.gist):
            moves = list(run)
            steps = [step for move in moves for step in move.steps]
            if gist is None or (gist[0] is Draw and len(moves) == 1):
                yield from (Order(self._order(step), (step.action,)) for step in steps)
                continue
            kind, place = gist
            if kind is Draw:
                text = self._words.text("Draw {cards}", cards=self._words.backs(place, len(moves)))
            else:
                text = self._words.text(_ORDERS[kind], cards=[m.card for m in moves], place=place)
            yield Order(as_sentence(text), tuple(step.action for step in steps))

    def _order(self, step: _TriedAction) -> str:
        words = self._words
        if step.action == END and step.cards:
            return words.text("End the phase, which goes on for {cards:card}.", cards=step.cards)
        if step.view is None:
            return as_sentence(words.label(step.action))
        return as_sentence(words.label_in(step.action, step.view))

    def reasons(self) -> Iterator[str]:
        words, seat = self._words, self._seat
        for step in self._steps:
            if isinstance(action := step.action, Craft | Keep) and step.view:
                yield from self._about(action, step.view)
        for sale in self._takings:
            yield words.text(
                "{card:card} sells for {coins:coin}.", card=sale.card, coins=sale.coins
            )
        brought = Counter[tuple[str, ...]]()
        for step in self._steps:
            brought[step.cards] += step.coins
        for cards, coins in (+brought).items():
            yield words.text("You gain {coins:coin} by {cards:card}.", coins=coins, cards=cards)
        if self._view.pending[0].name == "drawing":
            yield from self._reasons_to_draw()
        elif self._ends_phase:
            with suppress(SmithyError):
                yield from self._reasons_to_end_so()
        elif self._view.pending[0].name == "acting":
            is_asked = self._state.to_act not in (seat, None)
            if is_asked:
                yield words.text("The rest depends on a rival's answer.")
            elif not self._is_sure:
                yield words.text("The rest depends on cards that are still hidden.")

    def _about(self, action: Craft | Keep, view: View) -> Iterator[str]:
        """When a card completes or what it brings, and what an apprentice or a tool will do."""
        words, card = self._words, view.rules.cards[action.card]
        told = [as_sentence(words.consequence(action, view))] if type(action) is Craft else []
        if card.ability and card.kind != "item" and has_a_turn_to_come(view, self._seat):
            told.append(words.card_text(card))
        if told:
            yield as_sentence(f"{words.card(card.id)}: {' '.join(told)}")

    def _reasons_to_draw(self) -> Iterator[str]:
        words, view = self._words, self._view
        if not has_a_turn_to_come(view, self._seat):
            return
        decks = {step.action.deck for step in self._steps if type(step.action) is Draw}
        held = _held(view, self._seat)
        recipes = [card for card in held if view.quote(card).status]
        missing = dict.fromkeys(card for recipe in recipes for card in view.quote(recipe).missing)
        if "resource" in decks and missing:
            yield words.text("Your recipes lack {cards:card}.", cards=list(missing))
        if "guild" in decks:
            backs = (
                words.backs("guild", len(recipes)),
                words.backs("resource", len(held) - len(recipes)),
            )
            yield words.text("You hold {cards}.", cards=backs)

    def _reasons_to_end_so(self) -> Iterator[str]:
        words, seat = self._words, self._seat
        after, journal = view_of(self._state, seat), Journal(seat)
        next_turn = to_next_turn(self._state, seat, None, journal)
        if not has_a_turn_to_come(after, seat):
            gain = banked(board_of(next_turn), seat) - banked(board_of(self._start), seat)
            if gain > 0 and self._is_sure:
                yield words.text(
                    "This last turn should add {coins:coin} to your score.", coins=gain
                )
            return
        # An ability that would bring as much without the plan is no reason for it.
        to_next_turn(self._start, seat, None, unplanned := Journal(seat))
        (cards, coins), (_, anyway) = _abilities_in(journal, seat), _abilities_in(unplanned, seat)
        if cards and coins > anyway:
            yield words.text(
                "By your next turn, you should gain {coins:coin} by {cards:card}.",
                coins=coins,
                cards=cards,
            )
        held = dict.fromkeys(_held(after, seat))
        if coming := [card for card in held if after.quote(card).status == "refining"]:
            yield words.text("Next turn, the workshop can pay for {cards:card}.", cards=coming)
        before, player = self._view.players[seat], after.players[seat]
        draws = min(player.limits.draws, player.limits.hand - len(player.hand))
        draws = min(draws, after.guild_deck.size + after.resource_deck.size)
        if draws > max(0, min(draws, before.limits.hand - len(before.hand))):
            yield words.plural(
                "There is room to draw {count} card.", "There is room to draw {count} cards.", draws
            )

    def advantages_over(self, other: Telling) -> Iterator[str]:
        """The reasons that hold for this plan alone, and what more it leaves the player."""
        shared = set(other.reasons())
        yield from (reason for reason in self.reasons() if reason not in shared)
        if not (self._ends_phase and other._ends_phase and self._is_sure and other._is_sure):
            return
        own, theirs = view_of(self._state, self._seat), view_of(other._state, self._seat)
        if not has_a_turn_to_come(own, self._seat):
            return
        if more := Counter(_held(own, self._seat)) - Counter(_held(theirs, self._seat)):
            yield self._words.text("It keeps {cards:card}.", cards=[*more.elements()])
        if (coins := own.players[self._seat].coins - theirs.players[self._seat].coins) > 0:
            yield self._words.text("It leaves you {coins:coin} more.", coins=coins)


class _ToldMove(NamedTuple):
    # The class of the order and its place, for moves that can be told together.
    gist: tuple[type[Action], str] | None
    card: str
    steps: Sequence[_TriedAction]


def _moves(steps: Sequence[_TriedAction]) -> Iterator[_ToldMove]:
    """A card that only passes through the market is sold or discarded from where it lay."""
    at = 0
    while at < len(steps):
        pair, length = [step.action for step in steps[at : at + 2]], 1
        gist: tuple[type[Action], str] | None
        match pair:
            case [Play(card, "market"), Sell(piece) | Discard(piece) as way] if piece.card == card:
                gist, length = (type(way), "hand"), 2
            case [Move(card, "market"), Sell(piece) | Discard(piece) as way] if piece == card:
                gist, length = (type(way), "workshop"), 2
            case [Play(card, to) | Move(card, to) | Buy(card, to) as move, *_]:
                gist = type(move), to
            case [Sell(card) | Discard(card) as way, *_] if not _is_about_a_tool(steps[at]):
                gist = type(way), "market"
            case [Draw(card), *_]:
                gist = Draw, card
            case _:
                gist, card = None, ""
        yield _ToldMove(gist, card, steps[at : at + length])
        at += length


def _is_about_a_tool(step: _TriedAction) -> bool:
    return step.view is not None and step.view.pending[0].name == "keeping"


def _abilities_in(journal: Journal, seat: int) -> tuple[tuple[str, ...], int]:
    """The cards whose abilities worked, and the coins that they brought the seat."""
    cards = tuple(dict.fromkeys(bound.card for bound, _ in journal.used if bound.card))
    changes = [e.coins for e in journal.events if type(e) is CoinsChanged and e.seat == seat]
    return cards, sum(changes) if cards else 0


def _held(view: View, seat: int) -> list[str]:
    player = view.players[seat]
    return [*player.hand, *(piece.card for piece in (*player.workshop, *player.market))]


def _turn_of(state: State) -> int:
    return board_of(state).turn.number
