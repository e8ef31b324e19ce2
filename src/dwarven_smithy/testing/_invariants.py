"""The promises that hold at every step of a game, with any plugin."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain
from random import Random
from typing import Any

from dwarven_smithy._api import (
    Rules,
    State,
    apply,
    frozen,
    legal_actions,
    sample_state,
    turned_to,
    view,
    why_not,
)
from dwarven_smithy._base.chance import below, shuffled
from dwarven_smithy._engine.book.rulebook import registry_of, rulebook_of
from dwarven_smithy._engine.extend.effects import worth_of
from dwarven_smithy._engine.table.board import Journal, board_of
from dwarven_smithy._engine.table.working_copy import WorkingCopy
from dwarven_smithy._engine.turn.deal import checked_setup, dealt, run_setup_hooks
from dwarven_smithy._engine.turn.play import advance
from dwarven_smithy._language.narration import describe
from dwarven_smithy._language.notation import parse_action
from dwarven_smithy._match.saving import dumps, loads
from dwarven_smithy._records.actions import BASE_ACTIONS, Action
from dwarven_smithy._records.fields import shapes
from dwarven_smithy._saves.consistency import check_state
from dwarven_smithy.errors import (
    IllegalActionError,
    NotationError,
    PluginError,
    SaveError,
    SmithyError,
)
from dwarven_smithy.testing._faults import USE_THE_GAME, FaultError, difference
from dwarven_smithy.testing._secrecy import (
    Transition,
    Twins,
    outcome_of,
    random_value,
    taking,
    viewer_name,
    wrong_answers,
)

# Saving a position and questioning its views take long, and the results change slowly.
_POSITIONS_FOR_EACH_SLOW_CHECK = 8


def require_same(one: object, other: object, path: str) -> None:
    if one != other:
        raise FaultError(
            "not-deterministic",
            f"does not do the same thing twice: {difference(one, other, path)}. Keep state in a "
            f"Memory, not in a module or class, and {USE_THE_GAME}",
        )


class Inspector:
    """Checks games of one `Rules`. Equal actions and events are checked just once."""

    def __init__(self, rules: Rules, random: Random) -> None:
        self._rules, self._random = rules, random
        self._checked: set[object] = set()
        self._seen: list[Action] = []
        self._positions = 0
        actions = registry_of(rules).actions.values()
        self._added = [action for action in actions if action not in BASE_ACTIONS]
        self.unplayable_sample: PluginError | None = None
        # A plugin changes things only through a `Game`, so a step that makes none is the engine's.
        self._has_made_a_game, book = False, rulebook_of(rules)
        book.new_game = partial(self._new_game, book.new_game)

    def _new_game(self, make: Callable[..., Any], *arguments: object) -> Any:
        self._has_made_a_game = True
        return make(*arguments)

    def check_set_up(self, setup: dict[str, Any], expected: State | None) -> None:
        table = frozen(dealt(checked_setup(self._rules, **setup)))
        self._check_transition(table, None, _set_up, expected)

    def check_step(self, state: State, action: Action, expected: State | None) -> None:
        self._check_transition(state, action, taking(action), expected)

    def _check_transition(
        self, state: State, action: Action | None, run: Transition, expected: State | None
    ) -> None:
        self._has_made_a_game = False
        real = outcome_of(run, state)
        is_plain = not self._has_made_a_game
        if not is_plain:
            require_same(real, outcome_of(run, state), "outcome")
        require_same(real.state, expected or real.state, "state")
        if action is not None:
            require_same(real.state, apply(state, action), "state")
        if not is_plain:
            _check_possible(real.state)
        twins = Twins(state, action, run, real, self._random)
        for viewer in (*range(len(state.players)), None):
            # Where no plugin acted, one twin will do: a spectator's, which differs the most.
            if viewer is None or not is_plain:
                twins.check(viewer)
            for event in (*real.events, *real.told(viewer)):
                if self._is_new(event):
                    self._check_saving(event)
                    describe(event, state)

    def check_position(self, state: State) -> None:
        legal = legal_actions(state)
        # A state may keep its list, so a copy is asked.
        require_same(legal, legal_actions(frozen(WorkingCopy(board_of(state)))), "legal_actions")
        for action in legal:
            self._check_listed(state, action)
        for seat in state.waiting[1:]:
            for action in view(state, seat).actions:
                self._check_listed(turned_to(state, seat), action)
        self._positions += 1
        is_due = self._positions % _POSITIONS_FOR_EACH_SLOW_CHECK == 0
        is_thorough = self._is_new(*_plugins_parts(state)) or is_due
        unlisted = [action for action in self._probes(state, is_thorough) if action not in legal]
        refusals = [_refusal(state, action) for action in unlisted]
        _check_hints(state)
        viewers = [state.to_act]
        if is_thorough:
            everyone = (*range(len(state.players)), None)
            viewers.append(everyone[below(len(everyone), self._random)])
            self._check_saving(state)
            self._check_saving(view(state, viewers[-1]))
        for viewer in dict.fromkeys(viewers):
            sample = self._checked_sample(state, viewer)
            if is_thorough:
                _check_possible(sample)
            if viewer == state.to_act:
                for action, refusal in zip(unlisted, refusals, strict=True):
                    if (other := _refusal(sample, action)) != refusal:
                        where = difference(refusal, other, "the refusal")
                        raise _leak(viewer, where, action)
        if is_due:
            for viewer in dict.fromkeys(viewers):
                for where in wrong_answers(state, viewer):
                    raise _leak(viewer, where)

    def _check_listed(self, state: State, action: Action) -> None:
        try:
            apply(state, action)
        except IllegalActionError as error:
            fault = f"lists '{action}', and then refuses it: {error}"
            raise FaultError("refuses-listed", fault, action) from error
        except PluginError as error:
            # An operation that will not be done is a refusal; any other failure has its own code.
            code = "refuses-listed" if isinstance(error.__cause__, SmithyError) else error.code
            fault = str(error).removeprefix(f"plugin {error.plugin!r} ")
            raise FaultError(code, f"{fault} (in the listed action '{action}')", action) from error
        if self._is_new(action):
            self._seen.append(action)
            self._check_saving(action)
            try:
                read: object = parse_action(str(action), self._rules)
            except NotationError as error:
                read = error
            if read != action:
                fault = f"writes {action!r} as '{action}', which is read back as {read!r}"
                raise FaultError("bad-notation", fault)

    def _probes(self, state: State, is_thorough: bool) -> list[Action]:
        """An action that was legal somewhere, and a made-up one of a class that a plugin adds."""
        random = self._random
        probes = [self._seen[below(len(self._seen), random)]] if self._seen else []
        probes = [action for action in probes if is_thorough or type(action) in self._added]
        for action in shuffled(self._added, random)[:1]:
            fields = {
                name: random_value(shape, state, random, below((shape.longest or 0) + 1, random))
                for name, shape in shapes(action).items()
            }
            try:
                probes.append(action(**fields))
            except Exception:
                continue  # The author's own validators may refuse it.
        return probes

    def _checked_sample(self, state: State, viewer: int | None) -> State:
        shown = view(state, viewer)
        sample = sample_state(shown, below(2**32, self._random))
        try:
            again = view(sample, viewer)
        except PluginError as error:
            fault = f"needs a secret to show {viewer_name(viewer)} its view: {error}"
            raise FaultError("leak", fault) from error
        if again != shown:
            raise _leak(viewer, difference(shown, again, "view"))
        if not sample.is_over and self.unplayable_sample is None:
            try:
                legal = legal_actions(sample)
                apply(sample, legal[below(len(legal), self._random)])
            except PluginError as error:
                self.unplayable_sample = error
        return sample

    def _is_new(self, *things: object) -> bool:
        known = len(self._checked)
        self._checked.update(things)
        return len(self._checked) > known

    def _check_saving(self, thing: Any) -> None:
        name = type(thing).__name__
        try:
            loaded = loads(dumps(thing), rules=self._rules)
        except SaveError as error:
            raise FaultError("bad-save", f"makes a {name} that cannot be saved: {error}") from error
        if loaded != thing:
            where = difference(thing, loaded, name)
            raise FaultError("bad-save", f"makes a {name} that saving changes: {where}")


def _plugins_parts(state: State) -> Iterator[object]:
    """Each value that a plugin may have put into the state, with its place."""
    board, zones = board_of(state), rulebook_of(state.rules).extra_zones
    for record in chain(board.pending, *board.memory):
        yield from ((type(record), name, getattr(record, name)) for name in shapes(type(record)))
    for (zone, _), cards in board.every_zone():
        yield from ((zone, card) for card in cards if zone in zones)
    turn = board.turn
    yield from (*board.counters, *turn.used, *turn.used_in_round, turn.ending, turn.result)


def _set_up(table: State, journal: Journal) -> State:
    work = WorkingCopy(board_of(table), journal)
    run_setup_hooks(work)
    advance(work)
    return frozen(work)


def _check_hints(state: State) -> None:
    """Call each `Worth`. Only bots do so in play, and they would pass over its failure."""
    board = board_of(state)
    for seat, rules in enumerate(board.seat_rules):
        for hint in rules.worths:
            worth_of(board, hint, seat, 0)


def _check_possible(state: State) -> None:
    try:
        check_state(state)
    except SaveError as error:
        raise FaultError("impossible-state", f"makes an impossible state: {error}") from error


def _refusal(state: State, action: Action) -> tuple[str, str]:
    try:
        error = why_not(state, action)
    except PluginError as failure:
        fault = f"fails to refuse '{action}', which it does not list: {failure}"
        raise FaultError("bad-refusal", fault, action) from failure
    if error is None:
        raise FaultError("bad-refusal", f"accepts '{action}', which it does not list", action)
    return error.code, str(error)


def _leak(viewer: int | None, where: str, move: Action | None = None) -> FaultError:
    return FaultError(
        "leak",
        f"leaks a secret to {viewer_name(viewer)}. In two games that differ only in what is "
        f"hidden, {where}",
        move,
    )
