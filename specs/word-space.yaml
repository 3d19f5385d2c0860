# Word Space: 20,000 targets by 2,000 features in a wide window, weighted by tf-idf and reduced by SVD.
# Schütze (1992), "Dimensions of meaning"; Schütze (1998), "Automatic word sense discrimination".
tokenizer: {type: words, lowercase: true}
vocabulary:
  min_count: 5
  targets: {max_size: 20000}
  features: {max_size: 2000, stop_words: true}
  keep_places: true
context: {type: surface, window: 50}  # For about 1,000 characters: {window: 500, distance: characters}.
scalers:
  - {type: tfidf, by: feature}  # It needs several documents: a feature that is in all of them weighs nothing.
# At `power: 1`, the first dimension, which follows a word's frequency, outweighs the rest.
reducer: {type: svd, dimensions: 100, power: 0}
metric: cosine
