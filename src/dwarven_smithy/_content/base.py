"""The plugin that is always active. It brings the bundled abilities, and no rule of its own."""

from __future__ import annotations

from collections.abc import Iterable

from dwarven_smithy._content import deck_abilities, rival_abilities, scoring_abilities
from dwarven_smithy._content import journeyman_abilities as journeymen
from dwarven_smithy._content import trade_abilities as trade
from dwarven_smithy._content import workshop_abilities as workshop
from dwarven_smithy._content.shorthands import SHORTHANDS
from dwarven_smithy.plugin import Ability, Decision, hookimpl

name = "base"
version = 1


@hookimpl
def smithy_abilities() -> Iterable[type[Ability]]:
    return (
        *SHORTHANDS,
        *(workshop.Discount, workshop.StandIn, workshop.Salvage, workshop.Reclaim),
        *(workshop.RefineMarket, workshop.QuickRefine, workshop.SecondShift),
        *(trade.Barter, trade.Toll, trade.FirstRefusal),
        *(deck_abilities.Delve, deck_abilities.Survey, deck_abilities.Prospect),
        *(journeymen.Piecework, journeymen.Overtime, journeymen.Levy, journeymen.Scrounge),
        *(rival_abilities.Gossip, rival_abilities.Imitate),
        *(scoring_abilities.Curate, scoring_abilities.Assortment),
    )


@hookimpl
def smithy_decisions() -> Iterable[type[Decision]]:
    return workshop.Salvaging, trade.Brokering
