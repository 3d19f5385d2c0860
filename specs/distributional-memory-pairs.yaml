# Distributional Memory, in its word-pair by link view: the row `dog bite` has the feature `nsubj`.
# Baroni and Lenci (2009), "One distributional memory, many semantic spaces".
extends: distributional-memory
context: {targets: pairs, structured: false, length: 2}
