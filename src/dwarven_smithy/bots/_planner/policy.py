"""The base game's small decisions, by rule of thumb."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from dwarven_smithy._engine.book.rulebook import BareRules, rulebook_of
from dwarven_smithy._engine.book.shared_actions import DRAW_GUILD, DRAW_RESOURCE
from dwarven_smithy._records import zones
from dwarven_smithy._records.actions import Action, Dismiss, Sell
from dwarven_smithy._records.state import Cards
from dwarven_smithy.bots._planner.appraisal import appraisal_of
from dwarven_smithy.bots._planner.outlook import Outlook
from dwarven_smithy.bots._planner.style import Style

_TURNS_TO_TRAIN = 2.5


def pick_deck(
    rules: BareRules,
    style: Style,
    held: Iterable[str],
    helpers: Iterable[str],
    turns: float,
    guild_top: Cards = (),
    resource_top: Cards = (),
) -> Action:
    """Keep recipes and resources in proportion, and lean to a top card that is known to be good."""
    if turns < 2:
        return DRAW_RESOURCE
    taste, book, appraisal = style.appetite, rulebook_of(rules), appraisal_of(rules, style.rates)
    appetite = taste.base + taste.turn * turns
    for card in helpers:
        appetite += taste.discount * appraisal.discounts[card]
    for piece in held:
        card = book.id_of[piece]
        if card in book.prices:
            appetite += taste.resource
        elif book.kind_of[card] is zones.APPRENTICE and not appraisal.repays(
            rules, card, turns - _TURNS_TO_TRAIN
        ):
            appetite += taste.hopeless
        else:
            appetite += taste.guild_card
    for card in guild_top[:1]:
        appetite += 2 * (appraisal.margins.get(card, appraisal.margin / 2) / appraisal.margin - 1)
    for card in resource_top[:1]:
        appetite -= 2 * (appraisal.values[card] - appraisal.mean_resource) / appraisal.margin
    return DRAW_GUILD if appetite > 0 else DRAW_RESOURCE


def pick_helper(outlook: Outlook, actions: Sequence[Action]) -> Action:
    """Of the answers to a completed tool or apprentice, the one that gives up least."""
    holdings = outlook.player
    # A tool that awaits the answer lies first among the crafts.
    tools = (*holdings.tools, *(stack.card or "" for stack in holdings.crafts[:1]))

    def gain(action: Action) -> float:
        if isinstance(action, Sell):
            return outlook.sale(action.piece) - outlook.tool_service(action.piece, tools, held=True)
        return -outlook.service(action.card, held=True) if isinstance(action, Dismiss) else 0

    return max(actions, key=gain)
