"""The game as research tools want it: `pettingzoo` and `openspiel`, which share one `encoding`."""

__all__: list[str] = []
