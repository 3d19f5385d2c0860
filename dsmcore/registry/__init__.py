"""How stages, presets and queries reach the frame."""
