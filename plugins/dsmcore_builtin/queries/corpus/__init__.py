"""True counts of words in the parts of a corpus: frequencies and keywords."""
