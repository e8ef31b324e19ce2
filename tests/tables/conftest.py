import attrs
import pytest

import dwarven_smithy as ds
from dwarven_smithy import plugin as api

SAMPLE = """\
name,kind,type,set,copies,value,price,recipe,ability,text
Iron,metal,,core,30,1,3,,,
Ruby,gem,,core,12,3,5,,,"Rare, and red."
Fire Rune,runestone,,core,6,3,6,,,
Iron Axe,item,weapon,core,6,13,,2 iron + ruby,,
Kroužková košile,item,armour,core,4,9,,2 iron,,
Crown,kings-item,mundane,core,4,16,,fire-rune + ruby,,
Smith,apprentice,,core,2,,,iron,bonus weapon 3; limit hand 1,
Anvil,tool,,core,2,6,,2 iron,discount iron,
"""


@pytest.fixture
def sample():
    return SAMPLE


@pytest.fixture
def write(tmp_path):
    def write(content, name="cards.csv"):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write


@pytest.fixture
def load(write):
    return lambda content, **options: ds.load_cards(write(content), **options)


@pytest.fixture
def faults(load):
    """The faults of a table that must be refused."""

    def faults(content, **options):
        with pytest.raises(ds.CardTableError) as refusal:
            load(content, **options)
        return refusal.value.faults

    return faults


@pytest.fixture
def fault(faults):
    """The one fault of a table that must be refused."""

    def fault(content, **options):
        (only,) = faults(content, **options)
        return only

    return fault


@attrs.frozen
class DeepPockets(api.Ability):
    says = "Hold {cards} more."
    cards: int

    def effects(self):
        yield api.Modifier(api.HAND, add=self.cards)


CRYSTAL = api.Kind("crystal", deck=api.RESOURCE_DECK)


class Caves:
    name = "caves"

    @api.hookimpl
    def smithy_kinds(self):
        return [CRYSTAL]

    @api.hookimpl
    def smithy_abilities(self):
        return [DeepPockets]

    @api.hookimpl
    def smithy_cards(self):
        return [
            ds.Card(name="Glow Quartz", kind="crystal", copies=4, value=1, price=2),
            ds.Card(
                name="Mule",
                kind="apprentice",
                recipe="glow-quartz + iron",
                ability="deep-pockets 2; discount crystal",
                extra={"Artist": "Nobody"},
            ),
        ]


@pytest.fixture
def caves():
    return Caves()
