# Distributional Memory, in its word by link-word view: `dog` has the feature `bite-nsubj`.
# Baroni and Lenci (2009), "One distributional memory, many semantic spaces".
# The preset distributional-memory-pairs is the other view.
corpus: {format: conllu}  # For raw text: `--set corpus.format=text --set tokenizer=spacy`.
tokenizer: {type: words, lowercase: true}  # Of ready tokens: lower case, and no punctuation as terms.
term: lemma
vocabulary: {min_count: 3}
context: {type: syntactic, structured: true, collapse_prepositions: true}
scalers:
  - {type: local-mi, positive: true}
metric: cosine
