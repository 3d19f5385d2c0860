"""The parts of the `plot_` queries. Modules that draw load matplotlib."""
