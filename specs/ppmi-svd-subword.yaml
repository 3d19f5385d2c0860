# The default recipe, in which rare words borrow from words that share their character n-grams, and unseen
# words get a vector. Spelling is not evidence of use, so `explain` cannot account for what was borrowed.
extends: ppmi-svd
reducer:
  - {type: svd, dimensions: auto, power: 0.4}
  - normalize
  - center
  - subword
