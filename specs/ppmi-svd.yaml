# The default recipe: positive PMI over a word window, reduced by SVD.
tokenizer: {type: words, lowercase: true}
vocabulary: {min_count: 5}
context: {type: surface, window: 5, weighting: triangular, boundary: document, subsample: 1e-4}
scalers:
  - {type: ppmi, alpha: 0.75}
reducer:
  - {type: svd, dimensions: 300, power: 0.25}
  - normalize
  - center
metric: cosine
