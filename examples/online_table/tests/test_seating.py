"""The rules of seats and clocks, on a real hall and database, with time that takes no time."""

import asyncio
import json
import random
import selectors
import time
from collections import Counter
from contextlib import AsyncExitStack, ExitStack, suppress
from functools import partialmethod
from types import SimpleNamespace

import pytest

import dwarven_smithy as ds

pytest.importorskip("online_table")
from online_table import hall, messages, store
from online_table.limits import RefusedError

# As the manual states them.
GONE, SILENT, LOST_IN_A_RESTART = 5, 120, 1
BOT_PAUSE, MOMENT = 0.5, 0.05
RULES = ds.Rules()


class Skipper(selectors.SelectSelector):
    """It puts the time forward where it would wait."""

    now = 0.0

    def select(self, timeout):
        self.now += max(timeout, 1e-6)
        return []


class Loop(asyncio.SelectorEventLoop):
    def __init__(self):
        self.skipper = Skipper()
        super().__init__(self.skipper)

    def time(self):
        return self.skipper.now

    def run_in_executor(self, _, job, *arguments):
        done = self.create_future()
        done.set_result(job(*arguments))
        return done


def now():
    return asyncio.get_running_loop().time()


class Party:
    """People who do anything at any time, and keep their own account of what they are owed."""

    def __init__(self, seed, database):
        self.chance, self.database = random.Random(seed), database
        self.limit = [None, 20, 200][seed % 3]
        self.bots = [None, None, *self.chance.choices([None, "easy"], k=self.chance.randrange(3))]
        self.chance.shuffle(self.bots)
        self.people = [seat for seat, bot in enumerate(self.bots) if not bot]
        self.links, self.pages, self.seen = None, {}, Counter()

    async def serve(self, steps):
        """One life of the server, at whose end nothing more is stored."""
        self.store = store.Store(self.database)
        self.store._writer.execute("PRAGMA synchronous = OFF")
        self.hall = hall.Hall(self.store, max_tables=99, bot_pause=BOT_PAUSE)
        self.hall.workers.choose = self.choose
        async with AsyncExitStack() as stack:
            stack.callback(lambda: [self.close(seat) for seat in list(self.pages)])
            await stack.enter_async_context(self.hall.running())
            await (self.resume() if self.links else self.begin())
            doings = [self.come, self.go, self.move, self.undo, self.wait, self.hand_over]
            doings += [self.come_back, self.insist, self.give_up, self.rematch]
            for doing in self.chance.choices(doings, [5, 3, 9, 3, 6, 3, 1, 2, 0.3, 2], k=steps):
                seat = self.chance.choice(self.people)
                if seat in self.pages or doing in (self.come, self.wait):
                    with suppress(RefusedError, ds.UndoError):
                        await doing(seat)
                    await self.pass_time(MOMENT)
            self.last_company = self.table.seats_news()

    async def choose(self, kind, view, pickled):
        return len(view.actions) - 1, b""

    async def begin(self):
        seats = tuple(messages.Guest(f"Smith {n}", bot) for n, bot in enumerate(self.bots))
        booking = await self.hall.open(
            messages.NewTable(seats=seats, turn_seconds=self.limit), RULES
        )
        await self.sit_down({seat: hall.link(booking, seat) for seat in self.people})

    async def sit_down(self, links):
        self.links, self.has_come, self.own_moves, self.thought = links, set(), set(), Counter()
        await self.find_seats()

    async def find_seats(self):
        """Nobody loses their seat."""
        for seat, link in self.links.items():
            self.table, admitted = await self.hall.admit(*link.split("/")[2:])
            assert (admitted, self.table.booking.seats[seat].bot) == (seat, None)
            assert self.table.match.view(seat).players[seat].name == f"Smith {seat}"
        self.closed_at, self.last_move = dict.fromkeys(self.people, now()), None

    async def resume(self):
        await self.find_seats()
        for before, after in zip(self.last_company, self.table.seats_news(), strict=True):
            assert before["is_away"] == after["is_away"]
            if before["seconds_left"]:
                lost = before["seconds_left"] - after["seconds_left"]
                assert 0 <= lost <= LOST_IN_A_RESTART + MOMENT
                self.seen["a clock went on"] += 1

    async def come(self, seat):
        if seat not in self.pages:
            await self.table.greet(seat)
            self.pages[seat] = ExitStack()
            self.pages[seat].enter_context(self.table.listening(seat))
            self.has_come.add(seat)

    def close(self, seat):
        self.pages.pop(seat).close()
        self.closed_at[seat] = now()

    async def go(self, seat):
        self.close(seat)

    async def come_back(self, seat):
        await self.table.come_back(seat)

    async def move(self, seat):
        if actions := self.table.match.view(seat).actions:
            action = actions[-1] if self.chance.random() < 0.7 else self.chance.choice(actions)
            await self.table.move(seat, lambda match: match.act(seat, action))
            self.own_moves.add(self.table.match.revision)
            self.last_move = self.table.match.revision, now()

    async def undo(self, seat):
        match = self.table.match
        await self.table.move(seat, lambda match: match.undo(seat), is_undo=True)
        self.own_moves.add(self.table.match.revision)
        revision, moment = self.last_move or (None, 0)
        if revision == match.revision and seat not in match.state.waiting:
            self.thought[seat, self.table.match.view(None).turn] += now() - moment - MOMENT

    async def give_up(self, seat):
        if self.is_playing(seat):
            await self.table.leave(seat)
            self.own_moves.add(self.table.match.revision)

    async def wait(self, _):
        await self.pass_time(self.chance.choice([1, 4, 15, 130]))

    async def hand_over(self, seat):
        absent = self.chance.choice(self.people)
        is_gone = absent not in self.pages and now() - self.closed_at[absent] >= GONE - MOMENT
        silence = self.table.seats_news()[absent]["seconds_left"] is None and now() >= SILENT
        await self.table.hand_over(absent, seat)
        assert is_gone or silence

    async def insist(self, seat):
        """Whoever is present can get the game moving in time."""
        if not self.is_playing(seat):
            return
        await self.table.come_back(seat)
        revision, waiting = self.table.match.revision, self.table.match.state.waiting
        if seat in waiting and not self.table.seats_news()[seat]["is_out_of_time"]:
            return
        is_gone = self.pages.keys().isdisjoint(waiting)
        for _ in range((GONE if is_gone else max(SILENT, self.limit or 0)) // GONE + 1):
            for absent in waiting:
                with suppress(RefusedError):
                    await self.table.hand_over(absent, seat)
            await self.pass_time(GONE)
            if self.table.match.revision > revision:
                return
        pytest.fail(f"the game is stuck: {self.table.seats_news()}")

    async def rematch(self, seat):
        await self.hall.rematch(self.table, seat)
        links = {each: self.hall.rematch_link(self.table.booking, each) for each in self.people}
        absent = [each for each in self.people if each not in self.pages]
        self.check_marks()
        for each in list(self.pages):
            self.close(each)
        await self.sit_down(links)
        assert [n for n, each in enumerate(self.table.seats_news()) if each["is_away"]] == absent
        self.seen["rematch"] += 1

    def is_playing(self, seat):
        view = self.table.match.view(None)
        return not view.result and seat not in view.left

    def thinkers(self):
        """Those whose time should be running, with the turn."""
        match, company = self.table.match, self.table.seats_news()
        ready = {seat for seat in self.people if seat in self.has_come or company[seat]["is_away"]}
        if not self.limit or (match.revision == 0 and ready != set(self.people)):
            return set()
        playing = (seat for seat in match.state.waiting if seat in self.has_come)
        turn = match.view(None).turn
        free = (s for s in playing if not (company[s]["is_away"] or company[s]["is_out_of_time"]))
        return {(seat, turn) for seat in free}

    async def pass_time(self, seconds):
        """No time is won."""
        before = self.thinkers()
        await asyncio.sleep(seconds)
        for seat, turn in self.thinkers():
            self.thought[seat, turn] += seconds if (seat, turn) in before else 0
            left = self.table.seats_news()[seat]["seconds_left"]
            assert 0 <= left <= self.limit - self.thought[seat, turn] + MOMENT

    def check_marks(self):
        """A bot's move is marked as one, and no other is."""
        rows = map(json.loads, self.table.match.rows(0))
        movers = {row["revision"]: row["move"]["seat"] for row in rows}
        made = {n: s for n, s in movers.items() if s in self.people and n not in self.own_moves}
        assert self.table.stand_in_moves == self.store.stand_in_moves(self.table.booking.id) == made
        self.seen.update(note.kind for note in self.table.notes)
        self.seen["a stand-in moved"] += len(made)


@pytest.mark.parametrize(
    "seeds", [range(3), pytest.param(range(3, 30), marks=pytest.mark.slow)], ids=["few", "many"]
)
def test_whatever_people_do_the_game_moves_seats_are_kept_and_no_time_is_won(
    seeds, tmp_path, monkeypatch, caplog
):
    monkeypatch.setattr(store, "time", SimpleNamespace(monotonic=now, time=time.time))
    monkeypatch.setattr(ds.Match, "__init__", partialmethod(ds.Match.__init__, seed=0))
    seen = Counter()
    for seed in seeds:
        print("seed", seed)
        party = Party(seed, tmp_path / f"{seed}.sqlite")
        for _ in range(6):
            with asyncio.Runner(loop_factory=Loop) as runner:
                runner.run(party.serve(steps=40))
            party.check_marks()
            party.store.close()
        seen += party.seen
    assert caplog.records == []
    assert seen.keys() >= {"timed-out", "handed-over", "back", "rematch"}
    assert seen.keys() >= {"a stand-in moved", "a clock went on"}
