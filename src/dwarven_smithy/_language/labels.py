"""The game's own words for an app's labels."""

from __future__ import annotations

from collections.abc import Callable, Iterable

from dwarven_smithy._base.words import printable
from dwarven_smithy._build.rules import rules_or_default
from dwarven_smithy._engine import (
    Ruleset,
    kinds_by_name,
    team_names,
    turn_phases,
    zones_by_name,
)
from dwarven_smithy._language.catalogues import Language, shipped_languages
from dwarven_smithy._language.wording import Wording, marked

_STATUSES = {
    "ready": marked("ready"),
    "refining": marked("ready once refined"),
    "to-place": marked("to be placed in the workshop"),
    "missing": marked("missing"),
}
_WORDS = (
    *(marked("coins", "word"), marked("price", "word"), marked("value", "word")),
    *(marked("recipe", "word"), marked("raw", "word"), marked("refined", "word")),
    *(marked("score", "word"), marked("turn", "word"), marked("last round", "word")),
    *(marked("face down", "word"), marked("crafting", "word"), marked("winner", "word")),
)


def labels(rules: Ruleset, *, language: Language = "en") -> dict[str, dict[str, str]]:
    """Plain text for each name that a view can hold, ready for `json.dumps`.

    The groups are ``cards``, ``kinds``, ``zones``, ``phases``, ``teams``, ``plugins``,
    ``statuses`` (of a quote) and ``variants``;
    ``words``, such as ``"coins"`` and ``"raw"``; and ``languages``, each in its
    own words, by tag.
    """
    words = Wording(rules_or_default(rules), language)
    rules = words.rules
    return {
        "cards": _each(rules.cards, words.card),
        "kinds": _each(kinds_by_name(rules), words.name),
        "zones": _each(zones_by_name(rules), words.zone),
        "phases": _each(turn_phases(rules), words.phase),
        "teams": _each(team_names(rules), words.team),
        "plugins": _each((plugin.name for plugin in rules.plugins), words.plugin),
        "statuses": _each(_STATUSES, lambda status: words.text(_STATUSES[status])),
        "variants": _each(("starter", "full"), words.variant),
        "words": _each(_WORDS, lambda word: words.word("word", word)),
        "languages": _each(shipped_languages(rules.plugins), lambda tag: _own_name(tag, rules)),
    }


def _each(names: Iterable[str], label: Callable[[str], str]) -> dict[str, str]:
    return {name: printable(label(name)) for name in names}


def _own_name(tag: str, rules: Ruleset) -> str:
    english = marked("English", "the name of this language")
    return Wording(rules, tag).find(english, "the name of this language") or (
        english if tag == "en" else tag
    )
