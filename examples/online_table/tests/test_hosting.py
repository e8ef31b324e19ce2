"""What a host relies on: the file, the socket, the scripts and the guide's proxy."""

import asyncio
import http.client
import json
import shutil
import signal
import socket
import sqlite3
import ssl
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

import pytest

command = pytest.importorskip("online_table.command")
connect = pytest.importorskip("websockets.sync.client").connect
on_posix = pytest.mark.skipif(sys.platform == "win32", reason="it has other modes and signals")


def refused_start(database):
    line = [sys.executable, "-m", "online_table", "--port", "0", "--database", database]
    ended = subprocess.run(line, capture_output=True, text=True, timeout=60)
    assert ended.returncode == 1
    return ended.stderr


@on_posix
def test_after_sigterm_the_one_private_file_holds_every_game(own_server, tmp_path):
    server = own_server()
    shutil.copyfile(Path(__file__).with_name("fixtures") / "format-1.sqlite", server.database)
    server.database.chmod(0o644)
    server.start().open_table(None, None)
    assert {file.stat().st_mode & 0o777 for file in tmp_path.glob("games.sqlite*")} == {0o600}
    server.process.send_signal(signal.SIGTERM)
    assert server.process.wait(60) == 0
    with closing(sqlite3.connect(shutil.copy(server.database, tmp_path / "copy"))) as copy:
        assert copy.execute("SELECT count(*) FROM tables").fetchone() == (3,)


def test_a_second_server_and_a_database_in_memory_are_refused(server):
    assert "another smithy-online" in refused_start(server.database)
    assert "name a file" in refused_start(":memory:")


@pytest.mark.parametrize("older", [None, "format-1.sqlite"])
def test_a_new_or_upgraded_file_closes_whole_though_no_game_was_stored(tmp_path, older):
    path = tmp_path / "games.sqlite"
    if older:
        shutil.copyfile(Path(__file__).with_name("fixtures") / older, path)
    command.Store(path).close()
    with closing(sqlite3.connect(shutil.copy(path, tmp_path / "copy"))) as copy:
        assert copy.execute("PRAGMA user_version").fetchone() == (2,)


def test_commits_are_durable_on_macos_too(tmp_path):
    with closing(command.Store(tmp_path / "games.sqlite")) as store:
        assert store._writer.execute("PRAGMA fullfsync").fetchone() == (1,)


def test_connections_get_no_delay():
    async def accepted_without_delay():
        found = asyncio.get_running_loop().create_future()
        listener = command._listener("127.0.0.1", 0)

        def note(_, writer):
            option = socket.IPPROTO_TCP, socket.TCP_NODELAY
            found.set_result(writer.get_extra_info("socket").getsockopt(*option))
            writer.close()

        async with await asyncio.start_server(note, sock=listener):
            with socket.create_connection(listener.getsockname()):
                return await found

    assert asyncio.run(accepted_without_delay())


@pytest.mark.parametrize(
    ("path", "kind"), [("/static/lobby.js", "text/javascript"), ("/cards.css", "text/css")]
)
def test_a_script_has_its_type_and_is_asked_for_again(server, path, kind):
    with closing(http.client.HTTPConnection("127.0.0.1", server.port)) as line:
        line.request("GET", path)
        headers = line.getresponse().headers
    assert (headers.get_content_type(), headers["Cache-Control"]) == (kind, "no-cache")


@pytest.fixture
def proxy(server, tmp_path):
    """The port of a real nginx with the guide's set-up, and the context that trusts it."""
    if not (nginx := shutil.which("nginx") or shutil.which("/usr/sbin/nginx")):
        pytest.skip("nginx is not installed")
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    certify = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=smithy -keyout smithy.key"
    words = [*certify.split(), "-out", "smithy.pem", "-addext", "subjectAltName=IP:127.0.0.1"]
    subprocess.run(words, cwd=tmp_path, check=True, capture_output=True)
    site = (Path(__file__).parents[1] / "nginx.conf").read_text()
    site = site.replace("443", f"127.0.0.1:{port}").replace(":8000", f":{server.port}")
    folders = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    temporary = " ".join(f"{name}_temp_path {name};" for name in folders)
    (tmp_path / "nginx.conf").write_text(
        "daemon off; master_process off; pid pid; error_log error.log info; events {} "
        f"http {{ access_log access.log; {temporary}\n{site.replace('/etc/ssl', str(tmp_path))} }}"
    )
    with subprocess.Popen(
        [nginx, "-p", tmp_path, "-c", "nginx.conf", "-e", "error.log"]
    ) as process:
        while not (tmp_path / "pid").exists():
            assert process.poll() is None
            time.sleep(0.05)
        yield port, ssl.create_default_context(cafile=tmp_path / "smithy.pem")
        process.terminate()


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has all of 127.0.0.0/8")
def test_the_guides_proxy_carries_the_socket_logs_no_link_and_tells_visitors_apart(
    server, proxy, tmp_path
):
    port, trust = proxy
    link = server.open_table(None, None)["seats"][0]
    with connect(f"wss://127.0.0.1:{port}{link}/socket", ssl=trust, proxy=None) as line:
        assert json.loads(line.recv(60))["update"]["seat"] == 0

    def statuses(visitor, count):
        source = {"source_address": (visitor, 0), "context": trust}
        with closing(http.client.HTTPSConnection("127.0.0.1", port, **source)) as line:
            for claimed in range(count):
                line.request("GET", f"{link}/replay", headers={"X-Forwarded-For": str(claimed)})
                with line.getresponse() as response:
                    response.read()
                    yield response.status

    assert 429 in statuses("127.0.0.2", 900)
    assert list(statuses("127.0.0.3", 1)) == [409]
    assert [log for log in tmp_path.glob("*.log") if link[-22:] in log.read_text()] == []
