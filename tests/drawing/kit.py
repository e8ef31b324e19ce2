"""Cards, a plugin and games for the tests of drawing and of the commands that draw."""

import unicodedata
from functools import cache
from html.parser import HTMLParser
from typing import Annotated

import attrs

import dwarven_smithy as ds
from dwarven_smithy.bots import GreedyBot
from dwarven_smithy.plugin import (
    HAND,
    Action,
    Between,
    CardId,
    Decision,
    Memory,
    Offer,
    Seen,
    Zone,
    hookimpl,
)

HOSTILE = "</script><img src=x onerror=alert(1)>\"'&amp;<!--[bold red]\x1b[2J\x9b\u202e\n:smile:"

CARDS = [
    ds.Card(name="Iron", kind="metal", copies=20, value=1, price=3),
    ds.Card(name="Tin", kind="metal", copies=8, value=1, price=2),
    ds.Card(name="Ruby", kind="gem", copies=8, value=3, price=5),
    ds.Card(name="Opal", kind="gem", copies=2, value=4, price=6),
    ds.Card(
        name="Iron Axe", kind="item", type="weapon", copies=5, value=13, recipe="2 iron + ruby"
    ),
    ds.Card(name="Mug", kind="item", copies=6, value=4, recipe="tin"),
    ds.Card(name="Crown", kind="kings-item", copies=2, value=20, recipe="iron + ruby"),
    ds.Card(name="Orb", kind="kings-item", copies=2, value=17, recipe="iron + ruby"),
    ds.Card(name="Anvil", kind="tool", value=5, recipe="iron", ability="discount iron"),
    ds.Card(
        name="Miner", kind="apprentice", recipe="tin", ability="limit hand 1", text="Digs deep."
    ),
    ds.Card(name="Broker", kind="apprentice", recipe="tin", ability="first-refusal"),
    ds.Card(name="Forger", kind="apprentice", recipe="tin", ability="stand-in tin metal"),
]
RULES = ds.Rules(cards=CARDS)


def renamed(name):
    """The same cards, where all text that a designer writes is `name`."""
    return ds.Rules(
        cards=[
            ds.Card(**{**attrs.asdict(card, recurse=False), "name": f"{name}{n}", "text": name})
            for n, card in enumerate(CARDS)
        ]
    )


VAULT = Zone("vault", seen_by=Seen.OWNER, per_seat=True)
SHRINE = Zone("shrine", seen_by=Seen.EVERYONE, limit=2)


@attrs.frozen
class Luck(Memory):
    per_seat = True
    omens: Annotated[int, Between(0, 99), Seen.EVERYONE] = 0
    wish: Annotated[int, Between(0, 99)] = 0


@attrs.frozen
class Stash(Action):
    notation = "save {card}"
    card: CardId


@attrs.frozen
class Wish(Action):
    notation = "wish {number}"
    number: Annotated[int, Between(0, 40)]


@attrs.frozen
class Wishing(Decision):
    answers = (Wish,)
    prompt = "What do you wish for?"

    def options(self, position):
        return map(Wish, range(41))

    def resolve(self, game, action):
        game.remember(Luck(wish=action.number), self.seat)


def _stash(game, seat, action):
    game.move(action.card, HAND, VAULT, seat)
    game.ask(Wishing(game.others(seat)[0]))


@attrs.frozen
class Vaults:
    """Put a card away in secret, and the next player makes a secret wish."""

    name = "vaults"
    version = 1

    @hookimpl
    def smithy_zones(self):
        return VAULT, SHRINE

    @hookimpl
    def smithy_memory(self):
        return [Luck]

    @hookimpl
    def smithy_decisions(self):
        return [Wishing]

    @hookimpl
    def smithy_actions(self):
        yield Offer(Stash, lambda position, seat: map(Stash, position.cards(HAND, seat)), _stash)


def acted(match, *texts):
    for text in texts:
        match = match.act(match.state.to_act, ds.parse_action(text, match.state.rules))
    return match


@cache
def finished(names=("Ann", "Ben"), rules=RULES):
    match, bot = ds.Match(names, seed=1, rules=rules), GreedyBot(seed=1)
    while (seat := match.state.to_act) is not None:
        view = match.view(seat)
        match = match.act(seat, bot.choose(view, view.actions))
    return match


def cells(line):
    return sum(
        0 if unicodedata.combining(c) else 2 if unicodedata.east_asian_width(c) in "WF" else 1
        for c in line
    )


def assert_fits_a_terminal(text):
    for line in text.split("\n"):
        assert cells(line) <= 80, line
        assert not [c for c in line if unicodedata.category(c) == "Cc" or c == "\u202e"], line


def flowed(text):
    return " ".join(text.split())


class Parsed(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.attributes, self.text = set(), set(), ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.attributes.update(name for name, _ in attributes)

    def handle_data(self, data):
        self.text += data
