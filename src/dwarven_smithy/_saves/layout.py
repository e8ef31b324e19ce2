"""The JSON of saves, key for key. A key is never renamed or removed, as old saves must open.

A key that is added is `NotRequired`, and is left out while it is empty, zero or null.

A `Record` is an action, event, decision or memory: its ``type``, and then its own fields. A key
that names a card, zone, phase or record is declared so, and migrations go by that alone.

Annotations are not postponed here, as that would hide from Python which keys are required.
"""

from typing import Annotated, Any, Literal, NotRequired, TypeAlias

# Before Python 3.12, pydantic and so FastAPI refuse the standard library's.
from typing_extensions import TypedDict

# Format 2 adds a checksum to states, views, matches and rows, and an edition to records.
# Format 3 adds the number of a game's rulings. Before, that was the number of its format.
FORMAT = 3
# Every save has these options. One that is added later has its default in a save that lacks it.
FIRST_OPTIONS = (
    *("variant", "last_round", "min_players", "max_players", "starting_coins"),
    *("starting_workshop", "starting_resources", "starting_guild_cards", "hand_limit"),
    *("workshop_size", "market_size", "warehouse_size", "apprentice_limit", "tool_limit"),
    *("draw_limit", "kings_items_to_end", "action_limit", "stall_rounds"),
)
# Actions, events and updates pass between a server and its clients, and have kept their form.
MESSAGE_FORMAT = 1
# From here on, JSON readers that keep numbers as floats round them.
COUNT_LIMIT = 2**53

Record: TypeAlias = dict[str, Any]
ActionRecord: TypeAlias = Annotated[Record, "actions"]
EventRecord: TypeAlias = Annotated[Record, "events"]
SavedPendingRecord: TypeAlias = Annotated[Record, "pending"]
SavedMemoryRecord: TypeAlias = Annotated[Record, "memory"]
Id: TypeAlias = Annotated[str, "card"]
Ids: TypeAlias = list[Id]
SavedZoneName: TypeAlias = Annotated[str, "zone"]
SavedPhaseName: TypeAlias = Annotated[str, "phase"]
SavedCounterName: TypeAlias = Annotated[str, "counter"]
SavedEffectName: TypeAlias = Annotated[str, "effect"]


class SavedCard(TypedDict):
    """A card, with the columns of the card table."""

    id: str
    name: str
    kind: str
    type: str
    set: str
    copies: int
    value: int
    price: int
    recipe: Ids
    ability: str
    text: str
    extra: dict[str, str]
    # Only in a view. It is for clients, and no part of the rules, since its wording may improve.
    generated_text: NotRequired[str]


class SavedPlugin(TypedDict):
    """An active plugin, with the version of what it saves."""

    name: str
    version: int
    options: dict[str, Any]


class SavedRules(TypedDict):
    """Every option, plugin and card of a game."""

    options: dict[str, Any]
    plugins: list[SavedPlugin]
    cards: list[SavedCard]
    rulings: NotRequired[int]


class SavedStack(TypedDict):
    """A guild card on the resources that were paid for it. Its `card` is null where unseen."""

    card: Id | None
    paid: Ids
    could_be: Ids
    waits: NotRequired[int]


class SavedSeat(TypedDict):
    """A seat's coins and cards."""

    name: str
    coins: int
    hand: Ids
    workshop: Ids
    market: Ids
    crafts: list[SavedStack]
    apprentices: Ids
    tools: Ids
    kings_items: list[SavedStack]


class SavedUse(TypedDict):
    """One use of an effect that works once a turn."""

    seat: int
    effect: SavedEffectName


class SavedTurn(TypedDict):
    """Whose turn and which phase it is, and how near the game is to its end."""

    number: int
    seat: int
    first_player: int
    phase: SavedPhaseName
    taken: int
    drew: bool
    idle_turns: int
    ending: str | None
    turns_left: int | None
    used: list[SavedUse]
    plugin_decisions: int
    # How many times the phase has come before in this turn.
    repeat: NotRequired[int]
    extra_turns: NotRequired[list[int]]
    regular_seat: NotRequired[int | None]
    drift: NotRequired[int]
    left: NotRequired[list[int]]
    closed: NotRequired[list[int]]
    round_shift: NotRequired[int]
    used_in_round: NotRequired[list[SavedUse]]


class SavedCounters(TypedDict):
    """The counters of one name on one of a seat's active copies of a card."""

    seat: int
    card: Id
    copy: int
    name: SavedCounterName
    count: int


class SavedTeamScore(TypedDict):
    """How a team did. A rival that is no seat has no `seats`."""

    name: str
    seats: list[int]
    score: int
    won: bool


class SavedScoreLine(TypedDict):
    """One part of a score."""

    label: str
    coins: int
    card: Id | None


class SavedResult(TypedDict):
    """How the game ended. `scores` and `breakdown` are by seat."""

    scores: list[int]
    winners: list[int]
    breakdown: list[list[SavedScoreLine]]
    reason: str
    teams: NotRequired[list[SavedTeamScore]]


class SavedZone(TypedDict):
    name: str
    seat: int | None
    cards: Ids


class SavedGlimpse(TypedDict):
    viewer: int | None
    zone: SavedZoneName
    seat: int | None
    cards: Ids


class SavedCommon(TypedDict):
    """What a state and a view have in common."""

    turn: SavedTurn
    result: SavedResult | None
    warehouse: Ids
    discards: Ids
    pending: list[SavedPendingRecord]
    memory: list[SavedMemoryRecord]
    counters: NotRequired[list[SavedCounters]]


class SavedState(SavedCommon):
    players: list[SavedSeat]
    guild_deck: Ids
    resource_deck: Ids
    zones: list[SavedZone]
    glimpses: list[SavedGlimpse]
    chance: str


class SavedLimits(TypedDict):
    """How much a seat may hold and draw, with its abilities counted."""

    hand: int
    workshop: int
    market: int
    apprentices: int
    tools: int
    draws: int


class SavedSeatView(SavedSeat):
    """One seat as the viewer sees it. `hand` has the known cards, and `hand_counts` counts all."""

    hand_counts: dict[SavedZoneName, int]
    limits: SavedLimits


class SavedZoneView(SavedZone):
    """A deck or a plugin's zone. `cards` has the known ones, and `counts` counts all by deck."""

    counts: dict[SavedZoneName, int]


class SavedUpdateView(SavedCommon):
    """All that one seat knows, but for its actions. A `seat` of null is a spectator."""

    seat: int | None
    to_act: int | None
    players: list[SavedSeatView]
    guild_deck: SavedZoneView
    resource_deck: SavedZoneView
    zones: list[SavedZoneView]


class SavedView(SavedUpdateView):
    """All that one seat knows. A `seat` of null is a spectator."""

    actions: list[ActionRecord]


class SavedSetup(TypedDict):
    players: list[str]
    # Text, because many JSON readers round large numbers.
    seed: str
    first_player: int
    guild_deck: Ids
    resource_deck: Ids
    # What the plugins did before the first decision.
    events: NotRequired[list[EventRecord]]


class SavedEntry(TypedDict):
    seat: int
    kind: Literal["act", "undo", "resign", "leave"]
    action: ActionRecord | None
    events: list[EventRecord]
    revealing: bool


class SavedUndoFloor(TypedDict):
    """The state that the latest undoable moves began in."""

    revision: int
    state: SavedState


class SavedMatch(TypedDict):
    """It starts from `setup` or from `start`, never both."""

    setup: SavedSetup | None
    start: SavedState | None
    moves: list[SavedEntry]
    state: SavedState
    # Only where a corrected rule keeps the moves from being replayed from the start.
    undo_floor: NotRequired[SavedUndoFloor | None]
    # Only in format 2, where it means rulings 1, here and in a row.
    old_ruling: NotRequired[bool]


class SavedRow(TypedDict):
    """One revision of a match. Its parts are checked later, once they have been migrated."""

    revision: int
    format: NotRequired[int | None]
    rules: NotRequired[dict[str, Any] | None]
    setup: NotRequired[dict[str, Any] | None]
    move: NotRequired[dict[str, Any] | None]
    state: NotRequired[dict[str, Any] | None]
    changes: NotRequired[list[Any] | None]
    check: NotRequired[str | None]
    old_ruling: NotRequired[bool]
    checksum: NotRequired[str | None]
