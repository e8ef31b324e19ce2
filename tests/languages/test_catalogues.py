"""Catalogues as translators save them, plugins' own, and the template."""

import attrs
import polib
import pytest

import dwarven_smithy as ds
from dwarven_smithy import actions, events
from dwarven_smithy._cli.main import main
from dwarven_smithy.plugin import Card, Event, Seen, hookimpl

GAME = ds.new_game(["Ann", "Ben"], seed=1)
GERMAN = r"""# A comment.
#, fuzzy
msgid ""
msgstr ""
"Language: de\n"
"Plural-Forms: nplurals=2; plural=(n != 1);\n"

msgctxt "card"
msgid "Iron"
msgstr "\"Eisen\""

#, fuzzy
#~ msgid "gone"
#~ msgstr "weg"

msgid ""
"{seat} sells {card} "
"for {coins:coin}"
msgstr "{seat} verkauft {card} für {coins:coin}"

msgid "{count} coin"
msgid_plural "{count} coins"
msgstr[0] "{count} Münze"
msgstr[1] "{count} Münzen"

#, python-brace-format, fuzzy
msgctxt "action"
msgid "end the action phase"
msgstr "ein Entwurf"

msgctxt "card"
msgid "Ruby"
msgstr ""
"""
SALE = events.Sold(seat=0, card="iron", coins=2)


def saved(folder, text, encoding="utf-8", name="de.po"):
    path = folder / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.encode(encoding))
    return path


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (GERMAN, "utf-8"),
        (GERMAN.replace("\n", " \r\n"), "utf-8-sig"),
        (GERMAN.replace("\n\n", "\n").strip(), "utf-8"),
        (GERMAN.replace("\n", "\r"), "utf-8"),
        (GERMAN, "utf-16"),
        (GERMAN.replace("# A comment.", "# -----\n#####\n#\n#. x\n#: a.py:1\n#~| x"), "utf-8"),
    ],
    ids=["clean", "windows", "dense", "old-mac", "powershell", "comments"],
)
def test_a_translators_own_file_is_read_and_the_rest_is_english(tmp_path, text, encoding):
    path = saved(tmp_path, text, encoding)
    assert ds.describe(SALE, GAME, language=path) == 'Ann verkauft "Eisen" für 2 Münzen.'
    assert ds.describe(actions.End(), GAME, language=path) == "End the action phase"
    assert ds.describe("ruby", GAME, language=path).startswith("Ruby")


def test_an_edit_shows_at_once(tmp_path):
    for name in ("Eisen", "Roheisen"):
        path = saved(tmp_path, GERMAN.replace("Eisen", name))
        assert name in ds.describe(SALE, GAME, language=path)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('msgid "Iron"', "msgid Iron", "line 9: begin and end its text with a straight"),
        ('msgid "Iron"', "msgid “Iron”", "line 9: begin and end its text with a straight"),
        ('msgid "Iron"', 'msgid "Iron" # metal', "line 9: begin and end its text"),
        ('msgid "Iron"', 'msgid"Iron"', "line 9: begin it with msgctxt"),
        ('msgid "Iron"', 'msgdi "Iron"', "line 9: begin it with msgctxt"),
        ('msgid "Iron"\n', "", "line 9: an entry is msgctxt"),
        ("# A comment.", "#-----", "line 1: put a space after the comment's '#'"),
        ("#, python", "#,python", "line 26: put a space after the comment's '#,'"),
        ("#, python", "#| python", "line 26: delete this comment"),
        (r"\"Eisen", r"\Eisen", "line 10: write a backslash as"),
        (r"\"Eisen", '"Eisen', 'line 10: end the text with ", and write a " inside it'),
        ("verkauft {card}", "verkauft {karte}", "line 19: the translation of '{seat} sells"),
        ("verkauft {card}", "verkauft {karte}", "write {card}, {coins} or {seat} instead"),
        ('msgstr[1] "{count} Münzen"', "", "must have just msgstr[0] and msgstr[1]"),
        ("msgstr[1]", "msgstr[2]", "line 23: the translation of '{count} coin' must have just"),
        ("(n != 1)", "EXPRESSION", "line 6: Plural-Forms"),
        ("(n != 1)", "1 / (n - 7)", "line 6: Plural-Forms"),
        ("(n != 1)", "n", "line 6: Plural-Forms"),
        ("Eisen", "Ei\0sen", "null character"),
        ("# A comment.", "#" * 9_000_000, "larger than 8 MiB"),
    ],
    ids=lambda text: text[:16],
)
def test_a_fault_is_named_with_its_place(tmp_path, old, new, cause):
    with pytest.raises(ds.SmithyError) as caught:
        ds.describe(SALE, GAME, language=saved(tmp_path, GERMAN.replace(old, new)))
    assert caught.value.code == "bad-catalogue"
    assert "de.po" in str(caught.value)
    assert cause in str(caught.value)


def test_another_encoding_and_a_missing_file_are_refused(tmp_path):
    with pytest.raises(ds.SmithyError, match="line 19: the file must be saved as UTF-8"):
        ds.describe(SALE, GAME, language=saved(tmp_path, GERMAN, "cp1252"))
    with pytest.raises(ds.SmithyError, match="No such file"):
        ds.describe(SALE, GAME, language=tmp_path / "fr.po")


@attrs.frozen(kw_only=True)
class Sang(Event):
    seen_by = Seen.EVERYONE
    says = "{seat} sings {verses} verses"
    verses: int


def plugin(own_name, folder, *declared):
    class Inn:
        name = own_name
        catalogues = folder

        @hookimpl
        def smithy_cards(self):
            yield Card(name="Bow", kind="item", recipe="iron")

        @hookimpl
        def smithy_events(self):
            return declared

    return Inn()


def test_each_plugin_words_its_own_things_with_its_own_plurals(tmp_path):
    header = 'msgid ""\nmsgstr "Plural-Forms: nplurals=3; plural=(n==1 ? 0 : n<5 ? 1 : 2);"\n'
    song = f'msgid "{Sang.says}"\nmsgid_plural "{Sang.says}"\n' + "".join(
        f'msgstr[{n}] "{{seat}} zpívá {{verses}} {word}"\n'
        for n, word in enumerate(("sloku", "sloky", "slok"))
    )
    bow = 'msgctxt "card"\nmsgid "Bow"\nmsgstr "{}"\n'.format
    saved(tmp_path, header + song + bow("Smyčec"), name="inn/cs.po")
    saved(tmp_path, bow("Luk"), name="hunt/cs/LC_MESSAGES/hunt.po")
    plugins = [plugin("inn", tmp_path / "inn", Sang), plugin("hunt", str(tmp_path / "hunt"))]
    game = ds.new_game(["Ann", "Ben"], seed=1, rules=ds.Rules(plugins=plugins))
    songs = [ds.describe(Sang(seat=0, verses=n), game, language="cs") for n in (1, 3, 5)]
    assert songs == ["Ann zpívá 1 sloku.", "Ann zpívá 3 sloky.", "Ann zpívá 5 slok."]
    assert ds.describe("inn:bow", game, language="cs").startswith("Smyčec: předmět")
    assert ds.describe("hunt:bow", game, language="cs").startswith("Luk: předmět")


def test_a_plugin_is_blamed_for_its_catalogue(tmp_path):
    saved(tmp_path, "nonsense", name="inn/cs.po")
    for folder in ("inn", "absent"):
        game = ds.new_game(2, seed=1, rules=ds.Rules(plugins=[plugin("inn", tmp_path / folder)]))
        with pytest.raises(ds.PluginError) as caught:
            ds.describe(SALE, game, language="cs")
        assert (caught.value.code, caught.value.plugin) == ("bad-catalogue", "inn")


def template(capsys, *arguments):
    assert main(["template", *arguments]) == 0
    return capsys.readouterr().out


def test_a_filled_template_translates_everything(tmp_path, capsys):
    text = template(capsys, "--plugin", "open-market")
    assert polib.pofile(text).translated_entries() == []
    header, body = text.split("\n\n", 1)
    for keyword in ("msgstr", "msgstr[0]", "msgstr[1]"):
        body = body.replace(f'{keyword} ""', f'{keyword} "bla"')
    path = str(saved(tmp_path, f"{header}\n\n{body}"))
    assert template(capsys, "--plugin", "open-market", "--missing", path).count("msgid") == 1


def test_a_plugins_template_has_only_what_it_adds(capsys):
    text = template(capsys, "--plugin", "first-apprentice", "--only", "first-apprentice")
    assert 'msgctxt "card"\nmsgid "Sweeper"\nmsgstr ""' in text
    assert 'msgid_plural "Once a turn, gain {coins} when' in text
    assert text.count("msgid ") == 4
    assert main(["template", "--only", "first-apprentice"]) == 1
    assert "add it with --plugin" in capsys.readouterr().err


def test_what_a_table_lacks_is_listed_with_the_languages_plurals(tmp_path, capsys):
    mule = ds.Card(
        name="Mule", kind="item", value=3, recipe="iron", text="Kicks.", extra={"name:cs": "Mezek"}
    )
    ds.save_cards([*GAME.rules.cards.values(), mule], tmp_path / "cards.csv")
    text = template(capsys, "--cards", str(tmp_path / "cards.csv"), "--missing", "cs")
    assert "nplurals=3" in text
    assert text.split("\n\n")[1:] == ['msgid "Kicks."\nmsgstr ""\n']


@pytest.mark.parametrize(("name", "asked"), [("pt_BR", "pt-BR"), ("sr@latin", "sr@latin")])
def test_a_column_may_name_its_language_as_gettext_does(name, asked):
    jet = ds.Card(name="Jet", kind="gem", extra={f"name:{name}": "Gagat"})
    state = ds.new_game(2, rules=ds.Rules(cards=[*ds.Rules().cards.values(), jet]))
    assert ds.describe("jet", state, language=asked).startswith("Gagat")


def test_a_template_leaves_an_unknown_languages_plurals_to_the_translator(capsys):
    assert "plural=EXPRESSION" in template(capsys, "--missing", "lt")
