import argparse
import os
import subprocess
import sys
from types import SimpleNamespace

import pytest

import dwarven_smithy as ds
from dwarven_smithy._cli import arguments
from dwarven_smithy._cli.arguments import add_rules_arguments, rules_from
from dwarven_smithy._cli.plugins import plugins_from


def rules_for(*arguments):
    parser = argparse.ArgumentParser()
    add_rules_arguments(parser)
    options = parser.parse_args(arguments)
    options.plugins = plugins_from(options.plugins_as_typed)
    return rules_from(options)


def test_a_plugins_options_follow_its_name():
    assert rules_for("--plugin", "grand-bazaar:sealed-bids=True").plugins[0].sealed_bids is True
    with pytest.raises(ds.PluginError, match="did you mean 'sealed_bids'"):
        rules_for("--plugin", "grand-bazaar:sealed=true")
    with pytest.raises(ds.PluginError, match="True or False"):
        rules_for("--plugin", "grand-bazaar:sealed_bids=maybe")


def test_the_second_edition_is_the_default_and_the_first_keeps_its_own_last_round():
    assert rules_for("--edition", "2") == rules_for() == ds.Rules.edition(2) == ds.Rules()
    first = rules_for("--edition", "1", "--variant", "starter")
    assert first == ds.Rules.edition(1, variant="starter")
    assert (first.last_round, ds.Rules(cards=first.cards).last_round) == (
        "one-more-turn",
        "equal-turns",
    )


@pytest.mark.parametrize("number", [0, 99, True, "1", 1.0, None, []])
def test_an_unknown_edition_is_refused(number):
    with pytest.raises(ds.RulesError, match="there is no edition") as caught:
        ds.Rules.edition(number)
    assert caught.value.option == "edition"


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs a device that is always full")
def test_a_full_disk_gives_a_message_and_no_traceback():
    with open("/dev/full", "w") as full:
        command = [sys.executable, "-m", "dwarven_smithy", "cards"]
        done = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True)
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert "No space left" in done.stderr


def test_a_printed_command_is_quoted_for_windows(monkeypatch):
    monkeypatch.setattr(arguments, "os", SimpleNamespace(name="nt"))
    words = [r"C:\hry\žluť.json", "my game.json", "a&b.json", "--plugin", 'a.py:x=1,y="z"']
    assert arguments.as_typed(words) == (
        r' C:\hry\žluť.json "my game.json" "a&b.json" --plugin "a.py:x=1,y=\"z\""'
    )
