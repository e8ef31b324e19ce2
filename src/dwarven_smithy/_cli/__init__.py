"""The `dwarven-smithy` command. Each subcommand has `add_arguments` and `run`."""
