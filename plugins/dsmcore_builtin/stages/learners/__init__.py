"""Models that learn straight from the corpus."""
