"""Where cards lie, what kinds of card there are, and the numbers that modifiers change."""

from __future__ import annotations

import attrs

from dwarven_smithy._records.fields import OWNER, Seen


@attrs.frozen(eq=False)
class Zone:
    """A place for cards. Make each once, at module level, and list it in `smithy_zones`."""

    name: str
    """Lower-case words joined by hyphens."""
    seen_by: Seen = attrs.field(default=Seen.NOBODY, kw_only=True)
    """`Seen.NOBODY` makes a face-down pile, `Seen.OWNER` something like a hand, and
    `Seen.EVERYONE` a face-up row, oldest first. Its size and its cards' backs are always public."""
    per_seat: bool = attrs.field(default=False, kw_only=True)
    """Whether each seat has its own."""
    limit: int | None = attrs.field(default=None, kw_only=True)
    """How many cards make it full."""
    active: bool = attrs.field(default=False, kw_only=True)
    """Whether the abilities of its cards work for its owner. It must be public and per seat."""
    holds: tuple[str, ...] = attrs.field(default=(), kw_only=True)
    """The only kinds that it takes, which samples respect; empty for any."""


HAND = Zone("hand", seen_by=Seen.OWNER, per_seat=True)
WORKSHOP = Zone("workshop", seen_by=Seen.EVERYONE, per_seat=True)
MARKET = Zone("market", seen_by=Seen.EVERYONE, per_seat=True)
APPRENTICES = Zone("apprentices", seen_by=Seen.EVERYONE, per_seat=True, active=True)
TOOLS = Zone("tools", seen_by=Seen.EVERYONE, per_seat=True, active=True)
KINGS_ITEMS = Zone("kings-items", seen_by=Seen.OWNER, per_seat=True)
WAREHOUSE = Zone("warehouse", seen_by=Seen.EVERYONE)
DISCARDS = Zone("discards", seen_by=Seen.EVERYONE)
GUILD_DECK = Zone("guild")
RESOURCE_DECK = Zone("resource")

# A seat's first five are read as one slice, for speed, so a new zone goes after them.
BASE_ZONES = (
    *(HAND, WORKSHOP, MARKET, APPRENTICES, TOOLS, KINGS_ITEMS),
    *(WAREHOUSE, DISCARDS, GUILD_DECK, RESOURCE_DECK),
)
BASE_DECKS = (GUILD_DECK, RESOURCE_DECK)
HOLD_PIECES = (WORKSHOP, MARKET)
# What views and saves call each base zone.
FIELD_NAMES = {
    zone: f"{zone.name}_deck" if zone in BASE_DECKS else zone.name.replace("-", "_")
    for zone in BASE_ZONES
}

# A zone, and its owner if each seat has its own.
Location = tuple[Zone, int | None]


def is_sorted(zone: Zone) -> bool:
    """Whether the order in which a zone's cards came is forgotten."""
    return zone.seen_by is OWNER or (zone.per_seat and zone in BASE_ZONES)


@attrs.frozen(eq=False)
class Kind:
    """A kind of card, for the ``kind`` column."""

    name: str
    """Lower-case words joined by hyphens."""
    deck: Zone = attrs.field(kw_only=True)
    """Where its cards start. Those of `RESOURCE_DECK` are resources. A plugin's own deck is a
    common face-down pile, and is shuffled at set-up."""
    arrives_raw: bool = attrs.field(default=False, kw_only=True)
    """Whether a resource of this kind needs refining."""
    completes_to: Zone | None = attrs.field(default=None, kw_only=True)
    """Makes the kind craftable: where a completed card goes, even over the zone's limit."""
    discounted: bool = attrs.field(default=False, kw_only=True)
    """Whether discounts lower its recipes."""


APPRENTICE = Kind("apprentice", deck=GUILD_DECK, completes_to=APPRENTICES)
TOOL = Kind("tool", deck=GUILD_DECK, completes_to=TOOLS)
ITEM = Kind("item", deck=GUILD_DECK, completes_to=DISCARDS, discounted=True)
KINGS_ITEM = Kind("kings-item", deck=GUILD_DECK, completes_to=KINGS_ITEMS, discounted=True)

BASE_KINDS = (
    Kind("metal", deck=RESOURCE_DECK, arrives_raw=True),
    Kind("gem", deck=RESOURCE_DECK, arrives_raw=True),
    Kind("runestone", deck=RESOURCE_DECK),
    *(APPRENTICE, TOOL, ITEM, KINGS_ITEM),
)


@attrs.frozen(eq=False)
class Quantity:
    """A number that modifiers can change. Ask for one of your own with `Position.modified`."""

    name: str
    """For messages."""


DRAWS = Quantity("draws")
PRICE = Quantity("price")
VALUE = Quantity("value")
