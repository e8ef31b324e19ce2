"""A review in words, for the command and the replay page."""

from __future__ import annotations

from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

from dwarven_smithy._api import view as view_of
from dwarven_smithy._language.narration import Narrator
from dwarven_smithy._match.match import Match
from dwarven_smithy.analysis import TurnReview
from dwarven_smithy.analysis._orders import Telling, percent


class TurnInWords(NamedTuple):
    turn: TurnReview
    heading: str
    judgement: str
    played: list[str]
    # These two are empty where nothing better was found.
    better: list[str]
    why: str


def verdict(match: Match, turn: TurnReview, words: Narrator) -> TurnInWords:
    view = view_of(match.state_at(turn.revision), turn.seat)
    played, better = (Telling(view, line, words) for line in (turn.played, turn.better.actions))
    has_better = turn.is_mistake or round(turn.coins) > 0
    chance = percent(turn.chances[turn.seat], words)
    at_best = words.text("With best play, the chance to win was {chance}.", chance=chance)
    return TurnInWords(
        turn,
        words.text("Turn {turn}: {seat:seat}", turn=turn.turn, seat=turn.seat),
        " ".join([at_best, *_losses(turn, words)]),
        [order.text for order in played.orders()],
        [order.text for order in better.orders()] if has_better else [],
        " ".join(better.advantages_over(played)) if has_better else "",
    )


def _losses(turn: TurnReview, words: Narrator) -> list[str]:
    coins = {"coins": round(turn.coins), "margin": round(turn.coins_margin)}
    chance = {"loss": percent(turn.loss, words), "margin": percent(turn.margin, words)}
    losses = []
    if turn.coins > turn.coins_margin and coins["margin"]:
        losses.append(
            words.text("This turn cost about {coins:coin}, give or take {margin}.", **coins)
        )
    elif turn.coins > turn.coins_margin:
        losses.append(words.text("This turn cost {coins:coin}.", **coins))
    elif coins["coins"] and not turn.is_mistake:
        losses.append(
            words.text("This turn may have cost {coins:coin}, but that is not sure.", **coins)
        )
    if turn.loss > turn.margin:
        losses.append(words.text("The chance fell by {loss}, give or take {margin}.", **chance))
    return losses or [words.text("No better plan was found.")]


def cost(turn: TurnReview, words: Narrator) -> str:
    """A mistake's size in a word: its coins, or else its chance."""
    if turn.coins > turn.coins_margin:
        return words.coins(round(turn.coins))
    return percent(turn.loss, words)


def summary(reviews: Sequence[TurnReview], words: Narrator) -> str:
    """One line for the whole game."""
    seats = sorted({turn.seat for turn in reviews})
    means = [fmean(turn.coins for turn in reviews if turn.seat == seat) for seat in seats]
    figures = [
        words.text(
            "{seat:seat} ({whole}.{tenths})", seat=seat, whole=tenths // 10, tenths=tenths % 10
        )
        for seat, tenths in zip(seats, (round(10 * mean) for mean in means), strict=True)
    ]
    return words.text("Coins lost in a turn, on average: {figures}.", figures=", ".join(figures))
