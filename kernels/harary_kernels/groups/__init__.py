"""Searches for groups: two poles, a balanced subgraph, and a set number of blocks."""
