"""``python -m dwarven_smithy``."""

import sys

from dwarven_smithy._cli.main import main

if __name__ == "__main__":
    sys.exit(main())
