"""The second edition's abilities pass the checks that any plugin must, secrecy among them."""

import attrs
import pytest

import dwarven_smithy as ds
from dwarven_smithy._base.words import hyphenated
from dwarven_smithy._content.base import smithy_abilities
from dwarven_smithy.plugin import hookimpl
from dwarven_smithy.testing import check_plugin

WORDS = {
    part.split()[0].removeprefix("base:")
    for card in ds.Rules().cards.values()
    for part in card.ability.split("; ")
    if part.startswith("base:")
}
COPIED = {
    hyphenated(ability.__name__): attrs.frozen(type(ability.__name__, (ability,), {}))
    for ability in smithy_abilities()
    if hyphenated(ability.__name__) in WORDS
}


class Copies:
    """`check_plugin` steers its games to a plugin's own cards, so these are given to one."""

    name = "copies"

    @hookimpl
    def smithy_abilities(self):
        return COPIED.values()

    @hookimpl
    def smithy_cards(self):
        # One cheap card for each ability will do.
        cards = ds.Rules.edition(2).cards.values()
        for word in COPIED:
            card = next(card for card in cards if f"base:{word}" in card.ability)
            ability = card.ability.replace("base:", "")
            yield attrs.evolve(card, id=word, set="core", recipe="iron", ability=ability, text="")


@pytest.mark.slow
def test_each_is_exercised_without_a_fault():
    rules = ds.Rules.edition(2, plugins=["fair-start"], apprentice_limit=4)
    report = check_plugin(Copies, rules=rules, games=3, players=4)
    assert report.unexercised == ()
