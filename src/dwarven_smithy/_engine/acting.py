"""The base actions. Each rule first refuses what is illegal, and then does the rest."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from dwarven_smithy._api import zones
from dwarven_smithy._engine.draft import Draft, inserted, without
from dwarven_smithy._engine.perks import Perks
from dwarven_smithy._engine.refusals import absent, full, refusal, unpaid
from dwarven_smithy._engine.turn import Acting, draw_card
from dwarven_smithy._records import actions, events
from dwarven_smithy._records.actions import Action
from dwarven_smithy._records.cards import Piece
from dwarven_smithy._records.state import Cards, Pieces, Player, Stack, new_player
from dwarven_smithy._records.words import brief, counted
from dwarven_smithy.errors import SmithyError


def _placed(
    game: Draft, seat: int, perks: Perks, action: Any, piece: Piece
) -> tuple[Pieces, Pieces]:
    """The seat's workshop and market, with `piece` in a free place of `action.to`."""
    player, limits = game._players[seat], perks.limits or game._limits(seat)
    workshop, market = player._workshop, player._market
    if action.to == "market":
        if len(market) >= limits.market:
            raise full(action, "market", limits.market)
        return workshop, inserted(market, piece)
    if len(workshop) + len(player._holdings.crafts) >= limits.workshop:
        raise full(action, "workshop", limits.workshop)
    return inserted(workshop, piece), market


def _play(game: Draft, seat: int, player: Player, perks: Perks, action: actions.Play) -> None:
    card = action.card
    if card not in player._hand:
        raise absent(game, action, card, "hand", player._hand)
    workshop, market = _placed(game, seat, perks, action, game._book.arriving[card])
    hand = without(player._hand, card)
    game._players[seat] = new_player(player.coins, hand, workshop, market, player._holdings)
    if game._secrets.glimpses:
        game._forget_in_hand(zones.HAND, seat, card, None, ())
    if game._journal or events.Played in perks.triggers:
        game._emit(events.Played(seat=seat, card=card, to=action.to))


def _move(game: Draft, seat: int, player: Player, perks: Perks, action: actions.Move) -> None:
    piece = action.piece
    if action.to == "market":
        if piece not in player._workshop:
            raise absent(game, action, piece, "workshop", player._workshop)
        workshop, market = _placed(game, seat, perks, action, piece)
        workshop = without(workshop, piece)
    else:
        if piece not in player._market:
            raise absent(game, action, piece, "market", player._market)
        workshop, market = _placed(game, seat, perks, action, piece)
        market = without(market, piece)
    game._players[seat] = new_player(player.coins, player._hand, workshop, market, player._holdings)
    if game._journal or events.Moved in perks.triggers:
        game._emit(events.Moved(seat=seat, piece=piece, to=action.to))


def _swap(game: Draft, seat: int, player: Player, perks: Perks, action: actions.Swap) -> None:
    workshop, market, holdings = player._workshop, player._market, player._holdings
    limits = perks.limits or game._limits(seat)
    if len(market) < limits.market or len(workshop) + len(holdings.crafts) < limits.workshop:
        message = "a swap needs both your market and your workshop to be full; move a card instead"
        raise refusal(action, "not-both-full", message)
    if action.market not in market:
        raise absent(game, action, action.market, "market", market)
    if action.workshop not in workshop:
        raise absent(game, action, action.workshop, "workshop", workshop)
    if action.market == action.workshop:
        raise refusal(action, "same-card", "the two cards of a swap must differ")
    workshop = inserted(without(workshop, action.workshop), action.market)
    market = inserted(without(market, action.market), action.workshop)
    game._players[seat] = new_player(player.coins, player._hand, workshop, market, holdings)
    if game._journal or events.Swapped in perks.triggers:
        game._emit(events.Swapped(seat=seat, market=action.market, workshop=action.workshop))


def _discard(game: Draft, seat: int, player: Player, perks: Perks, action: actions.Discard) -> None:
    if action.piece not in player._market:
        raise absent(game, action, action.piece, "market", player._market)
    card, market = game._book.id_of[action.piece], without(player._market, action.piece)
    game._players[seat] = new_player(
        player.coins, player._hand, player._workshop, market, player._holdings
    )
    game._discards += (card,)
    if game._journal or events.Discarded in perks.triggers:
        game._emit(events.Discarded(seat=seat, card=card, source="market"))


def _sell(game: Draft, seat: int, player: Player, perks: Perks, action: actions.Sell) -> None:
    if action.piece not in player._market:
        raise absent(game, action, action.piece, "market", player._market)
    card = game._book.card_of[action.piece]
    if card.id not in game._book.prices:
        message = f"the warehouse takes only resources; {card.id} can be crafted or discarded"
        raise refusal(action, "not-a-resource", message, card=card.id)
    coins = game._modified(zones.VALUE, seat, card.value, card) if perks.modifiers else card.value
    market = without(player._market, action.piece)
    game._players[seat] = new_player(
        player.coins + coins, player._hand, player._workshop, market, player._holdings
    )
    game._warehouse += (card.id,)
    if game._journal or events.Sold in perks.triggers:
        game._emit(events.Sold(seat=seat, card=card.id, coins=coins))
    game._trim_warehouse(seat)


def _buy(game: Draft, seat: int, player: Player, perks: Perks, action: actions.Buy) -> None:
    if action.card not in game._warehouse:
        raise absent(game, action, action.card, "warehouse", game._warehouse)
    card = game._book.card_of[action.card]
    price = game._modified(zones.PRICE, seat, card.price, card) if perks.modifiers else card.price
    if price > player.coins:
        message = f"{card.id} costs {counted(price, 'coin')}; you have {player.coins}"
        raise refusal(
            action, "not-enough-coins", message, card=card.id, price=price, coins=player.coins
        )
    workshop, market = _placed(game, seat, perks, action, game._book.arriving[card.id])
    game._players[seat] = new_player(
        player.coins - price, player._hand, workshop, market, player._holdings
    )
    game._warehouse = without(game._warehouse, card.id)
    if game._journal or events.Bought in perks.triggers:
        game._emit(events.Bought(seat=seat, card=card.id, to=action.to, coins=price))


_SOURCES = {"hand": zones.HAND, "market": zones.MARKET, "workshop": zones.WORKSHOP}


def _craft(game: Draft, seat: int, player: Player, perks: Perks, action: actions.Craft) -> None:
    card, source = action.card, _SOURCES[action.source]
    held = game._contents(source, seat)
    if card not in held or card not in game._book.copies:
        raise absent(game, action, card, action.source, held)
    refined = game._refined(seat)
    if action.paid not in game._payments(seat, card, refined):
        raise unpaid(game, seat, action)
    could_be: Cards = ()
    if source is zones.HAND and game._book.kind_of[card] is zones.KINGS_ITEM:
        could_be = _kings_items_for(game, seat, action.paid, refined)
    game._store(source, seat, without(held, card))
    if source is zones.HAND and game._secrets.glimpses:
        game._forget_in_hand(source, seat, card, (seat,) if could_be else None, could_be)
    stack_craft(game, seat, Stack(card=card, paid=action.paid, could_be=could_be), action.source)


def _kings_items_for(game: Draft, seat: int, paid: Cards, refined: Cards) -> Cards:
    """What onlookers can work out about a face-down card. Later discounts must not change it."""
    if not game._book.payment_hooks:
        return game._terms(seat).kings_items_for[paid]
    return tuple(k for k in game._book.kings_items if paid in game._payments(seat, k, refined))


def stack_craft(game: Draft, seat: int, stack: Stack, source: str) -> None:
    """Put a card that has left `source` on its payment."""
    player = game._players[seat]
    workshop = player._workshop
    for resource in stack.paid:
        workshop = without(workshop, resource)
    holdings = player._holdings._replace(crafts=(*player._holdings.crafts, stack))
    game._players[seat] = new_player(player.coins, player._hand, workshop, player._market, holdings)
    if game._hears(events.Crafted, seat):
        game._emit(
            events.Crafted(
                seat=seat,
                card=stack.card,
                paid=stack.paid,
                face_down=bool(stack.could_be),
                source=source,
            )
        )


def _end(game: Draft, seat: int, player: Player, perks: Perks, action: actions.End) -> None:
    # The phase's own decision is always at the bottom of the stack.
    if not game._pending or type(game._pending[0]) is not Acting:
        raise refusal(action, "wrong-decision", "this is not the action phase")
    game._pending = game._pending[1:]


def _draw(game: Draft, seat: int, player: Player, perks: Perks, action: actions.Draw) -> None:
    if action.deck == "guild":
        deck, cards = zones.GUILD_DECK, game._secrets.guild_deck
    else:
        deck, cards = zones.RESOURCE_DECK, game._secrets.resource_deck
    if not cards:
        raise refusal(action, "deck-empty", f"the {action.deck} deck is empty", deck=action.deck)
    draw_card(game, seat, deck)


Rule = Callable[[Draft, int, Player, Perks, Any], None]

ACT_RULES: dict[type, Rule] = {
    actions.Play: _play,
    actions.Move: _move,
    actions.Swap: _swap,
    actions.Discard: _discard,
    actions.Sell: _sell,
    actions.Buy: _buy,
    actions.Craft: _craft,
    actions.End: _end,
}
DRAW_RULES: dict[type, Rule] = {actions.Draw: _draw}


def perform(game: Draft, seat: int, action: Action) -> None:
    rule = ACT_RULES.get(type(action)) or DRAW_RULES.get(type(action))
    if rule is None:
        raise SmithyError(f"{brief(action)} is not Draw or a base action of the action phase")
    rule(game, seat, game._players[seat], game._perks(seat), action)
