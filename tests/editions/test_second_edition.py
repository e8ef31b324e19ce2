"""The second edition's cards, and how they live beside the first's and beside plugins."""

import json
import pickle
import sys
import warnings
import zlib
from collections import Counter, defaultdict
from pathlib import Path

import attrs
import pytest

import dwarven_smithy as ds
from dwarven_smithy._content.editions import EDITIONS
from dwarven_smithy._records.cards import COLUMNS
from dwarven_smithy.plugin import Ability, Action, Offer, Score, hookimpl
from dwarven_smithy.testing import arrange, next_turn, play
from support import CARDS, guild, random_game, random_match, refusal

FIXTURES = Path(__file__).parents[1] / "fixtures"
SECOND = ds.Rules.edition(2)
FAIR = ds.Rules.edition(2, plugins=["fair-start"])


def test_it_has_the_published_counts_and_equal_turns():
    counts = Counter()
    for card in SECOND.cards.values():
        counts[card.set if card.recipe else "resources"] += card.copies
    assert counts == {"resources": 116, "core": 33, "starter": 18, "full": 27}
    assert ds.Rules(cards=SECOND.cards, last_round="equal-turns") == SECOND


@pytest.mark.parametrize("variant", ["starter", "full"])
def test_every_kings_item_shares_its_recipe_with_two_copies_5_or_more_apart(variant):
    by_recipe = defaultdict(list)
    for card in SECOND.cards.values():
        if card.kind == "kings-item" and card.set in ("core", variant):
            by_recipe[card.recipe] += [card.value] * card.copies
    assert by_recipe
    for values in by_recipe.values():
        assert all(sum(abs(value - other) >= 5 for other in values) >= 2 for value in values)


def test_the_starter_variant_adds_no_action_or_decision():
    game = random_game(SECOND.replace(variant="starter"), 3, seed=1)
    assert {type(action).__module__ for _, action in game if action} == {ds.actions.End.__module__}


def test_its_rules_print_and_pickle():
    assert (repr(SECOND), repr(ds.Rules.edition(1))) == ("Rules()", "Rules.edition(1)")
    assert pickle.loads(pickle.dumps(ds.Rules.edition(1))) == ds.Rules.edition(1) != SECOND
    changed = FAIR.replace(variant="starter", last_round="one-more-turn")
    assert eval(repr(changed), {"Rules": ds.Rules}) == changed
    assert pickle.loads(pickle.dumps(changed)) == changed
    assert repr(ds.loads(ds.dumps(ds.new_game(2, rules=SECOND))).rules) == repr(SECOND)


def test_a_record_names_the_edition_in_place_of_its_cards():
    match = random_match(FAIR, 3, seed=1, moves=60)
    assert "\nedition: 2\n" in match.record()
    assert "card" not in match.record().partition("\n\n")[0]
    assert ds.Match.from_record(match.record()).state == match.state
    with pytest.raises(ds.RecordError, match="edition 3"):
        ds.Match.from_record(match.record().replace("edition: 2", "edition: 3"))


def test_its_table_is_exported_and_read_back_without_a_warning(tmp_path):
    ds.save_cards(SECOND.cards, tmp_path / "cards.csv")
    with warnings.catch_warnings(action="error"):
        cards = ds.load_cards(tmp_path / "cards.csv", plugins=[])
    assert ds.Rules.edition(2, cards=cards).cards == SECOND.cards


def test_a_kings_items_bonus_on_another_card_gets_a_warning(tmp_path):
    pupil = guild("pupil", "apprentice", "iron", ability="tribute tools 2")
    ds.save_cards([*CARDS.values(), pupil], tmp_path / "cards.csv")
    with pytest.warns(UserWarning, match="it is a King's item's bonus"):
        ds.load_cards(tmp_path / "cards.csv")


def test_its_own_action_is_saved_and_read_without_rules():
    action = ds.parse_action("rummage for ruby", SECOND)
    assert ds.loads(ds.dumps(action)) == action


def test_its_saves_are_checked_as_strictly_as_the_first_editions():
    for rules in (SECOND, FAIR):
        save = json.loads(ds.dumps(ds.new_game(2, seed=1, rules=rules)))
        save["state"]["pending"][0]["seat"] = 1
        with pytest.raises(ds.SaveError, match="does not fit the act phase"):
            ds.loads(json.dumps(save))


@attrs.frozen
class Rummage(Action):
    notation = "rummage for {card}"
    card: ds.plugin.CardId


@attrs.frozen
class Stipend(Ability):
    coins: int

    def effects(self):
        yield Score("pension", lambda position, owner: self.coins)


@attrs.frozen
class GossipColumn(Stipend):
    pass


class Older:
    """It has words that the second edition took later."""

    name = "older"

    @hookimpl
    def smithy_abilities(self):
        return Stipend, GossipColumn


class Rummaging:
    name = "rummaging"

    @hookimpl
    def smithy_actions(self):
        yield Offer(Rummage, lambda position, seat: [], lambda game, seat, action: None)


@pytest.mark.parametrize("ability", ["stipend 7", "gossip column 7"])
def test_a_plugins_ability_keeps_its_word(ability):
    pupil = guild("pupil", "apprentice", "iron", ability=ability)
    rules = ds.Rules(cards=[*CARDS.values(), pupil], plugins=[Older])
    assert ds.result(next_turn(arrange(rules, apprentices="pupil", turns_left=0))).scores[0] == 22


def test_it_does_so_even_on_a_card_that_is_named_like_the_second_editions():
    brewer = guild("brewer", "apprentice", "gold", ability="stipend 2")
    rules = ds.Rules(cards=[*CARDS.values(), brewer], plugins=[Older])
    state = arrange(rules, apprentices="brewer")
    assert next_turn(state).players[0].coins == 15


def test_the_table_marks_each_word_that_a_plugin_could_take():
    parts = {part for card in SECOND.cards.values() for part in card.ability.split("; ") if part}
    bare = {part.split()[0] for part in parts if not part.startswith("base:")}
    assert bare == {"bonus", "discount", "limit"}


def test_the_editions_own_cards_keep_the_bundled_meaning():
    def after_a_round(rules):
        return next_turn(arrange(rules, apprentices="brewer")).players[0].coins

    assert after_a_round(SECOND.replace(plugins=[Older])) == after_a_round(SECOND) > 15


def test_a_plugin_keeps_its_notation_under_cards_that_do_not_offer_the_bundled_action():
    assert ds.parse_action("rummage for ruby", ds.Rules.edition(1, plugins=[Rummaging])) == Rummage(
        "ruby"
    )


def test_fair_start_pays_by_place_in_the_order_of_play():
    def extra(players, first_player=0, **options):
        state = ds.new_game(players, rules=FAIR.replace(**options), first_player=first_player)
        return [player.coins - 15 for player in state.players]

    assert [extra(n) for n in (2, 3, 4)] == [[0, 1], [0, 1, 3], [0, 1, 2, 4]]
    assert [extra(n, variant="starter") for n in (2, 3, 4)] == [[0, 1], [0, 0, 1], [0, 0, 1, 2]]
    assert extra(4, first_player=3) == [1, 2, 4, 0]
    assert (extra(1, min_players=1), extra(5, max_players=5)) == ([0], [0, 1, 2, 3, 4])


def test_an_installed_plugin_keeps_the_name_fair_start(tmp_path, monkeypatch):
    (tmp_path / "own_start.py").write_text("name = 'fair-start'\n")
    (info := tmp_path / "own_start-1.0.dist-info").mkdir()
    (info / "METADATA").write_text("Metadata-Version: 2.1\nName: own_start\nVersion: 1.0\n")
    (info / "entry_points.txt").write_text("[dwarven_smithy]\nfair-start = own_start\n")
    monkeypatch.syspath_prepend(tmp_path)
    assert ds.Rules(plugins=["fair-start"]).plugins == (sys.modules.pop("own_start"),)
    assert ds.installed_plugins().count("fair-start") == 1


def test_its_table_never_changes():
    rows = [[getattr(card, column) for column in COLUMNS] for card in EDITIONS[2].cards.values()]
    assert zlib.crc32(json.dumps(rows).encode()) == 4142459348


def test_a_stored_game_with_charges_and_spent_abilities_goes_on():
    state = ds.loads((FIXTURES / "second_edition_state.json").read_text("utf-8"))
    assert state.rules == FAIR
    assert [(c.card, c.count) for c in ds.view(state, None).counters] == [("scrounger", 1)]
    assert refusal(state, "rummage for gold").code == "already-used"
    assert ds.view(play(state, "end"), None).phase == "draw"
