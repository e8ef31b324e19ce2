"""Plays the engine against a second, plain and slow, reading of the rules, on random tables."""

import random
from collections import Counter
from itertools import product
from types import SimpleNamespace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import dwarven_smithy as ds
from support import eager_choice, guild, resource, seeded

KINDS = ["apprentice", "tool", "item", "kings-item"]


class PlainGame:
    """`run` yields each decision as (seat, legal texts), and is sent the one that was played."""

    def __init__(self, rules, count, first, guild_deck, resource_deck):
        self.rules, self.cards, self.first = rules, rules.cards, first
        self.decks = {"guild": list(guild_deck), "resource": list(resource_deck)}
        self.warehouse, self.players = [], []
        for _ in range(count):
            workshop = [self.arriving(self.decks["resource"].pop(0)) for _ in range(4)]
            zones = dict(hand=[], market=[], crafts=[], apprentices=[], tools=[], kings=[])
            self.players.append(SimpleNamespace(coins=15, workshop=workshop, **zones))
        for player in self.players:
            player.hand = [self.decks[deck].pop(0) for deck in ["resource"] * 4 + ["guild"] * 2]

    def arriving(self, card):
        return f"raw {card}" if self.cards[card].kind in ("metal", "gem") else card

    def abilities(self, player, name):
        parts = [self.cards[card].ability.split() for card in player.apprentices + player.tools]
        return [words[1:] for words in parts if words[:1] == [name]]

    def total(self, player, name, subject):
        return sum(int(n) for what, n in self.abilities(player, name) if what == subject)

    def payments(self, player, card):
        recipe, ways = self.cards[card].recipe, set()
        discounts = self.abilities(player, "discount") if "item" in self.cards[card].kind else []
        for targets in product(range(-1, len(recipe)), repeat=len(discounts)):
            saved = {
                at
                for at, (word,) in zip(targets, discounts, strict=True)
                if at >= 0 and word in (recipe[at], self.cards[recipe[at]].kind)
            }
            ways.add(tuple(card for at, card in enumerate(recipe) if at not in saved))
        fewest = min((len(way) for way in ways if way), default=0)
        return [
            w for w in ways if w and len(w) == fewest and Counter(w) <= Counter(player.workshop)
        ]

    def options(self, player):
        taken = {"market": len(player.market), "workshop": len(player.workshop + player.crafts)}
        sizes = {"market": self.rules.market_size, "workshop": self.rules.workshop_size}
        free = [z for z in taken if taken[z] < sizes[z] + self.total(player, "limit", z)]
        texts = {"end"} | {f"play {card} to {zone}" for card in player.hand for zone in free}
        for source, zone in (("market", "workshop"), ("workshop", "market")):
            texts |= {f"move {c} to {zone}" for c in getattr(player, source) if zone in free}
        if not free:
            texts |= {f"swap {a} for {b}" for a in player.market for b in player.workshop if a != b}
        texts |= {f"discard {card}" for card in player.market}
        texts |= {f"sell {c}" for c in player.market if not self.cards[c.split()[-1]].recipe}
        affordable = [card for card in self.warehouse if self.cards[card].price <= player.coins]
        texts |= {f"buy {card} to {zone}" for card in affordable for zone in free}
        for source in ("hand", "market", "workshop"):
            for card in getattr(player, source):
                for paid in self.payments(player, card.split()[-1]):
                    texts.add(f"craft {card} from {source} with {' '.join(paid)}")
        return texts

    def act(self, player, text):
        verb, rest = text.split(" ", 1)
        card, _, zone = rest.partition(" to ")
        if verb == "craft":
            card, _, source, _, *paid = rest.split()
            getattr(player, source).remove(card)
            player.workshop = list((Counter(player.workshop) - Counter(paid)).elements())
            player.crafts.append(card)
        elif verb == "swap":
            for zone, card in zip(("workshop", "market"), rest.split(" for "), strict=True):
                self.act(player, f"move {card} to {zone}")
        else:
            other = player.workshop if zone == "market" and verb == "move" else player.market
            {"play": player.hand, "buy": self.warehouse}.get(verb, other).remove(card)
            if zone:
                getattr(player, zone).append(card if verb == "move" else self.arriving(card))
            if verb == "buy":
                player.coins -= self.cards[card].price
            if verb == "sell":
                player.coins += self.cards[card.split()[-1]].value
                self.warehouse = [*self.warehouse, card.split()[-1]][-self.rules.warehouse_size :]

    def complete(self, seat, player):
        crafts, player.crafts = player.crafts, []
        for card in sorted(map(self.cards.get, crafts), key=lambda card: KINDS.index(card.kind)):
            if card.kind == "apprentice":
                player.apprentices.append(card.id)
                if len(player.apprentices) > self.rules.apprentice_limit:
                    text = yield seat, {f"dismiss {other}" for other in player.apprentices}
                    player.apprentices.remove(text.split()[1])
            elif card.kind == "tool":
                has_room = len(player.tools) < self.rules.tool_limit
                others = {f"keep {card.id}"} if has_room else {f"sell {t}" for t in player.tools}
                verb, tool = (yield seat, {f"sell {card.id}", *others}).split()
                player.tools.append(card.id)
                if verb == "sell":
                    player.tools.remove(tool)
                    player.coins += self.cards[tool].value
            elif card.kind == "item":
                player.coins += card.value + self.total(player, "bonus", card.type)
            else:
                player.kings.append(card.value)

    def run(self):
        count, seat, idle, left = len(self.players), self.first, 0, None
        while left != 0:
            player, left, idle = self.players[seat], left and left - 1, idle + 1
            player.workshop = [card.split()[-1] for card in player.workshop]
            yield from self.complete(seat, player)
            for taken in range(self.rules.action_limit + 1):
                texts = self.options(player) if taken < self.rules.action_limit else {"end"}
                if (text := (yield seat, texts)) == "end":
                    break
                self.act(player, text)
            for _ in range(4 + self.total(player, "limit", "draw")):
                texts = {f"draw {name}" for name, cards in self.decks.items() if cards}
                if texts and len(player.hand) < 6 + self.total(player, "limit", "hand"):
                    player.hand.append(self.decks[(yield seat, texts).split()[1]].pop(0))
                    idle = 0
            is_spent = not all(self.decks.values()) or idle >= self.rules.stall_rounds * count
            if left is None and (is_spent or len(player.kings) >= 4):
                is_equal = self.rules.last_round == "equal-turns"
                left = count + ((self.first - 1 - seat) % count if is_equal else 0)
            seat = (seat + 1) % count
        yield None, set()


def random_rules(chance):
    kinds = {"tin": "metal", "lead": "metal", "jade": "gem", "sigil": "runestone"}
    cards = [
        resource(id, kind, chance.randint(0, 3), chance.randint(3, 6)) for id, kind in kinds.items()
    ]
    abilities = [f"discount {word}" for word in (*kinds, "metal", "gem")] + ["bonus weapon 3"]
    abilities += [f"limit {what} 1" for what in ("hand", "workshop", "market", "draw")]
    for number, kind in enumerate(KINDS * 3):
        recipe = chance.choices(list(kinds), k=chance.randint(1, 4 if "item" in kind else 2))
        type = chance.choice(["weapon", "shield"]) if "item" in kind else ""
        ability = "" if type else chance.choice(abilities)
        cards.append(guild(f"card-{number}", kind, recipe, chance.randint(3, 15), ability, type))
    return ds.Rules(
        cards=cards,
        last_round=chance.choice(["one-more-turn", "equal-turns"]),
        workshop_size=chance.choice([5, 7]),
        market_size=chance.choice([1, 4]),
        warehouse_size=chance.choice([1, 4]),
        apprentice_limit=chance.choice([0, 1, 2, 2]),
        tool_limit=chance.choice([0, 1, 2, 2]),
        action_limit=chance.choice([3, 100, 100]),
        stall_rounds=chance.choice([1, 5]),
    )


@pytest.mark.slow
@settings(seeded, max_examples=40)
@given(st.integers(0, 2**32), st.integers(2, 4))
def test_the_engine_agrees_with_a_plain_reading_of_the_rules(seed, count):
    chance = random.Random(seed)
    rules, first = random_rules(chance), chance.randrange(count)
    cards = [card for card in rules.cards.values() for _ in range(card.copies)]
    chance.shuffle(cards)
    decks = {
        "guild_deck": [card.id for card in cards if card.recipe],
        "resource_deck": [card.id for card in cards if not card.recipe],
    }
    state = ds.new_game(count, rules=rules, first_player=first, **decks)
    plain = PlainGame(rules, count, first, **decks)
    decisions = plain.run()
    decision = next(decisions)
    while True:
        actions = ds.legal_actions(state)
        assert (state.to_act, set(map(str, actions))) == decision
        assert [player.coins for player in state.players] == [p.coins for p in plain.players]
        if state.is_over:
            break
        action = eager_choice(actions, chance)
        state, decision = ds.apply(state, action), decisions.send(str(action))
    assert list(ds.result(state).scores) == [p.coins + sum(p.kings) for p in plain.players]
