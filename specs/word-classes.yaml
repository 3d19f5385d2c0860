# Words that have the same neighbours on the left and on the right, which is to say the same part of speech.
# After Schütze (1995), "Distributional part-of-speech tagging". The task `tags` makes the classes.
tokenizer: {type: words, lowercase: true, punctuation: true}  # A stop or a comma says much of its neighbours.
vocabulary:
  min_count: auto
  features: {max_size: 1000}
  keep_places: true
context: {type: surface, window: 1, structured: true}
scalers: [log]
reducer: {type: svd, dimensions: 100}
metric: cosine
