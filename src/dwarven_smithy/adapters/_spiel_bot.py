"""One of this package's bots, in OpenSpiel's interface."""

# mypy: disable-error-code="misc,name-defined"
from __future__ import annotations

from typing import Any

from dwarven_smithy._api import State
from dwarven_smithy._base.words import brief
from dwarven_smithy.adapters._numbering import Numbers
from dwarven_smithy.adapters._spiel_game import SpielState, pyspiel
from dwarven_smithy.adapters.encoding import codec_of
from dwarven_smithy.bots import Bot
from dwarven_smithy.errors import SmithyError


class SpielBot(pyspiel.Bot):
    def __init__(self, bot: Bot) -> None:
        super().__init__()
        self._bot = bot
        # The bot is asked once for each action, however many numbers spell it.
        self._asked_at: State | None = None
        self._numbers: Numbers = ()

    def step(self, state: Any) -> int:
        if not isinstance(state, SpielState):
            message = f"this bot plays Dwarven Smithy, and not {brief(state)}"
            raise SmithyError(message, "not-a-state")
        episode = state.episode
        if episode is None or (seat := episode.state.to_act) is None:
            raise SmithyError("there is nothing to choose: no seat is to act", "nothing-to-choose")
        chosen = episode.chosen_by(seat)
        at = len(chosen)
        if not chosen or episode.state is not self._asked_at or self._numbers[:at] != chosen:
            numbering, view = codec_of(state.get_game().encoding).numbering, episode.view(seat)
            actions = tuple(a for a in view.actions if numbering.numbers(a, seat)[:at] == chosen)
            self._numbers = numbering.numbers(self._bot.choose(view, actions), seat)
            self._asked_at = episode.state
        return self._numbers[at]

    def restart(self) -> None:
        self._asked_at = None

    def restart_at(self, state: Any) -> None:
        self.restart()
