"""Specs: from YAML, a mapping or `--set` to checked stages, and back."""
