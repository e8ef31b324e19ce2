"""Finds recipes that are too long for a workshop, whatever the table's own cards do to help."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from dwarven_smithy._cards.checks import CheckedCards
from dwarven_smithy._cards.names import Terms
from dwarven_smithy._content.shorthands import Bonus, Limit
from dwarven_smithy._content.workshop_abilities import Discount
from dwarven_smithy._records.cards import Card, CardSet
from dwarven_smithy._records.options import Options
from dwarven_smithy._sentences.standing import Holds, MayHave, Needs

# No resource or kind can have these names.
_PLACES, _ANY_DISCOUNT = "more places", "any discount"


def overlong_recipes(
    checked: CheckedCards, terms: Terms, variants: Sequence[str], size: int
) -> Iterator[tuple[Card, str]]:
    """Errs on the generous side: what a plugin adds cannot be reckoned with, so it may help."""
    cards = checked.cards.values()
    abilities = {type(ability) for found in checked.abilities.values() for ability in found}
    added = {ability for name, ability in terms.abilities.items() if ":" in name}
    if not terms.is_complete:
        added = abilities - {Discount, Limit, Bonus}  # Any other word may be a plugin's.
    if (
        terms.may_ease_recipes
        or (not terms.is_complete and any(":" in c.id + c.kind + c.ability for c in cards))
        or abilities & {*added, Holds, Needs, MayHave}
    ):
        return
    gains = {variant: _best_gains(checked, variant) for variant in variants}
    for card in cards:
        if card.kind in terms.kinds and terms.kinds[card.kind].completes_to is None:
            continue  # Its plugin says how it is paid for.
        is_discounted = card.kind not in terms.kinds or terms.kinds[card.kind].discounted
        for variant, best in gains.items():
            room = size + best[_PLACES] + is_discounted * _saved(card, checked.cards, best)
            if card.copies and card.set in ("core", variant) and len(card.recipe) > room:
                fault = (
                    f"it can never be paid: it needs {len(card.recipe)} cards, but a workshop "
                    f"holds {size}, and the {variant} variant's limits and discounts "
                    "do not make up the difference"
                )
                yield card, fault
                break


def _best_gains(checked: CheckedCards, variant: str) -> Counter[str]:
    usual = Options()
    places = {"apprentice": usual.apprentice_limit, "tool": usual.tool_limit}
    offers: dict[tuple[str, str], list[int]] = defaultdict(list)
    for card in checked.cards.values():
        if card.kind in places and card.set in ("core", variant):
            gains: Counter[str] = Counter()
            for ability in checked.abilities[card.id]:
                if isinstance(ability, Limit) and ability.what == "workshop":
                    gains[_PLACES] += ability.extra
                elif isinstance(ability, Discount):
                    gains.update((ability.resources, _ANY_DISCOUNT))
            for gain, amount in gains.items():
                offers[gain, card.kind] += [amount] * min(max(card.copies, 0), places[card.kind])
    best: Counter[str] = Counter()
    for (gain, kind), amounts in offers.items():
        best[gain] += sum(sorted(amounts, reverse=True)[: places[kind]])
    return best


def _saved(card: Card, cards: CardSet, best: Counter[str]) -> int:
    by_name = Counter(card.recipe) & best
    left = Counter(
        cards[id].kind for id in (Counter(card.recipe) - by_name).elements() if id in cards
    )
    return min(by_name.total() + (left & best).total(), best[_ANY_DISCOUNT])
