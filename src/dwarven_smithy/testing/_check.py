"""`check_plugin`: plays games with plugins, and reports the first broken promise."""

from __future__ import annotations

import textwrap
import warnings
from collections.abc import Collection, Iterable, Sequence
from random import Random
from typing import Any, Literal, cast

from dwarven_smithy._api import Rules, rules_or_default
from dwarven_smithy._base.blame import BASE
from dwarven_smithy._base.chance import checked_seed, shuffled
from dwarven_smithy._base.words import brief, listed
from dwarven_smithy._build.discovery import activated, identity
from dwarven_smithy._engine.turn.deal import checked_names, checked_setup, dealt
from dwarven_smithy.errors import PluginError, RulesError, SmithyError
from dwarven_smithy.testing import _hash_seeds
from dwarven_smithy.testing._faults import CheckError, CheckReport, CheckWarning, FaultError
from dwarven_smithy.testing._games import MOST_STEPS, Goal, Playthrough, goals_of, play_through
from dwarven_smithy.testing._global_random import Watch, watched
from dwarven_smithy.testing._invariants import Inspector, require_same

# Playing costs far less than checking, so each game is the most useful of a few.
_CANDIDATES = 6
# Most games soon stall. Of every eight, these two race to empty a deck, to test that too.
_RACES = {1: "guild", 7: "resource"}
_MOST_MOVES_SHOWN = 2_000


def check_plugin(
    *plugins: object,
    games: int = 4,
    seed: int = 0,
    players: int | None = None,
    rules: Rules | None = None,
) -> CheckReport:
    """Play seeded random games with the plugins, and check every step.

    It checks that listed actions apply and others are refused, that every card is in one place,
    that notation, saves and samples lose nothing, that no secret leaks, that a seed fixes the game
    and that games end. A `CheckWarning` names whatever the games never exercised.

    :param plugins: Plugin objects, modules or names, with those that they require.
    :param players: A player count. By default the games go through all that are allowed.
    :param rules: The options, cards and other plugins to play with.
    :raises CheckError: for a fault in play, with a seed and moves that reproduce it.
    :raises PluginError: for a mistake that building `Rules` finds.
    """
    if len(plugins) == 1 and type(plugins[0]) in (list, tuple):
        plugins = tuple(cast(Iterable[object], plugins[0]))  # As `Rules` takes them.
    if not plugins:
        raise RulesError("check_plugin needs at least one plugin", option="plugins")
    if type(games) is not int or games < 1:
        raise RulesError(f"games must be 1 or more, not {brief(games)}", option="games")
    base, seed = rules_or_default(rules), checked_seed(seed)
    others = {identity(plugin).name: plugin for plugin in base.plugins}
    given = activated(plugins, present=others)
    active = {**others, **given}

    def check(watch: Watch) -> tuple[CheckReport, bool]:
        try:
            return _Check(base, active, given, seed, players, watch).run(games)
        except CheckError as error:
            if len(active) == 1 or isinstance(error.__cause__, PluginError):
                raise
            alone = _narrowed(base, active, seed, error.setup["players"], games, watch)
            raise alone or error from None

    report, doubts = watched(check)
    if report.unexercised or doubts:
        warnings.warn(f"{', '.join(given)}: {report}", CheckWarning, stacklevel=2)
    return report


def _narrowed(
    base: Rules, active: dict[str, Any], seed: int, players: int, games: int, watch: Watch
) -> CheckError | None:
    """The fault of one plugin that fails without the others, if there is one."""
    groups = {name: _with_needs(name, active) for name in sorted(active)}
    for name in sorted(groups, key=lambda name: len(groups[name])):
        try:
            _Check(base, groups[name], (name,), seed, players, watch, suspects=(name,)).run(games)
        except CheckError as error:
            return error
        except SmithyError:
            continue  # These rules need one of the other plugins.
    return None


def _with_needs(name: str, active: dict[str, Any]) -> dict[str, Any]:
    names = [name]
    for found in names:
        names += [need for need in getattr(active[found], "requires", ()) if need not in names]
    return {found: active[found] for found in names}


def _subject(names: Collection[str]) -> str:
    return f"plugin {listed(map(repr, names), 'or')}"


class _Check:
    """One run of games with the `active` plugins, steered to what the `checked` ones add."""

    def __init__(
        self,
        base: Rules,
        active: dict[str, Any],
        checked: Collection[str],
        seed: int,
        players: int | None,
        watch: Watch,
        suspects: Sequence[str] = (),
    ) -> None:
        self._random, self._suspects = Random(f"check {seed:x}"), suspects or sorted(active)
        self._watch = watch
        try:
            with self._watch():
                rules = base.replace(plugins=active.values())
                require_same(rules.cards, base.replace(plugins=active.values()).cards, "cards")
        except FaultError as fault:
            message = f"{_subject(self._suspects)}, as Rules is built, {fault}"
            raise PluginError(message, fault.code, plugin=self._suspects[0]) from None
        self._counts = rules.player_counts
        if players is not None:
            self._counts = (len(checked_names(rules.player_counts, players)),)
        self._goals = sorted(goals_of(rules, checked))
        self._unmet = set(self._goals)
        self._variants = [rules]
        sets = {rules.cards[goal.name].set for goal in self._goals if goal.sort == "card"}
        other: Literal["starter", "full"] = "starter" if rules.variant == "full" else "full"
        if other in sets:
            self._variants.append(rules.replace(variant=other))
        self._inspectors = {rules: Inspector(rules, self._random) for rules in self._variants}

    def run(self, games: int) -> tuple[CheckReport, bool]:
        """The report, and whether it holds a doubt that is worth a warning."""
        played = []
        for number in range(games):
            played.append(game := self._best_game(number))
            self._inspect(game)
            self._unmet -= game.met
        failures = [i.unplayable_sample for i in self._inspectors.values() if i.unplayable_sample]
        notes = [
            f"A state from sample_state could not be played on, so a searching bot may fail: "
            f"{failure}. Give records a resample(), zones `holds`, or reveal() what all know."
            for failure in failures[:1]
        ]
        try:
            if found := _hash_seeds.first_divergence(played):
                fault = "plays differently under another PYTHONHASHSEED; sort each set that it uses"
                raise self._error(found[0], found[1], FaultError("not-deterministic", fault))
        except _hash_seeds.UnavailableError as error:
            notes.append(f"The order of sets was not checked, as {error}.")
        report = CheckReport(
            games=games,
            steps=sum(len(game.moves) for game in played),
            # Triggers only steer the games: they have no names that an author would know.
            unexercised=tuple(str(g) for g in sorted(self._unmet) if g.sort != "trigger"),
            notes=tuple(notes),
        )
        return report, bool(failures)

    def _best_game(self, number: int) -> Playthrough:
        rules = self._variants[number % len(self._variants)]
        players = self._counts[number % len(self._counts)]
        dealt(checked_setup(rules, players, 0, 0, (), ()))  # Too few cards are no plugin's fault.
        # Each card is brought into play first. Other goals may need many cards in one zone.
        has_met_every_card = all(goal.sort != "card" for goal in self._unmet)
        candidates = []
        for attempt in range(_CANDIDATES):
            goals: list[Goal] = shuffled(self._goals, self._random)
            goals.sort(key=lambda goal: goal not in self._unmet)
            race_to, is_crowded = _RACES.get(number % 8), has_met_every_card and attempt > 0
            game = play_through(rules, players, goals, race_to, self._random, is_crowded=is_crowded)
            if not game.is_finished or self._unmet <= game.met:
                return game
            candidates.append(game)
        return max(candidates, key=lambda game: len(game.met & self._unmet))

    def _inspect(self, game: Playthrough) -> None:
        inspector, states = self._inspectors[game.rules], game.states
        made = len(game.moves)
        try:
            if game.error is None and not game.is_finished:
                fault = f"keeps a game from ending: it still goes on after {MOST_STEPS:,} actions"
                raise FaultError("endless-game", fault)
            made = 0
            with self._watch():
                inspector.check_set_up(game.setup, next(iter(states), None))
            for at, state in enumerate(states):
                with self._watch():
                    inspector.check_position(state)
                if at < len(game.moves):
                    made = at + 1
                    with self._watch():
                        after = states[made] if made < len(states) else None
                        inspector.check_step(state, game.moves[at], after)
            if game.error is not None:
                raise game.error
        except Exception as error:
            cause = error.__cause__ if isinstance(error, FaultError) else error
            raise self._error(game, made, error) from cause

    def _error(self, game: Playthrough, made: int, error: Exception) -> CheckError:
        moves, suspects = game.moves[:made], self._suspects
        blamed = error.__cause__ if isinstance(error, FaultError) else error
        if isinstance(blamed, PluginError) and blamed.plugin != BASE:
            suspects = [blamed.plugin]
        if isinstance(error, FaultError):
            code, message = error.code, f"{_subject(suspects)} {error}"
            moves += [error.move] if error.move else []
        elif isinstance(error, PluginError) and error.plugin != BASE:
            code, message = error.code, str(error)
        else:
            code = "plugin-failed"
            message = f"{_subject(suspects)} breaks the game: {type(error).__name__}: {error}"
        texts = tuple(map(str, moves))
        return CheckError(
            f"{message}\n\nTo reproduce it, with `rules` as {game.rules!r}:\n\n"
            + _reproduction(game.setup, texts),
            code,
            plugin=suspects[0],
            setup=game.setup,
            moves=texts,
        )


def _reproduction(setup: dict[str, Any], moves: Sequence[str]) -> str:
    keywords = [f"{name}={value!r}" for name, value in setup.items()]
    lines = ["import dwarven_smithy as ds", "from dwarven_smithy.testing import play", ""]
    lines += _call("ds.new_game", ["rules=rules", *keywords])
    if moves:
        lines += _call("play", ["state", *map(repr, moves[:_MOST_MOVES_SHOWN])])
    if len(moves) > _MOST_MOVES_SHOWN:
        lines.append("# The error's `moves` has the rest.")
    return textwrap.indent("\n".join(lines), "    ")


def _call(function: str, arguments: Iterable[str]) -> list[str]:
    lines = [""]
    for argument in arguments:
        if lines[-1] and len(lines[-1]) + len(argument) > 88:
            lines.append("")
        lines[-1] += f" {argument},"
    return [f"state = {function}(", *(f"   {line}" for line in lines), ")"]
