# A baseline: the shortest path in WordNet between the corpus's words. It needs the extra `wordnet`.
tokenizer: {type: words, lowercase: true}
vocabulary: {min_count: 5}
learner: {type: wordnet, method: path}
metric: ancestor
