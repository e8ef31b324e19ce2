"""The phases of a turn, and the base game's decisions and steps."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cache
from typing import TYPE_CHECKING, Any

import attrs

from dwarven_smithy._api import zones
from dwarven_smithy._api.pending import Decision, Pending, Step
from dwarven_smithy._api.zones import Zone
from dwarven_smithy._engine.draft import Draft, inserted, without
from dwarven_smithy._engine.position import Position
from dwarven_smithy._records import events
from dwarven_smithy._records.actions import Action, Dismiss, Keep, Sell
from dwarven_smithy._records.cards import Piece
from dwarven_smithy._records.fields import CardId, Seen
from dwarven_smithy._records.state import Secrets, Stack, new_player

if TYPE_CHECKING:
    from dwarven_smithy._engine.game import Game


@attrs.frozen
class Acting(Decision):
    """The action phase. It stays on the stack until `end`."""

    seen_by = Seen.EVERYONE
    prompt = "Act, or end the phase"


@attrs.frozen
class Drawing(Decision):
    """The draw phase. It stays on the stack until it is moot."""

    seen_by = Seen.EVERYONE
    prompt = "Draw a card"

    def is_moot(self, position: Position) -> bool:
        limits, secrets = position._limits(self.seat), position._secrets
        return (
            position._taken >= limits.draws
            or len(position._players[self.seat]._hand) >= limits.hand
            or not (secrets.guild_deck or secrets.resource_deck)
        )


@attrs.frozen
class Beginning(Step):
    """The start of a phase, which had to wait for the triggers on it."""

    seen_by = Seen.EVERYONE

    def run(self, game: Game) -> None:
        begin_phase(game, self.seat)


@attrs.frozen
class Completing(Step):
    """Complete the seat's next craft."""

    seen_by = Seen.EVERYONE

    def run(self, game: Game) -> None:
        _complete_next(game, self.seat)


@attrs.frozen
class Keeping(Decision):
    """Keep or sell a new tool. Meanwhile it lies first among the crafts, with nothing under it."""

    seen_by = Seen.EVERYONE
    prompt = "Keep {tool}, or sell a tool?"
    tool: CardId

    def options(self, position: Position) -> Iterable[Action]:
        if position.has_room(zones.TOOLS, self.seat):
            return Keep(self.tool), Sell(Piece(self.tool))
        return [Sell(Piece(tool)) for tool in (self.tool, *position.cards(zones.TOOLS, self.seat))]

    def why_not(self, position: Position, action: Action) -> str | None:
        if action == Keep(self.tool):
            return f"you have no room for {self.tool}; sell it, or sell a kept tool to keep it"
        return None

    def resolve(self, game: Game, action: Action) -> None:
        seat, tools = self.seat, game.cards(zones.TOOLS, self.seat)
        sold = action.piece.card if isinstance(action, Sell) else None
        game._hold(seat, crafts=game._players[seat]._holdings.crafts[1:])
        if sold is not None:
            _sell_to_bank(game, seat, sold)
        if sold != self.tool:
            kept = inserted(tools if sold is None else without(tools, sold), self.tool)
            game._store(zones.TOOLS, seat, kept)
            game._tell(events.Kept, seat, card=self.tool)


@attrs.frozen
class Dismissing(Decision):
    """Discard one apprentice too many."""

    seen_by = Seen.EVERYONE
    prompt = "Dismiss an apprentice"

    def is_moot(self, position: Position) -> bool:
        return (
            position.size(zones.APPRENTICES, self.seat) <= position._limits(self.seat).apprentices
        )

    def options(self, position: Position) -> Iterable[Action]:
        return map(Dismiss, position.cards(zones.APPRENTICES, self.seat))

    def resolve(self, game: Game, action: Action) -> None:
        assert isinstance(action, Dismiss)
        game._take(zones.APPRENTICES, self.seat, action.card, None)
        game._discards += (action.card,)
        game._tell(events.Dismissed, self.seat, card=action.card)


BASE_PENDING = (Acting, Drawing, Beginning, Completing, Keeping, Dismissing)


@cache
def alone(record: type[Any], seat: int) -> tuple[Pending, ...]:
    """A stack of one base record, shared by all games."""
    return (record(seat),)


def begin_phase(game: Draft, seat: int) -> None:
    _, plugin, begin = game._book.phases[game._phase]
    if begin is not None:
        game._run(plugin, begin, game, seat, may_change=True)


def refine(game: Draft, seat: int, zone: Zone = zones.WORKSHOP, card: str | None = None) -> None:
    """Refine all raw cards of the zone, or one raw `card`."""
    book, pieces = game._book, game._contents(zone, seat)
    raw = [piece for piece in pieces if piece not in book.copies]
    if card is not None:
        raw = [piece for piece in raw if book.id_of[piece] == card][:1]
    if not raw:
        return
    after = list(pieces)
    for piece in raw:
        after[after.index(piece)] = book.refined[piece]
    game._store(zone, seat, tuple(sorted(after)))
    if game._hears(events.Refined, seat):
        cards = tuple(book.id_of[piece] for piece in raw)
        game._tell(events.Refined, seat, cards=cards, zone=zone.name)


def _begin_completing(game: Draft, seat: int) -> None:
    if game._players[seat]._holdings.crafts:
        game._pending += alone(Completing, seat)


def _begin_acting(game: Draft, seat: int) -> None:
    game._pending = alone(Acting, seat)


def _begin_drawing(game: Draft, seat: int) -> None:
    game._pending = alone(Drawing, seat)


BASE_PHASES = {
    "start": None,
    "refine": refine,
    "complete": _begin_completing,
    "act": _begin_acting,
    "draw": _begin_drawing,
    "end": None,
}

# Plugins' kinds complete after items and before King's items.
_COMPLETION_ORDER = {zones.APPRENTICE: 0, zones.TOOL: 1, zones.ITEM: 2, zones.KINGS_ITEM: 4}


def _complete_next(game: Draft, seat: int) -> None:
    book, crafts = game._book, game._players[seat]._holdings.crafts
    if not crafts:
        return
    ranks = [_COMPLETION_ORDER.get(book.kind_of[stack.card or ""], 3) for stack in crafts]
    at = ranks.index(min(ranks))
    stack, others = crafts[at], crafts[:at] + crafts[at + 1 :]
    card = stack.card or ""
    kind = book.kind_of[card]
    game._discards += stack.paid
    if others:
        game._pending += alone(Completing, seat)

    if kind is zones.TOOL:
        game._hold(seat, crafts=(Stack(card=card, paid=()), *others))
        game._pending += (Keeping(seat, card),)
    elif kind is zones.KINGS_ITEM:
        done = game._players[seat]._holdings.kings_items
        game._hold(seat, crafts=others, kings_items=(*done, stack))
    else:
        game._hold(seat, crafts=others)
        if kind is not zones.ITEM and (zone := kind.completes_to):
            placed = book.refined[card] if zone in (zones.WORKSHOP, zones.MARKET) else card
            game._put(zone, seat if zone.per_seat else None, placed, (*game.seats, None))
        if kind is zones.APPRENTICE:
            game._pending += alone(Dismissing, seat)

    game._tell(events.Completed, seat, card=card, paid=stack.paid, face_down=bool(stack.could_be))
    if kind is zones.ITEM:
        _sell_to_bank(game, seat, card)


def _sell_to_bank(game: Draft, seat: int, card: str) -> None:
    coins = game.value(seat, card)
    game._add_coins(seat, coins)
    game._discards += (card,)
    game._tell(events.SoldToBank, seat, card=card, coins=coins)


def draw_card(game: Draft, seat: int, deck: Zone) -> None:
    """Move the top card of a common pile, which has one, to the seat's hand."""
    guild, resource, chance, known, piles, memory = game._secrets
    if known or game._journal or deck in game._book.slots:
        card = game._contents(deck, None)[0]
        game._put(zones.HAND, seat, card, game._take(deck, None, card, (seat,)))
    else:
        # The same, without the general bookkeeping: one decision in seven is a draw.
        if deck is zones.GUILD_DECK:
            card, left = guild[0], guild[1:]
            game._secrets = Secrets(left, resource, chance, known, piles, memory)
        else:
            card, left = resource[0], resource[1:]
            game._secrets = Secrets(guild, left, chance, known, piles, memory)
        old = game._players[seat]
        game._players[seat] = new_player(
            old.coins, inserted(old._hand, card), old._workshop, old._market, old._holdings
        )
        game._note_draw(deck, emptied=not left)
    if game._hears(events.Drew, seat):
        game._emit(events.Drew(seat=seat, deck=game._book.parts.names[deck], card=card))
