"""The plugin that is always active. It brings the bundled abilities, and no rule of its own."""

from __future__ import annotations

from collections.abc import Iterable

from dwarven_smithy._content import deck_abilities, rival_abilities, scoring_abilities
from dwarven_smithy._content import journeyman_abilities as journeymen
from dwarven_smithy._content import trade_abilities as trade
from dwarven_smithy._content import workshop_abilities as workshop
from dwarven_smithy.plugin import Ability, Decision, hookimpl

name = "base"
version = 1

# These came after the first edition, so a table may use their words for a plugin's abilities.
# They declare no decisions, events or memory, which would enter the layout of every game.
LATER_ABILITIES: tuple[type[Ability], ...] = (
    *(workshop.Reclaim, workshop.SecondShift, trade.Polish, trade.Stipend, deck_abilities.Prospect),
    *(journeymen.Piecework, journeymen.Overtime, journeymen.Levy, journeymen.Scrounge),
    *(rival_abilities.Gossip, rival_abilities.Imitate),
    *(scoring_abilities.Tribute, scoring_abilities.Assortment),
)


@hookimpl
def smithy_abilities() -> Iterable[type[Ability]]:
    return (
        *(workshop.Discount, workshop.Limit, workshop.StandIn, workshop.Salvage),
        *(workshop.RefineMarket, workshop.QuickRefine),
        *(trade.Bonus, trade.Haggle, trade.Barter, trade.Toll, trade.FirstRefusal),
        *(deck_abilities.Delve, deck_abilities.Survey),
        *(scoring_abilities.RoyalFavour, scoring_abilities.Curate),
        *LATER_ABILITIES,
    )


@hookimpl
def smithy_decisions() -> Iterable[type[Decision]]:
    return workshop.Salvaging, trade.Brokering
