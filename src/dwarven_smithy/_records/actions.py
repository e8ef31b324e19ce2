"""What a seat can decide."""

from __future__ import annotations

from typing import Annotated, ClassVar, Literal, cast

import attrs

from dwarven_smithy._base.words import brief, exact, suggest
from dwarven_smithy._records.cards import MAX_ABILITIES, MAX_DEEDS, Piece
from dwarven_smithy._records.fields import Between, CardId, Holdable, Seen, shapes
from dwarven_smithy.errors import IllegalActionError

Place = Literal["market", "workshop"]
Source = Literal["hand", "market", "workshop"]
Deck = Literal["guild", "resource"]

# A tuple of just the choice "none" must not read like an empty one.
LONE_NONE = "(none)"


class Action(Holdable):
    """The base of all actions: frozen records whose ``str`` is their notation."""

    __slots__ = ("__weakref__",)

    notation: ClassVar[str]
    """Lower-case words and one ``{field}`` for each field, such as ``"bid {coins}"``."""
    seen_by: ClassVar[Seen] = Seen.OWNER
    """Whether other seats are told which action this was."""
    says: ClassVar[str] = ""
    """How `describe` tells it, such as ``"{seat} bids {coins}"``."""

    def __str__(self) -> str:
        return self.notation.format_map(
            {name: _written(getattr(self, name)) for name in shapes(type(self))}
        )

    def __attrs_post_init__(self) -> None:
        # Types are checked here, once, so that play can share actions and trust them.
        for name, shape in shapes(type(self)).items():
            value = getattr(self, name)
            if value is None and shape.optional:
                continue
            elements = value if shape.is_tuple and type(value) is tuple else (value,)
            choices = shape.choices if shape.sort == "choice" else None
            if (shape.is_tuple and type(value) is not tuple) or not all(
                shape.has_type(element) and (choices is None or element in choices)
                for element in elements
            ):
                near = suggest(value, map(str, choices or ()))
                raise IllegalActionError(
                    f"{type(self).__name__}.{name} must be {shape}, not {brief(value)}{near}",
                    "malformed-action",
                    field=name,
                )
            if shape.sort in ("piece", "card"):
                texts = tuple(map(exact, elements))
                if shape.sort == "piece":
                    texts = tuple(map(Piece, texts))
                object.__setattr__(self, name, texts if shape.is_tuple else texts[0])


def _piece(text: str) -> Piece:
    """Tells type checkers that plain text will do. `Action` checks it, and makes it a `Piece`."""
    return cast(Piece, text)


def _written(value: object) -> str:
    if value is None or value == ():
        return "none"
    if value == ("none",):
        return LONE_NONE
    if isinstance(value, tuple):
        return " ".join(map(_written, value))
    if isinstance(value, bool):
        return "yes" if value else "no"
    return str(value)


@attrs.frozen
class Play(Action):
    """Put a card from the hand face up in the market or workshop."""

    notation = "play {card} to {to}"
    card: CardId
    to: Place


@attrs.frozen
class Move(Action):
    """Move a card between the market and the workshop."""

    notation = "move {piece} to {to}"
    piece: Piece = attrs.field(converter=_piece)
    to: Place


@attrs.frozen
class Swap(Action):
    """Exchange a market card and a workshop card, when both zones are full."""

    notation = "swap {market} for {workshop}"
    market: Piece = attrs.field(converter=_piece)
    workshop: Piece = attrs.field(converter=_piece)


@attrs.frozen
class Discard(Action):
    """Throw away a market card."""

    notation = "discard {piece}"
    piece: Piece = attrs.field(converter=_piece)


@attrs.frozen
class Sell(Action):
    """Sell a market resource to the warehouse, or a tool to the bank as a tool completes."""

    notation = "sell {piece}"
    piece: Piece = attrs.field(converter=_piece)


@attrs.frozen
class Buy(Action):
    """Buy a warehouse card."""

    notation = "buy {card} to {to}"
    card: CardId
    to: Place


@attrs.frozen
class Craft(Action):
    """Stack a guild card on refined resources. `paid` may be given in any order."""

    notation = "craft {card} from {source} with {paid}"
    card: CardId
    source: Source
    paid: tuple[CardId, ...]

    def __attrs_post_init__(self) -> None:
        Action.__attrs_post_init__(self)
        object.__setattr__(self, "paid", tuple(sorted(self.paid)))


@attrs.frozen
class End(Action):
    """End the action phase."""

    notation = "end"


@attrs.frozen
class Draw(Action):
    """Draw one card."""

    notation = "draw {deck}"
    deck: Deck


@attrs.frozen
class Keep(Action):
    """Keep a tool that has just completed."""

    notation = "keep {card}"
    card: CardId


@attrs.frozen
class Dismiss(Action):
    """Discard one apprentice too many."""

    notation = "dismiss {card}"
    card: CardId


@attrs.frozen
class Choose(Action):
    """Answer an ability's or plugin's question with a card."""

    notation = "choose {card}"
    says = "{seat} chooses {card}"
    card: CardId


@attrs.frozen
class Decline(Action):
    """Turn down what an ability or plugin offers."""

    notation = "decline"
    says = "{seat} declines"


@attrs.frozen
class Done(Action):
    """Stop picking."""

    notation = "done"
    says = "{seat} has finished picking"
    seen_by = Seen.EVERYONE


@attrs.frozen
class Use(Action):
    """Take a card's action, or accept its ``you may``."""

    notation = "use {card}"
    says = "{seat} uses {card}"
    seen_by = Seen.EVERYONE
    card: CardId


@attrs.frozen
class ChooseOption(Action):
    """Choose a side of a sentence's ``or``. A card's sides are numbered as they are printed."""

    notation = "option {number} of {card}"
    says = "{seat} chooses option {number} of {card}"
    seen_by = Seen.EVERYONE
    card: CardId
    number: Annotated[int, Between(1, MAX_ABILITIES * MAX_DEEDS)]


ACT_ACTIONS = (Play, Move, Swap, Discard, Sell, Buy, Craft, End)
BASE_ACTIONS = (*ACT_ACTIONS, Draw, Keep, Dismiss, Choose, Decline)
