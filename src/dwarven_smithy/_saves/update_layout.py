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
    SavedMemoryRecord,
    SavedPendingRecord,
)


@frozen
class Note:
    """Describes a key in the schema, which does not require one that early releases left out."""

    text: str
    is_new: bool = False


# `[card, zone, seat]`, which the schema describes.
SentSpot: TypeAlias = Annotated[list[Any], "spot"]

# The parts of a view and of the rules. They have the keys that `layout` saves.


class SentCard(TypedDict):
    """A card, with the columns of the card table."""

    id: str
    name: str
    kind: str
    type: str
    set: str
    copies: int
    value: int
    price: int
    recipe: list[str]
    ability: str
    text: str
    extra: dict[str, str]
    generated_text: NotRequired[str]


class SentPlugin(TypedDict):
    """An active plugin, with the version of what it saves."""

    name: str
    version: int
    options: dict[str, Any]


class SentRules(TypedDict):
    """Every option, plugin and card of a game."""

    options: dict[str, Any]
    plugins: list[SentPlugin]
    cards: list[SentCard]
    rulings: NotRequired[int]


class SentStack(TypedDict):
    """A guild card on the resources that were paid for it. Its `card` is null where unseen."""

    card: str | None
    paid: list[str]
    could_be: list[str]
    waits: NotRequired[int]


class SentUse(TypedDict):
    """One use of an effect that works once a turn."""

    seat: int
    effect: str


class SentTurn(TypedDict):
    """Whose turn and which phase it is, and how near the game is to its end."""

    number: int
    seat: int
    first_player: int
    phase: str
    taken: int
    drew: bool
    idle_turns: int
    ending: str | None
    turns_left: int | None
    used: list[SentUse]
    plugin_decisions: int
    repeat: NotRequired[int]
    extra_turns: NotRequired[list[int]]
    regular_seat: NotRequired[int | None]
    drift: NotRequired[int]
    left: NotRequired[list[int]]
    closed: NotRequired[list[int]]
    round_shift: NotRequired[int]
    used_in_round: NotRequired[list[SentUse]]


class SentCounters(TypedDict):
    """The counters of one name on one of a seat's active copies of a card."""

    seat: int
    card: str
    copy: int
    name: str
    count: int


class SentTeamScore(TypedDict):
    """How a team did. A rival that is no seat has no `seats`."""

    name: str
    seats: list[int]
    score: int
    won: bool


class SentScoreLine(TypedDict):
    """One part of a score."""

    label: str
    coins: int
    card: str | None


class SentResult(TypedDict):
    """How the game ended. `scores` and `breakdown` are by seat."""

    scores: list[int]
    winners: list[int]
    breakdown: list[list[SentScoreLine]]
    reason: str
    teams: NotRequired[list[SentTeamScore]]


class SentLimits(TypedDict):
    """How much a seat may hold and draw, with its abilities counted."""

    hand: int
    workshop: int
    market: int
    apprentices: int
    tools: int
    draws: int


class SentSeatView(TypedDict):
    """One seat as the viewer sees it. `hand` has the known cards, and `hand_counts` counts all."""

    name: str
    coins: int
    hand: list[str]
    workshop: list[str]
    market: list[str]
    crafts: list[SentStack]
    apprentices: list[str]
    tools: list[str]
    kings_items: list[SentStack]
    hand_counts: dict[str, int]
    limits: SentLimits


class SentZoneView(TypedDict):
    """A deck or a plugin's zone. `cards` has the known ones, and `counts` counts all by deck."""

    name: str
    seat: int | None
    cards: list[str]
    counts: dict[str, int]


class SentUpdateView(TypedDict):
    """All that one seat knows, but for its actions. A `seat` of null is a spectator."""

    turn: SentTurn
    result: SentResult | None
    warehouse: list[str]
    discards: list[str]
    pending: list[SavedPendingRecord]
    memory: list[SavedMemoryRecord]
    counters: NotRequired[list[SentCounters]]
    seat: int | None
    to_act: int | None
    players: list[SentSeatView]
    guild_deck: SentZoneView
    resource_deck: SentZoneView
    zones: list[SentZoneView]


class SentView(SentUpdateView):
    """All that one seat knows. A `seat` of null is a spectator."""

    actions: list[ActionRecord]


# What an update adds.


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


class SentUpdateRules(SentRules):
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
    view: SentUpdateView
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
