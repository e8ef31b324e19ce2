"""The counters on a sentence's card, and all that sentences need beyond a plugin's `Game`."""

# ruff: noqa: SLF001

from __future__ import annotations

from collections.abc import Iterable

from dwarven_smithy._engine.book.registry import BoundEffect
from dwarven_smithy._engine.extend.effects import Trigger
from dwarven_smithy._engine.extend.game import Game
from dwarven_smithy._engine.extend.position import Position
from dwarven_smithy._engine.table.working_copy import WorkingCopy
from dwarven_smithy._records import glimpses, zones
from dwarven_smithy._records.state import Copy
from dwarven_smithy._records.zones import Zone

# They count "up to 3 times", "3 times a game" and "every third time". A card is discarded with the
# last of its charges, but stays when the others run out.
CHARGES, USES, COUNTDOWN = COUNTERS = ("charges", "uses", "countdown")


def counter_name(sort: str, earlier: int) -> str:
    """Each of a card's sentences has its own counter, after so many `earlier` ones of its sort."""
    return f"{sort}-{earlier + 1}" if earlier else sort


def is_sentences_counter(name: str) -> bool:
    sort, _, number = name.partition("-")
    return sort in COUNTERS and (not number or number.isdecimal())


def spend_a_charge(game: Game, copy: Copy, name: str = CHARGES) -> None:
    game.add_counters(name, -1, copy)
    discard_if_spent(game, copy)


def discard_if_spent(game: Game, copy: Copy) -> None:
    names = (counter_name(CHARGES, n) for n in range(len(game.abilities(copy.card))))
    if not any(game.counters(name, copy) for name in names):
        game.discard(copy, game.zone_of(copy), copy.seat)


def _triggers(position: Position, card: str, ability: int, copy: Copy | None) -> list[BoundEffect]:
    """Those of one sentence, as they work through `copy`."""
    return [
        bound._replace(host=copy and copy[1:])
        for bound in position._board.book.registry.card_effects[card]
        if bound.ability == ability and isinstance(bound.effect, Trigger)
    ]


def give_back(game: Game, owner: int, card: str, ability: int, copy: Copy | None) -> None:
    """Take back the use of a "you may" that came to nothing."""
    game._board.give_back(_triggers(game, card, ability, copy)[0], owner)


def is_first_time(
    position: Position, owner: int, card: str, ability: int, copy: Copy | None
) -> bool:
    """Whether the sentence's last trigger, which only counts, is still unspent in this turn."""
    return not position._board.is_spent(_triggers(position, card, ability, copy)[-1], owner)


def note_as_idle(game: Game) -> None:
    """Keeps a trigger that only counts out of a simulation's figures of cards that worked."""
    if journal := game._board.journal:
        journal.used.pop()


def has_lost_track(position: Position) -> bool:
    return bool(position._this and position._this[0].has_lost_track)


def lose_track_of(game: Game, card: str) -> None:
    """Tells the other sentences that wait for this event that "it" is dealt with."""
    work = game._board
    work.triggered = tuple((b._replace(has_lost_track=True), event) for b, event in work.triggered)
    work.revise_pending(lambda record: record._losing_track_of(card))


def is_busy(game: Game) -> bool:
    """Whether anything else comes before a question that is asked now."""
    return bool(game._board.scheduled or game._board.triggered)


def hide_from_others(game: Game, deck: Zone, seat: int) -> None:
    """Others forget the top of the deck, or they could tell which card the seat keeps."""
    work = game._board
    location = deck.name, None
    work.glimpses = glimpses.edited(
        work.glimpses, location, lambda v, top: top if v == seat else ()
    )


def take_without_drawing(game: Game, card: str, deck: Zone, seat: int) -> None:
    work, drew = game._board, game._board.turn.drew
    game.move(card, deck, zones.HAND, seat)
    work.turn = work.turn._replace(drew=drew)


def could_hold(position: Position, seat: int) -> list[str]:
    """The cards that fit the backs of the seat's hand, which everyone sees."""
    book = position._board.book
    backs = book.backs(position._board.cards(zones.HAND, seat))
    return [card for card in book.copies if backs.get(book.deck_of[card])]


def after_paying(
    position: Position, seat: int, coins: int, cards: Iterable[tuple[Zone, str]], copy: Copy | None
) -> Position:
    """The position as it would be with a cost paid. Nothing reacts to that."""
    work = WorkingCopy(position._board)
    work.add_coins(seat, -coins)
    for zone, card in [*cards, (position.zone_of(copy), copy.card)] if copy else cards:
        piece = f"raw {card}" if f"raw {card}" in work.cards(zone, seat) else card
        work.take(zone, seat, piece, None, copy)
        work.put(zones.DISCARDS, None, card)
    trial: Position = work.book.new_position(work, position._plugin)
    return trial
