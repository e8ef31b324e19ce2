"""The app has words of its own in two languages, and none of the game's."""

import json
import re
from pathlib import Path

import pytest

import dwarven_smithy as ds
from dwarven_smithy import drawing

PACKAGE = Path(__file__).parents[1] / "src" / "online_table"
ENGLISH, CZECH = (
    json.loads((PACKAGE / "static" / "words" / f"{tag}.json").read_text("utf-8"))
    for tag in ("en", "cs")
)


def source(*suffixes):
    paths = [path for path in PACKAGE.rglob("*") if path.suffix in suffixes]
    return "\n".join(path.read_text("utf-8") for path in paths)


def test_both_languages_have_the_same_messages_and_placeholders():
    def placeholders(words):
        return {key: sorted(re.findall(r"{\w+}", text)) for key, text in words.items()}

    assert placeholders(CZECH) == placeholders(ENGLISH)


def test_all_that_is_said_or_refused_has_words():
    said = re.findall(r'\bsay\("([\w.-]+)"', source(".js"))
    codes = re.findall(r'RefusedError\(\s*"([\w-]+)"', source(".py"))
    assert len(said) > 40
    assert set(said) <= ENGLISH.keys()
    assert {f"refused.{code}" for code in codes} == {k for k in ENGLISH if k.startswith("refused.")}


@pytest.mark.parametrize("language", ["en", "cs"])
@pytest.mark.parametrize("edition", ds.editions())
def test_no_card_plugin_or_sentence_of_the_game_is_in_the_app(edition, language):
    rules = ds.Rules.edition(edition, plugins=["open-market"])
    names = drawing.labels(rules, language=language)["cards"]
    sections = drawing.rules_in_brief(rules, language=language)
    sentences = [entry["text"] for section in sections for entry in section["entries"]]
    text = source(".py", ".js", ".json", ".html", ".css")
    phrases = [*names, *names.values(), *sentences, *ds.installed_plugins()]
    found = [each for each in phrases if each in text]
    assert [each for each in found if re.search(rf"(?<![\w-]){re.escape(each)}\b", text)] == []


def test_nothing_is_fetched_from_elsewhere():
    assert not re.search(r"(https?:)?//\w+\.\w", source(".js", ".html", ".css"))
