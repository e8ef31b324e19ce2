"""Plans a whole action phase: craft, buy, clear out, and lay out the rest for refining."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from math import inf
from operator import itemgetter

from dwarven_smithy._records import zones
from dwarven_smithy._records.actions import Sell
from dwarven_smithy._records.state import Cards
from dwarven_smithy.bots._planner.bench import Bench, PlannedAction
from dwarven_smithy.bots._planner.outlook import Outlook
from dwarven_smithy.bots._planner.projects import Allotment, Project

# In margins: what one more draw is worth, and an idle guild card that might yet find a use.
_DRAW = 0.5
_IDLE_CARD = 0.01


def plan_turn(
    outlook: Outlook, payments: Mapping[str, Sequence[Cards]] = {}
) -> list[PlannedAction]:
    """The actions of the phase, ending with ``end``."""
    return _Planner(outlook, Allotment(outlook, payments)).steps()


class _Planner:
    def __init__(self, outlook: Outlook, allotment: Allotment) -> None:
        self.outlook, self.book = outlook, outlook.book
        self.allotment = allotment
        self.bench = Bench(outlook)
        # Each card that is not crafted now, with what parting with it would lose. Dearest first.
        self.stock = self._ranked_stock()

    def _ranked_stock(self) -> list[tuple[float, str]]:
        outlook, allotment, arriving = self.outlook, self.allotment, self.book.arriving
        promise, hoarding = outlook.promise, outlook.hoarding
        faith = outlook.style.faith * outlook.chance_of(3)
        idle = _IDLE_CARD * outlook.appraisal.margin
        stock = [(idle + outlook.keeping(card), card) for card in allotment.others]
        for gain, card, ready, raw, bought, lacking, craft_now in allotment.projects:
            if not craft_now:
                # A project that waits ties up all its places, so they share what it gains.
                share = gain / (1 + (len(ready) + len(raw) + len(bought)) / 2) if lacking else gain
                prospect = faith * outlook.profit(card) if faith else 0
                stock.append((share + prospect + idle, card))
                stock += [(share + hoarding * promise[r], r) for r in ready]
                stock += [(share + hoarding * promise[r], arriving[r]) for r in (*raw, *bought)]
        spares = allotment.ready + allotment.raw
        for at, resource in enumerate(spares):
            piece = resource if at < len(allotment.ready) else arriving[resource]
            stock.append((hoarding * promise[resource] / spares[: at + 1].count(resource), piece))
        if spite := outlook.style.spite * outlook.appraisal.margin:
            wanted, id_of = outlook.wanted_by_rivals(), self.book.id_of
            stock = [(loss + spite * (id_of[piece] in wanted), piece) for loss, piece in stock]
        if outlook.style.barred:
            stock = [(loss + self._waste(piece), piece) for loss, piece in stock]
        stock.sort(key=itemgetter(0), reverse=True)
        return stock

    def _waste(self, piece: str) -> float:
        """What more is lost in parting with a piece that may not be sold, or not go at all."""
        card, action = self.book.id_of[piece], self.bench.way_out(piece)
        if action is None:
            return inf
        is_wasted = card in self.book.prices and type(action) is not Sell
        return self.outlook.appraisal.values[card] if is_wasted else 0

    def steps(self) -> list[PlannedAction]:
        projects = self.allotment.projects
        for project in projects:
            if project.craft_now:
                self._craft(project)
        for project in projects:
            if not project.craft_now:
                for resource in project.bought:
                    self._buy(resource)
        hoarded = self._set_aside() if self.outlook.appraisal.hoards else []
        self._clear_out()
        if self.outlook.turns:
            self._lay_out()
        stowed: dict[str, list[str]] = {"workshop": [], "market": []}
        for piece, place in hoarded:
            self.bench.fetch(piece, stowed[place], place)
        self.bench.end()
        return self.bench.steps

    def _craft(self, project: Project) -> None:
        bench, paid = self.bench, list[str]()
        for resource in project.ready:
            if not (
                bench.fetch(resource, paid)
                or (self._free_a_place(paid) and bench.fetch(resource, paid))
            ):
                return
        for resource in project.bought:
            if not (
                bench.buy(resource, paid)
                or (self._free_a_place(paid) and bench.buy(resource, paid))
            ):
                return
            paid.append(resource)
        bench.craft(project.card, paid)

    def _buy(self, resource: str) -> None:
        bench, piece = self.bench, self.book.arriving[resource]
        if not (bench.buy(resource, []) or (self._free_a_place() and bench.buy(resource, []))):
            entries = [entry for entry in self.stock if entry[1] == piece]
            if entries:
                self.stock.remove(entries[-1])

    def _free_a_place(self, paid: Sequence[str] = ()) -> bool:
        """On a full table, part with the least of its cards that is not about to be `paid`."""
        bench = self.bench
        if bench.has_room("market") or bench.has_room("workshop"):
            return False
        for entry in reversed(self.stock):
            piece = entry[1]
            is_spare = piece in bench.market or bench.workshop.count(piece) > paid.count(piece)
            if is_spare and bench.part_with(piece):
                self.stock.remove(entry)
                return True
        return False

    def _set_aside(self) -> list[tuple[str, str]]:
        """In the last turn, the pieces that score more than they sell for, with their places."""
        outlook, player = self.outlook, self.outlook.player
        if outlook.turns:
            return []
        scoring = (*player.apprentices, *player.tools, *(s.card or "" for s in player.kings_items))
        hoards = [hoard for card in scoring for hoard in outlook.appraisal.hoards.get(card, ())]
        room = {place: self.bench.size(place) for place in ("workshop", "market")}
        hoarded = []
        for entry in tuple(self.stock):
            card = self.book.id_of[entry[1]]
            scores = {
                place: sum(h.coins for h in hoards if h.place == place and card in h.cards)
                for place in room
                if room[place]
            }
            place = max(scores, key=scores.__getitem__, default="")
            if place and scores[place] > (outlook.sale(card) if card in self.book.prices else 0):
                room[place] -= 1
                hoarded.append((entry[1], place))
                self.stock.remove(entry)
        return hoarded

    def _clear_out(self) -> None:
        """Part with what would otherwise cost a draw, and in the last turn with all that sells."""
        outlook, bench, stock = self.outlook, self.bench, self.stock
        if not outlook.turns:
            leaving = [entry for entry in stock if type(bench.way_out(entry[1])) is Sell]
        else:
            places = bench.size("workshop") + bench.size("market") + self._hand_places()
            dear = _DRAW * outlook.style.drawing * outlook.appraisal.margin
            leaving = [entry for entry in stock[places:] if entry[0] < dear]
        # The table's cards go first, to open the way for the hand's.
        leaving.sort(key=lambda e: (e[1] not in bench.market, e[1] not in bench.workshop))
        for entry in leaving:
            if entry in stock and (
                bench.part_with(entry[1]) or (self._free_a_place() and bench.part_with(entry[1]))
            ):
                stock.remove(entry)

    def _hand_places(self) -> int:
        """How many cards can stay in the hand without costing a draw."""
        return max(0, self.outlook.limits.hand - self.outlook.limits.draws)

    def _lay_out(self) -> None:
        bench, book, refining = self.bench, self.book, list[str]()
        for _, piece in self.stock:
            if piece not in book.copies and len(refining) < bench.size("workshop"):
                bench.fetch(piece, refining)
        # King's items stay in the hand if they can, to be crafted face down. So, first of all, do
        # cards that are neither crafted nor paid, since a plugin most likely wants them played.
        by_secrecy = sorted(bench.hand, key=lambda card: book.kind_of[card] is zones.KINGS_ITEM)
        by_secrecy.sort(key=lambda card: card not in book.craftable and card not in book.prices)
        for card in by_secrecy[: max(0, len(bench.hand) - self._hand_places())]:
            for place in ("market", "workshop"):
                if bench.has_room(place) and bench.play(card, place):
                    break
