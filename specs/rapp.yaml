# Stems without stop words in a narrow window; log frequency times the feature's entropy; reduced by SVD.
# Rapp (2003), "Word sense discovery based on sense descriptor dissimilarity", as it is usually described.
tokenizer: {type: words, lowercase: true}
term: stem  # For a corpus with lemmas: `term: lemma`.
vocabulary: {min_count: 5, stop_words: true}
context: {type: surface, window: 2}
scalers:
  - {type: entropy, by: feature, weighting: entropy}
# At `power: 1`, the first dimension, which follows a word's frequency, outweighs the rest.
reducer: {type: svd, dimensions: 300, power: 0.5}
metric: cosine
