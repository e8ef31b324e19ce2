"""The tastes of the bundled bots."""

from dwarven_smithy.bots._auditions import audition
from dwarven_smithy.bots._planner.style import Appetite, Rates, Style

# GreedyBot's style. The bundled cards are balanced in its games.
PLAIN = Style(Rates(audition))

# SearchBot's style, fitted to beat PLAIN in two-player games. Its rates lead to good choices but
# are no true earnings, so chances are reckoned with SOBER.
SHREWD = Style(
    Rates(
        audition,
        discount=1.55,
        bonus=2.3,
        draws=0.23,
        workshop=0.11,
        market=0,
        stand_in=0.22,
        lump=0.87,
        at_the_end=1.25,
    ),
    Appetite(base=-3.35, resource=0.64, guild_card=-1.55, hopeless=0.25, discount=1.7, turn=0.36),
    patience=0.79,
    hope=0.25,
    wait=5,
    thrift=0.7,
    hoarding=0.87,
    drawing=2.2,
    twin=0,
    faith=0.37,
    ambition=0.5,
    spite=0.17,
)
# The odds are fitted to this one, so they must be fitted again if it changes.
SOBER = Style(Rates(audition, market=0), hope=0.37, wait=5.5, twin=0)

# With this many seats or more, a game has few rounds and each takes long to play out.
CROWD = 4


def searching_style(players: int) -> Style:
    """The style that a search starts from. With many seats, PLAIN wins more than SHREWD."""
    return PLAIN if players >= CROWD else SHREWD
