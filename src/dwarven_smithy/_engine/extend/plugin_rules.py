"""Turns what plugins declare into entries of the table of rules."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from operator import attrgetter
from typing import Any

import attrs

from dwarven_smithy._base.blame import blame, guarded
from dwarven_smithy._base.words import brief
from dwarven_smithy._engine.book.inventory import BoundEffect
from dwarven_smithy._engine.extend.plugin_records import Decision
from dwarven_smithy._engine.extend.ready_decisions import EXTRA_ACTIONS, ExtraAction
from dwarven_smithy._engine.table.tableau import Tableau
from dwarven_smithy._engine.table.waiting_actions import audience
from dwarven_smithy._engine.table.working_copy import WorkingCopy
from dwarven_smithy._engine.turn.action_rules import ActionRule, DecisionRule
from dwarven_smithy._engine.turn.base_rules import BASE_RULES
from dwarven_smithy._records.actions import Action, Keep
from dwarven_smithy._records.events import Acted
from dwarven_smithy._records.fields import Seen, hidden_fields


def offer_rule(bound: BoundEffect, *, stays: bool) -> ActionRule:
    offer, plugin = bound.effect, bound.plugin
    checked = _checker(plugin, (offer.action,))
    is_limited = offer.once_per_turn or offer.once_per_round or offer.when is not None

    def options(tableau: Tableau, seat: int) -> Sequence[Action]:
        if is_limited and (tableau.is_spent(bound, seat) or not tableau.applies(bound, seat)):
            return ()
        listed = tableau.collect(plugin, offer.options, seat, this=(bound, seat))
        return listed and checked(listed)

    def perform(work: WorkingCopy, seat: int, action: Action) -> None:
        if not stays:
            work.pop()
            work.count_decision(plugin)
        _announce(work, plugin, seat, action, action.seen_by)
        work.spend(bound, seat)
        work.run_effect(bound, seat, offer.perform, action)

    return ActionRule(offer.action, options, partial(_why_not, bound), perform, plugin, bound)


def replacement_rule(bound: BoundEffect, usual: ActionRule, *, stays: bool) -> ActionRule:
    replacement, plugin = bound.effect, bound.plugin
    checked = _checker(plugin, (usual.action,))

    def options(tableau: Tableau, seat: int) -> Sequence[Action]:
        return checked(tableau.collect(plugin, replacement.options, seat))

    def perform(work: WorkingCopy, seat: int, action: Action) -> None:
        # The decision is on the stack meanwhile, for `Game.perform` to find.
        decision = work.pending[-1]
        work.run(plugin, replacement.perform, seat, action)
        if not stays and work.pending and work.pending[-1] is decision:
            if type(action) is Keep:
                raise blame(plugin, "must call game.perform() to put the new tool in its place")
            work.pop()

    if replacement.options is None:
        return usual._replace(perform=perform)
    return ActionRule(usual.action, options, partial(_why_not, bound), perform, plugin)


def decision_rule(plugin: str, record: type[Decision]) -> DecisionRule:
    checked = _checker(plugin, record.answers)
    # These tell events of their own, which keep a face-down craft secret.
    by_base_rule = EXTRA_ACTIONS if issubclass(record, ExtraAction) else ()

    def top(tableau: Tableau) -> Any:
        return tableau.pending[-1]

    def options(tableau: Tableau, seat: int) -> Sequence[Action]:
        return checked(tableau.collect(plugin, top(tableau).options))

    def explain(tableau: Tableau, seat: int, action: Action) -> object:
        reason = tableau.ask(plugin, top(tableau).why_not, action)
        if not reason and type(action) in by_base_rule:
            BASE_RULES[type(action)].explain(WorkingCopy(tableau), seat, action)
        return reason

    def is_moot(tableau: Tableau, seat: int) -> bool:
        return bool(tableau.ask(plugin, top(tableau).is_moot))

    def perform(work: WorkingCopy, seat: int, action: Action) -> None:
        decision = work.pop()
        work.count_decision(plugin)
        if work.journal and hidden_fields(decision, seat, seat):
            work.note_secret()
        if type(action) not in by_base_rule:
            _announce(work, plugin, seat, action, audience(decision, action))
        cause = BoundEffect(None, plugin, card=decision._asking_card()), seat
        guarded(plugin, decision.resolve, work.book.new_game(work, plugin, cause), action)

    def seals(tableau: Tableau, action: Action) -> bool:
        return bool(tableau.ask(plugin, top(tableau)._is_answered_by, action))

    answers = dict.fromkeys(record.answers)
    rules = tuple(ActionRule(answer, options, explain, perform, plugin) for answer in answers)
    return DecisionRule(rules, plugin, is_moot, seals=seals if record.at_once is True else None)


def _why_not(bound: BoundEffect, tableau: Tableau, seat: int, action: Action) -> object:
    function = bound.effect.why_not
    return function and tableau.ask_effect(bound, seat, function, action)


def _announce(work: WorkingCopy, plugin: str, seat: int, action: Action, seen_by: Seen) -> None:
    if misfit := work.book.action_misfits[action, len(work.names)]:
        raise blame(plugin, f"lists an action outside its declared range: {misfit}")
    work.tell(Acted, seat, action=action, secret=seen_by is not Seen.EVERYONE)


def _checker(plugin: str, classes: Iterable[type]) -> Callable[[list[Action]], list[Action]]:
    """A function that checks the classes of what a plugin lists, and drops repeats."""
    # An action's own hash runs Python code, and a tuple of its fields does not.
    keys = {cls: attrgetter("notation", *attrs.fields_dict(cls)) for cls in classes}

    def checked(actions: list[Action]) -> list[Action]:
        sorts = set(map(type, actions))
        if not sorts <= keys.keys():
            stray = next(action for action in actions if type(action) not in keys)
            declared = ", ".join(cls.__name__ for cls in keys) or "no answers"
            cure = "name its class in the Offer, or in the decision's `answers`"
            if isinstance(stray, str):
                cure = f"list an action, such as actions.Choose({brief(stray)})"
            raise blame(plugin, f"lists {brief(stray)}, but declares {declared}; {cure}")
        if len(sorts) == 1:
            distinct = set(map(keys[sorts.pop()], actions))
        else:
            distinct = {keys[type(action)](action) for action in actions}
        return actions if len(distinct) == len(actions) else list(dict.fromkeys(actions))

    return checked
