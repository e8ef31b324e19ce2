"""Plans a whole action phase: craft, buy, clear out, and lay out the rest for refining."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from math import inf
from operator import itemgetter

from dwarven_smithy._records import zones
from dwarven_smithy._records.actions import Sell
from dwarven_smithy._records.state import Cards
from dwarven_smithy.bots._planner.moves import OTHER_PLACE, MoveWriter, PlannedAction
from dwarven_smithy.bots._planner.outlook import Outlook
from dwarven_smithy.bots._planner.projects import Allotment, Project
from dwarven_smithy.bots._planner.style import Placement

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
        self.writer = MoveWriter(outlook)
        # Each card that is not crafted now, with what parting with it would lose. Dearest first.
        self.stock = self._ranked_stock()
        self._wanted: dict[str, Cards] = {"hand": (), "workshop": (), "market": ()}
        self._to_buy: list[tuple[str, str]] = []

    def _ranked_stock(self) -> list[tuple[float, str]]:
        outlook, allotment, arriving = self.outlook, self.allotment, self.book.arriving
        promise, hoarding = outlook.promise, outlook.hoarding
        faith = outlook.style.faith * outlook.chance_of(3)
        idle = _IDLE_CARD * outlook.appraisal.margin
        stock = [(idle + outlook.keeping(card), card) for card in allotment.others]
        for gain, card, ready, raw, bought, lacking, craft_now in allotment.projects:
            if not craft_now:
                # A project that has to wait takes up several places, so each gets a share.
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
        card, action = self.book.id_of[piece], self.writer.way_out(piece)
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
        layouts = self.outlook.style.layouts
        if layouts:
            self._set_aside(layouts)
        self._clear_out()
        if layouts:
            self._stow(layouts)
        if self.outlook.turns:
            self._lay_out()
        for layout in layouts:
            for piece in layout.unwanted:
                self._evict(piece, layout.place)
        if layouts:
            self._stow(layouts)  # Whatever was moved to make room goes back.
        self.writer.end()
        return self.writer.steps

    def _craft(self, project: Project) -> None:
        writer, paid = self.writer, list[str]()
        for resource in project.ready:
            if not (
                writer.fetch(resource, paid)
                or (self._free_a_place(paid) and writer.fetch(resource, paid))
            ):
                return
        for resource in project.bought:
            if not (
                writer.buy(resource, paid)
                or (self._free_a_place(paid) and writer.buy(resource, paid))
            ):
                return
            paid.append(resource)
        writer.craft(project.card, paid)

    def _buy(self, resource: str) -> None:
        writer, piece = self.writer, self.book.arriving[resource]
        if not (writer.buy(resource, []) or (self._free_a_place() and writer.buy(resource, []))):
            entries = [entry for entry in self.stock if entry[1] == piece]
            if entries:
                self.stock.remove(entries[-1])

    def _free_a_place(self, paid: Sequence[str] = ()) -> bool:
        """On a full table, part with the least of its cards that is not about to be `paid`."""
        writer = self.writer
        if writer.has_room("market") or writer.has_room("workshop"):
            return False
        for entry in reversed(self.stock):
            piece = entry[1]
            is_spare = piece in writer.market or writer.workshop.count(piece) > paid.count(piece)
            if is_spare and writer.part_with(piece):
                self.stock.remove(entry)
                return True
        return False

    def _set_aside(self, layouts: Sequence[Placement]) -> None:
        """Take the pieces that the layouts want out of the stock, and note those to be bought."""
        for layout in layouts:
            for piece in layout.wanted:
                if entries := [entry for entry in self.stock if entry[1] == piece]:
                    self.stock.remove(entries[-1])
                else:
                    self._to_buy.append((piece, layout.place))
            self._wanted[layout.place] += layout.wanted

    def _stow(self, layouts: Sequence[Placement]) -> None:
        for layout in layouts:
            stowed = list[str]()
            for piece in layout.wanted if layout.place != "hand" else ():
                if (piece, layout.place) in self._to_buy:
                    self._to_buy.remove((piece, layout.place))
                    self.writer.buy(self.book.id_of[piece], stowed, layout.place)
                self.writer.fetch(piece, stowed, layout.place)

    def _evict(self, piece: str, place: str) -> None:
        """Take a piece out of its place. If there is no room for it, the least card has to go."""
        writer = self.writer
        ways = ("market", "workshop") if place == "hand" else (OTHER_PLACE[place],)
        if not writer.holds(place, piece):
            return
        for entry in self.stock[::-1] if not any(map(writer.has_room, ways)) else ():
            is_in_the_way = entry[1] == piece or any(writer.holds(to, entry[1]) for to in ways)
            if is_in_the_way and writer.part_with(entry[1], from_hand=place == "hand"):
                self.stock.remove(entry)
                break
        to = next(filter(writer.has_room, ways), None)
        if to and writer.holds(place, piece):
            if place == "hand":
                writer.play(self.book.id_of[piece], to)
            else:
                writer.shift(piece, to, [])

    def _clear_out(self) -> None:
        """Part with what would otherwise cost a draw, and in the last turn with all that sells."""
        outlook, writer, stock = self.outlook, self.writer, self.stock
        if not outlook.turns:
            leaving = [entry for entry in stock if type(writer.way_out(entry[1])) is Sell]
        else:
            places = writer.size("workshop") + writer.size("market") + self._hand_places()
            places = max(0, places - sum(map(len, self._wanted.values())))
            dear = _DRAW * outlook.style.drawing * outlook.appraisal.margin
            leaving = [entry for entry in stock[places:] if entry[0] < dear]
        # The table's cards go first, to open the way for the hand's.
        leaving.sort(key=lambda e: (e[1] not in writer.market, e[1] not in writer.workshop))
        for entry in leaving:
            if entry in stock and (
                writer.part_with(entry[1]) or (self._free_a_place() and writer.part_with(entry[1]))
            ):
                stock.remove(entry)

    def _hand_places(self) -> int:
        """How many cards stay in the hand: those that cost no draw, or that a layout wants."""
        limits = self.outlook.limits
        return max(len(self._wanted["hand"]), limits.hand - limits.draws)

    def _lay_out(self) -> None:
        writer, book, refining = self.writer, self.book, list(self._wanted["workshop"])
        for _, piece in self.stock:
            if piece not in book.copies and len(refining) < writer.size("workshop"):
                writer.fetch(piece, refining)
        # King's items stay in the hand if they can, to be crafted face down. So, first of all, do
        # cards that are neither crafted nor paid, since a plugin most likely wants them played.
        by_secrecy = sorted(writer.hand, key=lambda card: book.kind_of[card] is zones.KINGS_ITEM)
        by_secrecy.sort(key=lambda card: card not in book.craftable and card not in book.prices)
        for card in by_secrecy[: max(0, len(writer.hand) - self._hand_places())]:
            for place in ("market", "workshop"):
                if writer.has_room(place) and writer.play(card, place):
                    break
