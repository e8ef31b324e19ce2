"""Moves and shows cards for `Game`, and keeps track of who knows what about them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable

from dwarven_smithy._api import zones
from dwarven_smithy._api.zones import Zone
from dwarven_smithy._engine import glimpses
from dwarven_smithy._engine.draft import Draft, without
from dwarven_smithy._records import events
from dwarven_smithy._records.fields import Seen
from dwarven_smithy._records.state import Cards, Stack
from dwarven_smithy.errors import SmithyError

# A zone, and its owner if each seat has its own.
Place = tuple[Zone, int | None]

_HOLD_PIECES = (zones.WORKSHOP, zones.MARKET)


def find(game: Draft, card: str, place: Place) -> str:
    """The card as it lies there. An id finds a raw copy if there is no refined one."""
    id, contents = game._in_play(card), game._contents(*place)
    forms = (card,) if card.startswith("raw ") else (id, game._book.arriving[id])
    for form in forms:
        if form in contents:
            return contents[contents.index(form)]
    whose = "" if place[1] is None else f" of seat {place[1]}"
    raise SmithyError(f"{card} is not in the {place[0].name}{whose}")


def move(
    game: Draft,
    actor: int,
    leaving: str,
    source: Place,
    target: Place,
    raw: bool | None,
    bottom: bool,
) -> None:
    book, id = game._book, game._book.id_of[leaving]
    arriving: str = id
    if target[0] in _HOLD_PIECES:
        keeps_face = raw is None and source[0] in _HOLD_PIECES
        arriving = leaving if keeps_face else (book.refined if raw is False else book.arriving)[id]
    witnesses = _witnesses(game, id, source, target)
    if source == target and source[0].seen_by is Seen.NOBODY:
        knowers = _lift(game, id, source)
    else:
        knowers = game._take(*source, leaving, witnesses)
    knowers += _viewers(game, witnesses)
    game._put(*target, arriving, dict.fromkeys(knowers), bottom=bottom)
    game._tell(
        events.CardMoved,
        actor,
        card=id,
        source=book.parts.names[source[0]],
        source_seat=source[1],
        target=book.parts.names[target[0]],
        target_seat=target[1],
        witnesses=witnesses,
    )


def _lift(game: Draft, card: str, pile: Place) -> list[int | None]:
    """Take a card that is going back into its pile. That is no draw, and empties no deck."""
    game._touch()
    cards = game._contents(*pile)
    game._store(*pile, without(cards, card))
    return game._forget_in_pile(*pile, cards.index(card))


def _witnesses(game: Draft, card: str, source: Place, target: Place) -> tuple[int, ...] | None:
    if any(zone.seen_by is Seen.EVERYONE for zone, _ in (source, target)):
        return None
    if source[0] is zones.KINGS_ITEMS and source[1] is not None:
        stacks = game._players[source[1]]._holdings.kings_items
        if not next(stack for stack in stacks if stack.card == card).could_be:
            return None
    owners = {seat for zone, seat in (source, target) if zone.seen_by is Seen.OWNER}
    return tuple(seat for seat in game.seats if seat in owners)


def _viewers(game: Draft, witnesses: Iterable[int] | None) -> list[int | None]:
    return [*game.seats, None] if witnesses is None else [*witnesses]


def reveal(
    game: Draft, place: Place, to: int | None, top: int | None, cards: Iterable[str] | None
) -> Cards:
    (zone, owner), is_pile = place, place[0].seen_by is Seen.NOBODY
    if zone.seen_by is Seen.EVERYONE:
        raise SmithyError(f"everyone sees the {zone.name} already")
    if (cards if is_pile else top) is not None:
        raise SmithyError("top= is for piles, and cards= is for hands")
    if zone is zones.KINGS_ITEMS and (to, cards) != (None, None):
        raise SmithyError("a seat's King's items can only be turned face up, all for everyone")
    shown = game._contents(zone, owner)[:top]
    if cards is not None:
        named = tuple(sorted(game.card(card).id for card in cards))
        if not Counter(named) <= Counter(shown):
            raise SmithyError(f"the {zone.name} does not hold all the cards to reveal")
        shown = named
    if not shown:
        return ()
    game._touch(zone.seen_by, owner)
    witnesses = None if to is None else (to,)
    if zone is zones.KINGS_ITEMS and owner is not None:
        stacks = game._players[owner]._holdings.kings_items
        game._hold(owner, kings_items=tuple(Stack(card=s.card, paid=s.paid) for s in stacks))
    else:
        _note(game, place, shown, _viewers(game, witnesses))
    actor = next(seat for seat in (to, owner, game._turn.seat) if seat is not None)
    name = game._book.parts.names[zone]
    game._tell(events.Revealed, actor, zone=name, owner=owner, cards=shown, witnesses=witnesses)
    return shown


def _note(game: Draft, place: Place, shown: Cards, viewers: Iterable[int | None]) -> None:
    zone, owner = place
    spot, known = (game._book.parts.names[zone], owner), game._secrets.glimpses
    for viewer in viewers:
        if not zone.seen_by._admits(viewer, owner):
            before = glimpses.known(known, viewer, spot)
            is_pile = zone.seen_by is Seen.NOBODY
            after = max(before, shown, key=len) if is_pile else glimpses.merged(before, shown)
            known = glimpses.noted(known, viewer, spot, after)
    game._know(known)
