"""Points out the sentences that can never work, from what the rules let happen to each card."""

from __future__ import annotations

import warnings
from collections.abc import Collection, Iterator

from dwarven_smithy._base.blame import BASE
from dwarven_smithy._base.words import brief, printable
from dwarven_smithy._engine.book.rulebook import Rulebook
from dwarven_smithy._engine.extend.effects import Intercept
from dwarven_smithy._records import zones
from dwarven_smithy._sentences import deeds, standing
from dwarven_smithy._sentences.conditions import KEPT, ZONES, Has, Thing
from dwarven_smithy._sentences.forms import Instead, Reaction, Sentence, parts_of
from dwarven_smithy._sentences.phrases import COINS, Noun
from dwarven_smithy._sentences.whens import Handles, is_purchase

# What must be able to happen to a card. Of two verbs, the one that more cards can meet is enough.
_DONE = {
    "play": "played",
    "buy": "bought",
    "sell": "sold",
    "discard": "discarded",
    "begin to craft": "crafted",
    "complete": "crafted",
    "play or buy": "played",
    "buy or sell": "sold",
    "sell or discard": "discarded",
}
_HOOKS_THAT_MOVE_CARDS = ("smithy_replacements", "smithy_phases", "smithy_setup", "smithy_actions")


def warn_of_idle_sentences(book: Rulebook) -> None:
    abilities = book.registry.card_abilities
    written = [(id, a) for id in book.copies for a in abilities[id] if isinstance(a, Sentence)]
    if not written:
        return
    game = _Possible(book)
    found = [
        printable(f"card {brief(id)}: {sentence.text!r} can never work as written, since {why}")
        for id, sentence in written
        if (why := next(game.obstacles(sentence), ""))
    ]
    if found:
        warnings.warn("\n  ".join(["under these rules:", *found]), stacklevel=5)


class _Possible:
    """Which cards can ever be bought, sold, crafted and so on. In doubt, it allows them."""

    def __init__(self, book: Rulebook) -> None:
        self._book, registry = book, book.registry
        effects = [*registry.standing_effects]
        effects += [bound for id in book.copies for bound in registry.card_effects.get(id, ())]
        self._changed = {getattr(bound.effect, "target", None) for bound in effects}
        # An interception may put a card in a workshop that is full, as `prospect` does.
        if any(isinstance(bound.effect, Intercept) for bound in effects):
            self._changed.add(zones.WORKSHOP)
        everything, resources = set(book.copies), set(book.resources)
        kinds = {id: book.kind_of[id] for id in everything}
        marketed = everything if self._capacity(zones.MARKET) != 0 else set()
        stocked = resources if self._capacity(zones.WAREHOUSE) != 0 else set()
        is_open = any(map(is_purchase, registry.actions.values()))
        banked = {id for id in everything if kinds[id] in (zones.ITEM, zones.TOOL)}
        self._cards: dict[str, Collection[str]] = {
            "in the game": everything,
            "played": everything,
            "discarded": marketed,
            "bought": stocked | (marketed if is_open else set()),
            "in the warehouse": stocked,
            "sold": (resources & marketed) | banked,
            "crafted": everything & set(book.craftable),
            "raw": {id for id in everything if kinds[id].arrives_raw},
        }
        # There is no telling what a plugin's own code does with a card.
        is_coded = any(bound.plugin != BASE for bound in effects)
        is_coded = is_coded or any(map(registry.hooks.has, _HOOKS_THAT_MOVE_CARDS))
        if is_coded and not registry.is_bundled:
            self._cards = dict.fromkeys(self._cards, everything)
            self._changed.update(zones.BASE_ZONES)

    def _capacity(self, zone: zones.Zone) -> int | None:
        """`None` if it has no limit, or one that an effect can change."""
        return None if zone in self._changed else self._book.printed_limits.get(zone)

    def _named(self, noun: Noun, state: str) -> list[str]:
        return [id for id in self._cards[state] if noun(self._book.card_of[id])]

    def obstacles(self, sentence: Sentence) -> Iterator[str]:
        if max(self._book.registry.player_counts) == 1 and "rival" in sentence.wording:
            yield "nobody has a rival"
        for part in parts_of(sentence):
            for noun, state in _wants(part, sentence):
                if not self._named(noun, state):
                    name = " or ".join(n.word for n in noun.singles).replace("kings-", "King's ")
                    yield f"no {name}{' of that worth' if noun.worth else ''} is ever {state}"
            yield from self._shortages(part)

    def _shortages(self, part: object) -> Iterator[str]:
        cards = self._book.card_of
        match part:
            case standing.Costs(cards=noun, change="less"):
                if all(cards[id].price <= cards[id].value for id in self._named(noun, "bought")):
                    yield "those cards cost just their value, and none ever costs less"
            case standing.Needs(cards=noun, resource=resource):
                paid = (cards[r] for id in self._named(noun, "crafted") for r in cards[id].recipe)
                if not any(map(resource, paid)):
                    yield f"none of those recipes has any {resource.word}"
            case Has(count=count, thing=thing, bound="{count} or more" | "more than {count}"):
                named = self._named(thing.card, "in the game")
                most = len(named) if thing.different else sum(map(self._book.copies.get, named))  # type: ignore[arg-type]
                zone = ZONES.get(thing.place.rpartition(" ")[2])
                if thing.is_kept and not thing.card.others:
                    zone = KEPT.get(thing.card.word)
                room = self._capacity(zone) if zone and "all rivals" not in thing.place else None
                if room is not None:
                    # A new apprentice is there before an old one is dismissed.
                    most = min(most, room + 1 if zone is zones.APPRENTICES else room)
                if most < (count + 1 if part.bound.startswith("more") else count):
                    yield f"there are never more than {most} of those"


def _wants(part: object, sentence: Sentence) -> Iterator[tuple[Noun, str]]:
    """The cards that a part names, with what must be so of at least one of them."""
    match part:
        case Handles(verb=verb, card=noun):
            yield noun, _DONE[verb]
        case Thing() if part.card == COINS:
            pass
        case Instead(card=noun):
            yield noun, "discarded"
        case standing.SellsFor(cards=noun):
            yield noun, "sold"
        case standing.Needs(cards=noun):
            yield noun, "crafted"
        case (
            standing.Costs(cards=noun)
            | deeds.TakeCards(card=noun, source="the warehouse")
            | Thing(card=noun, place="the warehouse")
        ):
            yield noun, "in the warehouse"
        case deeds.RefineCards(card=noun):
            yield noun, "raw"
        case deeds.RefineIt() if isinstance(sentence, Reaction) and type(sentence.when) is Handles:
            yield sentence.when.card, "raw"
        case deeds.TakeCards(card=noun) | deeds.DiscardCards(card=noun) | Thing(card=noun):
            yield noun, "in the game"
