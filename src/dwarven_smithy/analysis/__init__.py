"""Who is winning, what to play, and where a game was lost.

Only a view goes in, so no answer rests on a card that its seat could not see. The same view and
`seed` give the same answer, also where the seed is left out; with `seconds`, it depends on the
machine.
"""

from dwarven_smithy.analysis._chances import chances
from dwarven_smithy.analysis._orders import Order
from dwarven_smithy.analysis._plans import Plan, plans
from dwarven_smithy.analysis._review import TurnReview, review

__all__ = ["Order", "Plan", "TurnReview", "chances", "plans", "review"]
