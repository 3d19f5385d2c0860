"""The text behind a model: where its terms stand, and what its contexts count there."""
