"""Every word counts, the engine's wording reads back, and an error's advice is accepted."""

import random
import re

import pytest

import dwarven_smithy as ds
from dwarven_smithy._cli.main import main
from sentences.kit import Author, readings
from support import CARDS, guild, rules_with


def drawn(seed, count):
    author = Author(random.Random(seed))
    return [author.sentence() for _ in range(count)]


def faults(*sentences):
    """The message for each one that is refused, by its number."""
    try:
        readings(*sentences)
    except ds.CardTableError as error:
        return {int(fault.card.removeprefix("pupil")): fault.message for fault in error.faults}
    return {}


@pytest.mark.slow
def test_the_engines_wording_reads_back_as_the_same_sentence():
    first = readings(*drawn(0, 150))
    again = readings(*(sentence.wording for sentence in first))
    assert again == first
    assert [sentence.wording for sentence in again] == [sentence.wording for sentence in first]


# Words that the rulings let a writer leave out, or put for each other.
IDLE = {"a", "an", "1", "you", "that", "coin", "coins", "make", "up", "to", "have", "your", "card"}
ALIKE = [
    {"more", "extra"},
    {"gain", "score"},
    {"give", "pay"},
    {"each", "every", "a"},
    {"cards", "resources"},
]


def changed(wording, chance):
    words = wording.lower().removesuffix(".").split()
    at = chance.randrange(len(words))
    word = words[at].rstrip(",")
    others = [
        "not",
        "rival",
        "their",
        "gem",
        "or",
        "and",
        "lose",
        "market",
        "if",
        "4",
        "each",
        "more",
    ]
    ways = [
        [other]
        for other in others
        if other != word.removesuffix("s") and not any({word, other} <= s for s in ALIKE)
    ]
    ways += [
        [word, "twice"],
        [f"{word}x"],
        [f"{word}*"],
        [f"{word}?"],
        *([[]] if word not in IDLE else []),
    ]
    if word.isdecimal():
        ways = [
            [way.format(word)]
            for way in (
                "-{}",
                "\u2013{}",
                "\u2212 {}",
                ".{}",
                "{}0",
                "{}.5",
                "{}%",
                "{}+",
                "{}\u00b2",
                "~{}",
            )
        ]
    return " ".join([*words[:at], *chance.choice(ways), *words[at + 1 :]])


@pytest.mark.slow
def test_changing_a_word_sign_or_digit_changes_the_reading_or_is_refused():
    chance = random.Random(1)
    sentences = readings(*drawn(1, 60)) * 5
    texts = [changed(sentence.wording, chance) for sentence in sentences]
    refused = faults(*texts)
    kept = [n for n in range(len(texts)) if n not in refused]
    pairs = zip(kept, readings(*(texts[n] for n in kept)), strict=True)
    assert [texts[n] for n, reading in pairs if reading == sentences[n]] == []
    assert 0 < len(kept) < len(texts)


@pytest.mark.parametrize(
    ("typed", "usual"),
    [
        (
            "Every other time you sell a gem, put it into your hand",
            "Every second time you sell a gem, take it into your hand",
        ),
        (
            "After an opponent buys a gem, they lose 1 coin",
            "When a rival buys a gem, that rival loses 1 coin",
        ),
        (
            "Up to two times per round: as an action, gain +2",
            "Twice a round, as an action, gain 2 coins",
        ),
        (
            "As an action, gain 2 coins but lose 1 coin!",
            "As an action, gain 2 coins and lose 1 coin",
        ),
        (
            "Each turn, you may pay 1 coin. If you do, draw a card",
            "As your turn begins, you may pay 1 coin to draw 1 card",
        ),
        (
            "When you sell a gem,\ngain 1 coin (once a turn)",
            "Once a turn, when you sell a gem, gain 1 coin",
        ),
        (
            "The first time each turn you buy a gem, a metal or a rune, refine it",
            "The first time each turn that you buy a gem or metal or Rune, refine it",
        ),
    ],
)
def test_everyday_wording(typed, usual):
    assert readings(typed)[0].wording == f"{usual}."


@pytest.mark.parametrize(
    ("sentence", "cause"),
    [
        ("As an action, gain 1 coin and draw a card or lose 1 coin", "keep to 'and' or to 'or'"),
        ("As an action, gain 1 coin or each rival loses 1 coin", "one subject"),
        ("As an action, draw 0 cards", "0 is for coins only"),
        ("As an action, gain 0,500 coins", "whole"),
        ("As an action, if you have a gem, gain 1 coin", "say where"),
        ("As an action, gain 1 coin for each different card in your hand", "secret"),
        ("At the end, score 1 for each King's item worth 9 or more you have", "secret"),
        ("When a rival sells a gem, discard a card from their hand", "secret"),
        ("As an action, each rival loses 1 coin for each tool", "'you have' or what 'they have'"),
        ("As your turn begins, refine it", "'refine it' needs"),
        ("As an action, refine their workshop", "'when a rival'"),
        ("At the end, each rival loses 2 coins", "only 'score' or 'lose' coins"),
        ("As an action, each rival loses 2 coins and gain 2 coins", "'gains' or 'you gain'"),
        ("Up to 2 times each turn, gain 1 coin", "'Up to 2 times, as your turn begins, gain"),
        ("As an action, put an extra turn", "word 'extra'"),
        ("As an action, return 2 coins from each rival", "word 'coins'"),
        ("When you sell a gem, you may draw a card. If you do, gain 1", "only costs come before"),
        ("As an action, pay 1 coin or discard this to draw a card", "joined by 'and'"),
        ("As an action, if your hand is full and you have no coins, gain 1", "only one condition"),
        ("Once a turn, your gems sell for 1 more", "holds all the time"),
        ("As your turn ends, each rival may draw a card", "only the owner may decline"),
        ("As an action, each rival discards a card", "'from their hand'"),
        ("As an action, look at a rival's hand", '"each rival\'s hand"'),
        ("As an action, look at the top resource and keep 2", "'2'"),
        ("As an action, look at the top 1 resource and keep 2", "looks at only 1"),
        ("As an action, discard 13 cards from your hand to gain 1 coin", "at most 12"),
        ("As an action, " + " or ".join(["gain 1"] * 13), "at most 12"),
    ],
)
def test_an_error_names_the_cause(sentence, cause):
    assert cause in faults(sentence)[0]


@pytest.mark.parametrize(
    "sentence",
    [
        "You may draw 1 resource",
        "As your turn begins, if they have 5 or more coins, each rival loses 1 coin",
        "As your turn begins, each rival loses 1 coin and they draw a card",
        "When any player sells a gem, take 1 coin from them",
        "Up to 2 times each turn, gain 1 coin",
        "When you sell a gem, pay 1 coin to draw a card",
        "When you sell a gem, gain 1 coin and draw a card if you have the most coins",
    ],
)
def test_the_sentences_that_an_error_offers_are_accepted(sentence):
    mends = re.findall(r"'([A-Z][^']+\.)'", faults(sentence)[0])
    assert mends
    assert faults(*mends) == {}


def test_a_word_is_guessed_only_if_the_sentence_then_loads():
    near, useless = faults(
        "As an action, gain 1 coin for each card in your hnd",
        "As an action, gain 1 coin for each gem in your hnd",
    ).values()
    assert "did you mean 'hand'" in near
    assert "hand" not in useless


def test_a_word_that_is_no_slip_gets_no_guess():
    assert "did you mean" not in faults("As an action, gain 1 for each counters in your market")[0]


def test_an_error_quotes_whole_words():
    typed = "when you sell a gem, each rival loses 1 coin and draws 1 resource or refines it too"
    quote = faults(typed.removesuffix(" too"))[0].split("'")[1]
    assert quote.endswith(" ...")
    assert typed.startswith(quote.removesuffix("..."))


def test_an_error_suggests_no_words_that_the_rulings_refuse_there():
    advice = faults("As an action, each rival discards stuff")[0]
    assert ("'down to'" in advice, "'this'" in advice, "your hand" in advice) == (
        True,
        False,
        False,
    )


def test_two_readings_are_refused_with_both():
    odd = guild("gem-or-metal", "item", "iron", 3)
    pupil = guild("pupil", "apprentice", "iron", 0, "When you play a gem or metal, gain 1 coin")
    with pytest.raises(ds.CardTableError, match=r"could mean 'When .*' or 'When .*'"):
        ds.Rules(cards=[*CARDS.values(), odd, pupil])


@pytest.mark.parametrize(
    ("sentence", "options", "why"),
    [
        (
            "Weapons cost you 1 less",
            {"plugins": ["open-market"]},
            "no weapon is ever in the warehouse",
        ),
        ("When you buy an item, gain 1 coin", {}, "no item is ever bought"),
        ("When you buy a gem, gain 1 coin", {"warehouse_size": 0}, "no gem is ever bought"),
        ("When you sell an apprentice, gain 1 coin", {}, "no apprentice is ever sold"),
        ("When you play a runestone, refine it", {}, "no runestone is ever raw"),
        ("When you sell a gem worth 9 or more, gain 1 coin", {}, "no gem of that worth"),
        ("Your tools need 1 rune fewer", {}, "none of those recipes has any rune"),
        ("As an action, if you have 3 or more tools, gain 1 coin", {}, "never more than 2"),
    ],
)
def test_a_sentence_that_can_never_work_is_pointed_out(sentence, options, why):
    with pytest.warns(UserWarning, match=f"'pupil'.*can never work.*{why}"):
        rules_with(sentence, **options)


@pytest.mark.filterwarnings("error")
def test_the_same_sentences_pass_where_the_rules_let_them_work():
    rules_with("When you buy an item, gain 1 coin", plugins=["open-market"])
    rules_with("As an action, if you have 3 or more tools, gain 1 coin. You may have 1 more tool")


@pytest.mark.slow
def test_the_command_shows_the_engines_wording_only_where_it_differs(tmp_path, capsys):
    rows = [
        'A,apprentice,iron,"Whenever you sell a gem, get 2"',
        'B,apprentice,iron,"As an action, draw a card"',
    ]
    (sheet := tmp_path / "new.csv").write_text("\n".join(["name,kind,recipe,ability", *rows]))
    main(["cards", "--add", str(sheet), "--only-added"])
    shown = re.findall("Read as: (.*)", capsys.readouterr().out)
    assert shown == ["When you sell a gem, gain 2 coins."]
