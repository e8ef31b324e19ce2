"""What a plugin declares. `dwarven_smithy.plugin` is its public face."""
