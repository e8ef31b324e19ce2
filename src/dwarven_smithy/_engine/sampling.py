"""Makes up a whole state that a view could have come from."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterator
from itertools import islice
from random import Random
from typing import Any

from dwarven_smithy._api import zones
from dwarven_smithy._engine.blame import blame, guarded
from dwarven_smithy._engine.chance import below, checked_seed, shuffled
from dwarven_smithy._engine.draft import Draft, is_sorted
from dwarven_smithy._engine.glimpses import in_order
from dwarven_smithy._engine.position import Position
from dwarven_smithy._engine.rulebook import Rulebook
from dwarven_smithy._records.fields import Shape, shapes
from dwarven_smithy._records.state import (
    Cards,
    Glimpse,
    Holdings,
    Secrets,
    Stack,
    State,
    new_player,
    new_state,
)
from dwarven_smithy._records.view import RecordView, View, ZoneView
from dwarven_smithy._records.words import brief
from dwarven_smithy.errors import SmithyError


def sample_state(view: View, seed: int | None = None) -> State:
    """A random state whose view for ``view.seat`` equals `view`.

    It fits all that the view shows: the backs of cards, cards that were revealed, and the payments
    under face-down King's items. It does not guess from how the others have played.
    """
    if type(view) is not View:
        raise SmithyError(f"expected a View, not {brief(view)}", "not-a-view")
    return _Sampler(view, Random(f"sample {checked_seed(seed):x}")).state()


def _impossible(why: str) -> SmithyError:
    return SmithyError(f"no game has this view: {why}", "impossible-view")


class _Sampler:
    def __init__(self, view: View, random: Random) -> None:
        self.view, self.random = view, random
        self.book: Rulebook = view.rules._book
        self.glimpses: list[Glimpse] = []
        unseen = self._unseen()
        # Places that take only some cards are filled first, so that nothing else uses those up.
        self.reserved = iter(_matched(list(self._choosy_places()), unseen))
        self.unseen = {deck: iter(cards) for deck, cards in unseen.items()}

    def _unseen(self) -> dict[str, list[str]]:
        """The cards that the view does not show, shuffled, by deck."""
        view, book = self.view, self.book
        seen = [*view.discards, *view.warehouse, *view.guild_deck.cards, *view.resource_deck.cards]
        for zone in view.zones:
            seen += zone.cards
        for player in view.players:
            seen += player.hand + player.apprentices + player.tools
            seen += map(book.id_of.__getitem__, player.workshop + player.market)
            for stack in player.crafts + player.kings_items:
                seen += [stack.card] if stack.card else []
            for stack in player.crafts:
                seen += stack.paid
        counts = Counter(seen)
        unseen: dict[str, list[str]] = {"guild": [], "resource": []}
        for card, copies in book.copies.items():
            left = copies - counts.get(card, 0)
            if left > 0:
                unseen.setdefault(book.deck_of[card], []).extend([card] * left)
            elif left:
                raise _impossible(f"it shows more {card} than there are")
        return {deck: shuffled(cards, self.random) for deck, cards in unseen.items()}

    def _choosy_places(self) -> Iterator[tuple[str, Collection[str]]]:
        """The deck and possible cards of each such place, in the order that `state` fills them."""
        for player in self.view.players:
            for stack in player.crafts + player.kings_items:
                if stack.card is None:
                    yield "guild", stack.could_be
        for shown in self.view.zones:
            zone = self.book.parts.zones[shown.name]
            if zone.holds:
                allowed = {card for card in self.book.copies if self.book.fits(card, zone)}
                for deck, count in self._lacking(shown.cards, shown.counts):
                    yield from [(deck, allowed)] * count

    def _lacking(self, known: Cards, counts: Any) -> list[tuple[str, int]]:
        backs = self.book.backs(known)
        return [(deck, count - backs.get(deck, 0)) for deck, count in counts.items()]

    def _filled(self, zone: zones.Zone, owner: int | None, known: Cards, counts: Any) -> Cards:
        if zone.seen_by._admits(self.view.seat, owner):
            return known
        if known:
            self.glimpses.append(Glimpse(self.view.seat, self.book.parts.names[zone], owner, known))
        rest: list[str] = []
        decks = 0
        for deck, count in self._lacking(known, counts):
            if count:
                source = self.reserved if zone.holds else self.unseen.get(deck, iter(()))
                taken = list(islice(source, max(count, 0)))
                if len(taken) != count:
                    raise _impossible(f"the cards of the {deck} deck do not add up")
                rest += taken
                decks += 1
        if is_sorted(zone):
            return tuple(sorted((*known, *rest)))
        return (*known, *(shuffled(rest, self.random) if decks > 1 else rest))

    def _stacks(self, stacks: tuple[Stack, ...]) -> tuple[Stack, ...]:
        return stacks and tuple(
            s if s.card else Stack(card=next(self.reserved), paid=s.paid, could_be=s.could_be)
            for s in stacks
        )

    def _zone(self, shown: ZoneView) -> Cards:
        return self._filled(
            self.book.parts.zones[shown.name], shown.seat, shown.cards, shown.counts
        )

    def state(self) -> State:
        view, book = self.view, self.book
        players = []
        for seat, player in enumerate(view.players):
            crafts, kings_items = self._stacks(player.crafts), self._stacks(player.kings_items)
            holdings = Holdings(player.name, crafts, player.apprentices, player.tools, kings_items)
            hand = self._filled(zones.HAND, seat, player.hand, player.hand_counts)
            players.append(new_player(player.coins, hand, player.workshop, player.market, holdings))
        extra_zones = tuple(
            tuple(self._zone(shown) for shown in view.zones if shown.name == book.parts.names[zone])
            for zone in book.extra_zones
        )
        guild, resource = self._zone(view.guild_deck), self._zone(view.resource_deck)
        if any(next(cards, None) for cards in self.unseen.values()):
            raise _impossible("some cards are nowhere")
        memory = tuple(
            tuple(self._record(record, shown) for shown in view.memory if shown.name == name)
            for name, record in book.parts.memory.items()
        )
        pending = tuple(
            self._record(book.parts.pending[shown.name], shown) for shown in reversed(view.pending)
        )
        chance = f"{self.random.getrandbits(128):032x}"
        secrets = Secrets(guild, resource, chance, in_order(self.glimpses), extra_zones, memory)
        draft = Draft(
            new_state(
                *(view.rules, view.to_act, tuple(players), view.warehouse, view.discards, secrets),
                *(view._turn, book.phase_numbers[view.phase], view.taken, pending),
            )
        )
        draft._refresh_influences()
        if memory or len(pending) > 1 or (pending and len(shapes(type(pending[0]))) > 1):
            self._run_samplers(draft)
        return draft._freeze()

    def _record(self, record: type[Any], shown: RecordView) -> Any:
        fields = dict(shown.fields)
        for name, shape in shapes(record).items():
            if name not in fields:
                fields[name] = shown.seat if name == "seat" else self._any_value(shape)
        return guarded(self.book.parts.authors[record], lambda: record(**fields))

    def _any_value(self, shape: Shape) -> object:
        book, random = self.book, self.random
        values = shape.elements(len(self.view.players), (*book.copies,), (*book.pieces.values(),))
        if shape.optional and not below(len(values) + 1, random):
            return None
        if not shape.is_tuple:
            return values[below(len(values), random)]
        length = below((shape.longest or 0) + 1, random)
        return tuple(values[below(len(values), random)] for _ in range(length))

    def _run_samplers(self, draft: Draft) -> None:
        """Let authors refine the hidden fields. Each sampler sees the work of those before it."""
        shown_memory = iter(self.view.memory)
        memory = [list(by_seat) for by_seat in draft._secrets.memory]
        for by_seat in memory:
            for index, record in enumerate(by_seat):
                by_seat[index] = self._resampled(draft, record, next(shown_memory))
                draft._secrets = draft._secrets._replace(memory=tuple(map(tuple, memory)))
        pending = list(draft._pending)
        for index, shown in enumerate(reversed(self.view.pending)):
            pending[index] = self._resampled(draft, pending[index], shown)
        draft._pending = tuple(pending)

    def _resampled(self, draft: Draft, record: Any, shown: RecordView) -> Any:
        fields = shapes(type(record))
        hidden = tuple(name for name in fields if name != "seat" and name not in shown.fields)
        if not hidden:
            return record
        plugin, position = self.book.parts.authors[type(record)], Position(draft._freeze())
        better = position._run(plugin, record._resampled, position, shown.seat, hidden, self.random)
        if type(better) is not type(record) or any(
            getattr(better, name) != getattr(record, name) for name in fields if name not in hidden
        ):
            raise blame(plugin, f"changes more than the hidden fields in {shown.name}'s resample")
        if misfit := self.book.misfit(better, len(self.view.players)):
            raise blame(plugin, f"resamples out of range: {misfit}")
        return better


def _matched(places: list[tuple[str, Collection[str]]], unseen: dict[str, list[str]]) -> list[str]:
    """Take one of the shuffled `unseen` cards for each place, moving earlier picks if need be."""
    holders: dict[tuple[str, int], int] = {}

    def assign(place: int, tried: set[int]) -> bool:
        deck, allowed = places[place]
        taken = []
        for at, card in enumerate(unseen.get(deck, ())):
            if card in allowed:
                if (deck, at) not in holders:
                    holders[deck, at] = place
                    return True
                taken.append(at)
        for at in taken:
            if at not in tried:
                tried.add(at)
                if assign(holders[deck, at], tried):
                    holders[deck, at] = place
                    return True
        return False

    if not all(assign(place, set()) for place in range(len(places))):
        raise _impossible("no unseen cards fit its face-down places")
    picks = [""] * len(places)
    for deck, at in sorted(holders, reverse=True):
        picks[holders[deck, at]] = unseen[deck].pop(at)
    return picks
