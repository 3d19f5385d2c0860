# Random indexing: a word is the sum of the random index vectors of the words around it.
# Karlgren and Sahlgren (2001), "From words to understanding". The method leaves scaling and metric open.
tokenizer: {type: words, lowercase: true}
vocabulary: {min_count: 5}
context: {type: surface, window: 3}
scalers:
  - {type: ppmi, alpha: 0.75}
reducer: {type: random-indexing, dimensions: 1800, nonzeros: 8}
metric: cosine
