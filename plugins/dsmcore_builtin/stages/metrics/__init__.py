"""Metrics. Every query imports this folder, so only a class with parameters pays for `@frozen`."""
