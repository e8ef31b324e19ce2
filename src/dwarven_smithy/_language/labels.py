"""The game's fixed texts for an app: its labels, and the rules in brief."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any

from dwarven_smithy._base.words import printable
from dwarven_smithy._build.rules import rules_or_default
from dwarven_smithy._engine.book.rulebook import BareRules, registry_of, rulebook_of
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


def labels(rules: BareRules, *, language: Language = "en") -> dict[str, dict[str, str]]:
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
        "kinds": _each(registry_of(rules).kinds, words.name),
        "zones": _each(registry_of(rules).zones, words.zone),
        "phases": _each(rulebook_of(rules).phase_names, words.phase),
        "teams": _each(registry_of(rules).team_names, words.team),
        "plugins": _each((plugin.name for plugin in rules.plugins), words.plugin),
        "statuses": _each(_STATUSES, lambda status: words.text(_STATUSES[status])),
        "variants": _each(("starter", "full"), words.variant),
        "words": _each(_WORDS, lambda word: words.word("word", word)),
        "languages": _each(shipped_languages(rules.plugins), lambda tag: _own_name(tag, rules)),
    }


def _each(names: Iterable[str], label: Callable[[str], str]) -> dict[str, str]:
    return {name: printable(label(name)) for name in names}


def _own_name(tag: str, rules: BareRules) -> str:
    english = marked("English", "the name of this language")
    return Wording(rules, tag).find(english, "the name of this language") or (
        english if tag == "en" else tag
    )


def rules_in_brief(rules: BareRules, *, language: Language = "en") -> list[dict[str, Any]]:
    """How to play, on one screen, as plain text that is ready for `json.dumps`.

    Each section has a ``heading`` and ``entries``. Each entry has a ``text``, and the ``term`` that
    it explains, which may be empty. The first section is the aim, and each plugin has its own.
    """
    words = Wording(rules_or_default(rules), language)
    rules = words.rules
    aim = words.text(
        "You are a smith, and the richest smith wins. Play metals and gems to your workshop, where "
        "they are refined by your next turn. Craft a recipe with them, and a turn later it pays."
    )
    ending = words.plural(
        "When a deck runs out, or someone has {count} King's item, the last round begins.",
        "When a deck runs out, or someone has {count} King's items, the last round begins.",
        rules.kings_items_to_end,
    )
    scoring = words.text(
        "Coins and King's items score. Unfinished crafts and other cards do not, "
        "unless they say so."
    )
    sections = [
        _section(words.text("The aim"), {"": aim}),
        _section(words.text("A turn"), _turn(words)),
        _section(words.text("Actions"), _actions(words)),
        _section(words.text("The end"), {"": f"{ending} {scoring}"}),
    ]
    for plugin in rules.plugins:
        says = str(getattr(plugin, "says", ""))
        text = words.find(says, author=plugin.name) or says or words.text("See its own manual.")
        sections.append(
            _section(words.text("With {plugin}", plugin=words.plugin(plugin.name)), {"": text})
        )
    return sections


def _section(heading: str, texts: dict[str, str]) -> dict[str, Any]:
    entries = [{"term": printable(term), "text": printable(text)} for term, text in texts.items()]
    return {"heading": printable(heading), "entries": entries}


def _turn(words: Wording) -> dict[str, str]:
    rules = words.rules
    return {
        words.word("phase", "Refine"): words.text(
            "Raw metals and gems in your workshop become refined. Runestones are never raw."
        ),
        words.word("phase", "Complete"): words.text(
            "Last turn's crafts complete. An item is sold for its value. A King's item scores at "
            "the end. An apprentice (at most {apprentices}) or a kept tool (at most {tools}) "
            "changes the rules for you.",
            apprentices=rules.apprentice_limit,
            tools=rules.tool_limit,
        ),
        words.word("phase", "Act"): words.text("Take as many actions as you like, then end."),
        words.word("phase", "Draw"): words.plural(
            "Draw up to {count} card, until you hold {hand}: resources, or guild cards, which have "
            "recipes. Empty your hand to draw more.",
            "Draw up to {count} cards, until you hold {hand}: resources, or guild cards, which "
            "have recipes. Empty your hand to draw more.",
            rules.draw_limit,
            hand=rules.hand_limit,
        ),
    }


def _actions(words: Wording) -> dict[str, str]:
    return {
        words.text("Play"): words.text(
            "Put a card from your hand in your workshop or market. Metals and gems arrive raw."
        ),
        words.text("Craft"): words.text(
            "Stack a guild card on the refined resources of its recipe, in your workshop."
        ),
        words.text("Sell"): words.text(
            "Sell a resource from your market to the warehouse, which everyone buys from."
        ),
        words.text("Buy"): words.text("Buy a resource from the warehouse. It arrives raw."),
        words.text("Move"): words.text(
            "Move a card between your market and workshop. Swap two when both are full."
        ),
        words.text("Discard"): words.text("Throw away a card from your market, to make room."),
    }
