"""Every hook has docs, and a test that makes the engine call it."""

import re
import sys
from pathlib import Path

import pytest
from dwarven_smithy._build.hook_calls import HOOK_NAMES

import dwarven_smithy
from dwarven_smithy import plugin
from plugins import test_hooks

PAGE = Path(__file__).parents[2] / "docs" / "reference" / "hooks.md"
ENGINE = str(Path(dwarven_smithy.__file__).parent)


def sections():
    parts = re.split(r"^#+ (.*)\n", PAGE.read_text(encoding="utf-8"), flags=re.MULTILINE)
    return {title.strip("`"): text for title, text in zip(parts[1::2], parts[2::2], strict=True)}


def hooks_called_by(test):
    """The functions of the test's own file that the engine calls while it runs."""
    called, previous = set(), sys.getprofile()

    def watch(frame, event, _):
        is_tests = event == "call" and frame.f_code.co_filename == test.__code__.co_filename
        if is_tests and frame.f_back.f_code.co_filename.startswith(ENGINE):
            called.add(frame.f_code.co_name)

    sys.setprofile(watch)
    try:
        test()
    finally:
        sys.setprofile(previous)
    return called


@pytest.mark.parametrize("hook", HOOK_NAMES)
def test_the_hook_has_a_section_with_an_example(hook):
    assert f"def {hook}(" in sections().get(hook, "")


def test_the_page_documents_no_hook_that_is_gone():
    assert {title for title in sections() if title.startswith("smithy_")} == set(HOOK_NAMES)


@pytest.mark.parametrize("hook", HOOK_NAMES)
def test_a_test_makes_the_hook_run(hook):
    # They are run again here, so it does not matter which process ran them before.
    tests = [test for name, test in vars(test_hooks).items() if name.startswith(f"test_{hook}_")]
    assert any(hook in hooks_called_by(test) for test in tests)


def test_a_hook_that_is_only_defined_does_not_count():
    def idle_test():
        class Plugin:
            name = "idle"

            @plugin.hookimpl
            def smithy_winners(self):
                return []

            @plugin.hookimpl
            def smithy_zones(self):
                return []

        dwarven_smithy.Rules(plugins=[Plugin])
        Plugin().smithy_winners()

    assert hooks_called_by(idle_test) == {"smithy_zones"}


def test_the_page_names_all_of_the_api_and_every_query_and_operation():
    names = [*plugin.__all__, *(name for name in dir(plugin.Game) if name[0] != "_")]
    text = PAGE.read_text("utf-8") + PAGE.with_name("changing-rules.md").read_text("utf-8")
    prose = re.sub(r"```.*?```", "", text, flags=re.DOTALL)
    quoted = set(re.findall(r"\w+", " ".join(re.findall(r"`([^`]+)`", prose))))
    assert [name for name in names if name not in quoted] == []
