import pytest

import dwarven_smithy as ds
from dwarven_smithy.testing import check_plugin
from grand_bazaar import GrandBazaar


def test_the_installed_plugin_is_found_by_name():
    assert ds.Rules(plugins=["grand-bazaar"]).plugins == (GrandBazaar(),)


@pytest.mark.parametrize("sealed", [False, True])
@pytest.mark.parametrize("others", [[], ["open-market"]])
def test_the_plugin_keeps_the_engines_promises(sealed, others):
    check_plugin(GrandBazaar(sealed_bids=sealed), *others)
