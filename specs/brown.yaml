# Brown clusters. Brown et al. (1992), "Class-based n-gram models of natural language".
tokenizer: {type: words, lowercase: true}
vocabulary: {min_count: 5}
learner: {type: brown, classes: 200}
metric: cosine  # Words are close if their bit strings share a long prefix.
