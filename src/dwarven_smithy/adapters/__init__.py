"""The game as research tools want it: `gymnasium`, `pettingzoo` and `openspiel`."""

__all__: list[str] = []
