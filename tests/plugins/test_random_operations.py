"""Whatever a plugin does with the operations, the game stays whole and its secrets stay kept."""

import pytest

from dwarven_smithy.plugin import (
    APPRENTICES,
    DISCARDS,
    GUILD_DECK,
    HAND,
    KINGS_ITEMS,
    MARKET,
    RESOURCE_DECK,
    TOOLS,
    WAREHOUSE,
    WORKSHOP,
    Seen,
    Zone,
)
from dwarven_smithy.testing import check_plugin
from plugins.kit import going, plugin, rules

OWN = [
    Zone("heap"),
    Zone("sack", per_seat=True),
    Zone("sleeve", seen_by=Seen.OWNER, per_seat=True),
    Zone("belt", seen_by=Seen.EVERYONE, per_seat=True, active=True),
]
HIDDEN = [HAND, *OWN[:3]]
TAKE_ANY = [*HIDDEN, *HIDDEN, OWN[3], MARKET, WORKSHOP, APPRENTICES, TOOLS, DISCARDS]
DECKS = [GUILD_DECK, RESOURCE_DECK]


def move(game, seat):
    source = game.pick([*TAKE_ANY, *DECKS, WAREHOUSE, KINGS_ITEMS])
    if cards := game.cards(source, seat):
        card = cards[0] if source.seen_by is Seen.NOBODY else game.pick(cards)
        target = game.pick([*TAKE_ANY, DECKS[game.is_resource(card)], source])
        keywords = {"to_seat": game.pick(game.seats), "bottom": game.roll(3) == 1}
        game.move(card, source, target, seat, over_limit=True, **keywords)


def reveal(game, seat):
    zone = game.pick([*HIDDEN, *DECKS])
    top = game.roll(3) if zone.seen_by is Seen.NOBODY else None
    game.reveal(zone, seat, to=game.pick([None, *game.seats]), top=top)


def draw(game, seat):
    game.draw(seat, game.pick([*DECKS, *OWN[:2]]), to=game.pick(HIDDEN))


def shuffle(game, seat):
    game.shuffle(game.pick([*DECKS, *OWN[:2]]), seat)


def meddle(game):
    for _ in range(game.roll(4)):
        game.pick([move, move, move, reveal, reveal, draw, shuffle])(game, game.pick(game.seats))


MEDDLER = plugin(zones=OWN, actions=[going(meddle)])


@pytest.mark.slow
@pytest.mark.parametrize("players", [2, 3])
def test_random_operations_pass_every_check(players):
    report = check_plugin(MEDDLER, rules=rules(), games=1, seed=players, players=players)
    assert report.unexercised == ()
