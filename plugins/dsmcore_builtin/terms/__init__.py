"""Term stages."""
