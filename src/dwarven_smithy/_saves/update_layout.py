"""What `Match.update` sends, key for key. The docstrings and notes go into the schema."""

from __future__ import annotations

from typing import Annotated, Any, Literal, NamedTuple

from attrs import frozen

from dwarven_smithy._saves.layout import ActionRecord, EventRecord, Ids, SavedRules, SavedView


@frozen
class Note:
    """Describes a field in the schema."""

    text: str


@frozen
class Without:
    """Marks an object that is sent without some of its keys, under a name of its own."""

    keys: tuple[str, ...]
    name: str


@frozen
class SavedSmithyError:
    """Why something was refused. Codes stay, and messages may be reworded."""

    code: str
    message: str
    facts: dict[str, Any]


class Spot(NamedTuple):
    """A card that an action concerns, and where it lies: `[card, zone, seat]`.

    The card is as the view writes it, or null for the top of a deck. The zone is a key of
    `labels.zones`, `crafts`, or null for one out of sight. The seat is null for a common zone.
    """

    card: str | None
    zone: str | None
    seat: int | None


@frozen
class SavedShownAction:
    action: ActionRecord
    label: str
    cards: Annotated[tuple[Spot, ...], Note("The card that it is chiefly about is first.")]


@frozen
class SavedOption(SavedShownAction):
    """An action, with what it takes to show it. To take it, send `action` back."""

    coins: Annotated[int, Note("What it pays at once, or below 0 what it costs.")] = 0
    depends_on: Annotated[Literal["chance", "rival"] | None, Note("What can change that.")] = None
    terms: Annotated[str, Note("Its price, and what else it leads to, in words.")] = ""
    to: Annotated[str | None, Note("The zone that its first card goes to.")] = None


@frozen
class SavedShortcut(SavedOption):
    """Several actions that are one thought, such as selling from the hand, or drawing the rest."""

    then: Annotated[tuple[ActionRecord, ...], Note("Send these after `action`, in order.")] = ()


@frozen
class SavedUnavailableOption(SavedShownAction):
    """An action that a player would reach for and may not take, with the reason."""

    reason: Annotated[int, Note("An index into the update's `reasons`.")]


@frozen
class SavedQuote:
    """What a card is to this seat. A list that would be empty is left out."""

    price: int
    value: int
    recipe: Annotated[Ids, Note("After discounts.")] = ()
    status: Literal["ready", "refining", "to-place", "missing"] | None = None
    missing: Annotated[Ids, Note("The fewest resources that the seat lacks altogether.")] = ()
    to_place: Annotated[Ids, Note("What must still come from the hand or the market.")] = ()
    text: Annotated[str | None, Note("The status in words.")] = None


@frozen
class SavedLogEntry:
    """An event as this seat is told it, with the revision that it belongs to and its sentence."""

    revision: int
    event: EventRecord
    text: str
    together: Annotated[
        str | None, Note("For a run of draws: one sentence in place of this and the one before.")
    ] = None


@frozen
class SavedZoneLimits:
    """How many cards the warehouse and each of `view.zones` can hold; null is any number."""

    warehouse: int | None
    zones: tuple[int | None, ...]


@frozen
class SavedRulesEntry:
    """One explanation, and the term that it explains, which may be empty."""

    term: str
    text: str


@frozen
class SavedRulesSection:
    """A part of the rules in brief."""

    heading: str
    entries: tuple[SavedRulesEntry, ...]


@frozen
class SavedUpdateRules(SavedRules):
    """The rules as they are played, with the cards' names and texts in the update's language."""

    labels: Annotated[dict[str, dict[str, str]], Note("The words for names, by group and name.")]
    brief: Annotated[tuple[SavedRulesSection, ...], Note("How to play.")]


@frozen
class SavedUpdate:
    """All that one seat's client needs after the revision that it last saw."""

    format: Literal[1]
    type: Literal["update"]
    revision: Annotated[int, Note("Send it back with a move, and as the next `since`.")]
    since: int | None
    seat: Annotated[int | None, Note("null is a spectator.")]
    language: str
    view: Annotated[SavedView, Without(("actions",), "UpdateView")]
    status: Annotated[str, Note("Whose turn and which phase it is, or who has won.")]
    waiting: Annotated[tuple[int, ...], Note("The seats that may decide now.")]
    pending: Annotated[tuple[str, ...], Note("A sentence for each of `view.pending`.")]
    memory: Annotated[tuple[str, ...], Note("A sentence for each of `view.memory`.")]
    scores: Annotated[
        tuple[tuple[str, ...], ...] | None, Note("A label for each of `view.result.breakdown`.")
    ]
    limits: SavedZoneLimits
    actions: tuple[SavedOption, ...]
    unavailable: tuple[SavedUnavailableOption, ...]
    reasons: tuple[SavedSmithyError, ...]
    quotes: Annotated[dict[str, SavedQuote], Note("By id, for the cards in the seat's reach.")]
    can_undo: bool
    events: tuple[SavedLogEntry, ...]
    shortcuts: tuple[SavedShortcut, ...] = ()
    question: Annotated[str | None, Note("What this seat is asked, if anything.")] = None
    about: Annotated[tuple[Spot, ...], Note("The cards that the decision at hand is about.")] = ()
    memory_cards: Annotated[tuple[Ids, ...], Note("The cards that each of `memory` names.")] = ()
    unavailable_shortcuts: tuple[SavedUnavailableOption, ...] = ()
    why_no_undo: Annotated[str | None, Note("Unless `can_undo`.")] = None
    turns_left: Annotated[int | None, Note("In the last round, the turns after this one.")] = None
    teams: Annotated[
        dict[str, tuple[int, ...]] | None, Note("The seats of each team, if there are teams.")
    ] = None
    rules: Annotated[SavedUpdateRules | None, Note("Only where `since` is null.")] = None


_FOR_A_CLICK = ("unavailable", "unavailable_shortcuts", "reasons", "why_no_undo")
BriefUpdate = Annotated[SavedUpdate, Without(_FOR_A_CLICK, "BriefUpdate")]
