"""True counts of a word's company: in a window, under the model's other contexts, or by relation."""
