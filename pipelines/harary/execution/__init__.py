"""Runs ranges of samples locally or on Dask, and saves their progress."""
