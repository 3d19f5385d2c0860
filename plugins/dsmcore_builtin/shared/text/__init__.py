"""The text behind a model: where its terms and phrases stand, and what its contexts count there."""
