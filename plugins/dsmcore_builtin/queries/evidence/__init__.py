"""The way back from a number to the features, the cells and the sentences behind it."""
