from support.scored import cosine, file_of, model, model_of, ratings, vectors  # noqa: F401
