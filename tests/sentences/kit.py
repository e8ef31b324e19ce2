"""Draws sentences from the language, each as its text and as plain data, and puts them on cards."""

import warnings
from typing import NamedTuple

import dwarven_smithy as ds
from dwarven_smithy._engine.book.rulebook import registry_of
from dwarven_smithy.testing import arrange
from support import CARDS, guild, rules_with

PLACES = ("hand", "workshop", "market")
OTHERS = ("each rival", "each player", "the richest rival", "the poorest rival", "the next player")
DECKS = {"resources": "resource", "guild cards": "guild"}


class Sort(NamedTuple):
    """Cards that a sentence names."""

    words: tuple
    worth: str = ""

    def __str__(self):
        return " or ".join(self.words) + (f" worth 3 or {self.worth}" if self.worth else "")


class Count(NamedTuple):
    sort: Sort
    place: str
    different: bool = False

    def __str__(self):
        place = self.place if self.place.endswith("have") else f"in {self.place}"
        return f"{'different ' if self.different else ''}{self.sort} {place}"


class Test(NamedTuple):
    """A condition."""

    __test__ = False
    text: str
    what: object
    who: str = "you"
    least: int = 0
    most: int = 10**6


class Does(NamedTuple):
    """An effect or a cost. `text` has no subject."""

    text: str
    verb: str
    number: int = 1
    details: tuple = ()
    subject: str = "you"
    every: int = 0
    count: Count | None = None


class Drawn(NamedTuple):
    text: str
    # Its times, and "turn", "round", "game" or "charges".
    limit: tuple | None
    # "action", "begins", "ends", or who does what to which cards.
    when: object
    nth: int
    test: Test | None
    is_optional: bool
    costs: tuple
    effects: tuple
    is_choice: bool


class Author:
    def __init__(self, chance):
        self.pick = lambda *choices: chance.choice(choices)
        self.maybe = lambda odds=0.3: chance.random() < odds

    def sort(self, *rare):
        words = ("card", "card", "resource", "metal", "gem", "Iron", "guild card", *rare)
        several = (self.pick("metal", "ruby"), self.pick("gem", "runestone", "weapon"))
        worth = self.pick("less", "more") if self.maybe(0.15) else ""
        return Sort(several if self.maybe(0.2) else (self.pick(*words),), worth)

    def whose(self, their):
        return self.pick("your", "their") if their else "your"

    def count(self, their):
        whose = self.whose(their)
        lying = self.pick(f"{whose} workshop", f"{whose} market", "the warehouse", "the discards")
        return self.pick(
            *[Count(self.sort(), lying, self.maybe())] * 3,
            Count(Sort(("card",)), f"{whose} hand"),
            Count(
                Sort(("apprentice",)), "you have" if whose == "your" else "they have", self.maybe()
            ),
        )

    def test(self, their):
        who, n = self.pick("you", "they") if their else "you", self.pick(1, 2, 3)
        what, count = self.pick("coins", count := self.count(their)), count
        n *= 5 if what == "coins" else 1
        place, state = f"{self.whose(their)} {self.pick(*PLACES)}", self.pick("empty", "full")
        rank = self.pick("most", "fewest")
        return self.pick(
            Test(f"{who} have {n} or more {what}", what, who, least=n),
            Test(f"{who} have {n} or fewer {what}", what, who, most=n),
            Test(f"{who} have more than {n} {what}", what, who, least=n + 1),
            Test(f"{who} have fewer than {n} {what}", what, who, most=n - 1),
            Test(f"{who} have a {count}", count, who, least=1),
            Test(f"{who} have no {count}", count, who, most=0),
            Test(f"{who} have the {rank} coins", rank, who),
            Test(f"{place} is {state}", (state, place)),
        )

    def effect(self, subject, them, handled):
        their, n, sort = them or subject != "you", self.pick(1, 1, 2, 3), self.sort()
        own = "your" if subject == "you" else "their"
        whom = self.pick(*(w for w in ("you", *OTHERS, *["that rival"] * them) if w != subject))
        hand = "your" if whom == "you" else f"{whom}'s"
        place = f"{self.whose(their)} {self.pick(*PLACES)}"
        shown = f"{self.whose(their)} {self.pick('workshop', 'market')}"
        source = self.pick("the warehouse", "the discards", *[shown] * (shown != place))
        lost, deck = self.pick(shown, f"{own} hand"), self.pick(*DECKS)
        kept = self.pick(1, n)
        countable = (
            Does(f"gain {n} coins", "gain", n),
            Does(f"lose {n} coins", "lose", n),
            Does(f"take {n} coins from {whom}", "take coins", n, (whom,)),
            Does(f"give {n} coins to {whom}", "give", n, (whom,)),
            Does(f"draw {n} {deck}", "draw", n, (DECKS[deck],)),
            Does(f"draw {n} cards", "draw any", n),
            Does(f"refine {n} {sort} in {shown}", "refine", n, (sort, shown)),
            Does(f"take {n} {sort} from {source} into {place}", "take", n, (sort, source, place)),
            Does(f"discard {n} {sort} from {lost}", "discard", n, (sort, lost)),
            Does(f"look at the top {n} {deck}", "look", n, (DECKS[deck], 0)),
        )
        others = (
            Does(f"look at the top {n} {deck} and keep {kept}", "look", n, (DECKS[deck], kept)),
            Does(f"refine {shown}", "refine all", 1, (shown,)),
            Does(f"look at {hand} hand", "spy", 1, (whom,)),
            *[Does("refine it", "refine it")] * 3 * (handled in ("play", "buy")),
            *[Does(f"take it into {place}", "take it", 1, (place,))]
            * (handled in ("sell", "discard")),
        )
        does = self.pick(*countable, *others)._replace(subject=subject)
        if does._replace(subject="you") not in countable or not self.maybe(0.2):
            return does
        every, count = self.pick(1, 2), self.count(their)
        text = f"{does.text} for {'each' if every == 1 else 'every 2'} {count}"
        return does._replace(text=text, every=every, count=count)

    def cost(self):
        n, sort, place = self.pick(1, 1, 2), self.sort(), f"your {self.pick(*PLACES)}"
        discard = Does(f"discard {n} {sort} from {place}", "discard", n, (sort, place))
        return self.pick(
            *[Does(f"pay {n} coins", "pay", n), discard] * 3, Does("discard this", "this")
        )

    def drawn(self, *, may_act=True):
        who, verb = (
            self.pick("you", "a rival", "any player"),
            self.pick("play", "buy", "sell", "discard"),
        )
        when = self.pick(
            *[(who, verb, self.sort())] * 4, "begins", "ends", *["action"] * 2 * may_act
        )
        is_handling = type(when) is tuple
        them, nth = is_handling and who == "a rival", self.pick(0, 0, 0, 1, 2, 3) * is_handling
        if is_handling:
            opening = (
                "when",
                "the first time each turn that",
                "every second time",
                "every third time",
            )
            moment = f"{opening[nth]} {who} {verb}{'' if who == 'you' else 's'} a {when[2]}"
        else:
            moment = "as an action" if when == "action" else f"as your turn {when}"
        limit = self.pick(1, 2), self.pick("turn", "round", "game", "charges")
        limit = limit if self.maybe(0.5) else None
        test = self.test(them) if self.maybe() else None
        is_optional, is_choice = when == "action" or self.maybe(0.4), self.maybe(0.25)
        costs = tuple(self.cost() for _ in range(self.pick(0, 1, 1, 2) * is_optional))
        effects, said, subject = [], [], "you"
        for number in range(self.pick(2, 2, 3) if is_choice else self.pick(1, 1, 2, 3)):
            is_new = self.maybe(0.45) and not (is_choice and number)
            subject = self.pick("you", *OTHERS, *["that rival"] * them) if is_new else subject
            effects.append(self.effect(subject, them, verb if is_handling else ""))
            said.append(f"{subject} {effects[-1].text}" if is_new else effects[-1].text)
        text = (" or " if is_choice else " and ").join(said)
        text = f"{' and '.join(cost.text for cost in costs)} to {text}" if costs else text
        parts = [
            limit
            and (
                f"up to {limit[0]} times"
                if limit[1] == "charges"
                else "{} times a {}".format(*limit)
            ),
            moment,
            test and f"if {test.text}",
            f"you may {text}" if is_optional and when != "action" else text,
        ]
        text = ", ".join(filter(None, parts))
        return Drawn(text, limit, when, nth, test, is_optional, costs, tuple(effects), is_choice)

    def sentence(self):
        """The text of any form, also those that `drawn` leaves out."""
        n, more, sort = self.pick(1, 2, "two", 7), self.pick("more", "less"), self.sort()
        crafted = self.pick("item", "weapon", "tool", "apprentice", "King's item", "axe")
        effect, who = self.effect("you", False, "").text, self.pick("you", "a rival", "any player")
        return self.pick(
            *(self.drawn().text for _ in range(10)),
            f"when you complete this, {effect}",
            f"when {who} {self.pick('begin to craft', 'complete')} a {crafted}, {effect}",
            f"once a round, as an action, pay {n} coins to take an extra turn",
            f"when {who} would discard a {sort}, it goes to your {self.pick(*PLACES)} instead",
            f"your {sort} sell for {n} {more}",
            f"your {self.pick('weapons', 'tools')} need {n} {self.pick('iron', 'gem')} fewer",
            f"{sort} cost {self.pick('you', 'your rivals')} {n} {more}",
            f"your {self.pick(*PLACES)} holds {n} {self.pick('more', 'fewer')} cards",
            f"you may have {n} more {self.pick('apprentices', 'tools')}",
            f"you draw {n} more cards",
            f"a {self.pick('gem', 'gold')} may stand in for a {self.pick('metal', 'rune')}",
            f"when {who} buy or sell a {sort}, discard down to {n} cards in your market",
            f"as an action, discard your hand and draw until you have {n} cards",
            f"each turn, draw 1 resource into your market per tool all rivals have, up to {n}",
            "as your turn begins, take half the richest rival's coins and lose half your coins",
            f"at the end, if {self.test(False).text}, {self.pick('score', 'lose')} {n} coins "
            f"for each {self.count(False)}",
        )


def rules_saying(sentences, **options):
    """Chance draws some sentences that can never work, and those must play like any other."""
    pupils = [guild(f"pupil{n}", "apprentice", "iron", 0, s) for n, s in enumerate(sentences)]
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "(?s).*can never work")
        return ds.Rules(cards=[*CARDS.values(), *pupils], **{"action_limit": 20, **options})


def readings(*sentences):
    """How each one was read."""
    abilities = registry_of(rules_saying(sentences)).card_abilities
    return [abilities[f"pupil{n}"][0] for n in range(len(sentences))]


def taught(sentence, **position):
    return arrange(rules_with(sentence), **{"apprentices": "pupil", **position})


def coins(state):
    return [player.coins for player in state.players]
