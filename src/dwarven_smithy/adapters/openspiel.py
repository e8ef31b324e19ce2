"""Importing this registers the OpenSpiel game ``dwarven_smithy``. It needs the ``openspiel`` extra.

Its parameters are ``players``, ``edition``, ``variant``, ``last_round``, ``plugins`` (names joined
by ``+``), ``cards`` (the path of a card table) and ``version``. For other rules, see `register`.
"""

# mypy: disable-error-code="misc"
from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Any

from dwarven_smithy._api import Rules, State, rules_or_default
from dwarven_smithy._base.words import brief
from dwarven_smithy._records.options import DEFAULT_EDITION
from dwarven_smithy._tables.card_tables import load_cards
from dwarven_smithy.adapters._codec import VERSION
from dwarven_smithy.adapters._episode import Opponent, factory_of
from dwarven_smithy.adapters._numbering import Numbers
from dwarven_smithy.adapters._spiel_game import SpielGame, SpielState, game_type, pyspiel
from dwarven_smithy.adapters.encoding import Encoding, codec_of
from dwarven_smithy.bots import Bot
from dwarven_smithy.errors import RulesError, SmithyError

__all__ = ["register", "spiel_bot"]

_NAME = "dwarven_smithy"
_PARAMETERS = {
    "players": 2,
    "variant": "full",
    "edition": DEFAULT_EDITION,
    # Empty is the edition's.
    "last_round": "",
    "plugins": "",
    "cards": "",
    "version": VERSION,
}
_registered: set[str] = set()


def register(name: str, rules: Rules) -> None:
    """Register another game, played by `rules`, with the parameters ``players`` and ``version``.

    Registering a name again replaces its rules. A process that opens its serialized states must
    have made the same call.

    :param name: For ``pyspiel.load_game``: lower-case letters, digits and underscores.
    """
    rules = rules_or_default(rules)
    if not isinstance(name, str) or not re.fullmatch("[a-z][a-z0-9_]*", name):
        message = f"a game's name is lower-case letters, digits and underscores, not {brief(name)}"
        raise RulesError(message, option="name")
    if name in pyspiel.registered_names() and name not in _registered:
        raise RulesError(f"OpenSpiel already has a game called {name!r}", option="name")
    counts = rules.player_counts
    players = 2 if 2 in counts else counts[0]
    parameters = {"players": players, "version": VERSION}
    _registered.add(name)

    # A class, as OpenSpiel drops it after Python has shut down, which a function does not survive.
    class RegisteredGame(_PicklableGame):
        def __init__(self, given: Mapping[str, Any]) -> None:
            encoding = Encoding(given["players"], rules, version=given["version"])
            super().__init__(name, parameters, given, encoding)

    pyspiel.register_game(game_type(name, parameters, rules, players), RegisteredGame)


def spiel_bot(bot: Opponent, seed: int | None = None) -> Any:
    """The bot as a ``pyspiel.Bot``. It is shown its view alone, and plays whichever seat is to act.

    :param bot: A bundled bot's name, a bot, or a class or function that makes one from ``seed=``.
    """
    return _SpielBot(factory_of(bot)(seed=seed))


class _SpielBot(pyspiel.Bot):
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


class _PicklableGame(SpielGame):
    def __reduce__(self) -> tuple[Any, ...]:
        # OpenSpiel's own pickling drops the Python half of a game.
        return _loaded, (self.get_type().short_name, self.get_parameters())


def _loaded(name: str, parameters: dict[str, Any]) -> Any:
    return pyspiel.load_game(name, parameters)


class _StandardGame(_PicklableGame):
    def __init__(self, given: Mapping[str, Any]) -> None:
        plugins = [name.strip() for name in given["plugins"].split("+") if name.strip()]
        options = {"variant": given["variant"], "plugins": plugins}
        if given["last_round"]:
            options["last_round"] = given["last_round"]
        if given["cards"]:
            options["cards"] = load_cards(_checked_path(given["cards"]), plugins=plugins)
        rules = Rules.edition(given["edition"], **options)
        encoding = Encoding(given["players"], rules, version=given["version"])
        super().__init__(_NAME, _PARAMETERS, given, encoding)


def _checked_path(path: str) -> str:
    """A game is serialized as ``name(key=value,...)``, which has no way to quote a value."""
    if re.search(r"[,=()\n]", path):
        raise RulesError(
            f"OpenSpiel could not serialize a game whose cards are at {brief(path)}; use a path "
            "without commas, brackets or '=', or register(name, Rules(cards=load_cards(path)))",
            option="cards",
        )
    return path


pyspiel.register_game(game_type(_NAME, _PARAMETERS, rules_or_default(None), 2), _StandardGame)
