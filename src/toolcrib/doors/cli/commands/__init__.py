"""A module per subcommand, named after it. Each has a `command`."""
