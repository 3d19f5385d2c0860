"""A module for each command that is not a query. Each defines `command`."""
