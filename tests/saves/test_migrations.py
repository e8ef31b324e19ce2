"""One plugin in three versions. Each save opens in every later one."""

import pickle
from typing import Annotated

import attrs
import pytest

import dwarven_smithy as ds
from dwarven_smithy.actions import Decline, Sell
from dwarven_smithy.events import Acted, TurnEnded
from dwarven_smithy.plugin import (
    WAIT,
    Ability,
    Action,
    Between,
    CardId,
    Counters,
    Decision,
    Event,
    Intercept,
    Memory,
    Offer,
    Phase,
    Score,
    Seen,
    Trigger,
    Zone,
    hookimpl,
)
from dwarven_smithy.testing import arrange, next_turn, play
from saves.kit import plugin
from support import RULES

Count = Annotated[int, Between(0, 999)]


def first_version():
    @attrs.frozen
    class Tally(Memory):
        seen_by = Seen.EVERYONE
        turns: Count = 0

    @attrs.frozen(kw_only=True)
    class Chimed(Event):
        seen_by = Seen.EVERYONE
        times: int

    def chime(game, seat, _):
        game.remember(Tally(game.recall(Tally).turns + 1))
        game.emit(Chimed(seat=seat, times=2))

    @attrs.frozen
    class Clock:
        name = "clock"
        version = 1
        loud: bool = False

        @hookimpl
        def smithy_memory(self):
            return [Tally]

        @hookimpl
        def smithy_events(self):
            return [Chimed]

        @hookimpl
        def smithy_zones(self):
            return [Zone("attic")]

        @hookimpl
        def smithy_triggers(self):
            return [Trigger(TurnEnded, chime)]

    return Clock(loud=True)


@attrs.frozen
class Dial(Memory):
    seen_by = Seen.EVERYONE
    hours: Count = 0


@attrs.frozen
class Weights(Memory):
    per_seat = True
    wound: bool = True


@attrs.frozen(kw_only=True)
class Struck(Event):
    seen_by = Seen.EVERYONE
    times: int


TOWER = Zone("tower")


@attrs.frozen
class ThirdVersion:
    name = "clock"
    version = 3
    volume: int = 0

    @hookimpl
    def smithy_memory(self):
        return [Dial, Weights]

    @hookimpl
    def smithy_events(self):
        return [Struck]

    @hookimpl
    def smithy_zones(self):
        return [TOWER]

    @hookimpl
    def smithy_cards(self):
        return [ds.Card(id="cuckoo", kind="item", recipe="iron", value=5)]

    @hookimpl
    def smithy_migrate(self, version, part, saved):
        match version, part, saved:
            case 1, "options", {"loud": loud}:
                return {"volume": 11 * loud}
            case 1, "record", {"type": "clock:tally", "turns": turns}:
                return {"type": "clock:dial", "seat": None, "hours": turns}
            case 2, "record", {"type": "clock:dial", "hours": hours}:
                return {**saved, "hours": hours * 10}
            case 2, "record", {"type": "clock:chimed"}:
                return {**saved, "type": "clock:struck"}
            case 2, "zone", _:
                return {}
        return saved


@pytest.fixture
def old_match():
    match = ds.Match(2, seed=1, rules=RULES.replace(plugins=[first_version()]))
    for seat in (0, 1, 0):
        match = match.act(seat, ds.parse_action("end"))
    return match


def test_an_older_save_is_migrated_through_each_version(old_match):
    match = ds.loads(ds.dumps(old_match), plugins=[ThirdVersion()])
    assert match.state.rules.plugins == (ThirdVersion(volume=11),)
    assert [dict(shown.fields) for shown in match.view(0).memory] == [
        {"hours": 30},
        {"wound": True},
        {},
    ]
    assert [zone.name for zone in match.view(0).zones] == ["clock:tower"]
    assert Struck(seat=1, times=2) in match.log(0)
    assert ds.loads(ds.dumps(match), plugins=[ThirdVersion()]) == match
    assert next_turn(match.state).to_act == 0


def test_older_views_and_events_are_migrated_too(old_match):
    plugins = [ThirdVersion()]
    chimed = next(event for event in old_match.log(0) if hasattr(event, "times"))
    assert ds.loads(ds.dumps(chimed), plugins=plugins) == Struck(seat=0, times=2)
    view = ds.loads(ds.dumps(old_match.view(1)), plugins=plugins)
    assert view == ds.loads(ds.dumps(old_match), plugins=plugins).view(1)


def test_a_card_that_the_plugin_has_gained_does_not_join_a_saved_game(old_match):
    state = ds.loads(ds.dumps(old_match.state), plugins=[ThirdVersion()])
    assert "clock:cuckoo" not in state.rules.cards
    assert pickle.loads(pickle.dumps(state)) == state


def test_a_missing_or_older_plugin_is_named(old_match):
    text = ds.dumps(ds.new_game(2, rules=RULES.replace(plugins=[ThirdVersion()])))
    with pytest.raises(ds.PluginError, match="'clock' is not installed"):
        ds.loads(text)
    with pytest.raises(ds.PluginError, match="'clock' is at save version 1, but the save has 3"):
        ds.loads(text, plugins=[first_version()])


def test_a_plugin_that_cannot_migrate_says_so(old_match):
    class SecondVersion:
        name, version = "clock", 2

    with pytest.raises(ds.PluginError, match="'clock' has no smithy_migrate"):
        ds.loads(ds.dumps(old_match), plugins=[SecondVersion()])


def mine(version, card, phase):
    @attrs.frozen
    class Pausing(Decision):
        seen_by = Seen.EVERYONE
        answers = (Decline,)

        def options(self, position):
            return [Decline()]

        def resolve(self, game, action):
            pass

    class Mine:
        name = "mine"

        @hookimpl
        def smithy_cards(self):
            yield ds.Card(id=card, kind="metal", copies=3)
            yield ds.Card(id="pick", kind="item", recipe=card)
            yield from [ds.Card(id="slag", kind="metal")] * (version == 1)

        @hookimpl
        def smithy_decisions(self):
            return [Pausing]

        @hookimpl
        def smithy_phases(self):
            return [Phase(phase, lambda game, seat: game.ask(Pausing(seat)), after="act")]

        @hookimpl
        def smithy_migrate(self, part, saved):
            if part == "card":
                return {
                    "mine:ore": {**saved, "id": "mine:tin", "name": "Tin"},
                    "mine:slag": {},
                }.get(saved["id"], saved)
            return {"name": "mine:rest"} if part == "phase" else saved

    Mine.version = version
    return Mine()


def test_a_renamed_card_or_phase_is_renamed_everywhere_and_a_dropped_card_goes():
    old = RULES.replace(plugins=[mine(1, "ore", "pause")])
    match = ds.Match(arrange(old, hand="2 ore, slag"))
    for text in ("play ore to market", "end"):
        match = match.act(0, ds.parse_action(text, old))
    new = RULES.replace(plugins=[mine(2, "tin", "rest")])
    match = ds.loads(ds.dumps(match), rules=new)
    player = match.view(0).players[0]
    assert (player.hand, player.market) == (("mine:tin",), ("raw mine:tin",))
    assert match.view(0).phase == match.log(0)[-1].phase == "mine:rest"
    assert ds.view(match.state_at(0), 0).players[0].hand == ("mine:tin", "mine:tin")


@attrs.frozen
class Wink(Action):
    notation = "wink"


@attrs.frozen
class Winking(Ability):
    def effects(self):
        yield Offer(Wink, lambda *_: [Wink()], lambda *_: None, once_per_turn=True)


@attrs.frozen(kw_only=True)
class Toasted(Event):
    seen_by = Seen.EVERYONE
    guest: CardId
    words: str


def tavern(version, card):
    def migrate(self, part, saved):
        return {**saved, "id": f"tavern:{card}"} if part == "card" else saved

    def toast(game, seat, _):
        game.emit(Toasted(seat=seat, guest=f"tavern:{card}", words="tavern:cook"))

    return plugin(
        "tavern",
        version,
        abilities=[Winking],
        cards=[ds.Card(id=card, kind="apprentice", recipe="iron", ability="winking")],
        events=[Toasted],
        triggers=[Trigger(Acted, toast)],
        scoring=[Score("cook", lambda position, seat: 1)],
        migrate=migrate,
    )


def test_a_new_id_reaches_what_is_declared_as_a_card_and_nothing_that_only_looks_like_one():
    match = ds.Match(arrange(RULES.replace(plugins=[tavern(1, "cook")]), apprentices="cook"))
    match, plugins = match.act(0, Wink()), [tavern(2, "chef")]
    loaded = ds.loads(ds.dumps(match), plugins=plugins)
    assert Wink() not in ds.legal_actions(loaded.state)
    assert Toasted(seat=0, guest="tavern:chef", words="tavern:cook") in loaded.log(0)
    ended = ds.loads(ds.dumps(match.resign(0)), plugins=plugins)
    assert ds.result(ended.state).breakdown[0][-1].label == "tavern:cook"


@attrs.frozen
class Glowing(Ability):
    word: str

    def effects(self):
        yield Counters(self.word, 2)
        yield Intercept(Sell, self.pause)

    def pause(self, game, seat, would):
        game.ask(Blinking(seat))
        return WAIT


@attrs.frozen
class Blinking(Decision):
    answers = (Decline,)

    def options(self, position):
        return [Decline()]

    def resolve(self, game, action):
        pass


def lamps(version, card, counter):
    def migrate(self, part, saved):
        if part == "card":
            return {**saved, "id": f"lamps:{card}", "ability": f"glowing {counter}"}
        return {"name": f"lamps:{counter}"} if part == "counter" else saved

    cards = [ds.Card(id=card, kind="tool", recipe="iron", ability=f"glowing {counter}")]
    return plugin(
        "lamps", version, abilities=[Glowing], cards=cards, decisions=[Blinking], migrate=migrate
    )


def test_a_renamed_card_keeps_its_renamed_counters_and_does_not_intercept_an_action_twice():
    state = arrange(RULES.replace(plugins=[lamps(1, "lamp", "oil")]), tools="lamp", market="gold")
    state = ds.loads(ds.dumps(play(state, "sell gold")), plugins=[lamps(2, "torch", "pitch")])
    (counters,) = ds.view(state, 0).counters
    assert (counters.card, counters.name, counters.count) == ("lamps:torch", "lamps:pitch", 2)
    assert play(state, "decline").players[0].coins == 18
