"""`smithy-online`, but every table gets the same deal, so that a test meets the same cards."""

from functools import partialmethod

import dwarven_smithy as ds
from online_table.command import main

if __name__ == "__main__":
    ds.Match.__init__ = partialmethod(ds.Match.__init__, seed=0)
    raise SystemExit(main())
