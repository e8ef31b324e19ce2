"""The cookbook's recipes pass `check_plugin` alone, and in combination."""

import random

import pytest

from cookbook import RECIPES, with_needs
from dwarven_smithy.testing import check_plugin

pytestmark = pytest.mark.filterwarnings("ignore::dwarven_smithy.testing.CheckWarning")

# Every recipe is in one of three seeded combinations.
SHUFFLED = random.Random(0).sample(sorted(RECIPES), len(RECIPES))


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(3))
def test_a_combination_passes_the_checks(seed):
    report = check_plugin(*with_needs(*SHUFFLED[seed::3]), games=1, seed=seed)
    assert not [note for note in report.notes if "sample" in note]


@pytest.mark.slow
@pytest.mark.parametrize("name", RECIPES)
def test_a_recipe_passes_the_checks(name):
    report = check_plugin(*with_needs(name), games=1)
    assert not [note for note in report.notes if "sample" in note]
