"""Equipment: crafted like an item, but then worn. It works while worn, and scores at the end."""

from collections.abc import Iterable

import attrs

from dwarven_smithy.actions import Choose
from dwarven_smithy.events import Completed
from dwarven_smithy.plugin import (
    GUILD_DECK,
    Action,
    Card,
    Decision,
    Game,
    Kind,
    Position,
    Score,
    Seen,
    Trigger,
    Zone,
)

WORN = Zone("equipment", seen_by=Seen.EVERYONE, per_seat=True, active=True, limit=2)
KIND = Kind("equipment", deck=GUILD_DECK, completes_to=WORN, discounted=True)


def _equipment(name: str, recipe: str, value: int, ability: str) -> Card:
    return Card(name=name, kind="equipment", copies=2, recipe=recipe, value=value, ability=ability)


CARDS = (
    _equipment("Deep Satchel", "2 copper", 4, "limit hand 1"),
    _equipment("Forge Gauntlets", "2 iron", 4, "bonus weapon 1; bonus shield 1"),
    _equipment("Guild Signet", "copper + silver", 5, "commission 2"),
)


@attrs.frozen
class Overloaded(Decision):
    """A craft completes even into a full zone, so then one piece has to go."""

    seen_by = Seen.EVERYONE
    answers = (Choose,)
    prompt = "Choose a piece of equipment to sell"

    def is_moot(self, position: Position) -> bool:
        limit = position.limit(WORN, self.seat)
        return limit is None or position.size(WORN, self.seat) <= limit

    def options(self, position: Position) -> Iterable[Action]:
        return map(Choose, position.cards(WORN, self.seat))

    def resolve(self, game: Game, action: Action) -> None:
        assert isinstance(action, Choose)
        game.gain(self.seat, game.value(self.seat, action.card))
        game.discard(action.card, WORN, self.seat)


def _check_load(game: Game, seat: int, event: Completed) -> None:
    game.ask(Overloaded(seat))


def _worth(position: Position, seat: int) -> int:
    return sum(position.card(card).value for card in position.cards(WORN, seat))


TRIGGER = Trigger(Completed, _check_load, cards=lambda card: card.is_a("equipment"))
SCORE = Score("equipment", _worth)
