"""A quick opponent that plans each turn and looks no further."""

from dwarven_smithy.bots._turn_taker import TurnTaker


class GreedyBot(TurnTaker):
    """Shares its resources among its most profitable recipes, and plans the turn to suit.

    It values cards by their numbers and effects, so it plays any card table. Actions and questions
    that come from abilities or plugins it tries out on a `sample_state`. It plays for its team.

    :param seed: The same seed gives the same choices. `None` gives one that cannot be guessed.
    """
