"""A review in words, for the command and the replay page."""

from __future__ import annotations

from typing import NamedTuple

from dwarven_smithy._api import view as view_of
from dwarven_smithy._language.narration import Narrator
from dwarven_smithy._match.match import Match
from dwarven_smithy.analysis import TurnReview
from dwarven_smithy.analysis._words import percent, told


class Verdict(NamedTuple):
    turn: TurnReview
    heading: str
    judgement: str
    played: list[str]
    # Empty where nothing better was found.
    better: list[str]


def verdict(match: Match, turn: TurnReview, words: Narrator) -> Verdict:
    view = view_of(match.state_at(turn.revision), turn.seat)
    figures = {"loss": percent(turn.loss, words), "margin": percent(turn.margin, words)}
    has_better = round(100 * turn.loss) > 0
    if turn.is_mistake:
        judgement = words.text("This turn gave away {loss}, give or take {margin}.", **figures)
    elif has_better:
        judgement = words.text("A loss of {loss} is within the margin of {margin}.", **figures)
    else:
        judgement = words.text("No better plan was found.")
    # The loss is measured from this chance, in the same samples.
    chance = percent(turn.better.chance, words)
    at_best = words.text("With best play, the chance to win was {chance}.", chance=chance)
    return Verdict(
        turn,
        words.text("Turn {turn}: {seat:seat}", turn=turn.turn, seat=turn.seat),
        f"{at_best} {judgement}",
        told(view, turn.played, words)[0],
        told(view, turn.better.actions, words)[0] if has_better else [],
    )
