"""Small rules for the adapters' tests, and a plugin that uses every shape of field."""

import random
from typing import Annotated, Literal

import attrs

import dwarven_smithy as ds
from dwarven_smithy.actions import Decline
from dwarven_smithy.plugin import (
    HAND,
    RESOURCE_DECK,
    WORKSHOP,
    Action,
    Between,
    CardId,
    Decision,
    Memory,
    Phase,
    Seat,
    Seen,
    UpTo,
    Zone,
    hookimpl,
)

# The pins rest on these cards, so they must never change.
CARDS = (
    ds.Card(id="iron", kind="metal", copies=20, value=1, price=2),
    ds.Card(id="ruby", kind="gem", copies=12, value=2, price=3),
    ds.Card(id="rune", kind="runestone", copies=8, value=2, price=4),
    ds.Card(id="axe", kind="item", type="weapon", copies=4, value=9, recipe="2 iron + ruby"),
    ds.Card(id="crown", kind="kings-item", type="mundane", copies=2, value=12, recipe="ruby"),
    ds.Card(id="orb", kind="kings-item", type="mundane", copies=2, value=11, recipe="ruby"),
    ds.Card(id="anvil", kind="tool", copies=2, value=3, recipe="iron", ability="discount iron"),
    ds.Card(id="seer", kind="apprentice", recipe="iron", ability="stand-in rune gem; survey 2"),
    ds.Card(id="digger", kind="apprentice", recipe="iron", ability="delve 1; salvage"),
)


def small(**changes):
    return ds.Rules(**{"cards": CARDS, "action_limit": 6, "last_round": "one-more-turn", **changes})


def random_states(rules, players, seed):
    """Every state of one game, the last included."""
    chance, state = random.Random(seed), ds.new_game(players, seed=seed, rules=rules)
    yield state
    while not state.is_over:
        state = ds.apply(state, chance.choice(ds.legal_actions(state)))
        yield state


def cells(encoding, observation, part=""):
    """The cells that are not 0, by name, of one part or of all."""
    at = encoding.observation_parts[part] if part else slice(None)
    named = zip(encoding.observation_names[at], observation[at].tolist(), strict=True)
    return {name: number for name, number in named if number}


VAULT = Zone("vault", seen_by=Seen.OWNER, per_seat=True)
Stake = Annotated[int, Between(-5, 1_000_000)]


@attrs.frozen
class Wager(Action):
    notation = "wager {stake} against {rival} {loudly}"
    stake: Stake | None
    rival: Seat | None
    loudly: bool


@attrs.frozen
class Rank(Action):
    notation = "rank {cards} by {measure}"
    cards: Annotated[tuple[CardId, ...], UpTo(6)]
    measure: Literal["weight", "worth"]


@attrs.frozen
class Tally(Action):
    notation = "tally {sums}"
    sums: Annotated[tuple[Annotated[int, Between(0, 250)], ...], UpTo(3)]


@attrs.frozen
class Toast(Action):
    notation = "toast {seats}"
    seats: Annotated[tuple[Seat, ...], UpTo(2)]


@attrs.frozen
class Ledger(Memory):
    per_seat = True
    stake: Stake | None = None
    rival: Annotated[Seat | None, Seen.EVERYONE] = None
    ranked: Annotated[tuple[CardId, ...], UpTo(6)] = ()
    sums: Annotated[tuple[Annotated[int, Between(0, 250)], ...], UpTo(3)] = ()
    omen: Annotated[int, Between(0, 6), Seen.NOBODY] = 0


@attrs.frozen
class Boasting(Decision):
    seen_by = Seen.EVERYONE
    answers = (Wager, Rank, Tally, Toast, Decline)

    def options(self, position):
        hand, rival = position.cards(HAND, self.seat), position.others(self.seat)[0]
        return (
            *(Wager(stake, rival, True) for stake in (-5, 95, 12_345, 1_000_000)),
            Wager(None, None, False),
            *(Rank(cards[:6], "worth") for cards in ((), hand[:1], hand, hand[::-1])),
            *(Tally(sums) for sums in ((), (0,), (0, 250, 100))),
            Toast((rival, self.seat)),
            Decline(),
        )

    def resolve(self, game, action):
        ledger = attrs.evolve(game.recall(Ledger, self.seat), omen=game.roll(6))
        match action:
            case Wager(stake, rival):
                ledger = attrs.evolve(ledger, stake=stake, rival=rival)
            case Rank(cards):
                ledger = attrs.evolve(ledger, ranked=cards)
            case Tally(sums):
                ledger = attrs.evolve(ledger, sums=sums)
        game.remember(ledger, self.seat)


@attrs.frozen
class Oddities:
    """Each turn begins with a boast, and any craft may be paid with the whole workshop."""

    name = "oddities"
    version = 1

    @hookimpl
    def smithy_zones(self):
        return [VAULT]

    @hookimpl
    def smithy_memory(self):
        return [Ledger]

    @hookimpl
    def smithy_decisions(self):
        return [Boasting]

    @hookimpl
    def smithy_phases(self):
        return [Phase("boast", lambda game, seat: game.ask(Boasting(seat)), after="start")]

    @hookimpl
    def smithy_setup(self, game):
        for seat in game.seats:
            game.draw(seat, RESOURCE_DECK, to=VAULT)

    @hookimpl
    def smithy_payments(self, position, seat, card, payments):
        pieces = position.pieces(WORKSHOP, seat)
        everything = [piece for piece in pieces if position.is_resource(piece) and not piece.raw]
        return (*payments, everything) if everything else payments


@attrs.frozen
class NobodyWins:
    name = "nobody-wins"
    version = 1

    @hookimpl
    def smithy_winners(self, position, scores, winners):
        return ()


@attrs.frozen
class Solo:
    name = "solo"
    version = 1

    @hookimpl
    def smithy_player_counts(self):
        return (1, 2)


@attrs.frozen
class EndsAtOnce:
    """The game ends with its first turn."""

    name = "ends-at-once"
    version = 1

    @hookimpl
    def smithy_phases(self):
        return [Phase("curtain", lambda game, seat: game.end("curtain"), after="draw")]


def bazaar(**options):
    from grand_bazaar import GrandBazaar

    return GrandBazaar(**options)


# The expansion needs the bundled cards, so its games are cut short by drawing them quickly.
_BRISK = {"action_limit": 5, "hand_limit": 40, "draw_limit": 7}
GAMES = {
    "small": small,
    "default": ds.Rules,
    "starter": lambda: ds.Rules(variant="starter", action_limit=8),
    "oddities": lambda: small(plugins=[Oddities(), "open-market"]),
    "bazaar": lambda: ds.Rules(plugins=[bazaar(), "open-market"], **_BRISK),
    "sealed-bids": lambda: ds.Rules(plugins=[bazaar(sealed_bids=True)], **_BRISK),
}
