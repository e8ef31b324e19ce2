"""Puts together all that a client needs, from what its seat may know and nothing else."""

from __future__ import annotations

import json
from collections.abc import Iterable
from typing import Any
from weakref import WeakKeyDictionary

import attrs

from dwarven_smithy._api import Rules, View
from dwarven_smithy._engine import FREE, Rulebook, adviser_of, rulebook_of
from dwarven_smithy._language.labels import labels
from dwarven_smithy._language.narration import Narrator
from dwarven_smithy._language.primer import rules_in_brief
from dwarven_smithy._match.spots import Spots
from dwarven_smithy._records.actions import BASE_ACTIONS, Action
from dwarven_smithy._records.cards import Piece
from dwarven_smithy._records.events import Event
from dwarven_smithy._records.quotes import Outcome, Quote
from dwarven_smithy._render.layout import is_blank
from dwarven_smithy._saves import update_layout as sent
from dwarven_smithy._saves.layout import MESSAGE_FORMAT
from dwarven_smithy._saves.records import to_json
from dwarven_smithy._saves.rules import saved_card, saved_rules
from dwarven_smithy._saves.strict import unstructure
from dwarven_smithy._saves.views import view_data
from dwarven_smithy.errors import IllegalActionError, SmithyError

# Labels and quotes come up again and again, and read the same in every game of the same rules.
_kept: WeakKeyDictionary[Rulebook, dict[tuple[str, object], Any]] = WeakKeyDictionary()
_MOST_KEPT = 20_000


@attrs.frozen(kw_only=True)
class News:
    """What a match adds to a seat's view."""

    revision: int
    since: int | None
    why_no_undo: SmithyError | None
    log: Iterable[tuple[int, Event]]


def update(view: View, news: News, language: str, *, brief: bool) -> dict[str, Any]:
    """It is put together as plain data, which is several times quicker than through `sent`."""
    teller = _Teller(view, language)
    narrator, book = teller.narrator, rulebook_of(view.rules)
    say, actions = narrator.describe, list(map(teller.option, view.actions))
    named = [Piece(card).card for option in actions for card, *_ in option["cards"] if card]
    in_reach = sorted({*teller.spots.in_reach(), *named} & view.rules.cards.keys())
    data = {
        "format": MESSAGE_FORMAT,
        "type": "update",
        "revision": news.revision,
        "since": news.since,
        "seat": view.seat,
        "language": narrator.tag,
        "view": view_data(view),
        "status": say(view),
        "waiting": view.waiting,
        "pending": [*map(say, view.pending)],
        "memory": ["" if is_blank(kept, view.rules) else say(kept) for kept in view.memory],
        "scores": view.result and [[*map(say, lines)] for lines in view.result.breakdown],
        "limits": {
            "warehouse": view.limit("warehouse"),
            "zones": [view.limit(zone.name, zone.seat) for zone in view.zones],
        },
        "actions": actions,
        "quotes": {card: teller.quote(card) for card in in_reach},
        "can_undo": view.seat is not None and news.why_no_undo is None,
        "events": [
            {"revision": revision, "event": to_json(event, book), "text": say(event)}
            for revision, event in news.log
        ],
    }
    if not brief:
        data["unavailable"], data["reasons"] = teller.unavailable()
    optional = {
        "why_no_undo": say(news.why_no_undo) if news.why_no_undo and not brief else None,
        "turns_left": view.turns_left,
        "teams": dict(view.teams) or None,
        "rules": unstructure(_rules(view.rules, narrator)) if news.since is None else None,
    }
    data.update((key, value) for key, value in optional.items() if value is not None)
    # So that it is made of JSON's own types, and shares nothing with the match.
    plain: dict[str, Any] = json.loads(json.dumps(data, check_circular=False))
    return plain


class _Teller:
    def __init__(self, view: View, language: str) -> None:
        self._view, self._adviser, self._book = view, adviser_of(view), rulebook_of(view.rules)
        self.narrator, self.spots = Narrator(view, language), Spots(view)
        if (kept := _kept.get(self._book)) is None or len(kept) >= _MOST_KEPT:
            kept = _kept[self._book] = {}
        self._kept = kept

    def _shown(self, action: Action, outcome: Outcome = FREE) -> dict[str, Any]:
        key = self.narrator.tag, action
        if (found := self._kept.get(key)) is None:
            found = to_json(action, self._book), self.narrator.describe(action)
            # The label of a plugin's action may name a player.
            if type(action) in BASE_ACTIONS:
                self._kept[key] = found
        return {"action": found[0], "label": found[1], "cards": self.spots.of(action, outcome)}

    def option(self, action: Action) -> dict[str, Any]:
        outcome = self._adviser.outcome(action)
        option = self._shown(action, outcome)
        option["coins"], terms = outcome.coins, []
        if outcome.depends_on:
            option["depends_on"] = outcome.depends_on
        if outcome.coins or outcome.depends_on:
            terms.append(
                self._said(attrs.evolve(outcome, sources=()) if outcome.sources else outcome)
            )
        if consequence := self.narrator.consequence(action, self._view):
            terms.append(consequence)
        if terms:
            option["terms"] = ", ".join(terms)
        return option

    def _said(self, outcome: Outcome) -> str:
        if (found := self._kept.get(key := (self.narrator.tag, outcome))) is None:
            found = self._kept[key] = self.narrator.describe(outcome)
        return str(found)

    def quote(self, card: str) -> object:
        key = self.narrator.tag, self._adviser.quote(card)
        if (found := self._kept.get(key)) is None:
            found = self._kept[key] = unstructure(_quote(key[1], self.narrator))
        return found

    def unavailable(self) -> tuple[list[object], list[object]]:
        """Many actions share a reason, such as a full market, and it is sent once."""
        options: list[object] = []
        reasons: list[object] = []
        for action, error in self._view.unavailable():
            if (reason := unstructure(_error(error, self.narrator))) not in reasons:
                reasons.append(reason)
            shown = self._shown(action)
            options.append(shown | {"cards": shown["cards"][:1], "reason": reasons.index(reason)})
        return options, reasons


def _error(error: IllegalActionError, narrator: Narrator) -> sent.SavedSmithyError:
    facts = error.to_data()["facts"]
    facts.pop("action", None)  # The option that points to the reason has it.
    return sent.SavedSmithyError(error.code, narrator.describe(error), facts)


def _quote(quote: Quote, narrator: Narrator) -> sent.SavedQuote:
    return sent.SavedQuote(
        price=quote.price,
        value=quote.value,
        recipe=quote.recipe,
        status=quote.status,
        missing=quote.missing,
        to_place=quote.to_place,
        text=quote.status and narrator.describe(quote),
    )


def _rules(rules: Rules, narrator: Narrator) -> sent.SavedUpdateRules:
    saved = saved_rules(rules)
    # A save has the options as they were given, which a plugin may have edited.
    options = {name: getattr(rules, name) for name in saved.options}
    cards = tuple(
        attrs.evolve(saved_card(card), name=narrator.card_name(card), text=narrator.card_text(card))
        for card in rules.cards.values()
    )
    brief = tuple(
        sent.SavedRulesSection(
            section["heading"], tuple(sent.SavedRulesEntry(**entry) for entry in section["entries"])
        )
        for section in rules_in_brief(rules, language=narrator.tag)
    )
    words = labels(rules, language=narrator.tag)
    return sent.SavedUpdateRules(options, saved.plugins, cards, words, brief)
