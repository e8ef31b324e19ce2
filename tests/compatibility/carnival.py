"""The plugin of the fixtures in `format_1_additions`. Like them, it is never rewritten."""

import attrs

from dwarven_smithy import actions, events
from dwarven_smithy import plugin as p


@attrs.frozen
class Cheer(p.Action):
    notation = "cheer"
    seen_by = p.Seen.EVERYONE


@attrs.frozen
class Heckling(p.Decision):
    seen_by = p.Seen.EVERYONE
    answers = (actions.Decline,)

    def options(self, position):
        return [actions.Decline()]

    def resolve(self, game, action):
        pass


@attrs.frozen
class Wishing(p.Decision):
    at_once = True
    answers = (actions.Choose,)

    def options(self, position):
        return [actions.Choose("iron"), actions.Choose("ruby")]

    def resolve(self, game, action):
        game.gain(self.seat, 1)


@attrs.frozen
class Lanterns(p.Ability):
    says = "Once a turn, cheer for an extra turn."

    def effects(self):
        yield p.Counters("candles", 2)
        yield p.Offer(Cheer, lambda position, seat: [Cheer()], self.cheer, once_per_turn=True)
        yield p.Intercept(actions.Sell, self.heckle)

    def cheer(self, game, seat, action):
        game.add_counters("candles", -1)
        game.extra_turn(seat)

    def heckle(self, game, seat, would):
        game.ask(Heckling((seat + 1) % 4))
        return p.WAIT


@attrs.frozen
class Carnival:
    """Changing `wage` without changing the save stands for a corrected rule."""

    name = "carnival"
    wage = 2

    @p.hookimpl
    def smithy_player_counts(self):
        return [4]

    @p.hookimpl
    def smithy_teams(self):
        yield p.Team("hill", (0, 2), shared_purse=True, open_hands=True)
        yield p.Team("deep", (1, 3))

    @p.hookimpl
    def smithy_abilities(self):
        yield Lanterns

    @p.hookimpl
    def smithy_cards(self):
        yield p.Card(id="lantern", kind="tool", copies=2, recipe="iron", ability="lanterns")

    @p.hookimpl
    def smithy_decisions(self):
        return Heckling, Wishing

    @p.hookimpl
    def smithy_triggers(self):
        yield p.Trigger(events.Crafted, self.delay)

    @p.hookimpl
    def smithy_phases(self):
        yield p.Phase("wishes", self.wishes, after="act")

    def delay(self, game, seat, crafted):
        game.delay_craft(seat, crafted.card, turns=1)

    def wishes(self, game, seat):
        game.gain(seat, self.wage)
        for wisher in game.seats:
            game.ask(Wishing(wisher))
