"""`smithy-online`, but every table gets the same deal, so that a test meets the same cards.

A seat can be handed over at once. Hints and reviews take little thought, unless `THOROUGH` is set.
`HINT_WAIT` has the seconds after which a hint is left to come as news.
"""

import os
from functools import partialmethod

import dwarven_smithy as ds
from online_table import seating, workers

# The workers run this file too.
workers._ANALYSIS_SECONDS = None if "THOROUGH" in os.environ else 0.01
seating.GONE_SECONDS = 0

if __name__ == "__main__":
    from online_table import command, visit

    visit._LONGEST_WAIT_SECONDS = float(os.environ.get("HINT_WAIT", visit._LONGEST_WAIT_SECONDS))
    ds.Match.__init__ = partialmethod(ds.Match.__init__, seed=0)
    raise SystemExit(command.main())
