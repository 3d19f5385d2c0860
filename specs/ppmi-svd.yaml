# The default recipe: positive PMI over a word window, reduced by SVD. It uses nothing but co-occurrence.
# `auto` follows the size of the corpus, and the model's own spec has the numbers.
tokenizer: {type: words, lowercase: true}
vocabulary: {min_count: auto}
# The commonest words count for less and take less room, so the window reaches words that say more.
context: {type: surface, window: 5, weighting: triangular, boundary: document, subsample: 1e-4}
scalers:
  - {type: ppmi, alpha: 0.75, discount: 0.5, cutoff: auto}  # A pair that was seen once may be chance.
  - sqrt                                                    # Keeps a few very high scores from ruling the SVD.
  - {type: rarity, power: 0.1}                              # Specific features count for a little more.
reducer:
  - {type: svd, dimensions: auto, power: 0.4}
  - normalize
  - center                                                  # Removes what all words have in common.
metric: cosine
