"""The `induce` command: one module for each subcommand."""
