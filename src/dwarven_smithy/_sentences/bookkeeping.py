"""The few things that sentences need of the engine, beyond what a plugin can ask or do."""

# ruff: noqa: SLF001

from __future__ import annotations

from collections.abc import Iterable

from dwarven_smithy._engine.book.inventory import BoundEffect
from dwarven_smithy._engine.extend.effects import Trigger
from dwarven_smithy._engine.extend.game import Game
from dwarven_smithy._engine.extend.position import Position
from dwarven_smithy._engine.table.working_copy import WorkingCopy
from dwarven_smithy._records import glimpses, zones
from dwarven_smithy._records.state import Copy
from dwarven_smithy._records.zones import Zone


def _triggers(position: Position, card: str, ability: int, copy: Copy | None) -> list[BoundEffect]:
    """Those of one sentence, as they work through `copy`."""
    return [
        bound._replace(host=copy and copy[1:])
        for bound in position._tableau.book.inventory.card_effects[card]
        if bound.ability == ability and isinstance(bound.effect, Trigger)
    ]


def give_back(game: Game, owner: int, card: str, ability: int, copy: Copy | None) -> None:
    """Take back the use of a "you may" that came to nothing."""
    game._tableau.give_back(_triggers(game, card, ability, copy)[0], owner)


def is_first_time(
    position: Position, owner: int, card: str, ability: int, copy: Copy | None
) -> bool:
    """Whether the sentence's last trigger, which only counts, is still unspent in this turn."""
    return not position._tableau.is_spent(_triggers(position, card, ability, copy)[-1], owner)


def note_as_idle(game: Game) -> None:
    """This trigger only counted, so no report may say that its card worked."""
    if journal := game._tableau.journal:
        journal.used.pop()


def has_lost_track(position: Position) -> bool:
    return bool(position._this and position._this[0].has_lost_track)


def lose_track_of(game: Game, card: str) -> None:
    """Copies of a card look alike, so other sentences must be told that "it" is dealt with."""
    work = game._tableau
    work.triggered = tuple((b._replace(has_lost_track=True), event) for b, event in work.triggered)
    work.revise_pending(lambda record: record._losing_track_of(card))


def is_busy(game: Game) -> bool:
    """Whether anything else comes before a question that is asked now."""
    return bool(game._tableau.scheduled or game._tableau.triggered)


def hide_from_others(game: Game, deck: Zone, seat: int) -> None:
    """One who knew the top of the deck could otherwise tell which card is kept."""
    work = game._tableau
    spot = deck.name, None
    work.glimpses = glimpses.edited(work.glimpses, spot, lambda v, top: top if v == seat else ())


def take_without_drawing(game: Game, card: str, deck: Zone, seat: int) -> None:
    work, drew = game._tableau, game._tableau.turn.drew
    game.move(card, deck, zones.HAND, seat)
    work.turn = work.turn._replace(drew=drew)


def could_hold(position: Position, seat: int) -> list[str]:
    """The cards that fit the backs of the seat's hand, which everyone sees."""
    book = position._tableau.book
    backs = book.backs(position._tableau.cards(zones.HAND, seat))
    return [card for card in book.copies if backs.get(book.deck_of[card])]


def after_paying(
    position: Position, seat: int, coins: int, cards: Iterable[tuple[Zone, str]], copy: Copy | None
) -> Position:
    """The position as it would be with a cost paid. Nothing reacts to that."""
    work = WorkingCopy(position._tableau)
    work.add_coins(seat, -coins)
    for zone, card in [*cards, (position.zone_of(copy), copy.card)] if copy else cards:
        piece = f"raw {card}" if f"raw {card}" in work.cards(zone, seat) else card
        work.take(zone, seat, piece, None, copy)
        work.put(zones.DISCARDS, None, card)
    trial: Position = work.book.new_position(work, position._plugin)
    return trial
