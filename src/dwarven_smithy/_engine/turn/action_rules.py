"""The entries of the one table of rules, whoever wrote them."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from dwarven_smithy._base.blame import BASE
from dwarven_smithy._engine.book.registry import BoundEffect
from dwarven_smithy._engine.table.board import Board
from dwarven_smithy._engine.table.working_copy import WorkingCopy
from dwarven_smithy._records.actions import Action

Lister = Callable[[Board, int], Sequence[Action]]
Performer = Callable[[WorkingCopy, int, Any], None]


class ActionRule(NamedTuple):
    """One class of action at one sort of decision, which is on top of the stack meanwhile."""

    action: type[Action]
    # Several rules may share one, which then lists all their actions.
    options: Lister
    # Gives the reason against an action that is not listed, or raises it. A rule that refuses as
    # it performs has its `perform` here, and is then applied with nothing listed.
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
