"""Setting up a table, over HTTP."""

import pytest

import dwarven_smithy as ds

limits = pytest.importorskip("online_table.limits")

TWO = [{"name": "Dagna"}, {"name": "Orik"}]


def test_the_form_names_the_hosts_cards_and_offers_plugins_by_their_titles(server):
    status, form = server.request("/form", {"language": "cs"})
    assert (status, form["own_cards"], "editions" in form) == (200, ["short.csv"], False)
    assert form["plugins"] == list(ds.installed_plugins())
    assert form["plugin_titles"]["open-market"] == "Otevřený trh"


def test_with_other_resources_only_the_plugins_that_fit_are_offered(own_server, tmp_path):
    pytest.importorskip("grand_bazaar")
    sheet = tmp_path / "tin.csv"
    sheet.write_text("name,kind,copies,value,price,recipe\nTin,metal,60,1,2,\nCup,item,20,9,,2 tin")
    form = own_server("--cards", sheet).start().request("/form", {})[1]
    assert ("open-market" in form["plugins"], "grand-bazaar" in form["plugins"]) == (True, False)


def test_a_sheet_with_a_plugins_cards_and_an_add_on_can_be_hosted(own_server, tmp_path):
    pytest.importorskip("grand_bazaar")
    ds.save_cards(ds.Rules(plugins=["grand-bazaar"]).cards, tmp_path / "all.csv")
    (tmp_path / "new.csv").write_text(
        'name,kind,recipe,ability\nMiser,apprentice,iron,"As an action, gain 1 coin."'
    )
    server = own_server("--cards", tmp_path / "all.csv", "--add", tmp_path / "new.csv").start()
    rules = server.visit(server.open_table(None, None)["spectators"]).update["rules"]
    assert [plugin["name"] for plugin in rules["plugins"]] == ["grand-bazaar"]
    assert "miser" in rules["labels"]["cards"]


def test_a_table_has_the_rules_that_were_ordered(server):
    links = server.open_table(None, None, edition=1, variant="starter", plugins=["open-market"])
    rules = server.visit(links["spectators"]).update["rules"]
    assert rules["options"]["variant"] == "starter"
    assert [plugin["name"] for plugin in rules["plugins"]] == ["open-market"]


def test_each_person_has_a_long_key_of_their_own_and_a_bot_has_none(server):
    links = server.open_table(None, "greedy", None)
    first, bots, last = links["seats"]
    keys = {link.rpartition("/")[2] for link in (first, last, links["spectators"])}
    assert bots is None
    assert [len(key) for key in keys] == [22, 22, 22]


@pytest.mark.parametrize(
    ("order", "code", "words"),
    [
        ({"seats": TWO[:1]}, "bad-players", "1"),
        ({"seats": TWO, "edition": 99}, "bad-option", "99"),
        ({"seats": TWO, "variant": "ful"}, "bad-option", "ful"),
        ({"seats": TWO, "plugins": ["no-such"]}, "missing-plugin", "no-such"),
        ({"seats": TWO, "turn_seconds": 0}, "bad-message", "turn_seconds"),
        ({"seats": TWO, "language": "../cs"}, "bad-message", "language"),
        ({"seats": TWO, "seed": 1}, "bad-message", "seed"),
        ({"seats": [{"name": "x" * 31}, *TWO]}, "bad-message", "seats[0].name"),
        ({"seats": [{"name": "Bot", "bot": "wise"}, *TWO]}, "bad-message", "seats[0].bot"),
        ({"seats": [{"name": " DAGNA\u200b"}, *TWO]}, "same-name", "Dagna"),
        *(
            ({"seats": [*TWO, {"name": blank}]}, "blank-name", "seat 3")
            for blank in ("\u200b", "\u3164", "\u2800 \u2060", "\ufe0f", "\u034f", "\u0301")
        ),
        (b"", "bad-message", "truncated"),
        (b'{"seats": [{"name": "\xff"}]}', "bad-message", "UTF-8"),
    ],
)
def test_a_bad_order_is_refused_with_its_cause(server, order, code, words):
    status, answer = server.request("/tables", order)
    assert (status, answer["code"]) == (400, code)
    assert words in answer["message"]


def test_an_order_must_be_small_and_say_that_it_is_json(server):
    assert server.request("/tables", b" " * (limits.MAX_MESSAGE_BYTES + 1))[0] == 413
    assert server.request("/tables", {"seats": TWO}, "text/plain")[0] == 415


def test_a_full_server_refuses_a_table_until_a_game_ends(own_server):
    server = own_server("--max-tables", 1).start()
    player = server.visit(server.open_table(None, None)["seats"][0])
    status, answer = server.request("/tables", {"seats": TWO})
    assert (status, answer["code"], answer["facts"]) == (503, "too-many-tables", {"limit": 1})
    assert player.ask("leave") == {"type": "done"}
    assert server.request("/tables", {"seats": TWO})[0] == 201


def test_an_allowance_fills_again_at_its_rate_and_never_above_its_burst(monkeypatch):
    def spendable():
        for count in range(10):
            try:
                allowance.spend()
            except limits.RefusedError:
                return count
        return None

    now = 0
    monkeypatch.setattr(limits.time, "monotonic", lambda: now)
    allowance = limits.Allowance(burst=5, rate=2)
    assert spendable() == 5
    now = 1
    assert spendable() == 2
    now = 100
    assert spendable() == 5
