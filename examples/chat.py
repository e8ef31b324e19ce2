"""Plays against a bot over any chat that carries lines of text.

Hand each line that the person sends to `Chat.hear`, and send back what it gives. Run this file to
try it with the terminal as the chat:

    python examples/chat.py [cs]
"""

import sys

import dwarven_smithy as ds
from dwarven_smithy import text
from dwarven_smithy.bots import GreedyBot

PERSON = 0


class Chat:
    def __init__(self, name: str, language: str = "en") -> None:
        self.match = ds.Match([name, "Brokk (bot)"])
        self._bot, self._language = GreedyBot(), language

    def page(self) -> str:
        return text.page(self.match.view(PERSON), language=self._language)

    def hear(self, line: str) -> str:
        try:
            action = text.read_move(self.match.view(PERSON), line, language=self._language)
        except ds.SmithyError as error:
            return str(error)
        before = self.match.revision
        self.match = self.match.act(PERSON, action)
        while (seat := self.match.state.to_act) is not None and seat != PERSON:
            view = self.match.view(seat)
            self.match = self.match.act(seat, self._bot.choose(view, view.actions))
        view, log = self.match.view(PERSON), self.match.log(PERSON, before)
        news = [ds.describe(event, view, language=self._language) for event in log]
        return "\n".join([*news, "", self.page()])


def main() -> None:
    chat = Chat("Smith", *sys.argv[1:2])
    print(chat.page(), flush=True)
    for line in sys.stdin:
        print(chat.hear(line), flush=True)
        if chat.match.state.is_over:
            break


if __name__ == "__main__":
    main()
