"""A second reading of the rulings on sentences, as plain as can be, with none of the engine's code.

It knows the four actions that set a sentence off, and turns with no draws or crafts. A sentence at
work is a generator: it yields nothing to wait for its turn, and a seat and answers to ask.
"""

from collections import Counter
from copy import deepcopy
from itertools import permutations

ROOM = {"hand": 6, "workshop": 7, "market": 4}
RESOURCES = ("metal", "gem", "runestone")


def id_of(piece):
    return piece.removeprefix("raw ")


class Copy:
    def __init__(self, card, sentences):
        self.card, self.uses, self.times = card, Counter(), Counter()
        self.left = {n: s.limit[0] for n, s in enumerate(sentences) if s.limit}


class Table:
    def __init__(self, cards, sentences, coins, zones, apprentices):
        """`zones` has lists of cards by place and seat, and `sentences` those of each card."""
        self.cards, self.sentences, self.coins, self.zones = cards, sentences, coins, zones
        self.copies = [[Copy(card, sentences[card]) for card in own] for own in apprentices]
        self.gone, self.seat, self.turn, self.round = set(), 0, 1, 1
        self.working, self.question = [], None

    def clockwise(self, seat):
        seats = len(self.coins)
        return [(seat + n) % seats for n in range(seats) if (seat + n) % seats not in self.gone]

    def fits(self, sort, piece):
        card = self.cards[id_of(piece)]
        words = {"card", card.id, card.kind, "resource" if card.kind in RESOURCES else "guild card"}
        words.add(card.type if card.kind == "item" else "")
        is_worth = {"": True, "less": card.value <= 3, "more": card.value >= 3}[sort.worth]
        return is_worth and any(word.lower() in words for word in sort.words)

    def has_room(self, spot):
        return len(self.zones[spot]) < ROOM[spot[0]]

    def move(self, piece, source, target):
        self.zones[source].remove(piece)
        if target[0] not in ("workshop", "market"):
            piece = id_of(piece)
        elif source[0] not in ("workshop", "market") and self.cards[piece].kind in ("metal", "gem"):
            piece = f"raw {piece}"
        self.zones[target].append(piece)

    def pay(self, seat, coins, to=None):
        coins = min(coins, self.coins[seat])
        self.coins[seat] -= coins
        if to is not None:
            self.coins[to] += coins

    def offers(self):
        """For each card that can be used now, the first copy's use."""
        uses = [
            Use(self, self.seat, copy, number)
            for copy in reversed(self.copies[self.seat])
            for number, sentence in enumerate(self.sentences[copy.card])
            if sentence.when == "action"
        ]
        return {f"use {u.copy.card}": u for u in uses if u.is_unspent() and u.is_offered()}

    def act(self, move):
        if self.question:
            self.go_on(move)
        elif move.startswith("use"):
            use = self.offers()[move]
            use.spend(1)
            self.begin(use, use.carry_out())
        elif move == "end":
            self.happen(self.seat, "ends")
            self.working.append((None, self.next_turn()))
        else:
            self.handle(*move.split(" to ")[0].split(" ", 1), move.partition(" to ")[2])
        if not self.question:
            self.go_on(None)

    def leave(self, seat):
        self.gone.add(seat)
        if seat == self.seat and not any(use is None for use, _ in self.working):
            self.working.append((None, self.next_turn()))
        self.go_on(None)

    def handle(self, verb, piece, place):
        seat, card = self.seat, self.cards[id_of(piece)]
        source = {"play": ("hand", seat), "buy": ("warehouse", None)}.get(verb, ("market", seat))
        target = (place, seat) if place else ("warehouse" if verb == "sell" else "discards", None)
        self.move(piece, source, target)
        self.coins[seat] += {"buy": -card.price, "sell": card.value}.get(verb, 0)
        if len(stock := self.zones["warehouse", None]) > 4:
            self.move(stock[0], ("warehouse", None), ("discards", None))
        self.happen(seat, verb, [card.id, target])

    def next_turn(self):
        before, self.turn = self.seat, self.turn + 1
        self.seat = self.clockwise(before + 1)[0]
        self.round += self.seat <= before
        self.happen(self.seat, "begins")
        self.working.append((None, self.refine_phase()))
        yield from ()

    def refine_phase(self):
        if self.seat in self.gone:
            self.working.append((None, self.next_turn()))
        workshop = self.zones["workshop", self.seat]
        workshop[:] = map(id_of, workshop)
        yield from ()

    def happen(self, seat, verb, it=None):
        card = it and it[0]
        uses = [
            Use(self, owner, copy, number, seat, it)
            for owner in self.clockwise(seat)
            for copy in sorted(self.copies[owner], key=lambda copy: copy.card)
            for number in range(len(self.sentences[copy.card]))
        ]
        for use in uses:
            sentence, is_own = use.sentence, use.owner == seat
            if type(sentence.when) is tuple:
                who, wanted, sort = sentence.when
                is_theirs = who == "any player" or is_own == (who == "you")
                if not (is_theirs and wanted == verb and self.fits(sort, card)):
                    continue
            elif not (is_own and sentence.when == verb):
                continue
            if use.is_its_time() and use.is_unspent() and use.holds():
                use.spend(1)
                self.begin(use, use.offer() if sentence.is_optional else use.carry_out())

    def begin(self, use, work):
        if next(work, "done") != "done":
            self.working.append((use, work))

    def go_on(self, answer):
        self.question = None
        while self.working and not self.question:
            use, work = self.working[0]
            try:
                if use and use.owner in self.gone:
                    raise StopIteration
                self.question = work.send(answer)
            except StopIteration:
                self.working.pop(0)
            answer = None


class Use:
    def __init__(self, table, owner, copy, number, them=None, it=None):
        self.table, self.owner, self.copy, self.number = table, owner, copy, number
        self.sentence, self.them, self.it = table.sentences[copy.card][number], them, it
        self.limit = self.sentence.limit or (
            (1, "turn") if self.sentence.when == "action" else None
        )
        self.ranks = None

    # Limits.

    def is_active(self):
        return self.copy in self.table.copies[self.owner]

    def period(self):
        return self.number, getattr(self.table, self.limit[1], None)

    def is_counted_by_period(self):
        return self.limit and self.limit[1] in ("turn", "round")

    def is_unspent(self):
        if self.is_counted_by_period():
            return self.is_active() and self.copy.uses[self.period()] < self.limit[0]
        return self.is_active() and (not self.limit or self.copy.left[self.number] > 0)

    def spend(self, uses):
        if self.is_counted_by_period():
            self.copy.uses[self.period()] += uses

    def is_its_time(self):
        nth = self.sentence.nth
        key = self.number, self.table.turn if nth == 1 else None
        self.copy.times[key] += 1
        return self.copy.times[key] == 1 if nth == 1 else not nth or self.copy.times[key] % nth == 0

    # Words.

    def seats(self, who):
        everyone, coins = self.table.clockwise(self.owner), self.table.coins
        rivals = everyone[1:]
        ranks = self.ranks or (
            max(rivals, key=coins.__getitem__),
            min(rivals, key=coins.__getitem__),
        )
        found = {
            "you": [self.owner],
            "that rival": [self.them],
            "each rival": rivals,
            "each player": everyone,
            "the richest rival": ranks[:1],
            "the poorest rival": ranks[1:],
            "the next player": rivals[:1],
        }
        return [seat for seat in found[who] if seat not in self.table.gone]

    def spot(self, place, their):
        whose, name = place.split()
        return name, None if whose == "the" else self.owner if whose.startswith("you") else their

    def count(self, count, their):
        name, seat = spot = self.spot(count.place, their)
        cards = (
            [c.card for c in self.table.copies[seat]] if name == "have" else self.table.zones[spot]
        )
        found = [id_of(card) for card in cards if self.table.fits(count.sort, card)]
        return len(set(found) if count.different else found)

    def holds(self):
        if not (test := self.sentence.test):
            return True
        table, seat = self.table, self.owner if test.who == "you" else self.them
        if test.what in ("most", "fewest"):
            purses = [table.coins[other] for other in (seat, *table.clockwise(seat))]
            return purses[0] == (max if test.what == "most" else min)(purses)
        if test.what[0] in ("empty", "full"):
            spot = self.spot(test.what[1], self.them)
            return not (table.zones[spot] if test.what[0] == "empty" else table.has_room(spot))
        found = table.coins[seat] if test.what == "coins" else self.count(test.what, self.them)
        return test.least <= found <= test.most

    def their(self, does, seat):
        return self.them if does.subject == "you" else seat

    def amount(self, does, seat):
        if not does.count:
            return does.number
        return does.number * (self.count(does.count, self.their(does, seat)) // does.every)

    # Offers.

    def price(self):
        return sum(cost.number for cost in self.sentence.costs if cost.verb == "pay")

    def needs(self):
        return [
            c.details for c in self.sentence.costs if c.verb == "discard" for _ in range(c.number)
        ]

    def ways(self, needs):
        """Each way to pay: a card for each need, with its place."""
        spots = [self.spot(place, None) for _, place in needs]
        held = [
            (spot, id_of(card)) for spot in dict.fromkeys(spots) for card in self.table.zones[spot]
        ]
        return {
            way
            for way in permutations(held, len(needs))
            if all(
                at == spot and self.table.fits(sort, card)
                for (at, card), spot, (sort, _) in zip(way, spots, needs, strict=True)
            )
        }

    def is_allowed(self):
        has_left = not self.limit or self.is_counted_by_period() or self.copy.left[self.number]
        can_pay = self.table.coins[self.owner] >= self.price()
        return self.is_active() and has_left and self.holds() and can_pay

    def first_effects(self):
        return self.sentence.effects if self.sentence.is_choice else self.sentence.effects[:1]

    def is_offered(self):
        if not self.is_allowed():
            return False
        table = self.table
        for way in self.ways(self.needs()):
            before = table.coins[:], deepcopy(table.zones), [own[:] for own in table.copies]
            self.pay_at_once()
            for spot, card in way:
                self.discard(card, spot)
            would_work = any(
                self.can(does, seat, self.amount(does, seat), self.owner)
                for does in self.first_effects()
                for seat in self.seats(does.subject)
            )
            table.coins, table.zones, table.copies = before
            if would_work:
                return True
        return False

    def can(self, does, seat, amount, judge):
        table, their = self.table, self.their(does, seat)
        others = [s for s in self.seats(does.details[0]) if s != seat] if does.verb in WITH else []
        if not amount:
            return False
        if reads_hand(does) and seat != judge:
            backs = {table.cards[card].kind in RESOURCES for card in table.zones["hand", seat]}
            cards = [card for card in table.cards.values() if (card.kind in RESOURCES) in backs]
            return any(table.fits(does.details[0], card.id) for card in cards)
        match does.verb, *does.details:
            case ("gain",):
                return True
            case ("lose",):
                return table.coins[seat] > 0
            case "give", _:
                return table.coins[seat] > 0 and bool(others)
            case "take coins", _:
                return any(table.coins[other] for other in others)
            case "spy", _:
                return any(table.zones["hand", other] for other in others)
            case "draw", deck:
                return table.has_room(("hand", seat)) and bool(table.zones[deck, None])
            case "look", deck, _:
                return bool(table.zones[deck, None])
            case "refine all", place:
                return any(id_of(card) != card for card in table.zones[self.spot(place, their)])
            case ("refine it",):
                return bool(self.it) and f"raw {self.it[0]}" in table.zones[self.it[1]]
            case "take it", place:
                is_there = bool(self.it) and self.it[0] in table.zones[self.it[1]]
                return is_there and table.has_room(self.spot(place, their))
        return bool(self.answers(does, seat))

    def offer(self):
        first = [does for does in self.first_effects() if does.subject in ("you", "each player")]
        is_secret = any(map(reads_hand, (*self.sentence.costs, *first)))
        answer = yield
        while not answer and (self.is_allowed() if is_secret else self.is_offered()):
            yes = [f"use {self.copy.card}"] if self.is_offered() else []
            answer = yield self.owner, [*yes, "decline"]
        if answer and answer != "decline":
            yield from self.carry_out()
        else:
            self.spend(-1)

    # Doing it.

    def choose(self, seat, answers, is_secret):
        """It asks only once its turn has come, and only if there is still a choice by then."""
        has_waited, answer = False, None
        while not answer and seat not in self.table.gone:
            if not is_secret() and len(answers()) < 2:
                return next(iter(answers()), None)
            answer = yield (seat, answers() or ["decline"]) if has_waited else None
            has_waited = True
        return None if answer == "decline" else answer

    def discard(self, card, spot):
        piece = f"raw {card}" if f"raw {card}" in self.table.zones[spot] else card
        self.table.move(piece, spot, ("discards", None))

    def discard_this(self):
        if self.is_active():
            self.table.copies[self.owner].remove(self.copy)
            self.table.zones["discards", None].append(self.copy.card)

    def pay_at_once(self):
        self.table.pay(self.owner, self.price())
        if any(cost.verb == "this" for cost in self.sentence.costs):
            self.discard_this()

    def carry_out(self):
        sentence, table, needs = self.sentence, self.table, self.needs()
        if self.limit and not self.is_counted_by_period():
            self.copy.left[self.number] -= 1
        self.pay_at_once()
        while needs:
            spot = self.spot(needs[0][1], None)
            answer = yield from self.choose(
                self.owner,
                lambda: sorted({f"choose {way[0][1]}" for way in self.ways(needs)}),
                lambda: needs[0][1].endswith("hand"),
            )
            self.discard(answer.split()[1], spot)
            needs.pop(0)
        for sides in [sentence.effects] if sentence.is_choice else zip(sentence.effects):
            self.ranks = None
            self.ranks = (*self.seats("the richest rival"), *self.seats("the poorest rival"))
            seats = self.seats(sides[0].subject)
            for seat, amounts in [(s, [self.amount(does, s) for does in sides]) for s in seats]:
                side = (yield from self.choose_side(seat, amounts)) if sentence.is_choice else 0
                if side is not None and seat not in table.gone:
                    yield from self.do(sides[side], seat, amounts[side])
        charged = [n for n, s in enumerate(table.sentences[self.copy.card]) if is_charged(s)]
        if is_charged(sentence) and not any(self.copy.left[n] for n in charged):
            self.discard_this()

    def choose_side(self, seat, amounts):
        card, sides = self.copy.card, self.sentence.effects
        earlier = self.table.sentences[card][: self.number]
        first = 1 + sum(len(sentence.effects) for sentence in earlier if sentence.is_choice)
        answer = yield from self.choose(
            seat,
            lambda: [
                f"option {first + n} of {card}"
                for n, does in enumerate(sides)
                if self.can(does, seat, amounts[n], seat)
            ],
            lambda: any(map(reads_hand, sides)),
        )
        return answer and int(answer.split()[1]) - first

    def answers(self, does, seat):
        table, zones = self.table, self.table.zones
        if does.verb == "draw any":
            decks = [deck for deck in ("guild", "resource") if zones[deck, None]]
            return [f"draw {deck}" for deck in decks if table.has_room(("hand", seat))]
        sort, source, *target = does.details[0], *self.spots(does, seat)
        cards = [card for card in zones[source] if does.verb != "refine" or id_of(card) != card]
        if source[0] == "discards" and not self.is_active() and self.copy.card in cards:
            cards.remove(self.copy.card)
        if target and (target == [source] or not table.has_room(target[0])):
            return []
        return sorted({f"choose {id_of(card)}" for card in cards if table.fits(sort, card)})

    def spots(self, does, seat):
        return [self.spot(place, self.their(does, seat)) for place in does.details[1:]]

    def refine(self, card, spot):
        cards = self.table.zones[spot]
        cards[cards.index(f"raw {card}")] = card

    def draw(self, seat, deck):
        if self.table.has_room(("hand", seat)) and (cards := self.table.zones[deck, None]):
            self.table.move(cards[0], (deck, None), ("hand", seat))

    def do(self, does, seat, amount):
        table, their = self.table, self.their(does, seat)
        others = [s for s in self.seats(does.details[0]) if s != seat] if does.verb in WITH else []
        match does.verb, *does.details:
            case ("gain",):
                table.coins[seat] += amount
            case ("lose",):
                table.pay(seat, amount)
            case "give", _:
                for other in others:
                    table.pay(seat, amount, other)
            case "take coins", _:
                for other in others:
                    table.pay(other, amount, seat)
            case "draw", deck:
                for _ in range(amount):
                    self.draw(seat, deck)
            case "refine all", place:
                cards = table.zones[self.spot(place, their)]
                cards[:] = map(id_of, cards)
            case ("refine it",) if self.can(does, seat, 1, seat):
                self.refine(*self.it)
                self.it.clear()
            case "take it", place if self.can(does, seat, 1, seat):
                table.move(*self.it, self.spot(place, their))
                self.it.clear()
            case "look", deck, kept if kept:
                yield from self.keep(seat, deck, amount, kept)
            case (("draw any" | "refine" | "take" | "discard"), *_):
                yield from self.do_to_each(does, seat, amount)

    def do_to_each(self, does, seat, amount):
        for _ in range(amount):
            answer = yield from self.choose(
                seat, lambda: self.answers(does, seat), lambda: reads_hand(does)
            )
            if not answer:
                return
            name = answer.split()[1]
            if does.verb == "draw any":
                self.draw(seat, name)
            elif does.verb == "take":
                source, target = self.spots(does, seat)
                self.table.move(
                    name if name in self.table.zones[source] else f"raw {name}", source, target
                )
            else:
                (self.refine if does.verb == "refine" else self.discard)(
                    name, *self.spots(does, seat)
                )

    def keep(self, seat, deck, amount, kept):
        yield
        table = self.table
        while kept and table.has_room(("hand", seat)) and table.zones[deck, None][:amount]:
            top = table.zones[deck, None][:amount]
            answer = yield from self.choose(
                seat,
                lambda top=top: sorted({f"choose {c}" for c in top}),
                lambda top=top: len(top) > 1,
            )
            if not answer:
                break
            table.move(answer.split()[1], (deck, None), ("hand", seat))
            amount, kept = amount - 1, kept - 1
        if seat not in table.gone:
            cards = table.zones[deck, None]
            cards[:] = cards[amount:] + cards[:amount]


# The verbs that name other players.
WITH = ("give", "take coins", "spy")


def reads_hand(does):
    return does.verb == "discard" and does.details[1].endswith("hand")


def is_charged(sentence):
    return sentence.limit and sentence.limit[1] == "charges"
