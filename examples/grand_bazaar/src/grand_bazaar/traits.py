"""Traits: two-sided cards that take an apprentice's or a tool's place, and flip at a cost.

An adopted trait lies in the base game's own zone, so limits, dismissing and selling need no code.
"""

from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import Annotated, Literal

import attrs

from dwarven_smithy.events import Dismissed, SoldToBank
from dwarven_smithy.plugin import (
    APPRENTICES,
    DRAWS,
    GUILD_DECK,
    HAND,
    MARKET,
    TOOLS,
    WORKSHOP,
    Ability,
    Action,
    Card,
    CardId,
    Discount,
    Effect,
    Game,
    Kind,
    Memory,
    Modifier,
    Offer,
    Position,
    Refusal,
    Score,
    Seen,
    Trigger,
    UpTo,
    Zone,
)
from grand_bazaar import auctions, contracts, equipment

Place = Literal["apprentice", "tool"]

FLIP_COST = 2
KIND = Kind("trait", deck=GUILD_DECK)
# There is one copy of each, so an id is enough to say which card is flipped.
CARDS = (
    Card(name="Restless", kind="trait", ability="restless"),
    Card(name="Thrifty", kind="trait", ability="thrifty"),
    Card(name="Shrewd", kind="trait", ability="shrewd"),
    Card(name="Vain", kind="trait", ability="vain"),
)

_PLACES: dict[Place, Zone] = {"apprentice": APPRENTICES, "tool": TOOLS}
_SOURCES = (HAND, MARKET, WORKSHOP)


@attrs.frozen
class Flipped(Memory):
    """The adopted traits that show their back."""

    seen_by = Seen.EVERYONE
    says = "Showing the back: {traits}"
    traits: Annotated[tuple[CardId, ...], UpTo(len(CARDS))] = ()


def _turn_over(game: Game, trait: str) -> None:
    flipped = set(game.recall(Flipped).traits) ^ {trait}
    game.remember(Flipped(tuple(sorted(flipped))))


def _front(trait: Card) -> Callable[[Position, int], bool]:
    return lambda position, owner: trait.id not in position.recall(Flipped).traits


def _back(trait: Card) -> Callable[[Position, int], bool]:
    return lambda position, owner: trait.id in position.recall(Flipped).traits


@attrs.frozen
class Restless(Ability):
    says = "Front: hold and draw 1 more card. Back: your workshop has 2 more places."

    def effects_on(self, card: Card) -> Iterable[Effect]:
        yield Modifier(HAND, add=1, when=_front(card))
        yield Modifier(DRAWS, add=1, when=_front(card))
        yield Modifier(WORKSHOP, add=2, when=_back(card))


@attrs.frozen
class Thrifty(Ability):
    says = "Front: a discount of 1 copper. Back: a discount of 1 gem."

    def effects_on(self, card: Card) -> Iterable[Effect]:
        yield Discount("copper", when=_front(card))
        yield Discount("gem", when=_back(card))


@attrs.frozen
class Shrewd(Ability):
    says = "Front: contracts pay you 2 more. Back: gain 2 when you sell a card at auction."

    def effects_on(self, card: Card) -> Iterable[Effect]:
        yield Modifier(contracts.BONUS, add=2, when=_front(card))
        yield Trigger(auctions.LotSold, self._take_a_cut, when=_back(card))

    def _take_a_cut(self, game: Game, owner: int, event: auctions.LotSold) -> None:
        game.gain(owner, 2)


@attrs.frozen
class Vain(Ability):
    says = "Front: wear 1 more piece of equipment. Back: at the end, score 3 for each piece worn."

    def effects_on(self, card: Card) -> Iterable[Effect]:
        yield Modifier(equipment.WORN, add=1, when=_front(card))
        yield Score("vain", self._finery, when=_back(card))

    def _finery(self, position: Position, owner: int) -> int:
        return 3 * position.size(equipment.WORN, owner)


def _traits(position: Position, seat: int, zones: Iterable[Zone]) -> dict[str, Zone]:
    """The seat's traits in these zones, and where each lies."""
    found = {}
    for zone in zones:
        for trait in position.cards(zone, seat, KIND):
            found[trait] = zone
    return found


@attrs.frozen
class Adopt(Action):
    notation = "adopt {trait} as {place}"
    says = "{seat} adopts {trait} into a free {place} place"
    seen_by = Seen.EVERYONE
    trait: CardId
    place: Place


# Making an action checks its fields, so those that are listed at every step are made once.
_adoption = lru_cache(maxsize=256)(Adopt)


def _adoptions(position: Position, seat: int) -> Iterable[Adopt]:
    if not (traits := _traits(position, seat, _SOURCES)):
        return ()
    free = [place for place, zone in _PLACES.items() if position.has_room(zone, seat)]
    return [_adoption(trait, place) for trait in traits for place in free]


def _why_not_adopt(position: Position, seat: int, action: Adopt) -> str:
    if action.trait not in _traits(position, seat, _SOURCES):
        return Refusal(
            "not-held",
            "{card:card} is not a trait in your hand, market or workshop",
            card=action.trait,
        )
    return Refusal("no-place", "you have no free place for another {kind:word}", kind=action.place)


def _adopt(game: Game, seat: int, action: Adopt) -> None:
    source = _traits(game, seat, _SOURCES)[action.trait]
    game.move(action.trait, source, _PLACES[action.place], seat)


@attrs.frozen
class Flip(Action):
    notation = "flip {trait}"
    says = "{seat} flips {trait}"
    seen_by = Seen.EVERYONE
    trait: CardId


_flipping = lru_cache(maxsize=256)(Flip)


def _flips(position: Position, seat: int) -> Iterable[Flip]:
    if position.coins(seat) < FLIP_COST:
        return ()
    return map(_flipping, _traits(position, seat, _PLACES.values()))


def _why_not_flip(position: Position, seat: int, action: Flip) -> str:
    if action.trait not in _traits(position, seat, _PLACES.values()):
        return Refusal(
            "not-adopted", "{card:card} is not a trait that you have adopted", card=action.trait
        )
    return Refusal(
        "not-enough-coins",
        "a flip costs {price:coin}; you have {coins}",
        price=FLIP_COST,
        coins=position.coins(seat),
    )


def _flip(game: Game, seat: int, action: Flip) -> None:
    game.pay(seat, FLIP_COST)
    _turn_over(game, action.trait)


def _forget_side(game: Game, seat: int, event: Dismissed | SoldToBank) -> None:
    if event.card in game.recall(Flipped).traits:
        _turn_over(game, event.card)


ABILITIES = (Restless, Thrifty, Shrewd, Vain)
OFFERS = (
    Offer(Adopt, _adoptions, _adopt, why_not=_why_not_adopt),
    Offer(Flip, _flips, _flip, why_not=_why_not_flip, once_per_turn=True),
)
TRIGGERS = (Trigger(Dismissed, _forget_side), Trigger(SoldToBank, _forget_side))
