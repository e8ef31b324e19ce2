"""The shipped Czech is whole, and fits its messages."""

import re
from functools import cache

import pytest

import dwarven_smithy as ds
from dwarven_smithy._language.messages import messages, untranslated
from dwarven_smithy._language.wording import Wording
from dwarven_smithy._records.phrases import placeholders
from grand_bazaar import GrandBazaar
from languages.kit import FILES, entries

each_file = pytest.mark.parametrize("file", FILES, ids=lambda f: "/".join(f.parts[-3:]))


@cache
def shipped_rules():
    """Between them, these have every bundled card and plugin, and the examples' too."""
    return [
        ds.Rules(plugins=["open-market", "first-apprentice", GrandBazaar()]),
        ds.Rules(plugins=[GrandBazaar(sealed_bids=True)]),
        ds.Rules.edition(1, plugins=["fair-start"]),
        ds.Rules(plugins=[GrandBazaar(bids_at_once=True)]),
    ]


@cache
def in_use():
    found = [message for rules in shipped_rules() for message in messages(rules)]
    return {(message.context, message.text): message for message in found}


def test_every_message_has_czech():
    """To see what to add: dwarven-smithy template --missing cs --plugin ..."""
    for rules in shipped_rules():
        assert untranslated(messages(rules), Wording(rules, "cs")) == []


def test_the_games_own_czech_needs_no_plugins_catalogue():
    rules = ds.Rules()
    assert len(messages(rules)) > 400
    assert untranslated(messages(rules), Wording(rules, "cs")) == []


def needless(english, czech):
    """A counted noun brings its own number, and a lack is told beside its card and recipe."""
    if ":counted}" in czech:
        return {"count"}
    return {"card", "needed", "refined"} if " needs {needed} " in english else set()


@each_file
def test_each_translation_has_the_placeholders_of_its_message(file):
    for message, forms in entries(file):
        for form in forms:
            left_out = placeholders(message.text) - placeholders(form)
            assert left_out <= needless(message.text, form), form


@each_file
def test_each_translation_is_for_a_message_that_is_still_used(file):
    keys = [(message.context, message.text) for message, _ in entries(file)]
    assert [key for key in keys if key not in in_use()] == []
    assert len(set(keys)) == len(keys)


@each_file
def test_a_message_that_english_counts_has_czech_plurals(file):
    for message, forms in entries(file):
        used = in_use().get((message.context, message.text), message)
        if used.plural not in ("", used.text):
            assert (message.plural, len(forms)) == (used.plural, 3)


def test_no_two_cards_share_a_czech_name():
    for rules in shipped_rules():
        names = [Wording(rules, "cs").card(id) for id in rules.cards]
        assert len(set(names)) == len(names)


def test_the_numbers_of_a_cards_text_are_those_of_its_english():
    for rules in shipped_rules():
        for card in rules.cards.values():
            czech = Wording(rules, "cs").card_text(card)
            assert set(re.findall(r"\d+", czech)) == set(re.findall(r"\d+", card.text)), czech
