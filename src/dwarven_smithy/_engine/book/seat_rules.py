"""The rules as they stand for one seat, compiled once for each combination of active cards."""

from __future__ import annotations

from collections.abc import Callable, Container, Mapping, Sequence
from math import floor
from typing import Any, NamedTuple

import attrs

from dwarven_smithy._engine.book.payments import RecipeBook
from dwarven_smithy._engine.book.registry import BoundEffect
from dwarven_smithy._records import zones
from dwarven_smithy._records.actions import Action
from dwarven_smithy._records.cards import Card
from dwarven_smithy._records.state import Limits

_NO_LIMIT = 2**29  # Python compares small integers the fastest.

STAGES = ("set", "add", "multiply", "at_least", "at_most")
LIMITED = {
    "hand": zones.HAND,
    "workshop": zones.WORKSHOP,
    "market": zones.MARKET,
    "apprentices": zones.APPRENTICES,
    "tools": zones.TOOLS,
    "draws": zones.DRAWS,
}


class CardInForce(NamedTuple):
    """A card whose abilities work: an active one, or one that a `Grant` names."""

    owner: int
    card: str
    # The active copy that it works through. A card that a hook grants has none, and "" here.
    host: str
    host_number: int


# The cards that affect one seat. Their owners are counted clockwise from that seat.
Influences = tuple[CardInForce, ...]


class Query(NamedTuple):
    """What a modifier's function is asked about."""

    owner: int
    """The seat that the modifier works for."""
    seat: int
    """The seat whose number it is."""
    card: Card | None
    """The card whose price or value it is; `None` for a limit."""


@attrs.define(eq=False)
class Menu:
    """What a seat can do at one sort of decision. Each function takes the board and the seat."""

    options: Callable[..., Sequence[Action]]
    # By class of action: refuses one, or carries it out.
    performers: Mapping[type, Callable[..., None]]
    # Raises the reason against an action that no performer takes.
    refuse: Callable[..., None]
    # Whether the decision is to be asked, now that its time has come. `None` is always. If it had
    # to list the options to tell, it gives them in place of `True`.
    is_due: Callable[..., bool | Sequence[Action]] | None = None
    # By class of action: carries out one that is known to be legal, with no checks.
    unchecked: Mapping[type, Callable[..., None]] = attrs.Factory(dict)
    # Whether the decision outlasts its answers, which then count as `taken`.
    stays: bool = False
    # The performers that run no plugin's code, and after which the decision is still due.
    quiet: Container[object] = ()
    # Carries out an action that has waited, given the interceptions that it is past.
    resume: Callable[..., None] = lambda *_: None
    # After so many actions, another menu takes over.
    most: int = _NO_LIMIT
    afterwards: Any = None
    # For telling a client what is unavailable: the options before prohibitions, and the offers.
    unrestricted: Callable[..., Sequence[Action]] = lambda *_: ()
    offers: Sequence[BoundEffect] = ()


@attrs.define(eq=False, repr=False)
class SeatRules:
    """The effects that bear on one seat, by sort, and what follows from them.

    `limits` and `recipe_book` are `None` where they depend on the position.
    """

    influences: Influences
    menus: Mapping[type, Menu]
    modifiers: Mapping[object, Sequence[BoundEffect]]
    triggers: Mapping[type, Sequence[BoundEffect]]
    interceptions: Mapping[type, Sequence[BoundEffect]]
    prohibitions: Sequence[BoundEffect]
    grants: Sequence[BoundEffect]
    # Whether any seat has a `Grant`.
    any_grants: bool
    # Whether one is a plugin's, which may read anything, and so is asked again after every step.
    # A bundled one reads only the active cards and who has left.
    grants_may_change: bool
    worths: Sequence[BoundEffect]
    scores: Sequence[BoundEffect]
    discounts: Sequence[BoundEffect]
    stand_ins: Sequence[BoundEffect]
    # By zone or quantity, each limit that does not depend on the position.
    fixed: Mapping[object, int] = attrs.Factory(dict)
    limits: Limits | None = None
    recipe_book: RecipeBook | None = None
    # The discounts and stand-ins that have a condition, and the recipes by which of them hold.
    conditional: Sequence[BoundEffect] = ()
    recipe_books: Mapping[tuple[bool, ...], RecipeBook] = attrs.Factory(dict)


def staged(
    number: Any, modifiers: Sequence[BoundEffect], ask: Callable[[BoundEffect, Any], Any]
) -> int:
    """Run `modifiers` over `number`, stage by stage. `ask` turns an amount into a number."""
    for stage in STAGES:
        for bound in modifiers:
            amount = getattr(bound.effect, stage)
            if amount is None or (amount := ask(bound, amount)) is None:
                continue
            if stage == "set":
                number = amount
                break
            if stage == "add":
                number += amount
            elif stage == "multiply":
                from fractions import Fraction  # Rarely needed, and slow to import.

                # Exact, so that the order of the factors cannot change the rounding.
                number *= Fraction(amount).limit_denominator(10_000)
            else:
                number = (max if stage == "at_least" else min)(number, amount)
    return max(0, floor(number))


def is_number(amount: Any) -> bool:
    """Whether `amount` is an int, a fraction or a finite float."""
    return hasattr(amount, "as_integer_ratio") and amount - amount == 0
