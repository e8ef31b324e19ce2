"""What the adapters have in common: a game played by numbers, its opponents and its rewards."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any, Literal, get_args

from dwarven_smithy._api import Rules, State, View, apply, legal_actions, result, view, why_not
from dwarven_smithy._base.words import brief, suggest
from dwarven_smithy._engine.book.rulebook import registry_of
from dwarven_smithy._engine.table.board import board_of
from dwarven_smithy._records.actions import Action
from dwarven_smithy._records.frozen import Immutable
from dwarven_smithy.adapters._codec import Codec
from dwarven_smithy.adapters._numbering import Numbers
from dwarven_smithy.bots import Bot
from dwarven_smithy.bots._factories import BotFactory, checked_factory
from dwarven_smithy.errors import RulesError

Opponent = str | Bot | BotFactory


RenderMode = Literal["ansi", "human"]
RENDER_MODES = [*get_args(RenderMode)]


def scores(state: State) -> Sequence[int]:
    """Until the end, coins and King's items alone: a plugin's scoring may read any secret."""
    if state.to_act is None:
        return result(state).scores
    board = board_of(state)
    found = list(board.coins)
    for seat, stacks in enumerate(board.kings_items):
        for stack in stacks:
            found[seat] += board.book.card_of[stack.card or ""].value
    return found


def lead(state: State, seat: int) -> int:
    """The score of the seat's side, less the best of its rivals'."""
    board, by_seat = board_of(state), scores(state)
    totals = list(by_seat)
    if not state.is_over:  # A final score is already the whole team's.
        for member in board.seats:
            for partner in board.partners(member):
                totals[member] += by_seat[partner]
                if board.team_of(member).shared_purse:
                    totals[member] -= board.coins[partner]
    no_rivals = (seat, *board.partners(seat), *board.turn.left)
    rivals = [total for other, total in enumerate(totals) if other not in no_rivals]
    if state.is_over:
        rivals += [team.score for team in result(state).teams if not team.seats]
    return totals[seat] - max(rivals, default=0)


def returns(state: State) -> list[float]:
    """The sides that win split one win. A side is a team, or a seat that is in none."""
    seats = board_of(state).seats
    if not state.is_over:
        return [0.0] * len(seats)
    winners, teams = result(state).winners, result(state).teams
    if not winners:
        return [-1.0] * len(seats)
    alone = [seat for seat in seats if not any(seat in team.seats for team in teams)]
    won = [*(team.won for team in teams), *(seat in winners for seat in alone)]
    if len(won) == 1:
        return [1.0 if seat in winners else -1.0 for seat in seats]
    shares = [1 / sum(won) if seat in winners else 0.0 for seat in seats]
    return [(share * len(won) - 1) / (len(won) - 1) for share in shares]


def is_zero_sum(rules: Rules, players: int) -> bool:
    """A plugin that says who wins can let nobody win, and teams can differ in size."""
    return players > 1 and not (
        registry_of(rules).hooks.has("smithy_winners") or registry_of(rules).teams.get(players, {})
    )


def factory_of(opponent: Any) -> BotFactory:
    """A bot that is already made plays every game, as one that is still learning must."""
    if isinstance(opponent, Bot) and not isinstance(opponent, type):
        return partial(_the_same, opponent)
    return checked_factory(opponent)


def _the_same(bot: Bot, seed: int | None) -> Bot:
    return bot


class Episode(Immutable):
    """A state, and the numbers so far of an action that is being spelt.

    It lists the legal actions once, for the view, the mask and the step together.
    """

    __slots__ = ("_chosen", "_codec", "_following", "_view", "state")

    def __init__(self, codec: Codec, state: State, chosen: Numbers = ()) -> None:
        self.state = state
        self._codec = codec
        self._chosen = chosen
        self._view: View | None = None
        self._following: dict[int, Action | None] | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        return Episode, (self._codec, self.state, self._chosen)

    def chosen_by(self, seat: int | None) -> Numbers:
        return self._chosen if seat == self.state.to_act else ()

    def view(self, seat: int) -> View:
        if seat != self.state.to_act:
            return view(self.state, seat)
        if self._view is None:
            self._view = view(self.state, seat)
        return self._view

    def observe(self, seat: int) -> Any:
        return self._codec.observe(self.view(seat), self.chosen_by(seat))

    def mask(self, seat: int) -> Any:
        return self._codec.mask(self.following() if seat == self.state.to_act else ())

    def following(self) -> Mapping[int, Action | None]:
        """The numbers that may come next, each with the action that it completes, if any."""
        if self._following is None:
            actions = legal_actions(self.state) if self._view is None else self._view.actions
            seat = self.state.to_act or 0
            self._following = self._codec.numbering.following(actions, seat, self._chosen)
        return self._following

    def after(self, number: object) -> tuple[Episode, Action | None]:
        """With the action, if the number completed one. Says why a number is illegal."""
        codec, state, following = self._codec, self.state, self.following()
        whole = codec.checked_number(number)
        chosen = (*self._chosen, whole)
        if whole not in following:
            meant = codec.numbering.action(chosen, state.to_act or 0)
            raise (meant and why_not(state, meant)) or codec.masked_out(whole)
        if (action := following[whole]) is not None:
            return Episode(codec, apply(state, action)), action
        begun = Episode(codec, state, chosen)
        begun._view = self._view
        return begun, None


def given_state(codec: Codec, options: Mapping[str, Any] | None) -> State | None:
    """The position that the options of a `reset` ask for, if any."""
    state: State | None = (options or {}).get("state")
    if state is not None and codec.checked_view(view(state, None)).is_over:
        raise RulesError("the game of options['state'] is over", option="state")
    return state


class _RenderModeError(RulesError, TypeError):
    """Stable-Baselines3 asks for ``rgb_array``, and goes on without it only after a `TypeError`."""


def checked_render_mode(mode: str | None) -> str | None:
    if mode is not None and mode not in RENDER_MODES:
        message = f"{brief(mode)} is no render_mode{suggest(mode, RENDER_MODES)}"
        raise _RenderModeError(message, option="render_mode")
    return mode


def rendered(view: View, mode: str) -> str | None:
    if mode == "ansi":
        return str(view)
    print(view)
    return None
