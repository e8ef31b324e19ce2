"""What a web app shares with the replay page: the cards, the game's own words, and the page.

Each ``language`` is as for `describe`.
"""

from dwarven_smithy._drawing.faces import card_css, card_html
from dwarven_smithy._drawing.replay import replay_page
from dwarven_smithy._formats.labels import labels
from dwarven_smithy._formats.primer import rules_in_brief

__all__ = ["card_css", "card_html", "labels", "replay_page", "rules_in_brief"]
