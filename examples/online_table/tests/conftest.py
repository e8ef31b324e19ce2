"""Real servers on 127.0.0.1, and clients that talk to them as the page does."""

import json
import os
import secrets
import shutil
import signal
import sqlite3
import subprocess
import sys
import urllib.error
import urllib.request
from collections import defaultdict
from contextlib import ExitStack, closing, contextmanager
from functools import cache, partial
from pathlib import Path

import attrs
import pytest

import dwarven_smithy as ds

PATIENCE = 60
# Chromium's headless shell does the same work as the whole browser in less than half the time.
PROGRAMS = {
    "chromium": ("chromium-headless-shell", "chromium", "chromium-browser"),
    "firefox": ("firefox-esr", "firefox"),
}
SIZES = {
    "desktop": {"viewport": {"width": 1280, "height": 800}},
    "phone": {"viewport": {"width": 390, "height": 844}, "is_mobile": True, "has_touch": True},
}


class Server:
    def __init__(self, folder, *flags, **environment):
        self.database, self.log = folder / "games.sqlite", folder / "server.log"
        self.flags, self.environment, self.port = flags, environment, 0
        self.process, self.sockets = None, ExitStack()

    def start(self):
        """After `kill`, it starts on the same port and file."""
        flags = ["--port", self.port, "--database", self.database, "--bot-pause", 0, *self.flags]
        with self.log.open("a") as log:
            self.process = subprocess.Popen(
                [sys.executable, Path(__file__).with_name("seeded_server.py"), *map(str, flags)],
                stdout=subprocess.PIPE,
                stderr=log,
                text=True,
                env=os.environ | self.environment,
            )
        with self.process.stdout as output:
            greeting = output.readline()
        assert "http://127.0.0.1:" in greeting, self.log.read_text()
        self.address = greeting.split()[-1].rstrip("/")
        self.port = self.address.rpartition(":")[2]
        return self

    def kill(self):
        self.process.kill()
        self.process.wait()
        self.sockets.close()

    def workers(self):
        """The ids of the processes that it has started. Only Linux tells them so."""
        lists = Path(f"/proc/{self.process.pid}/task").glob("*/children")
        return [int(pid) for children in lists for pid in children.read_text().split()]

    @contextmanager
    def workers_stopped(self):
        """Those that it has now get no time at all, as on a very busy host."""
        workers = self.workers()
        for pid in workers:
            os.kill(pid, signal.SIGSTOP)
        try:
            yield
        finally:
            for pid in workers:
                os.kill(pid, signal.SIGCONT)

    def request(self, path, body=None, content_type="application/json"):
        """The status and the body. With a `body` it is a POST."""
        data = json.dumps(body).encode() if isinstance(body, dict) else body
        request = urllib.request.Request(self.address + path, data, {"Content-Type": content_type})
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        try:
            response = direct.open(request, timeout=PATIENCE)
        except urllib.error.HTTPError as error:
            response = error
        with response:
            is_json = response.headers["Content-Type"] == "application/json"
            return response.status, json.load(response) if is_json else response.read().decode()

    def open_table(self, *bots, **order):
        """The links of a new table, with a person for each `None`."""
        seats = [{"name": f"Smith {seat}", "bot": bot} for seat, bot in enumerate(bots)]
        status, links = self.request("/tables", {"seats": seats, **order})
        assert status == 201, links
        return links

    def store(self, state, rows=None):
        """Puts a position, or its `rows`, into the database, and gives its people's links."""
        id, seats = secrets.token_hex(6), range(len(state.players))
        with closing(sqlite3.connect(self.database)) as database, database:
            run = database.execute
            run("INSERT INTO tables VALUES (?, 'watch', NULL, NULL, 0, 0, NULL, NULL)", [id])
            for revision, row in enumerate(rows or ds.Match(state).rows()):
                run("INSERT INTO revisions VALUES (?, ?, ?, 0, NULL)", [id, revision, row])
            for seat in seats:
                run("INSERT INTO seats VALUES (?, ?, ?, NULL)", [id, seat, f"key-{seat}"])
        return [f"/table/{id}/key-{seat}" for seat in seats]

    def visit(self, link, query=""):
        from websockets.sync.client import connect

        address = f"ws://127.0.0.1:{self.port}{link}/socket?{query}"
        socket = connect(address, proxy=None, max_queue=None, open_timeout=PATIENCE)
        return Client(self.sockets.enter_context(socket))


class Client:
    def __init__(self, socket):
        self.socket, self.heard, self.events = socket, [], []
        self.first = self.hear()

    def hear(self):
        message = json.loads(self.socket.recv(PATIENCE))
        self.heard.append(message)
        if message["type"] == "news":
            self.news = message
        if "update" in message:
            self.update = message["update"]
            self.events += self.update["events"]
        return message

    def until(self, condition):
        while not condition():
            self.hear()

    def answer(self):
        while (message := self.hear())["type"] == "news":
            pass
        return message

    def send(self, type, **fields):
        self.socket.send(json.dumps({"type": type, **fields}))

    def ask(self, type, **fields):
        self.send(type, **fields)
        return self.answer()

    def move(self):
        """The fields of the request that takes the first action."""
        return {"revision": self.update["revision"], "action": self.update["actions"][0]["action"]}

    def hint(self):
        """Asks for one, and waits for it."""
        self.ask("hint")
        self.until(lambda: self.news["hint"])
        return self.news["hint"]

    def take_hint(self):
        """Makes the hint's next move, and gives the answer."""
        action = self.hint()["rest"][0]
        return self.ask("act", revision=self.update["revision"], action=action)


@pytest.fixture(scope="session")
def short_game(tmp_path_factory):
    """A card table with so few resources that a game of three ends in a few turns."""
    cards = ds.Rules.edition(ds.editions()[-1]).cards.values()
    resources = [card for card in cards if not card.recipe]
    copies = {card.id: len(range(n, 26, len(resources))) for n, card in enumerate(resources)}
    few = [attrs.evolve(card, copies=copies[card.id], set="core") for card in resources]
    path = tmp_path_factory.mktemp("cards") / "short.csv"
    ds.save_cards(ds.CardSet([*few, *(card for card in cards if card.recipe)]), path)
    return path


@pytest.fixture(scope="session")
def bytecode(tmp_path_factory):
    """Where Python may not store it by the source, each server and worker would compile anew."""
    if not sys.dont_write_bytecode:
        return {}
    folder = tmp_path_factory.mktemp("bytecode")
    return {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": str(folder)}


@pytest.fixture(autouse=True)
def _quick_subprocesses(bytecode, monkeypatch):
    for name, value in bytecode.items():
        monkeypatch.setenv(name, value)


@pytest.fixture(scope="session")
def shared_server(tmp_path_factory, short_game, bytecode):
    """Runs a server for many tests. It must log no fault."""

    @contextmanager
    def running(**environment):
        folder = tmp_path_factory.mktemp("server")
        server = Server(folder, "--cards", short_game, **bytecode, **environment).start()
        yield server
        server.kill()
        assert "Traceback" not in server.log.read_text()

    return running


@pytest.fixture(scope="session")
def server(shared_server):
    """One for all the tests that leave it running."""
    with shared_server() as server:
        yield server


@pytest.fixture
def own_server(tmp_path):
    """Makes a server that the test starts and may kill."""
    servers = []

    def make(*flags):
        servers.append(Server(tmp_path, *flags))
        return servers[-1]

    yield make
    for server in servers:
        if server.process:
            server.kill()


@pytest.fixture(scope="module")
def browsers():
    """Gives the system's Chromium or Firefox, which is started when it is first asked for."""
    playwright = pytest.importorskip("playwright.sync_api")

    @cache
    def browser(name):
        if not (path := next(filter(None, map(shutil.which, PROGRAMS[name])), None)):
            pytest.skip(f"{name} is not on the PATH")
        channel = "moz-firefox" if name == "firefox" else None
        return getattr(driver, name).launch(executable_path=path, channel=channel)

    with playwright.sync_playwright() as driver:
        yield browser


@pytest.fixture(scope="module")
def spare_pages(browsers):
    """Pages that earlier tests are done with, by their manner. A new one is slow to open."""
    return defaultdict(list)


@pytest.fixture
def opened(browsers, spare_pages, server):
    """Opens an address, and fails the test on any error, alert or request to elsewhere."""
    trouble, stack = [], ExitStack()
    watchers = {
        "pageerror": lambda error: trouble.append(error),
        "dialog": lambda alert: trouble.append(alert),
        # The browser itself reports each try to reach a server that is down.
        "console": lambda line: "WebSocket" in line.text or trouble.append(line),
        "request": lambda r: r.url.startswith("http://127.0.0.1") or trouble.append(r),
    }

    def put_back(page, spares):
        # The storage is cleared from a page of the same origin that asks for nothing, nor an icon.
        blank = {"body": "<link rel=icon href=data:,>", "content_type": "text/html"}
        page.route(f"{server.address}/blank", lambda route: route.fulfill(**blank), times=1)
        page.goto(f"{server.address}/blank")
        page.evaluate("localStorage.clear()")
        spares.append(page)

    def open_page(address, size="desktop", language="en", browser="chromium"):
        """A page that begins at the shared server is used again, so a test must not route it."""
        spares, is_shared = spare_pages[size, language, browser], server.address in address
        if is_shared and spares:
            page = spares.pop()
        else:
            manner = {**SIZES[size], "locale": language, "reduced_motion": "reduce"}
            page = browsers(browser).new_page(**manner)
            page.set_default_timeout(PATIENCE * 1000)
        stack.callback(partial(put_back, page, spares) if is_shared else page.close)
        for event, watcher in watchers.items():
            page.on(event, watcher)
            stack.callback(page.remove_listener, event, watcher)
        page.goto(address)
        return page

    with stack:
        yield open_page
    assert trouble == []
