import pytest

import dwarven_smithy as ds
from dwarven_smithy.testing import check_plugin
from grand_bazaar import GrandBazaar


def test_the_installed_plugin_is_found_by_name():
    assert ds.Rules(plugins=["grand-bazaar"]).plugins == (GrandBazaar(),)


@pytest.mark.filterwarnings("ignore::dwarven_smithy.testing.CheckWarning")
@pytest.mark.parametrize("sealed", [False, True])
def test_the_plugin_keeps_the_engines_promises(sealed):
    report = check_plugin(GrandBazaar(sealed_bids=sealed))
    # Random players seldom make a third piece of equipment, so that has a test of its own.
    assert set(report.unexercised) <= {"decision grand-bazaar:overloaded"}
    assert report.notes == ()
