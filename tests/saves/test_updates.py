import json
import random
import statistics

import jsonschema
import pytest

import cookbook
import dwarven_smithy as ds
from dwarven_smithy.testing import arrange
from saves.kit import acted
from support import RULES, eager_choice, random_match, rule_sets, rules_with


def spots(match, seat=0):
    """By each action's notation, the cards that it is tied to."""
    update = match.update(seat)
    return {
        str(ds.read_action(option["action"], match.state.rules)): list(map(tuple, option["cards"]))
        for option in update["actions"] + update["unavailable"]
    }


def cards_in(view, zone, seat):
    if zone in ("warehouse", "discards"):
        return view[zone]
    if zone in ("crafts", "kings-items"):
        return [stack["card"] for stack in view["players"][seat][zone.replace("-", "_")]]
    for shown in (*view["zones"], view["guild_deck"], view["resource_deck"]):
        if (shown["name"], shown["seat"]) == (zone, seat):
            return shown["cards"]
    return view["players"][seat][zone]


@pytest.mark.slow
@pytest.mark.parametrize("rules", rule_sets()[::2], ids=repr)
def test_a_client_plays_from_updates_alone(rules):
    match, chance = ds.Match(2, seed=2, rules=rules), random.Random(2)
    update = match.update(0)
    labels, samples, log = update["rules"]["labels"], {}, match.update(None)["events"]
    while update["waiting"]:
        seat, revision = update["waiting"][0], update["revision"]
        update = match.update(seat, revision)
        view = update["view"]
        assert update["pending"][0]
        assert view["turn"]["phase"] in labels["phases"]
        assert all(zone["name"] in labels["zones"] for zone in view["zones"])
        for option in update["actions"]:
            for card, zone, owner in filter(lambda spot: spot[0], option["cards"]):
                assert card in cards_in(view, zone, owner)
                assert card.removeprefix("raw ") in update["quotes"]
        actions = [ds.read_action(option["action"], rules) for option in update["actions"]]
        assert tuple(actions) == ds.legal_actions(match.state)
        samples[view["pending"][0]["type"]] = update
        match = match.act(seat, eager_choice(actions, chance), revision)
        if match.revision == 120:
            match = match.resign(0)
        update = match.update(None, revision)
        log += update["events"]

    assert log == match.update(None)["events"]
    assert [told["text"] for told in log] == [ds.describe(e, match.state) for e in match.log(None)]
    assert list(map(len, update["scores"])) == list(map(len, ds.result(match.state).breakdown))
    for schema in (ds.json_schema(), ds.json_schema(rules)):
        validator = jsonschema.Draft202012Validator(schema)
        for sample in (*samples.values(), update, ds.Match(2, rules=rules).update(1)):
            validator.validate(sample)


def test_an_update_is_small_and_plain_and_only_the_first_has_the_rules():
    match, chance, sizes = ds.Match(4, seed=1), random.Random(1), []
    for revision in range(150):
        match = match.act(match.state.to_act, eager_choice(ds.legal_actions(match.state), chance))
        update = match.update(match.state.to_act, revision)
        sizes.append(len(json.dumps(update)))
    assert statistics.median(sizes) < 10_000
    assert repr(update) == repr(json.loads(json.dumps(update)))
    assert ("rules" in match.update(0, 0), "rules" in match.update(0)) == (False, True)


def test_an_update_is_the_same_whatever_its_seat_does_not_see():
    state = random_match(rule_sets()[2], 3, 1, moves=150).state
    for seat in (state.to_act, (state.to_act + 1) % 3, None):
        twin = ds.sample_state(ds.view(state, seat), 5)
        assert twin != state
        assert ds.Match(twin).update(seat) == ds.Match(state).update(seat)


def test_events_come_with_their_revision_as_the_seat_is_told_them():
    match = ds.Match(arrange(RULES, market="gold", guild_deck="orb"))
    match = acted(match, "sell gold", "end", "draw guild")
    drew = {"type": "drew", "seat": 0, "deck": "guild"}
    for seat, card in ((0, "orb"), (1, None)):
        (told,) = match.update(seat, since=2)["events"]
        assert (told["revision"], told["event"]) == (3, {**drew, "card": card})
        assert ("Orb" in told["text"]) == (seat == 0)


def test_an_update_tells_what_is_greyed_out_what_a_recipe_lacks_and_whether_undo_works():
    match = ds.Match(arrange(RULES, hand="axe", market="gold", workshop="iron", tools="anvil"))
    update = acted(match, "sell gold").update(0, since=1)
    quote = update["quotes"]["axe"]
    assert (quote["recipe"], quote["status"], quote["missing"]) == (
        ["iron", "ruby"],
        "missing",
        ["ruby"],
    )
    (craft,) = [option for option in update["unavailable"] if option["action"]["type"] == "craft"]
    assert update["reasons"][craft["reason"]]["code"] == "missing-resources"
    assert (update["can_undo"], match.update(0)["can_undo"]) == (True, False)
    assert update["limits"] == {"warehouse": RULES.warehouse_size, "zones": []}


def test_each_action_is_tied_to_the_copy_that_it_takes():
    state = arrange(
        RULES.replace(plugins=["open-market"]),
        hand="iron, nail",
        market="iron",
        workshop="iron, raw iron",
        warehouse="iron",
        others={1: {"market": "iron"}},
    )
    tied = spots(ds.Match(state))
    assert tied["play iron to market"] == [("iron", "hand", 0)]
    assert tied["sell iron"] == tied["move iron to workshop"] == [("iron", "market", 0)]
    assert tied["move raw iron to market"] == [("raw iron", "workshop", 0)]
    assert tied["buy iron to market"] == [("iron", "warehouse", None)]
    assert tied["buy iron from 1 to market"] == [("iron", "market", 1)]
    assert tied["craft nail from hand with iron"] == [("nail", "hand", 0), ("iron", "workshop", 0)]
    assert spots(acted(ds.Match(state), "end"))["draw guild"] == [(None, "guild", None)]


def test_an_abilitys_action_is_tied_to_the_card_that_offers_it():
    state = arrange(rules_with("delve 1"), hand="pupil", apprentices="pupil")
    assert spots(ds.Match(state))["dig"] == [("pupil", "apprentices", 0)]


def test_the_rules_are_sent_as_they_are_played_in_the_readers_language():
    rules = rules_with("limit hand 1", hand_limit=9)
    sent = ds.Match(2, rules=rules).update(0)["rules"]
    texts = {card["id"]: card["text"] for card in sent["cards"]}
    assert (sent["options"]["hand_limit"], texts["pupil"]) == (9, rules.cards["pupil"].text)
    czech = ds.Match(2).update(0, language="cs")
    names = {card["id"]: card["name"] for card in czech["rules"]["cards"]}
    assert (czech["language"], names["iron"]) == ("cs", "Železo")
    assert czech["rules"]["labels"]["zones"]["workshop"].lower() == "dílna"


@pytest.mark.parametrize(
    ("seat", "since", "code"),
    [(2, 0, "no-such-seat"), (0, 1, "no-such-revision"), (0, "0", "no-such-revision")],
)
def test_a_bad_request_for_an_update_has_a_code_and_fits_the_schema(seat, since, code):
    with pytest.raises(ds.SmithyError) as caught:
        ds.Match(2).update(seat, since)
    assert caught.value.code == code
    assert jsonschema.Draft202012Validator(ds.json_schema()).is_valid(caught.value.to_data())


def test_every_definition_of_the_schema_has_a_name_and_a_description():
    definitions = ds.json_schema(rule_sets()[2])["$defs"]
    assert {"PlayAction", "SoldEvent", "GrandBazaarSealAction", "Update"} < definitions.keys()
    for name, definition in definitions.items():
        assert (definition["title"], bool(definition["description"])) == (name, True)


def test_an_update_has_what_plugins_make_of_the_options_cards_teams_and_turns():
    rules = ds.Rules(plugins=cookbook.with_needs("draft", "hard-times", "partners"))
    match = ds.Match(4, seed=1, rules=rules)
    update = match.update(0)
    anvil = next(card for card in update["rules"]["cards"] if card["id"] == "anvil")
    assert update["rules"]["options"]["starting_guild_cards"] == 0
    assert tuple(anvil["recipe"]) == rules.cards["anvil"].recipe != ds.Rules().cards["anvil"].recipe
    assert update["teams"] == {"partners:hill": [0, 2], "partners:deep": [1, 3]}
    assert ds.loads(ds.dumps(match.view(0)), rules=rules) == match.view(0)
    late = ds.Match(arrange(ds.Rules(plugins=cookbook.with_needs("overtime")), turns_left=1))
    assert acted(late, "work late").update(0)["turns_left"] == 2


def test_what_is_kept_between_updates_belongs_to_no_client_and_to_one_language():
    match = ds.Match(2, seed=3)
    view = match.view(0)
    for language in ("en", "cs", "en"):
        update = match.update(0, 0, language=language)
        labels = [ds.describe(action, view, language=language) for action in view.actions]
        assert [option["label"] for option in update["actions"]] == labels
        for card, quote in update["quotes"].items():
            text = ds.describe(view.quote(card), view, language=language)
            assert quote.get("text", text) == text
            quote.clear()
        for option, action in zip(update["actions"], view.actions, strict=True):
            assert ds.read_action(option["action"], view.rules) == action
            option["action"].clear()


def test_the_schema_tells_an_updates_actions_and_events_by_their_types():
    definitions = ds.json_schema()["$defs"]
    assert definitions["Option"]["properties"]["action"] == {"$ref": "#/$defs/Action"}
    assert definitions["LogEntry"]["properties"]["event"] == {"$ref": "#/$defs/Event"}
    assert {"unavailable", "reasons"} <= {*definitions["Update"]["required"]}
    assert "reasons" not in definitions["BriefUpdate"]["properties"]
