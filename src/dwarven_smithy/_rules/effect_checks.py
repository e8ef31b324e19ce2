"""Refuses an effect that could never work."""

from __future__ import annotations

import inspect
from typing import Any

import attrs

from dwarven_smithy._engine import effects as fx
from dwarven_smithy._engine.inventory import Inventory
from dwarven_smithy._engine.seat_rules import STAGES, is_number
from dwarven_smithy._records import zones
from dwarven_smithy._records.actions import ACT_ACTIONS, Action, Draw
from dwarven_smithy._records.events import GameEnded, Resigned, Undone
from dwarven_smithy._records.words import brief
from dwarven_smithy._rules.hook_marks import signature
from dwarven_smithy._rules.vocabulary import checked_name
from dwarven_smithy._support.blame import blame

# The arguments that each callback is given.
_CALLBACKS = {
    "when": "position, owner",
    "cards": "card",
    "react": "game, owner, event",
    "only": "position, event",
    "options": "position, seat",
    "perform": "game, seat, action",
    "why_not": "position, seat, action",
    "reason": "position, owner, action",
    "coins": "position, owner",
    "begin": "game, seat",
    "is_met": "position, seat",
    **dict.fromkeys(STAGES, "position, query"),
}
_LIMITED = (
    *(zones.HAND, zones.WORKSHOP, zones.MARKET),
    *(zones.APPRENTICES, zones.TOOLS, zones.WAREHOUSE),
)


def check_fields(plugin: str, declared: Any) -> None:
    """The callbacks and priority of an effect, a replacement, a phase or an end condition."""
    for field in attrs.fields(type(declared)):
        name, value = field.name, getattr(declared, field.name)
        fault = None
        if name == "priority" and type(value) is not int:
            fault = "is not a whole number"
        elif name in STAGES and not callable(value):
            fault = None if value is None or is_number(value) else "is no number or function"
        elif name in _CALLBACKS and not (value is None and field.default is None):
            fault = _callback_fault(name, value)
        if fault:
            shown = getattr(value, "__qualname__", None) or brief(value)
            raise blame(plugin, f"gives {type(declared).__name__} {name}={shown}, which {fault}")


def _callback_fault(name: str, callback: Any) -> str | None:
    if not callable(callback):
        return "is no function"
    if name != "options" and is_lazy(callback):
        return "would never run, as it is async or a generator"
    try:
        signature(callback, follow_wrapped=False).bind(*_CALLBACKS[name].split(","))
    except TypeError:
        return f"must take ({_CALLBACKS[name]})"
    except ValueError:
        pass  # Some built-in functions do not say what they take.
    return None


def is_lazy(function: object) -> bool:
    return inspect.isgeneratorfunction(function) or inspect.iscoroutinefunction(function)


def check_effect(plugin: str, effect: object, inventory: Inventory) -> None:
    sorts = (fx.Modifier, fx.Trigger, fx.Offer, fx.Prohibition, fx.Score, fx.Discount, fx.StandIn)
    if not isinstance(effect, sorts):
        raise blame(plugin, f"gives {brief(effect)} where an effect belongs")
    check_fields(plugin, effect)
    allowed = ("own",) if isinstance(effect, fx.Offer | fx.Score) else ("own", "others", "any")
    if effect.whose not in allowed:
        raise blame(plugin, f"gives a {type(effect).__name__} whose={brief(effect.whose)}")
    match effect:
        case fx.Modifier():
            _check_modifier(plugin, effect, inventory)
        case fx.Trigger():
            _check_trigger(plugin, effect, inventory)
        case fx.Offer(action) if action in (*ACT_ACTIONS, Draw):
            raise blame(plugin, f"offers the base action {action.__name__}; replace it")
        case fx.Prohibition(action):
            if not (isinstance(action, type) and issubclass(action, Action)):
                raise blame(plugin, f"forbids {brief(action)}, which is no class of action")
        case fx.Score(label):
            checked_name(plugin, label)
        case fx.Discount() | fx.StandIn():
            _check_resources(plugin, effect)


def _check_trigger(plugin: str, trigger: fx.Trigger[Any], inventory: Inventory) -> None:
    event = trigger.event
    if isinstance(event, type) and issubclass(event, Action):
        fault = f"waits for the action {event.__name__}; wait for its event, or for events.Acted"
        raise blame(plugin, fault)
    if event not in inventory.events.values():
        raise blame(plugin, f"waits for {brief(event)}; list it in smithy_events")
    if event in (GameEnded, Resigned, Undone):
        raise blame(
            plugin,
            f"waits for {event.__name__}, to which nothing can react; "
            "to count or show something at the end, use a Score",
        )
    if trigger.cards and "card" not in attrs.fields_dict(event):
        raise blame(plugin, f"picks cards for {event.__name__}, which has no `card`; use only=")


def _check_modifier(plugin: str, modifier: fx.Modifier, inventory: Inventory) -> None:
    target = modifier.target
    if isinstance(target, zones.Zone):
        if target not in inventory.names:
            raise blame(plugin, f"modifies the zone {target.name}; list it in smithy_zones")
        if target.limit is None and target not in _LIMITED:
            raise blame(plugin, f"modifies the limit of {target.name}, which has none")
    elif not isinstance(target, zones.Quantity):
        raise blame(plugin, f"modifies {brief(target)}, which is no Zone or Quantity")
    if modifier.cards and (isinstance(target, zones.Zone) or target is zones.DRAWS):
        raise blame(plugin, f"picks cards for its Modifier of {target.name}, which is no card's")
    if all(getattr(modifier, stage) is None for stage in STAGES):
        raise blame(plugin, f"must give its Modifier of {target.name} a number or a function")


def _check_resources(plugin: str, effect: fx.Discount | fx.StandIn) -> None:
    if isinstance(effect, fx.Discount):
        words, uses = [effect.resources], None
    else:
        words, uses = [effect.pay, effect.instead_of], effect.per_craft
    for word in words:
        if not isinstance(word, str):
            raise blame(plugin, f"gives {brief(word)} where a resource's id or kind belongs")
    if uses is not None and (type(uses) is not int or uses < 1):
        raise blame(plugin, f"gives StandIn per_craft={brief(uses)}; use 1 or more, or None")
