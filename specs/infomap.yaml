# Infomap: raw counts with frequent content words in a plain window, reduced by SVD.
# Widdows (2004), "Geometry and Meaning".
tokenizer: {type: words, lowercase: true}
vocabulary:
  min_count: 5
  features: {max_size: 1000, stop_words: true}  # Unscaled, function words would drown the rest.
  keep_places: true
context: {type: surface, window: 15}
reducer: {type: svd, dimensions: 100}
metric: cosine
