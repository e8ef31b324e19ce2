"""Closed streams and closed pipes, in real processes."""

import os
import subprocess
import sys

import pytest

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs a shell's redirections")

COMMAND = [sys.executable, "-m", "dwarven_smithy"]
SIMULATE = "simulate --games 1 --bots random --jobs 1 --json"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("words", "status"),
    [("demo >&-", 0), ("play <&- >&-", 0), (f"{SIMULATE} >&- 2>&-", 0), ("cards no.csv 2>&-", 1)],
)
def test_a_closed_stream_is_one_that_nobody_reads(words, status, tmp_path):
    script = ["sh", "-c", f'"$@" {words}', "sh", *COMMAND]
    done = subprocess.run(script, cwd=tmp_path, capture_output=True, text=True, timeout=120)
    assert (done.returncode, done.stdout, done.stderr) == (status, "", "")


@pytest.mark.slow
@pytest.mark.parametrize("words", ["play", "demo", "--help"])
def test_a_closed_pipe_ends_any_command_quietly_with_141(words, tmp_path):
    reader, writer = os.pipe()
    os.close(reader)
    environment = {key: value for key, value in os.environ.items() if key != "PYTHONUNBUFFERED"}
    with open(writer, "w") as pipe:
        streams = {"stdin": subprocess.DEVNULL, "stdout": pipe, "stderr": subprocess.PIPE}
        done = subprocess.run([*COMMAND, words], cwd=tmp_path, env=environment, **streams)
    assert (done.returncode, done.stderr) == (141, b"")


@pytest.mark.slow
def test_redirected_output_is_utf_8_whatever_the_code_page(tmp_path):
    windows = os.environ | {"PYTHONIOENCODING": "cp1252"}
    for words, word in (("demo --seed 1 --language cs", "ř"), ("cards č.csv", "č.csv")):
        line = [*COMMAND, *words.split()]
        done = subprocess.run(line, cwd=tmp_path, env=windows, capture_output=True, timeout=120)
        assert word in (done.stdout + done.stderr).decode()
