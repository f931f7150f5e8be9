"""Isomorphism classes, by colour refinement, walks and backtracking."""
