# Hyponyms by the hypernyms that patterns such as "Y such as X" give them, smoothed by SVD.
# A word's neighbours are its likely hypernyms. Matches are rare, so this needs much text.
# Roller, Kiela and Nickel (2018), "Hearst patterns revisited".
tokenizer: {type: words, lowercase: true}
term: stem  # The patterns mostly find plurals. For a corpus with lemmas: `term: lemma`.
vocabulary: {min_count: 5}
context: {type: pattern, patterns: hearst, inverse: false}
scalers: [ppmi]
reducer: {type: two-sided-svd, dimensions: 200}
metric: smoothed
