"""How fast is a move answered while many tables each make one a second?

It starts a server of its own on 127.0.0.1, with a database in a temporary folder, and stops it.
Every seat has a connection. The moves are due at fixed times, and the wait is counted from when a
move was due, so a server that falls behind cannot hide it.
"""

import argparse
import asyncio
import json
import random
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import AsyncExitStack
from pathlib import Path

import msgspec
import psutil
from websockets.asyncio.client import connect

import dwarven_smithy as ds
from dwarven_smithy.bots import GreedyBot
from online_table.store import Booking, Seat, Store


def played_games(count, players, moves):
    """Matches of `GreedyBot`, each as the list of its revisions."""
    rules = ds.Rules.edition(ds.editions()[-1])
    for seed in range(count):
        history, bot = [ds.Match(players, seed=seed, rules=rules)], GreedyBot(seed)
        while not (match := history[-1]).state.is_over:
            view = match.view(match.state.to_act)
            history.append(match.act(view.seat, bot.choose(view, view.actions)))
        if len(history) > moves:
            yield history


async def set_tables(database, options):
    """Stores games that are under way, at all stages. Gives each one's links and next moves."""
    games = list(played_games(options.games, options.players, options.seconds))
    rows = [history[-1].rows() for history in games]
    store, chance, tables = Store(database), random.Random(0), []
    for number in range(options.tables):
        game = number % len(games)
        begun = chance.randrange(len(games[game]) - options.seconds)
        seats = [Seat(f"key-{seat}", None) for seat in range(options.players)]
        id = f"table-{number}"
        await store.add(Booking(id, "watch", seats, None), rows[game][0], rematch_of=None)
        await asyncio.gather(
            *(store.append(id, n, rows[game][n], is_over=False) for n in range(1, begun + 1))
        )
        moves = [
            (revision - 1, json.loads(rows[game][revision])["move"])
            for revision in range(begun + 1, begun + 1 + options.seconds)
        ]
        tables.append(([f"/table/{id}/{seat.key}" for seat in seats], moves))
    store.close()
    return tables


class Update(msgspec.Struct):
    revision: int


class Message(msgspec.Struct):
    type: str
    update: Update | None = None


class Page:
    """Notes when it hears of each revision."""

    def __init__(self, socket):
        self.socket, self.answers, self.heard = socket, asyncio.Queue(), []

    async def listen(self):
        async for text in self.socket:
            message = msgspec.json.decode(text, type=Message)
            if message.update:
                self.heard.append((message.update.revision, time.perf_counter()))
            elif message.type != "news":
                self.answers.put_nowait(text)

    async def ask(self, **request):
        await self.socket.send(json.dumps(request))
        answer = json.loads(await self.answers.get())
        if answer["type"] != "done":
            raise RuntimeError(f"the server refused: {answer}")


async def play(pages, moves, start):
    """The seconds until each mover had its answer, and until each other seat had the news."""
    answered, told = [], []
    for second, (revision, move) in enumerate(moves):
        await asyncio.sleep(start + second - time.perf_counter())
        await pages[move["seat"]].ask(type="act", revision=revision, action=move["action"])
        answered.append(time.perf_counter() - start - second)
    for page in pages:
        await page.ask(type="ping")
        for second, (revision, move) in enumerate(moves):
            if page is not pages[move["seat"]]:
                heard_at = next(at for heard, at in page.heard if heard > revision)
                told.append(heard_at - start - second)
    return answered, told


async def measure(address, server, tables):
    async with AsyncExitStack() as stack:
        seated = []
        for links, _ in tables:
            sockets = (connect(f"ws{address[4:]}{link}/socket", proxy=None) for link in links)
            seated.append([Page(await stack.enter_async_context(each)) for each in sockets])
            for page in seated[-1]:
                stack.callback(asyncio.create_task(page.listen()).cancel)
                await page.ask(type="ping")

        chance, start = random.Random(1), time.perf_counter() + 0.2
        before = sum(server.cpu_times()[:2])
        results = await asyncio.gather(
            *(
                play(pages, moves, start + chance.random())
                for pages, (_, moves) in zip(seated, tables, strict=True)
            )
        )
        spent, took = sum(server.cpu_times()[:2]) - before, time.perf_counter() - start
        answered, told = (
            [wait for each in part for wait in each] for part in zip(*results, strict=True)
        )
        print(f"{len(answered):,} moves at {len(tables)} tables in {took:.1f} s")
        print(f"The mover is answered:    {summary(answered)}")
        print(f"The other seats are told: {summary(told)}")
        print(f"The server spends {1000 * spent / len(answered):.2f} ms of processor time a move")
        print(f"It holds {server.memory_info().rss / 1e6:.0f} MB")


def summary(seconds):
    cuts = statistics.quantiles([1000 * wait for wait in seconds], n=100, method="inclusive")
    return f"median {cuts[49]:.0f} ms, 99th percentile {cuts[98]:.0f} ms"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tables", type=int, default=200)
    parser.add_argument("--seconds", type=int, default=20)
    parser.add_argument("--players", type=int, default=2)
    parser.add_argument("--games", type=int, default=40, help="how many deals the tables share")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        database = Path(folder, "load.sqlite")
        tables = asyncio.run(set_tables(database, options))
        command = [sys.executable, "-m", "online_table", "--port", "0", "--database", database]
        with psutil.Popen(command, stdout=subprocess.PIPE, text=True) as server:
            try:
                address = server.stdout.readline().split()[-1].rstrip("/")
                bounded = asyncio.wait_for(measure(address, server, tables), 600)
                asyncio.run(bounded)
            finally:
                server.terminate()


if __name__ == "__main__":
    main()
