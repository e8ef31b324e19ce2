"""Why a base action is refused. Messages use only what the acting seat knows."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterable

from dwarven_smithy._base.blame import qualified
from dwarven_smithy._base.words import brief, counted, listed, nearest, suggest
from dwarven_smithy._engine.book.payments import beyond
from dwarven_smithy._engine.table.board import Board
from dwarven_smithy._records.actions import Action, Craft
from dwarven_smithy._records.cards import Piece
from dwarven_smithy._records.phrases import Refusal
from dwarven_smithy._records.recipes import recipe_text
from dwarven_smithy._records.zones import RESOURCE_DECK, WORKSHOP
from dwarven_smithy.errors import IllegalActionError

_MOST_PAYMENTS_NAMED = 8


def refusal(action: Action, code: str, message: str, **facts: object) -> IllegalActionError:
    return IllegalActionError(message, code, action=action, **facts)


def plugins_refusal(action: Action, code: str, plugin: str, reason: object) -> IllegalActionError:
    if not isinstance(reason, Refusal):
        return refusal(action, code, str(reason), plugin=plugin)
    # `describe` words the error anew from the template, which is not one of its facts.
    facts = {**reason.facts, "reason": qualified(plugin, reason.code), "_template": reason.template}
    return IllegalActionError(str(reason), code, action=action, plugin=plugin, **facts)


def not_an_action(thing: object) -> IllegalActionError:
    cure = "choose one of legal_actions(state)"
    if isinstance(thing, str):
        cure = "read text with parse_action(text, rules)"
    return IllegalActionError(f"{brief(thing)} is not an action; {cure}", "not-an-action")


def not_listed(action: Action, code: str, why: str, legal: Iterable[Action]) -> IllegalActionError:
    """For when the best help is what would be legal."""
    choices = [str(choice) for choice in legal]
    return refusal(action, code, f"{why}{suggest(str(action), choices)}")


def absent(
    board: Board, action: Action, card: str, zone: str, cards: Collection[str]
) -> IllegalActionError:
    book, id = board.book, Piece(card).card
    if id not in book.all_cards:
        near = suggest(id, book.all_cards)
        return refusal(action, "unknown-card", f"no card has the id {brief(id)}{near}", card=id)
    place = f"{'the' if zone == 'warehouse' else 'your'} {zone}"
    other = next((Piece(held) for held in cards if Piece(held).card == id), None)
    if other is not None:
        hint = f"; its {id} is {'raw' if other.raw else 'not raw'}, so write {str(other)!r}"
    else:
        alike = nearest(card, cards)
        hint = f"; did you mean {str(alike)!r}?" if alike else ""
    return refusal(action, f"not-in-{zone}", f"{place} has no {card}{hint}", card=str(card))


def full(action: Action, zone: str, limit: int) -> IllegalActionError:
    message = f"your {zone} is full, with a limit of {limit}"
    return refusal(action, f"{zone}-full", message, limit=limit)


def unpaid(board: Board, seat: int, action: Craft) -> IllegalActionError:
    book, card = board.book, action.card
    if book.kind_of[card].completes_to is None:
        why = "is a resource, so it " if book.kind_of[card].deck is RESOURCE_DECK else ""
        return refusal(action, "not-craftable", f"{card} {why}cannot be crafted", card=card)
    stock = board.refined(seat)
    payments = board.payments(seat, card, stock)
    if payments:
        named = [recipe_text(payment) for payment in payments[:_MOST_PAYMENTS_NAMED]]
        if unnamed := len(payments) - len(named):
            named.append(counted(unnamed, "other payment"))
        ways = listed(named, "or")
        message = f"{card} is paid with {ways}, not {brief(recipe_text(action.paid))}"
        return refusal(action, "wrong-payment", message, card=card, payments=payments)
    workshop = Counter(board.cards(WORKSHOP, seat))
    # Of the recipes that the discounts leave, name the one nearest to what the player meant to pay.
    recipe, _ = board.recipe_book(seat).bills[card].nearest(stock, beyond(action.paid, stock))
    for resource, needed in Counter(recipe).items():
        refined, raw = workshop[Piece(resource)], workshop[Piece(f"raw {resource}")]
        if refined < needed:
            has = f"{refined}, and {raw} raw" if raw else f"{refined}"
            return refusal(
                action,
                "missing-resources",
                f"{card} needs {needed} refined {resource}; your workshop has {has}",
                **dict(card=card, resource=resource, needed=needed, refined=refined, raw=raw),
            )
    message = f"a plugin allows no payment for {card} now"
    return refusal(action, "wrong-payment", message, card=card, payments=())
