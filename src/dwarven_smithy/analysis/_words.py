"""Tells a plan, and why it is good."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from dwarven_smithy._api import View, journaled, legal_actions, sample_state, turned_to
from dwarven_smithy._api import view as view_of
from dwarven_smithy._engine import END, Journal
from dwarven_smithy._language.narration import Narrator, as_sentence
from dwarven_smithy._records.actions import Action, Craft
from dwarven_smithy._records.events import CoinsChanged, CountersChanged, Event
from dwarven_smithy._render.story import sentences


def percent(chance: float, words: Narrator) -> str:
    return words.text("{number}%", number=round(100 * chance))


def told(view: View, actions: Sequence[Action], words: Narrator) -> tuple[list[str], View]:
    """The actions as sentences, with small steps put together; and the view that they leave."""
    seat = view.seat or 0
    state, lines, events = turned_to(sample_state(view, 0), seat), list[str](), list[Event]()
    for action in actions:
        if action == END:
            continue
        if state.to_act == seat and action in legal_actions(state):
            after = journaled(state, action, journal := Journal(seat))
            if not journal.used_secrets:
                state = after
                seen = filter(None, (event.for_seat(seat) for event in journal.events))
                events += (event for event in seen if not _is_an_aside(event, seat))
                continue
        # What it brings to light in a sample is only a guess, so its label must do.
        lines += [*sentences(events, words, subject=seat), as_sentence(words.label(action))]
        events.clear()
    lines += sentences(events, words, subject=seat)
    return lines or [as_sentence(words.label(END))], view_of(state, seat)


def _is_an_aside(event: Event, seat: int) -> bool:
    """A plan is what the player does, and not the bookkeeping that follows."""
    return type(event) is CountersChanged or (type(event) is CoinsChanged and event.seat != seat)


def reasons(view: View, actions: Sequence[Action], after: View, words: Narrator) -> Iterator[str]:
    for action in actions:
        if type(action) is Craft:
            gain = words.consequence(action, view)
            yield as_sentence(f"{words.card(action.card)}: {gain}")
    if actions[-1:] != (END,):
        return
    before, player = view.players[view.seat or 0], after.players[view.seat or 0]
    held = (*player.hand, *(piece.card for piece in (*player.workshop, *player.market)))
    if coming := [card for card in dict.fromkeys(held) if after.quote(card).status == "refining"]:
        yield words.text("Next turn, the workshop can pay for {cards:card}.", cards=coming)
    draws = min(player.limits.draws, player.limits.hand - len(player.hand))
    if draws > 0 and len(player.hand) < len(before.hand):
        yield words.plural(
            "There is room to draw {count} card.", "There is room to draw {count} cards.", draws
        )
