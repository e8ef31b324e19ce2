"""What clients are sent, key for key. Type checkers read it, and the schema is made from it.

Annotations are not postponed here, as that would hide from Python which keys are required.
"""

from typing import Annotated, Any, Literal, NotRequired, TypeAlias

from attrs import frozen

# Before Python 3.12, pydantic and so FastAPI refuse the standard library's.
from typing_extensions import TypedDict

from dwarven_smithy._saves.layout import (
    ActionRecord,
    EventRecord,
    SavedRules,
    SavedUpdateView,
)


@frozen
class Note:
    """Describes a key in the schema. One that `is_new` is optional there: old releases lack it."""

    text: str
    is_new: bool = False


# `[card, zone, seat]`, which the schema describes.
SentSpot: TypeAlias = Annotated[list[Any], "spot"]


class SentSmithyError(TypedDict):
    """Why something was refused. Codes stay, and messages may be reworded."""

    code: str
    message: str
    facts: dict[str, Any]


class SentAction(TypedDict):
    action: ActionRecord
    label: str
    cards: Annotated[list[SentSpot], Note("The card that it is chiefly about is first.")]
    to: NotRequired[Annotated[str, Note("The zone that its first card goes to.")]]


class SentOption(SentAction):
    """An action, with what it takes to show it. To take it, send `action` back."""

    coins: Annotated[int, Note("What it pays at once, less what it costs.", is_new=True)]
    costs: NotRequired[Annotated[int, Note("The coins that leave the purse, if any.")]]
    pays: NotRequired[Annotated[int, Note("The coins that come into it, if any.")]]
    depends_on: NotRequired[Annotated[Literal["chance", "rival"], Note("Why those are unsure.")]]
    terms: NotRequired[Annotated[str, Note("Its price, and what else it leads to, in words.")]]


class SentShortcut(SentOption):
    """Several actions that are one thought, such as selling from the hand, or drawing the rest."""

    then: Annotated[list[ActionRecord], Note("Send these after `action`, in order.")]


class SentUnavailableOption(SentAction):
    """An action that a player would reach for and may not take, with the reason."""

    reason: Annotated[int, Note("An index into the update's `reasons`.")]


class SentQuote(TypedDict):
    """What a card is to this seat. A list that would be empty is left out."""

    price: int
    value: int
    recipe: NotRequired[Annotated[list[str], Note("After discounts.")]]
    status: NotRequired[Literal["ready", "refining", "to-place", "missing"]]
    missing: NotRequired[Annotated[list[str], Note("The fewest resources that the seat lacks.")]]
    to_place: NotRequired[Annotated[list[str], Note("What must come from the hand or the market.")]]
    text: NotRequired[Annotated[str, Note("The status in words.")]]


class SentLogEntry(TypedDict):
    """An event as this seat is told it, with the revision that it belongs to and its sentence."""

    revision: int
    event: EventRecord
    text: str
    together: NotRequired[
        Annotated[str, Note("For a run of draws: one sentence for this and the one before.")]
    ]


class SentZoneLimits(TypedDict):
    """How many cards the warehouse and each of `view.zones` can hold; null is any number."""

    warehouse: int | None
    zones: list[int | None]


class SentRulesEntry(TypedDict):
    """One explanation, and the term that it explains, which may be empty."""

    term: str
    text: str


class SentRulesSection(TypedDict):
    """A part of the rules in brief."""

    heading: str
    entries: list[SentRulesEntry]


class SentUpdateRules(SavedRules):
    """The rules as they are played, with the cards' names and texts in the update's language."""

    labels: Annotated[dict[str, dict[str, str]], Note("The words for names, by group and name.")]
    brief: Annotated[list[SentRulesSection], Note("How to play.")]


class BriefUpdate(TypedDict):
    """All that one seat's client needs after the revision that it last saw, but for refusals."""

    format: Literal[1]
    type: Literal["update"]
    revision: Annotated[int, Note("Send it back with a move, and as the next `since`.")]
    since: int | None
    seat: Annotated[int | None, Note("null is a spectator.")]
    language: str
    view: SavedUpdateView
    status: Annotated[str, Note("Whose turn and which phase it is, or who has won.")]
    waiting: Annotated[list[int], Note("The seats that may decide now.")]
    pending: Annotated[list[str], Note("A sentence for each of `view.pending`.")]
    memory: Annotated[list[str], Note("A sentence for each of `view.memory`.")]
    scores: Annotated[list[list[str]] | None, Note("A label for each of `view.result.breakdown`.")]
    limits: SentZoneLimits
    actions: list[SentOption]
    shortcuts: Annotated[list[SentShortcut], Note("Several actions in one.", is_new=True)]
    quotes: Annotated[dict[str, SentQuote], Note("By id, for the cards in the seat's reach.")]
    can_undo: bool
    events: list[SentLogEntry]
    question: Annotated[str | None, Note("What this seat is asked, if anything.", is_new=True)]
    about: Annotated[list[SentSpot], Note("The cards that the decision is about.", is_new=True)]
    memory_cards: Annotated[list[list[str]], Note("The cards of each `memory`.", is_new=True)]
    turns_left: NotRequired[Annotated[int, Note("In the last round, the turns after this one.")]]
    teams: NotRequired[Annotated[dict[str, list[int]], Note("The seats of each team, if any.")]]
    rules: NotRequired[Annotated[SentUpdateRules, Note("Only where `since` is null.")]]


class Update(BriefUpdate):
    """A `BriefUpdate`, with what the seat may not do and why."""

    unavailable: list[SentUnavailableOption]
    unavailable_shortcuts: Annotated[
        list[SentUnavailableOption], Note("Shortcuts to grey out.", is_new=True)
    ]
    reasons: list[SentSmithyError]
    why_no_undo: NotRequired[Annotated[str, Note("Unless `can_undo`.")]]
