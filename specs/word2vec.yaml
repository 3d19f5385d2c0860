# Skip-gram with negative sampling (Mikolov et al. 2013). It needs the extra `word2vec`.
tokenizer: {type: words, lowercase: true}
vocabulary: {min_count: 5}
learner: {type: word2vec, method: skip-gram}  # Or cbow.
metric: cosine
