"""Shards of the work on a Dask cluster. Dask carries only the names of files, in a folder that all share."""
