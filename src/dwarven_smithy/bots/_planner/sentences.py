"""What a sentence is worth to its owner, from its parsed phrases and their numbers."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from math import exp, factorial, fsum
from typing import NamedTuple

from dwarven_smithy._engine import Rulebook
from dwarven_smithy._sentences import conditions, deeds, whens
from dwarven_smithy._sentences.forms import Doing, Instead, Limited, Reaction, Times, UpToTimes
from dwarven_smithy._sentences.phrases import Condition, Noun, When
from dwarven_smithy._sentences.standing import AtTheEnd

# Counted in games of three `GreedyBot`s. How often a seat does each thing in a turn of its own:
# with a resource, and with a guild card.
_A_TURN = {
    "play": (2.9, 0.75),
    "buy": (0.4, 0),
    "sell": (1.75, 0.6),
    "discard": (0, 0.2),
    "begin to craft": (0, 1.0),
    "complete": (0, 1.0),
}
# How many cards it has in each place, in the course of a game and at its end.
_HELD = {
    "in your hand": (5.8, 4.3),
    "in your workshop": (5.7, 0.4),
    "in your market": (3.0, 1.5),
    "apprentice": (1.0, 1.3),
    "tool": (0.2, 0.3),
    "kings-item": (1.0, 2.4),
}
# How many resources it could keep in its last turn, in place of selling them.
_KEEPABLE = 7
_USUAL_PURSE, _RIVALS, _WORKING_TURNS = 50, 1.7, 7
# A coin that a rival loses is worth less than one's own.
_ENVY = 0.5
# In margins: a card that is drawn, one that is chosen, a refining, and a plugin's deed.
_DRAWN, _CHOSEN, _REFINING, _UNREAD = 0.16, 0.22, 0.08, 0.15
# So that spending a charge always seems better than keeping it.
_WORTH_OF_AN_UNSPENT_CHARGE = 0.8


class Reading(NamedTuple):
    """In coins: what it earns each turn, in all by its charges, at the end, and as it completes."""

    income: float = 0
    lump: float = 0
    legacy: float = 0
    on_completion: float = 0


class Hoard(NamedTuple):
    """Cards that score so many `coins` each at the end, if they lie in the `place`."""

    cards: frozenset[str]
    place: str
    coins: float
    # Where a condition asks for them: how many it takes.
    least: int


def hoards_of(sentence: AtTheEnd, book: Rulebook) -> Iterator[Hoard]:
    """What the sentence pays for, or asks for, on the table."""
    gain, condition = sentence.clauses[0], sentence.condition
    coins = float(getattr(gain.deed, "coins", 0))
    wanted = [(gain.per.thing, coins / gain.per.count, 0)] if gain.per else []
    if isinstance(condition, conditions.Has) and "more" in condition.bound and condition.count:
        wanted.append((condition.thing, coins / condition.count, condition.count))
    for thing, coins, least in wanted:
        place = thing.place.removeprefix("your ")
        if type(gain.deed) is deeds.Gain and place in ("workshop", "market"):
            named = frozenset(card for card in book.copies if thing.card(book.card_of[card]))
            yield Hoard(named, place, coins, least)


class SentenceReader:
    def __init__(self, book: Rulebook, margin: float, turn: float) -> None:
        """`margin` is what an average item earns, and `turn` what a whole turn does."""
        self._book, self._margin, self._turn = book, margin, turn

    def read(self, sentence: Limited | AtTheEnd) -> Reading:
        if isinstance(sentence, AtTheEnd):
            chance = self._chance(sentence.condition, at_the_end=True)
            unplanned = chance * sum(self._deed(c, at_the_end=True) for c in sentence.clauses)
            planned = (self._hoarded(sentence, h) for h in hoards_of(sentence, self._book))
            return Reading(legacy=max([unplanned, *planned]))
        if isinstance(sentence, Instead):
            each, who = _CHOSEN * self._margin / 2, sentence.who
            times = self._times(whens.Handles(who, "discard", sentence.card))
            return _spread(sentence, each, times, _seats(who))
        assert isinstance(sentence, Doing)
        each = sum(map(self._deed, (*sentence.clauses, *sentence.costs)))
        chance = self._chance(sentence.condition)
        if not isinstance(sentence, Reaction):
            # Charges can all be spent in one turn.
            return _spread(sentence, max(0, each), chance * (1 + 2 * bool(sentence.counter)), 1)
        each = max(0, each) if sentence.is_optional else each
        if isinstance(sentence.when, whens.ThisCompletes):
            return Reading(on_completion=each * chance)
        times = chance * self._times(sentence.when)
        return _spread(sentence, each, times, _seats(sentence.when.who))

    def _hoarded(self, sentence: AtTheEnd, hoard: Hoard) -> float:
        """What it scores if its owner keeps the resources for it, less their sales."""
        book = self._book
        supply = sum(book.copies[card] for card in book.resources) or 1
        sales = {card: book.card_of[card].value for card in book.resources if card in hoard.cards}
        kept = {card: _KEEPABLE * book.copies[card] / supply for card in sales}
        gain = fsum(kept[card] * max(0, hoard.coins - sales[card]) for card in sales)
        count = fsum(kept.values())
        most = getattr(book.options, f"{hoard.place}_size")
        chance = self._chance(sentence.condition, at_the_end=True)
        if hoard.least:
            most, chance = min(most, hoard.least), 1 - _at_most(hoard.least - 1, count)
        return chance * gain * min(1.0, float(most) / (count or 1))

    def share(self, noun: Noun, cards: Iterable[str]) -> float:
        """How many of these cards' copies the noun names."""
        copies = [(self._book.copies[card], noun(self._book.card_of[card])) for card in cards]
        return sum(n for n, is_named in copies if is_named) / (sum(n for n, _ in copies) or 1)

    def _times(self, when: When) -> float:
        """In one turn of one seat. A plugin's event is taken to come every other turn."""
        if not isinstance(when, whens.Handles):
            return 1 if type(when) in whens.WHENS else 0.5
        book, (resources, guild_cards) = self._book, _A_TURN[when.verb]
        others = book.craftable
        if when.verb == "sell":
            others = {card for card in others if book.card_of[card].kind in ("item", "tool")}
        of_resources = resources * self.share(when.card, book.resources)
        return of_resources + guild_cards * self.share(when.card, others)

    def _count(self, thing: conditions.Thing, at_the_end: bool) -> float:
        if not thing.is_kept:
            held = _HELD.get(f"in {thing.place}", (3, 3))
            return held[at_the_end] * self.share(thing.card, self._book.copies)
        if thing.card.sort == "kind" and thing.card.word in _HELD:
            return _HELD[thing.card.word][at_the_end]
        return self.share(thing.card, self._book.craftable) * 4

    def _chance(self, condition: Condition | None, *, at_the_end: bool = False) -> float:
        match condition:
            case None:
                return 1
            case conditions.HasCoins(_, count, bound):
                at_most = 1 - exp(-((count / (_USUAL_PURSE * (1 + at_the_end))) ** 2))
                return at_most if "fewer" in bound else 1 - at_most
            case conditions.Has(_, count, thing, bound):
                mean = self._count(thing, at_the_end)
                at_most = _at_most(
                    count - (bound in ("{count} or more", "fewer than {count}")), mean
                )
                return at_most if "fewer" in bound else 1 - at_most
        return 1 / (1 + _RIVALS)

    def _deed(self, clause: deeds.Clause, at_the_end: bool = False) -> float:
        each = self._count(clause.per.thing, at_the_end) / clause.per.count if clause.per else 1
        sign = 1 if clause.subject in ("you", "each player") else -_ENVY
        return sign * each * self._verb(clause.deed)

    def _verb(self, deed: object) -> float:
        match deed:
            case deeds.Gain(coins):
                return coins
            case deeds.Lose(coins) | deeds.GiveCoins(coins):
                return -min(coins, _USUAL_PURSE)
            case deeds.TakeCoins(coins, whom):
                rivals = _RIVALS if whom == "each rival" else 1
                return min(coins, _USUAL_PURSE) * rivals * (1 + _ENVY / _RIVALS)
            case deeds.DrawCards(count) | deeds.DrawAny(count):
                # The hand is soon full.
                return float(min(count, 4) ** 0.7) * _DRAWN * self._margin
            case deeds.RefineAll():
                return _REFINING * self._margin
            case deeds.ExtraTurn():
                return self._turn
            case deeds.TakeCards(count, noun, source):
                stocked = self._book.resources if source == "the warehouse" else self._book.copies
                return count * _CHOSEN * self._margin * min(1, 4 * self.share(noun, stocked))
            case deeds.DiscardCards(count, noun):
                share = min(1, 3 * self.share(noun, self._book.copies))
                return -count * _DRAWN * self._margin * share
        return _UNREAD * self._margin


def _seats(who: str) -> float:
    return {"you": 1, "a rival": _RIVALS}.get(who, 1 + _RIVALS)


def _spread(sentence: Limited, each: float, times: float, seats: float) -> Reading:
    """It could work so many `times` in the turn of each of so many `seats`."""
    match sentence.limit:
        case UpToTimes(charges) | Times(charges, "game"):
            uses = min(charges, times * seats * _WORKING_TURNS)
            return Reading(lump=uses * each * (_WORTH_OF_AN_UNSPENT_CHARGE if each > 0 else 1))
        case Times(_, "round"):
            return Reading(each * _at_least_once(times * seats))
        case Times():
            return Reading(each * seats * _at_least_once(times))
    return Reading(each * seats * times)


def _at_least_once(times: float) -> float:
    return 1 if times == 1 else 1 - exp(-times)


def _at_most(count: int, mean: float) -> float:
    return min(1, sum(exp(-mean) * mean**n / factorial(n) for n in range(min(count, 30) + 1)))
