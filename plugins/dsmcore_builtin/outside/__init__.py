"""Knowledge from outside the corpus: WordNet, rated scales, and pretrained encoders."""
