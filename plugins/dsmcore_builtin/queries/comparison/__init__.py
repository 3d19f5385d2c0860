"""The parts of a comparison of two models."""
