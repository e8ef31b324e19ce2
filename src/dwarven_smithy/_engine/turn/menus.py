"""The one table of rules, and how its entries for a decision are compiled into a `Menu`.

A rule that no plugin touches goes into the menu as it is, and so costs no more with plugins.

What no plugin touches goes into the menu as it is, and so costs no more than without plugins.
"""

from __future__ import annotations

from collections.abc import Callable, Container, Sequence
from typing import Any, NamedTuple

import attrs

from dwarven_smithy._base.blame import BASE, blame
from dwarven_smithy._base.words import brief
from dwarven_smithy._engine.book.registry import BoundEffect
from dwarven_smithy._engine.book.seat_rules import Menu
from dwarven_smithy._engine.book.shared_actions import END
from dwarven_smithy._engine.table import waiting_actions
from dwarven_smithy._engine.table.board import Board
from dwarven_smithy._engine.table.interceptions import author_of_interception, run_interceptions
from dwarven_smithy._engine.table.refusals import (
    not_an_action,
    not_listed,
    plugins_refusal,
    refusal,
)
from dwarven_smithy._engine.table.working_copy import WorkingCopy
from dwarven_smithy._records.actions import BASE_ACTIONS, Action, End
from dwarven_smithy._records.events import Cancelled
from dwarven_smithy._records.happenings import CANCEL, WAIT, WouldAct
from dwarven_smithy.errors import IllegalActionError, PluginError

Lister = Callable[[Board, int], Sequence[Action]]
Performer = Callable[[WorkingCopy, int, Any], None]


class ActionRule(NamedTuple):
    """One class of action at one sort of decision, which is on top of the stack meanwhile."""

    action: type[Action]
    # Several rules may share one, which then lists all their actions.
    options: Lister
    # Gives or raises the reason against an action that is not listed. A base rule that checks as it
    # performs has its `perform` here too, and then runs without any listing.
    explain: Callable[[WorkingCopy, int, Any], object]
    perform: Performer
    plugin: str = BASE
    # The offer that it was made from, if it was.
    offer: BoundEffect | None = None


class DecisionRule(NamedTuple):
    """One sort of decision, before abilities and other plugins have their say in it."""

    answers: tuple[ActionRule, ...]
    plugin: str = BASE
    is_moot: Callable[[Board, int], bool] | None = None
    # A class of action that is legal whenever the decision is not moot.
    way_out: type[Action] | None = None
    # Whether it outlasts its answers.
    stays: bool = False
    # Whether it is dropped when it has no answer, which is otherwise some plugin's fault.
    lapses: bool = False
    # Whether only plugins' offers can answer it now.
    has_run_dry: Callable[[Board], bool] | None = None
    # Where seats decide at once: whether this action completes an answer, and so is sealed.
    seals: Callable[[Board, Action], bool] | None = None
    # The code of the error for an action of any other class.
    stray_code: str = "wrong-decision"


class MenuMaker:
    """One sort of decision with the effects on it. Its methods become those of a `Menu`."""

    def __init__(
        self,
        decision: DecisionRule,
        replacements: Sequence[ActionRule],
        offers: Sequence[ActionRule],
        prohibitions: Sequence[BoundEffect],
        intercepted: Container[type],
    ) -> None:
        self.intercepted = intercepted
        self.decision, self.offers = decision, offers
        self.usual = decision.answers[0].options
        # The replacements that list their own options.
        self.relisted = [rule for rule in replacements if rule.options is not self.usual]
        self.rules = {rule.action: [rule] for rule in (*decision.answers, *replacements)}
        for rule in offers:
            self.rules.setdefault(rule.action, []).append(rule)
        self.prohibitions = {
            action: found
            for action in self.rules
            if (
                found := [
                    bound for bound in prohibitions if issubclass(action, bound.effect.action)
                ]
            )
        }
        # Whether the decision has an answer for certain, unless it is moot.
        self.is_sure = decision.way_out is not None and not (
            decision.way_out in self.prohibitions
            or any(rule.action is decision.way_out for rule in self.relisted)
        )

    def menu(self) -> Menu:
        performers = {action: self.performer(action) for action in self.rules}
        menu = Menu(self.options, performers, self.refuse, self.is_due, stays=self.decision.stays)
        menu.unchecked = {
            action: rule.perform
            for action, (rule, *others) in self.rules.items()
            if not (others or action in self.intercepted or self.decision.seals)
        }
        menu.unrestricted = self.unrestricted
        menu.offers = [rule.offer for rule in self.offers if rule.offer]
        menu.resume = self.resume
        if self.is_sure and not self.prohibitions:
            menu.options = self.unrestricted if self.relisted or self.offers else self.usual
        if self.is_sure and self.decision.is_moot is None:
            menu.is_due, menu.quiet = None, {rule.perform for rule in self.decision.answers}
        return menu

    def unrestricted(self, board: Board, seat: int) -> Sequence[Action]:
        """The legal actions, prohibitions aside."""
        actions = self.usual(board, seat)
        for rule in self.relisted:
            kept = [action for action in actions if type(action) is not rule.action]
            actions = [*kept, *rule.options(board, seat)]
        offered: Sequence[Action] = ()
        for rule in self.offers:
            if more := rule.options(board, seat):
                offered = [*dict.fromkeys((*offered, *more))] if offered else more
        if not offered:
            return actions
        if actions and actions[-1] is END:
            return [*actions[:-1], *offered, END]
        return [*actions, *offered]

    def allowed(self, board: Board, seat: int) -> Sequence[Action]:
        actions, touched = self.unrestricted(board, seat), self.prohibitions
        if not touched:
            return actions
        return [a for a in actions if type(a) not in touched or not self.ban(board, seat, a)]

    def options(self, board: Board, seat: int) -> Sequence[Action]:
        if actions := self.allowed(board, seat):
            return actions
        raise self.no_answer(board, seat)

    def is_due(self, board: Board, seat: int) -> bool | Sequence[Action]:
        """A decision with no answer raises now, and not later, for whoever looks at it."""
        decision = self.decision
        if decision.is_moot is not None and decision.is_moot(board, seat):
            return False
        if decision.has_run_dry is not None and decision.has_run_dry(board):
            return bool(self.offers) and self.allowed(board, seat)
        return self.is_sure or (self.allowed if decision.lapses else self.options)(board, seat)

    def ban(self, board: Board, seat: int, action: Action) -> tuple[str, object] | None:
        """The plugin that forbids the action, and its reason."""
        for bound in self.prohibitions.get(type(action), ()):
            applies = board.applies(bound, seat)
            if applies and (reason := board.ask_effect(bound, seat, bound.effect.reason, action)):
                return bound.plugin, reason
        return None

    def performer(self, action: type[Action]) -> Performer:
        rule, *others = self.rules[action]
        is_touched = others or action in self.prohibitions or action in self.intercepted
        return rule.perform if rule.explain is rule.perform and not is_touched else self.perform

    def rule_for(self, board: Board, seat: int, action: Action) -> ActionRule | None:
        """The first rule that lists the action."""
        for rule in self.rules.get(type(action), ()):
            if is_among(action, rule.options(board, seat)):
                return rule
        return None

    def perform(self, work: WorkingCopy, seat: int, action: Action) -> None:
        if (rule := self.rule_for(work, seat, action)) is None:
            raise self.reason_against(work, seat, action)
        if self.prohibitions and (ban := self.ban(work, seat, action)):
            raise plugins_refusal(action, "forbidden", *ban)
        if self.decision.seals and self.decision.seals(work, action):
            waiting_actions.seal(work, seat, action)
        elif type(action) in self.intercepted:
            self.resume(work, seat, action, ())
        else:
            rule.perform(work, seat, action)

    def legal_rule(self, board: Board, seat: int, action: Action) -> ActionRule | None:
        rule = self.rule_for(board, seat, action)
        return None if rule is None or self.ban(board, seat, action) else rule

    def resume(self, work: WorkingCopy, seat: int, action: Action, passed: Sequence[str]) -> None:
        """Show an action to its interceptions, and do it. It is dropped if it is now illegal."""
        stack = work.pending
        if not (rule := self.legal_rule(work, seat, action)):
            # A sealed answer that lapses is asked again.
            if passed or not self.decision.seals:
                self.cancel(work, seat, action)
            return
        if type(action) not in self.intercepted:
            rule.perform(work, seat, action)
            return
        last, verdict, passed = run_interceptions(work, WouldAct(seat, action), passed)
        if work.pending is not stack or work.turn.result:
            return
        rule_now = self.legal_rule(work, seat, last.action)
        if not rule_now and last.action != action:
            fault = f"changes '{action}' to '{last.action}', which is not legal"
            raise blame(author_of_interception(passed[-1]), fault)
        if not rule_now or verdict is CANCEL:
            self.cancel(work, seat, last.action)
        elif verdict is WAIT:
            waiting_actions.suspend(work, seat, last.action, passed)
        else:
            rule_now.perform(work, seat, last.action)

    def cancel(self, work: WorkingCopy, seat: int, action: Action) -> None:
        """Drop an action that was never announced, so that a card that it names stays unseen."""
        is_open = type(action) in BASE_ACTIONS and not waiting_actions.names_a_hand_card(action)
        secret = not is_open or waiting_actions.is_secret(work, work.pending[-1], action)
        if not self.decision.stays:
            work.pop()
        work.tell(Cancelled, seat, action=action, secret=secret)

    def refuse(self, work: WorkingCopy, seat: int, action: Action) -> None:
        _check_known(work, action)
        raise self.reason_against(work, seat, action)

    def reason_against(self, work: WorkingCopy, seat: int, action: Action) -> IllegalActionError:
        rules = self.rules.get(type(action), [])
        spent = [rule.offer for rule in rules if rule.offer and work.is_spent(rule.offer, seat)]
        for bound in (bound for bound in spent if bound.effect._times < 2):
            if len(spent) == len(rules) or _would_list(work, seat, bound, action):
                period = "round" if bound.effect.once_per_round else "turn"
                message = f"that can be done only once a {period}"
                return refusal(action, "already-used", message, period=period)
        # An author's explanation may count on the declared ranges, such as a seat that exists.
        misfit = work.book.misfit(action, len(work.names)) if rules else None
        for rule in rules:
            is_asked = not misfit or (rule.plugin == BASE and rule.offer is None)
            if is_asked and (reason := rule.explain(work, seat, action)):
                return plugins_refusal(action, "not-offered", rule.plugin, reason)
        code = "not-offered" if rules else self.decision.stray_code
        why = misfit or f"{brief(str(action))} is not possible now"
        return not_listed(action, code, why, self.options(work, seat))

    def no_answer(self, board: Board, seat: int) -> PluginError:
        culprit = self.relisted[0].plugin if self.relisted else self.decision.plugin
        actions = self.unrestricted(board, seat)
        if actions and (ban := self.ban(board, seat, actions[-1])):
            culprit = ban[0]
        fault = f"leaves the decision {type(board.pending[-1]).__name__} with no answer"
        return blame(culprit, fault, "no-answer")


def with_action_limit(menu: Menu, limit: int, end: Performer) -> Menu:
    """After `limit` actions only `end` is legal, by its base rule, whatever plugins say."""

    def refuse(work: WorkingCopy, seat: int, action: Action) -> None:
        _check_known(work, action)
        message = f"after {limit} actions in one phase, only 'end' is legal"
        raise refusal(action, "action-limit", message, limit=limit)

    afterwards = Menu(lambda *_: (END,), {End: end}, refuse, stays=True)
    return attrs.evolve(menu, most=limit, afterwards=afterwards)


def _would_list(board: Board, seat: int, bound: BoundEffect, action: Action) -> bool:
    """Whether the offer would list the action, if it were not spent."""
    options, this = bound.effect.options, (bound, seat)
    is_open = board.applies(bound, seat)
    return is_open and action in board.collect(bound.plugin, options, seat, this=this)


def is_among(action: Action, listed: Sequence[Action]) -> bool:
    # Most actions are the very objects that were listed, and equality runs Python code.
    return id(action) in map(id, listed) or action in listed


def _check_known(board: Board, action: object) -> None:
    if not isinstance(action, Action):
        raise not_an_action(action)
    if type(action) not in board.book.registry.actions.values():
        raise refusal(action, "unknown-action", f"these rules have no action {brief(action)}")
