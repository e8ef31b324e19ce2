"""The plugin that is always active. It brings the bundled abilities, and no rule of its own."""

from __future__ import annotations

from collections.abc import Iterable

from dwarven_smithy._content import ability_words as words
from dwarven_smithy._content.shorthands import SHORTHANDS
from dwarven_smithy.plugin import Ability, Decision, hookimpl

name = "base"
version = 1


@hookimpl
def smithy_abilities() -> Iterable[type[Ability]]:
    return (
        *SHORTHANDS,
        *(words.Discount, words.StandIn, words.Salvage, words.Reclaim),
        *(words.RefineMarket, words.QuickRefine, words.SecondShift),
        *(words.Barter, words.Toll, words.FirstRefusal),
        *(words.Delve, words.Survey, words.Prospect),
        *(words.Piecework, words.Overtime, words.Levy, words.Scrounge),
        *(words.Gossip, words.Imitate),
        *(words.Curate, words.Assortment),
    )


@hookimpl
def smithy_decisions() -> Iterable[type[Decision]]:
    return words.Salvaging, words.Brokering
