"""The analyses, a folder each, written once for both devices. `jobs/registry.py` says what a folder holds."""
