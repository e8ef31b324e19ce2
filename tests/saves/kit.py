import json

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


def places(node):
    for key in node if isinstance(node, dict) else range(len(node)):
        yield node, key
        if isinstance(node[key], dict | list):
            yield from places(node[key])


ODD_VALUES = [None, True, 0, 1, 2, -1, 10**30, 1.5, "", "iron", "a:b", "\x1b\ud800", [], [[]], {}]


def mutated(text, chance):
    save = json.loads(text)
    spots = list(places(save))
    # Most places are cards of long lists, so choose by the kind of place first.
    kinds = {}
    for holder, key in spots:
        kinds.setdefault(key if isinstance(key, str) else type(holder[key]), []).append(
            (holder, key)
        )
    holder, key = chance.choice(chance.choice(list(kinds.values())))
    donor, name = chance.choice(kinds[key] if key in kinds and chance.random() < 0.7 else spots)
    match chance.randrange(5):
        case 0:
            del holder[key]
        case 1 | 2:
            holder[key] = chance.choice(ODD_VALUES)
        case 3 if isinstance(holder, list):
            holder.append(holder[key])
        case _:
            holder[key] = json.loads(json.dumps(donor[name]))
    return json.dumps(save)
