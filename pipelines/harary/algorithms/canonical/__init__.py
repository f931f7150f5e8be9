"""Canonical forms and automorphism groups, under the rule `v1`."""
