# Dependency vectors: the words at the ends of dependency paths, weighted by log-likelihood.
# Padó and Lapata (2007), "Dependency-based construction of semantic space models".
corpus: {format: conllu}  # For raw text: `--set corpus.format=text --set tokenizer=spacy`.
tokenizer: {type: words, lowercase: true}  # Of ready tokens: lower case, and no punctuation as terms.
term: lemma
vocabulary: {min_count: 3}
context: {type: syntactic, length: 3, weighting: inverse-length, structured: false}
scalers:
  - {type: log-likelihood, positive: true}
metric: lin
