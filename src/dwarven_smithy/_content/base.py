"""The plugin that is always active. It brings the bundled abilities, and no rule of its own."""

from __future__ import annotations

from collections.abc import Iterable

from dwarven_smithy._content import deck_abilities, scoring_abilities
from dwarven_smithy._content import trade_abilities as trade
from dwarven_smithy._content import workshop_abilities as workshop
from dwarven_smithy.plugin import Ability, Decision, hookimpl

name = "base"
version = 1


@hookimpl
def smithy_abilities() -> Iterable[type[Ability]]:
    return (
        *(workshop.Discount, workshop.Limit, workshop.StandIn, workshop.Salvage),
        *(workshop.RefineMarket, workshop.QuickRefine),
        *(trade.Bonus, trade.Haggle, trade.Barter, trade.Toll, trade.FirstRefusal),
        *(deck_abilities.Delve, deck_abilities.Survey),
        *(scoring_abilities.RoyalFavour, scoring_abilities.Curate),
    )


@hookimpl
def smithy_decisions() -> Iterable[type[Decision]]:
    return workshop.Salvaging, trade.Brokering
