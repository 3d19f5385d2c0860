"""The `dsm` command."""
