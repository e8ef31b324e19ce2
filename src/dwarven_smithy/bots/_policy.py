"""The base game's small decisions, by rule of thumb."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from dwarven_smithy._engine.shared_actions import DRAW_GUILD, DRAW_RESOURCE
from dwarven_smithy._records.actions import Action, Dismiss, Sell
from dwarven_smithy._records.state import Cards
from dwarven_smithy.bots._appraisal import appraisal_of
from dwarven_smithy.bots._outlook import Outlook, Style

if TYPE_CHECKING:
    from dwarven_smithy._engine.rulebook import Rulebook


def pick_deck(
    book: Rulebook,
    style: Style,
    held: Iterable[str],
    turns: float,
    guild_top: Cards = (),
    resource_top: Cards = (),
) -> Action:
    """Keep recipes and resources in proportion, and lean to a top card that is known to be good."""
    if turns < 2:
        return DRAW_RESOURCE
    appetite, resources, id_of = style.guild_cards, book.prices, book.id_of
    for piece in held:
        appetite += style.guild_cards_a_resource if id_of[piece] in resources else -1
    if guild_top or resource_top:
        appraisal = appraisal_of(book)
        for card in guild_top[:1]:
            appetite += 2 * (
                appraisal.margins.get(card, appraisal.margin / 2) / appraisal.margin - 1
            )
        for card in resource_top[:1]:
            appetite -= 2 * (appraisal.values[card] - appraisal.mean_resource) / appraisal.margin
    return DRAW_GUILD if appetite > 0 else DRAW_RESOURCE


def pick_helper(outlook: Outlook, actions: Sequence[Action]) -> Action:
    """Of the answers to a completed tool or apprentice, the one that gives up least."""

    def gain(action: Action) -> float:
        if isinstance(action, Sell):
            return outlook.sale(action.piece) - outlook.service(action.piece)
        return -outlook.service(action.card) if isinstance(action, Dismiss) else 0

    return max(actions, key=gain)
