"""The formats. These classes are the JSON, key for key, so a field is never renamed or removed.

A field that is added has a default, and is left out of the JSON while it has that value.

A `Record` is an action, event, decision or memory: its ``type``, and then its own fields. A field
that names a card, zone, phase or record is declared so, and migrations go by that alone.
"""

from __future__ import annotations

from typing import Annotated, Any, Literal, TypeAlias

from attrs import field, frozen

# Format 2 adds a checksum to states, views, matches and rows, and an edition to records.
# Format 3 adds the number of a game's rulings, which before was that of its format.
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
Ids: TypeAlias = tuple[Id, ...]
SavedZoneName: TypeAlias = Annotated[str, "zone"]
SavedPhaseName: TypeAlias = Annotated[str, "phase"]
SavedCounterName: TypeAlias = Annotated[str, "counter"]
SavedEffectName: TypeAlias = Annotated[str, "effect"]


@frozen
class SavedCard:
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
    generated_text: str = ""


@frozen
class SavedPlugin:
    """An active plugin, with the version of what it saves."""

    name: str
    version: int
    options: dict[str, Any]


@frozen
class SavedRules:
    """Every option, plugin and card of a game."""

    options: dict[str, Any]
    plugins: tuple[SavedPlugin, ...]
    cards: tuple[SavedCard, ...]
    rulings: int | None = None


@frozen
class SavedStack:
    """A guild card on the resources that were paid for it. Its `card` is null where unseen."""

    card: Id | None
    paid: Ids
    could_be: Ids
    waits: int = 0


@frozen
class SavedSeat:
    """A seat's coins and cards."""

    name: str
    coins: int
    hand: Ids
    workshop: Ids
    market: Ids
    crafts: tuple[SavedStack, ...]
    apprentices: Ids
    tools: Ids
    kings_items: tuple[SavedStack, ...]


@frozen
class SavedUse:
    """One use of an effect that works once a turn."""

    seat: int
    effect: SavedEffectName


@frozen
class SavedTurn:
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
    used: tuple[SavedUse, ...]
    plugin_decisions: int
    # How many times the phase has come before in this turn.
    repeat: int = 0
    extra_turns: tuple[int, ...] = ()
    regular_seat: int | None = None
    drift: int = 0
    left: tuple[int, ...] = ()
    closed: tuple[int, ...] = ()
    round_shift: int = 0
    used_in_round: tuple[SavedUse, ...] = ()


@frozen
class SavedCounters:
    """The counters of one name on one of a seat's active copies of a card."""

    seat: int
    card: Id
    copy: int
    name: SavedCounterName
    count: int


@frozen
class SavedTeamScore:
    """How a team did. A rival that is no seat has no `seats`."""

    name: str
    seats: tuple[int, ...]
    score: int
    won: bool


@frozen
class SavedScoreLine:
    """One part of a score."""

    label: str
    coins: int
    card: Id | None


@frozen
class SavedResult:
    """How the game ended. `scores` and `breakdown` are by seat."""

    scores: tuple[int, ...]
    winners: tuple[int, ...]
    breakdown: tuple[tuple[SavedScoreLine, ...], ...]
    reason: str
    teams: tuple[SavedTeamScore, ...] = ()


@frozen
class SavedZone:
    name: str
    seat: int | None
    cards: Ids


@frozen
class SavedGlimpse:
    viewer: int | None
    zone: SavedZoneName
    seat: int | None
    cards: Ids


@frozen
class SavedCommon:
    """What a state and a view have in common."""

    turn: SavedTurn
    result: SavedResult | None
    warehouse: Ids
    discards: Ids
    pending: tuple[SavedPendingRecord, ...]
    memory: tuple[SavedMemoryRecord, ...]
    counters: tuple[SavedCounters, ...] = field(default=(), kw_only=True)


@frozen
class SavedState(SavedCommon):
    players: tuple[SavedSeat, ...]
    guild_deck: Ids
    resource_deck: Ids
    zones: tuple[SavedZone, ...]
    glimpses: tuple[SavedGlimpse, ...]
    chance: str


@frozen
class SavedLimits:
    """How much a seat may hold and draw, with its abilities counted."""

    hand: int
    workshop: int
    market: int
    apprentices: int
    tools: int
    draws: int


@frozen
class SavedSeatView(SavedSeat):
    """One seat as the viewer sees it. `hand` has the known cards, and `hand_counts` counts all."""

    hand_counts: dict[SavedZoneName, int]
    limits: SavedLimits


@frozen
class SavedZoneView(SavedZone):
    """A deck or a plugin's zone. `cards` has the known ones, and `counts` counts all by deck."""

    counts: dict[SavedZoneName, int]


@frozen
class SavedView(SavedCommon):
    """All that one seat knows. A `seat` of null is a spectator."""

    seat: int | None
    to_act: int | None
    actions: tuple[ActionRecord, ...]
    players: tuple[SavedSeatView, ...]
    guild_deck: SavedZoneView
    resource_deck: SavedZoneView
    zones: tuple[SavedZoneView, ...]


@frozen
class SavedSetup:
    players: tuple[str, ...]
    # Text, because many JSON readers round large numbers.
    seed: str
    first_player: int
    guild_deck: Ids
    resource_deck: Ids
    # What the plugins did before the first decision.
    events: tuple[EventRecord, ...] = ()


@frozen
class SavedEntry:
    seat: int
    kind: Literal["act", "undo", "resign", "leave"]
    action: ActionRecord | None
    events: tuple[EventRecord, ...]
    revealing: bool


@frozen
class SavedUndoFloor:
    """The state that the latest undoable moves began in."""

    revision: int
    state: SavedState


@frozen
class SavedMatch:
    """It starts from `setup` or from `start`, never both."""

    setup: SavedSetup | None
    start: SavedState | None
    moves: tuple[SavedEntry, ...]
    state: SavedState
    # Only where a corrected rule keeps the moves from being replayed from the start.
    undo_floor: SavedUndoFloor | None = None
    # Only in format 2, where it stands for rulings 1. So does that of a row.
    old_ruling: bool = False


@frozen
class SavedRow:
    """The objects are those above. They are read later, once they have been migrated."""

    revision: int
    format: int | None = None
    rules: dict[str, Any] | None = None
    setup: dict[str, Any] | None = None
    move: dict[str, Any] | None = None
    state: dict[str, Any] | None = None
    changes: tuple[Any, ...] | None = None
    check: str | None = None
    old_ruling: bool = False
    checksum: str | None = None
