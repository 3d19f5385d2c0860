"""Finding plugins, and the stages, presets and queries that they offer."""
