"""Whom and which places a sentence means, what it can count, and what it can ask with "if"."""

# ruff: noqa: RUF012 - `Phrase` declares its tables as class variables.

from __future__ import annotations

import operator
from collections.abc import Callable
from typing import Any, Literal, NamedTuple

import attrs

from dwarven_smithy._engine.extend.position import Position, as_author
from dwarven_smithy._records import zones
from dwarven_smithy._records.state import Copy
from dwarven_smithy._records.zones import Location, Zone
from dwarven_smithy._sentences.phrases import ANY_CARD, COINS, Condition, Noun, Phrase

PLACES = {"hand": zones.HAND, "workshop": zones.WORKSHOP, "market": zones.MARKET}
ZONES = {**PLACES, "warehouse": zones.WAREHOUSE, "discards": zones.DISCARDS}
# The kinds that have a place of their own, whose size is public.
KEPT = {"apprentice": zones.APPRENTICES, "tool": zones.TOOLS, "kings-item": zones.KINGS_ITEMS}

Subject = Literal[
    "you",
    "that rival",
    "each rival",
    "each player",
    "the richest rival",
    "the poorest rival",
    "the next player",
]
OpenPlace = Literal["your workshop", "your market", "their workshop", "their market"]
SeatsPlace = Literal["your hand", "their hand", OpenPlace]
CommonPlace = Literal["the warehouse", "the discards"]
# What one player has in front of them, or several have together.
Holding = Literal[
    "you have", "they have", "all rivals have", "the next player has", "the richest rival has"
]
OthersPlace = Literal[
    "all rivals' hands",
    "all rivals' workshops",
    "all rivals' markets",
    "the next player's hand",
    "the next player's workshop",
    "the next player's market",
]
MAX_AMOUNT = 10**8
_RANKED = ("the richest rival", "the poorest rival")


class Whereabouts(NamedTuple):
    """A card, and where it went."""

    card: str
    zone: Zone
    seat: int | None = None


@attrs.define
class Scene:
    """What a sentence's words stand for, in one use of it."""

    owner: int
    # The rival that it waited for.
    them: int | None = None
    # The active copy that it works through, if any. Its number is -1 once it has left.
    copy: Copy | None = None
    # Whether the game was stored before rulings 3.
    is_old: bool = False
    # The seat that "their" means just now.
    their: int | None = None
    # The richest and the poorest rival, as the effect began.
    ranked: tuple[int, ...] = ()
    # The card that it waited for.
    it: Whereabouts | None = None
    # The card that it is on, once that lies in the discards.
    discarded: str | None = None

    def seats(self, position: Position, who: str) -> tuple[int, ...]:
        """The seats that `who` means, clockwise from the owner."""
        if who in ("you", "your", "they", "their"):
            return (self.seat(who),)
        if who in ("each player", "the next player"):
            others = tuple(s for s in position.others(self.owner) if s not in position.left)
            return (self.owner, *others) if who == "each player" else others[:1]
        rivals = position.rivals(self.owner)
        if who in ("each rival", "all rivals") or not rivals:
            return rivals
        if who == "that rival":
            return tuple(seat for seat in rivals if seat == self.them)
        meant = (self.ranked or self.ranking(position))[_RANKED.index(who)]
        return (meant,) if meant in rivals else ()

    def ranking(self, position: Position) -> tuple[int, ...]:
        rivals = position.rivals(self.owner)
        return rivals and (max(rivals, key=position.coins), min(rivals, key=position.coins))

    def seat(self, word: str) -> int:
        """The seat of "you" or "your", and of "they" or "their"."""
        return self.owner if word.startswith("you") or self.their is None else self.their

    def location(self, place: str) -> Location:
        whose, _, name = place.partition(" ")
        return ZONES[name], None if whose == "the" else self.seat(whose)

    def locations(self, position: Position, place: str) -> list[tuple[Zone | None, Any]]:
        """Each zone and seat that a place names. For "you have", the zone is `None`."""
        whose, _, name = place.rpartition(" ")
        if whose == "the":
            return [(ZONES[name], None)]
        zone = PLACES.get(name.removesuffix("s"))
        return [(zone, seat) for seat in self.seats(position, whose.partition("'")[0])]

    def meets(self, position: Position, condition: Condition | None) -> bool:
        self.their = self.them
        if isinstance(condition, _Bundled):
            return condition.is_met(position, self)
        return condition is None or bool(as_author(condition.holds, position, self.owner))


@attrs.frozen
class Thing(Phrase):
    """What is counted, such as "different gems in your market"."""

    says = "{card} {place:in}"
    also = ("of your {card}",)
    read_as = {"different {card} {place:in}": {"different": True}}
    card: Noun
    # It is empty after "you have" or "they have", which say whose cards are counted.
    place: Literal[SeatsPlace, CommonPlace, OthersPlace, Holding, ""] = "you have"
    different: bool = False

    @property
    def is_kept(self) -> bool:
        """Whether it counts what a player has in front of them, and no named place."""
        return not self.place or self.place.endswith((" have", " has"))

    def count(self, position: Position, scene: Scene, who: str = "you") -> int:
        """Where a zone's size is enough, its cards are not looked at, as they may be hidden."""
        noun, nameless, cards = self.card, 0, list[str]()
        is_plain = not (noun.worth or self.different)
        for zone, seat in scene.locations(position, self.place or f"{who} have"):
            # The size of a workshop counts its crafts, which are cards and of no other sort.
            is_sized = ANY_CARD in noun.singles and not (scene.is_old and zone is zones.WORKSHOP)
            if zone and is_plain and is_sized:
                nameless += position.size(zone, seat)
            elif zone:
                cards += position.cards(zone, seat)
            elif noun == COINS:
                nameless += position.coins(seat)
            elif is_plain and noun.sort == "kind" and noun.word in KEPT and not noun.others:
                nameless += position.size(KEPT[noun.word], seat)
            else:
                cards += (copy.card for copy in position.copies(seat))
                nameless += position.size(zones.KINGS_ITEMS, seat) if noun.fits_face_down else 0
        named = [card for card in cards if noun(position.card(card))]
        return len(set(named) if self.different else named) + nameless


@attrs.frozen
class Per(Phrase):
    """What multiplies the number of an effect."""

    says = "for every {count} {thing:counted}"
    said_as = {"for each {thing:each}": {"count": 1}}
    read_as = {"for each {count} {thing}": {}}
    count: int
    thing: Thing
    # The most that the amount comes to.
    most: int = MAX_AMOUNT


class _Bundled(Condition):
    """A condition that may also ask about the rival that the sentence waited for."""

    __slots__ = ()

    def is_met(self, position: Position, scene: Scene) -> bool:
        raise NotImplementedError


Holder = Literal["you", "they"]
Bound = Literal["{count} or more", "{count} or fewer", "more than {count}", "fewer than {count}"]
_COMPARISONS: dict[str, Callable[[int, int], bool]] = {
    "{count} or more": operator.ge,
    "{count} or fewer": operator.le,
    "more than {count}": operator.gt,
    "fewer than {count}": operator.lt,
}


@attrs.frozen
class HasCoins(_Bundled):
    says = "{who:have} {bound} coins"
    also = ("{who:have} at least {count} coins", "{who:have} {count} coins or more")
    read_as = {
        "{who:have} at most {count} coins": {"bound": "{count} or fewer"},
        "{who:have} {count} coins or fewer": {"bound": "{count} or fewer"},
    }
    said_as = {"{who:lack} coins": {"bound": "{count} or fewer", "count": 0}}
    who: Holder
    count: int
    bound: Bound = "{count} or more"

    def is_met(self, position: Position, scene: Scene) -> bool:
        return _COMPARISONS[self.bound](position.coins(scene.seat(self.who)), self.count)


@attrs.frozen
class Has(_Bundled):
    says = "{who:have} {bound} {thing:counted}"
    also = ("{who:have} at least {count} {thing}",)
    said_as = {
        "{who:have} {thing:a}": {"bound": "{count} or more", "count": 1},
        "{who:lack} {thing:plural}": {"bound": "fewer than {count}", "count": 1},
    }
    read_as = {"{who:have} at most {count} {thing}": {"bound": "{count} or fewer"}}
    who: Holder
    count: int
    thing: Thing
    bound: Bound = "{count} or more"

    def is_met(self, position: Position, scene: Scene) -> bool:
        return _COMPARISONS[self.bound](self.thing.count(position, scene, self.who), self.count)


@attrs.frozen
class Ranks(_Bundled):
    says = "{who:have} the {rank} coins"
    who: Holder
    rank: Literal["most", "fewest"]

    def is_met(self, position: Position, scene: Scene) -> bool:
        seat = scene.seat(self.who)
        purses = [position.coins(each) for each in (seat, *position.others(seat))]
        return purses[0] == (max if self.rank == "most" else min)(purses)


@attrs.frozen
class Filled(_Bundled):
    says = "{place} is {state}"
    is_new = True
    place: SeatsPlace
    state: Literal["empty", "full"]

    def is_met(self, position: Position, scene: Scene) -> bool:
        ask = position.size if self.state == "empty" else position.has_room
        return not ask(*scene.location(self.place))


CONDITIONS = (HasCoins, Has, Ranks, Filled)
