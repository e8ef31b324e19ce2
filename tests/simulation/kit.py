"""Tiny games whose true figures are known, and bots with one habit each."""

import os
import random
import time
from pathlib import Path

import dwarven_smithy as ds
from dwarven_smithy.plugin import HAND, hookimpl

RESOURCES = (
    ds.Card(id="iron", kind="metal", copies=9, value=1, price=2),
    ds.Card(id="ruby", kind="gem", copies=3, value=2, price=3),
)


def item(id, **changes):
    return ds.Card(**{"id": id, "kind": "item", "recipe": "iron", "value": 5, **changes})


def tiny(*guild, **options):
    """Rules for games of a few dozen decisions."""
    guild = guild or (item("axe", copies=4), item("ring", copies=3, recipe="ruby", value=9))
    deal = {"starting_workshop": 1, "starting_resources": 1, "starting_guild_cards": 1}
    return ds.Rules(cards=[*RESOURCES, *guild], **{**deal, "draw_limit": 2, **options})


class Drawer:
    """Only draws: from the guild deck with a liking of its own, which differs between games."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.liking = self.random.random()

    def choose(self, view, actions):
        wanted = "draw guild" if self.random.random() < self.liking else "draw resource"
        by_text = {str(action): action for action in actions}
        return by_text.get("end") or by_text.get(wanted) or actions[0]


class Crafter(Drawer):
    def choose(self, view, actions):
        crafts = [action for action in actions if str(action).startswith("craft")]
        return crafts[0] if crafts else super().choose(view, actions)


class Fidget(Drawer):
    """Never ends its action phase of its own accord."""

    def choose(self, view, actions):
        return next((action for action in actions if str(action) != "end"), actions[0])


class Flaky(Crafter):
    """Fails at its fifth decision, in about half of its games."""

    decisions = 0

    def choose(self, view, actions):
        self.decisions += 1
        if self.decisions == 5 and self.liking < 0.5:
            raise ValueError("dropped the hammer \x1b[31m")
        return super().choose(view, actions)


class Cheat(Drawer):
    def choose(self, view, actions):
        return ds.parse_action("buy ruby to market", view.rules)


class Fatal(Crafter):
    """Now and then it takes its process with it."""

    def choose(self, view, actions):
        if self.liking < 0.01:
            os._exit(1)
        return super().choose(view, actions)


class Sleeper(Crafter):
    """After some games in a process, leaves that process's id in $SLEEPERS and never wakes."""

    made = 0

    def __init__(self, seed):
        super().__init__(seed)
        Sleeper.made += 1
        if Sleeper.made > 40:
            Path(os.environ["SLEEPERS"], str(os.getpid())).touch()
            time.sleep(600)


class IdolWins:
    """Whoever holds the idol wins. Otherwise all tie."""

    name = "idol-wins"

    @hookimpl
    def smithy_winners(self, position, scores, winners):
        return [seat for seat in position.seats if "idol" in position.cards(HAND, seat)] or winners


class MostCardsWin:
    """Whoever holds the most guild cards wins, whichever cards they are."""

    name = "most-cards-win"

    @hookimpl
    def smithy_winners(self, position, scores, winners):
        held = [
            sum(not position.is_resource(card) for card in position.cards(HAND, seat))
            for seat in position.seats
        ]
        return [seat for seat in position.seats if held[seat] == max(held)]


class NobodyWins:
    name = "nobody-wins"

    @hookimpl
    def smithy_winners(self, position, scores, winners):
        return []


# Files as a user would write them.

HOUSE_RULES = """
from __future__ import annotations

import attrs

from dwarven_smithy import plugin


@attrs.frozen
class Work(plugin.Action):
    notation = "work for {boss}"
    boss: plugin.Seat


@attrs.frozen
class House:
    name = "house"
    wage: int = 1

    @plugin.hookimpl
    def smithy_player_counts(self):
        return [3]

    @plugin.hookimpl
    def smithy_actions(self):
        def pay(game, seat, action):
            game.gain(seat, self.wage)

        yield plugin.Offer(Work, lambda position, seat: [Work(0)], pay, once_per_turn=True)
"""

MY_BOTS = """
class Last:
    def __init__(self, seed, skip=0):
        self.skip = skip

    def choose(self, view, actions):
        if self.skip and len(actions) > 2:
            self.skip -= 1
            return actions[-2]
        return actions[-1]
"""
