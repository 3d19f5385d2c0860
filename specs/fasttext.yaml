# Skip-gram over character n-grams (Bojanowski et al. 2017). It needs the extra `word2vec`.
extends: word2vec
learner: fasttext
