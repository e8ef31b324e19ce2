"""`smithy-online`, but every table gets the same deal, so that a test meets the same cards.

Hints and reviews take little thought, and a seat can be handed over at once.
"""

from functools import partialmethod

import dwarven_smithy as ds
from online_table import seating, workers
from online_table.command import main

# The workers run this file too.
workers._HINT_SECONDS = workers._REVIEW_SECONDS = 0.01
seating.GONE_SECONDS = 0

if __name__ == "__main__":
    ds.Match.__init__ = partialmethod(ds.Match.__init__, seed=0)
    raise SystemExit(main())
