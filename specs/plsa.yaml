# Probabilistic latent semantic analysis: topics of terms by documents, fitted by expectation maximisation.
# Hofmann (1999), "Probabilistic latent semantic analysis".
tokenizer: {type: words, lowercase: true}
vocabulary: {min_count: 5, stop_words: true}
context: {type: document, unit: document}
reducer: {type: plsa, topics: 50}
metric: jensen-shannon
