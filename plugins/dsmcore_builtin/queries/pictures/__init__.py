"""The `plot_` queries. Modules that draw load matplotlib."""
