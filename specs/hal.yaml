# Hyperspace Analogue to Language: left and right neighbours apart, the nearer ones weighing more.
# Lund and Burgess (1996), "Producing high-dimensional semantic spaces from lexical co-occurrence".
tokenizer: {type: words, lowercase: true}
vocabulary: {min_count: 5, max_size: 70000, keep_places: true}
context: {type: surface, window: 10, weighting: triangular, structured: true}
scalers: [normalize]
reducer: {type: select, by: variance, dimensions: 200}
metric: {type: minkowski, p: 1}  # The paper has p from 1 to 2.
