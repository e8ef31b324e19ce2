"""The state of a game. Its layout is private; saves have their own."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

import attrs

from dwarven_smithy._records.cards import Piece
from dwarven_smithy._records.frozen import Immutable, quick_constructor

if TYPE_CHECKING:
    from dwarven_smithy._api.pending import Memory, Pending
    from dwarven_smithy._rules.rules import Rules

Cards = tuple[str, ...]
Pieces = tuple[Piece, ...]
# The active cards that affect a seat, each with how many seats clockwise its owner sits.
Influences = tuple[tuple[int, str], ...]


@attrs.frozen(kw_only=True)
class ScoreLine:
    """One part of a score."""

    label: str
    """``coins``, ``kings-item``, or the name that an ability or plugin gave."""
    coins: int
    """What it adds."""
    card: str | None = None
    """The card that it comes from."""


@attrs.frozen(kw_only=True)
class Result:
    """How a game ended."""

    scores: tuple[int, ...]
    """By seat."""
    winners: tuple[int, ...]
    """The seats that share the win."""
    breakdown: tuple[tuple[ScoreLine, ...], ...]
    """By seat, the lines that add up to its score."""
    reason: str
    """``guild-deck``, ``resource-deck``, ``kings-items``, ``stalled``, ``resigned``, or a plugin's
    qualified word."""


@attrs.frozen(kw_only=True, weakref_slot=False)
class Stack:
    """A guild card with the resources that were paid for it."""

    card: str | None
    """Its id; `None` in a view that does not see it."""
    paid: Cards
    """The resources under it, sorted."""
    could_be: Cards = ()
    """If it is face down, every King's item that the payment fitted; otherwise empty."""


class Holdings(NamedTuple):
    """The part of a player that most actions leave alone."""

    name: str
    crafts: tuple[Stack, ...] = ()
    apprentices: Cards = ()
    tools: Cards = ()
    kings_items: tuple[Stack, ...] = ()
    influences: Influences = ()


class Turn(NamedTuple):
    """The public facts that change about once a turn."""

    number: int
    seat: int
    first_player: int
    idle_turns: int = 0
    drew: bool = False
    ending: str | None = None
    turns_left: int | None = None
    # One (owner, effect) for each use of a once-a-turn effect.
    used: tuple[tuple[int, str], ...] = ()
    plugin_decisions: int = 0
    result: Result | None = None


class Glimpse(NamedTuple):
    """Hidden cards that `viewer` knows: the top of a pile, or some of a hand."""

    viewer: int | None
    zone: str
    owner: int | None
    cards: Cards


class Secrets(NamedTuple):
    """All that views must filter, other than the players' own cards. Piles are top first."""

    guild_deck: Cards
    resource_deck: Cards
    chance: str
    glimpses: tuple[Glimpse, ...] = ()
    # Plugins' zones and memory, by slot (see `Rulebook.slot`) and then by seat.
    zones: tuple[tuple[Cards, ...], ...] = ()
    memory: tuple[tuple[Memory, ...], ...] = ()


class Dealt:
    """A record that only the engine makes, so that its layout can change."""

    __slots__ = ()

    def __init__(self, *args: object, **kwargs: object) -> None:
        raise TypeError(
            f"{type(self).__name__} has no public constructor; start with new_game() or loads()"
        )


@attrs.frozen(init=False, repr=False, weakref_slot=False)
class Player(Dealt):
    """What a `State` tells about a seat. For its cards, take a `view`."""

    coins: int
    """The coins in its purse."""
    _hand: Cards
    _workshop: Pieces
    _market: Pieces
    _holdings: Holdings

    @property
    def name(self) -> str:
        """What people call the player."""
        return self._holdings.name

    def __repr__(self) -> str:
        return f"<Player {self.name!r} with {self.coins} coins>"


@attrs.frozen(init=False, repr=False)
class State(Immutable, Dealt):
    """A game at one decision, secrets included. Frozen, hashable and equal by value."""

    rules: Rules
    """The rules that it is played by."""
    to_act: int | None
    """The seat that decides now, which is not always the one whose turn it is."""
    players: tuple[Player, ...]
    """By seat."""
    _warehouse: Cards
    _discards: Cards
    _secrets: Secrets
    _turn: Turn
    _phase: int
    # Actions taken, or cards drawn, in this phase.
    _taken: int
    # The top of the stack is last.
    _pending: tuple[Pending, ...]

    @property
    def is_over(self) -> bool:
        """Whether the game has ended."""
        return self.to_act is None

    def __repr__(self) -> str:
        status = "over" if self.is_over else f"seat {self.to_act} to act"
        coins = [player.coins for player in self.players]
        return f"<State at turn {self._turn.number}, {status}, coins {coins}>"


new_player: Callable[..., Player] = quick_constructor(Player)
new_state: Callable[..., State] = quick_constructor(State)
