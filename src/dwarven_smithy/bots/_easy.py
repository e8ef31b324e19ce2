"""A first opponent."""

from dwarven_smithy.bots._planner.style import Style
from dwarven_smithy.bots._turn_taker import TurnTaker


class EasyBot(TurnTaker):
    """Plays as a beginner does: it crafts what it holds, and sells what it has no room for.

    It never buys, thinks nothing of abilities, and does not save up for a recipe.

    :param seed: The same seed gives the same choices. `None` gives one that cannot be guessed.
    """

    _style = Style(hope=0, thrift=1_000, abilities=0, hoarding=0.5)
