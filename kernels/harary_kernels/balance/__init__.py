"""Spanning-tree balancing: trees, the cycles that they close, and each state's majority."""
