"""A game that is played by numbers: what the two adapters have in common."""

from __future__ import annotations

from dwarven_smithy._engine import State, legal_actions, result, why_not
from dwarven_smithy._records.actions import Action
from dwarven_smithy.adapters._numbering import Numbers
from dwarven_smithy.adapters.encoding import Encoding
from dwarven_smithy.errors import IllegalActionError


def open_numbers(encoding: Encoding, state: State, chosen: Numbers) -> dict[int, Action | None]:
    """The numbers that may follow `chosen`, each with the action that it completes, if any."""
    return encoding._numbering.following(legal_actions(state), state.to_act or 0, chosen)


def choose(
    encoding: Encoding, state: State, chosen: Numbers, number: object
) -> tuple[Numbers, Action | None]:
    """What is chosen after `number`, and the action if it is now complete. Says why if illegal."""
    whole, legal = encoding._number(number), open_numbers(encoding, state, chosen)
    if whole in legal:
        return ((*chosen, whole), None) if legal[whole] is None else ((), legal[whole])
    action = encoding.action((*chosen, whole), state.to_act or 0)
    if action is not None and (refusal := why_not(state, action)):
        raise refusal
    message = f"number {whole} ({encoding.action_names[whole]}) is not possible now; see the mask"
    raise IllegalActionError(message, "bad-action-number", number=whole)


def returns(state: State) -> list[float]:
    """1 for a sole winner, and a sum of 0. If a plugin lets nobody win, each seat gets -1."""
    seats = len(state.players)
    if not state.is_over:
        return [0.0] * seats
    winners = result(state).winners
    if not winners:
        return [-1.0] * seats
    if seats == 1:
        return [1.0]
    shares = [(seat in winners) / len(winners) for seat in range(seats)]
    return [(share * seats - 1) / (seats - 1) for share in shares]
