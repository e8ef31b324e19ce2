"""Sets up a position in a line or two, and plays on from it."""

from __future__ import annotations

import operator
from collections.abc import Iterable, Mapping
from typing import Any, TypedDict, Unpack

from dwarven_smithy._api import zones
from dwarven_smithy._api.pending import Memory
from dwarven_smithy._api.zones import Zone
from dwarven_smithy._engine.deal import checked_setup, dealt, run_setup_hooks
from dwarven_smithy._engine.draft import without
from dwarven_smithy._engine.game import Game
from dwarven_smithy._engine.play import apply, legal_actions
from dwarven_smithy._engine.position import Position
from dwarven_smithy._engine.turn import Acting, Drawing, alone
from dwarven_smithy._formats.notation import parse_action
from dwarven_smithy._records.actions import Action, End
from dwarven_smithy._records.cards import Piece
from dwarven_smithy._records.fields import Seen
from dwarven_smithy._records.state import State, Turn
from dwarven_smithy._records.words import brief, suggest
from dwarven_smithy._rules.rules import Rules, rules_or_default
from dwarven_smithy.errors import SmithyError

CardList = str | Iterable[str]


class _Seating(TypedDict, total=False):
    coins: int
    hand: CardList
    workshop: CardList
    market: CardList
    apprentices: CardList
    tools: CardList
    kings_items: CardList
    zones: Mapping[Zone, CardList]
    memory: Iterable[Memory]


_ZONES = {zone.name.replace("-", "_"): zone for zone in zones.BASE_ZONES if zone.per_seat}
# Where a plugin's set-up may have put a card, beside its own zones.
_SET_ASIDE = (zones.DISCARDS, zones.WAREHOUSE, zones.APPRENTICES, zones.TOOLS)


def arrange(
    rules: Rules | None = None,
    *,
    players: int = 2,
    seed: int = 0,
    turn: int = 1,
    warehouse: CardList = (),
    guild_deck: CardList = (),
    resource_deck: CardList = (),
    emptied: Iterable[Zone] = (),
    others: Mapping[int, _Seating] | None = None,
    **own: Unpack[_Seating],
) -> State:
    """A state at the start of seat 0's action phase, where players hold only what is named.

    Seat 0's keywords are ``coins``, ``hand``, ``workshop``, ``market``, ``apprentices``,
    ``tools``, ``kings_items``, ``zones`` (from a plugin's `Zone` to its cards) and ``memory``
    (`Memory` records). Cards are a list, or text such as ``"2 iron, raw ruby"``. Plugins' set-up
    runs first, without its decisions. What it put in a plugin's zone stays, unless the zone is
    named. The named cards are then taken from wherever they lie.

    :param seed: Fixes the decks, and the plugins' dice.
    :param turn: The number of the turn.
    :param guild_deck: Cards on top of the deck, first drawn first; likewise `resource_deck`.
    :param emptied: Zones whose other cards go to the discards, so that only the named are left.
    :param others: The same keywords as seat 0's, by seat: ``{1: {"market": "ruby"}}``.
    """
    game = dealt(checked_setup(rules_or_default(rules), players, seed, 0, (), ()))
    run_setup_hooks(game)
    for seat in game.seats:
        for zone in (zones.HAND, zones.WORKSHOP):
            for card in game.cards(zone, seat):
                game.move(card, zone, game._book.kind_of[card].deck, seat, bottom=True)

    wanted: list[tuple[Zone, int | None, CardList]] = [
        (zones.WAREHOUSE, None, warehouse),
        (zones.GUILD_DECK, None, guild_deck),
        (zones.RESOURCE_DECK, None, resource_deck),
    ]
    for seat, seating in {0: own, **(others or {})}.items():
        wanted += _seated(game, game._seat(seat), seating)
    for zone, owner, _ in wanted:
        # A named deck only gets a new top. Any other zone gives back what the set-up dealt it.
        if zone in game._book.extra_zones and zone not in game._book.decks:
            for card in game.cards(zone, owner):
                game.move(
                    card, zone, game._book.kind_of[card].deck, owner, bottom=True, over_limit=True
                )
    placed = [(zone, owner, _lifted(game, zone, cards)) for zone, owner, cards in wanted]
    for zone in emptied:
        for owner in game.seats if zone.per_seat else (None,):
            cards = game.cards(zone, owner)
            if zone is zones.KINGS_ITEMS and owner is not None:
                game._hold(owner, kings_items=())
            else:
                game._store(zone, owner, ())
            game._discards += cards
    for zone, owner, lifted in placed:
        is_pile = zone.seen_by is Seen.NOBODY
        for card in reversed(lifted) if is_pile else lifted:
            game._put(zone, owner, card)

    game._know(())
    game._turn = Turn(max(1, operator.index(turn)), 0, 0)
    game._phase, game._taken, game._pending = game._book.phase_numbers["act"], 0, alone(Acting, 0)
    return game._freeze()


def _seated(
    game: Game, seat: int, seating: Mapping[str, Any]
) -> Iterable[tuple[Zone, int | None, CardList]]:
    for key, value in seating.items():
        if key == "coins":
            game.pay(seat, game.coins(seat))
            game.gain(seat, value)
        elif key == "memory":
            for record in value:
                game.remember(record, seat if record.per_seat else None)
        elif key == "zones":
            yield from ((zone, game._owner(zone, seat), cards) for zone, cards in value.items())
        elif key in _ZONES:
            yield _ZONES[key], seat, value
        else:
            raise SmithyError(f"a seat has no {brief(key)}{suggest(key, _Seating.__annotations__)}")


def _lifted(game: Game, zone: Zone, cards: CardList) -> list[str]:
    """Take the named cards off the table, and return them as they will lie in `zone`."""
    book, lifted = game._book, []
    for name in _names(cards):
        piece = Piece(name)
        card = game._in_play(piece.card)
        if not book.fits(card, zone):
            raise SmithyError(f"the {zone.name} holds no {book.kind_of[card].name}, so not {card}")
        spots = [(book.kind_of[card].deck, None)] + [
            (other, owner)
            for other in (*book.extra_zones, *_SET_ASIDE)
            for owner in (game.seats if other.per_seat else (None,))
        ]
        spot = next((spot for spot in spots if card in game._contents(*spot)), None)
        if spot is None:
            raise SmithyError(
                f"the position needs more {card} than there are ({book.copies[card]})"
            )
        game._store(*spot, without(game._contents(*spot), card))
        is_place = zone in (zones.WORKSHOP, zones.MARKET)
        lifted.append((book.arriving if piece.raw else book.refined)[card] if is_place else card)
    return lifted


def _names(cards: CardList) -> list[str]:
    names: list[str] = []
    for entry in filter(str.strip, cards.split(",") if isinstance(cards, str) else cards):
        count, _, rest = entry.strip().partition(" ")
        names += [rest.strip()] * int(count) if count.isdecimal() else [entry.strip()]
    return names


def play(state: State, *actions: str | Action) -> State:
    """Apply actions, or their notation, one after another."""
    for action in actions:
        state = apply(state, _action(state, action))
    return state


def _action(state: State, action: str | Action) -> Action:
    return parse_action(action, state.rules) if isinstance(action, str) else action


def next_turn(state: State, seat: int = 0, *, answers: Iterable[str | Action] = ()) -> State:
    """Pass until the action phase of the seat's next turn.

    Everyone ends at once, and draws resources while there are any. Any other decision gets the
    first of `answers` that is legal, such as ``["decline"]``. It stops early at a decision that
    none of them answers, and when the game is over.
    """
    turn = Position(state).turn
    given = [_action(state, a) for a in ([answers] if isinstance(answers, str) else answers)]
    while not state.is_over:
        decision, legal = state._pending[-1], legal_actions(state)
        if type(decision) is Drawing:
            state = apply(state, legal[-1])
        elif type(decision) is Acting:
            if decision.seat == seat and state._turn.number > turn:
                break
            state = apply(state, End())
        elif fitting := [answer for answer in given if answer in legal]:
            state = apply(state, fitting[0])
        else:
            break
    return state
