"""Isomorphism: colour refinement on either device, and backtracking on the host."""
