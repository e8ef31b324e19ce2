from dwarven_smithy.plugin import hookimpl


def plugin(name="house", version=1, **hooks):
    """A plugin whose hooks are these functions, or give these lists."""
    methods = {
        f"smithy_{hook}": hookimpl(given if callable(given) else giving(given))
        for hook, given in hooks.items()
    }
    return type("House", (), {"name": name, "version": version, **methods})()


def giving(things):
    return lambda self: things
