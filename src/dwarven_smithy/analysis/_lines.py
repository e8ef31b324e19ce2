"""The ways to play the rest of a phase that are worth comparing."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress

from dwarven_smithy._api import State, View, journaled, sample_state, turned_to
from dwarven_smithy._api import view as view_of
from dwarven_smithy._engine import DRAW_GUILD, DRAW_RESOURCE, END, Journal, is_bundled
from dwarven_smithy._records.actions import ACT_ACTIONS, Action, Draw
from dwarven_smithy.bots._candidates import candidates
from dwarven_smithy.bots._planner.style import Style, searching_style
from dwarven_smithy.bots._turn_taker import Stylist, unusual_payments
from dwarven_smithy.errors import SmithyError

Line = tuple[Action, ...]

_MOST_LEADS = 24
_LONGEST_LINE = 200


def lines(view: View, seed: int) -> list[Line]:
    """Each leaves the table differently. The planner's own is first."""
    assert view.seat is not None
    sample = turned_to(sample_state(view, seed), view.seat)
    found: dict[object, Line] = {}
    for lead, style in _ideas(view, sample, view.seat):
        with suppress(SmithyError):
            line, after = _played(view, sample, lead, Stylist(style, seed))
            upshot = _upshot(after, line)
            found[upshot] = min(found.get(upshot, line), line, key=len)
    return list(found.values()) or [(action,) for action in view.actions[:_MOST_LEADS]]


def _ideas(view: View, sample: State, seat: int) -> Iterator[tuple[Line, Style]]:
    """Actions to begin with, and the style in which to go on."""
    yield (), (usual := searching_style(len(view.players)))
    decision, others = view.pending[0].name, list(view.actions)
    if decision == "acting":
        for style, steps in candidates(sample, seat, unusual_payments(view, view.actions), usual):
            yield tuple(step.action for step in steps[:-1]), style
        others = [action for action in others if action == END or type(action) not in ACT_ACTIONS]
    elif decision == "drawing":
        draws = min(view.players[seat].limits.draws - view.taken, _MOST_LEADS)
        for guild in range(draws + 1):
            yield (DRAW_GUILD,) * guild + (DRAW_RESOURCE,) * (draws - guild), usual
    for action in others[:_MOST_LEADS]:
        yield (action,), usual


def _played(start: View, state: State, lead: Sequence[Action], bot: Stylist) -> tuple[Line, View]:
    """Play until the phase ends, a rival is asked, or what comes next depends on a secret."""
    line, view, lead = list[Action](), start, list(lead)
    while len(line) < _LONGEST_LINE:
        action = lead.pop(0) if lead else None
        if action is None or action not in view.actions:
            action, lead = bot.choose(view, view.actions), []
        state = journaled(state, action, journal := Journal(start.seat))
        line.append(action)
        view = view_of(state, start.seat)
        # Whichever card is drawn, the same decks are on offer, unless a plugin says otherwise.
        is_blind = type(action) is Draw and is_bundled(view.rules)
        is_over = not view.actions or (view.turn, view.phase) != (start.turn, start.phase)
        if is_over or (journal.used_secrets and not is_blind):
            break
    return tuple(line), view


def _upshot(view: View, line: Line) -> object:
    """What a line comes to, whatever its order, and wherever cards wait that are not refining."""
    if line[-1] != END:
        return tuple(sorted(map(str, line)))
    player = view.players[view.seat or 0]
    held = sorted((*player.hand, *(piece.card for piece in (*player.workshop, *player.market))))
    refining = sorted(piece for piece in player.workshop if piece.raw)
    offers = sorted(str(action) for action in line if type(action) not in ACT_ACTIONS)
    crafts = sorted((stack.card or "", stack.paid) for stack in player.crafts)
    return player.coins, tuple(held), tuple(refining), tuple(offers), tuple(crafts)
