"""Grand Bazaar: contracts, prospectors, equipment, traits and auctions.

Each mechanism has a module of its own. The plugin below only hands their parts to the engine.
"""

from collections.abc import Iterable
from functools import partial
from pathlib import Path
from typing import Any

import attrs

from dwarven_smithy.plugin import (
    Ability,
    Card,
    Decision,
    Event,
    Game,
    Kind,
    Memory,
    Offer,
    Phase,
    Score,
    StandIn,
    Step,
    Trigger,
    Zone,
    hookimpl,
)
from grand_bazaar import auctions, contracts, equipment, prospectors, traits

__all__ = ["GrandBazaar"]


@attrs.frozen(kw_only=True)
class GrandBazaar:
    """The expansion. Its fields are its options."""

    name = "grand-bazaar"
    version = 1
    catalogues = Path(__file__).parent / "catalogues"
    says = (
        "A completed item claims a matching contract for a bonus. A prospector pays for either of "
        "two resources. Equipment is crafted like an item, and then works for you. A trait takes "
        "an apprentice's or a tool's place, and flips at a cost. After acting, you may auction a "
        "hand card."
    )

    sealed_bids: bool = False
    """Whether each rival bids once and in secret, and not aloud until all but one give up."""
    bids_at_once: bool = False
    """Whether all rivals seal their bids at the same time, in any order."""

    @hookimpl
    def smithy_zones(self) -> Iterable[Zone]:
        return contracts.DECK, contracts.BOARD, equipment.WORN, auctions.LOT

    @hookimpl
    def smithy_kinds(self) -> Iterable[Kind]:
        return contracts.KIND, prospectors.KIND, equipment.KIND, traits.KIND

    @hookimpl
    def smithy_cards(self) -> Iterable[Card]:
        return *contracts.CARDS, *prospectors.CARDS, *equipment.CARDS, *traits.CARDS

    @hookimpl
    def smithy_abilities(self) -> Iterable[type[Ability]]:
        return contracts.Commission, *traits.ABILITIES

    @hookimpl
    def smithy_actions(self) -> Iterable[Offer[Any]]:
        return traits.OFFERS

    @hookimpl
    def smithy_phases(self) -> Iterable[Phase]:
        begin = partial(auctions.begin, sealed=self.sealed_bids)
        yield Phase("auction", auctions.begin_at_once if self.bids_at_once else begin, after="act")

    @hookimpl
    def smithy_decisions(self) -> Iterable[type[Decision | Step]]:
        yield from (equipment.Overloaded, auctions.Hammer)
        if self.bids_at_once:
            yield from (auctions.OfferingToAll, auctions.BiddingAtOnce)
        elif self.sealed_bids:
            yield from (auctions.Offering, auctions.SealedBidding, auctions.Envelope)
        else:
            yield from (auctions.Offering, auctions.OpenBidding)

    @hookimpl
    def smithy_events(self) -> Iterable[type[Event]]:
        return contracts.ContractMet, auctions.BidOpened, auctions.LotSold

    @hookimpl
    def smithy_memory(self) -> Iterable[type[Memory]]:
        return traits.Flipped, auctions.HighBid

    @hookimpl
    def smithy_modifiers(self) -> Iterable[StandIn]:
        return prospectors.stand_ins()

    @hookimpl
    def smithy_triggers(self) -> Iterable[Trigger[Any]]:
        return contracts.TRIGGER, equipment.TRIGGER, *traits.TRIGGERS

    @hookimpl
    def smithy_scoring(self) -> Iterable[Score]:
        yield equipment.SCORE

    @hookimpl
    def smithy_setup(self, game: Game) -> None:
        contracts.fill_board(game)
