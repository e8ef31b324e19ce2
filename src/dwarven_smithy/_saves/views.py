"""Views to and from their saved layout."""

from __future__ import annotations

from collections.abc import Mapping
from functools import lru_cache
from typing import Any

import attrs

from dwarven_smithy._api import Rules, View, new_view, sample_state
from dwarven_smithy._api import view as view_of
from dwarven_smithy._base.words import brief
from dwarven_smithy._engine.book.rulebook import registry_of
from dwarven_smithy._engine.knowledge.views import (
    PlayerView,
    RecordView,
    ZoneView,
    new_player_view,
    new_record_view,
    new_zone_view,
    phase_number_of,
    turn_of,
)
from dwarven_smithy._records.cards import MAX_COPIES_IN_ALL
from dwarven_smithy._records.fields import ADDED_LATER, admits, hidden_fields, shapes
from dwarven_smithy._records.frozen import FrozenMap
from dwarven_smithy._records.state import Limits
from dwarven_smithy._saves import layout
from dwarven_smithy._saves.consistency import check_state
from dwarven_smithy._saves.migrations import Migrations
from dwarven_smithy._saves.records import to_json
from dwarven_smithy._saves.states import CommonReader, check_coins, saved_turn
from dwarven_smithy._saves.strict import at, fault, require_keys, saved_as


def saved_view(view: View) -> layout.SavedView:
    return {**view_data(view), "actions": to_json(view.actions, view.rules)}


def view_data(view: View) -> layout.SavedUpdateView:
    """The view without its actions. It shares parts with other views' data, so never change it."""
    return saved_as(
        layout.SavedUpdateView,
        view,
        turn=saved_turn(view.rules, turn_of(view), phase_number_of(view), view.taken),
        pending=[_saved_record(shown, view) for shown in view.pending],
        memory=[_saved_record(shown, view) for shown in view.memory],
        players=[*map(_saved_seat, view.players)],
    )


# A move changes one seat, and every update has them all.
@lru_cache(maxsize=4_096)
def _saved_seat(player: PlayerView) -> layout.SavedSeatView:
    check_coins(player.coins)
    return saved_as(layout.SavedSeatView, player)


def _saved_record(shown: RecordView, view: View) -> layout.Record:
    return {"type": shown.name, "seat": shown.seat, **to_json(dict(shown.fields), view.rules)}


def read_view(saved: layout.SavedView, rules: Rules, migrations: Migrations, path: str) -> View:
    reader, viewer = _ViewReader(rules, migrations, saved["players"], path), saved["seat"]
    if viewer is not None and viewer not in range(reader.seats):
        raise fault(f"{path}.seat", f"there is no seat {brief(viewer)}")
    reader.viewer = viewer
    phase, read_action = reader.phase(saved["turn"]), reader.records.action
    view = new_view(
        rules,
        viewer,
        saved["to_act"],
        tuple(read_action(a, f"{path}.actions[{n}]") for n, a in enumerate(saved["actions"])),
        tuple(reader.player(seat, index) for index, seat in enumerate(saved["players"])),
        reader.cards(saved["warehouse"], "warehouse"),
        reader.cards(saved["discards"], "discards"),
        reader.deck(saved["guild_deck"], "guild"),
        reader.deck(saved["resource_deck"], "resource"),
        reader.zones(saved),
        reader.memory(saved),
        tuple(reader.pending(record, f"pending[{n}]") for n, record in enumerate(saved["pending"])),
        saved["turn"]["phase"],
        saved["turn"]["taken"],
        reader.counters(saved),
        reader.turn(saved),
        phase,
    )
    _check_view(view, path)
    return view


def _check_view(view: View, path: str) -> None:
    """A view is possible if a state can be made from it that gives it back.

    Its actions and limits are taken as they are, so that it opens after a rule is corrected.
    """
    with at(path):
        sample = sample_state(view, 0)
    check_state(sample, path)
    if bool(view.actions) != (view.to_act is not None and view.seat == view.to_act):
        raise fault(f"{path}.actions", "only the seat that is to act has actions")
    again = view_of(sample, view.seat)
    pairs: list[tuple[str, object, object]] = [(path, view, again)]
    pairs += [(f"{path}.players[{n}]", p, again.players[n]) for n, p in enumerate(view.players)]
    for where, loaded, expected in pairs:
        for name in attrs.fields_dict(type(loaded)):  # type: ignore[arg-type]
            is_exempt = name in ("actions", "limits", "players")
            if not is_exempt and getattr(loaded, name) != getattr(expected, name):
                raise fault(f"{where}.{name}", "it does not fit the rest", "impossible-save")


class _ViewReader(CommonReader):
    viewer: int | None

    def counts(self, counts: dict[str, int], where: str) -> Mapping[str, int]:
        if not all(0 <= count <= MAX_COPIES_IN_ALL for count in counts.values()):
            raise fault(f"{self.path}.{where}", "a count is negative, or far too large")
        return FrozenMap(counts)

    def player(self, saved: layout.SavedSeatView, index: int) -> PlayerView:
        player, limits = self.smithy(saved, index), Limits(**saved["limits"])
        counts = self.counts(saved["hand_counts"], f"players[{index}].hand_counts")
        return new_player_view(**player._asdict(), hand_counts=counts, limits=limits)

    def zone(self, saved: layout.SavedZoneView, where: str) -> ZoneView:
        cards = self.cards(saved["cards"], f"{where}.cards")
        counts = self.counts(saved["counts"], f"{where}.counts")
        return new_zone_view(saved["name"], saved["seat"], cards, counts)

    def deck(self, saved: layout.SavedZoneView, name: str) -> ZoneView:
        where = f"{name}_deck"
        if (saved["name"], saved["seat"]) != (name, None):
            raise fault(f"{self.path}.{where}", f"its name must be {name!r}, and its seat null")
        return self.zone(saved, where)

    def zones(self, saved: layout.SavedView) -> tuple[ZoneView, ...]:
        return tuple(
            new_zone_view(registry_of(self.rules).names[zone], owner, (), self.book.backs(()))
            if index is None
            else self.zone(saved["zones"][index], f"zones[{index}]")
            for zone, owners in self.zone_slots(saved["zones"])
            for owner, index in owners
        )

    def memory(self, saved: layout.SavedView) -> tuple[RecordView, ...]:
        return tuple(
            self._new_memory(cls, owner)
            if index is None
            else self._record(cls, saved["memory"][index], owner, f"memory[{index}]")
            for cls, owners in self.memory_slots(saved["memory"])
            for owner, index in owners
        )

    def _new_memory(self, cls: Any, owner: int | None) -> RecordView:
        """One that its plugin has added since the save, with its defaults."""
        hidden = hidden_fields(cls(), self.viewer, owner)
        fields = {name: getattr(cls(), name) for name in shapes(cls) if name not in hidden}
        return new_record_view(registry_of(self.rules).names[cls], owner, FrozenMap(fields))

    def pending(self, data: layout.Record, where: str) -> RecordView:
        path = f"{self.path}.{where}"
        cls = self.records.class_of(registry_of(self.rules).pending, data, path)
        seat = self.records.fields({"seat": shapes(cls)["seat"]}, {"seat": None, **data}, path)
        return self._record(cls, data, seat["seat"], where)

    def _record(self, cls: Any, data: layout.Record, owner: int | None, where: str) -> RecordView:
        path = f"{self.path}.{where}"
        seen = {
            name: shape
            for name, shape in shapes(cls).items()
            if name != "seat" and admits(shape.seen_by or cls.seen_by, self.viewer, owner)
        }
        later = {f.name: f.default for f in attrs.fields(cls) if f.metadata == ADDED_LATER}
        data = {**to_json({name: later[name] for name in later if name in seen}), **data}
        require_keys(data, ("type", "seat", *seen), path)
        return new_record_view(
            data["type"], owner, FrozenMap(self.records.fields(seen, data, path))
        )
