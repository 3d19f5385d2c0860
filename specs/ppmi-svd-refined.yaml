# The default recipe, whose vectors are then trained further on skip-gram's objective. It takes about three
# times as long, and answers many more analogies. The SVD is the default's, so a stored one is reused.
extends: ppmi-svd
reducer:
  - {type: svd, dimensions: auto, power: 0.4}
  - refine
  - normalize
  - center
