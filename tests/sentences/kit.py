"""Draws sentences from the language, written out a second time, and puts them on cards."""

import dwarven_smithy as ds
from dwarven_smithy.testing import arrange
from support import CARDS, guild, rules_with

RESOURCES = ("resource", "metal", "gem", "runestone", "ruby", "Iron")
CRAFTED = ("item", "weapon", "tool", "apprentice", "King's item", "axe", "guild card")
PLACES = ("hand", "workshop", "market")


class Author:
    def __init__(self, chance):
        self.pick = lambda *choices: chance.choice(choices)
        self.maybe = lambda text: text if chance.random() < 0.4 else ""

    def number(self):
        return self.pick(1, 1, 2, 3, "two", 7, 40)

    def card(self):
        return self.pick("card", *RESOURCES, *CRAFTED)

    def thing(self):
        on_the_table = f"{self.card()} in your {self.pick('workshop', 'market')}"
        kept = self.pick("apprentice", "tool", "King's item")
        return self.pick(on_the_table, "card in your hand", f"{kept} you have")

    def condition(self):
        count = f"{self.number()} or {self.pick('more', 'fewer')}"
        had = self.pick(f"{count} coins", f"{count} {self.thing()}", "the most coins")
        return self.maybe(f"if you have {self.pick(had, had, 'the fewest coins')}, ")

    def limit(self):
        return self.maybe(self.pick("once a turn, ", "once a round, ", "up to 2 times, "))

    def deed(self, them):
        coins, each = f"{self.number()} coins", self.maybe(f" for each {self.thing()}")
        source = self.pick("warehouse", "discards")
        taken = self.card() if source == "discards" else self.pick(*RESOURCES)
        return self.pick(
            f"{self.pick('gain', 'lose')} {coins}{each}",
            f"take {coins} from {'them' if them else 'each rival'}",
            f"draw {self.number()} {self.pick('resources', 'guild cards')}",
            f"refine your {self.pick('workshop', 'market')}",
            f"take a {taken} from the {source} into your {self.pick(*PLACES)}",
            f"discard a {self.card()} from your market",
            "take an extra turn",
        )

    def deeds(self, them=False):
        return " and ".join(self.deed(them) for _ in range(self.pick(1, 1, 2, 3)))

    def reaction(self):
        who = self.pick("you", "a rival", "any player")
        verb, card = self.pick(
            ("play{}", self.card()),
            ("discard{}", self.card()),
            ("buy{}", self.pick(*RESOURCES)),
            ("sell{}", self.pick(*RESOURCES, "item", "tool")),
            ("begin{} to craft", self.pick(*CRAFTED)),
            ("complete{}", self.pick(*CRAFTED)),
        )
        handling = f"when {who} {verb.format('' if who == 'you' else 's')} a {card}"
        when = self.pick(handling, handling, "as your turn begins", "as your turn ends")
        optional = self.maybe("you may " + self.maybe(f"pay {self.number()} coins to "))
        deeds = self.deeds(when is handling and who == "a rival")
        return f"{self.limit()}{when}, {self.condition()}{optional}{deeds}"

    def sentence(self):
        n, more = self.number(), self.pick("more", "less")
        price, who = self.maybe(f"pay {n} coins to "), self.pick("you", "a rival", "any player")
        return self.pick(
            *(self.reaction() for _ in range(6)),
            f"when you complete this, {self.deeds()}",
            *[f"{self.limit()}as an action, {self.condition()}{price}{self.deeds()}"] * 3,
            f"{self.limit()}when {who} would discard a {self.card()}, "
            f"it goes to your {self.pick(*PLACES)} instead",
            f"your {self.pick('gems', 'weapons', 'items', 'tools')} sell for {n} {more}",
            f"your {self.pick('items', 'weapons', 'tools')} need {n} {self.pick(*RESOURCES)} fewer",
            f"{self.pick(*RESOURCES)} cost {self.pick('you', 'your rivals')} {n} {more}",
            f"your {self.pick(*PLACES)} holds {n} {self.pick('more', 'fewer')} cards",
            f"you may have {n} more {self.pick('apprentices', 'tools')}",
            f"you draw {n} more cards",
            f"at the end, {self.condition()}{self.pick('score', 'lose')} {n} coins"
            + self.maybe(f" for each {self.thing()}"),
        )


def rules_saying(sentences):
    pupils = [guild(f"pupil{n}", "apprentice", "iron", 0, s) for n, s in enumerate(sentences)]
    return ds.Rules(cards=[*CARDS.values(), *pupils], action_limit=20)


def taught(sentence, **position):
    return arrange(rules_with(sentence), **{"apprentices": "pupil", **position})


def coins(state):
    return [player.coins for player in state.players]
