"""Play Dwarven Smithy with friends in the browser. The command is `smithy-online`."""
