"""The values that flow between stages: `Corpus`, `Vocabulary`, `Counts` and `Space`."""
