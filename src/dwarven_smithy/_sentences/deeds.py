"""What a reaction or an action can do. Each does as much as it can."""

from __future__ import annotations

from typing import Literal

import attrs

from dwarven_smithy._engine.extend.game import Game
from dwarven_smithy._engine.extend.position import Position
from dwarven_smithy._records import zones
from dwarven_smithy._sentences.conditions import PLACES, Thing
from dwarven_smithy._sentences.phrases import Deed, Noun

_SOURCES = {"warehouse": zones.WAREHOUSE, "discards": zones.DISCARDS}


def _take(game: Game, seat: int, coins: int, to: int | None = None) -> None:
    game.pay(seat, min(coins, game.coins(seat)), to=to)


@attrs.frozen
class Gain(Deed):
    says = "{verb} {coins:coin}"
    also = ("{verb} {coins}",)
    verb: Literal["gain", "lose"]
    coins: int

    def amount(self, position: Position, owner: int) -> int:
        return self.coins

    def do(self, game: Game, owner: int, them: int | None) -> None:
        if self.verb == "gain":
            game.gain(owner, self.amount(game, owner))
        else:
            _take(game, owner, self.amount(game, owner))


@attrs.frozen
class GainForEach(Gain):
    says = "{verb} {coins:coin} for each {thing:each}"
    also = ("{verb} {coins} for each {thing}",)
    thing: Thing

    def amount(self, position: Position, owner: int) -> int:
        return self.coins * self.thing.count(position, owner)


@attrs.frozen
class TakeCoins(Deed):
    says = "take {coins:coin} from {rivals}"
    coins: int
    rivals: Literal["them", "each rival"]

    @property
    def needs_them(self) -> bool:  # type: ignore[override]
        return self.rivals != "each rival"

    def do(self, game: Game, owner: int, them: int | None) -> None:
        for rival in game.rivals(owner):
            if rival == them or not self.needs_them:
                self.charge(game, owner, rival)

    def charge(self, game: Game, owner: int, rival: int) -> None:
        _take(game, rival, self.coins, to=owner)


@attrs.frozen
class RivalsLose(TakeCoins):
    says = "{rivals} loses {coins:coin}"
    rivals: Literal["that rival", "each rival"]  # type: ignore[assignment]

    def charge(self, game: Game, owner: int, rival: int) -> None:
        _take(game, rival, self.coins)


@attrs.frozen
class DrawCards(Deed):
    says = "draw {count} {deck}"
    count: int
    deck: Literal["resources", "guild cards"]

    def do(self, game: Game, owner: int, them: int | None) -> None:
        deck = zones.RESOURCE_DECK if self.deck == "resources" else zones.GUILD_DECK
        for _ in range(min(self.count, game.size(deck))):
            if game.has_room(zones.HAND, owner):
                game.draw(owner, deck)


@attrs.frozen
class Refine(Deed):
    says = "refine your {place}"
    place: Literal["workshop", "market"]

    def do(self, game: Game, owner: int, them: int | None) -> None:
        game.refine(owner, PLACES[self.place])


@attrs.frozen
class ExtraTurn(Deed):
    says = "take an extra turn"
    also = ("take another turn",)

    def do(self, game: Game, owner: int, them: int | None) -> None:
        if not game.is_extra_turn:
            game.extra_turn(owner)


@attrs.frozen
class Choice(Deed):
    """A deed that is done to one card, which the player chooses if there are several."""

    card: Noun

    def cards(self, position: Position, owner: int) -> list[str]:
        raise NotImplementedError

    def do_to(self, game: Game, owner: int, card: str) -> None:
        raise NotImplementedError

    def _among(self, position: Position, cards: tuple[str, ...]) -> list[str]:
        return [card for card in sorted(set(cards)) if self.card(position.card(card))]


@attrs.frozen
class TakeCard(Choice):
    says = "take {card:a} from the {source} into your {place}"
    also = ("take {card:a} from the {source} to your {place}",)
    source: Literal["warehouse", "discards"]
    place: Literal["hand", "workshop", "market"]

    def cards(self, position: Position, owner: int) -> list[str]:
        has_room = position.has_room(PLACES[self.place], owner)
        return self._among(position, position.cards(_SOURCES[self.source])) if has_room else []

    def do_to(self, game: Game, owner: int, card: str) -> None:
        game.move(card, _SOURCES[self.source], PLACES[self.place], owner)


@attrs.frozen
class DiscardCard(Choice):
    says = "discard {card:a} from your market"

    def cards(self, position: Position, owner: int) -> list[str]:
        return self._among(position, position.cards(zones.MARKET, owner))

    def do_to(self, game: Game, owner: int, card: str) -> None:
        # Of a raw and a refined copy, anyone would part with the raw one.
        has_raw = f"raw {card}" in game.pieces(zones.MARKET, owner)
        game.discard(f"raw {card}" if has_raw else card, zones.MARKET, owner)


DEEDS = (
    *(Gain, GainForEach, TakeCoins, RivalsLose, DrawCards),
    *(Refine, ExtraTurn, TakeCard, DiscardCard),
)
