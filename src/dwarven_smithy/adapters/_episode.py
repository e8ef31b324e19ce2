"""A game that is played by numbers: what the adapters have in common."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, Literal, get_args

from dwarven_smithy._api import State, View, apply, legal_actions, view, why_not
from dwarven_smithy._base.words import brief, suggest
from dwarven_smithy._records.actions import Action
from dwarven_smithy._records.frozen import Immutable
from dwarven_smithy.adapters._codec import Codec
from dwarven_smithy.adapters._numbering import Numbers
from dwarven_smithy.errors import RulesError

RenderMode = Literal["ansi", "human"]
RENDER_MODES = [*get_args(RenderMode)]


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
