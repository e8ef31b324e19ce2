"""The numbers and choices of the rules."""

from __future__ import annotations

from typing import Any, Literal, get_args

import attrs

from dwarven_smithy._base.words import brief, exact, suggest, whole
from dwarven_smithy.errors import RulesError

MAX_PLAYERS = 16
# The rulings of a new game. A stored one keeps its own, so a changed ruling takes a new number.
# 2: the cards of a seat that has left stop working, and a team resigns together.
# 3: sentences are read strictly, and are played as docs/reference/sentences.md says.
RULINGS = 3
# The edition whose options are the defaults below, and whose cards `Rules()` deals.
DEFAULT_EDITION = 2

Variant = Literal["full", "starter"]
LastRound = Literal["equal-turns", "one-more-turn"]


def _plain(value: object) -> object:
    """Enums and NumPy's integers would not be saved as what they stand for."""
    if isinstance(value, str):
        return exact(value)
    return value if (number := whole(value)) is None else number


def _number(default: int, least: int, most: int = 1_000) -> Any:
    def check(_: object, option: attrs.Attribute[int], value: object) -> None:
        if type(value) is not int or not least <= value <= most:
            near = ""
            if type(value) is int:
                near = f"; the nearest is {min(max(value, least), most)}"
            raise RulesError(
                f"{option.name} must be a whole number from {least} to {most:,}, "
                f"not {brief(value)}{near}",
                option=option.name,
            )

    return attrs.field(default=default, converter=_plain, validator=check)


def _choice(*choices: str) -> Any:
    def check(_: object, option: attrs.Attribute[str], value: object) -> None:
        if not isinstance(value, str) or value not in choices:
            raise RulesError(
                f"{brief(value)} is no {option.name}{suggest(value, choices)}", option=option.name
            )

    return attrs.field(default=choices[0], converter=_plain, validator=check)


@attrs.frozen(kw_only=True)
class Options:
    variant: Variant = _choice(*get_args(Variant))  # noqa: RUF009 - it gives a field
    """``full`` plays the sets ``core`` and ``full``; ``starter`` plays ``core`` and ``starter``."""
    last_round: LastRound = _choice(*get_args(LastRound))  # noqa: RUF009
    """``equal-turns`` first finishes the round; ``one-more-turn`` gives everyone just one more."""
    min_players: int = _number(2, 1, MAX_PLAYERS)
    """The fewest players."""
    max_players: int = _number(4, 1, MAX_PLAYERS)
    """The most players."""
    starting_coins: int = _number(15, 0, 1_000_000)
    """Each player's coins at set-up."""
    starting_workshop: int = _number(4, 0)
    """Resources dealt to each workshop."""
    starting_resources: int = _number(4, 0)
    """Resources dealt to each hand."""
    starting_guild_cards: int = _number(2, 0)
    """Guild cards dealt to each hand."""
    hand_limit: int = _number(6, 1)
    """Drawing stops at this many cards."""
    workshop_size: int = _number(7, 1)
    """Places in a workshop."""
    market_size: int = _number(4, 0)
    """Places in a market."""
    warehouse_size: int = _number(4, 0)
    """Places in the warehouse."""
    apprentice_limit: int = _number(2, 0)
    """Active apprentices."""
    tool_limit: int = _number(2, 0)
    """Kept tools."""
    draw_limit: int = _number(4, 0)
    """Cards drawn in a turn."""
    kings_items_to_end: int = _number(4, 1)
    """Completed King's items that trigger the last round."""
    action_limit: int = _number(100, 1, 100_000)
    """Actions in one action phase, after which only ``end`` is legal."""
    stall_rounds: int = _number(5, 1)
    """Rounds in a row with no card drawn that trigger the last round."""

    def __attrs_post_init__(self) -> None:
        if self.min_players > self.max_players:
            raise RulesError(
                f"min_players ({self.min_players}) is above max_players ({self.max_players})",
                option="min_players",
            )


OPTION_NAMES = tuple(field.name for field in attrs.fields(Options))
