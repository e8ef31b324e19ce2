"""The game as words, for chat bots and language models. The terminal game uses these two too.

Each ``language`` is as for `describe`.
"""

from dwarven_smithy.text._moves import read_move
from dwarven_smithy.text._page import page

__all__ = ["page", "read_move"]
