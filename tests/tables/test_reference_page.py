"""The reference page keeps up with the code."""

import re
from pathlib import Path

import pytest

from dwarven_smithy._build.vocabulary import Vocabulary
from dwarven_smithy._cards.abilities import usage
from dwarven_smithy._cards.checks import RESERVED_IDS
from dwarven_smithy._records import cards
from dwarven_smithy._tables import archive, sheet

PAGE = (Path(__file__).parents[2] / "docs/reference/card-table.md").read_text("utf-8")


def section(title):
    return PAGE.split(f"\n## {title}\n")[1].split("\n## ")[0]


def first_cells(title):
    return re.findall(r"^\| `([^`]+)` \|", section(title), re.MULTILINE)


def test_it_lists_every_column():
    assert tuple(first_cells("Columns")) == cards.COLUMNS


def test_it_lists_every_bundled_ability_with_its_arguments():
    abilities = Vocabulary({}).abilities
    assert sorted(first_cells("Abilities")) == sorted(map(usage, abilities, abilities.values()))


def test_it_lists_exactly_the_reserved_ids():
    listing = section("Reserved ids").split("```")[1].removeprefix("text")
    assert sorted(listing.split()) == sorted(RESERVED_IDS)


@pytest.mark.parametrize("module", [cards, sheet, archive])
def test_it_states_every_limit(module):
    for name, limit in vars(module).items():
        if name.startswith("MAX_"):
            is_size = name in ("MAX_FILE", "MAX_UNPACKED")
            assert (f"| {limit >> 20} MiB" if is_size else f"| {limit:,} ") in section("Limits"), (
                name
            )
