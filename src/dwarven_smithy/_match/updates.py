"""Puts together all that a client needs, from what its seat may know and nothing else."""

from __future__ import annotations

import json
from collections.abc import Iterable
from typing import Any
from weakref import WeakKeyDictionary

import attrs

from dwarven_smithy._api import Rules, View
from dwarven_smithy._engine import Rulebook, rulebook_of
from dwarven_smithy._language.labels import labels
from dwarven_smithy._language.narration import Narrator
from dwarven_smithy._language.primer import rules_in_brief
from dwarven_smithy._match.spots import Spots
from dwarven_smithy._records.actions import ACT_ACTIONS, Action
from dwarven_smithy._records.cards import Piece
from dwarven_smithy._records.events import Event
from dwarven_smithy._records.quotes import Quote
from dwarven_smithy._saves import update_layout as sent
from dwarven_smithy._saves.layout import Record
from dwarven_smithy._saves.records import to_json
from dwarven_smithy._saves.rules import saved_card, saved_rules
from dwarven_smithy._saves.strict import unstructure
from dwarven_smithy._saves.views import saved_view
from dwarven_smithy.errors import IllegalActionError

# Labels and quotes come up again and again, and read the same in every game of the same rules.
_kept: WeakKeyDictionary[Rulebook, dict[tuple[str, Action | Quote], Any]] = WeakKeyDictionary()
_MOST_KEPT = 20_000


@attrs.frozen(kw_only=True)
class News:
    """What a match adds to a seat's view."""

    revision: int
    since: int | None
    can_undo: bool
    log: Iterable[tuple[int, Event]]


def update(view: View, news: News, language: str) -> dict[str, Any]:
    narrator, spots, book = Narrator(view, language), Spots(view), rulebook_of(view.rules)
    say = narrator.describe
    if (kept := _kept.get(book)) is None or len(kept) >= _MOST_KEPT:
        kept = _kept[book] = {}

    def worded(action: Action) -> tuple[Record, str]:
        key = narrator.tag, action
        if (found := kept.get(key)) is None:
            found = to_json(action, book), say(action)
            # The label of a plugin's action may name a player.
            if type(action) in ACT_ACTIONS:
                kept[key] = found
        return found

    def quoted(quote: Quote) -> sent.SavedQuote:
        key = narrator.tag, quote
        if (found := kept.get(key)) is None:
            found = kept[key] = _quote(quote, narrator)
        return found

    actions = tuple(sent.SavedOption(*worded(action), spots.of(action)) for action in view.actions)
    # Many actions share a reason, such as a full market, and it is sent once.
    unavailable, reasons = [], []
    for action, error in view.unavailable():
        if (reason := _error(error, narrator)) not in reasons:
            reasons.append(reason)
        shown = *worded(action), spots.of(action)[:1]
        unavailable.append(sent.SavedUnavailableOption(*shown, reasons.index(reason)))
    named = [Piece(spot.card).card for option in actions for spot in option.cards if spot.card]
    in_reach = sorted({*spots.in_reach(), *named} & view.rules.cards.keys())
    breakdown = view.result.breakdown if view.result else ()
    data = unstructure(
        sent.SavedUpdate(
            format=1,
            type="update",
            revision=news.revision,
            since=news.since,
            seat=view.seat,
            language=narrator.tag,
            view=saved_view(view),
            status=say(view),
            waiting=view.waiting,
            pending=tuple(map(say, view.pending)),
            memory=tuple(map(say, view.memory)),
            scores=tuple(tuple(map(say, lines)) for lines in breakdown) or None,
            limits=sent.SavedZoneLimits(
                view.limit("warehouse"), tuple(view.limit(z.name, z.seat) for z in view.zones)
            ),
            actions=actions,
            unavailable=tuple(unavailable),
            reasons=tuple(reasons),
            quotes={card: quoted(view.quote(card)) for card in in_reach},
            can_undo=news.can_undo,
            events=tuple(
                sent.SavedLogEntry(revision, to_json(event, book), say(event))
                for revision, event in news.log
            ),
            turns_left=view.turns_left,
            teams=dict(view.teams) or None,
            rules=_rules(view.rules, narrator) if news.since is None else None,
        )
    )
    del data["view"]["actions"]
    # So that it is made of JSON's own types, and shares nothing with the match.
    plain: dict[str, Any] = json.loads(json.dumps(data))
    return plain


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
