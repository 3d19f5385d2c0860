# A trigram language model with interpolated Kneser-Ney smoothing (Chen and Goodman 1998).
tokenizer: {type: words, lowercase: true}
vocabulary: {min_count: 2}  # Words seen once become <unk>, and so teach how often an unknown word comes.
learner: {type: ngram, order: 3, smoothing: kneser-ney}
metric: jensen-shannon      # Words are close if the same words follow them.
