# Latent Semantic Analysis: terms by passages, log frequency and term entropy, reduced by SVD.
# Landauer and Dumais (1997), "A solution to Plato's problem", Psychological Review 104(2).
tokenizer: {type: words, lowercase: true}
vocabulary: {min_count: 5}
context: {type: document, unit: paragraph}
scalers:
  - entropy  # ln(1 + count) · (1 − H / ln D). The paper divides by H, which is `weighting: inverse`.
reducer: {type: svd, dimensions: 300}
metric: cosine
