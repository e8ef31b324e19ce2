"""The plugin that is always active. It brings the bundled abilities, and no rule of its own."""

from __future__ import annotations

from collections.abc import Iterable

from dwarven_smithy._content import coin_abilities as coins
from dwarven_smithy._content import deck_abilities
from dwarven_smithy._content import journeyman_abilities as journeymen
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
        *(coins.Barter, coins.Toll, coins.FirstRefusal),
        *(deck_abilities.Delve, deck_abilities.Survey, deck_abilities.Prospect),
        *(journeymen.Piecework, journeymen.Overtime, journeymen.Levy, journeymen.Scrounge),
        *(coins.Gossip, coins.Imitate),
        *(coins.Curate, coins.Assortment),
    )


@hookimpl
def smithy_decisions() -> Iterable[type[Decision]]:
    return workshop.Salvaging, coins.Brokering
