"""The plugins and the online table need nothing private, and the engine knows nothing of them."""

import ast
import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PUBLIC = {
    "dwarven_smithy",
    *(f"dwarven_smithy.{module}" for module in ("plugin", "actions", "events", "testing")),
}
PLUGIN_FILES = [
    ROOT / "src/dwarven_smithy/_content/open_market.py",
    *sorted(ROOT.glob("examples/*/src/*/*.py")),
    *sorted(ROOT.glob("examples/*/tests/*.py")),
]


def is_private(name):
    return name.startswith("_") and not name.endswith("__")


def private_uses(source):
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import | ast.ImportFrom):
            names = [alias.name for alias in node.names]
            modules = names if isinstance(node, ast.Import) else ["." * node.level + node.module]
            yield from (m for m in modules if m.startswith(("dwarven", ".")) and m not in PUBLIC)
            yield from filter(is_private, names)
        elif isinstance(node, ast.Attribute) and ast.unparse(node.value) != "self":
            yield from filter(is_private, [node.attr])


@pytest.mark.parametrize("path", PLUGIN_FILES, ids=lambda path: "/".join(path.parts[-2:]))
def test_a_plugin_uses_only_public_names(path):
    assert list(private_uses(path.read_text(encoding="utf-8"))) == []


@pytest.mark.parametrize(
    "line",
    [
        "import dwarven_smithy._engine",
        "from dwarven_smithy._api.zones import HAND",
        "from dwarven_smithy import _engine",
        "from .base import name",
        "game._book",
    ],
)
def test_a_private_use_would_be_found(line):
    assert list(private_uses(line))


def test_all_the_examples_were_read():
    packages = {"first_apprentice", "grand_bazaar", "online_table"}
    assert packages <= {path.parent.name for path in PLUGIN_FILES}


def test_the_engine_knows_nothing_of_the_expansion():
    words = re.compile(rb"(?i)contract|prospector|equipment|(?<![a-z])trait|auction|bazaar")
    files = [
        path
        for path in (ROOT / "src").rglob("*")
        if path.is_file() and "__pycache__" not in path.parts
    ]
    assert len(files) > 50
    assert [str(path) for path in files if words.search(path.read_bytes())] == []
