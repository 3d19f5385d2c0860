"""Models from other tools, and for scikit-learn."""
