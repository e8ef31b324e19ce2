import dwarven_smithy as ds
from dwarven_smithy.actions import Sell
from dwarven_smithy.plugin import Replacement, hookimpl


def plugin(name="house", version=1, **hooks):
    """A plugin whose hooks are these functions, or give these lists."""
    methods = {
        f"smithy_{hook}": hookimpl(given if callable(given) else giving(given))
        for hook, given in hooks.items()
    }
    return type("House", (), {"name": name, "version": version, **methods})()


def giving(things):
    return lambda self: things


def acted(match, *texts):
    for text in texts:
        match = match.act(match.state.to_act, ds.parse_action(text, match.state.rules))
    return match


def selling_rule(extra):
    class Tip:
        name = "tip"

        @hookimpl
        def smithy_replacements(self):
            def sell(game, seat, action):
                game.perform(seat, action)
                game.gain(seat, extra)

            return [Replacement(Sell, sell)]

    return Tip()
