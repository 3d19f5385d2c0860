# BEAGLE: context and order in one holographic vector. Jones and Mewhort (2007), Psychological Review 114(1).
tokenizer: {type: words, lowercase: true}
vocabulary: {min_count: 5}
learner: {type: beagle, dimensions: 1024}
metric: cosine
