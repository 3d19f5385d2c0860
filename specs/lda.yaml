# Latent Dirichlet allocation. Blei, Ng and Jordan (2003), Journal of Machine Learning Research 3.
extends: plsa
reducer: {type: lda, topics: 50}
