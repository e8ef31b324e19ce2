"""The verbs of effects. Each works with every subject and amount, and does as much as it can."""

# ruff: noqa: RUF012 - `Phrase` declares its tables as class variables.

from __future__ import annotations

from typing import ClassVar, Literal

import attrs

from dwarven_smithy._engine.extend.game import Game
from dwarven_smithy._engine.extend.position import Position
from dwarven_smithy._records import zones
from dwarven_smithy._records.actions import Action, Choose, Draw
from dwarven_smithy._sentences import bookkeeping
from dwarven_smithy._sentences.conditions import (
    CommonPlace,
    OpenPlace,
    Per,
    Scene,
    SeatsPlace,
    Subject,
)
from dwarven_smithy._sentences.phrases import ANY_CARD, Deed, Noun, Phrase

DeckWord = Literal["resources", "guild cards"]
_DECKS = {"resources": zones.RESOURCE_DECK, "guild cards": zones.GUILD_DECK}
_ONE = {"count": 1}


class Verb(Phrase):
    """A bundled verb. It is done for one `seat` of its subject at a time.

    Its `amount` is its own `number`, times the count of any "for each".
    """

    __slots__ = ()

    # Whether "for each" can follow it.
    is_countable: ClassVar[bool] = True
    # What may be written for its first word, though not for that word in other phrases.
    other_verbs: ClassVar[tuple[str, ...]] = ()

    def number(self, position: Position, scene: Scene, seat: int) -> int:
        return int(getattr(self, "coins", getattr(self, "count", 1)))

    def can(self, position: Position, scene: Scene, seat: int) -> bool:
        """Whether it would do anything, with an amount above 0."""
        return True

    def do(self, game: Game, scene: Scene, seat: int, amount: int) -> None:
        raise NotImplementedError


@attrs.frozen
class Clause:
    """One effect: a subject, a verb and an amount. A plugin's deed is repeated by the amount."""

    deed: Verb | Deed
    subject: str = "you"
    per: Per | None = None

    def amount(self, position: Position, scene: Scene, seat: int) -> int:
        self.aim(scene, seat)
        number = self.deed.number(position, scene, seat) if isinstance(self.deed, Verb) else 1
        if self.per is None:
            return number
        return min(
            number * (self.per.thing.count(position, scene) // self.per.count), self.per.most
        )

    def aim(self, scene: Scene, seat: int) -> None:
        """Sets whom "their" means while this seat acts."""
        scene.their = scene.them if self.subject == "you" else seat

    @property
    def reads_hand(self) -> bool:
        return isinstance(self.deed, DiscardCards) and self.deed.place.endswith("hand")


def _pay(game: Game, seat: int, coins: int, to: int | None = None) -> None:
    game.pay(seat, min(coins, game.coins(seat)), to=to)


@attrs.frozen
class Gain(Verb):
    says = "gain {coins:coin}"
    also = ("gain {coins}", "score {coins:coin}", "score {coins}")
    coins: int

    def do(self, game: Game, scene: Scene, seat: int, amount: int) -> None:
        game.gain(seat, amount)


@attrs.frozen
class Lose(Verb):
    says = "lose {coins:coin}"
    also = ("lose {coins}",)
    coins: int

    def can(self, position: Position, scene: Scene, seat: int) -> bool:
        return position.coins(seat) > 0

    def do(self, game: Game, scene: Scene, seat: int, amount: int) -> None:
        _pay(game, seat, amount)


@attrs.frozen
class Pay(Lose):
    """As a cost, it must be paid in full. It is never an effect."""

    says = "pay {coins:coin}"
    also = ("pay {coins}",)


@attrs.frozen
class TakeCoins(Verb):
    says = "take {coins:coin} {whom:from}"
    also: ClassVar[tuple[str, ...]] = (
        "take {coins:coin} {per} {whom:from}",
        "take {coins} {whom:from}",
    )
    coins: int
    whom: Subject

    def payments(self, position: Position, scene: Scene, seat: int) -> list[tuple[int, int]]:
        """Each payer, with the seat that is paid."""
        return [(other, seat) for other in scene.seats(position, self.whom) if other != seat]

    def can(self, position: Position, scene: Scene, seat: int) -> bool:
        return any(position.coins(payer) for payer, _ in self.payments(position, scene, seat))

    def do(self, game: Game, scene: Scene, seat: int, amount: int) -> None:
        for payer, taker in self.payments(game, scene, seat):
            _pay(game, payer, amount, taker)


@attrs.frozen
class GiveCoins(TakeCoins):
    says = "give {coins:coin} {whom:to}"
    also = (
        "give {coins:coin} {per} {whom:to}",
        "give {whom} {coins:coin}",
        "give {coins} {whom:to}",
    )
    is_new = True

    def payments(self, position: Position, scene: Scene, seat: int) -> list[tuple[int, int]]:
        return [(seat, other) for other in scene.seats(position, self.whom) if other != seat]


@attrs.frozen
class DrawCards(Verb):
    says = "draw {count} {deck}"
    count: int
    deck: DeckWord

    def can(self, position: Position, scene: Scene, seat: int) -> bool:
        return position.has_room(zones.HAND, seat) and position.size(_DECKS[self.deck]) > 0

    def do(self, game: Game, scene: Scene, seat: int, amount: int) -> None:
        for _ in range(min(amount, game.size(_DECKS[self.deck]))):
            game.draw(seat, _DECKS[self.deck])


@attrs.frozen
class DrawInto(Verb):
    says = "draw {count} {deck} {place:into}"
    is_new = True
    count: int
    deck: DeckWord
    place: OpenPlace

    def can(self, position: Position, scene: Scene, seat: int) -> bool:
        has_room = position.has_room(*scene.location(self.place))
        return has_room and position.size(_DECKS[self.deck]) > 0

    def do(self, game: Game, scene: Scene, seat: int, amount: int) -> None:
        for _ in range(min(amount, game.size(_DECKS[self.deck]))):
            game.draw(scene.seat(self.place), _DECKS[self.deck], to=scene.location(self.place)[0])


@attrs.frozen
class RefineAll(Verb):
    says = "refine {place:all}"
    is_countable = False
    place: OpenPlace

    def can(self, position: Position, scene: Scene, seat: int) -> bool:
        zone, _ = scene.location(self.place)
        return any(piece.raw for piece in position.pieces(zone, scene.seat(self.place)))

    def do(self, game: Game, scene: Scene, seat: int, amount: int) -> None:
        game.refine(scene.seat(self.place), scene.location(self.place)[0])


def _forget_it(game: Game, scene: Scene, card: str) -> None:
    """Copies of a card look alike, so no effect may take another copy for "it" afterwards."""
    scene.it = None
    bookkeeping.lose_track_of(game, card)


@attrs.frozen
class RefineIt(Verb):
    says = "refine it"
    is_countable = False
    is_new = True

    def can(self, position: Position, scene: Scene, seat: int) -> bool:
        if (it := scene.it) is None or it.seat is None:
            return False
        return f"raw {it.card}" in position.pieces(it.zone, it.seat)

    def do(self, game: Game, scene: Scene, seat: int, amount: int) -> None:
        if (it := scene.it) and self.can(game, scene, seat):
            game.refine(it.seat or 0, it.zone, card=it.card)
            _forget_it(game, scene, it.card)


@attrs.frozen
class TakeIt(Verb):
    says = "take it {place:into}"
    other_verbs = ("put", "return")
    is_countable = False
    is_new = True
    place: SeatsPlace

    def can(self, position: Position, scene: Scene, seat: int) -> bool:
        is_there = (it := scene.it) is not None and it.card in position.cards(it.zone, it.seat)
        return is_there and position.has_room(*scene.location(self.place))

    def do(self, game: Game, scene: Scene, seat: int, amount: int) -> None:
        if (it := scene.it) and self.can(game, scene, seat):
            game.move(it.card, it.zone, *scene.location(self.place))
            _forget_it(game, scene, it.card)


@attrs.frozen
class DiscardThis(Verb):
    says = "discard this"
    also = ("discard this card",)
    is_countable = False
    is_new = True

    def do(self, game: Game, scene: Scene, seat: int, amount: int) -> None:
        if (copy := scene.copy) and copy.number >= 0:
            game.discard(copy, game.zone_of(copy), copy.seat)
            scene.copy, scene.discarded = copy._replace(number=-1), copy.card


@attrs.frozen
class ExtraTurn(Verb):
    says = "take an extra turn"
    also = ("take another turn",)
    is_countable = False

    def can(self, position: Position, scene: Scene, seat: int) -> bool:
        return not position.is_extra_turn

    def do(self, game: Game, scene: Scene, seat: int, amount: int) -> None:
        if not game.is_extra_turn:
            game.extra_turn(seat)


@attrs.frozen
class LookAtHand(Verb):
    says = "look {hand:at}"
    is_countable = False
    is_new = True
    hand: Literal[
        "your hand",
        "their hand",
        "that rival's hand",
        "each rival's hand",
        "each player's hand",
        "the richest rival's hand",
        "the poorest rival's hand",
        "the next player's hand",
    ]

    def holders(self, position: Position, scene: Scene, seat: int) -> list[int]:
        who, is_named, _ = self.hand.partition("'s")
        seats = scene.seats(position, who) if is_named else (scene.seat(who),)
        return [other for other in seats if other != seat and position.size(zones.HAND, other)]

    def can(self, position: Position, scene: Scene, seat: int) -> bool:
        return bool(self.holders(position, scene, seat))

    def do(self, game: Game, scene: Scene, seat: int, amount: int) -> None:
        for holder in self.holders(game, scene, seat):
            game.reveal(zones.HAND, holder, to=seat)


@attrs.frozen
class LookAtDeck(Verb):
    says = "look at the top {count} {deck}"
    read_as = {"look at the top {deck}": _ONE}
    is_new = True
    count: int
    deck: DeckWord

    def can(self, position: Position, scene: Scene, seat: int) -> bool:
        return position.size(_DECKS[self.deck]) > 0

    def do(self, game: Game, scene: Scene, seat: int, amount: int) -> None:
        game.reveal(_DECKS[self.deck], to=seat, top=amount)


@attrs.frozen
class LookAndKeep(LookAtDeck):
    says = "look at the top {count} {deck} and keep {kept}"
    also = tuple(
        f"look at the top {{count}} {{deck}} {words}"
        for words in ("{per} and keep {kept}", "and keep {kept} of them", "keep {kept}")
    )
    read_as = {"look at the top {deck} and keep it": {"count": 1, "kept": 1}}
    is_countable = False
    kept: int

    def do(self, game: Game, scene: Scene, seat: int, amount: int) -> None:
        """This only looks. The run then asks which cards to `keep`, and calls `put_back`."""
        bookkeeping.hide_from_others(game, _DECKS[self.deck], seat)
        super().do(game, scene, seat, amount)

    def shown(self, position: Position, amount: int) -> tuple[str, ...]:
        return position.cards(_DECKS[self.deck])[:amount]

    def keep(self, game: Game, seat: int, card: str) -> None:
        bookkeeping.take_without_drawing(game, card, _DECKS[self.deck], seat)

    def put_back(self, game: Game, seat: int, amount: int) -> None:
        for card in self.shown(game, amount):
            game.move(card, _DECKS[self.deck], _DECKS[self.deck], seat, bottom=True)


class Choice(Verb):
    """A verb that is done to one card at a time, which its subject chooses."""

    __slots__ = ()

    def answers(self, position: Position, scene: Scene, seat: int) -> list[Action]:
        raise NotImplementedError

    def do_to(self, game: Game, scene: Scene, seat: int, answer: Choose | Draw) -> None:
        raise NotImplementedError

    def can(self, position: Position, scene: Scene, seat: int) -> bool:
        return bool(self.answers(position, scene, seat))


def _among(position: Position, noun: Noun, cards: tuple[str, ...] | list[str]) -> list[Action]:
    return [Choose(card) for card in sorted(set(cards)) if noun(position.card(card))]


def _chosen(answer: Choose | Draw) -> str:
    return answer.card if isinstance(answer, Choose) else answer.deck


@attrs.frozen
class DrawAny(Choice):
    says = "draw {count} cards"
    also: ClassVar[tuple[str, ...]] = (
        "draw {count} resources or guild cards",
        "draw {count} guild cards or resources",
    )
    is_new = True
    count: int

    def answers(self, position: Position, scene: Scene, seat: int) -> list[Action]:
        decks = zones.BASE_DECKS if position.has_room(zones.HAND, seat) else ()
        return [Draw(deck.name) for deck in decks if position.size(deck)]  # type: ignore[arg-type]

    def do_to(self, game: Game, scene: Scene, seat: int, answer: Choose | Draw) -> None:
        game.draw(seat, zones.GUILD_DECK if _chosen(answer) == "guild" else zones.RESOURCE_DECK)


@attrs.frozen
class DrawUpTo(DrawAny):
    says = "draw to a hand of {count} cards"
    also = tuple(
        f"draw {words} until {who} have {{count}} cards {hand}"
        for words in ("", "cards")
        for who, whose in (("you", "your"), ("they", "their"))
        for hand in ("", "in hand", f"in {whose} hand")
    )
    is_countable = False

    def number(self, position: Position, scene: Scene, seat: int) -> int:
        return max(0, self.count - position.size(zones.HAND, seat))


@attrs.frozen
class TakeCards(Choice):
    says = "take {count} {card:counted} {source:from} {place:into}"
    said_as = {"take {card:one} {source:from} {place:into}": _ONE}
    other_verbs = ("put", "return")
    count: int
    card: Noun
    source: Literal[CommonPlace, OpenPlace]
    place: SeatsPlace

    def answers(self, position: Position, scene: Scene, seat: int) -> list[Action]:
        target = scene.location(self.place)
        if target == scene.location(self.source) or not position.has_room(*target):
            return []
        cards = list(position.cards(*scene.location(self.source)))
        if self.source == "the discards" and scene.discarded in cards:
            cards.remove(scene.discarded)
        return _among(position, self.card, cards)

    def do_to(self, game: Game, scene: Scene, seat: int, answer: Choose | Draw) -> None:
        (source, giver), (target, taker) = scene.location(self.source), scene.location(self.place)
        game.move(_chosen(answer), source, target, taker if giver is None else giver, to_seat=taker)


@attrs.frozen
class DiscardCards(Choice):
    says = "discard {count} {card:counted} {place:from}"
    said_as = {"discard {card:one} {place:from}": _ONE}
    count: int
    card: Noun
    place: SeatsPlace

    def answers(self, position: Position, scene: Scene, seat: int) -> list[Action]:
        return _among(position, self.card, position.cards(*scene.location(self.place)))

    def do_to(self, game: Game, scene: Scene, seat: int, answer: Choose | Draw) -> None:
        (zone, owner), card = scene.location(self.place), _chosen(answer)
        # Of a raw and a refined copy, anyone would part with the raw one.
        has_raw = zone is not zones.HAND and f"raw {card}" in game.pieces(zone, owner or 0)
        game.discard(f"raw {card}" if has_raw else card, zone, owner)


@attrs.frozen
class DiscardDownTo(DiscardCards):
    says = "discard down to {count} cards {place:in}"
    said_as = {"discard all cards {place:from}": {"count": 0}}
    read_as = {"discard {place}": {"count": 0}}
    is_countable = False
    is_new = True
    card: Noun = ANY_CARD

    def number(self, position: Position, scene: Scene, seat: int) -> int:
        return max(0, position.size(*scene.location(self.place)) - self.count)


@attrs.frozen
class RefineCards(Choice):
    says = "refine {count} {card:counted} {place:in}"
    said_as = {"refine {card:one} {place:in}": _ONE}
    is_new = True
    count: int
    card: Noun
    place: OpenPlace

    def answers(self, position: Position, scene: Scene, seat: int) -> list[Action]:
        pieces = position.pieces(scene.location(self.place)[0], scene.seat(self.place))
        return _among(position, self.card, [piece.card for piece in pieces if piece.raw])

    def do_to(self, game: Game, scene: Scene, seat: int, answer: Choose | Draw) -> None:
        game.refine(scene.seat(self.place), scene.location(self.place)[0], card=_chosen(answer))


COSTS = (Pay, DiscardCards, DiscardThis)
VERBS = (
    *(DrawInto, DrawUpTo, DiscardDownTo),
    *(Gain, Lose, TakeCoins, GiveCoins, DrawCards, DrawAny, RefineAll, RefineCards, RefineIt),
    *(TakeCards, TakeIt, DiscardCards, DiscardThis, LookAtHand, LookAtDeck, LookAndKeep, ExtraTurn),
)
