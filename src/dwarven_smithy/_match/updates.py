"""Puts together all that a client needs, from what its seat may know and nothing else."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple, TypeVar, cast
from weakref import WeakKeyDictionary

import attrs

from dwarven_smithy._api import Rules, View
from dwarven_smithy._api.shortcuts import Steps, refused_shortcuts, shortcuts
from dwarven_smithy._engine.book.card_index import CardIndex
from dwarven_smithy._engine.book.rulebook import registry_of, rulebook_of
from dwarven_smithy._engine.knowledge.advice import adviser_of
from dwarven_smithy._engine.knowledge.outcomes import FREE
from dwarven_smithy._language.labels import labels, rules_in_brief
from dwarven_smithy._language.narration import Narrator
from dwarven_smithy._match.card_places import CardFinder, destination
from dwarven_smithy._records.actions import (
    ACT_ACTIONS,
    BASE_ACTIONS,
    Action,
    Craft,
    Decline,
    Draw,
    Sell,
)
from dwarven_smithy._records.cards import Piece
from dwarven_smithy._records.events import Drew, Event
from dwarven_smithy._records.quotes import Outcome, Quote
from dwarven_smithy._render.layout import cards_named, is_blank
from dwarven_smithy._render.story import sentences
from dwarven_smithy._saves import update_layout as sent
from dwarven_smithy._saves.records import to_json
from dwarven_smithy._saves.rules import saved_card, saved_rules
from dwarven_smithy._saves.views import view_data
from dwarven_smithy.errors import IllegalActionError, SmithyError

T = TypeVar("T")

# Labels and quotes come up again and again, and read the same in every game of the same rules.
_caches: WeakKeyDictionary[CardIndex, dict[tuple[str, object], Any]] = WeakKeyDictionary()
_CACHE_SIZE = 20_000
# The actions whose buttons can be cached. That of a craft depends on the position.
_PLAIN_ACTIONS = frozenset((*ACT_ACTIONS, Draw)) - {Craft}


@attrs.frozen(kw_only=True)
class News:
    """What a match adds to a seat's view."""

    revision: int
    since: int | None
    why_no_undo: SmithyError | None
    log: Iterable[tuple[int, Event]]
    # The draws just before the log, so that a run of draws is still told in one sentence.
    draws: Sequence[Event]


class _NamedAction(NamedTuple):
    data: Any
    label: str


def update(view: View, news: News, language: str, *, brief: bool) -> sent.BriefUpdate:
    writer = _UpdateWriter(view, language)
    told = writer.brief(news)
    # The trip through JSON gives plain types, and a copy that shares nothing with the cache.
    text = json.dumps(told if brief else writer.whole(told, news), check_circular=False)
    data: sent.BriefUpdate = json.loads(text)
    return data


class _UpdateWriter:
    def __init__(self, view: View, language: str) -> None:
        self._view, self._adviser = view, adviser_of(view)
        self._narrator, self._finder = Narrator(view, language), CardFinder(view)
        book = rulebook_of(view.rules)
        if (cache := _caches.get(book)) is None or len(cache) >= _CACHE_SIZE:
            cache = _caches[book] = {}
        self._cache = cache
        decision = view.pending[0].name if view.pending else None
        self._has_base_moves = (
            decision in ("acting", "drawing") and registry_of(view.rules).is_bundled
        )

    def brief(self, news: News) -> sent.BriefUpdate:
        view, narrator, say = self._view, self._narrator, self._narrator.describe
        actions = [self._priced(self._option, (a,), self._adviser.outcome(a)) for a in view.actions]
        named = {place[0] for option in actions for place in option["cards"] if place[0]}
        near = {Piece(piece).card for piece in named | self._finder.in_reach()}
        quotes = (self._adviser.quote(card) for card in sorted(near) if card in view.rules.cards)
        about = cards_named(view.pending[0], view.rules) if view.pending else []
        result = view.result
        told: sent.BriefUpdate = {
            "format": 1,
            "type": "update",
            "revision": news.revision,
            "since": news.since,
            "seat": view.seat,
            "language": narrator.tag,
            "view": view_data(view),
            "status": say(view),
            "waiting": [*view.waiting],
            "pending": [*map(say, view.pending)],
            "memory": ["" if is_blank(kept, view.rules) else say(kept) for kept in view.memory],
            "scores": [[*map(say, lines)] for lines in result.breakdown] if result else None,
            "limits": {
                "warehouse": view.limit("warehouse"),
                "zones": [view.limit(zone.name, zone.seat) for zone in view.zones],
            },
            "question": narrator.question(view) if view.actions else None,
            "about": [[*self._finder.at_stake(card)] for card in about],
            "memory_cards": [cards_named(kept, view.rules) for kept in view.memory],
            "actions": actions,
            "shortcuts": [self._priced(self._shortcut, *each) for each in shortcuts(view)],
            "quotes": {quote.card: self._cached(quote, self._quote, quote) for quote in quotes},
            "can_undo": view.seat is not None and news.why_no_undo is None,
            "events": [*self._log(news)],
        }
        if view.turns_left is not None:
            told["turns_left"] = view.turns_left
        if view.teams:
            told["teams"] = {name: [*seats] for name, seats in dict(view.teams).items()}
        if news.since is None:
            told["rules"] = _rules(view.rules, narrator)
        return told

    def whole(self, brief: sent.BriefUpdate, news: News) -> sent.Update:
        told, refused = cast(sent.Update, brief), dict(self._view.unavailable())
        told["reasons"] = []

        def greyed(steps: Steps, error: IllegalActionError) -> sent.SentUnavailableOption:
            # Many actions share a reason, such as a full market, and it is sent once.
            if (reason := _error(error, self._narrator)) not in told["reasons"]:
                told["reasons"].append(reason)
            shown = self._shown(steps)
            return {**shown, "cards": shown["cards"][:1], "reason": told["reasons"].index(reason)}

        told["unavailable"] = [greyed((a,), error) for a, error in refused.items()]
        told["unavailable_shortcuts"] = [
            greyed(*each) for each in refused_shortcuts(self._view, refused)
        ]
        if news.why_no_undo:
            told["why_no_undo"] = self._narrator.describe(news.why_no_undo)
        return told

    def _cached(self, key: object, make: Callable[..., T], *given: object) -> T:
        found: T | None = self._cache.get((self._narrator.tag, key))
        if found is None:
            found = self._cache[self._narrator.tag, key] = make(*given)
        return found

    def _priced(self, make: Callable[[Steps, Outcome], T], steps: Steps, outcome: Outcome) -> T:
        """A move's button. Without outside plugins, a plain move has the same in every game."""
        if self._has_base_moves and type(steps[0]) in _PLAIN_ACTIONS:
            return self._cached((self._view.seat, steps, outcome), make, steps, outcome)
        return make(steps, outcome)

    def _named(self, action: Action) -> _NamedAction:
        """A plugin's action is not cached, as its label may name a player."""

        def named() -> _NamedAction:
            return _NamedAction(to_json(action, self._view.rules), self._narrator.describe(action))

        return self._cached(action, named) if type(action) in BASE_ACTIONS else named()

    def _shown(self, steps: Steps, outcome: Outcome = FREE) -> sent.SentAction:
        """A move of several steps has the cards of its first, and the label of its last."""
        places = self._finder.of(steps[0], outcome)
        shown: sent.SentAction = {
            "action": self._named(steps[0]).data,
            "label": self._named(steps[-1]).label,
            "cards": [[*place] for place in places],
        }
        to = destination(steps[-1])
        if to is None and places and outcome.moved and type(steps[-1]) is not Craft:
            to = self._finder.target(places[0], outcome)
        if to:
            shown["to"] = to
        return shown

    def _option(self, steps: Steps, outcome: Outcome) -> sent.SentOption:
        narrator, last = self._narrator, steps[-1]
        option = cast(sent.SentOption, self._shown(steps, outcome))
        option["coins"] = outcome.coins
        if type(last) in (Sell, Decline, Draw):
            option["label"] = narrator.label_of_all(steps, self._view)
        if outcome.costs:
            option["costs"] = outcome.costs
        if outcome.pays:
            option["pays"] = outcome.pays
        if outcome.depends_on:
            option["depends_on"] = outcome.depends_on
        price = ""
        if outcome.costs or outcome.pays or (outcome.depends_on and type(last) is not Decline):
            price = narrator.describe(outcome)
        elif type(last) is Sell:
            price = narrator.text("brings {coins:coin}", coins=0)
        if terms := ", ".join(filter(None, (price, narrator.consequence(steps[0], self._view)))):
            option["terms"] = terms
        return option

    def _shortcut(self, steps: Steps, outcome: Outcome) -> sent.SentShortcut:
        return {**self._option(steps, outcome), "then": [self._named(a).data for a in steps[1:]]}

    def _log(self, news: News) -> Iterator[sent.SentLogEntry]:
        draws = list(news.draws)
        for revision, event in news.log:
            entry: sent.SentLogEntry = {
                "revision": revision,
                "event": to_json(event, self._view.rules),
                "text": self._narrator.describe(event),
            }
            if type(event) is not Drew or (draws and draws[-1].seat != event.seat):
                draws.clear()
            if type(event) is Drew:
                draws.append(event)
            if draws[1:]:
                entry["together"] = next(sentences(draws, self._narrator))
            yield entry

    def _quote(self, quote: Quote) -> sent.SentQuote:
        told: sent.SentQuote = {"price": quote.price, "value": quote.value}
        for key in ("recipe", "missing", "to_place"):
            if cards := getattr(quote, key):
                told[key] = cards
        if quote.status:
            told["status"], told["text"] = quote.status, self._narrator.describe(quote)
        return told


def _error(error: IllegalActionError, narrator: Narrator) -> sent.SentSmithyError:
    facts = error.to_data()["facts"]
    facts.pop("action", None)  # The option that points to the reason has it.
    return {"code": error.code, "message": narrator.describe(error), "facts": facts}


def _rules(rules: Rules, narrator: Narrator) -> sent.SentUpdateRules:
    saved = saved_rules(rules)
    return {
        **saved,
        # A save has the options as they were given, which a plugin may have edited.
        "options": {name: getattr(rules, name) for name in saved["options"]},
        "cards": [
            {**saved_card(card), "name": narrator.card_name(card), "text": narrator.card_text(card)}
            for card in rules.cards.values()
        ],
        "labels": labels(rules, language=narrator.tag),
        "brief": cast(list[sent.SentRulesSection], rules_in_brief(rules, language=narrator.tag)),
    }
