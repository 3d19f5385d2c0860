"""The choice of targets and features."""
