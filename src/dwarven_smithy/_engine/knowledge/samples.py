"""Makes up a whole state that a view could have come from."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from itertools import islice
from random import Random
from typing import Any

import attrs

from dwarven_smithy._base.blame import blame, guarded
from dwarven_smithy._base.chance import below, checked_seed, shuffled
from dwarven_smithy._engine.book.rulebook import rulebook_of
from dwarven_smithy._engine.extend.plugin_records import resampled
from dwarven_smithy._engine.knowledge.views import (
    BareView,
    RecordView,
    ZoneView,
    phase_number_of,
    turn_of,
)
from dwarven_smithy._engine.table.board import Board
from dwarven_smithy._engine.table.waiting_actions import SealedAnswer, WaitingSecret, is_secret
from dwarven_smithy._engine.table.working_copy import WorkingCopy, new_board, replaced
from dwarven_smithy._records import zones
from dwarven_smithy._records.actions import Decline
from dwarven_smithy._records.fields import Shape, shapes
from dwarven_smithy._records.glimpses import in_order
from dwarven_smithy._records.state import Cards, Glimpse, Stack
from dwarven_smithy._records.zones import Location, Zone
from dwarven_smithy.errors import SmithyError

# The cards that a view shows in a zone, and its counts by deck, or `None` if none can be hidden.
_Shown = tuple[Cards, Mapping[str, int] | None]


def sampled(view: BareView, seed: int | None) -> Board:
    return _Sampler(view, Random(f"sample {checked_seed(seed):x}")).board()


def _impossible(why: str) -> SmithyError:
    return SmithyError(f"no game has this view: {why}", "impossible-view")


def _every_zone(view: BareView) -> Iterator[tuple[Location, _Shown]]:
    """What a view shows of each zone. The King's items are stacks, and are filled apart."""
    book = rulebook_of(view.rules)
    extra = {(book.registry.zones[shown.name], shown.seat): shown for shown in view.zones}
    for zone, owner in book.locations(len(view.players)):
        holder: Any = view if owner is None else view.players[owner]
        field = zones.FIELD_NAMES.get(zone)
        shown: Any = getattr(holder, field) if field else extra[zone, owner]
        if isinstance(shown, ZoneView):
            yield (zone, owner), (shown.cards, shown.counts)
        elif zone is zones.HAND:
            yield (zone, owner), (shown, holder.hand_counts)
        else:
            yield (zone, owner), (() if zone is zones.KINGS_ITEMS else shown, None)


class _Sampler:
    def __init__(self, view: BareView, random: Random) -> None:
        self.view, self.random = view, random
        self.book, self.shown = rulebook_of(view.rules), dict(_every_zone(view))
        self.glimpses: list[Glimpse] = []
        unseen = self._unseen()
        # Places that take only some cards are filled first, so that nothing else uses those up.
        self.reserved = iter(_matched(list(self._choosy_places()), unseen))
        self.unseen = {deck: iter(cards) for deck, cards in unseen.items()}

    def _unseen(self) -> dict[str, list[str]]:
        """The cards that the view does not show, shuffled, by deck."""
        view, book = self.view, self.book
        seen: list[str] = []
        for cards, _ in self.shown.values():
            seen += cards
        for player in view.players:
            for stack in player.crafts + player.kings_items:
                seen += [stack.card] if stack.card else []
            for stack in player.crafts:
                seen += stack.paid
        counts = Counter(map(book.id_of.__getitem__, seen))
        unseen: dict[str, list[str]] = {"guild": [], "resource": []}
        for card, copies in book.copies.items():
            left = copies - counts.get(card, 0)
            if left > 0:
                unseen.setdefault(book.deck_of[card], []).extend([card] * left)
            elif left:
                raise _impossible(f"it shows more {card} than there are")
        return {deck: shuffled(cards, self.random) for deck, cards in unseen.items()}

    def _choosy_places(self) -> Iterator[tuple[str, Collection[str]]]:
        """The deck and possible cards of each hidden place that takes only some, in order."""
        for player in self.view.players:
            for stack in player.crafts + player.kings_items:
                if stack.card is None:
                    yield "guild", stack.could_be
        for (zone, _), (known, counts) in self.shown.items():
            if zone.holds:
                allowed = {card for card in self.book.copies if self.book.fits(card, zone)}
                for deck, count in self._lacking(known, counts):
                    yield from [(deck, allowed)] * count

    def _lacking(self, known: Cards, counts: Any) -> list[tuple[str, int]]:
        backs = self.book.backs(known)
        return [(deck, count - backs.get(deck, 0)) for deck, count in counts.items()]

    def _filled(self, zone: Zone, owner: int | None, known: Cards, counts: Any) -> Cards:
        if counts is None or self.book.sees(self.view.seat, zone, owner, len(self.view.players)):
            return known
        if known:
            self.glimpses.append(
                Glimpse(self.view.seat, self.book.registry.names[zone], owner, known)
            )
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
        if zones.is_sorted(zone):
            return tuple(sorted((*known, *rest)))
        return (*known, *(shuffled(rest, self.random) if decks > 1 else rest))

    def _stacks(self, stacks: tuple[Stack, ...]) -> tuple[Stack, ...]:
        return stacks and tuple(
            s if s.card else attrs.evolve(s, card=next(self.reserved)) for s in stacks
        )

    def board(self) -> Board:
        view, registry = self.view, self.book.registry
        stacks = [(self._stacks(p.crafts), self._stacks(p.kings_items)) for p in view.players]
        # The decks take what the other zones leave, as they take any card.
        locations = sorted(self.shown, key=lambda location: location[0] in zones.BASE_DECKS)
        contents = {
            location: self._filled(*location, *self.shown[location]) for location in locations
        }
        if any(next(cards, None) for cards in self.unseen.values()):
            raise _impossible("some cards are nowhere")
        board = new_board(
            rules=view.rules,
            names=tuple([player.name for player in view.players]),
            coins=tuple([player.coins for player in view.players]),
            zones=[contents[location] for location in self.shown],
            crafts=tuple([crafts for crafts, _ in stacks]),
            kings_items=tuple([kings_items for _, kings_items in stacks]),
            memory=tuple(
                tuple(self._record(record, shown) for shown in view.memory if shown.name == name)
                for name, record in registry.memory.items()
            ),
            chance=f"{self.random.getrandbits(128):032x}",
            turn=turn_of(view),
            phase=phase_number_of(view),
            taken=view.taken,
            pending=tuple(self._record(registry.pending[s.name], s) for s in view.pending[::-1]),
            glimpses=in_order(self.glimpses),
            counters=view.counters,
        )
        self._run_samplers(board)
        if board.seat_rules[0].grants_may_change:
            board.find_seat_rules()
        return board

    def _record(self, record: type[Any], shown: RecordView) -> Any:
        fields = dict(shown.fields)
        for name, shape in shapes(record).items():
            if name not in fields:
                fields[name] = shown.seat if name == "seat" else self._any_value(shape)
        return guarded(self.book.registry.authors[record], lambda: record(**fields))

    def _any_value(self, shape: Shape) -> object:
        book, random = self.book, self.random
        if shape.sort == "action":
            return self._any_action(shape)
        values = shape.elements(len(self.view.players), (*book.copies,), (*book.pieces.values(),))
        if shape.optional and not below(len(values) + 1, random):
            return None
        if not shape.is_tuple:
            return values[below(len(values), random)]
        length = below((shape.longest or 0) + 1, random)
        return tuple(values[below(len(values), random)] for _ in range(length))

    def _any_action(self, shape: Shape) -> object:
        """An action that fits the field. Only the record's author knows which are plausible."""
        if shape.is_tuple or shape.optional:
            return () if shape.is_tuple else None
        if issubclass(Decline, shape.action):
            return Decline()
        fields = {name: self._any_value(field) for name, field in shapes(shape.action).items()}
        return guarded(self.book.registry.authors[shape.action], lambda: shape.action(**fields))

    def _with_likely_action(self, board: Board, at: int) -> WaitingSecret:
        """Guess a secret action among those that the decision under it allows."""
        record: Any = board.pending[at]
        before = WorkingCopy(board)
        before.pending = board.pending[:at]
        menu = at and before.seat_rules[record.seat].menus.get(type(before.pending[-1]))
        options = menu.options(before, record.seat) if menu else ()
        if type(record) is not SealedAnswer:
            options = [a for a in options if is_secret(before, before.pending[-1], a)]
        guess = options[below(len(options), self.random)] if options else record.action
        return attrs.evolve(record, action=guess)  # type: ignore[no-any-return]

    def _run_samplers(self, board: WorkingCopy) -> None:
        """Let authors refine the hidden fields. Each sampler sees the work of those before it."""
        shown_memory = iter(self.view.memory)
        for row, by_seat in enumerate(board.memory):
            for index, record in enumerate(by_seat):
                better = self._resampled(board, record, next(shown_memory))
                better_row = replaced(board.memory[row], index, better)
                board.memory = replaced(board.memory, row, better_row)
        records = zip(board.pending, reversed(self.view.pending), strict=True)
        board.pending = tuple([self._resampled(board, *pair) for pair in records])
        for at, shown in enumerate(reversed(self.view.pending)):
            if isinstance(board.pending[at], WaitingSecret) and "action" not in shown.fields:
                guess = self._with_likely_action(board, at)
                board.pending = replaced(board.pending, at, guess)

    def _resampled(self, board: Board, record: Any, shown: RecordView) -> Any:
        fields = shapes(type(record))
        hidden = tuple(name for name in fields if name != "seat" and name not in shown.fields)
        if not hidden or isinstance(record, WaitingSecret):
            return record
        plugin = self.book.registry.authors[type(record)]
        better = board.ask(plugin, resampled, record, shown.seat, hidden, self.random)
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
