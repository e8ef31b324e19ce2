"""Runs the examples of the README and the manual as tests, and marks whole kinds of test slow."""

import doctest
import os
import tempfile
from pathlib import Path

import pytest
from sybil import Sybil
from sybil.evaluators.doctest import DocTestEvaluator
from sybil.parsers.abstract import DocTestStringParser
from sybil.parsers.myst import CodeBlockParser, PythonCodeBlockParser, SkipParser

# These start a browser, or a server for one test alone.
SLOW_FIXTURES = {"browser", "browsers", "own_server"}
# The example plugins' tests also run outside this checkout, where the mark is unknown.
SLOW_TESTS = {"test_the_plugin_keeps_the_engines_promises"}


def pytest_itemcollected(item):
    fixtures = getattr(item, "fixturenames", ())
    if SLOW_FIXTURES.intersection(fixtures) or item.name.partition("[")[0] in SLOW_TESTS:
        item.add_marker(pytest.mark.slow)


class PyconParser:
    """Reads each ``pycon`` block as a doctest."""

    def __init__(self):
        self.blocks = CodeBlockParser(language="pycon")
        self.examples = DocTestStringParser(DocTestEvaluator(doctest.ELLIPSIS))

    def __call__(self, document):
        for block in self.blocks(document):
            for region in self.examples(block.parsed, document.path):
                region.adjust(block, block.parsed)
                yield region


def enter_scratch_folder(namespace):
    namespace["checkout"] = Path(__file__).parent
    namespace["_folders"] = os.getcwd(), tempfile.TemporaryDirectory()
    os.chdir(namespace["_folders"][1].name)


def leave_scratch_folder(namespace):
    home, scratch = namespace["_folders"]
    os.chdir(home)
    scratch.cleanup()


pytest_collect_file = Sybil(
    parsers=[
        PythonCodeBlockParser(doctest_optionflags=doctest.ELLIPSIS),
        PyconParser(),
        SkipParser(),
    ],
    patterns=["*.md"],
    setup=enter_scratch_folder,
    teardown=leave_scratch_folder,
).pytest()
