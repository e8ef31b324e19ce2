"""Sets up a position in a line or two, and plays on from it."""

from __future__ import annotations

import operator
from collections.abc import Iterable, Mapping
from itertools import product
from typing import Any, TypedDict, Unpack

from dwarven_smithy._api import (
    Rules,
    State,
    apply,
    frozen,
    legal_actions,
    turned_to,
)
from dwarven_smithy._base.blame import BASE
from dwarven_smithy._base.words import brief, suggest
from dwarven_smithy._build.rules import rules_for_a_new_game
from dwarven_smithy._engine.book.rulebook import rulebook_of
from dwarven_smithy._engine.table.board import board_of, checked_seat
from dwarven_smithy._engine.table.working_copy import WorkingCopy
from dwarven_smithy._engine.turn.action_phase import Acting
from dwarven_smithy._engine.turn.base_rules import Drawing
from dwarven_smithy._engine.turn.deal import checked_setup, dealt, run_setup_hooks
from dwarven_smithy._language.notation import parse_action
from dwarven_smithy._records import zones
from dwarven_smithy._records.actions import Action, End
from dwarven_smithy._records.cards import Piece, author_of
from dwarven_smithy._records.fields import Seen
from dwarven_smithy._records.state import Stack, Turn
from dwarven_smithy._records.zones import Zone
from dwarven_smithy.errors import SmithyError
from dwarven_smithy.plugin import Memory, Position

CardList = str | Iterable[str]


class _Seating(TypedDict, total=False):
    coins: int
    hand: CardList
    workshop: CardList
    market: CardList
    apprentices: CardList
    tools: CardList
    kings_items: CardList
    crafts: CardList
    zones: Mapping[Zone, CardList]
    memory: Iterable[Memory]
    counters: Mapping[str, Mapping[str, int]]


_ZONES = {name: zone for zone, name in zones.FIELD_NAMES.items() if zone.per_seat}
# Where a plugin's set-up may have put a card, beside its own zones.
_SET_ASIDE = (zones.DISCARDS, zones.WAREHOUSE, zones.APPRENTICES, zones.TOOLS)


def arrange(
    rules: Rules | None = None,
    *,
    players: int = 2,
    seed: int = 0,
    turn: int = 1,
    turns_left: int | None = None,
    warehouse: CardList = (),
    discards: CardList = (),
    guild_deck: CardList = (),
    resource_deck: CardList = (),
    emptied: Iterable[Zone] = (),
    others: Mapping[int, _Seating] | None = None,
    **own: Unpack[_Seating],
) -> State:
    """A state at the start of seat 0's action phase, where players hold only what is named.

    Seat 0's keywords are ``coins``, ``hand``, ``workshop``, ``market``, ``apprentices``,
    ``tools``, ``kings_items``, ``crafts``, ``zones`` (from a plugin's `Zone` to its cards),
    ``memory`` (`Memory` records) and ``counters`` (``{"flint": {"charges": 1}}``, for each active
    copy). Cards are a list, or text such as ``"2 iron, raw ruby"``.
    Plugins' set-up runs first, without its decisions. What it put in a plugin's zone stays, unless
    the zone is named. The named cards are then taken from wherever they lie.

    :param seed: Fixes the decks, and the plugins' dice.
    :param turn: The number of the turn. The first player is the seat that makes it seat 0's.
    :param turns_left: Makes it the last round, with so many turns after this one.
    :param crafts: Unfinished crafts, each on its printed recipe. King's items lie face down.
    :param guild_deck: Cards on top of the deck, first drawn first; likewise `resource_deck`.
    :param emptied: Zones whose other cards go to the discards, so that only the named are left.
    :param others: The same keywords as seat 0's, by seat: ``{1: {"market": "ruby"}}``.
    """
    setup = checked_setup(rules_for_a_new_game(rules), players, seed, 0, (), ())
    turn = max(1, operator.index(turn))
    first_player = (1 - turn) % len(setup.names)
    work = WorkingCopy(dealt(setup._replace(first_player=first_player)))
    run_setup_hooks(work)
    for seat in work.seats:
        _return_to_decks(work, zones.HAND, seat)
        _return_to_decks(work, zones.WORKSHOP, seat)

    wanted: list[tuple[Zone, int | None, CardList]] = [
        (zones.WAREHOUSE, None, warehouse),
        (zones.DISCARDS, None, discards),
        (zones.GUILD_DECK, None, guild_deck),
        (zones.RESOURCE_DECK, None, resource_deck),
    ]
    seatings = {
        checked_seat(s, len(work.names)): it for s, it in {0: own, **(others or {})}.items()
    }
    for seat, seating in seatings.items():
        wanted += _seated(work, seat, seating)
    for zone, owner, _ in wanted:
        # A named deck only gets a new top. Any other zone gives back what the set-up dealt it.
        if zone in rulebook_of(work.rules).extra_zones and zone not in work.book.decks:
            _return_to_decks(work, zone, owner)
    placed = [(zone, owner, _lifted(work, zone, cards)) for zone, owner, cards in wanted]
    for seat, seating in seatings.items():
        _begin_crafts(work, seat, seating.get("crafts", ()))
    for zone in emptied:
        for owner in work.owners(zone):
            for card in _cards(work, zone, owner):
                work.take(zone, owner, card, None)
                work.put(zones.DISCARDS, None, work.book.id_of[card])
    for zone, owner, lifted in placed:
        is_pile = zone.seen_by is Seen.NOBODY
        for card in reversed(lifted) if is_pile else lifted:
            work.put(zone, owner, card)
    for seat, seating in seatings.items():
        for card, counts in seating.get("counters", {}).items():
            _set_counters(work, seat, work.book.in_play(card), counts)

    work.glimpses = work.triggered = work.scheduled = ()
    work.turn = Turn(turn, 0, first_player)
    if turns_left is not None:
        if type(turns_left) is not int or not 0 <= turns_left <= 2 * len(work.names):
            raise SmithyError(f"a last round cannot have {brief(turns_left)} turns left")
        work.turn = work.turn._replace(ending="stalled", turns_left=turns_left)
    # A plugin may have taken the action phase out of the turn.
    work.phase, *_ = work.book.phase_numbers.get("act", [0])
    work.taken, work.pending = 0, (Acting(0),)
    work.find_seat_rules()
    return frozen(work)


def _begin_crafts(work: WorkingCopy, seat: int, cards: CardList) -> None:
    book = work.book
    for card in _lifted(work, zones.HAND, cards):
        if card not in book.craftable:
            raise SmithyError(f"{card} cannot be crafted")
        paid = tuple(_lifted(work, zones.HAND, book.card_of[card].recipe))
        alike = tuple(k for k in book.kings_items if book.card_of[k].recipe == paid)
        stack = Stack(card=card, paid=paid, could_be=alike if card in alike else ())
        work.store_crafts(seat, (*work.crafts[seat], stack))


def _set_counters(work: WorkingCopy, seat: int, card: str, counts: Mapping[str, int]) -> None:
    game = work.book.new_game(work, author_of(work.book.card_of[card]))
    copies = [copy for copy in work.copies(seat) if copy.card == card]
    if not copies:
        raise SmithyError(f"seat {seat} has no active {card} to put counters on")
    for copy, (name, count) in product(copies, counts.items()):
        game.add_counters(name, count - game.counters(name, copy), copy)


def _cards(work: WorkingCopy, zone: Zone, owner: int | None) -> list[str]:
    work.book.new_position(work, BASE).size(zone, owner)  # Refuses what is no zone of these rules.
    cards = work.cards(zone, owner)
    return sorted(cards, key=work.book.id_of.__getitem__) if zone in zones.HOLD_PIECES else cards


def _return_to_decks(work: WorkingCopy, zone: Zone, owner: int | None) -> None:
    for card in _cards(work, zone, owner):
        work.take(zone, owner, card, None)
        work.put(work.book.kind_of[card].deck, None, work.book.id_of[card], bottom=True)


def _seated(
    work: WorkingCopy, seat: int, seating: Mapping[str, Any]
) -> Iterable[tuple[Zone, int | None, CardList]]:
    game = work.book.new_game(work, BASE)
    for key, value in seating.items():
        if key == "coins":
            if type(value) is not int or value < 0:
                raise SmithyError(
                    f"coins are a whole number that is not negative, not {brief(value)}"
                )
            work.add_coins(seat, value - work.coins[seat])
        elif key == "memory":
            for record in value:
                game.remember(record, seat if record.per_seat else None)
        elif key == "zones":
            for zone, cards in value.items():
                game.size(zone, seat)  # Refuses what is no zone of these rules.
                yield zone, seat if zone.per_seat else None, cards
        elif key in _ZONES:
            yield _ZONES[key], seat, value
        elif key not in ("crafts", "counters"):
            raise SmithyError(f"a seat has no {brief(key)}{suggest(key, _Seating.__annotations__)}")


def _lifted(work: WorkingCopy, zone: Zone, cards: CardList) -> list[str]:
    """Take the named cards off the table, and return them as they will lie in `zone`."""
    book, lifted = work.book, []
    spare = [
        (z, owner)
        for z in (*rulebook_of(work.rules).extra_zones, *_SET_ASIDE)
        for owner in work.owners(z)
    ]
    for name in _names(cards):
        piece = Piece(name)
        card = book.in_play(piece.card)
        if not book.fits(card, zone):
            raise SmithyError(f"the {zone.name} holds no {book.kind_of[card].name}, so not {card}")
        locations = [(book.kind_of[card].deck, None), *spare]
        location = next((location for location in locations if card in work.cards(*location)), None)
        if location is None:
            raise SmithyError(
                f"the position needs more {card} than there are ({book.copies[card]})"
            )
        work.take(*location, card, None)
        is_place = zone in zones.HOLD_PIECES
        lifted.append((book.arriving if piece.raw else book.refined)[card] if is_place else card)
    return lifted


def _names(cards: CardList) -> list[str]:
    names: list[str] = []
    for entry in filter(str.strip, cards.split(",") if isinstance(cards, str) else cards):
        count, _, rest = entry.strip().partition(" ")
        names += [rest.strip()] * int(count) if count.isdecimal() else [entry.strip()]
    return names


def play(state: State, *actions: str | Action | tuple[int, str | Action]) -> State:
    """Apply actions, or their notation, one after another.

    Where seats decide at once, a pair such as ``(2, "decline")`` says whose answer it is.
    """
    for action in actions:
        if isinstance(action, tuple):
            seat, action = action
            if seat not in state.waiting:
                raise SmithyError(f"seat {brief(seat)} is not asked now; {state.waiting} are")
            state = turned_to(state, seat)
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
        decision, legal = board_of(state).pending[-1], legal_actions(state)
        if type(decision) is Drawing:
            state = apply(state, legal[-1])
        elif type(decision) is Acting:
            if decision.seat == seat and board_of(state).turn.number > turn:
                break
            state = apply(state, End())
        elif fitting := [answer for answer in given if answer in legal]:
            state = apply(state, fitting[0])
        else:
            break
    return state
