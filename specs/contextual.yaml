# A pretrained encoder's vectors, averaged over occurrences (Bommasani, Davis and Cardie 2020).
# It needs the extra `contextual`, and downloads the encoder (270 MB) once.
tokenizer: {type: words, lowercase: true}
vocabulary: {min_count: 5}
learner: {type: contextual, encoder: distilbert/distilbert-base-uncased, layer: 1, sample: 3}
metric: cosine
