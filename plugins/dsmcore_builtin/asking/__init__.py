"""What queries share: their options, checks, files and caches."""
