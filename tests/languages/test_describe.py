"""`describe` in each language, and errors as data."""

import json
import pickle
from concurrent.futures import ThreadPoolExecutor

import attrs
import pytest

import dwarven_smithy as ds
from dwarven_smithy import actions, events
from dwarven_smithy.plugin import Prohibition, Refusal, hookimpl
from dwarven_smithy.testing import arrange, play
from languages.kit import words_that_are_not_czech
from support import random_match, refusal, rule_sets

GAME = ds.new_game(["Ann", "Ben"], seed=1, rules=ds.Rules.edition(1))


def both(thing, game=GAME):
    return ds.describe(thing, game), ds.describe(thing, game, language="cs")


@pytest.mark.parametrize(
    ("coins", "english", "czech"),
    [
        (0, "0 coins", "0 mincí"),
        (1, "1 coin", "1 minci"),
        (4, "4 coins", "4 mince"),
        (22, "22 coins", "22 mincí"),
    ],
)
def test_an_amount_has_its_plural(coins, english, czech):
    assert both(events.Sold(seat=0, card="iron", coins=coins)) == (
        f"Ann sells Iron for {english}.",
        f"Ann prodává zdroj Železo za {czech}.",
    )


@pytest.mark.parametrize(
    ("thing", "english", "czech"),
    [
        (actions.Play("iron", "market"), "Play Iron to the market", "Zahrát na trh: Železo"),
        (actions.Sell("raw ruby"), "Sell raw Ruby", "Prodat: Rubín (nezprac.)"),
        (
            actions.Craft("miner", "hand", ("iron", "amber")),
            "Craft Miner from the hand with Amber and Iron",
            "Vycvičit z ruky: Horník (Jantar a Železo)",
        ),
        (
            events.CardMoved(
                seat=0,
                card="iron",
                source="warehouse",
                source_seat=None,
                target="hand",
                target_seat=1,
            ),
            "Iron goes from the warehouse to Ben's hand.",
            "Železo putuje ze společné nabídky do ruky (Ben).",
        ),
        (
            GAME.rules.cards["war-pick"],
            "War Pick: item, weapon, value 8, recipe 2 Iron. Sells to the bank as it completes.",
            "Válečný čakan: předmět, zbraň, hodnota 8, recept 2× Železo. "
            "Po dokončení se prodá do banku.",
        ),
        (ds.view(GAME, 0), "Turn 1: Ann's action phase", "Tah 1: Ann, fáze akcí"),
        (ds.ScoreLine(label="coins", coins=3), "coins", "mince"),
        (
            ds.ScoreLine(label="kings-item", coins=15, card="feast-horn"),
            "Feast Horn",
            "Hodovní roh",
        ),
        (
            ds.ScoreLine(label="pomp", coins=4, card="feast-horn"),
            "Feast Horn bonus",
            "Hodovní roh – prémie",
        ),
        (
            ds.why_not(GAME, actions.Buy("ruby", "market")),
            "The warehouse has no Ruby.",
            "Ve společné nabídce není karta Rubín.",
        ),
        (ds.WrongSeatError("", seat=0, to_act=1), "Ben is to decide.", "Teď rozhoduje Ben."),
        (ds.SaveError("the save is torn"), "The save is torn.", "The save is torn."),
    ],
)
def test_each_kind_of_thing_is_described(thing, english, czech):
    assert both(thing) == (english, czech)


@pytest.mark.parametrize(
    ("holdings", "english", "czech"),
    [
        ({"workshop": "2 iron"}, "ready", "připraveno"),
        ({"workshop": "iron, raw iron"}, "ready once refined", "připraveno po zpracování"),
        ({"market": "2 iron"}, "put 2 Iron in workshop", "do dílny: 2× Železo"),
        ({"workshop": "iron"}, "missing Iron", "chybí Železo"),
    ],
)
def test_a_quote_says_how_near_its_recipe_is(holdings, english, czech):
    assert both(ds.view(arrange(GAME.rules, **holdings), 0).quote("anvil")) == (english, czech)


def test_a_card_may_be_given_by_its_id():
    assert both("anvil") == both(GAME.rules.cards["anvil"])
    with pytest.raises(ds.SmithyError) as caught:
        ds.describe("anvel", GAME)
    assert caught.value.code == "not-an-event"


@pytest.mark.parametrize(
    ("language", "start"),
    [("CS", "Kovadlina"), ("cs_CZ", "Kovadlina"), ("de", "Anvil"), ("en-GB", "Anvil")],
)
def test_a_tag_finds_its_nearest_language(language, start):
    assert ds.describe("anvil", GAME, language=language).startswith(start)


@pytest.mark.parametrize(
    "language", ["", "../cs", "cs.po", "c" * 10_000, None, 5, ["cs"]], ids=type
)
def test_what_is_no_tag_is_refused(language):
    with pytest.raises(ds.SmithyError) as caught:
        ds.describe("anvil", GAME, language=language)
    assert caught.value.code == "bad-language"


def test_two_languages_are_served_at_once():
    languages = ["en", "cs"] * 200
    with ThreadPoolExecutor(8) as pool:
        told = pool.map(lambda tag: ds.describe(actions.End(), GAME, language=tag), languages)
    assert list(told) == ["End the action phase", "Ukončit fázi akcí"] * 200


def test_a_name_is_never_taken_for_a_placeholder():
    game = ds.new_game(["{card} {coins:coin}", "Ben"], seed=1)
    for told in both(events.Sold(seat=0, card="iron", coins=2), game):
        assert told.startswith("{card} {coins:coin} ")


def test_a_cards_own_columns_come_first_and_its_abilities_speak_for_it():
    extra = {"Name:CS": "Mezek", "text:cs": "Unese víc.", "name:de": "Maultier"}
    mule = ds.Card(name="Mule", kind="tool", recipe="iron", ability="limit hand 1", extra=extra)
    vice = ds.Card(name="Vice", kind="tool", recipe="iron", ability="discount iron; survey 2")
    game = ds.new_game(2, seed=1, rules=ds.Rules(cards=[*GAME.rules.cards.values(), mule, vice]))
    for state in (game, ds.loads(ds.dumps(game)), pickle.loads(pickle.dumps(game))):
        assert both("mule", state)[1] == "Mezek: nástroj, recept Železo. Unese víc."
        assert both("vice", state)[1].startswith("Vice: nástroj")
        assert "o 1 železo méně. Na začátku" in both("vice", state)[1]
        assert "na 2 vrchní karty" in both("vice", state)[1]
    assert ds.describe("mule", game, language="de").startswith("Maultier: tool")


@pytest.mark.parametrize("rules", rule_sets()[::2], ids=["base", "plugins"])
def test_all_of_a_game_is_said_in_czech(rules):
    match = random_match(rules, 3, seed=3, moves=250)
    things = set(match.events())
    for revision in range(0, match.revision, 10):
        state = match.state_at(revision)
        view = ds.view(state, state.to_act)
        things.update(view.actions)
        things.update(error for _, error in view.unavailable())
        assert len(set(both(view.pending[0], view))) == 2
    for thing in things:
        english, czech = both(thing, match.state)
        assert czech != english
        assert "{" not in english + czech
        assert not words_that_are_not_czech(czech)


def forbidding(reason):
    @attrs.frozen
    class Sabbath:
        name = "sabbath"

        @hookimpl
        def smithy_prohibitions(self):
            yield Prohibition(actions.Sell, lambda position, seat, action: reason)

    state = arrange(ds.Rules(plugins=[Sabbath()]), market="iron")
    return refusal(state, "sell iron"), state


def test_a_plugins_refusal_carries_its_code_and_facts():
    reason = Refusal(
        "rest", "{card:card} rests; {who:seat} asks {fine:coin}", card="iron", who=1, fine=2
    )
    assert pickle.loads(pickle.dumps(reason)).facts == reason.facts
    error, state = forbidding(reason)
    assert error.to_data() == {
        "code": "forbidden",
        "message": "iron rests; seat 1 asks 2 coins",
        "facts": {
            "action": "sell iron",
            "plugin": "sabbath",
            "reason": "sabbath:rest",
            "card": "iron",
            "who": 1,
            "fine": 2,
        },
    }
    assert (
        ds.describe(pickle.loads(pickle.dumps(error)), state)
        == "Iron rests; Player 1 asks 2 coins."
    )


def test_a_plain_reason_is_told_as_it_is():
    error, state = forbidding("not on a {holy} day")
    assert error.facts == {"action": actions.Sell("iron"), "plugin": "sabbath"}
    assert both(error, state) == ("Not on a {holy} day.",) * 2


@pytest.mark.parametrize(
    ("code", "template", "facts", "cause"),
    [
        ("It is too dear", "", {}, "starts with a code"),
        ("dear", "it costs {price}", {}, "has no such fact"),
        ("dear", "no", {"action": 1}, "cannot be called 'action'"),
    ],
)
def test_a_wrong_refusal_says_what_is_wrong(code, template, facts, cause):
    with pytest.raises(ValueError, match=cause):
        Refusal(code, template, **facts)


def test_an_error_as_data_has_its_code_facts_and_message():
    error = refusal(
        arrange(GAME.rules, hand="war-pick", workshop="2 iron"),
        "craft war-pick from hand with iron",
    )
    assert error.to_data() == {
        "code": "wrong-payment",
        "message": str(error),
        "facts": {
            "action": "craft war-pick from hand with iron",
            "card": "war-pick",
            "payments": [["iron", "iron"]],
        },
    }
    faults = ds.CardTableError("bad", faults=(ds.CardFault("no", 3, "kind"),)).to_data()["facts"]
    assert faults == {"faults": [{"message": "no", "row": 3, "column": "kind", "card": None}]}


def endless():
    loop = []
    loop.append(loop)
    return loop


@pytest.mark.parametrize(
    "fact",
    [
        object(),
        float("nan"),
        10**5000,
        {10**5000},
        b"\xff",
        "\ud800",
        {(1, 2): {3}},
        endless(),
        actions.End,
    ],
    ids=type,
)
def test_whatever_a_caller_passed_becomes_strict_json_and_a_sentence(fact):
    error = ds.UnknownCardError("no such card", card=fact)
    data = error.to_data()
    assert json.loads(json.dumps(data, allow_nan=False, ensure_ascii=False).encode()) == data
    assert ds.describe(error, GAME, language="cs").endswith("neexistuje.")


def test_an_event_is_told_as_the_views_seat_may_know_it():
    state, (drew, *_) = ds.step(play(arrange(guild_deck="miner"), "end"), actions.Draw("guild"))
    told = [ds.describe(drew, game) for game in (state, *(ds.view(state, n) for n in (0, 1, None)))]
    assert ["Miner" in text for text in told] == [True, True, False, False]


def test_a_result_says_who_won():
    over = ds.Match(["Ann", "Ben"]).resign(0).state
    assert "Ben wins" in ds.describe(ds.result(over), over)
