"""What a player is told of an error. It is worded from the code and the facts, with cards' names.

An error's own message is for the programmer, and has ids and the nearest valid choice.
"""

from __future__ import annotations

from dwarven_smithy._language.wording import marked
from dwarven_smithy._records.phrases import placeholders
from dwarven_smithy.errors import SmithyError

_UNREADABLE = marked("{text} is not an action")
_NOT_NOW = marked("that is not possible now")

# Where a code has several, the first whose facts the error has.
_SENTENCES = {
    "not-in-hand": [marked("your hand has no {card:card}")],
    "not-in-market": [marked("your market has no {card:card}")],
    "not-in-workshop": [marked("your workshop has no {card:card}")],
    "not-in-warehouse": [marked("the warehouse has no {card:card}")],
    "market-full": [marked("your market is full, with a limit of {limit}")],
    "workshop-full": [marked("your workshop is full, with a limit of {limit}")],
    "not-both-full": [
        marked("a swap needs a full market and a full workshop; move a card instead")
    ],
    "same-card": [marked("the two cards of a swap must differ")],
    "not-a-resource": [marked("the warehouse takes only resources, and {card:card} is not one")],
    "not-enough-coins": [marked("{card:card} costs {price:coin}; you have {coins}")],
    "not-craftable": [marked("{card:card} cannot be crafted")],
    "missing-resources": [
        marked(
            "{card:card} needs {needed} refined {resource:card}; "
            "your workshop has {refined}, and {raw} raw"
        ),
        marked("{card:card} needs {needed} refined {resource:card}; your workshop has {refined}"),
    ],
    "wrong-payment": [
        marked("{card:card} is paid with {payments}"),
        marked("no payment for {card:card} is allowed now"),
    ],
    "deck-empty": [marked("the {deck:zone} is empty")],
    "action-limit": [marked("you have reached the limit of {limit} actions, so end the phase")],
    "wrong-decision": [_NOT_NOW],
    "not-offered": [_NOT_NOW],
    "already-used": [marked("that can be done only once a {period:word}")],
    "game-over": [marked("the game is over")],
    "unknown-action": [marked("these rules have no such action")],
    "unknown-card": [marked("there is no card {card}"), marked("{text} names no known card")],
    "bad-notation": [_UNREADABLE],
    "wrong-seat": [marked("{to_act:seat} is to decide")],
    "stale-revision": [marked("the game has moved on meanwhile")],
    "nothing-to-undo": [marked("there is nothing to undo")],
    "learned-something": [marked("your last action revealed something")],
    "another-seat-decided": [marked("another player has decided since")],
    "too-many-undos": [marked("you have reached the limit of {limit} undos in one game")],
    "already-left": [marked("you have left the game")],
    "history-changed": [marked("the rules have changed since, so earlier moves cannot be reached")],
    "game-not-over": [marked("the game is not over")],
    "file-exists": [marked("{file} exists already; name another file")],
    "bad-file": [marked("cannot use the file {file}: {cause}")],
}
marked("round", "word")
# What the operating system says most often.
marked("No such file or directory")
marked("No space left on device")
marked("Permission denied")

# Facts that are worth telling only if there are any.
_TOLD_IF_ANY = ("raw", "payments")


def error_template(error: SmithyError, facts: dict[str, object]) -> str | None:
    """The English template that tells `error`, or `None` if only its own message does."""
    if "plugin" in facts:
        return None
    known = {name for name, fact in facts.items() if fact or name not in _TOLD_IF_ANY}
    return next((s for s in _SENTENCES.get(error.code, ()) if placeholders(s) <= known), None)
