"""Contracts: a common board of orders, each of which pays a bonus for one matching item."""

from collections.abc import Iterable

import attrs

from dwarven_smithy.events import Completed
from dwarven_smithy.plugin import (
    Ability,
    Card,
    CardId,
    Effect,
    Event,
    Game,
    Kind,
    Modifier,
    Quantity,
    Seen,
    Trigger,
    Zone,
)

DECK = Zone("contract-deck")
BOARD = Zone("contracts", seen_by=Seen.EVERYONE, limit=3)
KIND = Kind("contract", deck=DECK)
BONUS = Quantity("contract-bonus")


def _contract(name: str, wants: str, bonus: int, *, made_of: str = "") -> Card:
    condition = f" whose recipe names {made_of}" if made_of else ""
    text = f"Pays {bonus} for the next {wants} item{condition}."
    extra = {"made_of": made_of}
    return Card(name=name, kind="contract", type=wants, value=bonus, text=text, extra=extra)


CARDS = (
    _contract("Militia Muster", "weapon", 3),
    _contract("Border Patrol", "armour", 3),
    _contract("Shield Wall", "shield", 3),
    _contract("Harvest Fair", "mundane", 2),
    _contract("Tunnel Watch", "weapon", 4, made_of="iron"),
    _contract("Parade Dress", "armour", 5, made_of="copper"),
    _contract("Gate Wardens", "shield", 4, made_of="iron"),
    _contract("Wedding Gift", "mundane", 5, made_of="amber"),
)


@attrs.frozen(kw_only=True)
class ContractMet(Event):
    seen_by = Seen.EVERYONE
    says = "{seat} meets the contract {contract} with {item}"
    contract: CardId
    item: CardId


@attrs.frozen
class Commission(Ability):
    says = "Contracts pay you {coins} more."
    coins: int

    def effects(self) -> Iterable[Effect]:
        yield Modifier(BONUS, add=self.coins)


def fill_board(game: Game) -> None:
    while game.draw(game.turn_seat, DECK, to=BOARD):
        pass


def _matches(contract: Card, item: Card) -> bool:
    made_of = contract.extra.get("made_of")
    return contract.type == item.type and (not made_of or made_of in item.recipe)


def _meet_contract(game: Game, seat: int, event: Completed) -> None:
    assert event.card is not None  # Only what seats are told has secrets left out.
    item = game.card(event.card)
    met = [contract for contract in map(game.card, game.cards(BOARD)) if _matches(contract, item)]
    if met:
        best = max(met, key=lambda contract: contract.value)
        game.emit(ContractMet(seat=seat, contract=best.id, item=item.id))
        game.gain(seat, game.modified(BONUS, seat, best.value, best.id))
        game.discard(best.id, BOARD)
        fill_board(game)


# King's items meet no contract, because a bonus would give their secret away.
TRIGGER = Trigger(Completed, _meet_contract, cards=lambda card: card.is_a("item"))
