"""Delimited text: one detector describes a file, and the Arrow and cuDF readers both follow it."""
