"""The ways to change a rule.

An ability's effects work for its owner while its card is active. Those that a hook returns work
for every seat, all game. Each callback is given the seat that the effect works for.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import Any, ClassVar, Generic, Literal, TypeVar

import attrs

from dwarven_smithy._base.blame import blame
from dwarven_smithy._base.words import brief
from dwarven_smithy._engine.book.registry import BoundEffect
from dwarven_smithy._engine.book.seat_rules import Query, is_number
from dwarven_smithy._engine.extend.game import Game
from dwarven_smithy._engine.extend.position import Position
from dwarven_smithy._engine.table.board import Board
from dwarven_smithy._records.actions import Action
from dwarven_smithy._records.cards import Card
from dwarven_smithy._records.events import Event
from dwarven_smithy._records.happenings import Happening, Verdict
from dwarven_smithy._records.pending import DecisionRecord, Pending
from dwarven_smithy._records.zones import Quantity, Zone

A = TypeVar("A", bound=Action)
E = TypeVar("E", bound=Event)


@attrs.frozen(eq=False, kw_only=True)
class Effect:
    """The base of all effects, with the keywords that they share."""

    whose: Literal["own", "others", "any"] = "own"
    """For an ability: whose events, numbers or actions it concerns."""
    when: Callable[[Position, int], bool] | None = None
    """A condition, given the position and the owner."""
    priority: int = 0
    """Higher goes first. Equals go by seat, clockwise from the one concerned, and then by name."""


@attrs.frozen(eq=False, kw_only=True)
class _Limitable(Effect):
    once_per_turn: bool = False
    """Whether each copy of the card works just once in any one turn."""
    once_per_round: bool = False
    """Whether each copy works just once in any one round."""
    # A sentence's limit: so many times in place of once, and counted for each copy apart.
    _times: int = attrs.field(default=0, repr=False)


@attrs.frozen(eq=False)
class Modifier(Effect):
    """Change a number: a zone's limit, `DRAWS`, `PRICE`, `VALUE` or a `Quantity` of your own.

    The stages run in the order of the keywords below, whatever the order of cards and plugins.
    The result is rounded down, and is never below 0. Each amount is a number, or a function of
    the position and a `Query` that returns one, or `None` for no change.
    """

    target: Zone | Quantity
    """The number to change."""
    set: int | Callable[[Position, Query], int | None] | None = attrs.field(
        default=None, kw_only=True
    )
    """Replace the printed number. The first by priority wins."""
    add: int | Callable[[Position, Query], int | None] | None = attrs.field(
        default=None, kw_only=True
    )
    """Add to it."""
    multiply: float | Callable[[Position, Query], float | None] | None = attrs.field(
        default=None, kw_only=True
    )
    """Multiply it, exactly."""
    at_least: int | Callable[[Position, Query], int | None] | None = attrs.field(
        default=None, kw_only=True
    )
    """Clamp it from below."""
    at_most: int | Callable[[Position, Query], int | None] | None = attrs.field(
        default=None, kw_only=True
    )
    """Clamp it from above."""
    cards: Callable[[Card], bool] | None = attrs.field(default=None, kw_only=True)
    """Which cards' numbers it changes."""


@attrs.frozen(eq=False)
class Trigger(_Limitable, Generic[E]):
    """React to an event, once the action or step that caused it is done."""

    event: type[E] | tuple[type[E], ...]
    """The class of the event, or several that share one limit."""
    react: Callable[[Game, int, E], None]
    """Given the game, the owner and the event, secrets included."""
    only: Callable[[Position, E], bool] | None = attrs.field(default=None, kw_only=True)
    """Which events count."""
    cards: Callable[[Card], bool] | None = attrs.field(default=None, kw_only=True)
    """Which cards count, for an event that has a ``card``."""
    on_itself: bool = attrs.field(default=False, kw_only=True)
    """For `Completed`: react as this very card completes, wherever it then goes, and never else."""


@attrs.frozen(eq=False)
class Offer(_Limitable, Generic[A]):
    """A new action for the action phase, or one more answer to another decision."""

    action: type[A]
    """The class of the action."""
    options: Callable[[Position, int], Iterable[A]]
    """The legal ones for a seat, in a stable order."""
    perform: Callable[[Game, int, A], None]
    """Carries out one of the options."""
    why_not: Callable[[Position, int, A], str | None] | None = attrs.field(
        default=None, kw_only=True
    )
    """Explains one that is not among the options."""
    decision: Literal["acting", "drawing", "keeping", "dismissing"] | type[DecisionRecord] = (
        attrs.field(default="acting", kw_only=True)
    )
    """The decision that it answers. In ``drawing`` it counts as one draw. Any decision but
    ``acting`` and ``drawing`` is over once it is answered."""


@attrs.frozen(eq=False)
class Intercept(_Limitable):
    """Step in before something happens, and let it pass, change it, cancel it or make it wait."""

    happening: type[Action] | type[Happening]
    """A class of happening, such as `WouldGain`; or of action, which comes as a `WouldAct`."""
    step_in: Callable[[Game, int, Any], Happening | Verdict | None]
    """Given the game, the owner and the happening, secrets included. It returns `None` to let it
    pass, a changed happening, `CANCEL`, or for an action `WAIT`."""
    only: Callable[[Position, Any], bool] | None = attrs.field(default=None, kw_only=True)
    """Which happenings count."""


@attrs.frozen(eq=False)
class Prohibition(Effect, Generic[A]):
    """Forbid some actions that would be legal."""

    action: type[A]
    """The class of the action."""
    reason: Callable[[Position, int, A], str | None]
    """Given the position, the owner and an action: why it is forbidden, or `None` if it is not."""


@attrs.frozen(eq=False)
class Discount(Effect):
    """Save one card of a recipe."""

    resources: str
    """A resource's id, a kind for any one resource of it, or ``resource`` for any one at all."""
    cards: Callable[[Card], bool] | None = attrs.field(default=None, kw_only=True)
    """Whose recipes it lowers. Without it, those of the kinds that are `Kind.discounted`."""


@attrs.frozen(eq=False)
class StandIn(Effect):
    """Let one resource pay for another. Each is an id, or a kind for any resource of it."""

    pay: str
    """What is paid."""
    instead_of: str
    """What the recipe names."""
    per_craft: int | None = attrs.field(default=1, kw_only=True)
    """How many times in one craft; `None` for any number."""


@attrs.frozen(eq=False)
class Score(Effect):
    """Add a line to the final score."""

    label: str
    """The line's name in `Result.breakdown`."""
    coins: Callable[[Position, int], int | Iterable[tuple[str, int]]]
    """Given the position and the owner: a number, or pairs of a card and its coins. Each pair gets
    a line, even at 0, which shows everyone a card that was secret."""
    on_kings_item: bool = attrs.field(default=False, kw_only=True)
    """Whether it is the ability of a King's item, and counts once that is completed."""


@attrs.frozen(eq=False)
class Counters(Effect):
    """Each copy of the card becomes active with so many counters on it."""

    name: str
    """Lower-case words joined by hyphens."""
    count: int
    """How many."""


@attrs.frozen(eq=False)
class Grant(Effect):
    """Give the owner the abilities of other cards, wherever those lie."""

    abilities_of: Callable[[Position, int], Iterable[str]]
    """Given the position and the owner: the cards. Their own grants and counters do not count."""


@attrs.frozen(eq=False)
class Worth(Effect):
    """Tell bots what something of yours is worth to its owner, in coins. It changes no rule."""

    coins: float | Callable[[Position, int], float] = 0
    """A number, or a function of the position and the owner."""
    per_turn: float = attrs.field(default=0, kw_only=True)
    """What it brings in each turn that is still to come."""


@attrs.frozen(eq=False)
class Team:
    """Seats that score and win together, or with no seats, a rival that they must not trail."""

    name: str
    """Lower-case words joined by hyphens."""
    seats: Sequence[int] = ()
    """Its members."""
    shared_purse: bool = attrs.field(default=False, kw_only=True)
    """Whether they put their coins together."""
    open_hands: bool = attrs.field(default=False, kw_only=True)
    """Whether they see each other's hands."""
    score: Callable[[Position], int] | None = attrs.field(default=None, kw_only=True)
    """For a rival that is no seat: its final score."""


@attrs.frozen(eq=False)
class Replacement(Generic[A]):
    """Take over a base action. One plugin may replace each."""

    action: type[A]
    """The class of the action."""
    perform: Callable[[Game, int, A], None]
    """Runs in place of the base rule, which `Game.perform` still offers."""
    options: Callable[[Position, int], Iterable[A]] | None = attrs.field(default=None, kw_only=True)
    """Lists the legal ones, in place of the base rule."""
    why_not: Callable[[Position, int, A], str | None] | None = attrs.field(
        default=None, kw_only=True
    )
    """Explains one that is not among the options."""


@attrs.frozen(eq=False)
class Phase:
    """A new phase in every turn. It lasts until nothing that `begin` asked is pending."""

    name: str
    """Lower-case words joined by hyphens."""
    begin: Callable[[Game, int], None]
    """Given the game and the seat whose turn it is."""
    after: str | None = attrs.field(default=None, kw_only=True)
    """The phase that it follows: ``start``, a base phase or a plugin's. Without one, a phase called
    ``refine``, ``complete``, ``act`` or ``draw`` runs in place of that base phase."""
    priority: int = attrs.field(default=0, kw_only=True)
    """Among phases after the same one, higher goes first; equals go by name."""


@attrs.frozen(eq=False)
class EndCondition:
    """Another way to trigger the last round, checked at the end of each turn."""

    name: str
    """Its word in `Result.reason`."""
    is_met: Callable[[Position, int], bool]
    """Given the position and the seat whose turn is ending."""


class Ability:
    """The base of abilities: frozen attrs records whose fields are the card's arguments.

    The class ``MasterMiner`` is ``master-miner`` in a card table. A field is an `int`, a `str`,
    a `Literal`, a `CardId` or `Resources`, and may have a default.
    """

    __slots__ = ()

    says: ClassVar[str] = ""
    """Rules text with a ``{field}`` for each argument, for cards that have none."""

    def effects(self) -> Iterable[Effect]:
        """What the ability does. Called once, when `Rules` is built."""
        raise NotImplementedError

    def effects_on(self, card: Card) -> Iterable[Effect]:
        """Define this in place of `effects` if it matters which card the ability is on."""
        return self.effects()

    def decisions(self) -> Iterable[type[Pending]]:
        """The decisions and steps that it asks for, to declare only where a card has it."""
        return ()


def worth_of(board: Board, hint: BoundEffect, seat: int, turns: float) -> float:
    """What one of the seat's `Worth` effects comes to, with so many turns ahead."""
    if not board.applies(hint, seat):
        return 0
    coins = hint.effect.coins
    if callable(coins) and not is_number(coins := board.ask_effect(hint, seat, coins)):
        raise blame(hint.plugin, f"gives the Worth {brief(coins)}, which is no number")
    return float(coins + hint.effect.per_turn * turns)
