"""The output folder: writing it safely, opening it again, and exporting it."""
