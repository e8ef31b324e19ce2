"""What a sentence asks of its owner. Each names its sentence, so a game can be saved meanwhile."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Annotated, Any

import attrs

from dwarven_smithy._engine.extend.game import Game
from dwarven_smithy._engine.extend.plugin_records import Decision
from dwarven_smithy._engine.extend.position import Position, as_author
from dwarven_smithy._records.actions import Action, Choose, Decline, Use
from dwarven_smithy._records.cards import MAX_ABILITIES, MAX_COPIES
from dwarven_smithy._records.fields import Between, CardId, Seat, Seen
from dwarven_smithy._records.state import Copy
from dwarven_smithy._sentences.charges import spend_a_charge
from dwarven_smithy._sentences.deeds import Choice

MAX_DEEDS = 12


@attrs.frozen
class _Question(Decision):
    seen_by = Seen.EVERYONE
    card: CardId
    ability: Annotated[int, Between(0, MAX_ABILITIES - 1)]
    them: Seat | None

    def sentence(self, position: Position) -> Any:
        """`None` only in a save that was edited."""
        found = position.abilities(self.card)[self.ability :]
        return found[0] if found and hasattr(found[0], "deeds") else None


@attrs.frozen
class Considering(_Question):
    """A sentence's "you may"."""

    answers = (Use, Decline)
    prompt = "Use {card}?"
    # Counted from the newest, as an older copy may leave before this one is asked.
    copy: Annotated[int, Between(0, MAX_COPIES)] = 0

    def is_moot(self, position: Position) -> bool:
        sentence = self.sentence(position)
        if sentence is None or position.coins(self.seat) < sentence.price:
            return True
        if not sentence.counter:
            return False
        copy = self._copy(position)
        return copy is None or not position.counters(sentence.counter, copy)

    def options(self, position: Position) -> Iterable[Action]:
        return Use(self.card), Decline()

    def resolve(self, game: Game, action: Action) -> None:
        if isinstance(action, Decline):
            game.give_back(self.seat, self.card, self.ability)
        else:
            carry_out(game, self.sentence(game), self.seat, self.card, self.them, self._copy(game))

    def _copy(self, position: Position) -> Copy | None:
        copies = [copy for copy in position.copies(self.seat) if copy.card == self.card]
        return copies[-1 - self.copy] if self.copy < len(copies) else None


@attrs.frozen
class Choosing(_Question):
    """Which card one of a sentence's deeds is done to."""

    answers = (Choose, Decline)
    prompt = "Choose a card for {card}"
    deed: Annotated[int, Between(0, MAX_DEEDS - 1)]

    def options(self, position: Position) -> Iterable[Action]:
        # Another card's deed may have come first, and left nothing.
        return [*map(Choose, self._cards(position))] or [Decline()]

    def resolve(self, game: Game, action: Action) -> None:
        sentence = self.sentence(game)
        if isinstance(action, Choose):
            sentence.deeds[self.deed].do_to(game, self.seat, action.card)
        if sentence:
            _do_deeds(game, sentence, self.seat, self.card, self.them, self.deed + 1)

    def _cards(self, position: Position) -> list[str]:
        deeds = getattr(self.sentence(position), "deeds", ())[self.deed :]
        return deeds[0].cards(position, self.seat) if deeds and isinstance(deeds[0], Choice) else []


def carry_out(
    game: Game, sentence: Any, owner: int, card: str, them: int | None, copy: Copy | None
) -> None:
    """Pay the price of the card's sentence, do its deeds, and spend its charge."""
    if sentence.price:
        game.pay(owner, sentence.price)
    _do_deeds(game, sentence, owner, card, them)
    if sentence.counter and copy and game.counters(sentence.counter, copy):
        spend_a_charge(game, copy, sentence.counter)


def _do_deeds(
    game: Game, sentence: Any, owner: int, card: str, them: int | None, first: int = 0
) -> None:
    """From the `first` on, until one needs a choice."""
    for number, deed in enumerate(sentence.deeds[first:], first):
        if not isinstance(deed, Choice):
            as_author(deed.do, game, owner, them)
        elif len(cards := deed.cards(game, owner)) == 1:
            deed.do_to(game, owner, cards[0])
        elif cards:
            game.ask(Choosing(owner, card, sentence.number, them, number))
            return
