"""Gathers and checks what plugins declare by name: zones, kinds, abilities, records and phrases.

None of it depends on the cards, so a card table can be read with it before any rules exist.
"""

from __future__ import annotations

import sys
import warnings
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import attrs

from dwarven_smithy._base.blame import BASE, blame, qualified
from dwarven_smithy._base.hook_manager import HookManager
from dwarven_smithy._base.words import brief, hyphenated, is_id, short_name, suggest
from dwarven_smithy._build.phrase_checks import check_phrase
from dwarven_smithy._build.record_checks import check_record
from dwarven_smithy._cards.abilities import FIXED_ABILITIES
from dwarven_smithy._cards.names import Terms
from dwarven_smithy._content import base
from dwarven_smithy._engine.book.registry import Registry
from dwarven_smithy._engine.extend import hooks as hook_specs
from dwarven_smithy._engine.extend.effects import Ability
from dwarven_smithy._engine.extend.plugin_records import Decision, Memory, Step
from dwarven_smithy._engine.turn.base_rules import BASE_PENDING, PLUGIN_STEPS
from dwarven_smithy._records import zones
from dwarven_smithy._records.actions import BASE_ACTIONS, Action, ChooseOption, Done, Use
from dwarven_smithy._records.cards import Card
from dwarven_smithy._records.events import BASE_EVENTS, Event
from dwarven_smithy._records.fields import Seen, shapes
from dwarven_smithy._records.zones import Kind, Zone
from dwarven_smithy._sentences.phrases import Phrase

# Where a plugin's class keeps its `Origin`.
_ATTRIBUTE = "_smithy_origin"


class Origin(NamedTuple):
    """What a record that is saved on its own, without rules, is known by."""

    name: str
    plugin: str
    version: int


def origin(record: type) -> Origin | None:
    """Where a class comes from; `None` for a plugin's that nothing has declared yet."""
    if record.__module__.startswith("dwarven_smithy."):
        return _within(sys.modules[record.__module__], record)
    return vars(record).get(_ATTRIBUTE)


def claim(record: type, plugin: object) -> None:
    """A class belongs for good to the first plugin that declares it."""
    if origin(record) is None:
        setattr(record, _ATTRIBUTE, _within(plugin, record))


def _within(plugin: object, record: type) -> Origin:
    name = getattr(plugin, "name", BASE)
    return Origin(qualified(name, hyphenated(record.__name__)), name, getattr(plugin, "version", 1))


def checked_name(plugin: str, name: object) -> str:
    if not isinstance(name, str) or not is_id(name):
        raise blame(plugin, f"uses the name {brief(name)}; use lower-case words joined by hyphens")
    return name


def warn_of_twin(plugin: str, sort: str, name: str, cure: str) -> None:
    second = qualified(plugin, name)
    message = f"plugin {plugin!r} adds the {sort} {second!r} beside the {sort} {name!r}; {cure}"
    warnings.warn(message, stacklevel=2)


def hooks_of(plugin: Any) -> HookManager:
    """The hooks of one plugin alone."""
    return HookManager({plugin.name: plugin}, hook_specs)


class Vocabulary:
    def __init__(self, plugins: Mapping[str, object]) -> None:
        self.hooks = hooks = HookManager({BASE: base, **plugins}, hook_specs)
        hooks.add_own_hooks()
        packages = {getattr(plugin, "__package__", "") for plugin in plugins.values()}
        is_bundled = packages <= {base.__package__}
        registry = Registry(plugins=dict(plugins), hooks=hooks, is_bundled=is_bundled)
        self.registry = registry
        self.abilities: dict[str, type[Ability]] = {}
        for table, things in (
            (registry.zones, zones.BASE_ZONES),
            (registry.kinds, zones.BASE_KINDS),
            (registry.actions, BASE_ACTIONS),
            (registry.events, BASE_EVENTS),
            (registry.pending, BASE_PENDING + PLUGIN_STEPS),
        ):
            for thing in things:
                self._add(table, BASE, thing)

        for plugin, zone in hooks.declared("smithy_zones", Zone):
            self._add(registry.zones, plugin, zone)
            _refuse(plugin, _zone_faults(zone))
            if self.registry.zones.get(zone.name) in zones.BASE_ZONES:
                cure = "to mean the base one, import it from dwarven_smithy.plugin"
                warn_of_twin(plugin, "zone", zone.name, cure)
        for plugin, kind in hooks.declared("smithy_kinds", Kind):
            self._add(registry.kinds, plugin, kind)
            if registry.kinds.get(kind.name) in zones.BASE_KINDS:
                raise blame(plugin, f"cannot reuse the base kind {kind.name!r}", "name-clash")
            _refuse(plugin, _kind_faults(kind, registry))
        for zone in registry.zones.values():
            _refuse(registry.authors[zone], _holding_faults(zone, registry))
        for plugin, ability in hooks.declared("smithy_abilities"):
            self._add_record(self.abilities, plugin, ability, Ability)
            _check_ability(plugin, ability)
        for plugin, event in hooks.declared("smithy_events"):
            self._add_record(registry.events, plugin, event, Event)
        for plugin, memory in hooks.declared("smithy_memory"):
            self._add_record(registry.memory, plugin, memory, Memory)
        for plugin, pending in hooks.declared("smithy_decisions"):
            self.add_pending(plugin, pending)
        self.phrases: dict[str, type[Phrase]] = {}
        for plugin, phrase in hooks.declared("smithy_phrases"):
            check_phrase(plugin, phrase, registry)
            self._add(self.phrases, plugin, phrase)

    @property
    def terms(self) -> Terms:
        """What the words on cards can mean."""
        registry, phrases = self.registry, tuple(self.phrases.values())
        adds = any(z.active and z not in zones.BASE_ZONES for z in registry.zones.values())
        return Terms(
            registry.kinds, self.abilities, registry.plugins, phrases, adds, registry.rulings < 3
        )

    def cards(self) -> list[Card]:
        """The plugins' cards, with their ids qualified."""
        found: dict[str, Card] = {}
        for plugin, card in self.hooks.declared("smithy_cards", Card):
            id = qualified(plugin, card.id.removeprefix(f"{plugin}:"))
            if id in found:
                raise blame(plugin, f"has two cards with the id {card.id!r}", "name-clash")
            found[id] = attrs.evolve(card, id=id)
        return list(found.values())

    def add_pending(self, plugin: str, pending: Any) -> None:
        self._add_record(self.registry.pending, plugin, pending, (Decision, Step))
        for answer in getattr(pending, "answers", ()):
            self.add_action(plugin, answer)

    def add_action(self, plugin: str, action: Any) -> None:
        """Several offers and decisions may share a class, so it is declared by its first use."""
        if action not in self.registry.actions.values():
            author = BASE if action in (Done, Use, ChooseOption) else plugin
            self._add_record(self.registry.actions, author, action, Action)

    def _add_record(self, table: dict[str, Any], plugin: str, record: Any, base_class: Any) -> None:
        check_record(plugin, record, base_class)
        self._add(table, plugin, record)
        claim(record, self.registry.plugins.get(plugin))

    def _add(self, table: dict[str, Any], plugin: str, thing: Any) -> None:
        word = hyphenated(thing.__name__) if isinstance(thing, type) else thing.name
        name = qualified(plugin, checked_name(plugin, word))
        if name in table or thing in self.registry.names:
            rival = self.registry.authors.get(thing, plugin)
            fault = f"declares {word!r}, which plugin {rival!r} has declared already"
            raise blame(plugin, fault, "name-clash")
        table[name] = thing
        self.registry.names[thing], self.registry.authors[thing] = name, plugin


def _refuse(plugin: str, faults: Iterator[str]) -> None:
    for fault in faults:
        raise blame(plugin, fault)


def _zone_faults(zone: Zone) -> Iterator[str]:
    is_words = isinstance(zone.holds, tuple) and all(isinstance(w, str) for w in zone.holds)
    if not isinstance(zone.seen_by, Seen) or not is_words:
        yield f"must give {zone.name} a Seen for `seen_by`, and a tuple for `holds`"
    if zone.seen_by is Seen.OWNER and not zone.per_seat:
        yield f"shows {zone.name} to its owner, so it needs per_seat=True"
    if zone.active and not (zone.per_seat and zone.seen_by is Seen.EVERYONE):
        yield f"makes {zone.name} active, so it must be public and per seat"
    if zone.limit is not None and (type(zone.limit) is not int or zone.limit < 0):
        yield f"gives {zone.name} the limit {brief(zone.limit)}"


def _kind_faults(kind: Kind, registry: Registry) -> Iterator[str]:
    places = (kind.deck, kind.completes_to or kind.deck)
    for zone in places:
        if zone not in registry.zones.values():
            yield f"uses {brief(zone)} for {kind.name}; list it in smithy_zones"
    if kind.deck.per_seat or kind.deck.seen_by is not Seen.NOBODY:
        yield f"must give the kind {kind.name} a common face-down pile as its deck"
    is_resource = kind.deck is zones.RESOURCE_DECK
    if (kind.completes_to and is_resource) or (kind.arrives_raw and not is_resource):
        yield f"mixes up {kind.name}: only resources are raw, and none is crafted"
    if kind.completes_to in (zones.KINGS_ITEMS, zones.WAREHOUSE, *zones.BASE_DECKS):
        yield f"completes {kind.name} to a zone that cannot hold it"
    for zone in places:
        if zone.holds and {kind.name, registry.names[kind]}.isdisjoint(zone.holds):
            yield f"puts {kind.name} in {zone.name}, which cannot hold it"


def _holding_faults(zone: Zone, registry: Registry) -> Iterator[str]:
    known = {*registry.kinds, *map(short_name, registry.kinds)}
    for word in zone.holds:
        if word not in known:
            yield f"lets {zone.name} hold {brief(word)}, which is no kind{suggest(word, known)}"


def _check_ability(plugin: str, ability: type[Ability]) -> None:
    name = ability.__name__
    if plugin != BASE and hyphenated(name) in FIXED_ABILITIES:
        raise blame(plugin, f"cannot reuse the fixed ability {hyphenated(name)!r}", "name-clash")
    if ability.effects is Ability.effects and ability.effects_on is Ability.effects_on:
        raise blame(plugin, f"must give the ability {name} a method effects()")
    for field, shape in shapes(ability).items():
        if shape.is_tuple or shape.sort not in ("int", "text", "choice", "card", "resources"):
            fault = f"must make {name}.{field} an int, str, Literal, CardId or Resources"
            raise blame(plugin, fault, "bad-record-class")
