import importlib
import sys

import pytest

import dwarven_smithy as ds


@pytest.mark.parametrize(
    ("extra", "needs"), [("gymnasium",) * 2, ("pettingzoo",) * 2, ("openspiel", "pyspiel")]
)
def test_a_missing_extra_gives_one_line_that_says_what_to_install(extra, needs, monkeypatch):
    monkeypatch.setitem(sys.modules, needs, None)
    for module in (extra, "_spiel_game", "_spiel_bot"):
        monkeypatch.delitem(sys.modules, f"dwarven_smithy.adapters.{module}", raising=False)
    with pytest.raises(ds.MissingExtraError) as caught:
        importlib.import_module(f"dwarven_smithy.adapters.{extra}")
    assert str(caught.value).endswith(f"pip install 'dwarven-smithy[{extra}]'")
    assert "\n" not in str(caught.value)
