# A baseline: the depth of the nearest shared hypernym in WordNet (Wu and Palmer 1994).
extends: wordnet-path
learner: {method: wu-palmer}
