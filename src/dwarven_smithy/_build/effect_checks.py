"""Refuses an effect that could never work."""

from __future__ import annotations

import inspect
from collections.abc import Iterator
from typing import Any

import attrs

from dwarven_smithy._base.blame import blame, signature_of
from dwarven_smithy._base.words import brief, suggest
from dwarven_smithy._build.vocabulary import checked_name
from dwarven_smithy._engine.book.registry import Registry
from dwarven_smithy._engine.book.seat_rules import STAGES, is_number
from dwarven_smithy._engine.extend import effects as fx
from dwarven_smithy._engine.table.counters import MAX_COUNTERS
from dwarven_smithy._engine.turn.base_rules import BASE_DECISIONS
from dwarven_smithy._records import zones
from dwarven_smithy._records.actions import ACT_ACTIONS, Action, Draw
from dwarven_smithy._records.events import Completed, Event, GameEnded, Left, Resigned, Undone
from dwarven_smithy._records.happenings import HAPPENINGS, WouldAct
from dwarven_smithy._records.pending import DecisionRecord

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
    "step_in": "game, owner, happening",
    "abilities_of": "position, owner",
    "score": "position",
    "begin": "game, seat",
    "is_met": "position, seat",
    **dict.fromkeys(STAGES, "position, query"),
}
# The base zones whose limit is an option of the rules, and not the zone's own.
_LIMITED = (
    *(zones.HAND, zones.WORKSHOP, zones.MARKET),
    *(zones.APPRENTICES, zones.TOOLS, zones.WAREHOUSE),
)
# The effects whose `whose` must be "own", and those that can also work on other seats.
_OWNERS_ALONE = (fx.Offer, fx.Score, fx.Counters, fx.Grant, fx.Worth)
_ANYBODYS = (fx.Modifier, fx.Trigger, fx.Intercept, fx.Prohibition, fx.Discount, fx.StandIn)
_NO_EFFECTS: dict[type, str] = {
    fx.Replacement: "it is for smithy_replacements, and an ability changes actions by an Intercept",
    fx.Phase: "it is for smithy_phases, and an ability can wait for PhaseBegan",
    fx.EndCondition: "it is for smithy_end_conditions, and an ability can begin_last_round()",
    fx.Team: "it is for smithy_teams",
}


def check_fields(plugin: str, declared: Any) -> None:
    """The callbacks and priority of an effect, a replacement, a phase or an end condition."""
    for field in attrs.fields(type(declared)):
        name, value = field.name, getattr(declared, field.name)
        fault = None
        if name == "priority" and type(value) is not int:
            fault = "is not a whole number"
        elif (name in STAGES or isinstance(declared, fx.Worth)) and _is_amount(name, value):
            fault = None if value is None or is_number(value) else "is no number or function"
        elif name in _CALLBACKS and not (value is None and field.default is None):
            fault = _callback_fault(name, value)
        if fault:
            shown = getattr(value, "__qualname__", None) or brief(value)
            raise blame(plugin, f"gives {type(declared).__name__} {name}={shown}, which {fault}")


def _is_amount(name: str, value: object) -> bool:
    return name == "per_turn" or (name in (*STAGES, "coins") and not callable(value))


def _callback_fault(name: str, callback: Any) -> str | None:
    if not callable(callback):
        return "is no function"
    if name not in ("options", "abilities_of") and is_lazy(callback):
        return "would never run, as it is async or a generator"
    try:
        signature_of(callback, follow_wrapped=False).bind(*_CALLBACKS[name].split(","))
    except TypeError:
        return f"must take ({_CALLBACKS[name]})"
    except ValueError:
        pass  # Some built-in functions do not say what they take.
    return None


def is_lazy(function: object) -> bool:
    return inspect.isgeneratorfunction(function) or inspect.iscoroutinefunction(function)


def check_effect(plugin: str, effect: object, registry: Registry) -> None:
    for fault in _faults(plugin, effect, registry):
        raise blame(plugin, fault)


def _faults(plugin: str, effect: Any, registry: Registry) -> Iterator[str]:
    """Only the first is ever asked for, so each check may rely on those before it."""
    name = type(effect).__name__
    if type(effect) in _NO_EFFECTS:
        yield f"gives a {name} where an effect belongs; {_NO_EFFECTS[type(effect)]}"
    if not isinstance(effect, (*_OWNERS_ALONE, *_ANYBODYS)):
        yield f"gives {brief(effect)} where an effect belongs"
    check_fields(plugin, effect)
    allowed = ("own",) if isinstance(effect, _OWNERS_ALONE) else ("own", "others", "any")
    if effect.whose not in allowed:
        yield f"gives a {name} whose={brief(effect.whose)}"
    match effect:
        case fx.Modifier():
            yield from _modifier_faults(effect, registry)
        case fx.Trigger():
            for event in effect.event if type(effect.event) is tuple else (effect.event,):
                yield from _trigger_faults(effect, event, registry)
        case fx.Offer():
            yield from _offer_faults(effect, registry)
        case fx.Intercept(sort) if sort is Action or not _is_class(sort, Action, *HAPPENINGS):
            names = ", ".join(happening.__name__ for happening in HAPPENINGS)
            fault = f"intercepts {brief(sort)}; name one class of action, or one of {names}"
            if sort is not WouldAct and _is_class(sort, Event):
                fault += ". An event has happened already, so only a Trigger can wait for it"
            yield fault
        case fx.Counters(name, count):
            checked_name(plugin, name)
            if type(count) is not int or not 0 <= count <= MAX_COUNTERS or effect.when:
                yield f"must give Counters a count up to {MAX_COUNTERS:,}, and no `when`"
        case fx.Prohibition(action) if not _is_class(action, Action):
            yield f"forbids {brief(action)}, which is no class of action"
        case fx.Score(label):
            checked_name(plugin, label)
        case fx.Discount(resources):
            yield from _resource_faults(resources)
        case fx.StandIn(pay, instead_of, per_craft=uses):
            yield from _resource_faults(pay, instead_of)
            if uses is not None and (type(uses) is not int or uses < 1):
                yield f"gives StandIn per_craft={brief(uses)}; use 1 or more, or None"


def _is_class(thing: object, *bases: type) -> bool:
    return isinstance(thing, type) and issubclass(thing, bases)


def _offer_faults(offer: fx.Offer[Any], registry: Registry) -> Iterator[str]:
    decisions = {n: r for n, r in registry.pending.items() if issubclass(r, DecisionRecord)}
    known = [name for name in decisions if ":" not in name and decisions[name] in BASE_DECISIONS]
    if offer.decision not in (*known, *decisions.values()):
        near = suggest(offer.decision, known) if isinstance(offer.decision, str) else ""
        can_list = _is_class(offer.decision, DecisionRecord)
        cure = near or ("; list it in smithy_decisions" if can_list else "; name one's class")
        yield f"makes an offer at {brief(offer.decision)}, which is no decision{cure}"
    record = decisions[offer.decision] if isinstance(offer.decision, str) else offer.decision
    base_rules = BASE_DECISIONS[record].answers if record in BASE_DECISIONS else ()
    if offer.action in (*ACT_ACTIONS, Draw, *(rule.action for rule in base_rules)):
        yield f"offers the base action {offer.action.__name__}; replace it"
    if offer.action in record.answers:
        yield f"offers {offer.action.__name__}, which answers that decision already"


def _trigger_faults(trigger: fx.Trigger[Any], event: Any, registry: Registry) -> Iterator[str]:
    if event is Event:
        yield "waits for every event; name the one that it needs, or a tuple of several"
    if trigger.on_itself and event is not Completed:
        yield "sets on_itself for another event than Completed"
    if _is_class(event, Action):
        yield f"waits for the action {event.__name__}; wait for its event, or for events.Acted"
    if event in HAPPENINGS:
        yield f"waits for {event.__name__}, which is no event; use an Intercept"
    if not _is_class(event, Event):
        yield f"waits for {brief(event)}, which is no class of event"
    if event not in registry.events.values():
        yield f"waits for {brief(event)}; list it in smithy_events"
    if event in (GameEnded, Left, Resigned, Undone):
        cure = "to count or show something at the end, use a Score"
        yield f"waits for {event.__name__}, to which nothing can react; {cure}"
    if trigger.cards and "card" not in attrs.fields_dict(event):
        yield f"picks cards for {event.__name__}, which has no `card`; use only="


def _modifier_faults(modifier: fx.Modifier, registry: Registry) -> Iterator[str]:
    target = modifier.target
    if isinstance(target, zones.Zone):
        if target not in registry.names:
            yield f"modifies the zone {target.name}; list it in smithy_zones"
        if target.limit is None and target not in _LIMITED:
            yield f"modifies the limit of {target.name}, which has none"
    elif not isinstance(target, zones.Quantity):
        yield f"modifies {brief(target)}, which is no Zone or Quantity"
    if modifier.cards and (isinstance(target, zones.Zone) or target is zones.DRAWS):
        yield f"picks cards for its Modifier of {target.name}, which is no card's"
    if all(getattr(modifier, stage) is None for stage in STAGES):
        yield f"must give its Modifier of {target.name} a number or a function"


def _resource_faults(*words: object) -> Iterator[str]:
    for word in words:
        if not isinstance(word, str):
            yield f"gives {brief(word)} where a resource's id or kind belongs"
